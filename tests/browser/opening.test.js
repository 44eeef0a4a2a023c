// Renju's opening rules on the board.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { button, click, launchBrowser, newGame, openBoard, sees, stone, stones, type } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

test("a game of Soosyrv shows each zone, declaration and offer", async (t) => {
  const { page } = await openBoard(t, browser);
  await newGame(page, { rule: "soosyrv-8", level: 6 });
  await sees(page, "#status", "on the centre");
  await click(page, "h8");
  await sees(page, "#status", "central 3x3 square");
  assert.equal(await page.locator(".mark.dot").count(), 8);
  await click(page, "a1");
  await sees(page, "#notices", "a1 is not in the central 3x3 square");

  await type(page, "position h8 h9 i9 takes-black a1");
  await sees(page, "#game-rule", "D4 Kagetsu");
  await button(page, "2").click();
  await sees(page, "#status", /Mizi takes Black and offers \w+ \w+\. Pick the fifth move/);
  const offers = await page.locator(".mark.offer").evaluateAll((marks) => marks.map((mark) => mark.dataset.at));
  assert.equal(offers.length, 2);
  await click(page, offers[1]);
  await stone(page, offers[1], "black");
  await stones(page, 5);
  assert.equal(await page.locator(".mark.offer").count(), 0);
  await button(page, "Pass").click();
  await stones(page, 6);

  await button(page, "Review it").click();
  await sees(page, "#summary", "Reviewed");
  await page.getByRole("button", { name: "4: white a1" }).click();
  await sees(page, "#findings", /player of White declares 2, scoring \d+%.*player of Black takes Black/);
});

test("analysis answers the question of the present step", async (t) => {
  const { page } = await openBoard(t, browser, ["h8 h9 i9 a1", "--rule", "soosyrv-8"]);
  await sees(page, "#advice", /White declares 8 at best.*Black takes Black at best/s);
  await page.waitForFunction(() => document.querySelectorAll("#candidates li").length === 10);
  for (const text of ["declare 2", "black", "offer g7 o1"]) await type(page, text);
  await page.waitForSelector(".mark.offer[data-at=o1]");
  await sees(page, "#candidates li:first-child strong", "o1");
  await page.getByText("Edit", { exact: true }).click();
  await button(page, "Mirror").click();
  await page.waitForSelector(".mark.offer[data-at=a1]");
});
