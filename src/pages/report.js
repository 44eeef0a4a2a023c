// An event's games: the list, its filter, and a link for each. All that the reader has chosen is in
// the address, so that it can be shared, and so that a running event's page can reload itself.

import { BoardView, pointName } from "./board.js";
import { byId, make } from "./dom.js";
import { markRow, pageData, Viewer } from "./viewer.js";

/**
 * @typedef {object} Game
 * @property {number} number
 * @property {[number, number]} seats
 * @property {number | null} opening Its number in the event's list.
 * @property {number} given The moves that the opening gave.
 * @property {string} points Two letters a move, as in SGF.
 * @property {number[]} ms
 * @property {(number | null)[]} rates Black's, in percent.
 * @property {string[]} messages
 * @property {string} [result] A game in progress has none, nor any of the rest.
 * @property {string} [ending]
 * @property {string} [reason]
 * @property {boolean} [isForfeit]
 * @property {boolean} [isRepeat]
 * @property {string[]} [five]
 * @property {string[]} [log]
 */

const PAGE_ROWS = 100;
const RELOAD_MS = 3000;
const FILTERS = ["engine", "against", "outcome"];

/** @type {{width: number, height: number, names: string[], isRunning: boolean, live: Game[], games: Game[]}} */
const event = pageData();
event.games.sort((a, b) => a.number - b.number);
const viewer = new Viewer(event, rememberPly, { ArrowUp: () => stepGame(-1), ArrowDown: () => stepGame(1) });
/** @type {Game[]} */
let listed = [];
/** @type {Game | undefined} */
let shown;

const address = () => new URLSearchParams(location.hash.slice(1));

/** @param {Record<string, string | number | undefined>} changes */
function addressWith(changes) {
  const state = address();
  for (const [key, value] of Object.entries(changes)) {
    if (value === undefined || value === "") state.delete(key);
    else state.set(key, String(value));
  }
  return `#${state}`;
}

/** @param {number} ply */
function rememberPly(ply) {
  // With no ply in the address, a game in progress is followed as it grows.
  if (!shown || (ply === shown.ms.length && !address().has("ply"))) return;
  history.replaceState(null, "", addressWith({ game: shown.number, ply: ply < shown.ms.length ? ply : undefined }));
}

/** @param {number} step */
function stepGame(step) {
  const next = shown && listed[listed.indexOf(shown) + step];
  if (next) location.hash = addressWith({ game: next.number, ply: undefined });
}

/**
 * @param {Game} game
 * @returns {import("./board.js").Stone[]}
 */
function stonesOf({ ms, points }) {
  return ms.map((_, ply) => ({
    at: pointName(points.charCodeAt(2 * ply) - 97, points.charCodeAt(2 * ply + 1) - 97),
    color: ply % 2 ? "white" : "black",
  }));
}

/** @param {Game} game */
function titleOf({ number, seats }) {
  return `Game ${number}: ${event.names[seats[0]]} (Black) against ${event.names[seats[1]]} (White)`;
}

/**
 * @param {Game} game
 * @returns {import("./viewer.js").Replay}
 */
function replayOf(game) {
  /** @param {number} side */
  const ratesOf = (side) => [
    null,
    ...game.ms.map((_, ply) => {
      const percent = game.rates[ply];
      return ply % 2 === side && typeof percent === "number" ? percent / 100 : null;
    }),
  ];
  return {
    title: titleOf(game),
    ending: (game.reason ?? "In progress") + (game.isRepeat ? ". This repeats another game." : ""),
    setup: [],
    moves: stonesOf(game),
    notes: game.ms.map((ms, ply) => (ply < game.given ? "opening" : `${ms} ms. ${game.messages[ply] ?? ""}`)),
    five: game.five ?? [],
    series: [
      { rates: ratesOf(0), ink: "#2f6fde" },
      { rates: ratesOf(1), ink: "#d9730d" },
    ],
  };
}

/**
 * @param {Game} game
 * @param {URLSearchParams} state
 */
function passes(game, state) {
  const [engine, against, opening] = ["engine", "against", "opening"].map((key) => Number(state.get(key) ?? NaN));
  // With only an opponent chosen the view is the other side's, and with nobody any decided game passes.
  const own = game.seats.indexOf(engine - 1);
  const seats = engine ? [own] : against ? [1 - game.seats.indexOf(against - 1)] : [0, 1];
  /** @type {Record<string, boolean | undefined>} */
  const outcomes = {
    won: seats.some((seat) => game.result === ["1-0", "0-1"][seat]),
    drawn: game.result === "½-½",
    lost: seats.some((seat) => game.result === ["0-1", "1-0"][seat]),
    forfeit: game.isForfeit,
    repeat: game.isRepeat,
  };
  const outcome = state.get("outcome");
  return (
    [engine, against].every((number) => !number || game.seats.includes(number - 1)) &&
    (!opening || game.opening === opening) &&
    (!outcome || outcomes[outcome])
  );
}

/** Only the rows around the current game are made, so that a long event stays quick. */
function listGames() {
  const start = Math.floor(Math.max(0, shown ? listed.indexOf(shown) : 0) / PAGE_ROWS) * PAGE_ROWS;
  const rows = listed.slice(start, start + PAGE_ROWS).map((game) => {
    const href = addressWith({ game: game.number, ply: undefined });
    const cells = [...game.seats.map((engine) => event.names[engine]), game.result, game.ms.length];
    const row = make(
      "tr",
      { "data-game": game.number },
      make("td", {}, make("a", { href }, String(game.number))),
      ...cells.map((cell) => make("td", {}, String(cell))),
      make("td", { class: game.isForfeit && "bad" }, `${game.ending}${game.isRepeat ? ", repeat" : ""}`),
    );
    row.onclick = () => (location.hash = href);
    return row;
  });
  byId("rows", HTMLElement).replaceChildren(...rows);
  markRow(document.querySelector(`tr[data-game="${shown?.number}"]`));
  const opening = address().has("opening") ? ` from opening ${address().get("opening")}` : "";
  const range = rows.length ? `${start + 1} to ${start + rows.length} of ${listed.length}` : "No games";
  byId("count", HTMLElement).textContent = range + opening;
  for (const [id, first] of Object.entries({ earlier: listed[start - PAGE_ROWS], later: listed[start + PAGE_ROWS] })) {
    const button = byId(id, HTMLButtonElement);
    button.disabled = !first;
    button.onclick = () => (location.hash = addressWith({ game: first.number, ply: undefined }));
  }
}

function follow() {
  const state = address();
  for (const key of FILTERS) byId(key, HTMLSelectElement).value = state.get(key) ?? "";
  listed = event.games.filter((game) => passes(game, state));
  shown = [...event.live, ...event.games].find((game) => game.number === Number(state.get("game"))) ?? listed[0];
  byId("viewer", HTMLElement).hidden = !shown;
  listGames();
  if (!shown) return;
  viewer.show(replayOf(shown), Number(state.get("ply") ?? Infinity) || 0);
  byId("log", HTMLElement).textContent = (shown.log ?? []).join("\n");
}

function showLiveGames() {
  for (const game of event.live) {
    const svg = /** @type {SVGSVGElement} */ (viewer.board.svg.cloneNode());
    svg.removeAttribute("id");
    const stones = stonesOf(game);
    const caption = `${titleOf(game)}. ${stones.length} moves.`;
    byId("live", HTMLElement).append(make("a", { href: `#game=${game.number}`, "data-scrolls": true }, svg, caption));
    new BoardView(svg).draw({ ...viewer.size, stones, last: stones.at(-1)?.at });
  }
}

/** A reader who is in the middle of something is not interrupted. */
function reloadWhenIdle() {
  let timer = 0;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(
      () => (document.activeElement instanceof HTMLSelectElement ? wait() : location.reload()),
      RELOAD_MS,
    );
  };
  for (const kind of ["keydown", "pointerdown", "wheel"]) addEventListener(kind, wait);
  wait();
}

const scrollToGames = () => byId("games", HTMLElement).scrollIntoView();
for (const key of FILTERS) {
  const choice = byId(key, HTMLSelectElement);
  choice.onchange = () => {
    location.hash = addressWith({ [key]: choice.value, game: undefined, ply: undefined });
    choice.blur();
  };
}
addEventListener("hashchange", follow);
addEventListener(
  "click",
  ({ target }) => target instanceof Element && target.closest("[data-scrolls]") && scrollToGames(),
);
showLiveGames();
follow();
const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
if (location.hash && arrival?.type === "navigate") scrollToGames();
if (event.isRunning) reloadWhenIdle();
