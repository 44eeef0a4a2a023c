// A review's list of moves, joined to its board, which shows each mistake's two lessons.

import { lineOfStones, opposite } from "./board.js";
import { byId } from "./dom.js";
import { markRow, pageData, Viewer } from "./viewer.js";

/**
 * @typedef {"better" | "refutation"} Lesson
 * @type {{width: number, height: number, replay: import("./viewer.js").Replay, lessons: (Record<Lesson, string[]> | null)[]}}
 */
const review = pageData();
const mistakes = review.lessons.flatMap((lesson, index) => (lesson ? [index + 1] : []));
/** @type {Lesson[]} */
const LESSONS = ["better", "refutation"];
/** @type {Lesson | undefined} */
let taught;

/** @type {Viewer} */
const viewer = new Viewer(review, onStep, {
  ArrowUp: () => viewer.go(mistakes.findLast((ply) => ply < viewer.ply) ?? viewer.ply),
  ArrowDown: () => viewer.go(mistakes.find((ply) => ply > viewer.ply) ?? viewer.ply),
  b: () => toggle("better"),
  r: () => toggle("refutation"),
});

/** @param {number} ply */
function onStep(ply) {
  markRow(document.querySelector(`tr[data-ply="${ply}"]`));
  teach(undefined);
}

/** @param {Lesson} lesson */
function toggle(lesson) {
  teach(lesson === taught ? undefined : lesson);
}

/** @param {Lesson | undefined} lesson */
function teach(lesson) {
  const { ply } = viewer;
  const lines = review.lessons[ply - 1];
  taught = lesson;
  byId("lessons", HTMLElement).style.visibility = lines ? "visible" : "hidden";
  for (const id of LESSONS) byId(id, HTMLElement).setAttribute("aria-pressed", String(id === lesson));
  if (!lines) return;
  const { color } = review.replay.moves[ply - 1];
  if (lesson === "better") viewer.draw(ply - 1, lineOfStones(lines.better, color));
  else if (lesson === "refutation") viewer.draw(ply, lineOfStones(lines.refutation, opposite(color)));
  else viewer.draw(ply, [], [{ at: lines.better[0], kind: "disc", ink: "#5fd39a", text: "best" }]);
}

for (const id of LESSONS) byId(id, HTMLElement).onclick = () => toggle(id);
addEventListener("click", ({ target }) => {
  const ply = target instanceof Element && target.closest("[data-ply]")?.getAttribute("data-ply");
  if (ply) viewer.go(Number(ply));
});
viewer.show(review.replay, mistakes[0] ?? Infinity);
