// How soon the board answers, in milliseconds from an input to the frame that shows its result.
// Usage: MIZI=../../target/release/mizi npm run bench

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { click, launchBrowser, openPage, scratchFolder, startBoard, stones, wideTree } from "./harness.js";

const cleanups = [];
const scope = { after: (cleanup) => cleanups.push(cleanup) };
const browser = await launchBrowser();

/** Times `act`, from its event to a frame in which each of `selectors` matches, one after another. */
async function time(page, act, selectors) {
  await page.evaluate((selectors) => {
    window.timing = new Promise((resolve) => {
      const begin = async ({ timeStamp }) => {
        const times = [];
        for (const selector of selectors) {
          do await new Promise(requestAnimationFrame);
          while (!document.querySelector(selector));
          times.push(performance.now() - timeStamp);
        }
        resolve(times);
      };
      for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, begin, { once: true, capture: true });
    });
  }, selectors);
  await act();
  return page.evaluate(() => window.timing);
}

function report(name, times) {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  console.log(`${name}: median ${sorted[sorted.length >> 1]} ms, worst ${sorted.at(-1)} ms, of ${sorted.length}`);
}

const page = await openPage(scope, browser, `${(await startBoard(scope)).address}#analyse`);
const clicks = [];
for (const at of "h8 i9 c3 j7 m12 e11 l3 d6 g13 n6 b9 f2 k14 j2 o9".split(" ")) {
  await page.waitForTimeout(500);
  clicks.push(await time(page, () => click(page, at), [`.stone[data-at=${at}]`, ".mark.disc"]));
}
report(
  "A click to its stone",
  clicks.map(([stone]) => stone),
);
report(
  "A click to the first candidates",
  clicks.map(([, candidates]) => candidates),
);

const file = join(scratchFolder(), "wide.sgf");
writeFileSync(file, wideTree());
await page.keyboard.press("Control+o");
await page.setInputFiles("#file", file);
report("Opening 5,000 branches", await time(page, () => page.click("#open-dialog .primary"), [".stone[data-at=a15]"]));
await page.keyboard.press("Home");
await page.keyboard.press("ArrowRight");
await stones(page, 1);
const steps = [];
for (const column of "bcdefghijklmno")
  steps.push(...(await time(page, () => page.keyboard.press("ArrowDown"), [`.stone[data-at=${column}15]`])));
report("A step among them", steps);

for (const cleanup of cleanups.reverse()) await cleanup();
await browser.close();
