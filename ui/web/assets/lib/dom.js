/** @import {Attributes, Child, Tag} from "../types.js" */

/**
 * Makes an element, as in h("a.row.quiet", {href}, "text"). Text is only ever text.
 * @template {string} S
 * @param {S} selector
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name === "value" || name === "checked") Object.assign(element, { [name]: value });
    else if (name === "style") for (const [property, setting] of Object.entries(/** @type {object} */ (value))) element.style.setProperty(property, String(setting));
    else if (name.startsWith("aria-") ? value !== undefined : value !== false && value != null) element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : String(value));
  }
  append(element, children);
  return /** @type {Tag<S>} */ (element);
}

/** @param {Element} parent @param {Child} child */
function append(parent, child) {
  if (Array.isArray(child)) for (const one of child) append(parent, one);
  else if (child instanceof Node) parent.append(child);
  else if (child || child === 0) parent.append(String(child));
}

/** Replaces an element's children. @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren();
  append(parent, children);
}

/** As fill, but the focus stays on the link or button with the same address or data-key. @param {Element} parent @param {Child[]} children */
export function refill(parent, ...children) {
  const keyOf = (/** @type {Element | null} */ e) => e?.getAttribute("data-key") ?? e?.getAttribute("href");
  const focused = parent.contains(document.activeElement) && keyOf(document.activeElement);
  fill(parent, children);
  if (focused) [...parent.querySelectorAll("a"), ...parent.querySelectorAll("button")].find((e) => keyOf(e) === focused)?.focus({ preventScroll: true });
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Element[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** Whether a key belongs to an input method. Safari ends the composition before it sends the Enter that did so. @param {KeyboardEvent} event */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** @param {Event} event */
export const isTyping = (event) => event.target instanceof Element && event.target.matches("input, textarea, select");

/**
 * Calls work once things have been quiet for a while. Its signal is aborted by the next call, so that a late answer is not shown.
 * @param {number} milliseconds @param {(signal: AbortSignal) => unknown} work
 */
export function debounced(milliseconds, work) {
  let latest = new AbortController();
  return () => {
    latest.abort();
    const { signal } = (latest = new AbortController());
    setTimeout(() => signal.aborted || work(signal), milliseconds);
  };
}
