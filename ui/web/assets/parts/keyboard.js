import { isComposing, isTyping } from "../lib/dom.js";
import { openPalette, showShortcuts } from "./palette.js";
import { places } from "./sidebar.js";

let leaderPressed = -Infinity;

/** The letter on a key, whichever input language is on: in Korean the G key gives ㅎ. @param {KeyboardEvent} event */
export const letterOf = ({ key, code }) => (/^[\x20-\x7e]$/.test(key) ? key : (/^Key(.)$/.exec(code)?.[1] ?? "")).toLowerCase();

/** @param {number} by */
function moveInList(by) {
  /** @type {HTMLElement[]} */
  const rows = [...(document.querySelector("dialog[open]") ?? document).querySelectorAll("a.row, button.row")].filter((row) => row instanceof HTMLElement);
  rows[Math.max(0, rows.findIndex((row) => row === document.activeElement) + by)]?.focus();
  return rows.length > 0;
}

/** The keys that work on every page. @param {KeyboardEvent} event */
export function onKey(event) {
  if (event.defaultPrevented || isComposing(event)) return;
  const letter = letterOf(event), isInDialog = !!document.querySelector("dialog[open]"), arrow = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const place = event.timeStamp - leaderPressed < 1500 && places.find(({ key }) => key === letter);
  leaderPressed = -Infinity;
  if (event.ctrlKey || event.metaKey || event.altKey) {
    if (letter !== "k" || event.altKey) return;
    openPalette();
  } else if (arrow && (!isTyping(event) || (event.target instanceof HTMLInputElement && event.target.type === "search"))) {
    if (!moveInList(arrow)) return;
  } else if (event.key === "Escape" && !isInDialog) {
    document.body.classList.remove("menu-open");
    if (isTyping(event) && event.target instanceof HTMLElement && !event.target.closest(".editor")) event.target.blur();
    return;
  } else if (isTyping(event) || isInDialog) return;
  else if (place) location.hash = `#/${place.path}`;
  else if (letter === "g") leaderPressed = event.timeStamp;
  else if (letter === "?") showShortcuts();
  else if (letter === "/") /** @type {HTMLElement | null} */ (document.querySelector("main :is(.composer textarea, input[type=search])"))?.focus();
  else return;
  event.preventDefault();
}
