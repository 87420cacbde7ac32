// A list of entries of any length. Only the chunks near the view have elements; the others keep just their height.
/** @import {Child, Entry} from "../types.js" */
/** @import {Setting} from "./entry.js" */
import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { iconButton } from "./controls.js";
import { drawEntry } from "./entry.js";

const chunkSize = 20;
const usualHeight = 48;

/** @typedef {{element: HTMLElement, entries: Map<number, Entry>, drawn?: Map<number, HTMLElement>}} Chunk */

export class Transcript {
  /** @type {Map<number, Chunk>} */ #chunks = new Map();
  /** @type {WeakMap<Element, Chunk>} */ #chunkOf = new WeakMap();
  /** @type {Chunk | undefined} */ #last;
  #list = h("div.entries");
  #scroller;
  #nearby;
  #setting;
  #scrollTop = 0;

  /** @param {Omit<Setting, "unfolded">} setting @param {AbortSignal} signal @param {Child} [after] what follows the entries */
  constructor(setting, signal, after) {
    this.#setting = { ...setting, unfolded: new Map() };
    const column = h("div.column", {}, this.#list, after);
    this.#scroller = h("div.scroller", { tabindex: 0, role: "log", "aria-live": "off", "aria-label": t("Timeline"), onscroll: () => this.#scrolled() }, column);
    this.element = h("div.transcript.pinned", {}, this.#scroller, iconButton("down", t("Go to the end"), () => this.toEnd()));
    this.#nearby = new IntersectionObserver((changes) => changes.forEach((change) => this.#passed(change)), { root: this.#scroller, rootMargin: "900px 0px" });
    const resized = new ResizeObserver(() => this.element.classList.contains("pinned") && this.toEnd());
    [column, this.#scroller].forEach((element) => resized.observe(element));
    // Opening a step at the end must not push it out of view.
    this.#list.addEventListener("click", (event) => event.target instanceof Element && event.target.closest("summary") && this.#unpinIfScrolls());
    signal.addEventListener("abort", () => (resized.disconnect(), this.#nearby.disconnect()));
  }

  get isEmpty() {
    return !this.#last;
  }

  toEnd() {
    this.element.classList.add("pinned");
    this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }

  clear() {
    this.#nearby.disconnect();
    this.#chunks.clear();
    this.#list.replaceChildren();
    this.#last = undefined;
  }

  /** Adds entries, or puts them in the place of those with their ids. @param {Entry[]} entries */
  update(entries) {
    for (const entry of entries) {
      const chunk = this.#chunkFor(entry.id), before = chunk?.entries.get(entry.id);
      chunk?.entries.set(entry.id, entry);
      if (!chunk?.drawn || (before && JSON.stringify(before) === JSON.stringify(entry))) continue;
      const element = drawEntry(entry, this.#setting), old = chunk.drawn.get(entry.id);
      chunk.drawn.set(entry.id, element);
      if (old) old.replaceWith(element);
      else chunk.element.append(element);
    }
    if (this.#last) this.#mount(this.#last);
  }

  /** @param {number} id @returns {Chunk | undefined} none for an entry older than all that were sent */
  #chunkFor(id) {
    const index = Math.floor(id / chunkSize);
    if (!this.#chunks.has(index) && (!this.#last || this.#chunks.has(index - 1) || id > Math.max(...this.#last.entries.keys()))) {
      this.#last = { element: h("div.chunk", { style: { height: `${chunkSize * usualHeight}px` } }), entries: new Map() };
      this.#chunks.set(index, this.#last);
      this.#chunkOf.set(this.#last.element, this.#last);
      this.#list.append(this.#last.element);
      this.#nearby.observe(this.#last.element);
    }
    return this.#chunks.get(index);
  }

  /** @param {Chunk} chunk */
  #mount(chunk) {
    if (chunk.drawn) return;
    chunk.drawn = new Map([...chunk.entries].map(([id, entry]) => [id, drawEntry(entry, this.#setting)]));
    chunk.element.replaceChildren(...chunk.drawn.values());
    chunk.element.style.height = "";
  }

  /** @param {IntersectionObserverEntry} change */
  #passed({ target, isIntersecting, boundingClientRect }) {
    const chunk = this.#chunkOf.get(target);
    if (chunk && isIntersecting) {
      this.#mount(chunk);
    } else if (chunk?.drawn && chunk !== this.#last && !target.contains(document.activeElement) && !getSelection()?.containsNode(target, true)) {
      chunk.element.style.height = `${boundingClientRect.height}px`;
      chunk.element.replaceChildren();
      chunk.drawn = undefined;
    }
  }

  #scrolled() {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const isAtEnd = scrollHeight - scrollTop - clientHeight < 8;
    if (isAtEnd || scrollTop < this.#scrollTop) this.element.classList.toggle("pinned", isAtEnd);
    this.#scrollTop = scrollTop;
  }

  #unpinIfScrolls() {
    this.element.classList.remove("pinned");
    requestAnimationFrame(() => this.#scrolled());
  }
}
