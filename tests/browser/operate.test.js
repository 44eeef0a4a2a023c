// The ways in which an operator could lose a round.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  button,
  click,
  downloaded,
  fill,
  launchBrowser,
  newGame,
  ONLY_SERVER,
  openBoard,
  openPage,
  STEADY,
  sees,
  startBoard,
  stone,
  stones,
  type,
} from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());
const open = (t) => openBoard(t, browser, [], "#operate");
const saved = ({ state }) => JSON.parse(readFileSync(join(state, "operate.json"), "utf8"));

async function until(holds) {
  for (let tries = 0; !holds(); tries++) {
    assert.ok(tries < 600, String(holds));
    await sleep(100);
  }
}

test("Mizi moves with no page open, and waits through a restart if it was told to", ONLY_SERVER, async (t) => {
  const { page, board } = await open(t);
  await newGame(page, { minutes: 15, level: 10 });
  await type(page, "position c3 k11 g12");
  await button(page, "Let Mizi think").click();
  await sees(page, "#status", "Mizi is thinking");
  await page.close();
  await until(() => saved(board).moves.split(" ").length === 4);

  const later = await openPage(t, browser, board.address);
  await type(later, "undo 1");
  await until(() => saved(board).undone);
  const { undone } = saved(board);
  await board.kill();
  await later.waitForSelector("#offline");
  await startBoard(t, STEADY, board.state);
  await later.waitForSelector("#offline", { state: "hidden" });
  await sees(later, "#status", "Mizi waits");
  await button(later, "Redo one stone").click();
  await stone(later, undone, "white");
});

test("a slip is refused while Mizi thinks, and no setting outlasts its round", async (t) => {
  const { page } = await open(t);
  await newGame(page, { minutes: 1000, level: 10 });
  await type(page, "position c3 k11 g12");
  await button(page, "Let Mizi think").click();
  await sees(page, "#status", "Mizi is thinking");
  await type(page, "a1");
  await sees(page, "#notices", "It is Mizi's turn");
  await type(page, "new");
  await sees(page, "#notices", "The game is not over");
  await stones(page, 3);

  await page.selectOption("#placing", "white");
  await button(page, "New game").click();
  await fill(page, "#new-game [name=level]", 3);
  await button(page, "Start").click();
  await page.locator("[name=givesUp]").check();
  await stones(page, 3);
  await button(page, "Start").click();
  await sees(page, "#mizis-seat", "level 3");
  await click(page, "h8");
  await stone(page, "h8", "black");
});

test("every round is kept with its names and result, and opens for review", async (t) => {
  const { page, board } = await open(t);
  const endings = { "It is a draw": "Drawn", "Mizi lost on time": "Black won", "The opponent resigns": "White won" };
  for (const [round, ending] of Object.keys(endings).entries()) {
    await newGame(page, { minutes: 5, level: 2 + round, event: "<b>Cup</b>", opponent: `Rival ${round}` });
    await click(page, `h${7 + round}`);
    await stones(page, 2);
    await button(page, "End").click();
    await button(page, ending).click();
    await page.waitForSelector("#ask-end:disabled");
  }
  await button(page, "Library").click();
  for (const [round, result] of Object.values(endings).entries())
    await sees(page, "#games li", new RegExp(`Rival ${round} – Mizi20\\d\\d-.* <b>Cup</b> · 2 moves · ${result}`));
  await page.locator("#games li", { hasText: "Rival 1" }).getByRole("button", { name: "Review" }).click();
  await sees(page, "#summary", "Reviewed 2 moves");
  await stone(page, "h8");
  await page.reload();
  await page.waitForSelector("#board rect");
  await button(page, "Library").click();
  assert.equal(String(await downloaded(page, "#export")).match(/PB\[Rival \d\]/g).length, 4);
  if (board.state) assert.equal(readdirSync(join(board.state, "games")).length, 3);
});

test(
  "a failed save stays on the screen until it is mended, and a damaged file is set aside",
  ONLY_SERVER,
  async (t) => {
    const { page, board } = await open(t);
    const file = join(board.state, "operate.json");
    await until(() => readdirSync(board.state).includes("operate.json"));
    rmSync(file);
    mkdirSync(file);
    await type(page, "position g2 h8");
    await sees(page, "#troubles", "operate.json is not saved");
    await sleep(6000);
    await page.reload();
    await page.waitForSelector("#troubles");
    rmSync(file, { recursive: true });
    await page.waitForSelector("#troubles", { state: "hidden" });

    await board.kill();
    writeFileSync(join(board.state, "play.json"), "");
    await startBoard(t, STEADY, board.state);
    await sees(page, "#troubles", /play\.json could not be read.*damaged-1-play\.json/);
    await stones(page, 2);
    await button(page, "I see").click();
    await page.waitForSelector("#troubles", { state: "hidden" });
  },
);

test("a frozen server and a ninth page are each told for what they are", ONLY_SERVER, async (t) => {
  const { page, board } = await open(t);
  process.kill(board.pid, "SIGSTOP");
  await sees(page, "#offline", "not answering");
  process.kill(board.pid, "SIGCONT");
  await page.waitForSelector("#offline", { state: "hidden" });

  await page.evaluate(async () => {
    window.sockets = Array.from({ length: 7 }, () => new WebSocket(`ws://${location.host}${location.pathname}socket`));
    await Promise.all(sockets.map((socket) => new Promise((resolve) => socket.addEventListener("open", resolve))));
  });
  const ninth = await page.context().newPage();
  await ninth.goto(board.address);
  await sees(ninth, "#offline", "Eight pages");
  await page.evaluate(() => sockets[0].close());
  await ninth.waitForSelector("#board rect");
  await ninth.waitForSelector("#offline", { state: "hidden" });
});
