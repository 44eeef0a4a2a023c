// What only the site has to say: how its loading goes, what has failed, and that there is a new version.

import { say } from "../board/words.js";
import { byId, make } from "../dom.js";

/**
 * With no text, it takes the banner away.
 * @param {"fault" | "news"} kind
 * @param {string} text
 * @param {() => void} [reload]
 */
export function showBanner(kind, text, reload) {
  const shown = document.getElementById(kind);
  if ((shown?.firstChild?.textContent ?? "") === text) return;
  shown?.remove();
  if (!text) return;
  const button = reload
    ? Object.assign(make("button", { type: "button" }, say("site-reload")), { onclick: reload })
    : "";
  byId("banners", HTMLElement).append(make("div", { id: kind, role: "alert" }, make("p", {}, text), button));
}

const bar = make("progress");
const loading = make("label", { id: "loading" }, say("site-loading"), bar);

/** @param {number} share */
export function showLoading(share) {
  if (share === 1) return loading.remove();
  if (share > 0) bar.value = share;
  if (!loading.isConnected) document.body.append(loading);
}
