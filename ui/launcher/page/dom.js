/** @param {string} id */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Makes an element. A string among its children is always text.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {...(Node | string | false | undefined)} children
 */
export function el(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * Makes a button that leaves the keyboard where it is.
 * @param {string} className
 * @param {() => void} pressed
 * @param {...(Node | string | false | undefined)} children
 */
export function button(className, pressed, ...children) {
  return Object.assign(el("button", className, ...children), { type: "button", tabIndex: -1, onclick: pressed });
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Fills an element, unless it already shows this data. It reports whether it did.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => (Node | string)[]} children
 */
export function fill(element, data, children) {
  const key = JSON.stringify(data);
  if (drawn.get(element) === key) return false;
  drawn.set(element, key);
  element.replaceChildren(...children());
  return true;
}

/** @type {import("./view").Look} */
let look = { theme: "system", opacity: 96, language: "en", mac: false, words: {} };

/** @param {import("./view").Look} next */
export function wear(next) {
  if (JSON.stringify(next) === JSON.stringify(look) && document.documentElement.lang) return;
  look = next;
  const root = document.documentElement;
  root.lang = look.language;
  root.dataset.theme = look.theme;
  root.style.setProperty("--opacity", `${location.search === "?opaque" ? 100 : look.opacity}%`);
}

/** @param {string} english */
export const say = (english) => look.words[english] ?? english;

/**
 * Draws keys such as "Ctrl+Enter".
 * @param {string} keys
 */
export function caps(keys) {
  /** @type {Record<string, string>} */
  const signs = { Enter: "↵", Delete: "Del", ...(look.mac && { Ctrl: "⌘", Shift: "⇧", Alt: "⌥", Delete: "⌦" }) };
  return el("span", "keys", ...keys.split("+").map((key) => el("kbd", "", signs[key] ?? key)));
}
