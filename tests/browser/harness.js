// A real `mizi board`, or with MIZI_SITE=1 the static site, and real browsers, for the tests and the benchmark.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";
import { hostSite, OWN_NET_FILE } from "./file-host.js";

export const MIZI = process.env.MIZI ?? fileURLToPath(new URL("../../target/debug/mizi", import.meta.url));

/** The tests' own small net, so that shipping a net breaks none of them. */
export const OWN_NET = ["-o", `net=${OWN_NET_FILE}`];

export const IS_SITE = Boolean(process.env.MIZI_SITE);
export const ONLY_SITE = { skip: !IS_SITE && "it needs the site" };
export const ONLY_SERVER = { skip: IS_SITE && "it needs the server" };

export const STEADY = ["-o", "thread_num=1", "-o", "memory=32", ...OWN_NET];

export const IS_FIREFOX = process.env.MIZI_BROWSER === "firefox";
export const WITH_TOUCH = { skip: IS_FIREFOX && "Firefox's driver has no touch screen" };

const find = (...names) =>
  String(execFileSync("sh", ["-c", names.map((it) => `command -v ${it}`).join(" || ")])).trim();

/** The system's own. Playwright 1.66 sends a command that Firefox's long-term release lacks, so it is held at 1.64. */
export function launchBrowser(isFirefox = IS_FIREFOX) {
  if (!isFirefox)
    return chromium.launch({
      executablePath: process.env.CHROMIUM ?? find("chromium", "chromium-browser", "google-chrome"),
    });
  return firefox.launch({
    firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true },
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX ?? find("firefox-esr", "firefox"),
  });
}

// A test's hooks run in the order that they were added, so one of them would delete a folder under a restarted server.
const SCRATCH = mkdtempSync(join(tmpdir(), "mizi-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true, maxRetries: 5 }));

export const scratchFolder = () => mkdtempSync(join(SCRATCH, "test-"));

/** `t` is a test, or anything else with an `after`. */
export async function startBoard(t, args = [], state = undefined) {
  let server;
  const kill = async () => {
    if (server.exitCode === null && server.signalCode === null && server.kill("SIGKILL")) await once(server, "exit");
  };
  t.after(kill);
  const folder = state ?? scratchFolder();
  const port = state ? [] : ["--port", "0"];
  server = spawn(MIZI, ["board", "--no-open", "--state", folder, ...port, ...args], {
    stdio: ["ignore", "pipe", "ignore"],
    env: { ...process.env, MIZI_GAMES: undefined },
  });
  const [address] = await once(createInterface(server.stdout), "line");
  return { address, state: folder, pid: server.pid, kill };
}

/** A page that fails its test if its script throws, or if it asks for anything from elsewhere. */
export async function openPage(t, browser, address, options = {}) {
  const permissions = IS_FIREFOX ? [] : ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport: { width: 1360, height: 860 }, permissions, ...options });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (request) => {
    if (![new URL(address).origin, "null"].includes(new URL(request.url()).origin)) faults.push(request.url());
  });
  t.after(async () => {
    await context.close();
    if (faults.length) throw new Error(faults.join("\n"));
  });
  await page.goto(address);
  await page.waitForSelector("#board rect");
  return page;
}

/** Where a point is on the screen. */
export function locate(page, at) {
  return page.evaluate((at) => {
    const svg = document.getElementById("board");
    const rows = Math.round(svg.viewBox.baseVal.height - 1.2);
    const { x, y } = new DOMPoint(at.charCodeAt(0) - 97, rows - Number(at.slice(1))).matrixTransform(
      svg.getScreenCTM(),
    );
    return [x, y];
  }, at);
}

export async function click(page, at, options = {}) {
  await page.mouse.click(...(await locate(page, at)), options);
  await page.mouse.move(0, 0);
}

export async function type(page, text) {
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

export function stone(page, at, color = "") {
  return page.waitForSelector(`#board .stone${color && `.${color}`}[data-at="${at}"]`);
}

export function stones(page, count) {
  return page.waitForFunction((count) => document.querySelectorAll("#board .stone").length === count, count);
}

export function sees(page, selector, pattern) {
  return page.locator(selector).filter({ hasText: pattern }).first().waitFor({ state: "attached" });
}

/** An SGF tree with 100 first moves, and 50 answers to each, that go on for eight moves more. */
export function wideTree() {
  const name = (index) => String.fromCharCode(97 + (index % 15), 97 + Math.floor(index / 15));
  const tail = [0, 2, 4, 6].map((x) => `;B[${name(180 + x)}];W[${name(210 + x)}]`).join("");
  const answers = Array.from({ length: 50 }, (_, index) => `(;W[${name(100 + index)}]C[line ${index}]${tail})`).join(
    "",
  );
  return `(;SZ[15]${Array.from({ length: 100 }, (_, index) => `(;B[${name(index)}]${answers})`).join("")})`;
}

/** As a person would, since Firefox's own `fill` adds to a number that is there. */
export async function fill(page, selector, value) {
  await page.focus(selector);
  await page.keyboard.press("Control+a");
  await page.keyboard.type(String(value));
}

export async function newGame(
  page,
  { rule = "freestyle", size = "15", color = "black", minutes = 0, swap2 = false, level = 4, ...names },
) {
  await page.getByRole("button", { name: "New game" }).click();
  const form = page.locator("#new-game");
  await form.locator("[name=rule]").selectOption(rule);
  await form.locator("[name=color]").selectOption(color);
  for (const [name, value] of Object.entries({ size, minutes, level, ...names }))
    await fill(page, `#new-game [name=${name}]`, value);
  await form.locator("[name=swap2]").setChecked(swap2);
  await form.getByRole("button", { name: "Start" }).click();
  await sees(page, "#mizis-seat", `level ${level}`);
}

export async function downloaded(page, button) {
  if (!IS_FIREFOX) {
    const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
    return readFileSync(await download.path());
  }
  // Firefox's driver reports no download of a blob, so the blob is taken from the link that is followed.
  await page.evaluate(() => {
    const [blobs, createObjectURL] = [{}, URL.createObjectURL];
    URL.createObjectURL = (blob) => {
      const url = createObjectURL(blob);
      blobs[url] = blob;
      return url;
    };
    window.download = new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = function () {
        resolve(blobs[this.href].arrayBuffer());
      };
    });
  });
  await page.click(button);
  return Buffer.from(await page.evaluate(async () => [...new Uint8Array(await window.download)]));
}

export function paste(page, text, file = undefined) {
  return page.evaluate(
    ([text, file]) => {
      const transfer = new DataTransfer();
      if (file) transfer.items.add(new File([text], file));
      else transfer.setData("text/plain", text);
      dispatchEvent(
        file
          ? new DragEvent("drop", { dataTransfer: transfer })
          : Object.defineProperty(new ClipboardEvent("paste"), "clipboardData", { value: transfer }),
      );
    },
    [text, file],
  );
}

export function button(page, name) {
  return page.getByRole("button", { name, exact: true });
}

/** A board with a small engine, and a page on it. `args` may be a game, and then `--rule` and a rule. */
export async function openBoard(t, browser, args = [], room = "", options = {}) {
  if (IS_SITE) {
    const [[game, , rule], board] = [args, await hostSite(t)];
    const link = game && `#${new URLSearchParams({ game, ...(rule && { rule }) })}`;
    const page = await openPage(t, browser, board.address + (link ?? room), options);
    if (game) await page.waitForSelector("#board .stone");
    await page.waitForSelector("#loading", { state: "detached" });
    return { board, page };
  }
  const board = await startBoard(t, [...args, ...STEADY]);
  return { board, page: await openPage(t, browser, board.address + room, options) };
}
