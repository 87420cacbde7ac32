import { button, caps, el, fill, part, say } from "./dom.js";
import { icon, tile } from "./icons.js";

/** @import { Row, View, Widget } from "./view" */

/** The places of the rows that Ctrl+1 to 9 stand for. @param {Row[]} rows */
export const numbered = (rows) => rows.flatMap((row, at) => (row.shape === "chip" ? [] : [at])).slice(0, 9);

/**
 * @param {View} view
 * @param {(at: number) => void} select
 * @param {(at: number) => void} open
 */
export function drawRows(view, select, open) {
  const badges = numbered(view.rows);
  /** @param {boolean} chips */
  const draw = (chips) =>
    view.rows.flatMap((row, at) => {
      if ((row.shape === "chip") !== chips) return [];
      const element = chips ? chip(row) : line(row, badges.indexOf(at) + 1);
      Object.assign(element, { id: `row-${at}`, role: "option", onclick: () => open(at) });
      element.dataset.tone = row.tone ?? "plain";
      // A row that only comes to lie under the pointer is not chosen by it.
      element.onmousemove = (event) => (event.movementX || event.movementY) && select(at);
      const startsGroup = !chips && row.group && row.group !== view.rows[at - 1]?.group;
      return startsGroup ? [el("h2", "", row.group), element] : [element];
    });
  fill(part("chips"), view.listing, () => draw(true));
  fill(part("rows"), view.listing, () => (view.rows.length > 0 || view.kind === "talk" ? draw(false) : [el("p", "nothing", icon("search"), say("Nothing here"))]));
}

/** @param {Row} row */
function chip(row) {
  return Object.assign(el("div", "chip", icon(row.icon ?? "file"), el("span", "name", row.title)), { title: row.detail ?? "" });
}

/** @param {Row} row @param {number} badge 0 for none */
function line(row, badge) {
  const number = el("span", "badge", badge > 0 && caps(`Ctrl+${badge}`));
  const words = el("span", "words", el("span", "name", row.title), row.favourite && icon("star"), el("span", "detail", row.detail));
  return el("div", `row ${row.shape ?? ""}`, tile(row), words, row.checked && icon("check"), el("span", "tag", row.tag), number);
}

/** @param {View} view @param {number} selected */
export function drawSelection(view, selected) {
  for (const element of document.querySelectorAll("[role=option]")) element.ariaSelected = String(element.id === `row-${selected}`);
  part("box").setAttribute("aria-activedescendant", `row-${selected}`);
  const row = view.kind === "split" ? view.rows[selected] : undefined;
  fill(part("preview"), [view.listing, row], () => {
    if (!row) return [];
    return [row.image ? Object.assign(el("img", ""), { src: `${row.image}?whole`, alt: "" }) : el("pre", "", row.preview), el("p", "", row.detail)];
  });
}

/** @param {number} selected */
export function reveal(selected) {
  const element = document.getElementById(`row-${selected}`);
  if (!element || element.parentElement?.querySelector("[role=option]") === element) part("list").scrollTop = 0;
  element?.scrollIntoView({ block: "nearest" });
}

/** A tab in a line sets off what comes before it, such as an event's time. @param {Widget} widget */
function lines(widget) {
  const drawn = widget.lines.map((text) => text.split("\t")).map(([first, ...rest]) => (rest.length > 0 ? el("p", "", el("time", "", first), rest.join(" ")) : el("p", "", first)));
  return el("div", "lines", ...drawn, widget.problem && Object.assign(el("p", "problem", widget.problem), { title: widget.problem }));
}

/**
 * @param {Widget[]} widgets
 * @param {(name: string, action: number) => void} press
 */
export function drawWidgets(widgets, press) {
  const holder = part("widgets");
  fill(holder, widgets.map((widget) => widget.name), () => widgets.map(() => el("section", "widget")));
  widgets.forEach((widget, at) => {
    const card = /** @type {HTMLElement} */ (holder.children[at]);
    Object.assign(card.dataset, { tone: widget.tone, name: widget.name });
    fill(card, widget, () => [
      el("h3", "", icon(widget.name), el("span", "name", widget.title), ...widget.actions.map((action, i) => button("", () => press(widget.name, i), action.label))),
      el("div", "reading", widget.value && el("strong", "", widget.value), lines(widget)),
      ...widget.meters.map(({ label, percent }) => {
        const bar = el("i", "");
        bar.style.width = `${percent}%`;
        return el("div", "meter", label && el("span", "", label), el("b", "", bar), label && el("span", "figure", `${Math.round(percent)}%`));
      }),
    ]);
  });
}
