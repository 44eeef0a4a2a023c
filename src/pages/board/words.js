// The words for each message's code, from the catalogue that the terminal uses too.

/** @type {Record<string, string>} */
const WORDS = await (await fetch(new URL("en.json", import.meta.url))).json();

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
  return [opening && `${opening}.`, WORDS[`rule-${rule}`]].filter(Boolean).join(" ");
}
