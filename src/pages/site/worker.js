// The board's host. One tab's worker serves every tab, until another claims the files.
// It tells its own page why it has ended: with no reason if it was replaced.

import { NAME, openChannel, ROOT } from "./channel.js";
import { loadEngine } from "./engine.js";
import { claimFiles, noFiles } from "./files.js";
import { NET } from "./net.js";

/**
 * @typedef {import("./channel.js").FromPage} FromPage
 * @typedef {import("./channel.js").FromHost} FromHost
 * @typedef {{type: "show", pages: number[], text: string} | {type: "save", name: string, text: string} | {type: "move", name: string, to: string}} Duty
 */

/** The longest that a click waits for a search. */
const SLICE_MS = 8;
const TICK_MS = 100;
/** A page answers each second's beat, so one that is silent for longer has gone. */
const TICKS_TO_LEAVE = 60;
const RETRY_MS = 2000;
/** Each of the four rooms may take this, on a phone too. */
const OPTIONS = ["memory=64"];

/** @param {unknown} [reason] */
function end(reason) {
  postMessage(reason === undefined ? "" : String(reason));
  close();
}

/** @param {URL} url */
async function get(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.status} ${url.pathname}`);
  return response;
}

async function host() {
  const { call, fibers } = await loadEngine(await (await get(new URL("../mizi.wasm", import.meta.url))).arrayBuffer());
  const { claim, texts, change } = await claimFiles(NAME).catch(noFiles);
  call("open_site", [texts, OPTIONS]);
  /** @type {Map<number, number>} The ticks since each page spoke. */
  const pages = new Map();
  /** @type {{loaded: number, fault?: string}} */
  let net = { loaded: 0 };
  /** @type {(message: FromHost) => void} */
  const post = openChannel(hear);
  /** @param {Partial<FromHost>} message */
  const tell = (message = {}) => post({ claim, ...net, ...message });

  /**
   * @param {FromPage | FromHost} message
   * @param {boolean} isSameVersion
   */
  function hear(message, isSameVersion) {
    if ("claim" in message) return message.claim > claim ? end() : undefined;
    const { page, text, isLeaving } = message;
    if (!isSameVersion) return;
    if (isLeaving) return leave(page);
    if (!pages.has(page)) {
      handle({ type: "joined", page });
      tell({ greets: page });
    }
    pages.set(page, 0);
    if (text) handle({ type: "said", page, text });
  }

  /** @param {number} page */
  function leave(page) {
    pages.delete(page);
    handle({ type: "left", page });
    handle({ type: "tick" });
  }

  /** @type {Map<string, Duty>} For each file, the save whose outcome counts. */
  const latest = new Map();

  /** @param {Duty} duty */
  async function carryOut(duty) {
    if (duty.type === "show") return tell({ pages: duty.pages, text: duty.text });
    latest.set(duty.name, duty);
    const changed = change((files) => {
      if (duty.type === "save") return files.put(duty.text, duty.name);
      files.put(texts[duty.name], duty.to);
      files.delete(duty.name);
    });
    const outcome = await changed.catch(String);
    if (outcome === false) return end();
    if (latest.get(duty.name) !== duty) return;
    latest.delete(duty.name);
    handle({ type: "saved", name: duty.name, failure: outcome === true ? null : outcome });
  }

  // A timer would rest for 4 ms between slices.
  const { port1, port2 } = new MessageChannel();
  let isSliceDue = false;
  port1.onmessage = () => {
    isSliceDue = false;
    fibers.runSlice(SLICE_MS);
    handle({ type: "searched" });
  };

  /** @param {object} event */
  function handle(event) {
    call("handle", event).forEach(carryOut);
    if (fibers.isBusy && !isSliceDue) port2.postMessage(null);
    isSliceDue ||= fibers.isBusy;
  }

  async function fetchNet() {
    const reader = (await get(new URL(NET.name, ROOT))).body?.getReader();
    const parts = [];
    for (let bytes = 0, read = await reader?.read(); read?.value; read = await reader?.read()) {
      parts.push(read.value);
      bytes += read.value.length;
      net = { loaded: Math.min(bytes / NET.bytes, 0.99) };
      tell();
    }
    call("take_net", new Uint8Array(await new Blob(parts).arrayBuffer()));
  }

  setInterval(() => {
    for (const [page, ticks] of pages) ticks < TICKS_TO_LEAVE ? pages.set(page, ticks + 1) : leave(page);
    handle({ type: "tick" });
  }, TICK_MS);
  tell();
  while (net.loaded < 1) {
    net = await fetchNet().then(
      () => ({ loaded: 1 }),
      (fault) => ({ loaded: 0, fault: String(fault) }),
    );
    tell();
    if (net.fault) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  handle({ type: "searched" });
}

addEventListener("error", ({ message }) => end(message));
addEventListener("unhandledrejection", ({ reason }) => end(reason));
host();
