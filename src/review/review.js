// A review's list of moves, joined to its board.

import { byId } from "../pages/dom.js";
import { markRow, pageData, Viewer } from "../pages/viewer.js";

/** @type {{width: number, height: number, replay: import("../pages/viewer.js").Replay}} */
const review = pageData();
const viewer = new Viewer(review, (ply) => markRow(document.querySelector(`tr[data-ply="${ply}"]`)), {});
byId("rows", HTMLElement).onclick = ({ target }) => {
  const row = target instanceof Element && target.closest("tr");
  if (row) viewer.go(Number(row.dataset.ply));
};
viewer.show(review.replay, Infinity);
