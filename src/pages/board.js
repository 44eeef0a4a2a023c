// The drawing of a board, for reports, reviews and the web board. It knows no rules.
// All of its style is in attributes, so that a copy of the SVG is a finished picture.

import { shape } from "./dom.js";

/**
 * A point is written as in pos notation, such as "h8". Row 1 is at the bottom.
 * @typedef {"black" | "white"} Color
 * @typedef {{at: string, color: Color, label?: string | number, isGhost?: boolean}} Stone
 * @typedef {object} Mark
 * @property {string} at
 * @property {"disc" | "cross" | "ring" | "dot" | "offer" | "text"} kind
 * @property {string} [ink]
 * @property {string} [text]
 * @property {string} [detail] A second, smaller line.
 * @typedef {object} Scene
 * @property {number} width
 * @property {number} height
 * @property {Stone[]} stones
 * @property {string} [last]
 * @property {string[]} [five]
 * @property {Mark[]} [marks]
 */

const MARGIN = 1.1;
const RADIUS = 0.465;
const GRID_INK = "#4a3413";
export const RED = "#d8291c";

/** @param {string} at */
export function coordinates(at) {
  return { x: at.charCodeAt(0) - 97, y: Number(at.slice(1)) - 1 };
}

/**
 * @param {number} x
 * @param {number} y
 */
export function pointName(x, y) {
  return String.fromCharCode(97 + x) + (y + 1);
}

/**
 * @param {Color} color
 * @returns {Color}
 */
export function opposite(color) {
  return color === "black" ? "white" : "black";
}

/**
 * A line that has not been played, as faint, numbered stones.
 * @param {string[]} points
 * @param {Color} first
 * @returns {Stone[]}
 */
export function lineOfStones(points, first) {
  return points.map((at, index) => ({
    at,
    color: index % 2 ? opposite(first) : first,
    label: index + 1,
    isGhost: true,
  }));
}

export class BoardView {
  /** @param {SVGSVGElement} svg */
  constructor(svg) {
    this.svg = svg;
    this.width = 0;
    this.height = 0;
    /** @type {Element} */
    this.layer = svg;
    /** @type {Map<string, Element>} What is in the layer, by its description. */
    this.drawn = new Map();
  }

  /** @param {Scene} scene */
  draw({ width, height, stones, last, five = [], marks = [] }) {
    if (width !== this.width || height !== this.height) this.#drawGrid(width, height);
    /** @type {Map<string, () => Element>} */
    const wanted = new Map();
    // The line runs under the stones, so that it hides none of their numbers.
    if (five.length) wanted.set(JSON.stringify(five), () => this.#drawLine(five));
    for (const stone of stones) {
      const isLast = stone.at === last;
      wanted.set(JSON.stringify([stone, isLast]), () => this.#drawStone(stone, isLast));
    }
    const rings = five.map((at) => /** @type {Mark} */ ({ at, kind: "ring" }));
    for (const mark of [...rings, ...marks]) wanted.set(JSON.stringify(mark), () => this.#drawMark(mark));
    this.#update(wanted);
  }

  /**
   * The point under a pointer, if it is on the board.
   * @param {MouseEvent} event
   */
  pointAt(event) {
    const place = new DOMPoint(event.clientX, event.clientY);
    const { x, y } = place.matrixTransform(this.svg.getScreenCTM()?.inverse());
    const [column, row] = [Math.round(x), this.height - 1 - Math.round(y)];
    const isOnBoard = column >= 0 && column < this.width && row >= 0 && row < this.height;
    return isOnBoard ? pointName(column, row) : undefined;
  }

  /**
   * Leaves alone whatever is drawn already, so that the browser repaints only what has changed.
   * @param {Map<string, () => Element>} wanted From the bottom up, by description.
   */
  #update(wanted) {
    for (const [description, element] of this.drawn) {
      if (wanted.has(description)) continue;
      element.remove();
      this.drawn.delete(description);
    }
    let next = this.layer.firstElementChild;
    for (const [description, draw] of wanted) {
      const element = this.drawn.get(description) ?? draw();
      this.drawn.set(description, element);
      if (element === next) next = element.nextElementSibling;
      else this.layer.insertBefore(element, next);
    }
  }

  /** @param {string} at */
  #centre(at) {
    const { x, y } = coordinates(at);
    return { cx: x, cy: this.height - 1 - y };
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #drawGrid(width, height) {
    Object.assign(this, { width, height });
    const { svg } = this;
    const [right, bottom] = [width - 1, height - 1];
    const frame = { x: -MARGIN, y: -MARGIN, width: right + 2 * MARGIN, height: bottom + 2 * MARGIN };
    svg.setAttribute("viewBox", Object.values(frame).join(" "));
    svg.replaceChildren();
    const defs = shape(svg, "defs");
    const light = { cx: 0.36, cy: 0.3, r: 0.75 };
    gradient(shape(defs, "linearGradient", { id: "wood", x2: 1, y2: 1 }), ["#edcb8b", "#e3ba72", "#d8aa5e"]);
    gradient(shape(defs, "radialGradient", { id: "black-stone", ...light }), ["#63676d", "#202226", "#08090a"]);
    gradient(shape(defs, "radialGradient", { id: "white-stone", ...light }), ["#fff", "#f3f1ec", "#c6c3ba"]);
    shape(svg, "rect", { ...frame, rx: 0.25, fill: "url(#wood)" });

    const font = { "font-family": "system-ui, sans-serif", "text-anchor": "middle", "dominant-baseline": "central" };
    const grid = shape(svg, "g", { ...font, fill: GRID_INK, "font-size": 0.34, "aria-hidden": true });
    let lines = "";
    for (let x = 0; x < width; x++) {
      lines += `M${x} 0V${bottom}`;
      for (const y of [-0.76, bottom + 0.76]) shape(grid, "text", { x, y }, pointName(x, 0)[0].toUpperCase());
    }
    for (let y = 0; y < height; y++) {
      lines += `M0 ${y}H${right}`;
      for (const x of [-0.76, right + 0.76]) shape(grid, "text", { x, y }, height - y);
    }
    shape(grid, "path", { d: lines, stroke: GRID_INK, "stroke-width": 0.026, opacity: 0.8 });
    shape(grid, "rect", { width: right, height: bottom, fill: "none", stroke: GRID_INK, "stroke-width": 0.055 });
    for (const [cx, cy] of starPoints(width, height)) shape(grid, "circle", { cx, cy, r: 0.095 });
    this.layer = shape(svg, "g", font);
    this.drawn.clear();
  }

  /** @param {string[]} five */
  #drawLine(five) {
    const points = five.map((at) => Object.values(this.#centre(at))).join(" ");
    return shape(this.layer, "polyline", { class: "five", points, fill: "none", stroke: RED, "stroke-width": 0.16 });
  }

  /**
   * @param {Stone} stone
   * @param {boolean} isLast
   */
  #drawStone({ at, color, label, isGhost }, isLast) {
    const { cx, cy } = this.#centre(at);
    const kind = `${isGhost ? "ghost" : "stone"} ${color}${isLast ? " last" : ""}`;
    const group = shape(this.layer, "g", { class: kind, "data-at": at, opacity: isGhost && 0.66 });
    if (!isGhost) shape(group, "circle", { cx: cx + 0.035, cy: cy + 0.055, r: RADIUS, fill: "#2a1a0050" });
    shape(group, "circle", { cx, cy, r: RADIUS, fill: `url(#${color}-stone)` });
    if (label !== undefined) {
      const fill = color === "black" ? (isLast ? "#ff7d70" : "#f2f2f2") : isLast ? RED : "#1c1c1c";
      const size = String(label).length > 2 ? 0.36 : 0.44;
      shape(group, "text", { x: cx, y: cy, fill, "font-size": size, "font-weight": isLast ? 800 : 500 }, label);
    } else if (isLast) {
      shape(group, "circle", { cx, cy, r: 0.14, fill: RED });
    }
    return group;
  }

  /** @param {Mark} mark */
  #drawMark({ at, kind, ink = RED, text = "", detail }) {
    const { cx, cy } = this.#centre(at);
    const group = shape(this.layer, "g", { class: `mark ${kind}`, "data-at": at });
    /** @type {(words: string, down: number, size: number, fill: string) => Element} */
    const write = (words, down, size, fill) =>
      shape(group, "text", { x: cx, y: cy + down, fill, "font-size": size, "font-weight": 650 }, words);
    if (kind === "ring") {
      shape(group, "circle", { cx, cy, r: RADIUS, fill: "none", stroke: ink, "stroke-width": 0.08 });
    } else if (kind === "offer") {
      shape(group, "circle", { cx, cy, r: 0.36, fill: "url(#black-stone)", opacity: 0.72 });
      write("5?", 0, 0.34, "#fff");
    } else if (kind === "dot") {
      shape(group, "circle", { cx, cy, r: 0.15, fill: ink });
    } else if (kind === "disc") {
      shape(group, "circle", { cx, cy, r: RADIUS, fill: ink, opacity: 0.94 });
      write(text, detail ? -0.1 : 0, text.length > 3 ? 0.3 : 0.36, "#0d1512");
      if (detail) write(detail, 0.21, 0.22, "#0d1512b0");
    } else if (text.length > 2 && kind === "text") {
      // A long label shrinks to a size that can still be read, and then grows sideways.
      const size = Math.max(0.24, 1.3 / Math.max(text.length, 3.5));
      const width = Math.max(0.72, size * 0.62 * text.length);
      const x = Math.min(Math.max(cx - width / 2, -1), this.width - width);
      shape(group, "rect", { x, y: cy - 0.26, width, height: 0.52, rx: 0.2, fill: "#e5bd77" });
      write(text, 0, size, ink).setAttribute("x", String(x + width / 2));
    } else {
      shape(group, "circle", { cx, cy, r: 0.36, fill: "#e5bd77" });
      if (kind === "cross") {
        const d = `M${cx - 0.15} ${cy - 0.27}l.3 .3m0 -.3l-.3 .3`;
        shape(group, "path", { d, stroke: ink, "stroke-width": 0.075, "stroke-linecap": "round" });
      }
      write(text, kind === "cross" ? 0.23 : 0, kind === "cross" ? 0.26 : 0.42, ink);
    }
    return group;
  }
}

/**
 * @param {Element} parent
 * @param {string[]} colors
 */
function gradient(parent, colors) {
  for (const [index, color] of colors.entries()) shape(parent, "stop", { offset: index / 2, "stop-color": color });
}

/**
 * @param {number} width
 * @param {number} height
 */
function starPoints(width, height) {
  const inset = Math.min(width, height) >= 13 ? 3 : 2;
  const corners = [inset, width - 1 - inset].flatMap((x) => [
    [x, inset],
    [x, height - 1 - inset],
  ]);
  const centre = width % 2 && height % 2 ? [[(width - 1) / 2, (height - 1) / 2]] : [];
  return Math.min(width, height) >= 9 ? [...corners, ...centre] : centre;
}
