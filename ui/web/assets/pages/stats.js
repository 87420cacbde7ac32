/** @import {Child, Page, RunCount, Stats, Tally} from "../types.js" */
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { compact, count, day, duration, percent } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { empty, header, load } from "../parts/controls.js";
import { runName } from "../parts/run-actions.js";

/** @template T @param {T[]} items @param {(item: T) => number | undefined} amount */
const sum = (items, amount) => items.reduce((total, item) => total + (amount(item) ?? 0), 0);

const outcomes = { succeeded: t("Succeeded"), failed: t("Failed"), other: t("Other") };
const verdicts = { succeeded: t("Passed"), accented: t("Repaired"), failed: t("Not repaired") };

/** @param {RunCount[]} counts @returns {Record<string, number>} */
const byOutcome = (counts) =>
  Object.fromEntries(Object.keys(outcomes).map((key) => [key, sum(counts, (c) => ((c.status in outcomes ? c.status : "other") === key ? c.runs : 0))]));

/** @param {Record<string, number>} parts @param {Record<string, string>} names */
const inWords = (parts, names) => Object.entries(parts).map(([key, amount]) => `${names[key]} ${count(amount)}`).join(", ");

/** @param {Record<string, number>} parts by tone @param {number} whole @param {string} label */
const bar = (parts, whole, label) =>
  h("div.bar", { role: "img", title: label, "aria-label": label }, Object.entries(parts).map(([tone, amount]) => amount > 0 && h(`i.${tone}`, { style: { "--part": amount / whole } })));

/** @param {string} title @param {Record<string, string>} legend @param {Child} content */
const chart = (title, legend, content) =>
  h("section.card.chart", {}, h("header", {}, h("h2", {}, title), Object.entries(legend).map(([tone, name]) => h(`span.legend.${tone}`, {}, name))), content);

/** @param {Stats} stats */
function daily({ days, counts }) {
  const columns = Array.from({ length: days }, (_, at) => {
    const date = new Date(new Date().setDate(new Date().getDate() - days + 1 + at)), key = date.toLocaleDateString("sv"); // Swedish writes 2026-03-01
    return { date, parts: byOutcome(counts.filter((c) => c.day === key)) };
  });
  const most = Math.max(2, ...columns.map(({ parts }) => sum(Object.values(parts), Number))), step = 2 * 10 ** Math.floor(Math.log10(most / 2)), top = Math.ceil(most / step) * step;
  return h("div.daily", {},
    h("div.scale", {}, [top, top / 2, 0].map((mark) => h("span", {}, compact(mark)))),
    h("div.bars", {}, columns.map(({ date, parts }) => bar(parts, top, `${day(date)}: ${inWords(parts, outcomes)}`))),
    h("div.dates", {}, [0, days >> 1, days - 1].map((at) => h("span", {}, day(columns[at].date)))));
}

/** @param {{name: string, parts: Record<string, number>, figure: string}[]} rows @param {Record<string, string>} names */
function ranking(rows, names) {
  const total = (/** @type {typeof rows[0]} */ row) => sum(Object.values(row.parts), Number), top = rows.toSorted((a, b) => total(b) - total(a)).slice(0, 10);
  if (!top.length) return h("p.hint", {}, t("Nothing yet"));
  return h("div.ranking", {}, top.map((row) => [h("span", { title: row.name }, row.name), bar(row.parts, total(top[0]), inWords(row.parts, names)), h("span.meta", {}, row.figure)]));
}

/** @param {Tally} tally */
function gateRow({ model, gate, checked = 0, found = 0, fixed = 0 }) {
  const parts = { succeeded: checked - found, accented: fixed, failed: found - fixed };
  return { name: [gate, model].filter(Boolean).join(" · "), parts, figure: t("{0} at first try", percent((checked - found) / (checked || 1))) };
}

/** @param {Stats} stats */
function charts(stats) {
  const { counts, tallies } = stats, models = tallies.filter((tally) => !tally.gate), gates = tallies.filter((tally) => tally.gate);
  const { succeeded, failed, other } = byOutcome(counts), cost = sum(models, (m) => m.cost), period = t("last {0} days", stats.days);
  const figures = [
    [t("Runs"), count(succeeded + failed + other), period],
    [t("Success rate"), succeeded + failed ? percent(succeeded / (succeeded + failed)) : "–", period],
    [t("Tokens"), compact(sum(models, (m) => m.tokens)), cost ? t("cost {0} in all", count(cost)) : t("in all")],
    [t("Caught by gates"), count(sum(gates, (g) => g.found)), t("{0} repaired", count(sum(gates, (g) => g.fixed)))],
  ];
  const playbooks = [...new Set(counts.map((c) => c.playbook))].map((name) => {
    const own = counts.filter((c) => c.playbook === name), runs = sum(own, (c) => c.runs);
    return { name: runName(name), parts: byOutcome(own), figure: [count(runs), duration(sum(own, (c) => c.elapsed) / runs)].filter(Boolean).join(" · ") };
  });
  const used = models.map(({ model, tokens = 0, turns = 0 }) => ({ name: model, parts: { accented: tokens }, figure: `${compact(tokens)} · ${t("{0} calls", count(turns))}` }));
  return h("div.column.broad.charts", {},
    h("div.figures", {}, figures.map(([label, figure, note]) => h("div.card", {}, h("span.label", {}, label), h("strong", {}, figure), h("span.meta", {}, note)))),
    chart(t("Runs a day"), outcomes, daily(stats)),
    h("div.pair", {}, chart(t("Playbooks, with their mean time"), {}, ranking(playbooks, outcomes)), chart(t("Tokens by model"), {}, ranking(used, { accented: t("Tokens") }))),
    chart(t("Gates"), verdicts, ranking(gates.map(gateRow), verdicts)));
}

/** @param {Page} page */
export function statsPage({ root, signal }) {
  const body = h("div.scroller");
  fill(root, h("section.pane", {}, header(t("Statistics")), body));
  load(body, async () => {
    /** @type {Stats} */
    const stats = await get("stats", {}, signal);
    fill(body, stats.counts.length + stats.tallies.length ? charts(stats) : empty("stats", t("No figures yet"), t("After your first runs, this shows how they went, and what the gates caught.")));
  });
}
