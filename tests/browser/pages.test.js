import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchBrowser, MIZI, ONLY_SERVER, OWN_NET, openPage, scratchFolder, sees, stones } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

function mizi(t, args, file, prepare = () => {}) {
  const cwd = scratchFolder();
  prepare(cwd);
  execFileSync(MIZI, [...args.split(" "), ...(args.startsWith("review") ? OWN_NET : [])], { cwd, stdio: "ignore" });
  return openPage(t, browser, pathToFileURL(join(cwd, file)).href);
}

test("a report's crosstable filters its games, and each has a link and a graph", ONLY_SERVER, async (t) => {
  const league = `games = 2\nsize = 9\n[each]\nnodes = 100\n${"[[engine]]\n".repeat(3)}options = { level = 1 }\n`;
  const page = await mizi(t, "tournament l.toml --out out", "out/report.html", (cwd) =>
    writeFileSync(join(cwd, "l.toml"), league),
  );
  await sees(page, "#count", "1 to 6 of 6");
  const games = readFileSync(new URL("results.pgn", page.url()), "utf8");
  assert.match(games, /\[Date "20\d\d\.\d\d\.\d\d"\]/);
  await page.evaluate(() => location.assign("#outcome=won"));
  await sees(page, "#count", `of ${games.match(/Result "(1-0|0-1)"/g).length}`);
  assert.doesNotMatch(await page.textContent("body"), /[●○]/);
  await page.click('a[href="#engine=2&against=3"]');
  await sees(page, "#count", "1 to 2 of 2");
  await page.keyboard.press("ArrowDown");
  await sees(page, "#title", "Game 6");
  for (const key of ["Home", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  await page.waitForURL(/ply=2/);
  await page.reload();
  await sees(page, "#title", "Game 6");
  await stones(page, 2);
  assert.equal(await page.locator("#graph polyline").count(), 2);
});

test("a review shows the better line and the refutation on its board", ONLY_SERVER, async (t) => {
  const page = await mizi(t, "review h8i9j10i10g6i11o1a15 --from 7 --nodes 5000 --html r.html", "r.html");
  await sees(page, "#note", /7\. o1: .*blunder/);
  await page.click("#better");
  await stones(page, 6);
  await page.waitForSelector(".ghost.black");
  await page.keyboard.press("r");
  await stones(page, 7);
  await sees(page, ".ghost.white", "1");
  await page.keyboard.press("ArrowDown");
  await sees(page, "#note", "missed win");
});
