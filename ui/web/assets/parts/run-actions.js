/** @import {Run, Undone} from "../types.js" */
import { call, escaped, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { baseName, duration, fromNow, moment } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { keepDraft } from "../lib/preferences.js";
import { callout, field, statusMark, toast } from "./controls.js";
import { ask, dialog } from "./dialog.js";
import { approvalTitle } from "./question.js";

/** Every message of a chat is a run of the playbook "do". @param {string} playbook */
export const runName = (playbook) => (playbook === "do" ? t("Chat message") : playbook);

/** @param {Run} run @param {string} title */
export const runRow = (run, title) =>
  h("a.row", { href: `#/runs/${run.run}` }, statusMark(run.status), h("b", {}, title),
    h("span.detail", {}, approvalTitle(run.note ?? "")), h("span.meta.wide.folder", { title: run.workspace }, baseName(run.workspace)),
    h("span.meta.wide.length", {}, duration(run.elapsed)), h("time.meta.when", { title: moment(run.started) }, fromNow(run.started)));

/** @param {string} title @param {string[]} items */
const listed = (title, items) => items.length > 0 && h("div.field", {}, h("span.label", {}, `${title} · ${items.length}`), h("pre.listing", { tabindex: 0 }, items.join("\n")));

/** @param {{path: string, reason: string}[]} paths */
const reasons = (paths) => paths.map(({ path, reason }) => `${path}: ${reason}`);

/** Shows what an undo would do, and then does it. @param {string} run */
export async function undoRun(run) {
  /** @type {Undone} */
  const plan = await call("POST", `runs/${run}/undo`, { dry_run: true });
  const unknown = listed(t("These commands may have done more than undo can know"), plan.commands);
  if (plan.restored.length + plan.removed.length + plan.spared.length === 0) return dialog(t("There is nothing to undo"), h("p.muted", {}, t("No file is as this run left it.")), unknown);
  const force = h("input", { type: "checkbox" });
  const fields = [
    listed(t("Will be restored"), plan.restored), listed(t("Will be removed"), plan.removed), listed(t("Will be left alone"), reasons(plan.spared)), unknown,
    plan.spared.length > 0 && h("label.check", {}, force, t("Put back even the files that were changed since")),
  ];
  return ask(t("Undo this run?"), fields, t("Undo"), async () => {
    /** @type {Undone} */
    const done = await call("POST", `runs/${run}/undo`, { force: force.checked });
    if (done.failed.length) throw new Error(reasons(done.failed).join("\n"));
    toast(t("Files put back: {0}", done.restored.length + done.removed.length));
  });
}

/** Asks for a new playbook's name, and opens the text that make gives in the editor. @param {string} title @param {string} hint @param {(name: string) => Promise<{text: string, notes?: string[]}>} make */
export function startPlaybook(title, hint, make) {
  const name = h("input.input", { required: true, pattern: "[\\p{L}\\p{N}_][\\p{L}\\p{N}_\\-]*", placeholder: "weekly-report", autocomplete: "off" });
  return ask(title, [h("p.muted", {}, hint), field(t("Name"), name, t("Letters, digits, - and _. It also becomes a slash command."))], t("Continue"), async () => {
    if (await get(`playbooks/${escaped(name.value)}`).catch(() => undefined)) throw new Error(t("There is already a playbook called {0}.", name.value));
    const { text, notes = [] } = await make(name.value);
    keepDraft(`playbook ${name.value}`, JSON.stringify({ text, version: "" }));
    if (notes.length) addEventListener("hashchange", () => dialog(t("Before you save"), notes.map((note) => callout("neutral", note))), { once: true });
    location.hash = `#/playbooks/${escaped(name.value)}?edit`;
  });
}

/** @param {string} run */
export const saveRun = (run) =>
  startPlaybook(t("Save as playbook"), t("The steps of this run become a playbook that you can edit, play again and schedule."), (name) => get(`runs/${run}/playbook`, { name }));
