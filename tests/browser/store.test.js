// The explorer and the puzzles.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  button,
  click,
  launchBrowser,
  MIZI,
  ONLY_SERVER,
  openBoard,
  openPage,
  paste,
  STEADY,
  sees,
  startBoard,
  stone,
  stones,
  type,
} from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const SHIPPED = readFileSync(new URL("../../assets/puzzles.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");

test("the explorer shows games that are imported meanwhile, and opens one turned to match", ONLY_SERVER, async (t) => {
  const { board, page } = await openBoard(t, browser, ["h8"]);
  const games = ["PB[<i>Ann]PW[Bo]RE[B+R];B[hh];W[ig];B[jh];W[aa]", "PB[Cy]PW[Di]RE[B+R];B[hh];W[gi];B[fi]"];
  const store = ["--store", join(board.state, "store.sqlite")];
  execFileSync(MIZI, ["store", "import", "-", "--rule", "0", ...store], {
    input: games.map((it) => `(;${it})`).join(""),
    stdio: "pipe",
  });
  await sees(page, "#explorer-moves tr:first-child", /^g720%/);
  await sees(page, "#candidates .played", "2× 0%");
  await page.click("#explorer-moves tr:first-child");
  await stone(page, "g7", "white");
  await page.getByRole("button", { name: /<i>Ann – Bo/ }).click();
  await sees(page, "#study-title", "<i>Ann – Bo");
  await stones(page, 2);
  await stone(page, "g7", "white");
  await page.keyboard.press("End");
  await stones(page, 4);
});

test("what the board has proved is known to a command, and after a kill", ONLY_SERVER, async (t) => {
  const { board, page } = await openBoard(t, browser, ["h8 i9 j9 i10 i7 i11"]);
  await button(page, "Solve").click();
  await sees(page, "#explorer-moves", /i8win in \d+/);
  await board.kill();
  const args = ["solve", "g7 g11 h8 g10 f9 g9", "--nodes", "1", "--json", "--store", join(board.state, "store.sqlite")];
  assert.equal(JSON.parse(String(execFileSync(MIZI, args, { stdio: "pipe" }))).result, "win");
});

test("a shipped puzzle is solved, and stays so after a restart", async (t) => {
  const { board, page } = await openBoard(t, browser, [], "#puzzles");
  await sees(page, "#puzzle-title", `Puzzle 1 of ${SHIPPED.length}`);
  const line = JSON.parse(SHIPPED[0]).line.split(" ");
  for (let ply = 0; ply < line.length; ply += 2) {
    await click(page, line[ply]);
    await stone(page, line[ply + 1] ?? line[ply]);
  }
  await sees(page, "#puzzle-status", "Solved!");
  await button(page, "Next").click();
  await sees(page, "#puzzle-title", "Puzzle 2 of");
  await page.reload();
  await sees(page, "#puzzle-title", "Puzzle 2 of");
  await board.kill?.();
  // The site's engine has started afresh with that reload.
  const again = board.kill ? await openPage(t, browser, (await startBoard(t, STEADY, board.state)).address) : page;
  await sees(again, "#puzzle-title", "Puzzle 2 of");
  await sees(again, "#puzzle-facts", `Solved: 1 of ${SHIPPED.length}`);
  await again.selectOption("#puzzle-grade", "4");
  await sees(again, "#puzzle-facts", "Grade 4 of 5");
});

test("a wrong try and any defence are answered, in a file of one's own", async (t) => {
  const { page } = await openBoard(t, browser, [], "#puzzles");
  await paste(page, "{}", "bad.jsonl");
  await sees(page, "#notices", "line 1: it is not a puzzle");
  await paste(page, '{"black": "e8 f8 g8 h6 h7", "white": "d8 b2 c2 d2 o15", "side": "black"}\r\n', "mine.jsonl");
  await sees(page, "#puzzle-title", "Puzzle 1 of 1");
  await click(page, "m12");
  await sees(page, "#puzzle-status", /m12 loses to e2 \(White wins in 3\)/);
  await stone(page, "e2", "white");
  await button(page, "Take back").click();
  await stones(page, 10);
  await button(page, "Hint").click();
  await page.waitForSelector(".mark.ring[data-at=h8]");
  await type(page, "h8");
  await sees(page, "#puzzle-status", "h8 is right. Mizi defends at i8.");

  await button(page, "Start again").click();
  await stones(page, 10);
  await button(page, "Try to defend").click();
  await sees(page, "#puzzle-status", "Mizi plays h8");
  await click(page, "e2");
  await stone(page, "i8", "black");
  await sees(page, "#puzzle-status", "That is five");
  await sees(page, "#puzzle-facts", "Solved: 0 of 1");
});

test("the mistakes of a reviewed game are tried again", async (t) => {
  const game = "(;AB[hh][ih][jh][kh]AW[gh][aa][ca][ea]PL[B];B[oo])";
  const { page } = await openBoard(t, browser, [game]);
  await button(page, "Review").click();
  await button(page, "Retry the mistakes").click();
  await sees(page, "#puzzle-status", "Black played o1 here");
  await click(page, "a1");
  await sees(page, "#puzzle-status", /a1 .* l8/);
  await page.keyboard.press("ArrowLeft");
  await stones(page, 8);
  await click(page, "l8");
  await sees(page, "#puzzle-status", "Solved!");
  await button(page, "Back to the puzzles").click();
  await sees(page, "#puzzle-title", "Puzzle 1 of");
});
