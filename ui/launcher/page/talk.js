import { el, fill, part } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Entry, Prose, View } from "./view" */

/** @type {Record<string, [icon: string, tone: string]>} */
const marks = {
  running: ["spinner", "accent"],
  waiting: ["question", "yellow"],
  done: ["check", "green"],
  passed: ["check", "green"],
  repaired: ["check", "green"],
  succeeded: ["check", "green"],
  found: ["cross", "yellow"],
  failed: ["cross", "red"],
};

/** @param {View} view */
export function drawTalk(view) {
  const holder = part("talk");
  const follows = holder.scrollHeight - holder.scrollTop - holder.clientHeight < 40;
  const known = new Map([...holder.children].map((child) => [child.id, child]));
  const wanted = view.entries.map((entry) => {
    const element = known.get(`entry-${entry.id}`) ?? Object.assign(el("div", ""), { id: `entry-${entry.id}` });
    element.className = `entry ${entry.kind} ${entry.status ?? ""}`;
    fill(element, entry, () => drawEntry(entry));
    return element;
  });
  if (wanted.length !== known.size || wanted.some((element, at) => holder.children[at] !== element)) holder.replaceChildren(...wanted);
  // A question is read from its start, as that says what would be done.
  const question = holder.querySelector(".question.waiting");
  return () => (question ? known.has(question.id) || question.scrollIntoView({ block: "start" }) : follows && (holder.scrollTop = holder.scrollHeight));
}

/** @param {Entry} entry @returns {(Node | string)[]} */
function drawEntry(entry) {
  if (entry.prose) return [el("div", "prose", ...entry.prose.map(drawProse))];
  if (entry.kind === "said" || entry.kind === "problem") return [el("p", "", entry.text)];
  const [name, tone] = marks[entry.status ?? ""] ?? ["dot", "plain"];
  const isQuestion = entry.kind === "question";
  const figure = entry.total ? `${entry.done ?? 0} / ${entry.total}` : entry.elapsed ? duration(entry.elapsed / 1e6) : "";
  const head = el("div", "head", icon(name), el("span", "name", entry.title), el("span", "detail", isQuestion ? entry.text : entry.detail), el("span", "tag", figure));
  head.dataset.tone = tone;
  const body = isQuestion ? entry.status === "waiting" && entry.detail : entry.text;
  return body ? [head, el("pre", "", body)] : [head];
}

/** @param {Prose} node @returns {HTMLElement} */
function drawProse(node) {
  return el(node.tag ?? "span", node.class ?? "", node.text, ...(node.children ?? []).map(drawProse));
}

/** @param {number} milliseconds */
function duration(milliseconds) {
  if (milliseconds < 1000) return `${Math.max(1, Math.round(milliseconds))} ms`;
  return milliseconds < 60_000 ? `${(milliseconds / 1000).toFixed(1)} s` : `${Math.round(milliseconds / 60_000)} min`;
}

/** Shows a text at the largest size that fits. @param {string} text */
export function drawLarge(text) {
  const holder = part("large");
  const words = el("p", "", text);
  holder.replaceChildren(words);
  if (!text) return;
  let [fits, overflows] = [14, 400];
  while (overflows - fits > 1) {
    const size = (fits + overflows) >> 1;
    words.style.fontSize = `${size}px`;
    if (words.scrollWidth > holder.clientWidth * 0.92 || words.offsetHeight > holder.clientHeight * 0.88) overflows = size;
    else fits = size;
  }
  words.style.fontSize = `${fits}px`;
  words.className = "fitted";
}
