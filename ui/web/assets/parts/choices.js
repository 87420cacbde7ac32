/** @import {Child} from "../types.js" */
import { fill, h } from "../lib/dom.js";

let made = 0;

/** The list under or over a text field, steered from that field's keys. @template T */
export class Choices {
  element = h("div.choices", { role: "listbox", id: `choices-${++made}`, hidden: true, onmousedown: (event) => event.preventDefault() });
  /** @type {T[]} */ items = [];
  #at = 0;
  #input;
  #draw;
  #pick;

  /** @param {HTMLElement} input @param {(item: T) => Child} draw @param {(item: T) => unknown} pick */
  constructor(input, draw, pick) {
    this.#input = input;
    this.#draw = draw;
    this.#pick = pick;
    input.setAttribute("aria-controls", this.element.id);
    input.ariaAutoComplete = "list";
  }

  /** @returns {T | undefined} */
  get current() {
    return this.items[this.#at];
  }

  /** @param {T[]} items */
  show(items) {
    this.items = items;
    this.element.hidden = !items.length;
    fill(this.element, items.map((item, at) =>
      h("div.choice", { role: "option", id: `${this.element.id}-${at}`, onclick: () => this.#pick(item), onmousemove: () => this.#mark(at) }, this.#draw(item))));
    this.#mark(0);
  }

  /** Takes the arrow keys, and reports whether it did. @param {KeyboardEvent} event */
  moves(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by || !this.items.length) return false;
    event.preventDefault();
    this.#mark((this.#at + by + this.items.length) % this.items.length)?.scrollIntoView({ block: "nearest" });
    return true;
  }

  /** @param {number} at */
  #mark(at) {
    this.element.children[this.#at]?.removeAttribute("aria-selected");
    const option = this.element.children.item((this.#at = at));
    option?.setAttribute("aria-selected", "true");
    this.#input.setAttribute("aria-activedescendant", option?.id ?? "");
    return option;
  }
}
