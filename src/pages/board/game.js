// The panel of a game against Mizi, casual or at an event.

import { opposite } from "../board.js";
import { byId, each, fieldsOf, make } from "../dom.js";

/** @typedef {import("./messages.js").GameView} GameView */

const LOW_MS = 20_000;
const CHOICES = { black: "Take Black", white: "Take White", add: "Add two stones" };

/** @param {number} ms */
function clockFace(ms) {
  const seconds = Math.ceil(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export class GamePanel {
  /**
   * @param {import("./messages.js").Send} send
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
    this.isOperating = false;
    /** @type {Record<string, () => void>} */
    this.keys = {
      ArrowLeft: () => this.command("undo"),
      ArrowRight: () => this.command("redo"),
      "Ctrl-z": () => this.command("undo"),
      "Ctrl-y": () => this.command("redo"),
      " ": () => this.view?.turn !== "person" && this.command(this.view?.turn === "waiting" ? "go" : "now"),
    };
    each("[data-command]", (button) =>
      button.addEventListener("click", () => this.command(button.dataset.command ?? "")),
    );
    byId("examine", HTMLElement).onclick = () => send({ type: "examine", review: false });
    byId("examine-review", HTMLElement).onclick = () => send({ type: "examine", review: true });
    this.#onEntry("set-mizis-clock", (text) => this.command(`clock ${text}`));
    this.#onEntry("set-persons-clock", (text) => send({ type: "opponentsClock", text }));
    const dialog = byId("new-game", HTMLDialogElement);
    dialog.onclose = () => {
      const { rule, size, color, level, minutes, swap2 } = fieldsOf(dialog);
      if (dialog.returnValue !== "start") return;
      send({
        type: "newGame",
        rule,
        size,
        color,
        level: Number(level),
        minutes: Number(minutes),
        swap2: Boolean(swap2),
      });
    };
    setInterval(() => this.#showClocks(), 200);
  }

  /** @param {string} text */
  command(text) {
    this.send({ type: "command", text });
  }

  /** What the dialog for a new game starts with: the terms of the present one. */
  terms() {
    if (!this.view) return {};
    const { scene, level, swap2, mizisClock } = this.view;
    const size = scene.width === scene.height ? scene.width : `${scene.width}x${scene.height}`;
    return {
      rule: scene.rule,
      size,
      level,
      swap2,
      ...(this.isOperating ? { minutes: 30 } : mizisClock ? {} : { minutes: 0 }),
    };
  }

  /** @param {GameView} view */
  show(view) {
    const before = this.view;
    this.view = view;
    this.shownAt = performance.now();
    const { scene, turn, answer, steps } = view;
    this.element.classList.toggle("operating", this.isOperating);
    byId("game-terms", HTMLElement).textContent =
      `${scene.rule}${view.swap2 ? " with Swap2" : ""}, ${scene.width}×${scene.height}`;
    byId("status", HTMLElement).textContent = view.status;
    const large = byId("answer", HTMLElement);
    const words = answer ?? (turn === "thinking" ? "…" : "–");
    if (large.textContent !== words) large.textContent = words;
    large.classList.toggle("long", words.length > 3);
    this.#showSeat("persons-seat", this.isOperating ? "Opponent" : "You", view.person, turn === "person");
    this.#showSeat(
      "mizis-seat",
      `Mizi, level ${view.level}`,
      opposite(view.person),
      turn === "thinking" || turn === "waiting",
    );
    this.#showClocks();

    /** @type {Record<string, boolean>} */
    const allowed = {
      undo: steps.length > 0,
      redo: view.canRedo,
      hint: turn === "person",
      now: turn === "thinking",
      go: turn === "waiting",
      resign: turn !== "over",
    };
    each("[data-command]", (button) => {
      const [word] = (button.dataset.command ?? "").split(" ");
      button.toggleAttribute(word === "go" ? "hidden" : "disabled", !allowed[word]);
    });
    if (String(before?.choices) !== String(view.choices)) this.#showChoices(view.choices);
    if (String(before?.steps) !== String(steps)) this.#showMoves(steps);
    this.stage.show({
      scene,
      marks: view.hint.map((at) => ({ at, kind: "disc", ink: "#5fd39a", text: "hint" })),
      hand: (turn === "person" || turn === "waiting") && !view.choices.length ? scene.side : undefined,
      onClick: (at, isSecondary) => !isSecondary && this.#click(at, view),
    });
  }

  /**
   * @param {string} at
   * @param {GameView} view
   */
  #click(at, { turn, steps }) {
    if (this.isOperating && this.placing.value) this.command(`${this.placing.value} ${at}`);
    else if (turn === "person" || turn === "waiting") this.send({ type: "stone", at, steps: steps.length });
  }

  /**
   * @param {string} id
   * @param {(text: string) => void} act
   */
  #onEntry(id, act) {
    const input = byId(id, HTMLInputElement);
    input.onkeydown = ({ key }) => {
      if (key !== "Enter") return;
      act(input.value);
      input.value = "";
      input.blur();
    };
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
    seat.children[1].replaceChildren(name, make("span", { class: "unseen" }, ` plays ${color}`));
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

  /** @param {string[]} choices */
  #showChoices(choices) {
    const buttons = Object.entries(CHOICES)
      .filter(([word]) => choices.includes(word))
      .map(([word, label]) => {
        const button = make("button", { type: "button", class: "primary" }, label);
        button.onclick = () => this.command(word);
        return button;
      });
    byId("choices", HTMLElement).replaceChildren(...buttons);
  }

  /** @param {string[]} steps */
  #showMoves(steps) {
    let number = 0;
    const list = byId("moves", HTMLElement);
    /** @param {string} step */
    const item = (step) =>
      /\d/.test(step)
        ? make("li", {}, make("span", {}, `${++number}.`), step)
        : make("li", { class: "word" }, step.replace("-", " "));
    list.replaceChildren(...steps.map(item));
    list.scrollTop = list.scrollHeight;
  }
}
