// The main jobs of the server's page in Firefox. With MIZI_BROWSER=firefox, every test runs there.

import { test } from "node:test";
import { fileURLToPath } from "node:url";
import {
  click,
  launchBrowser,
  ONLY_SERVER,
  openPage,
  STEADY,
  sees,
  startBoard,
  stone,
  stones,
  type,
} from "./harness.js";

test("Firefox plays, operates, opens, analyses, undoes and reviews", ONLY_SERVER, async (t) => {
  const browser = await launchBrowser(true);
  const opening = openPage(t, browser, (await startBoard(t, STEADY)).address, { permissions: [] });
  const page = await opening.finally(() => t.after(() => browser.close()));

  await sees(page, "#status", /Your move/);
  await click(page, "h8");
  await sees(page, "#status", /Mizi plays/);
  await page.click("#ask-end");
  await page.click("#end-game [value=resign]");
  await sees(page, "#status", /Mizi wins/);
  await page.click("#list");
  await sees(page, "#games", /White won/);
  await page.click("#games button:last-child");
  await sees(page, "#summary", /Reviewed 2 moves/);

  await page.click("#open");
  await page.setInputFiles("#file", fileURLToPath(new URL("../as-saved/renlib.lib", import.meta.url)));
  await page.click("#open-dialog .primary");
  await stones(page, 9);
  await type(page, "a1");
  await stone(page, "a1");
  await page.waitForSelector("#board .mark.disc");
  await page.click("#undo");
  await page.waitForSelector(".stone[data-at=a1]", { state: "hidden" });

  await page.click("[data-room=operate]");
  await sees(page, "#game-terms", /outer-open/);
  await page.click("#ask-new-game");
  await page.type("#new-game [name=opponent]", "Rival\n");
  await sees(page, "#persons-seat", /Rival/);
  await type(page, "level 3");
  await type(page, "g2");
  await sees(page, "#answer", /^[A-O]\d+$/);
  await page.reload();
  await stone(page, "g2", "black");
});
