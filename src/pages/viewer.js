"use strict";
// Everything from a game reaches the page through textContent, so it stays text.
const byId = (id) => document.getElementById(id);
const { width, height, games } = JSON.parse(byId("data").textContent);
const letter = (x) => String.fromCharCode(97 + x);
// Row 1 is at the bottom, as players have it.
const level = (y) => height - 1 - y;
let game = 0;
let ply = 0;

function draw(parent, tag, attributes, text = "") {
  const shape = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
  return parent.appendChild(shape);
}

const board = byId("board");
board.setAttribute("viewBox", `-1.3 -1.3 ${width + 1.1} ${height + 1.1}`);
for (let x = 0; x < width; x++) {
  draw(board, "line", { x1: x, x2: x, y1: 0, y2: height - 1 });
  draw(board, "text", { x, y: -0.85 }, letter(x));
}
for (let y = 0; y < height; y++) {
  draw(board, "line", { x1: 0, x2: width - 1, y1: y, y2: y });
  draw(board, "text", { x: -0.85, y: level(y) }, y + 1);
}
const stones = draw(board, "g", {});

function show(wantedGame, wantedPly = Infinity) {
  game = Math.max(0, Math.min(wantedGame, games.length - 1));
  const { title, ending, setup, moves, log } = games[game];
  ply = Math.max(0, Math.min(wantedPly, moves.length));

  stones.replaceChildren();
  for (const [x, y, side] of setup) {
    draw(stones, "circle", { cx: x, cy: level(y), r: 0.46, class: side ? "white" : "black" });
  }
  moves.slice(0, ply).forEach(([[x, y, side]], index) => {
    const color = side ? "white" : "black";
    draw(stones, "circle", { cx: x, cy: level(y), r: 0.46, class: index + 1 === ply ? `${color} latest` : color });
    draw(stones, "text", { x, y: level(y), class: color }, index + 1);
  });
  const [[x, y], note] = moves[ply - 1] ?? [[]];
  byId("title").textContent = title;
  byId("note").textContent = ply ? `${ply}. ${letter(x)}${y + 1}: ${note}` : "";
  byId("ending").textContent = ending;
  byId("log").textContent = log.join("\n");
  Object.assign(byId("ply"), { max: moves.length, value: ply });
  markCurrentRow();
}

function markCurrentRow() {
  document.querySelector("tr.current")?.classList.remove("current");
  const row = document.querySelector(
    `tr[data-game="${game}"]:not([data-ply]), tr[data-game="${game}"][data-ply="${ply}"]`,
  );
  if (!row) return;
  row.classList.add("current");
  // Scroll the list alone: scrollIntoView would move the page as well.
  const list = row.closest(".list");
  const margin = 2 * row.offsetHeight;
  list.scrollTop = Math.max(Math.min(list.scrollTop, row.offsetTop - margin), row.offsetTop + margin - list.clientHeight);
}

const keys = {
  Home: () => show(game, 0),
  ArrowLeft: () => show(game, ply - 1),
  ArrowRight: () => show(game, ply + 1),
  End: () => show(game),
  ArrowUp: () => show(game - 1),
  ArrowDown: () => show(game + 1),
};

if (games.length) {
  byId("first").onclick = keys.Home;
  byId("back").onclick = keys.ArrowLeft;
  byId("forward").onclick = board.onclick = keys.ArrowRight;
  byId("last").onclick = keys.End;
  byId("ply").oninput = (event) => show(game, Number(event.target.value));
  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-game]")?.dataset;
    if (link) show(Number(link.game), Number(link.ply ?? Infinity));
  });
  document.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  show(0);
} else {
  byId("viewer").hidden = true;
}
