// Joins the page's parts to the engine, and hands out the keys.

import { byId, each, isTypingIn, make } from "../dom.js";
import { connect } from "./connection.js";
import { download, setUpExchange } from "./exchange.js";
import { GamePanel } from "./game.js";
import { RULES } from "./messages.js";
import { notify, setUpSettings } from "./settings.js";
import { Stage } from "./stage.js";
import { StudyPanel } from "./study.js";

/** @typedef {import("./messages.js").Room} Room */

/** @type {Room[]} */
const ROOMS = ["play", "analyse", "operate"];
/** The address keeps the room, so that a reload comes back to it. */
const addressedRoom = () => ROOMS.find((room) => location.hash === `#${room}`) ?? null;

each("select.rules", (select) => select.append(...RULES.map((rule) => make("option", {}, rule))));
const send = connect(onUpdate, (isConnected) => {
  byId("offline", HTMLElement).hidden = isConnected;
  if (isConnected) send({ type: "enter", room: addressedRoom() });
});
const stage = new Stage();
const game = new GamePanel(send, stage);
const study = new StudyPanel(send, stage);
const panel = () => (study.element.hidden ? game : study);
const typed = byId("typed", HTMLInputElement);

/** @param {import("./messages.js").Update} update */
function onUpdate(update) {
  if (update.type === "room") showRoom(update.room);
  else if (update.type === "game") game.show(update);
  else if (update.type === "study") study.show(update);
  else if (update.type === "search") study.showSearch(update);
  else if (update.type === "notice") notify(update.text, update.isError);
  else if (update.type === "file") download(update.name, new Blob([update.text], { type: "application/x-go-sgf" }));
  else if (update.games > 1) notify(`This is game ${update.game} of ${update.games}. Choose another under Open.`);
}

/** @param {Room} room */
function showRoom(room) {
  history.replaceState(null, "", `#${room}`);
  game.element.hidden = room === "analyse";
  study.element.hidden = room !== "analyse";
  game.isOperating = room === "operate";
  each("[data-room]", (button) => button.setAttribute("aria-current", String(button.dataset.room === room)));
}

/** @param {string} id */
function openDialog(id) {
  const dialog = byId(id, HTMLDialogElement);
  for (const [name, value] of Object.entries(panel().terms())) {
    const field = dialog.querySelector(`[name="${name}"]`);
    if (field) Object.assign(field, typeof value === "boolean" ? { checked: value } : { value });
  }
  dialog.returnValue = "";
  dialog.showModal();
}

/** @param {string} id */
const press = (id) => () => byId(id, HTMLElement).click();
/** @type {Record<string, () => void>} */
const KEYS = {
  "Ctrl-o": () => openDialog("open-dialog"),
  "Ctrl-s": press("save"),
  "Ctrl-c": press("copy"),
  "#": press("numbers"),
  "?": () => openDialog("help"),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  // On many keyboards [ and # need AltGr, which counts as Ctrl and Alt.
  const name = (ctrlKey || metaKey) && !altKey ? `Ctrl-${key.toLowerCase()}` : key;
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

typed.addEventListener("keydown", ({ key }) => {
  if (key !== "Enter" && key !== "Escape") return;
  if (key === "Enter" && typed.value.trim()) panel().command(typed.value);
  typed.value = "";
  typed.blur();
});
addEventListener("keydown", onKey);
addEventListener("hashchange", () => send({ type: "enter", room: addressedRoom() }));
// After a click or a choice, the keys belong to the board again.
addEventListener(
  "click",
  ({ target, detail }) => detail && target instanceof HTMLElement && target.closest("button")?.blur(),
);
each("#rule, #lines, #tool, #placing", (select) =>
  select.addEventListener("change", () => select.matches(":hover") && select.blur()),
);
each("[data-room]", (button) => button.addEventListener("click", () => location.assign(`#${button.dataset.room}`)));
each("[data-dialog]", (button) => button.addEventListener("click", () => openDialog(button.dataset.dialog ?? "")));
setUpSettings(() => stage.draw());
setUpExchange(send, stage);
