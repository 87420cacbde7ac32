// How each kind of entry in a chat or a run's timeline looks.
/** @import {Child, Entry} from "../types.js" */
import { fill, h } from "../lib/dom.js";
import { baseName, duration, lines, named } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { fileIcon, icon } from "../lib/icons.js";
import { diff, diffSize, prose } from "./blocks.js";
import { button, callout, copy, iconButton, statusBadge } from "./controls.js";
import { approvalTitle, questionCard, stakes } from "./question.js";
import { saveRun, undoRun } from "./run-actions.js";

/**
 * @typedef {object} Setting
 * @property {(path: string) => void} preview
 * @property {(entry: number, text: string) => Promise<unknown>} [answer]
 * @property {Map<number, boolean>} unfolded what the user has opened or closed, by entry
 */

const verdicts = { passed: t("Passed"), found: t("Found problems"), repaired: t("Repaired") };

/** Marks work that is not the agent's own. @param {Entry} entry */
const byline = ({ by }) => by && h("span.badge", {}, named({ reviewer: t("Reviewer"), helper: t("Helper") }, by));

/** @param {string | undefined} status @param {string} picture */
const lead = (status, picture) => h(`span.mark.${status || "done"}`, {}, icon(status === "running" || status === "failed" ? status : status === "skipped" ? "cancelled" : picture));

/** A line that unfolds. Its body is built only then. @param {Entry} entry @param {Setting} setting @param {Child} line @param {"" | false | undefined | (() => Child)} body */
function step(entry, { unfolded }, line, body, isOpen = false) {
  const elapsed = h("span.elapsed", {}, duration(entry.elapsed));
  if (!body) return h("div.step", {}, h("div.line", {}, line, elapsed));
  const content = h("div.body"), open = unfolded.get(entry.id) ?? isOpen;
  const onclick = () => (unfolded.set(entry.id, !element.open), fill(content, body()));
  /** @type {HTMLDetailsElement} */
  const element = h("details.step", { open }, h("summary.line", { onclick }, line, icon("chevron"), elapsed), content);
  if (open) fill(content, body());
  return element;
}

/** @param {string[] | undefined} files @param {Setting} setting */
const fileChips = (files, { preview }) =>
  !!files?.length && h("div.files", {}, files.slice(0, 60).map((path) => h("button.file", { title: path, onclick: () => preview(path) }, fileIcon(path), h("span", {}, baseName(path)))),
    files.length > 60 && h("span.muted", {}, t("and {0} more", files.length - 60)));

/** @param {Entry} entry @param {Setting} setting */
function work(entry, setting) {
  const { status, title, detail = "", text, diff: change, files, done = 0, total } = entry;
  const line = [
    lead(status, entry.kind === "call" ? "tool" : "succeeded"), byline(entry), h("b", {}, title), h("span.detail", {}, detail),
    !!total && h("span.tally", {}, `${done} / ${total}`), change && diffSize(change),
  ];
  const isLong = detail.length > 70;
  const body = () => [isLong && h("pre", {}, detail), text && h("pre.output", { tabindex: 0 }, h("span", {}, text)), change && diff(change), fileChips(files, setting)];
  return step(entry, setting, line, Boolean(text || change || files?.length || isLong) && body, status === "failed" || status === "running" || (!!change && change.length < 1500));
}

/** @param {Entry} entry @param {Setting} setting */
function modelCall(entry, setting) {
  const label = entry.kind === "reply" || !entry.text ? entry.title : entry.status === "running" ? t("Thinking") : t("Thought");
  return step(entry, setting, [lead(entry.status, "spark"), byline(entry), h("b", {}, label), h("span.detail", {}, entry.detail)], entry.text && (() => prose(entry.blocks)));
}

/** @type {Record<string, (entry: Entry, setting: Setting) => HTMLElement>} */
const kinds = {
  call: work,
  step: work,
  thinking: modelCall,
  said: ({ text, status }) => h("div.said", {}, h("p", {}, text), status && h("small", {}, status === "running" ? t("Will be read at the next step") : t("Not read"))),
  reply: (entry, setting) =>
    !entry.text?.trim() ? modelCall(entry, setting) : h("div.reply", {}, prose(entry.blocks),
      h("footer", {}, iconButton("copy", t("Copy"), () => copy(entry.text ?? "")), [entry.title, entry.detail, duration(entry.elapsed)].filter(Boolean).join(" · "))),
  note: ({ blocks }) => h("div.note", {}, prose(blocks)),
  problem: ({ text }) => callout("failed", text),
  plan: ({ text = "", detail: current = "", done = 0, total = 0 }) => {
    const steps = lines(text).map((line) => line.replace(/^\d+\. /, "")), reached = current ? steps.indexOf(current.trim()) : steps.length;
    return h("div.plan", {}, h("h3", {}, icon("plan"), t("Plan"), h("span.tally", {}, `${done} / ${total}`)),
      h("ol", {}, steps.map((name, at) => h(at < reached ? "li.done" : "li", {}, icon(at < reached ? "succeeded" : "ring"), name))));
  },
  gate: (entry, setting) => {
    const tone = entry.status === "found" ? "waiting" : "succeeded";
    const line = [h(`span.mark.${tone}`, {}, icon(entry.status === "found" ? "warning" : "verified")), h("b", {}, entry.title), h(`span.badge.${tone}`, {}, named(verdicts, entry.status))];
    return step(entry, setting, line, entry.text && (() => h("pre", {}, entry.text)), entry.status === "found");
  },
  question: (entry, setting) => {
    const { id, title = "", detail, choices, approval, status, text = "" } = entry, { answer } = setting;
    if (status === "waiting" && answer) return questionCard({ text: title, detail, choices, default: entry.default, type: approval ? "approval" : "" }, (given) => answer(id, given));
    const outcome = status !== "done" ? t("Not answered") : approval ? named({ yes: t("Allowed"), always: t("Always allowed"), no: t("Refused") }, text) : text;
    const line = [lead("", approval ? "shield" : "question"), h("span.asked", {}, approval ? approvalTitle(title) : title), h("span.badge", {}, outcome)];
    return step(entry, setting, line, detail && (() => stakes(detail)));
  },
  outcome: ({ status = "", files, run = "", elapsed }, setting) =>
    h("div.outcome", {}, fileChips(files, setting),
      h("footer", {}, statusBadge(status), h("a.button.quiet", { href: `#/runs/${run}` }, icon("runs"), h("span", {}, duration(elapsed) || t("Timeline"))),
        !!files?.length && [
          button(t("Undo"), () => undoRun(run), { icon: "undo", look: "quiet" }),
          status === "succeeded" && button(t("Save as playbook"), () => saveRun(run), { icon: "save", look: "quiet" }),
        ])),
};

/** @param {Entry} entry @param {Setting} setting */
export const drawEntry = (entry, setting) => (kinds[entry.kind] ?? work)(entry, setting);
