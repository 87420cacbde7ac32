/** @import {Block, Child, Span} from "../types.js" */
import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { copy, iconButton } from "./controls.js";

const styleTags = ["strong", "em", "del", "code"];

/** @param {Span[]} [all] @returns {Child} */
const spans = (all = []) =>
  all.map((span) => {
    /** @type {Child} */
    let content = span.text;
    for (const [bit, tag] of styleTags.entries()) if ((span.style ?? 0) & (1 << bit)) content = h(tag, {}, content);
    return span.link ? h("a", { href: span.link, title: span.link, target: "_blank", rel: "noopener noreferrer" }, content) : content;
  });

/** @param {Span[]} [all] */
const textOf = (all = []) => all.map((span) => span.text).join("");

/** @param {Block} block */
function table({ rows = [], right }) {
  const isFigure = (/** @type {Span[] | undefined} */ cell) => /^[-+−₩$€]?\d[\d,.]*%?$/.test(textOf(cell));
  const aligns = right ?? rows[0]?.map((_, at) => isFigure(rows.at(-1)?.[at]));
  const row = (/** @type {string} */ tag, /** @type {Span[][]} */ cells) => h("tr", {}, cells.map((cell, at) => h(aligns?.[at] ? `${tag}.figure` : tag, {}, spans(cell))));
  return h("div.table", {}, h("table", {}, h("thead", {}, row("th", rows[0] ?? [])), h("tbody", {}, rows.slice(1).map((cells) => row("td", cells)))));
}

/** @param {Block} block */
function draw(block) {
  const text = textOf(block.spans);
  switch (block.kind) {
    case "heading":
      return h(`h${Math.min((block.level ?? 1) + 1, 6)}`, {}, spans(block.spans));
    case "item":
      return h("div.item", {}, h("span.marker", {}, block.marker || "•"), h("span", {}, spans(block.spans)));
    case "code":
      return h("div.code", {}, isDiff(text) ? diff(text) : h("pre", {}, text), iconButton("copy", t("Copy"), () => copy(text)));
    case "table":
      return table(block);
    case "image":
      return h("img", { src: block.source, alt: text });
    case "rule":
      return h("hr");
    default:
      return h(block.kind === "remark" ? "p.remark" : "p", {}, spans(block.spans));
  }
}

/** @param {Block[]} [blocks] */
export const prose = (blocks = []) =>
  h("div.prose", {}, blocks.map((block) => {
    const element = draw(block);
    if (block.level && block.kind !== "heading") element.style.setProperty("--depth", String(block.level));
    if (block.quoted) element.classList.add("quoted");
    return element;
  }));

const diffStart = /^--- .*\n\+\+\+ .*\n@@ /m;

/** @param {string} text */
export const isDiff = (text) => diffStart.test(text);

/** Sorts the lines of a unified diff. Hunks are counted, as a changed line may itself look like a file's header. @param {string} text */
function diffLines(text) {
  let before = 0, after = 0;
  return text.replace(/\n$/, "").split("\n").map((line) => {
    if (before > 0 || after > 0) {
      if (!/^[+\\]/.test(line)) before--;
      if (!/^[-\\]/.test(line)) after--;
      return { line, kind: line[0] === "+" ? "added" : line[0] === "-" ? "removed" : "same" };
    }
    const hunk = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(line);
    if (hunk) [before, after] = [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1)];
    return { line, kind: hunk || /^(---|\+\+\+|\\) /.test(line) ? "place" : "same" };
  });
}

/** Shows every line: an approval rests on it. @param {string} text */
export function diff(text) {
  /** @type {{kind: string, lines: string[]}[]} */
  const stretches = [];
  for (const { line, kind } of diffLines(text)) {
    if (stretches.at(-1)?.kind !== kind) stretches.push({ kind, lines: [] });
    stretches.at(-1)?.lines.push(line);
  }
  return h("pre.diff", { tabindex: 0 }, stretches.map(({ kind, lines }) => h(`span.${kind}`, {}, `${lines.join("\n")}\n`)));
}

/** @param {string} text */
export function diffSize(text) {
  const lines = diffLines(text), of = (/** @type {string} */ kind) => lines.filter((line) => line.kind === kind).length;
  return h("span.diff-size", {}, h("ins", {}, `+${of("added")}`), of("removed") > 0 && h("del", {}, `−${of("removed")}`));
}
