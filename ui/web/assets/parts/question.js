/** @import {Overview, Question} from "../types.js" */
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { named } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { diff } from "./blocks.js";
import { busy, button, submit } from "./controls.js";

const approvals = { yes: t("Allow"), always: t("Always allow"), no: t("Refuse") };
const risks = {
  reads: t("reads"), "changes files": t("changes files"), "uses the network": t("uses the network"),
  "dangerous: it can do whatever you can": t("dangerous: it can do whatever you can"),
};
const factNames = { Why: t("Why"), In: t("Folder"), Reads: t("Reads"), Writes: t("Writes"), "Always would allow, in this workspace": t("Always allows") };

/** Words an approval's question in the user's language. @param {string} text */
export function approvalTitle(text) {
  const parts = /^Allow (\S+) \((.*)\)\?$/.exec(text);
  return parts ? t("Allow {0} ({1})?", parts[1], named(risks, parts[2])) : text;
}

/** Writes out the characters that would hide or reorder what is being approved. @param {string} text */
const revealed = (text) => text.replace(/\r(?!\n)|[\0-\x08\x0b\x0c\x0e-\x1f\u200b\u202a-\u202e\u2066-\u2069]/g, (c) => `⟨U+${c.charCodeAt(0).toString(16).padStart(4, "0").toUpperCase()}⟩`);

/** What is at stake: the facts that lead it, and then the rest as it is. @param {string} detail */
export function stakes(detail) {
  const lines = revealed(detail).split("\n"), facts = [];
  for (let name; Object.hasOwn(factNames, (name = lines[0]?.split(": ")[0] ?? "")); ) {
    facts.push(h("dt", {}, named(factNames, name)), h("dd", {}, lines.shift()?.slice(name.length + 2)));
  }
  return [facts.length > 0 && h("dl.facts", {}, facts), lines.join("") && diff(lines.join("\n"))];
}

/** @param {Question} question @param {(text: string) => Promise<unknown>} answer */
export function questionCard(question, answer) {
  const isApproval = question.type === "approval", choices = question.choices ?? [];
  const placeholder = isApproval ? t("Reason, if you refuse") : t("Your answer");
  const input = h("input.input", { placeholder, "aria-label": placeholder, value: isApproval ? "" : (question.default ?? "") });
  /** @param {string} choice */
  const reply = (choice) => busy(card, () => answer(isApproval ? `${choice} ${input.value}`.trim() : choice));
  /** @param {string} choice */
  const offer = (choice) => button(named(isApproval ? approvals : { yes: t("Yes"), no: t("No") }, choice), () => reply(choice), {
    look: choice === (isApproval ? "yes" : question.default) ? "primary" : "plain",
  });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    if (!isApproval || input.value.trim()) reply(isApproval ? "no" : input.value);
  };
  /** @type {HTMLFormElement} */
  const card = h("form.question", { onsubmit },
    h("h3", {}, icon(isApproval ? "shield" : "question"), h("span", {}, isApproval ? approvalTitle(question.text) : question.text)),
    question.detail && stakes(question.detail),
    h("div.actions", {}, choices.map(offer), (isApproval || !choices.length) && input, !choices.length && submit(t("Answer"))));
  return card;
}

/** The cards of all that a run waits for, by a key that lasts as long as each does. @param {Overview} run @returns {[string, () => HTMLElement][]} */
export function waitsOf({ run, questions = [], doubts = [] }) {
  /** @param {string} state @param {string} decision */
  const decide = (state, decision) => () => call("POST", `runs/${run}/resume`, { doubts: decision, states: [state] });
  return [
    ...questions.map((q) => /** @type {[string, () => HTMLElement]} */ ([
      `${run} ${q.id}`, () => questionCard(q, (text) => call("POST", `runs/${run}/answer`, { question: q.id, text })),
    ])),
    ...doubts.map((doubt, at) => /** @type {[string, () => HTMLElement]} */ ([
      `${run} ${at} ${doubt.state}`,
      () => h("div.question", {},
        h("h3", {}, icon("warning"), h("span", {}, t("{0} was interrupted, and may or may not have finished", doubt.state))), stakes(doubt.what),
        h("div.actions", {}, button(t("Run it again"), decide(doubt.state, "redo")), button(t("Skip it"), decide(doubt.state, "skip")))),
    ])),
  ];
}

/** Makes a list hold these cards, and leaves alone those that it has, as one may be half answered. @param {HTMLElement} list @param {[string, () => HTMLElement][]} cards */
export function showCards(list, cards) {
  const wanted = new Map(cards);
  for (const card of [...list.children]) if (!wanted.delete(card.getAttribute("data-card") ?? "")) card.remove();
  for (const [key, make] of wanted) list.appendChild(make()).dataset.card = key;
}
