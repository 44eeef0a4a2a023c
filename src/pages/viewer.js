// The board, graph and controls that step through one game of a report or a review.

import { BoardView } from "./board.js";
import { byId } from "./dom.js";
import { GraphView } from "./graph.js";

/**
 * @typedef {import("./board.js").Stone} Stone
 * @typedef {object} Replay
 * @property {string} title
 * @property {string} ending
 * @property {Stone[]} setup
 * @property {Stone[]} moves
 * @property {string[]} notes For each move.
 * @property {string[]} five
 * @property {import("./graph.js").Series[]} series
 */

/** What the page was written with. */
export function pageData() {
  return JSON.parse(byId("data", HTMLScriptElement).textContent ?? "");
}

export class Viewer {
  /**
   * @param {{width: number, height: number}} size
   * @param {(ply: number) => void} onStep
   * @param {Record<string, () => void>} moreKeys
   */
  constructor({ width, height }, onStep, moreKeys) {
    this.size = { width, height };
    this.onStep = onStep;
    this.ply = 0;
    /** @type {Replay} */
    this.replay = { title: "", ending: "", setup: [], moves: [], notes: [], five: [], series: [] };
    this.board = new BoardView(byId("board", SVGSVGElement));
    this.graph = new GraphView(byId("graph", SVGSVGElement), (ply) => this.go(ply));
    this.slider = byId("ply", HTMLInputElement);
    this.slider.oninput = () => this.go(Number(this.slider.value));

    /** @type {Record<string, () => void>} */
    const keys = {
      Home: () => this.go(0),
      ArrowLeft: () => this.go(this.ply - 1),
      ArrowRight: () => this.go(this.ply + 1),
      End: () => this.go(Infinity),
      ...moreKeys,
    };
    for (const [id, key] of Object.entries({ first: "Home", back: "ArrowLeft", forward: "ArrowRight", last: "End" })) {
      byId(id, HTMLButtonElement).onclick = keys[key];
    }
    this.board.svg.onclick = keys.ArrowRight;
    document.addEventListener("keydown", (event) => {
      const isChoosing = event.target instanceof HTMLSelectElement;
      if (!keys[event.key] || isChoosing || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      keys[event.key]();
    });
  }

  /**
   * @param {Replay} replay
   * @param {number} ply
   */
  show(replay, ply) {
    this.replay = replay;
    byId("title", HTMLElement).textContent = replay.title;
    byId("ending", HTMLElement).textContent = replay.ending;
    byId("chart", HTMLElement).hidden = !replay.series.some(({ rates }) =>
      rates.some((rate) => typeof rate === "number"),
    );
    this.slider.max = String(replay.moves.length);
    this.go(ply);
  }

  /** @param {number} wanted */
  go(wanted) {
    const { moves, notes, series } = this.replay;
    const ply = Math.max(0, Math.min(wanted, moves.length));
    this.ply = ply;
    this.draw(ply);
    this.graph.draw(series, ply);
    this.slider.value = String(ply);
    byId("note", HTMLElement).textContent = ply ? `${ply}. ${moves[ply - 1].at}: ${notes[ply - 1]}` : "";
    this.onStep(ply);
  }

  /**
   * Draws the game after `ply` moves, with a line that was not played on top.
   * @param {number} ply
   * @param {Stone[]} line
   * @param {import("./board.js").Mark[]} marks
   */
  draw(ply, line = [], marks = []) {
    const { setup, moves, five } = this.replay;
    const played = moves.slice(0, ply).map((move, index) => ({ ...move, label: line.length ? undefined : index + 1 }));
    const stones = [...setup, ...played, ...line];
    this.board.draw({ ...this.size, stones, marks, last: moves[ply - 1]?.at, five: ply === moves.length ? five : [] });
  }
}

/**
 * Marks `row` as the current one of its list, and scrolls to it.
 * @param {Element | null} row
 */
export function markRow(row) {
  document.querySelector("tr.current")?.classList.remove("current");
  const list = row?.closest(".list");
  if (!(row instanceof HTMLElement) || !list) return;
  row.classList.add("current");
  // Scroll the list alone: scrollIntoView would move the page as well.
  const margin = 2 * row.offsetHeight;
  list.scrollTop = Math.max(
    Math.min(list.scrollTop, row.offsetTop - margin),
    row.offsetTop + margin - list.clientHeight,
  );
}
