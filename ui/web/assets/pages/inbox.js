/** @import {Overview, Page} from "../types.js" */
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { onActivity } from "../lib/events.js";
import { baseName, fromNow } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { empty, header, load } from "../parts/controls.js";
import { showCards, waitsOf } from "../parts/question.js";
import { runName } from "../parts/run-actions.js";

/** @param {Overview} run @param {HTMLElement} card */
const withOrigin = (run, card) =>
  h("article.request", {},
    h("a.origin", { href: `#/runs/${run.run}` }, h("b", {}, run.task || runName(run.playbook)),
      h("span.detail", {}, `${baseName(run.workspace)} · ${fromNow(run.started)}`), h("span.meta", {}, t("Timeline")), icon("chevron")),
    card);

/** @param {Page} page */
export function inboxPage({ root, signal }) {
  const body = h("div.scroller"), list = h("div.column.requests");
  fill(root, h("section.pane", {}, header(t("Inbox")), body));
  const refresh = () => load(body, async () => {
    /** @type {Overview[]} */
    const runs = await get("inbox", {}, signal);
    showCards(list, runs.flatMap((run) => waitsOf(run).map(([key, make]) => /** @type {[string, () => HTMLElement]} */ ([key, () => withOrigin(run, make())]))));
    if (!runs.length) fill(body, empty("inbox", t("Nothing needs you"), t("When a run asks a question or wants an approval, it waits for you here.")));
    else if (!list.isConnected) fill(body, list);
  });
  onActivity(refresh, signal);
  refresh();
}
