// The panel of the analysis board.

import { opposite } from "../board.js";
import { byId, each, make, write } from "../dom.js";
import { GraphView } from "../graph.js";
import { CommentBox } from "./comment.js";
import { ask, choose, sizeOf } from "./dialogs.js";
import { showExplorer } from "./explorer.js";
import { marksOf, preview, SearchList } from "./search.js";
import { TreeView } from "./tree.js";
import { explained, say, worded } from "./words.js";

/**
 * @typedef {import("./messages.js").StudyView} StudyView
 * @typedef {import("./messages.js").SearchView} SearchView
 * @typedef {import("./messages.js").Request} Request
 * @typedef {import("../board.js").Mark} Mark
 */

/** @type {Record<string, Request>} */
const BUTTONS = {
  solve: { type: "solve", fours: false, shortest: false },
  fours: { type: "solve", fours: true, shortest: false },
  shortest: { type: "solve", fours: false, shortest: true },
  defences: { type: "defences" },
  "balance-one": { type: "balance", stones: "one" },
  "balance-two": { type: "balance", stones: "two" },
  review: { type: "review" },
  retry: { type: "retry" },
  stop: { type: "stop" },
  "previous-mistake": { type: "mistake", by: -1 },
  "next-mistake": { type: "mistake", by: 1 },
  promote: { type: "promote" },
  remove: { type: "remove" },
  undo: { type: "undo" },
  redo: { type: "redo" },
  rotate: { type: "transform", how: "rotate" },
  mirror: { type: "transform", how: "mirror" },
  flip: { type: "transform", how: "flip" },
};
/** @type {Record<string, Request>} */
const KEYS = {
  Home: { type: "step", by: -9999 },
  ArrowLeft: { type: "step", by: -1 },
  ArrowRight: { type: "step", by: 1 },
  End: { type: "step", by: 9999 },
  ArrowUp: { type: "variation", by: -1 },
  ArrowDown: { type: "variation", by: 1 },
  "[": BUTTONS["previous-mistake"],
  "]": BUTTONS["next-mistake"],
  Escape: BUTTONS.stop,
  Delete: BUTTONS.remove,
  "Ctrl-z": BUTTONS.undo,
  "Ctrl-y": BUTTONS.redo,
  "Ctrl-Shift-z": BUTTONS.redo,
};

export class StudyPanel {
  /**
   * @param {import("./connection.js").Send} send
   * @param {import("./stage.js").Stage} stage
   */
  constructor(send, stage) {
    this.send = send;
    this.stage = stage;
    this.element = byId("study", HTMLElement);
    this.tool = byId("tool", HTMLSelectElement);
    this.lines = byId("lines", HTMLSelectElement);
    this.comment = new CommentBox(send);
    this.number = byId("game-number", HTMLInputElement);
    /** @type {StudyView | undefined} */
    this.view = undefined;
    /** @type {SearchView} */
    this.search = { kind: "none", isRunning: false, summary: null, advice: [], lines: [], open: [], progress: null };
    this.list = new SearchList(send, (at) => stage.point(at));
    this.tree = new TreeView((node) => send({ type: "go", node }));
    this.graph = new GraphView(
      byId("graph", SVGSVGElement),
      (ply) => this.view && send({ type: "step", by: ply - this.view.depth }),
    );

    const toggle = () => send({ type: "analyse", lines: this.view?.lines ? 0 : Number(this.lines.value) });
    /** @type {Record<string, () => void>} */
    this.keys = { " ": toggle };
    for (const [key, request] of Object.entries(KEYS)) this.keys[key] = () => send(request);
    for (const [id, request] of Object.entries(BUTTONS)) byId(id, HTMLElement).onclick = () => send(request);
    each("[data-step]", (button) =>
      button.addEventListener("click", () => send({ type: "step", by: Number(button.dataset.step) })),
    );
    each("[data-game]", (button) =>
      button.addEventListener("click", () => this.#pick(Number(this.number.value) + Number(button.dataset.game))),
    );
    this.number.onchange = () => this.#pick(Number(this.number.value));
    byId("analyse", HTMLElement).onclick = toggle;
    byId("side", HTMLElement).onclick = () =>
      this.view && send({ type: "toMove", color: opposite(this.view.scene.side) });
    const rule = byId("rule", HTMLSelectElement);
    rule.onchange = () => send({ type: "rule", rule: rule.value });
    this.lines.onchange = () => send({ type: "analyse", lines: Number(this.lines.value) });
    this.tool.onchange = () => this.#draw();
    // A tool must not go on working from behind a closed panel.
    byId("editing", HTMLDetailsElement).ontoggle = () => {
      if (!byId("editing", HTMLDetailsElement).open) this.tool.value = "play";
      if (!this.element.hidden) this.#draw();
    };
    byId("ask-new-study", HTMLElement).onclick = async () => {
      const fields = (await ask("new-study", { rule: rule.value }))?.fields;
      if (fields) send({ type: "newStudy", rule: fields.rule, size: sizeOf(fields.size) });
    };
    stage.view.svg.addEventListener("wheel", (event) => this.#onWheel(event));
  }

  /** @param {string} moves */
  command(moves) {
    this.send({ type: "play", moves, stay: false });
  }

  /** @param {number} game */
  #pick(game) {
    const games = this.view?.collection?.games ?? 1;
    this.send({ type: "pick", game: Math.min(Math.max(Math.round(game), 1), games) });
  }

  /** @param {StudyView} view */
  show(view) {
    this.comment.show(view);
    const { collection } = view;
    byId("collection", HTMLElement).hidden = !collection;
    if (collection && String(Object.values(collection)) !== String(Object.values(this.view?.collection ?? {}))) {
      Object.assign(this.number, { value: collection.game, max: collection.games });
      write("games-count", say("game-of", { games: collection.games }));
    }
    if (view.scene.rule !== this.view?.scene.rule) choose(byId("rule", HTMLSelectElement), view.scene.rule);
    if (view.lines && view.lines !== this.view?.lines) this.lines.value = String(view.lines);
    this.view = view;
    const { scene, book, line, depth } = view;
    write("study-title", view.title || `${scene.width}×${scene.height}`);
    write("study-rule", explained(scene));
    write("assumed", worded(scene.assumed));
    this.#showFindings(view.findings);
    byId("analyse", HTMLElement).setAttribute("aria-pressed", String(view.lines > 0));
    byId("retry", HTMLElement).hidden = !view.canRetry;
    byId("undo", HTMLButtonElement).disabled = !view.canUndo;
    byId("redo", HTMLButtonElement).disabled = !view.canRedo;
    const moves = book.map(({ at, score }) => `${at} ${Math.round(score * 100)}%`).join(", ");
    write("book", moves && say("book", { moves }));
    const nodes = line.map(({ nodes, chosen }) => nodes[chosen]);
    const mistakes = nodes.flatMap(({ isMistake }, ply) => (isMistake ? [ply] : []));
    this.graph.draw([{ rates: nodes.map(({ rate }) => rate), ink: "#2fa583", isFilled: true }], depth, mistakes);
    this.#showStanding(nodes[depth].rate, scene);
    this.tree.show(view);
    this.#draw();
  }

  /** @param {StudyView["findings"]} findings */
  #showFindings(findings) {
    const list = byId("findings", HTMLElement);
    // Buttons that are made afresh would lose a click.
    if (list.dataset.shown === JSON.stringify(findings)) return;
    list.dataset.shown = JSON.stringify(findings);
    const row = (/** @type {StudyView["findings"][0]} */ { words, from, moves }) => {
      if (!moves.length) return make("p", {}, worded(words));
      const button = make("button", { type: "button", title: moves.join(" ") }, worded(words));
      button.onclick = () => this.send({ type: "follow", from, moves });
      return button;
    };
    list.replaceChildren(...findings.map(row));
  }

  /** @param {SearchView} search */
  showSearch(search) {
    this.search = search;
    this.list.show(search);
    this.#draw();
  }

  /** @param {import("./messages.js").Explored} explored */
  showExplored(explored) {
    showExplorer(this.send, explored);
    this.list.played = explored.moves;
    this.list.show(this.search);
  }

  /**
   * @param {number | null} rate
   * @param {import("./messages.js").Scene} scene
   */
  #showStanding(rate, { ending, side }) {
    const [color, percent] = [say(side), Math.round((rate ?? 0.5) * 100)];
    const words =
      worded(ending) || (rate === null ? say("to-move", { color }) : say("rate-and-turn", { color, percent }));
    write("standing", words);
    byId("scale", HTMLElement).setAttribute("aria-label", words);
    byId("scale", HTMLElement).classList.toggle("unknown", rate === null);
    byId("blacks-share", HTMLElement).style.width = `${(rate ?? 0) * 100}%`;
  }

  #draw() {
    if (!this.view) return;
    const { scene, next, labels, excluded } = this.view;
    const tool = this.tool.value;
    const ink = scene.side === "black" ? "#222" : "#fff";
    /** @type {Mark[]} */
    const marks = [
      ...labels.map(({ at, text }) => /** @type {Mark} */ ({ at, kind: "text", ink: "#143d8f", text })),
      ...excluded.map((at) => /** @type {Mark} */ ({ at, kind: "text", ink: "#555", text: "⊘" })),
      ...marksOf(this.search),
      ...next.map((at) => /** @type {Mark} */ ({ at, kind: "ring", ink })),
    ];
    this.stage.show({
      scene,
      marks,
      hand: tool === "black" || tool === "white" ? tool : tool === "play" && !scene.ending ? scene.side : undefined,
      takesStones: tool !== "play" && tool !== "exclude",
      lineAt: (at) => {
        const variation = this.search.lines.find(({ move }) => move === at);
        return variation && tool === "play" ? preview(variation) : undefined;
      },
      onClick: (at, isSecondary) => {
        if (isSecondary || tool === "exclude") this.send({ type: "exclude", at });
        else if (tool === "play") this.command(at);
        else this.send({ type: "edit", at, color: tool === "black" || tool === "white" ? tool : null });
      },
    });
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    // In a narrow window the wheel has to scroll the page.
    if (this.element.hidden || event.ctrlKey || document.documentElement.scrollHeight > innerHeight + 1) return;
    if (Math.abs(event.deltaY) >= 20) this.send({ type: "step", by: Math.sign(event.deltaY) });
  }
}
