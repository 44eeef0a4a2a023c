// In the static site, this takes the place of `board/connection.js`. The engine is in this tab's worker, or in another's.

import { say } from "../board/words.js";
import { byId } from "../dom.js";
import { showBanner, showLoading } from "../site/banners.js";
import { NAME, openChannel } from "../site/channel.js";
import { keepOffline } from "../site/offline.js";
import { missingFeatures } from "../site/support.js";

/**
 * @typedef {import("../site/channel.js").FromPage} FromPage
 * @typedef {import("../site/channel.js").FromHost} FromHost
 */

/** A host says something every second. */
const SILENCE_MS = 2500;
const RESTART_MS = 2000;

/** @type {typeof import("../board/connection.js").connect} */
export function connect(onUpdate, onOpen) {
  const missing = missingFeatures();
  if (missing.length) {
    showBanner("fault", say("site-unfit", { features: missing.join(", ") }));
    return () => {};
  }
  const page = crypto.getRandomValues(new Uint32Array(1))[0];
  /** @type {Worker | undefined} */
  let worker;
  let [claim, silence, isOutdated] = [0, 0, false];
  /** @type {(message: FromPage) => void} */
  const post = openChannel(hear);

  /** @param {number} ms */
  function awaitHost(ms) {
    clearTimeout(silence);
    silence = setTimeout(() => {
      // A phone freezes a hidden tab, so only one that is seen takes over.
      if (!worker && !document.hidden && !isOutdated) startHost();
      seekHost();
    }, ms);
  }

  function seekHost() {
    post({ page });
    awaitHost(SILENCE_MS);
  }

  function startHost() {
    localStorage.setItem(NAME, "hosted");
    worker = new Worker(new URL("../site/worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => endHost(data);
    worker.onerror = ({ message }) => endHost(message ?? "worker.js");
  }

  /** @param {string} reason */
  function endHost(reason) {
    worker?.terminate();
    worker = undefined;
    if (reason) showBanner("fault", say("site-failed", { reason }));
    awaitHost(RESTART_MS);
  }

  /**
   * @param {FromPage | FromHost} message
   * @param {boolean} isSameVersion
   */
  function hear(message, isSameVersion) {
    if (!("claim" in message)) return message.wasHost ? awaitHost(0) : undefined;
    if (message.claim < claim) return;
    // The version that was opened last is the one that goes on.
    isOutdated = !isSameVersion && claim > 0;
    if (isOutdated) showBanner("fault", say("site-outdated"), () => location.reload());
    if (!isSameVersion) return;
    showBanner("fault", message.fault ? say("site-no-net", { reason: message.fault }) : "");
    showLoading(message.loaded);
    if (message.loaded === 1) keepOffline();
    if (message.claim > claim) seekHost();
    claim = message.claim;
    if (message.greets === page) onOpen();
    if (!message.text || !message.pages?.includes(page)) return;
    const update = JSON.parse(message.text);
    if (update.type === "beat") seekHost();
    onUpdate(update);
  }

  addEventListener("pagehide", () => {
    if (worker) localStorage.removeItem(NAME);
    post({ page, isLeaving: true, wasHost: Boolean(worker) });
  });
  document.addEventListener("visibilitychange", () => document.hidden || begin());
  function begin() {
    seekHost();
    if (!localStorage.getItem(NAME)) awaitHost(0);
  }
  byId("share", HTMLElement).hidden = false;
  showLoading(0);
  begin();
  return (request) => post({ page, text: JSON.stringify(request) });
}
