// Nothing that a person made in Analyse is lost.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  button,
  click,
  fill,
  launchBrowser,
  ONLY_SERVER,
  openBoard,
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
const open = (t, args = []) => openBoard(t, browser, args, "#analyse");
const hasComment = (page, text) =>
  page.waitForFunction((text) => document.getElementById("comment").value === text, text);

async function comment(page, text) {
  await page.fill("#comment", text);
  await page.locator("#comment").blur();
}

test("every edit is undone and redone, one at a time", async (t) => {
  const { page } = await open(t, ["c3 d4 e5"]);
  await type(page, "f6");
  await stones(page, 4);
  await comment(page, "mine");
  await page.keyboard.press("Delete");
  await page.keyboard.press("Delete");
  await stones(page, 2);
  for (const count of [3, 4]) {
    await page.keyboard.press("Control+z");
    await stones(page, count);
  }
  await hasComment(page, "mine");
  await page.keyboard.press("Control+z");
  await hasComment(page, "");
  await page.keyboard.press("Control+z");
  await stones(page, 3);
  await page.waitForSelector("#undo:disabled");
  await page.keyboard.press("Control+y");
  await page.keyboard.press("Control+Shift+z");
  await hasComment(page, "mine");
});

test("a study outlives pastes, a comment typed offline, and a restart on another file", ONLY_SERVER, async (t) => {
  const { page, board } = await open(t, ["c3 d4"]);
  await board.kill();
  await page.waitForSelector("#offline");
  await comment(page, "typed offline");
  const again = await startBoard(t, ["c3 d4", ...STEADY], board.state);
  await page.waitForSelector("#tree .commented");
  for (const text of ["...", "0-1"]) await paste(page, text);
  await page.waitForSelector("#notices .error");
  await stones(page, 2);
  await paste(page, "h8");
  await paste(page, "h8 i9 j10");
  await stones(page, 3);
  await page.waitForTimeout(1500);
  await again.kill();
  await startBoard(t, ["a1", ...STEADY], board.state);
  await stone(page, "a1");
  await button(page, "Library").click();
  await sees(page, "#studies", /h8 i9 j10.*h8.*c3 d4/);
  await page.locator("#studies li", { hasText: "c3 d4" }).first().getByRole("button").click();
  await hasComment(page, "typed offline");
});

test("every game of a collection is reached, though its last is cut short", async (t) => {
  const { page } = await open(t);
  await paste(page, "(;B[aa])(;B[bb]LB[dd:a long label]SQ[ff:gg])(;B[cc];W[");
  await stone(page, "a15");
  await button(page, "Next game").click();
  await stone(page, "b14");
  await sees(page, ".mark[data-at=d12]", "a long label");
  await sees(page, ".mark[data-at=g10]", "□");
  await button(page, "Next game").click();
  await page.waitForSelector("#notices .error");
  await fill(page, "#game-number", 1);
  await page.keyboard.press("Enter");
  await stone(page, "a15");
});

test("the way that one file was read does not touch the next", async (t) => {
  const { page } = await open(t);
  const buffer = Buffer.from("(;SZ[9]PB[\xc8\xe2\xe0\xed];B[aa])", "latin1");
  await button(page, "Open").click();
  await page.setInputFiles("#file", { name: "one.sgf", mimeType: "text/plain", buffer });
  await page.selectOption("[name=encoding]", "windows-1251");
  await page.check("[name=flip]");
  await page.click("#open-dialog .primary");
  await stone(page, "a1");
  await sees(page, "#study-title", "Иван");
  await paste(page, "(;PB[Zoë];B[bb])", "two.sgf");
  await stone(page, "b14");
  await sees(page, "#study-title", "Zoë");
  await paste(page, "(;SZ[9];B[aa])");
  await stone(page, "a9");
  await paste(page, "m13");
  await stone(page, "m13");
});

test("a review goes on through a reload and a visit to Play", ONLY_SERVER, async (t) => {
  const { page } = await open(t, ["h8i9j10i10"]);
  await page.click("#review");
  await page.waitForSelector("#progress");
  await button(page, "Play").click();
  await stones(page, 0);
  await page.reload();
  await button(page, "Analyse").click();
  await sees(page, "#summary", "Reviewed 4 moves");
});

test("a proof lasts along its line, and the bar shows no other position's rate", async (t) => {
  const { page } = await open(t, ["c3 o15 d3 o13 e3 a15"]);
  await page.click("#analyse");
  await page.click("#solve");
  await page.locator("#findings button", { hasText: "win in 3" }).click();
  await stones(page, 7);
  await sees(page, "#findings", "loss in 2");
  await sees(page, "#standing", "Black 100%");
  await click(page, "k10");
  await sees(page, "#standing", /^Black to move$/);
  assert.equal((await page.locator("#blacks-share").boundingBox()).width, 0);
});
