// The main jobs in the system's Firefox, which Playwright cannot drive and Puppeteer can.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";
import { click, STEADY, startBoard, stone, type } from "./harness.js";

test("Firefox plays, operates, opens, analyses, undoes and reviews", async (t) => {
  const find = () => String(execFileSync("sh", ["-c", "command -v firefox-esr || command -v firefox"])).trim();
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX ?? find() });
  t.after(() => browser.close());
  const [page, faults] = [await browser.newPage(), []];
  page.on("pageerror", (error) => faults.push(error));
  page.setDefaultTimeout(60_000);
  await page.setViewport({ width: 1280, height: 800 });
  await page.goto((await startBoard(t, STEADY)).address);
  const sees = (selector, pattern) =>
    page.waitForFunction(
      (selector, source) => new RegExp(source).test(document.querySelector(selector)?.textContent),
      {},
      selector,
      pattern.source,
    );

  await sees("#status", /Your move/);
  await click(page, "h8");
  await sees("#status", /Mizi plays/);
  await page.click("#ask-end");
  await page.click("#end-game [value=resign]");
  await sees("#status", /Mizi wins/);
  await page.click("#list");
  await sees("#games", /White won/);
  await page.click("#games button:last-child");
  await sees("#summary", /Reviewed 2 moves/);

  await page.click("#open");
  await (await page.$("#file")).uploadFile(fileURLToPath(new URL("../as-saved/renlib.lib", import.meta.url)));
  await page.click("#open-dialog .primary");
  await page.waitForFunction(() => document.querySelectorAll("#board .stone").length === 9);
  await type(page, "a1");
  await stone(page, "a1");
  await page.waitForSelector("#board .mark.disc");
  await page.click("#undo");
  await page.waitForSelector(".stone[data-at=a1]", { hidden: true });

  await page.click("[data-room=operate]");
  await sees("#game-terms", /outer-open/);
  await page.click("#ask-new-game");
  await page.type("#new-game [name=opponent]", "Rival\n");
  await sees("#persons-seat", /Rival/);
  await type(page, "level 3");
  await type(page, "g2");
  await sees("#answer", /^[A-O]\d+$/);
  await page.reload();
  await stone(page, "g2", "black");
  assert.deepEqual(faults, []);
});
