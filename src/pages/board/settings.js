// What this browser remembers of the person's taste.

import { byId } from "../dom.js";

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
