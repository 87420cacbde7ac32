// One playbook: its form, its text and its graph.
/** @import {Fault, Page, Run, Shape, Sheet} from "../types.js" */
import { call, escaped, get, Refusal } from "../lib/api.js";
import { debounced, fill, h, refill } from "../lib/dom.js";
import { onActivity } from "../lib/events.js";
import { moment, named } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { draftOf, keepDraft } from "../lib/preferences.js";
import { button, callout, complain, field, form, header, iconButton, segments, submit, toast } from "../parts/controls.js";
import { confirmLoss } from "../parts/dialog.js";
import { Editor } from "../parts/editor.js";
import { folderButton, workingFolder } from "../parts/folder.js";
import { graph } from "../parts/graph.js";
import { inputFields } from "../parts/inputs.js";
import { letterOf } from "../parts/keyboard.js";
import { runRow } from "../parts/run-actions.js";
import { schedulePlaybook } from "../parts/schedule-form.js";
import { originNames } from "./playbooks.js";

/** @param {Fault} fault @param {Editor} [editor] unless the fault is in another file */
const faultRow = (fault, editor) =>
  h("div.fault", {},
    h("button", { onclick: () => editor?.goTo(fault.line, fault.column) }, icon("failed"), h("code", {}, `${editor ? "" : `${fault.file}:`}${fault.line}:${fault.column}`), h("span", {}, fault.message)),
    editor && fault.fix && button(t("Fix"), () => editor.replaceLine(fault.line, fault.fix ?? ""), { title: fault.fix }));

/** @param {string} name @param {AbortSignal} signal */
function recentRuns(name, signal) {
  const element = h("div.recent");
  const refresh = async () => {
    /** @type {{runs: Run[]}} */
    const { runs } = await get("runs", { playbook: name, limit: "8" }, signal);
    refill(element, runs.length > 0 && [h("h2", {}, t("Recent runs")), h("div.card", {}, runs.map((run) => runRow(run, moment(run.started))))]);
  };
  onActivity(() => refresh().catch(complain), signal);
  refresh().catch(complain);
  return element;
}

/** @param {Page} page */
export async function playbookPage({ root, name, query, signal }) {
  let workspace = await workingFolder();
  const address = () => `playbooks/${escaped(name)}?${new URLSearchParams({ workspace })}`, draftName = `playbook ${name}`;
  /** @type {{text: string, version: string} | null} */
  const draft = JSON.parse(draftOf(draftName) ?? "null");
  /** @type {Sheet} */
  let sheet = await call("GET", address(), undefined, signal).catch((error) => {
    if (draft && error instanceof Refusal && error.status === 404) return { name, description: "", origin: "user", text: "", version: "", shape: {} };
    throw error;
  });
  let version = draft?.version ?? sheet.version, inputs = inputFields([]), shownInputs = "";
  const isChanged = () => editor.input.value !== sheet.text.replace(/\r\n?/g, "\n");
  const reopen = () => (keepDraft(draftName, null), sheet.version ? dispatchEvent(new HashChangeEvent("hashchange")) : (location.hash = "#/playbooks"));

  const check = debounced(250, (latest) =>
    call("POST", `check?${new URLSearchParams({ workspace })}`, { name, text: editor.input.value }, latest).then(showShape, complain));
  const editor = new Editor(draft?.text ?? sheet.text, sheet.origin === "workspace", () => {
    keepDraft(draftName, isChanged() ? JSON.stringify({ text: editor.input.value, version }) : null);
    showActions();
    check();
  });
  async function save() {
    if (!isChanged()) return;
    const text = editor.input.value;
    sheet = await call("PUT", address(), { text, version });
    version = sheet.version;
    keepDraft(draftName, editor.input.value === text ? null : JSON.stringify({ text: editor.input.value, version }));
    showActions();
    toast(t("Saved"));
  }
  async function play() {
    await save();
    /** @type {{run: string}} */
    const { run } = await call("POST", "runs", { playbook: name, workspace, form: inputs.values() });
    location.hash = `#/runs/${run}`;
  }
  const remove = () => confirmLoss(sheet.replaces ? t("Go back to the built-in playbook?") : t("Delete this playbook?"), t("{0} will be deleted for good.", sheet.path ?? ""), t("Delete"), async () => {
    await call("DELETE", address());
    if (!sheet.replaces) sheet.version = "";
    reopen();
  });

  const fields = h("div.form"), folder = h("div"), about = h("div.about"), faults = h("div.faults", { role: "status" }), drawing = h("div.scroller.canvas"), actions = h("div.actions");
  const showFolder = (/** @type {string} */ path) => fill(folder, folderButton((workspace = path), showFolder));
  const runForm = form(play, [fields, field(t("Workspace"), folder)],
    submit(t("Run"), "play"), button(t("Schedule"), () => save().then(() => schedulePlaybook(name, inputs.values())), { icon: "schedule" }));
  /** @type {Record<string, HTMLElement>} */
  const views = {
    run: h("div.scroller", {}, h("div.column.narrow", {}, about, runForm, recentRuns(name, signal))),
    edit: h("div.editing", {},
      sheet.origin === "workspace" && callout("neutral", t("This playbook belongs to the workspace. Change it there, and run ax trust again.")),
      sheet.origin === "built-in" && callout("neutral", t("Saving makes a copy of your own, which takes the place of the built-in one.")), editor.element, faults),
  };
  /** @param {string} view */
  const showView = (view) => {
    for (const [key, element] of Object.entries(views)) element.hidden = key !== view;
    switcher.set(view);
    history.replaceState(null, "", `#/playbooks/${escaped(name)}${view === "edit" ? "?edit" : ""}`);
  };
  const switcher = segments(t("View"), { run: t("Run"), edit: t("Edit") }, "run", showView);

  function showActions() {
    refill(actions,
      isChanged() && [
        button(t("Discard"), () => confirmLoss(t("Discard your changes?"), t("What you have not saved will be lost."), t("Discard"), reopen), { look: "quiet" }),
        button(t("Save"), save, { look: "primary" }),
      ],
      switcher, sheet.origin === "user" && sheet.version && iconButton("trash", t("Delete"), remove));
  }
  /** @param {Shape} shape */
  function showShape(shape) {
    const found = shape.faults ?? [], isOwn = (/** @type {Fault} */ fault) => fault.file === `${name}.yaml`;
    editor.mark(found.filter(isOwn));
    fill(faults, found.length ? found.map((fault) => faultRow(fault, isOwn(fault) ? editor : undefined)) : h("div.sound", {}, icon("succeeded"), t("No problems")));
    fill(about, h("h2", {}, name, h("span.badge", {}, named(originNames, sheet.origin))), shape.description && h("p.muted", {}, shape.description),
      found.length > 0 && callout("failed", t("This playbook has problems, and cannot run until they are fixed."), " ", h("a", { href: `#/playbooks/${escaped(name)}?edit` }, t("Edit"))));
    drawing.classList.toggle("stale", found.length > 0);
    if (found.length) return;
    fill(drawing, graph(shape, (node) => (showView("edit"), editor.goTo(node.line))).element);
    if (shownInputs !== (shownInputs = JSON.stringify(shape.inputs ?? []))) fill(fields, (inputs = inputFields(shape.inputs ?? [], inputs.values())).elements);
  }

  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
    if (letterOf(event) === "s") event.preventDefault(), save().catch(complain);
    if (event.key === "Enter") showView("run"), runForm.requestSubmit();
  }, { signal });
  addEventListener("beforeunload", (event) => isChanged() && event.preventDefault(), { signal });
  if (signal.aborted) return;
  fill(root, h("section.pane", {}, header(name, actions, [t("Playbooks"), "#/playbooks"]),
    h("div.split", {}, Object.values(views), h("aside.side", { "aria-label": t("States") }, drawing))));
  showFolder(workspace);
  showActions();
  showView(query.has("edit") ? "edit" : "run");
  showShape(sheet.shape);
  if (draft) check();
}
