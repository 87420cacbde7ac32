// A text area over a coloured copy of its lines, so that undo, selection and input methods stay the browser's own.
/** @import {Fault} from "../types.js" */
import { h, isComposing } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

const tokens = /(?<comment>(?<=^|\s)#.*)|(?<expression>\$\{\{.*?\}\})|(?<key>(?<=^\s*(?:- )?|[{,]\s*)[\p{L}\p{N}_.-]+(?=:(?:\s|$)))|(?<constant>(?<=: )(?:-?[\d.]+|true|false)(?=\s*(?:$|[,}])))/gu;

/** @param {string} line */
function coloured(line) {
  const element = h("div");
  let at = 0;
  for (const match of line.length < 2000 ? line.matchAll(tokens) : []) {
    const [kind] = Object.entries(match.groups ?? {}).find(([, text]) => text) ?? [];
    element.append(line.slice(at, match.index), h(`span.${kind}`, {}, match[0]));
    at = match.index + match[0].length;
  }
  element.append(line.slice(at));
  return element;
}

export class Editor {
  /** @type {string[]} */ #lines = [];
  #copy = h("div.lines", { "aria-hidden": "true" });
  #tabLeaves = false;

  /** @param {string} text @param {boolean} readonly @param {() => void} changed */
  constructor(text, readonly, changed) {
    this.input = h("textarea", {
      value: text, readonly, wrap: "off", spellcheck: "false", autocapitalize: "off", "aria-label": t("The playbook's text. Press Escape and then Tab to leave it."),
      oninput: () => (this.#colour(), changed()), onkeydown: (event) => this.#pressed(event),
    });
    this.element = h("div.editor", {}, h("div.sheet", {}, this.#copy, this.input));
    this.#colour();
  }

  /** @param {Fault[]} faults */
  mark(faults) {
    for (const line of this.#copy.querySelectorAll(".faulty")) line.classList.remove("faulty");
    for (const { line } of faults) this.#copy.children[line - 1]?.classList.add("faulty");
  }

  /** @param {number} line from 1 @param {number} [column] */
  goTo(line, column = 1) {
    const at = this.#lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, column - 1);
    this.input.setSelectionRange(at, at);
    this.input.focus({ preventScroll: true });
    this.#copy.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  /** @param {number} line from 1 @param {string} text */
  replaceLine(line, text) {
    this.goTo(line);
    this.input.selectionEnd += this.#lines[line - 1].length;
    this.#type(text);
  }

  /** Only this old command leaves the change in the browser's undo history. @param {string} text */
  #type(text) {
    document.execCommand("insertText", false, text);
  }

  /** Redraws only the lines between those that are unchanged at both ends. */
  #colour() {
    const old = this.#lines, lines = (this.#lines = this.input.value.split("\n")), shared = Math.min(old.length, lines.length);
    let head = 0, tail = 0;
    while (head < shared && old[head] === lines[head]) head++;
    while (head + tail < shared && old.at(-1 - tail) === lines.at(-1 - tail)) tail++;
    for (let left = old.length - head - tail; left > 0; left--) this.#copy.children[head].remove();
    const next = this.#copy.children.item(head);
    for (const line of lines.slice(head, lines.length - tail)) this.#copy.insertBefore(coloured(line), next);
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    if (isComposing(event) || event.key === "Shift" || this.input.readOnly) return;
    const { value, selectionStart, selectionEnd } = this.input, leaves = this.#tabLeaves;
    const lineStart = selectionStart && value.lastIndexOf("\n", selectionStart - 1) + 1, before = value.slice(lineStart, selectionStart);
    this.#tabLeaves = event.key === "Escape";
    if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) {
      this.#type(`\n${" ".repeat((/^ *(- (?=\S+:))?/.exec(before)?.[0].length ?? 0) + (/(:|[|>]-?)$/.test(before) ? 2 : 0))}`);
    } else if (event.key !== "Tab" || leaves) {
      return;
    } else if (selectionStart === selectionEnd && !event.shiftKey) {
      this.#type("  ");
    } else {
      const old = value.slice(lineStart, selectionEnd), shifted = event.shiftKey ? old.replace(/^ {1,2}/gm, "") : old.replace(/^(?=.)/gm, "  ");
      this.input.selectionStart = lineStart;
      if (shifted !== old) this.#type(shifted);
      this.input.selectionStart = selectionStart === selectionEnd ? this.input.selectionEnd : lineStart;
    }
    event.preventDefault();
  }
}
