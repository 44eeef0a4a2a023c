// The dialogs. Each starts afresh from what it is given, so none keeps a setting out of sight.

import { byId, each, make } from "../dom.js";
import { explained, RULES, say, translated } from "./words.js";

const SIDES = { least: 5, most: 22 };

/**
 * Gives the fields and the value of the button that was pressed, or nothing if it was cancelled.
 * A box that is not ticked is left out.
 * @param {string} id
 * @param {Record<string, string | number | boolean>} values For the fields of those names.
 * @returns {Promise<{button: string, fields: Record<string, string>} | undefined>}
 */
export function ask(id, values = {}) {
  const dialog = byId(id, HTMLDialogElement);
  const form = /** @type {HTMLFormElement} */ (dialog.querySelector("form"));
  form.reset();
  for (const [name, value] of Object.entries(values)) {
    const field = form.elements.namedItem(name);
    if (field instanceof HTMLSelectElement) choose(field, String(value));
    else Object.assign(field ?? {}, typeof value === "boolean" ? { checked: value } : { value });
  }
  form.oninput = () => explain(form);
  explain(form);
  dialog.showModal();
  return new Promise((resolve) => {
    // The answer is taken at once, since the dialog's closing is only told a frame later.
    form.onsubmit = ({ submitter }) => {
      const button = submitter?.getAttribute("value");
      const fields = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
      resolve(button ? { button, fields } : undefined);
    };
    dialog.oncancel = () => resolve(undefined);
  });
}

/**
 * A record may have a rule that is not on the list, such as Soosyrv with another number.
 * @param {HTMLSelectElement} select
 * @param {string} value
 */
export function choose(select, value) {
  if (![...select.options].some((option) => option.value === value)) select.append(make("option", {}, value));
  select.value = value;
}

/** @param {HTMLFormElement} form */
function explain({ elements }) {
  const [rule, meaning, size] = ["rule", "meaning", "size"].map((name) => elements.namedItem(name));
  if (rule instanceof HTMLSelectElement && meaning instanceof HTMLOutputElement)
    meaning.value = explained({ rule: rule.value, opening: null });
  const swap2 = elements.namedItem("swap2");
  // The rules from the first with an opening of its own on cannot go with Swap2.
  if (swap2 instanceof HTMLInputElement && rule instanceof HTMLSelectElement)
    swap2.disabled = rule.selectedIndex >= RULES.indexOf("taraguchi-10");
  if (!(size instanceof HTMLInputElement)) return;
  const sides = size.value.split(/[x×]/i).map((side) => (/^\s*\d+\s*$/.test(side) ? Number(side) : 0));
  const isValid = sides.length <= 2 && sides.every((side) => side >= SIDES.least && side <= SIDES.most);
  size.setCustomValidity(isValid ? "" : say("give-size"));
}

/**
 * A size that has passed that check, as the engine takes it.
 * @param {string} typed
 */
export function sizeOf(typed) {
  return typed.split(/[x×]/i).map(Number).join("x");
}

export function listRules() {
  each("select.rules", (select) =>
    select.append(...RULES.map((rule) => make("option", { value: rule }, translated(rule)))),
  );
}
