// The line that is being looked at, left to right, with each move's alternatives below it.

import { byId, make } from "../dom.js";
import { say } from "./words.js";

/** @typedef {import("./messages.js").StudyView} StudyView */

export class TreeView {
  /** @param {(node: number) => void} go */
  constructor(go) {
    this.element = byId("tree", HTMLElement);
    this.drawn = "";
    this.element.onclick = ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.node) go(Number(target.dataset.node));
    };
  }

  /** @param {StudyView} study */
  show({ line, node, depth }) {
    // Win rates change all the time, and are not drawn here.
    const shape = JSON.stringify([node, line], (key, value) => (key === "rate" ? undefined : value));
    if (shape === this.drawn) return;
    this.drawn = shape;
    const { element } = this;
    element.replaceChildren(...line.map((column, ply) => drawColumn(column, ply, node)));
    const current = element.children[depth];
    if (current instanceof HTMLElement) element.scrollLeft = current.offsetLeft - element.clientWidth / 2;
  }
}

/**
 * @param {import("./messages.js").Column} column
 * @param {number} ply
 * @param {number} current
 */
function drawColumn({ nodes, chosen, siblings }, ply, current) {
  const buttons = nodes.map(({ id, at, color, isMistake, hasComment }, index) => {
    const name = at ?? (color ? say("node-pass") : ply ? say("node-setup") : say("node-start"));
    const node = `${ply}: ${color ? say(color) : ""} ${name}`;
    const classes = [color, index !== chosen && "aside", isMistake && "mistake", hasComment && "commented"];
    const attributes = {
      type: "button",
      class: classes.filter(Boolean).join(" "),
      "data-node": id,
      "aria-current": id === current,
      "aria-label": isMistake ? say("node-mistake", { node }) : node,
      tabindex: id !== current && -1,
    };
    return make("button", attributes, at ?? (color ? "–" : "◆"));
  });
  // The line itself runs along the top.
  const [own] = buttons.splice(chosen, 1);
  return make("div", {}, own, ...buttons, siblings > nodes.length ? `+${siblings - nodes.length}` : "");
}
