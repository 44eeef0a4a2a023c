// What this browser remembers of the person's taste.

import { byId, make } from "../dom.js";
import { LANGUAGE, LANGUAGES, switchTo } from "./language.js";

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
  const language = byId("language", HTMLSelectElement);
  language.append(...Object.entries(LANGUAGES).map(([value, name]) => make("option", { value, lang: value }, name)));
  language.value = LANGUAGE;
  language.onchange = () => switchTo(language.value);
  apply();
}
