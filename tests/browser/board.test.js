import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  button,
  click,
  downloaded,
  launchBrowser,
  locate,
  MIZI,
  newGame,
  ONLY_SERVER,
  openBoard,
  openPage,
  paste,
  STEADY,
  scratchFolder,
  sees,
  startBoard,
  stone,
  stones,
  type,
  wideTree,
} from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());
const open = (t, ...rest) => openBoard(t, browser, ...rest);

test("a game has answers, clocks, hints, undo and redo", async (t) => {
  const { page } = await open(t);
  await newGame(page, { size: "13x11", minutes: 5 });
  await sees(page, "#game-terms", "13×11");
  await click(page, "c3");
  await stones(page, 2);
  await page.waitForSelector("#board .stone.white.last");
  await sees(page, "#persons-seat output", /4:5\d/);
  await page.getByRole("button", { name: "Hint" }).click();
  await page.waitForSelector("#board .mark.disc");
  await page.keyboard.press("ArrowLeft");
  await stones(page, 0);
  await page.keyboard.press("ArrowRight");
  await stones(page, 2);
  await button(page, "Resign").click();
  await button(page, "I resign").click();
  await sees(page, "#status", "Black resigns");
  assert.match(String(await downloaded(page, "#save")), /SZ\[13:11\].*PW\[Mizi\]DT\[20[\d-]{8}\]RE\[W\+R\]\n;B\[ci\]/);
});

test("Swap2 is played from the choice on", async (t) => {
  const { page } = await open(t);
  await newGame(page, { rule: "standard", color: "white", swap2: true });
  await page.getByRole("button", { name: "Take Black" }).click();
  await stones(page, 4);
  await page.waitForSelector("#persons-seat .dot.black");
});

test("forbidden points show their kind, and a five is marked", async (t) => {
  const black = "f8 g8 h6 h7 a1 b1 c1 e1 f1 l15 m15 n15 o12 o13 o14".split(" ");
  const white = "a15 c15 e15 g15 a13 c13 e13 g13 a11 c11 e11 g11 j3 l3 n3".split(" ");
  const { page } = await open(t, [black.map((at, index) => at + white[index]).join(""), "--rule", "renju"]);
  for (const [at, kind] of Object.entries({ h8: "3-3", d1: "6+", o15: "4-4" }))
    await sees(page, `.cross[data-at=${at}]`, kind);
  await paste(page, "h8a1i8a3j8a5k8a7l8");
  await page.waitForSelector("#board .five", { state: "attached" });
  await sees(page, "#standing", "Black wins");
});

test("analysis has candidates, previews, variations and comments, and saves them", async (t) => {
  const { page } = await open(t, ["c3 e5 d6"]);
  await page.waitForFunction(() => document.querySelectorAll("#board .mark.disc").length === 5);
  await sees(page, "#standing", /Black \d+%/);
  await page.locator("#candidates .line").first().hover();
  await page.waitForFunction(() => document.querySelectorAll("#board .ghost").length > 1);
  await page.mouse.move(0, 0);
  await page.keyboard.press("ArrowLeft");
  await stones(page, 2);
  await type(page, "f4");
  await stone(page, "f4", "black");
  await page.fill("#comment", "<b>mine]</b>");
  await page.locator("#comment").blur();
  await page.keyboard.press("ArrowUp");
  await stone(page, "d6");
  await page.getByRole("button", { name: "3: black f4" }).click();
  await page.waitForFunction(() => document.getElementById("comment").value === "<b>mine]</b>");
  await page.waitForSelector("#graph polyline", { state: "attached" });

  const sgf = String(await downloaded(page, "#save"));
  assert.match(sgf, /\(;B\[dj\]C\[Mizi, after \d+ nodes:\n1\. [^\]]*\]SBKV\[\d+\]/);
  assert.match(sgf, /\(;B\[fl\].*C\[<b>mine\\\]<\/b>/);
  assert.equal(String(execFileSync(MIZI, ["convert", "-", "--to", "pos"], { input: sgf, stdio: "pipe" })), "c3e5d6\n");
  await page.keyboard.press("Control+c");
  await sees(page, "#notices", "clipboard");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "c3e5f4");
  assert.equal(String((await downloaded(page, "#picture")).subarray(1, 4)), "PNG");
  await page.keyboard.press("Delete");
  await stones(page, 2);
  await page.keyboard.press("Control+z");
  await stone(page, "f4");
});

test("a position can be edited, turned, solved, defended and balanced", async (t) => {
  const { page } = await open(t, [], "#analyse");
  await page.getByText("Edit", { exact: true }).click();
  await page.selectOption("#tool", "black");
  for (const at of ["o15", "c2", "d2", "e2"]) await click(page, at);
  await page.selectOption("#tool", "erase");
  await click(page, "o15");
  await page.selectOption("#tool", "play");
  await stones(page, 3);
  await page.click("#defences");
  await sees(page, ".mark[data-at=o15]", /^4$/);
  await page.click("#side");
  await sees(page, "#standing", "Black to move");
  await page.click("#solve");
  await sees(page, "#summary", "win in 3 by fours");
  for (const [how, at] of [
    ["Rotate", "b13"],
    ["Mirror", "n13"],
    ["Flip", "n3"],
  ]) {
    await page.getByRole("button", { name: how, exact: true }).click();
    await stone(page, at);
  }
  await paste(page, "h8");
  await stones(page, 1);
  await click(page, "i9", { button: "right" });
  await sees(page, ".mark[data-at=i9]", "⊘");
  await page.click("#balance-two");
  await sees(page, "#summary", /most even after \w+ \w+\./);
  await paste(page, "(;RU[outer-open];B[gn])");
  await sees(page, "#book", /Book: \w\d+ \d+%/);
});

test("a review shows its progress, and steps from mistake to mistake", async (t) => {
  const { page } = await open(t, ["h8i9j10i10g6i11o1a15"]);
  await page.click("#review");
  await page.waitForSelector("#progress");
  await sees(page, "#summary", "Reviewed 8 moves");
  await page.keyboard.press("[");
  await stones(page, 7);
  await sees(page, "#findings", /blunder: it loses by force, and i\d+ was better/);
  await page.fill("#comment", "mine");
  await page.locator("#comment").blur();
  const sgf = String(await downloaded(page, "#save"));
  await paste(page, sgf, "saved.sgf");
  await stones(page, 8);
  await page.getByText("Edit", { exact: true }).click();
  await page.getByRole("button", { name: "Mirror", exact: true }).click();
  await page.keyboard.press("[");
  await sees(page, "#findings", /blunder: it loses by force, and g\d+ was better/);
  assert.equal(await page.inputValue("#comment"), "mine");
  await page.getByRole("button", { name: /^Better than a1/ }).click();
  await page.waitForSelector('#board .stone.black.last[data-at^="g"]');
  await page.keyboard.press("ArrowUp");
  await stone(page, "a1");
  await page.keyboard.press("]");
  await stones(page, 8);
  assert.ok((await page.locator("#graph .mistake").count()) >= 2);
});

test("an operator loses nothing to a reload or a killed server, and can correct anything", ONLY_SERVER, async (t) => {
  const { page, board } = await open(t, [], "#operate");
  await newGame(page, { rule: "outer-open", minutes: 30 });
  await click(page, "h8");
  await sees(page, "#notices", "not on the outer two lines");
  await type(page, "g2");
  await sees(page, "#answer", /^[A-O]\d+$/);
  const answer = await page.textContent("#answer");
  assert.ok((await page.locator("#answer").boundingBox()).height > 120);
  await page.fill("#set-mizis-clock", "12:30");
  await page.fill("#set-persons-clock", "20:59");
  await page.keyboard.press("Enter");
  await sees(page, "#persons-seat output", /^20:/);

  await page.reload();
  await sees(page, "#answer", answer);
  await board.kill();
  await page.waitForSelector("#offline");
  await startBoard(t, STEADY, board.state);
  await page.waitForSelector("#offline", { state: "hidden" });
  await page.reload();
  await sees(page, "#answer", answer);
  await sees(page, "#mizis-seat output", "12:30");

  await page.getByRole("button", { name: "Undo one stone" }).click();
  await stones(page, 1);
  await click(page, "a1");
  await stone(page, "a1", "white");
  await page.selectOption("#placing", "white");
  await click(page, "o15");
  await stone(page, "o15", "white");
  await type(page, "position h2 h8 i9");
  await stone(page, "i9", "black");
  await page.getByRole("button", { name: "Let Mizi think" }).click();
  await stones(page, 4);
});

test("files are opened, dropped or refused, and their words stay text", async (t) => {
  const { page } = await open(t);
  await page.keyboard.press("Control+o");
  await page.setInputFiles("#file", new URL("../as-saved/renlib.lib", import.meta.url).pathname);
  await page.locator("#open-dialog").getByRole("button", { name: "Open" }).click();
  await stones(page, 9);
  await paste(page, "(;PB[<img src=x>]LB[aa:<i>];B[hh])(;B[aa])", "two.sgf");
  await sees(page, "#study-title", "<img src=x>");
  await sees(page, "#collection", "of 2");
  assert.equal(await page.locator("#study img").count(), 0);
  await paste(page, "Dear Ann", "letter.txt");
  await sees(page, "#notices", "the format is unknown");
  await paste(page, "x".repeat(17 << 20), "huge.sgf");
  await sees(page, "#notices", "over the limit of 16 MB");
  await stone(page, "h8");

  await paste(page, wideTree(), "wide.sgf");
  await stones(page, 10);
  for (const key of ["Home", "ArrowRight", "ArrowDown", "ArrowRight", "ArrowDown"]) await page.keyboard.press(key);
  await page.waitForFunction(() => document.getElementById("comment").value === "line 1");
  await stone(page, "b15");
});

test("two tabs share a study, and the engine rests when both have gone", ONLY_SERVER, async (t) => {
  const { page, board } = await open(t, ["c3"]);
  const second = await openPage(t, browser, board.address);
  await click(second, "e5");
  await stone(page, "e5");
  await second.getByRole("button", { name: "Play", exact: true }).click();
  await stones(second, 0);
  await page.waitForSelector("#board .mark.disc");
  await stones(page, 2);

  const cpuTime = () => readFileSync(`/proc/${board.pid}/stat`, "utf8").split(" ").slice(13, 15).join();
  await Promise.all([page.close(), second.close()]);
  let isResting = process.platform !== "linux";
  for (let tries = 0; tries < 20 && !isResting; tries++) {
    const before = cpuTime();
    await sleep(700);
    isResting = cpuTime() === before;
  }
  assert.ok(isResting);
  await sleep(1000);
  await board.kill();
  await stones(await openPage(t, browser, `${(await startBoard(t, STEADY, board.state)).address}#analyse`), 2);
});

test("a state folder of version 1 opens with its token, its study and its place", ONLY_SERVER, async (t) => {
  const state = scratchFolder();
  cpSync(new URL("../samples/board-v1", import.meta.url), state, { recursive: true });
  const board = await startBoard(t, STEADY, state);
  assert.match(board.address, /0123456789abcdef0123456789abcdef/);
  const page = await openPage(t, browser, board.address);
  await stones(page, 20);
  await page.keyboard.press("End");
  await stone(page, "d7", "white");
  await board.kill();
});

test("a state folder with a library opens with its games and its studies", ONLY_SERVER, async (t) => {
  const state = scratchFolder();
  cpSync(new URL("../samples/desk-v1", import.meta.url), state, { recursive: true });
  const board = await startBoard(t, STEADY, state);
  const page = await openPage(t, browser, board.address);
  await stone(page, "e5");
  await button(page, "Library").click();
  await sees(page, "#games", /Rival – Mizi.*Cup · 2 moves · Drawn/);
  await page.locator("#studies li", { hasText: "c3 d4" }).getByRole("button").click();
  await stone(page, "d4");
  await board.kill();
});

test("the page fits a narrow window, turns dark, and names its controls", async (t) => {
  const { page } = await open(t, ["h8"], "", { viewport: { width: 380, height: 800 }, colorScheme: "light" });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.ok((await locate(page, "o1"))[0] < 380);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await button(page, "More").click();
  await page.getByRole("button", { name: "Light or dark" }).click();
  assert.notEqual(await background(), light);
  await sees(page, "#board .stone", "1");
  await page.keyboard.press("#");
  await sees(page, "#board .stone", /^$/);
  assert.match(await page.getAttribute("#board", "aria-label"), /Black: h8\. White: none/);
  assert.doesNotMatch(await page.locator("body").ariaSnapshot(), /- (button|combobox|textbox|img)(:|$)/m);
});

test("a board that is redrawn looks like one drawn afresh, and keeps what has not changed", async (t) => {
  const { page } = await open(t);
  const { pictures, isKept } = await page.evaluate(async () => {
    const { BoardView, pointName } = await import(new URL("../board.js", document.querySelector("[type=module]").src));
    const view = () => new BoardView(document.createElementNS("http://www.w3.org/2000/svg", "svg"));
    let seed = 1;
    const random = (count) => {
      seed = (seed * 48271) % 2147483647;
      return seed % count;
    };
    const some = (make) => Array.from({ length: random(6) }, make);
    const at = () => pointName(random(2), random(2));
    const scene = () => ({
      width: random(10) ? 5 : 6,
      height: 5,
      stones: some(() => ({ at: at(), color: ["black", "white"][random(2)], label: random(2) || undefined })),
      last: at(),
      five: random(2) ? ["a1", "b2"] : [],
      marks: some(() => ({ at: at(), kind: ["disc", "ring"][random(2)] })),
    });
    const kept = view();
    const pictures = Array.from({ length: 200 }, scene).map((scene) =>
      [kept, view()].map((board) => {
        board.draw(scene);
        return board.layer.innerHTML;
      }),
    );
    const still = { width: 5, height: 5, stones: [{ at: "c3", color: "black" }] };
    kept.draw(still);
    const stone = kept.svg.querySelector(".stone");
    kept.draw({ ...still, marks: [{ at: "a1", kind: "disc" }] });
    return { pictures, isKept: kept.svg.contains(stone) };
  });
  for (const [redrawn, fresh] of pictures) assert.equal(redrawn, fresh);
  assert.ok(isKept);
});

test("the server answers only its own page", ONLY_SERVER, async (t) => {
  const { address } = await startBoard(t);
  const { origin, port } = new URL(address);
  const status = async (url, headers = {}) => {
    const request = get(url, { headers, agent: false });
    const [response] = await Promise.race([once(request, "response"), once(request, "upgrade")]);
    t.after(() => response.socket?.destroy());
    return response.statusCode;
  };
  const upgrade = {
    Connection: "Upgrade",
    Upgrade: "websocket",
    "Sec-WebSocket-Version": 13,
    "Sec-WebSocket-Key": "A".repeat(22).concat("=="),
  };
  assert.equal(await status(address, { Host: `localhost:${port}` }), 200);
  assert.equal(await status(`${origin}/`), 403);
  assert.equal(await status(`${origin}/${"0".repeat(32)}/`), 403);
  assert.equal(await status(address, { Host: `other.example:${port}` }), 403);
  assert.equal(await status(`${address}socket`, { ...upgrade, Origin: "http://other.example" }), 403);
  assert.equal(await status(`${address}web/server.rs`), 404);
  for (let page = 1; page <= 9; page++) {
    assert.equal(await status(`${address}socket`, { ...upgrade, Origin: origin }), page <= 8 ? 101 : 503);
  }
});
