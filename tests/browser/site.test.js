// What only the static site does. With MIZI_SITE=1, the other tests run against it too.

import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { hostSite, SITE } from "./file-host.js";
import {
  button,
  click,
  downloaded,
  IS_FIREFOX,
  launchBrowser,
  newGame,
  ONLY_SITE,
  openPage,
  paste,
  scratchFolder,
  sees,
  stone,
  stones,
  type,
} from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

async function open(t, hash = "") {
  const host = await hostSite(t);
  return { host, page: await openPage(t, browser, host.address + hash) };
}

async function blankPage(t, options = {}) {
  const context = await browser.newContext(options);
  t.after(() => context.close());
  return context.newPage();
}

async function tabBeside(page, address) {
  const tab = await page.context().newPage();
  await tab.goto(address);
  return tab;
}

const keptOffline = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);
const candidates = (page) => page.waitForSelector("#board .mark.disc");

test("it installs, and after one visit it works offline with all that it kept", ONLY_SITE, async (t) => {
  const { host, page } = await open(t);
  await click(page, "h8");
  await stones(page, 2);
  await keptOffline(page);
  // Firefox does not install apps.
  if (!IS_FIREFOX) {
    const { installabilityErrors } = await (await page.context().newCDPSession(page)).send(
      "Page.getInstallabilityErrors",
    );
    assert.deepEqual(
      installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
      [],
    );
  }
  host.stop();
  await page.goto("about:blank");
  await page.goto(`${host.address}index.html?from=a-friend`);
  await stone(page, "h8", "black");
  await page.selectOption("#language", "ja");
  await page.waitForSelector("html[lang=ja] #board .stone");
  await click(page, "a1");
  await stones(page, 4);
});

test("the board is usable while the net comes, and a download that fails is tried again", ONLY_SITE, async (t) => {
  const host = await hostSite(t);
  const gate = new EventEmitter();
  let tries = 0;
  host.send = async (path, bytes, response) => {
    if (!path.endsWith(".net")) return response.end(bytes);
    if (++tries === 1) return response.end("<h1>Log in to this hotel's network</h1>");
    response.write(bytes.subarray(0, bytes.length >> 1));
    await once(gate, "open");
    response.end(bytes.subarray(bytes.length >> 1));
  };
  const page = await openPage(t, browser, `${host.address}#analyse`);
  await sees(page, "#fault", "net has not come");
  await page.waitForSelector("#fault", { state: "detached" });
  await page.waitForFunction(() => document.querySelector("#loading progress").value > 0.01);
  for (const at of ["c3", "d5"]) await click(page, at);
  await stones(page, 2);
  assert.equal(await page.locator("#board .mark.disc, #fault").count(), 0);
  gate.emit("open");
  await candidates(page);
  assert.equal(await page.locator("#loading").count(), 0);
});

test("a search of hours hears Move now, and two searches go on at once", ONLY_SITE, async (t) => {
  const { page } = await open(t, "#operate");
  await newGame(page, { minutes: 1000, level: 10 });
  await type(page, "position c3 k11 g12");
  await button(page, "Let Mizi think").click();
  await sees(page, "#status", "Mizi is thinking");
  await paste(page, "h8i9j10i10");
  await page.click("#review");
  await sees(page, "#summary", "Reviewed 4 moves");
  await button(page, "Operate").click();
  await sees(page, "#status", "Mizi is thinking");
  await button(page, "Move now").click();
  await stones(page, 4);
});

test("tabs share one board, which outlives the tab that ran it", ONLY_SITE, async (t) => {
  const { host, page } = await open(t, "#game=c3");
  await stone(page, "c3");
  const second = await tabBeside(page, host.address);
  await stone(second, "c3");
  await click(second, "e5");
  await stone(page, "e5");
  assert.deepEqual([page.workers().length, second.workers().length], [1, 0]);
  await second.waitForTimeout(300);
  await page.close();
  await second.waitForEvent("worker");
  await second.waitForTimeout(1000);
  await candidates(second);
  await click(second, "g7");
  await stones(second, 3);
});

test("a host that has been frozen is replaced, and overwrites nothing when it wakes", ONLY_SITE, async (t) => {
  const host = await hostSite(t);
  const freezer = `new BroadcastChannel("freeze").onmessage = () => { for (const end = Date.now() + 6000; Date.now() < end; ); };`;
  host.send = (path, bytes, response) => response.end(path.endsWith("/worker.js") ? bytes + freezer : bytes);
  const page = await openPage(t, browser, `${host.address}#game=c3`);
  await candidates(page);
  await page.evaluate(() => new BroadcastChannel("freeze").postMessage(0));
  const thawed = page.waitForTimeout(6500);
  const second = await tabBeside(page, host.address);
  await stone(second, "c3");
  await click(second, "e5");
  await thawed;
  await stone(page, "e5");
  await click(page, "g7");
  await stones(second, 3);
  await page.waitForTimeout(300);
  await Promise.all([page.reload(), second.reload()]);
  for (const tab of [page, second]) await stones(tab, 3);
});

test("a link carries a game with its rule, its size and its place", ONLY_SITE, async (t) => {
  const { host, page } = await open(t, "#rule=renju&size=13&at=2&game=g7h8i7");
  const shared = async () => {
    await page.evaluate(() => navigator.clipboard.writeText(""));
    await button(page, "Link").click();
    let link = "";
    while (!link) link = await page.evaluate(() => navigator.clipboard.readText());
    return link;
  };
  await stones(page, 2);
  assert.equal(await shared(), `${host.address}#rule=renju&size=13x13&at=2&game=g7h8i7`);

  await paste(page, "(;RU[caro]PB[Ann]AB[aa][bb]AW[cc]PL[B]C[private];B[dd])");
  await stones(page, 4);
  const link = await shared();
  assert.doesNotMatch(link, /Ann|private/);
  const friend = await openPage(t, browser, link);
  await stone(friend, "d12", "black");
  assert.equal(await friend.inputValue("#rule"), "caro");

  await friend.goto(`${host.address}#rule=chess&game=h8`);
  await sees(friend, "#notices", "This link cannot be opened");
  await friend.goto(`${host.address}#rule=standard&game=h8`);
  await stones(friend, 1);
  await button(friend, "Library").click();
  assert.match(String(await downloaded(friend, "#export")), /RU\[caro\].*;B\[dd\].*RU\[1\].*;B\[hh\]/s);
});

test("a damaged file is set aside, and a browser that keeps nothing says so", ONLY_SITE, async (t) => {
  const { page } = await open(t, "#puzzles");
  await page.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open("mizi:/mizi/", 1).onsuccess = ({ target }) => {
          const files = target.result.transaction("files", "readwrite").objectStore("files");
          files.put("{", "operate.json").onsuccess = resolve;
        };
      }),
  );
  await page.reload();
  await sees(page, "#troubles", "is kept as damaged-1-operate.json");

  const host = await hostSite(t);
  host.send = (path, bytes, response) =>
    response.end(path.endsWith("/files.js") ? `${bytes}\ndelete self.indexedDB.__proto__.open;` : bytes);
  const forgetful = await openPage(t, browser, host.address);
  await click(forgetful, "h8");
  await stones(forgetful, 2);
  await sees(forgetful, "#troubles", "is not saved");
});

test("a new version waits while it is incomplete, and then replaces the old one whole", ONLY_SITE, async (t) => {
  const { host, page } = await open(t, "#game=c3d4");
  await keptOffline(page);
  const old = readdirSync(SITE).find((name) => /^[0-9a-f]{12}$/.test(name));
  const folder = scratchFolder();
  cpSync(SITE, folder, { recursive: true });
  for (const name of ["index.html", "service-worker.js", "manifest.json"])
    writeFileSync(join(folder, name), readFileSync(join(folder, name), "utf8").replaceAll(old, "next"));
  host.folder = folder;
  const update = () =>
    page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      return new Promise((resolve) => installing.addEventListener("statechange", () => resolve(installing.state)));
    });
  assert.equal(await update(), "redundant");

  renameSync(join(folder, old), join(folder, "next"));
  const second = await tabBeside(page, host.address);
  await stones(second, 2);
  host.requests.length = 0;
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await page.locator("#news").getByRole("button", { name: "Reload" }).click();
  for (const tab of [page, second]) {
    await tab.waitForSelector('script[src^="next/"]', { state: "attached" });
    await stones(tab, 2);
    await candidates(tab);
  }
  assert.deepEqual(await page.evaluate(() => caches.keys()), ["mizi:/mizi/:next"]);
  assert.ok(!host.requests.some((path) => path.endsWith(".net")));
});

test("a browser that cannot run it is told why", ONLY_SITE, async (t) => {
  const { address } = await hostSite(t);
  const without = await blankPage(t);
  await without.addInitScript(() => Object.assign(WebAssembly, { validate: () => false }));
  await without.goto(address);
  await sees(without, "#banners", "it lacks WebAssembly SIMD");

  const old = await blankPage(t);
  await old.route("**/main.js", (route) => route.fulfill({ contentType: "text/javascript", body: "newer syntax" }));
  await old.goto(address);
  await sees(old, "#banners", "Firefox 125");

  // Firefox's driver lets modules run from a folder, and turns scripts off behind the page's back.
  if (IS_FIREFOX) return;
  const local = await blankPage(t);
  await local.goto(pathToFileURL(join(SITE, "index.html")).href);
  await sees(local, "#banners", "Put these files on a web server");

  const scriptless = await blankPage(t, { javaScriptEnabled: false });
  await scriptless.goto(address);
  assert.match(await scriptless.innerText("#banners"), /needs JavaScript/);
});
