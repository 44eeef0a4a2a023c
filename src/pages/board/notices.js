// What the page tells the person: notices that pass, and troubles that stay until they are mended.

import { byId, make, write } from "../dom.js";
import { say, worded } from "./words.js";

const NOTICE_MS = 5000;
const MOST_NOTICES = 3;

/**
 * @param {string} text
 * @param {boolean} isError
 */
export function notify(text, isError = false) {
  const list = byId("notices", HTMLElement);
  const notice = make("p", { class: isError && "error" }, text);
  [...list.children].find((shown) => shown.textContent === text)?.remove();
  list.append(notice);
  if (list.children.length > MOST_NOTICES) list.firstChild?.remove();
  setTimeout(() => notice.remove(), NOTICE_MS);
}

/** @param {import("./connection.js").Link} link */
export function showLink(link) {
  const words = { connected: "", offline: say("offline"), frozen: say("frozen"), crowded: say("too-many-pages") };
  write("offline", words[link]).toggleAttribute("hidden", link === "connected");
}

/** @param {import("./messages.js").Message[]} troubles */
export function showTroubles(troubles) {
  write("trouble-list", troubles.map(worded).join("\n"));
  byId("troubles", HTMLElement).hidden = !troubles.length;
  byId("dismiss", HTMLElement).hidden = !troubles.some(({ code }) => code === "set-aside");
}
