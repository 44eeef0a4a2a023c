// Making elements. Text only ever reaches a page through text nodes, so it stays text.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * The element with this id, which the page is known to have.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return element;
}

/**
 * @param {Element} element
 * @param {Attributes} attributes Those that are undefined or false are left out.
 */
function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  assign(element, attributes);
  element.append(...children);
  return element;
}

/**
 * Appends an SVG shape to `parent`.
 * @param {Element} parent
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {string | number} text
 */
export function shape(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  assign(element, attributes);
  element.textContent = String(text);
  return parent.appendChild(element);
}

/**
 * @param {string} selector
 * @param {(element: HTMLElement) => void} visit
 */
export function each(selector, visit) {
  for (const element of document.querySelectorAll(selector)) if (element instanceof HTMLElement) visit(element);
}

/**
 * Leaves text that is the same alone, so that it is neither repainted nor read aloud again.
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  const element = byId(id, HTMLElement);
  if (element.textContent !== text) element.textContent = text;
  return element;
}

/** @param {EventTarget | null} target */
export function isTypingIn(target) {
  return target instanceof Element && target.matches("input, textarea, select");
}
