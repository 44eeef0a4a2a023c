// The board itself, which whichever room is open draws on and listens to.

import { BoardView, lineOfStones } from "../board.js";
import { byId } from "../dom.js";
import { showsNumbers } from "./settings.js";

/**
 * @typedef {import("../board.js").Mark} Mark
 * @typedef {import("../board.js").Color} Color
 * @typedef {object} Act What a room puts on the board.
 * @property {import("./messages.js").Scene} scene
 * @property {Mark[]} marks
 * @property {Color | undefined} hand The colour of the stone that a click would place.
 * @property {(at: string) => string[] | undefined} [lineAt] The line to preview from a point.
 * @property {(at: string, isSecondary: boolean) => void} onClick
 */

export class Stage {
  constructor() {
    this.view = new BoardView(byId("board", SVGSVGElement));
    /** @type {Act | undefined} */
    this.act = undefined;
    /** @type {string | undefined} */
    this.pointed = undefined;
    const { svg } = this.view;
    svg.onpointermove = (event) => this.point(event.pointerType === "touch" ? undefined : this.view.pointAt(event));
    svg.onpointerleave = () => this.point(undefined);
    // The candidates are redrawn many times a second, so a whole click may never land on one element.
    svg.onpointerdown = (event) => event.pointerType !== "touch" && event.button === 0 && this.#click(event, false);
    svg.onpointerup = (event) => event.pointerType === "touch" && this.#click(event, false);
    svg.oncontextmenu = (event) => {
      event.preventDefault();
      this.#click(event, true);
    };
  }

  /** @param {Act} act */
  show(act) {
    const { text, last, side, ending, stones } = act.scene;
    if (text !== this.act?.scene.text) {
      /** @param {Color} color */
      const list = (color) => stones.flatMap((stone) => (stone.color === color ? [stone.at] : [])).join(" ") || "none";
      this.view.svg.setAttribute("aria-label", `The board. Black: ${list("black")}. White: ${list("white")}.`);
      byId("spoken", HTMLElement).textContent = `${last ? `${last}. ` : ""}${ending ?? `${side} to move`}.`;
    }
    this.act = act;
    this.draw();
  }

  /** @param {string | undefined} at */
  point(at) {
    if (at === this.pointed) return;
    this.pointed = at;
    this.draw();
  }

  draw() {
    if (!this.act) return;
    const { scene, hand, lineAt } = this.act;
    const { pointed } = this;
    const line = pointed && lineAt?.(pointed);
    const isNumbered = showsNumbers() && !line;
    /** @type {import("../board.js").Stone[]} */
    const stones = scene.stones.map(({ at, color, number }) => ({
      at,
      color,
      label: (isNumbered && number) || undefined,
    }));
    if (line) stones.push(...lineOfStones(line, scene.side));
    else if (pointed && hand && !stones.some(({ at }) => at === pointed))
      stones.push({ at: pointed, color: hand, isGhost: true });
    /** @type {Mark[]} */
    const fouls = scene.fouls.map(({ at, text }) => ({ at, kind: "cross", text }));
    const marks = line ? [] : [...fouls, ...this.act.marks];
    this.view.draw({ ...scene, stones, marks, last: scene.last ?? undefined });
  }

  /**
   * @param {MouseEvent} event
   * @param {boolean} isSecondary
   */
  #click(event, isSecondary) {
    const at = this.view.pointAt(event);
    if (at) this.act?.onClick(at, isSecondary);
  }
}
