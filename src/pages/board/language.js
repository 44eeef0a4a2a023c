// The page's language: the one that was chosen here, or else the browser's.

/** Each has a catalogue beside this file, and is named in its own words. */
export const LANGUAGES = { en: "English", zh: "中文", ja: "日本語", ru: "Русский" };

const wishes = [localStorage.getItem("language") ?? "", ...navigator.languages].map((tag) => tag.split("-")[0]);
export const LANGUAGE = wishes.find((wish) => Object.hasOwn(LANGUAGES, wish)) ?? "en";

/** @param {string} language */
export function switchTo(language) {
  localStorage.setItem("language", language);
  location.reload();
}
