// What a search has found: marks for the board, and the list beside it.

import { RED } from "../board.js";
import { byId, make, write } from "../dom.js";
import { say, worded } from "./words.js";

/**
 * @typedef {import("./messages.js").SearchView} SearchView
 * @typedef {import("./messages.js").Line} Line
 * @typedef {import("../board.js").Mark} Mark
 */

const MOST_ROWS = 20;
/** Further on, a line that is no proof rests on a handful of visits. */
const PREVIEW_MOVES = 12;

/** @param {number} count */
export function brief(count) {
  if (count < 1000) return String(count);
  const [amount, unit] = count < 1e6 ? [count / 1e3, "k"] : [count / 1e6, "M"];
  return amount.toFixed(amount < 10 ? 1 : 0) + unit;
}

/** @param {Line} variation */
export function preview({ line, proof }) {
  return line.split(" ").slice(0, proof ? undefined : PREVIEW_MOVES);
}

/**
 * From green for a move as good as the best, through yellow, to red.
 * @param {Line} variation
 * @param {Line} best
 */
function inkOf(variation, best) {
  if (variation.proof?.result === "loss") return "#f0988a";
  if (variation.win_rate === null || best.win_rate === null) return "#c9c9c9";
  if (variation === best || variation.proof) return "#57d2e8";
  return `hsl(${Math.max(12, 125 - 650 * (best.win_rate - variation.win_rate))} 66% 66%)`;
}

/**
 * @param {SearchView} search
 * @returns {Mark[]}
 */
export function marksOf({ kind, lines, open }) {
  /** @type {Mark[]} */
  const marks = open.map((at) => ({
    at,
    kind: lines.length > open.length ? "disc" : "text",
    ink: lines.length > open.length ? "#5fd39a" : "#1d6b4f",
    text: "?",
  }));
  for (const variation of lines) {
    const { move: at, proof, win_rate, visits } = variation;
    // Under an opening rule the best is not the highest.
    const ink = kind === "opening" && variation !== lines[0] ? "#a9dcc0" : inkOf(variation, lines[0]);
    if (kind === "defences" && proof?.result === "loss")
      marks.push({ at, kind: "text", ink: RED, text: String(proof.plies) });
    else if (proof) {
      const text = proof.result === "win" ? say("short-win") : say("short-loss");
      marks.push({ at, kind: "disc", ink, text, detail: say("short-plies", { plies: proof.plies }) });
    } else
      marks.push({
        at,
        kind: "disc",
        ink,
        text: win_rate === null ? "–" : (win_rate * 100).toFixed(0),
        detail: visits ? brief(visits) : undefined,
      });
  }
  return marks;
}

export class SearchList {
  /**
   * @param {import("./connection.js").Send} send
   * @param {(at: string | undefined) => void} point
   */
  constructor(send, point) {
    this.send = send;
    this.point = point;
    /** @type {Line[]} */
    this.lines = [];
    /** @type {import("./messages.js").ExploredMove[]} */
    this.played = [];
    this.list = byId("candidates", HTMLElement);
  }

  /** @param {SearchView} search */
  show({ kind, isRunning, summary, advice, lines, progress }) {
    const isAsked = kind !== "none" && kind !== "analysis" && kind !== "opening";
    write("advice", advice.map(worded).join("\n"));
    write("summary", worded(summary) || (isRunning && isAsked ? say(`searching-${kind}`) : ""));
    write("stop", isRunning ? say("stop") : say("clear")).hidden = !isAsked;
    const bar = byId("progress", HTMLProgressElement);
    bar.hidden = kind !== "review" || !isRunning;
    bar.value = progress ?? 0;

    // The rows are kept and refilled, so that one stays under the pointer and keeps the focus.
    this.lines = lines.slice(0, MOST_ROWS);
    while (this.list.children.length > this.lines.length) this.list.lastChild?.remove();
    this.lines.forEach(({ move, line, proof, win_rate, visits }, index) => {
      const cells = (this.list.children[index] ?? this.#addRow(index)).children[0].children;
      const rate = win_rate === null ? say("unsearched") : `${(win_rate * 100).toFixed(1)}%`;
      const worth = proof ? say(`proof-${proof.result}`, { plies: proof.plies }) : rate;
      const { games = 0, score = null } = this.played.find((it) => it.move === move) ?? {};
      const played = [
        games && say("games-count", { games: brief(games) }),
        score !== null && `${Math.round(score * 100)}%`,
      ];
      [
        move,
        worth,
        visits ? brief(visits) : "",
        played.filter(Boolean).join(" "),
        line.split(" ").slice(1, PREVIEW_MOVES).join(" "),
      ].forEach((text, column) => {
        cells[column].textContent = text;
      });
    });
  }

  /** @param {number} index */
  #addRow(index) {
    const cells = [
      make("strong"),
      make("span"),
      make("span", { class: "faint", title: say("visits") }),
      make("span", { class: "played" }),
      make("span", { class: "faint" }),
    ];
    const play = make("button", { type: "button", class: "line" }, ...cells);
    const keep = make("button", { type: "button", "aria-label": say("keep-line"), title: say("keep-line") }, "+");
    play.onclick = () => this.send({ type: "play", moves: this.lines[index].move, stay: false });
    keep.onclick = () => this.send({ type: "play", moves: preview(this.lines[index]).join(" "), stay: true });
    play.onpointerenter = play.onfocus = () => this.point(this.lines[index].move);
    play.onpointerleave = play.onblur = () => this.point(undefined);
    return this.list.appendChild(make("li", {}, play, keep));
  }
}
