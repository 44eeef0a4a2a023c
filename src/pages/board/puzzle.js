// The panel of puzzles, and of a game's mistakes that are tried again.

import { byId, each, write } from "../dom.js";
import { explained, say, translated, worded } from "./words.js";

/** @typedef {import("./messages.js").PuzzleView} PuzzleView */

export class PuzzlePanel {
  /**
   * @param {import("./connection.js").Send} send
   * @param {import("./stage.js").Stage} stage
   */
  constructor(send, stage) {
    this.send = send;
    this.stage = stage;
    this.element = byId("puzzle", HTMLElement);
    this.set = byId("puzzle-set", HTMLSelectElement);
    this.grade = byId("puzzle-grade", HTMLSelectElement);
    const back = () => send({ type: "back" });
    /** @type {Record<string, () => void>} */
    this.keys = {
      ArrowLeft: back,
      "Ctrl-z": back,
      "[": () => send({ type: "puzzle", by: -1 }),
      "]": () => send({ type: "puzzle", by: 1 }),
    };
    each("[data-puzzle]", (button) =>
      button.addEventListener("click", () => send({ type: "puzzle", by: Number(button.dataset.puzzle) })),
    );
    const choose = () =>
      send({ type: "choose", isOwn: this.set.value === "own", grade: Number(this.grade.value) || null });
    this.set.onchange = this.grade.onchange = byId("to-puzzles", HTMLElement).onclick = choose;
    byId("puzzle-back", HTMLElement).onclick = back;
    byId("puzzle-hint", HTMLElement).onclick = () => send({ type: "hint" });
    byId("puzzle-defend", HTMLElement).onclick = () => send({ type: "defend" });
    byId("puzzle-examine", HTMLElement).onclick = () => send({ type: "examine", review: false });
  }

  /** @param {string} at */
  command(at) {
    this.send({ type: "try", at });
  }

  /** @param {PuzzleView} view */
  show({
    scene,
    title,
    progress,
    grade,
    isSolved,
    stage,
    status,
    hint,
    canGoBack,
    isMistake,
    hasOwn,
    isOwn,
    chosenGrade,
  }) {
    write("puzzle-title", worded(title));
    const facts = [
      translated(scene.rule),
      grade && say("puzzle-grade", { grade }),
      isSolved && say("puzzle-was-solved"),
      worded(progress),
    ];
    write("puzzle-facts", facts.filter(Boolean).join(" · "));
    write("puzzle-rule", explained(scene));
    write("puzzle-status", worded(status)).dataset.stage = stage;
    byId("puzzle-back", HTMLButtonElement).disabled = !canGoBack;
    byId("puzzle-back", HTMLElement).classList.toggle("primary", stage === "wrong");
    byId("puzzle-next", HTMLElement).classList.toggle("primary", stage === "solved");
    byId("puzzle-hint", HTMLButtonElement).disabled = stage === "solved" || stage === "thinking";
    byId("puzzle-defend", HTMLButtonElement).disabled = isMistake;
    byId("puzzle-choice", HTMLElement).hidden = isMistake;
    byId("to-puzzles", HTMLElement).hidden = !isMistake;
    this.set.hidden = !hasOwn;
    this.set.value = isOwn ? "own" : "shipped";
    this.grade.value = String(chosenGrade ?? "");
    this.stage.show({
      scene,
      marks: hint ? [{ at: hint, kind: "ring", ink: "#1d56bd" }] : [],
      hand: stage === "trying" ? scene.side : undefined,
      onClick: (at, isSecondary) => !isSecondary && this.command(at),
    });
  }
}
