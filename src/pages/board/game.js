// The panel of a game against Mizi, casual or at an event.

import { opposite } from "../board.js";
import { byId, each, make, write } from "../dom.js";
import { ask, sizeOf } from "./dialogs.js";
import { explained, say, translated, worded } from "./words.js";

/** @typedef {import("./messages.js").GameView} GameView */

const LOW_MS = 20_000;
const isOperating = () => document.body.dataset.mode === "operate";

/** @param {number} ms */
function clockFace(ms) {
  const seconds = Math.ceil(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {string} step Such as takes-black, or declares-5. */
function decisionInWords(step) {
  const [color] = step.match(/black|white/) ?? [""];
  const [verb, what] = step.split("-").filter((word) => word !== color);
  return say(`action-${verb}`, { color: say(color), what });
}

export class GamePanel {
  /**
   * @param {import("./connection.js").Send} send
   * @param {import("./stage.js").Stage} stage
   */
  constructor(send, stage) {
    this.send = send;
    this.stage = stage;
    this.element = byId("game", HTMLElement);
    this.placing = byId("placing", HTMLSelectElement);
    /** @type {GameView | undefined} */
    this.view = undefined;
    this.shownAt = 0;
    this.offered = "";
    /** @type {Record<string, () => void>} */
    this.keys = {
      ArrowLeft: () => this.command("undo"),
      ArrowRight: () => this.command("redo"),
      "Ctrl-z": () => this.command("undo"),
      "Ctrl-y": () => this.command("redo"),
      "Ctrl-Shift-z": () => this.command("redo"),
      " ": () => this.view?.turn !== "person" && this.command(this.view?.turn === "waiting" ? "go" : "now"),
    };
    each("[data-command]", (button) =>
      button.addEventListener("click", () => this.command(button.dataset.command ?? "")),
    );
    byId("examine", HTMLElement).onclick = () => send({ type: "examine", review: false });
    byId("examine-review", HTMLElement).onclick = () => send({ type: "examine", review: true });
    byId("ask-new-game", HTMLElement).onclick = () => this.#askNewGame();
    byId("ask-end", HTMLElement).onclick = () => this.#askEnd();
    const clocks = byId("set-clocks", HTMLFormElement);
    clocks.onsubmit = (event) => {
      event.preventDefault();
      const [mizis, persons] = ["set-mizis-clock", "set-persons-clock"].map((id) => byId(id, HTMLInputElement));
      send({ type: "clocks", mizis: mizis.value, persons: persons.value });
      clocks.reset();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    };
    setInterval(() => this.#showClocks(), 200);
  }

  /** @param {string} text */
  command(text) {
    this.send({ type: "command", text });
  }

  async #askNewGame() {
    if (!this.view) return;
    const { terms, isLive } = this.view;
    byId("giving-up", HTMLFieldSetElement).disabled = !isLive;
    const fields = (await ask("new-game", { ...terms, opponent: "" }))?.fields;
    if (!fields) return;
    const { rule, size, color, level, minutes, swap2, event, opponent, givesUp } = fields;
    this.send({
      type: "newGame",
      rule,
      size: sizeOf(size),
      color: color === "black" ? "black" : "white",
      level: Number(level),
      minutes: Number(minutes),
      swap2: Boolean(swap2),
      event,
      opponent,
      givesUp: Boolean(givesUp),
    });
  }

  async #askEnd() {
    byId("own-flag", HTMLElement).hidden = !this.view?.personsClock;
    const button = (await ask("end-game"))?.button;
    if (button && this.view) this.command(button.replace("mizi", opposite(this.view.person)));
  }

  /** @param {GameView} view */
  show(view) {
    const before = this.view;
    this.view = view;
    this.shownAt = performance.now();
    const { scene, turn, answer, steps, terms } = view;
    if (view.round !== before?.round) this.placing.value = "";
    const named = { rule: translated(scene.rule), size: `${scene.width}×${scene.height}` };
    write("game-terms", terms.swap2 ? say("terms-swap2", named) : say("terms", named));
    write("game-rule", explained(scene));
    byId("pass", HTMLElement).hidden = !view.hasPasses;
    write("status", view.status.map(worded).join(" "));
    const words = worded(answer) || (turn === "thinking" ? "…" : "–");
    write("answer", words).classList.toggle("long", words.length > 3);
    byId("answer", HTMLElement).classList.toggle("longer", words.length > 16);
    const person = terms.opponent || (isOperating() ? say("opponent") : say("you"));
    this.#showSeat("persons-seat", person, view.person, turn === "person");
    const isMizis = turn === "thinking" || turn === "waiting";
    this.#showSeat("mizis-seat", say("mizi-at-level", { level: terms.level }), opposite(view.person), isMizis);
    this.#showClocks();

    /** @type {Record<string, boolean>} */
    const allowed = {
      undo: steps.length > 0,
      redo: view.canRedo,
      hint: turn === "person",
      pass: view.canPass,
      now: turn === "thinking",
    };
    each("[data-command]", (button) => {
      const [word] = (button.dataset.command ?? "").split(" ");
      button.toggleAttribute("disabled", !allowed[word]);
    });
    byId("ask-end", HTMLButtonElement).disabled = turn === "over";
    this.#showOffers(view);
    if (String(before?.steps) !== String(steps)) this.#showMoves(steps);
    this.stage.show({
      scene,
      marks: view.hint.map((at) => ({ at, kind: "disc", ink: "#5fd39a", text: say("short-hint") })),
      hand: (turn === "person" || turn === "waiting") && !view.choices.length ? scene.side : undefined,
      onClick: (at, isSecondary) => !isSecondary && this.#click(at, view),
    });
  }

  /**
   * @param {string} at
   * @param {GameView} view
   */
  #click(at, { turn, steps }) {
    if (isOperating() && this.placing.value) this.command(`${this.placing.value} ${at}`);
    else if (turn === "person" || turn === "waiting") this.send({ type: "stone", at, steps: steps.length });
  }

  /**
   * @param {string} id
   * @param {string} name
   * @param {string} color
   * @param {boolean} isActive
   */
  #showSeat(id, name, color, isActive) {
    const seat = byId(id, HTMLElement);
    seat.classList.toggle("active", isActive);
    seat.children[0].className = `dot ${color}`;
    seat.children[1].replaceChildren(
      name,
      make("span", { class: "unseen" }, say("plays-color", { color: say(color) })),
    );
  }

  #showClocks() {
    for (const [id, clock] of Object.entries({
      "persons-seat": this.view?.personsClock,
      "mizis-seat": this.view?.mizisClock,
    })) {
      const face = byId(id, HTMLElement).children[2];
      const left = clock ? Math.max(0, clock.ms - (clock.isRunning ? performance.now() - this.shownAt : 0)) : undefined;
      face.textContent = left === undefined ? "" : clockFace(left);
      face.classList.toggle("low", left !== undefined && left < LOW_MS);
    }
  }

  /**
   * What can be done only now goes in a row that is always there, so that no other button moves.
   * @param {GameView} view
   */
  #showOffers({ choices, turn, nextLevel, terms }) {
    /** @type {[string, import("./messages.js").Request][]} */
    const offers = choices.map(({ label, command }) => [worded(label), { type: "command", text: command }]);
    if (turn === "waiting") offers.push([say("let-think"), { type: "command", text: "go" }]);
    if (nextLevel)
      offers.push([say("next-level", { level: nextLevel }), { type: "newGame", ...terms, level: nextLevel }]);
    if (turn === "over" && !isOperating()) offers.push([say("play-again"), { type: "newGame", ...terms }]);
    if (JSON.stringify(offers) === this.offered) return;
    this.offered = JSON.stringify(offers);
    const buttons = offers.map(([label, request], index) => {
      const button = make("button", { type: "button", class: (turn !== "over" || !index) && "primary" }, label);
      button.onclick = () => this.send(request);
      return button;
    });
    byId("offers", HTMLElement).replaceChildren(...buttons);
  }

  /** @param {string[]} steps */
  #showMoves(steps) {
    let number = 0;
    const list = byId("moves", HTMLElement);
    /** @param {string} step */
    const item = (step) =>
      /^(\+|picks-)?[a-z]\d+$/.test(step)
        ? make("li", {}, make("span", {}, `${++number}.`), step.replace("picks-", ""))
        : make("li", { class: "word" }, decisionInWords(step));
    list.replaceChildren(...steps.map(item));
    list.scrollTop = list.scrollHeight;
  }
}
