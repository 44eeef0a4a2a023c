// What this browser remembers of the person's taste, and the notices that it shows them.

import { byId, make } from "../dom.js";

const NOTICE_MS = 5000;
const MOST_NOTICES = 3;

/**
 * @param {string} text
 * @param {boolean} isError
 */
export function notify(text, isError = false) {
  const list = byId("notices", HTMLElement);
  const notice = make("p", { class: isError && "error" }, text);
  list.append(notice);
  if (list.children.length > MOST_NOTICES) list.firstChild?.remove();
  setTimeout(() => notice.remove(), NOTICE_MS);
}

export function showsNumbers() {
  return localStorage.getItem("numbers") !== "off";
}

/** @param {() => void} redraw */
export function setUpSettings(redraw) {
  const [root, numbers] = [document.documentElement, byId("numbers", HTMLButtonElement)];
  const apply = () => {
    root.dataset.theme = localStorage.getItem("theme") ?? "";
    numbers.setAttribute("aria-pressed", String(showsNumbers()));
    redraw();
  };
  numbers.onclick = () => {
    localStorage.setItem("numbers", showsNumbers() ? "off" : "on");
    apply();
  };
  byId("theme", HTMLButtonElement).onclick = () => {
    const isDark = root.dataset.theme
      ? root.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.setItem("theme", isDark ? "light" : "dark");
    apply();
  };
  apply();
}
