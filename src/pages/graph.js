// A graph of Black's win rate over a game, which a click steps through.

import { shape } from "./dom.js";

/**
 * @typedef {object} Series
 * @property {(number | null | undefined)[]} rates For each ply from 0. A gap is bridged.
 * @property {string} ink
 * @property {boolean} [isFilled]
 */

const [WIDTH, HEIGHT, LEFT, PAD] = [520, 110, 34, 8];

export class GraphView {
  /**
   * @param {SVGSVGElement} svg
   * @param {(ply: number) => void} onPick
   */
  constructor(svg, onPick) {
    this.svg = svg;
    this.plies = 1;
    svg.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
    svg.addEventListener("click", (event) => {
      const { x } = new DOMPoint(event.clientX, 0).matrixTransform(svg.getScreenCTM()?.inverse());
      onPick(Math.max(0, Math.round(((x - LEFT) / (WIDTH - LEFT - PAD)) * this.plies)));
    });
  }

  /**
   * @param {Series[]} series
   * @param {number} current The ply to point at.
   * @param {number[]} flagged The plies of mistakes, on the first series.
   */
  draw(series, current, flagged = []) {
    const { svg } = this;
    this.plies = Math.max(10, ...series.map(({ rates }) => rates.length - 1));
    /** @param {number} ply */
    const across = (ply) => LEFT + ((WIDTH - LEFT - PAD) * ply) / this.plies;
    /** @param {number} rate */
    const down = (rate) => PAD + (HEIGHT - 2 * PAD) * (1 - rate);
    svg.replaceChildren();
    for (const rate of [0, 0.5, 1]) {
      const y = down(rate);
      shape(svg, "line", { x1: LEFT, x2: WIDTH - PAD, y1: y, y2: y, stroke: "#8885" });
      const label = {
        x: LEFT - 5,
        y: y + 3,
        "text-anchor": "end",
        "font-size": 10,
        fill: "currentColor",
        opacity: 0.7,
      };
      shape(svg, "text", label, `${rate * 100}%`);
    }
    for (const { rates, ink, isFilled } of series) {
      const known = rates.flatMap((rate, ply) => (typeof rate === "number" ? [[across(ply), down(rate)]] : []));
      if (!known.length) continue;
      const points = known.join(" ");
      const ends = `${known[known.length - 1][0]},${down(0.5)} ${known[0][0]},${down(0.5)}`;
      if (isFilled) shape(svg, "polygon", { points: `${points} ${ends}`, fill: ink, opacity: 0.16 });
      shape(svg, "polyline", { points, fill: "none", stroke: ink, "stroke-width": 2, "stroke-linejoin": "round" });
      const rate = rates[current];
      if (typeof rate === "number") shape(svg, "circle", { cx: across(current), cy: down(rate), r: 3.5, fill: ink });
    }
    for (const ply of flagged) {
      shape(svg, "circle", {
        class: "mistake",
        cx: across(ply),
        cy: down(series[0].rates[ply] ?? 0.5),
        r: 4,
        fill: "#e0261b",
      });
    }
    const x = across(current);
    shape(svg, "line", { x1: x, x2: x, y1: PAD, y2: HEIGHT - PAD, stroke: "currentColor", opacity: 0.45 });
  }
}
