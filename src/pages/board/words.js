// The words for each message's code, from the catalogue that the terminal uses too.

import { LANGUAGE } from "./language.js";

/** @type {(language: string) => Promise<Record<string, string>>} */
const catalogue = async (language) => (await fetch(new URL(`${language}.json`, import.meta.url))).json();

/** @type {Record<string, string>} Another language also has the page's own English, and the names of rules and openings. */
const WORDS = Object.assign({}, ...(await Promise.all([...new Set(["en", LANGUAGE])].map(catalogue))));

/** The rules that can be chosen, which are those that the catalogue explains. */
export const RULES = Object.keys(WORDS).flatMap((code) => code.match(/^rule-(.*)/)?.[1] ?? []);

/**
 * @param {string} code
 * @param {Record<string, import("./messages.js").Argument | number>} args
 * @returns {string}
 */
export function say(code, args = {}) {
  return (WORDS[code] ?? code).replace(/\{(\w+)\}/g, (_, name) => {
    const argument = args[name];
    return typeof argument === "object" ? worded(argument) : String(argument);
  });
}

/** @param {import("./messages.js").Message | null} message */
export function worded(message) {
  return message ? say(message.code, message.args) : "";
}

/**
 * The rule in a sentence, after the opening's name if it has one. A rule with an unusual number has none.
 * @param {{rule: string, opening: string | null}} scene
 */
export function explained({ rule, opening }) {
  return [opening && `${opening.split(" ").map(translated).join(" ")}.`, WORDS[`rule-${rule}`]]
    .filter(Boolean)
    .join(" ");
}

/** @param {string} english */
export function translated(english) {
  return Object.hasOwn(WORDS, english) ? WORDS[english] : english;
}

/** It has to come before anything that a person wrote is on the page. */
export function translatePage() {
  document.documentElement.lang = LANGUAGE;
  for (const element of document.querySelectorAll("body :not([translate=no], dt)")) {
    for (const node of element.childNodes) {
      const english = node instanceof Text && node.data.trim();
      if (english) node.nodeValue = String(node.nodeValue).replace(english, translated(english));
    }
    for (const name of ["title", "aria-label", "placeholder"]) {
      const english = element.getAttribute(name);
      if (english) element.setAttribute(name, translated(english));
    }
  }
}
