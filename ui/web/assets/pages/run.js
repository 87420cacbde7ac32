// One run: its timeline, what it waits for, and its graph, lit as it moves.
/** @import {Block, Child, Overview, Page, RunUpdate, Shape} from "../types.js" */
import { call, get } from "../lib/api.js";
import { fill, h, refill } from "../lib/dom.js";
import { follow } from "../lib/events.js";
import { baseName, duration, moment } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { fileIcon } from "../lib/icons.js";
import { prose } from "../parts/blocks.js";
import { button, callout, empty, header, load, messageOf, statusBadge } from "../parts/controls.js";
import { graph } from "../parts/graph.js";
import { openPreview } from "../parts/preview.js";
import { showCards, waitsOf } from "../parts/question.js";
import { runName, saveRun, undoRun } from "../parts/run-actions.js";
import { Transcript } from "../parts/transcript.js";

const longestShown = 20_000;

/** @param {unknown} value @returns {value is string} */
const looksLikeFile = (value) => typeof value === "string" && /^[^\n:*?"<>|]{1,200}\.(docx|xlsx|pptx|pdf|hwpx|csv|tsv|md|html|txt|json|png|jpe?g|svg)$/i.test(value.replace(/^\w:/, ""));

/** @param {unknown} value @param {(path: string) => void} preview @returns {Child} */
function shownValue(value, preview) {
  const files = [value].flat();
  if (files.length > 0 && files.length <= 60 && files.every(looksLikeFile)) {
    return h("div.files", {}, files.map((path) => h("button.file", { onclick: () => preview(path) }, fileIcon(path), h("span", {}, path))));
  }
  const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  return h(typeof value === "object" ? "pre" : "span", {}, text.length > longestShown ? `${text.slice(0, longestShown)}…` : text);
}

/** @param {unknown} values @param {(path: string) => void} preview */
const valueRows = (values, preview) =>
  Object.entries(values instanceof Object && !Array.isArray(values) ? values : { value: values })
    .filter(([, value]) => value !== null && value !== undefined).map(([name, value]) => [h("dt", {}, name), h("dd", {}, shownValue(value, preview))]);

/** @param {Overview} overview */
function actionsOf({ run, status, questions, doubts, undone_by }) {
  const post = (/** @type {string} */ action, /** @type {object} */ body = {}) => () => call("POST", `runs/${run}/${action}`, body);
  const canResume = status !== "running" && status !== "succeeded" && !questions && !doubts && !undone_by;
  return [
    status === "running" && button(t("Pause"), post("pause"), { icon: "pause" }),
    (status === "running" || status === "waiting" || status === "interrupted") && button(t("Cancel run"), post("cancel"), { icon: "stop" }),
    status !== "running" && button(t("Undo"), () => undoRun(run), { icon: "undo" }),
    status === "succeeded" && button(t("Save as playbook"), () => saveRun(run), { icon: "save" }),
    canResume && status === "failed" && button(t("Resume with my edits"), post("resume", { reload: true }), { title: t("Takes the playbook as it is now") }),
    canResume && button(t("Resume"), post("resume"), { icon: "play", look: "primary" }),
  ];
}

/** @param {Overview} overview @param {Block[] | undefined} answer a model's text among the outputs @param {(path: string) => void} preview */
function endingOf({ error, outputs, paused, until, undone_by, status }, answer, preview) {
  const rows = valueRows(answer ? Object.assign({}, outputs, { text: null, conversation: null }) : outputs, preview);
  return [
    error && callout("failed", h("b", { title: error.where }, [error.state, baseName(error.where ?? "")].filter(Boolean).join(" · ")), error.message),
    paused && callout("waiting", t("This run is paused.")),
    until && callout("neutral", t("It goes on by itself at {0}.", moment(until))),
    status === "interrupted" && callout("waiting", t("The program stopped before this run had ended. Resuming repeats no finished step.")),
    undone_by && callout("neutral", h("a", { href: `#/runs/${undone_by}` }, t("This run has been undone."))),
    (answer || rows.length > 0) && h("section.card.outputs", {}, h("h2", {}, t("Result")), answer && prose(answer), h("dl.facts", {}, rows)),
  ];
}

/** @param {Page} page */
export function runPage({ root, name, signal }) {
  /** @type {Record<string, string>} */
  let states = {};
  let workspace = "", light = (/** @type {Record<string, string>} */ _) => {};
  const path = `runs/${encodeURIComponent(name)}`, preview = (/** @type {string} */ file) => openPreview(root, path, workspace, file);
  const title = h("span.titled"), actions = h("div.actions"), waits = h("div.requests"), ending = h("div.ending"), facts = h("dl.facts"), drawing = h("div.scroller.canvas");
  const transcript = new Transcript({ preview }, signal, [waits, ending]);
  const pane = h("section.pane.run", {}, header(title, actions, [t("Runs"), "#/runs"]),
    h("div.split", {}, transcript.element, h("aside.side", { "aria-label": t("States") }, facts, drawing)));

  /** @param {Overview} run @param {Block[]} [answer] */
  function showOverview(run, answer) {
    workspace = run.workspace;
    pane.dataset.status = run.status;
    fill(title, h("span", {}, run.task || runName(run.playbook)), statusBadge(run.status));
    refill(actions, actionsOf(run));
    showCards(waits, waitsOf(run));
    fill(ending, endingOf(run, answer, preview));
    fill(facts, [[t("Started"), moment(run.started)], [t("Took"), run.status !== "running" && duration(run.elapsed)], [t("Workspace"), h("span", { title: run.workspace }, baseName(run.workspace))], ["ID", run.run]]
      .map(([label, text]) => text && [h("dt", {}, label), h("dd", {}, text)]), valueRows(run.inputs, preview));
  }
  const drawGraph = () => load(drawing, async () => {
    /** @type {Shape} */
    const shape = await get(`${path}/graph`, {}, signal), drawn = graph(shape);
    fill(drawing, drawn.element);
    (light = drawn.light)(states);
  });

  follow({
    query: { run: name },
    hear(/** @type {RunUpdate} */ update, isFirst) {
      if (!pane.isConnected) fill(root, pane);
      if (isFirst) transcript.clear();
      if (isFirst || (update.overview?.status === "running" && pane.dataset.status === "failed")) drawGraph();
      if (update.overview) showOverview(update.overview, update.answer);
      transcript.update(update.entries);
      light((states = update.states));
    },
    fail: (error) => fill(root, h("section.pane", {}, header(name, [], [t("Runs"), "#/runs"]), empty("runs", t("This run cannot be opened"), messageOf(error)))),
  }, signal);
}
