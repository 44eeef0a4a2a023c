// What the store knows of the present position: each move's games and results, and the games themselves.

import { byId, make, write } from "../dom.js";
import { brief } from "./search.js";
import { say } from "./words.js";

/** @typedef {import("./messages.js").Explored} Explored */

const MOST_ROWS = 30;
const RESULTS = { black: "1–0", white: "0–1", draw: "½–½" };

/** @param {Explored["moves"][0]} move */
function worthOf({ line, nodes }) {
  if (line?.proof) return say(`proof-${line.proof.result}`, { plies: line.proof.plies });
  return line?.win_rate ? `${(line.win_rate * 100).toFixed(1)}% · ${brief(nodes ?? 0)}` : "";
}

/**
 * @param {import("./connection.js").Send} send
 * @param {Explored} explored
 */
export function showExplorer(send, { games, comment, moves, latest }) {
  byId("explorer", HTMLElement).hidden = !(moves.length || latest.length || comment);
  write("explorer-games", games ? say("explorer-games", { games }) : "");
  write("explorer-comment", comment);
  /** @param {Explored["moves"][0]} move */
  const moveRow = (move) => {
    const notes = [move.claim && say("claimed", { claim: move.claim }), move.label].filter(Boolean).join(" · ");
    const score = move.score === null ? "" : `${Math.round(move.score * 100)}%`;
    const play = make("button", { type: "button" }, move.move);
    const cells = [move.games ? String(move.games) : "", score, worthOf(move), notes].map((it) => make("td", {}, it));
    const row = make("tr", {}, make("th", { scope: "row" }, play), ...cells);
    row.onclick = () => send({ type: "play", moves: move.move, stay: false });
    return row;
  };
  /** @param {Explored["latest"][0]} game */
  const gameRow = ({ number, black, white, event, date, moves, result }) => {
    const details = [result && RESULTS[result], say("moves-count", { count: moves }), date, event].filter(Boolean);
    const names = make("strong", {}, `${black || "?"} – ${white || "?"}`);
    const open = make("button", { type: "button" }, names, " ", make("span", { class: "faint" }, details.join(" · ")));
    open.onclick = () => send({ type: "storedGame", number });
    return make("li", {}, open);
  };
  byId("explorer-rows", HTMLElement).hidden = !moves.length;
  byId("explorer-moves", HTMLElement).replaceChildren(...moves.slice(0, MOST_ROWS).map(moveRow));
  byId("explorer-list", HTMLElement).replaceChildren(...latest.map(gameRow));
}
