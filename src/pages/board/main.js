// Joins the page's parts to the engine, and hands out the keys.

import { byId, each, isTypingIn } from "../dom.js";
import { connect } from "./connection.js";
import { ask, listRules } from "./dialogs.js";
import { download, setUpExchange } from "./exchange.js";
import { GamePanel } from "./game.js";
import { addressedLink, share } from "./link.js";
import { showLists } from "./lists.js";
import { notify, showLink, showTroubles } from "./notices.js";
import { PuzzlePanel } from "./puzzle.js";
import { setUpSettings } from "./settings.js";
import { guardAgainstSlips } from "./slips.js";
import { Stage } from "./stage.js";
import { StudyPanel } from "./study.js";
import { translatePage, worded } from "./words.js";

/** @typedef {import("./messages.js").Room} Room */

/** @type {Room[]} */
const ROOMS = ["play", "analyse", "puzzles", "operate"];
/** The address keeps the room, so that a reload comes back to it. */
const addressedRoom = () => ROOMS.find((room) => location.hash === `#${room}`) ?? null;

translatePage();
listRules();
guardAgainstSlips();
const send = connect(onUpdate, onOpen, showLink);
const stage = new Stage();
const game = new GamePanel(send, stage);
const study = new StudyPanel(send, stage);
const puzzle = new PuzzlePanel(send, stage);
const panel = () => [study, puzzle].find(({ element }) => !element.hidden) ?? game;
const typed = byId("typed", HTMLInputElement);

function onOpen() {
  study.comment.sendAgain();
  goToAddress();
}

function goToAddress() {
  const link = addressedLink();
  send({ type: "enter", room: link ? "analyse" : addressedRoom() });
  if (link) send({ type: "visit", ...link });
}

/** @param {import("./messages.js").Update} update */
function onUpdate(update) {
  if (update.type === "room") showRoom(update.room);
  else if (update.type === "game") game.show(update);
  else if (update.type === "study") study.show(update);
  else if (update.type === "search") study.showSearch(update);
  else if (update.type === "explorer") study.showExplored(update);
  else if (update.type === "puzzle") puzzle.show(update);
  else if (update.type === "notice") notify(worded(update.message), update.isError);
  else if (update.type === "troubles") showTroubles(update.troubles);
  else if (update.type === "lists") showLists(send, update);
  else if (update.type === "link") share(update);
  else if (update.type === "beat") study.comment.onBeat();
  else download(update.name, new Blob([update.text], { type: "application/x-go-sgf" }));
}

/** @param {Room} room */
function showRoom(room) {
  history.replaceState(null, "", `#${room}`);
  game.element.hidden = room !== "play" && room !== "operate";
  puzzle.element.hidden = room !== "puzzles";
  study.element.hidden = room !== "analyse";
  document.body.dataset.mode = room;
  each("[data-room]", (button) => button.setAttribute("aria-current", String(button.dataset.room === room)));
}

/** @param {string} id */
const press = (id) => () => byId(id, HTMLElement).click();
/** @type {Record<string, () => void>} */
const KEYS = {
  "Ctrl-o": press("open"),
  "Ctrl-s": press("save"),
  "Ctrl-c": press("copy"),
  "#": press("numbers"),
  "?": () => ask("help"),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target, ctrlKey, metaKey, altKey, shiftKey } = event;
  // On many keyboards [ and # need AltGr, which counts as Ctrl and Alt.
  const name = (ctrlKey || metaKey) && !altKey ? `Ctrl-${shiftKey ? "Shift-" : ""}${key.toLowerCase()}` : key;
  const isForElement =
    isTypingIn(target) ||
    (name === " " && target instanceof HTMLElement && target.matches("button, summary")) ||
    (name === "Ctrl-c" && getSelection()?.isCollapsed === false);
  if (isForElement || (altKey && key.length > 1) || document.querySelector("dialog[open]")) return;
  const action = KEYS[name] ?? panel().keys[name];
  if (action) {
    event.preventDefault();
    action();
  } else if (/^[a-z]$/i.test(name)) {
    typed.focus({ preventScroll: true });
  }
}

typed.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== "Escape") return;
  const text = event.key === "Enter" ? typed.value.trim() : "";
  // The key would go on to press a button of the help.
  event.preventDefault();
  typed.value = "";
  typed.blur();
  if (/^(help\b|\?$)/i.test(text)) ask("help");
  else if (text) panel().command(text);
});
addEventListener("keydown", onKey);
addEventListener("hashchange", goToAddress);
// After a click or a choice, the keys belong to the board again.
addEventListener(
  "click",
  ({ target, detail }) => detail && target instanceof HTMLElement && target.closest("button")?.blur(),
);
each("#rule, #lines, #tool, #placing, #puzzle-set, #puzzle-grade", (select) =>
  select.addEventListener("change", () => select.matches(":hover") && select.blur()),
);
each("[data-room]", (button) => button.addEventListener("click", () => location.assign(`#${button.dataset.room}`)));
byId("ask-help", HTMLElement).onclick = () => ask("help");
byId("list", HTMLElement).onclick = () => send({ type: "list" });
byId("share", HTMLElement).onclick = () => send({ type: "share" });
byId("export", HTMLElement).onclick = () => send({ type: "export" });
byId("dismiss", HTMLElement).onclick = () => send({ type: "dismiss" });
byId("tools", HTMLElement).onclick = ({ target }) =>
  target instanceof HTMLButtonElement && byId("tools", HTMLElement).togglePopover(false);
setUpSettings(() => stage.draw());
setUpExchange(send, stage);
