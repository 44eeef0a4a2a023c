// The board itself, which whichever room is open draws on and listens to.

import { BoardView, lineOfStones } from "../board.js";
import { byId } from "../dom.js";
import { notify } from "./notices.js";
import { showsNumbers } from "./settings.js";
import { isRepeat } from "./slips.js";
import { say, worded } from "./words.js";

/**
 * @typedef {import("../board.js").Mark} Mark
 * @typedef {import("../board.js").Color} Color
 * @typedef {object} Act What a room puts on the board.
 * @property {import("./messages.js").Scene} scene
 * @property {Mark[]} marks
 * @property {Color | undefined} hand The colour of the stone that a click would place.
 * @property {boolean} [takesStones] Whether a click on a stone means anything.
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
    /** @type {string | undefined} Where a finger came down, which is truer than where it rolls to. */
    this.touched = undefined;
    this.hasTaughtTap = false;
    const { svg } = this.view;
    svg.onpointermove = (event) => event.pointerType !== "touch" && this.point(this.view.pointAt(event));
    svg.onpointerleave = (event) => event.pointerType !== "touch" && this.point(undefined);
    // The candidates are redrawn many times a second, so a whole click may never land on one element.
    svg.onpointerdown = (event) => {
      const at = this.view.pointAt(event);
      this.touched = event.pointerType === "touch" && event.isPrimary ? at : undefined;
      if (event.pointerType !== "touch" && event.button === 0 && !isRepeat()) this.#click(at);
    };
    svg.onpointerup = () => this.touched && this.#tap(this.touched);
    svg.oncontextmenu = (event) => {
      event.preventDefault();
      const at = this.view.pointAt(event);
      this.touched = undefined;
      if (at) this.act?.onClick(at, true);
    };
  }

  /** @param {Act} act */
  show(act) {
    const { text, last, side, ending, stones } = act.scene;
    if (text !== this.act?.scene.text) {
      /** @param {Color} color */
      const list = (color) => stones.flatMap((it) => (it.color === color ? [it.at] : [])).join(" ") || say("none");
      this.view.svg.setAttribute("aria-label", say("board-label", { black: list("black"), white: list("white") }));
      const state = worded(ending) || say("to-move", { color: say(side) });
      byId("spoken", HTMLElement).textContent = `${last ? `${last}. ` : ""}${state}`;
      // A finger's aim was taken at another position.
      if (this.touched) this.pointed = undefined;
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
    /** @type {Mark[]} */
    const allowed = scene.allowed.flatMap((at) => (hand && at !== pointed ? { at, kind: "dot", ink: "#1d7a58" } : []));
    /** @type {Mark[]} */
    const aim = this.touched && pointed ? [{ at: pointed, kind: "ring", ink: "#1d56bd" }] : [];
    /** @type {Mark[]} */
    const offers = scene.offers.map((at) => ({ at, kind: "offer" }));
    const marks = [...(line ? [] : [...offers, ...allowed, ...fouls, ...this.act.marks]), ...aim];
    this.view.draw({ ...scene, stones, marks, last: scene.last ?? undefined });
  }

  /**
   * A finger hides its point, so its first tap only aims.
   * @param {string} at
   */
  #tap(at) {
    const isAimed = at === this.pointed;
    this.point(isAimed || !this.#takes(at) ? undefined : at);
    if (isAimed) this.#click(at);
    else if (this.pointed && !this.hasTaughtTap) notify(say("tap-again"));
    this.hasTaughtTap ||= isAimed;
  }

  /** @param {string} at */
  #takes(at) {
    return this.act?.takesStones || !this.act?.scene.stones.some((stone) => stone.at === at);
  }

  /** @param {string | undefined} at */
  #click(at) {
    if (at && this.#takes(at)) this.act?.onClick(at, false);
  }
}
