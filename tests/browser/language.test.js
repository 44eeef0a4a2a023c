// The page in its players' languages.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { button, click, launchBrowser, openBoard, sees } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

test("the language is the browser's until another is chosen, and a person's words stay", async (t) => {
  const game = "(;RU[renju]PB[Play]PW[Open];B[hh];W[hg];B[ig])";
  const { page } = await openBoard(t, browser, [game], "", { locale: "zh-CN" });
  await sees(page, "#study-rule", "D4 花月");
  await sees(page, "#study-title", "Play – Open");
  await button(page, "对弈").click();
  await sees(page, "#status", "轮到你了");
  await page.selectOption("#language", "ru");
  await sees(page, "#status", "Ваш ход");
  await click(page, "h8");
  await sees(page, "#status", "Mizi ходит");
  assert.equal(await page.getAttribute("html", "lang"), "ru");
});

test("no language is wider than a phone, or than the narrowest screen that shows every tool", async (t) => {
  const { page } = await openBoard(t, browser);
  for (const language of ["zh", "ja", "ru", "en"]) {
    await page.evaluate((language) => localStorage.setItem("language", language), language);
    await page.reload();
    await page.waitForSelector("#board rect");
    for (const room of ["analyse", "puzzles", "operate", "play"]) {
      await page.click(`[data-room=${room}]`);
      await page.waitForSelector(`body[data-mode=${room}]`);
      for (const width of [360, 1221]) {
        await page.setViewportSize({ width, height: 760 });
        const cut = await page.evaluate(() =>
          [document.documentElement, ...document.querySelectorAll("header button, #controls button, #puzzle button")]
            .filter((it) => it.scrollWidth > it.clientWidth + 1)
            .map((it) => it.textContent.slice(0, 20)),
        );
        assert.deepEqual(cut, [], `${language} ${room} ${width}`);
      }
    }
  }
});
