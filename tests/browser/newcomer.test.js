// A first game, with an unsteady hand and on a small screen.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  button,
  click,
  fill,
  launchBrowser,
  locate,
  newGame,
  openBoard,
  sees,
  stone,
  stones,
  type,
  WITH_TOUCH,
} from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());
const open = (t, room, options) => openBoard(t, browser, [], room, options);
const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });
const count = (page) => page.locator("#board .stone").count();

test("the first game is at level 1, speaks plainly, and a win leads to level 2", async (t) => {
  const { page } = await open(t);
  await sees(page, "#mizis-seat", /level 1 /);
  await sees(page, "#game-rule", "Five or more stones in a row win");
  await type(page, "help");
  await button(page, "Close").click();
  await type(page, "position c3 o15 d3 o13 e3 a15");
  await stones(page, 6);
  await click(page, "f3");
  await stones(page, 8);
  assert.match(await page.textContent("#status"), /^Mizi plays \w+\. Your move\.$/);
  await click(page, (await page.locator(".stone[data-at=b3]").count()) ? "g3" : "b3");
  await sees(page, "#status", "You win!");
  await button(page, "Try level 2").click();
  await sees(page, "#mizis-seat", "level 2");
  await stones(page, 0);
});

test("a new game's dialog explains, remembers and checks its terms", async (t) => {
  const { page } = await open(t);
  await newGame(page, { color: "white", minutes: 7, size: "13" });
  await button(page, "New game").click();
  const field = (name) => page.locator(`#new-game [name=${name}]`);
  assert.deepEqual([await field("color").inputValue(), await field("minutes").inputValue()], ["white", "7"]);
  await field("rule").selectOption("outer-open");
  await sees(page, "#new-game output", "outer two lines");
  await field("color").selectOption("black");
  await field("size").fill("99");
  await button(page, "Start").click();
  assert.match(await field("size").evaluate((input) => input.validationMessage), /5 to 22/);
  await field("size").fill(" 15 X 15");
  await button(page, "Start").click();
  await page.waitForSelector(".mark.dot[data-at=b2]");
  assert.equal(await page.locator(".mark.dot").count(), 15 * 15 - 11 * 11);
});

test("a double click does one thing, no button moves, and Resign asks", async (t) => {
  const { page } = await open(t);
  await button(page, "New game").click();
  await fill(page, "#new-game [name=level]", 2);
  // Start is put over the board, wherever the layout has it.
  await page.evaluate(() => document.getElementById("new-game").style.setProperty("margin-left", "0"));
  await button(page, "Start").dblclick({ delay: 60 });
  await sees(page, "#mizis-seat", "level 2");
  await page.waitForTimeout(600);
  assert.equal(await count(page), 0);

  const place = await button(page, "Resign").boundingBox();
  await newGame(page, { color: "white", swap2: true });
  await button(page, "Take Black").waitFor();
  assert.deepEqual(await button(page, "Resign").boundingBox(), place);
  await button(page, "Take Black").dblclick({ delay: 60 });
  await stones(page, 4);
  await button(page, "Resign").dblclick({ delay: 60 });
  await page.waitForTimeout(600);
  await button(page, "Play on").click();
  await sees(page, "#status", "Your move");
  assert.equal(await count(page), 4);
});

test("a stone needs two taps on one point, which is where the finger came down", WITH_TOUCH, async (t) => {
  const { page } = await open(t, "", phone(390, 720));
  for (const at of ["h8", "i8"]) await page.touchscreen.tap(...(await locate(page, at)));
  await page.waitForSelector(".ghost[data-at=i8]");
  await page.waitForTimeout(600);
  assert.equal(await count(page), 0);

  const [x, y] = await locate(page, "i8");
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x: x + 8, y });
  await touch("touchMove", { x: x + 16, y });
  await touch("touchEnd");
  await stone(page, "i8", "black");
});

test("the board, the clocks and an operator's move and input are in view on any screen", async (t) => {
  const { page } = await open(t, "", phone(390, 720));
  const isInView = (selector) =>
    page.locator(selector).evaluate((element) => {
      const { left, right, top, bottom, height } = element.getBoundingClientRect();
      return height > 0 && left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
    });
  for (const [room, needed] of Object.entries({ Play: ["#controls"], Operate: ["#answer", "#typed"] })) {
    await button(page, room).click();
    await newGame(page, { minutes: 30, level: room.length });
    for (const [width, height] of [
      [1280, 800],
      [640, 800],
      [844, 390],
      [720, 360],
      [390, 720],
    ]) {
      await page.setViewportSize({ width, height });
      for (const selector of ["#board", "#persons-seat output", "#mizis-seat output", "#status", ...needed])
        assert.ok(await isInView(selector), `${room} at ${width}x${height}: ${selector}`);
      assert.ok((await page.locator("header").boundingBox()).height < 60);
    }
  }
  for (const room of ["Play", "Analyse", "Operate"]) {
    await button(page, room).click();
    await page.waitForSelector(`body[data-mode=${room.toLowerCase()}]`);
    const small = await page
      .locator("button:visible")
      .evaluateAll((all) =>
        all.filter((it) => Math.min(it.offsetHeight, it.offsetWidth) < 44).map((it) => it.outerHTML),
      );
    assert.deepEqual(small, []);
  }
});
