/** @import {Page, Run} from "../types.js" */
import { get } from "../lib/api.js";
import { debounced, fill, h, refill } from "../lib/dom.js";
import { onActivity } from "../lib/events.js";
import { statusNames } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { button, empty, header, load, searchBox, segments } from "../parts/controls.js";
import { runName, runRow } from "../parts/run-actions.js";

/** @param {Page} page */
export function runsPage({ root, query, signal }) {
  const filter = { status: query.get("status") ?? "", q: query.get("q") ?? "" }, body = h("div.scroller");
  /** The last run of each page before this one. */
  let trail = query.getAll("after");

  const refresh = debounced(0, (latest) => load(body, async () => {
    /** @type {{runs: Run[], next?: string}} */
    const { runs, next } = await get("runs", { ...filter, after: trail.at(-1) ?? "" }, AbortSignal.any([signal, latest]));
    const nothing = filter.status || filter.q || trail.length
      ? empty("search", t("Nothing matches"), t("Try another status, or fewer letters."))
      : empty("runs", t("No runs yet"), t("Every run shows here, from a chat, a schedule or the command line."), h("a.button.primary", { href: "#/playbooks" }, t("Choose a playbook")));
    refill(body, runs.length ? runs.map((run) => runRow(run, run.task || runName(run.playbook))) : nothing, (next || trail.length > 0) && h("div.pager", {},
      button(t("Newer"), () => turn(trail.slice(0, -1)), { disabled: !trail.length, "data-key": "newer" }), h("span.meta", {}, t("Page {0}", trail.length + 1)),
      button(t("Older"), () => turn([...trail, next ?? ""]), { disabled: !next, "data-key": "older" })));
  }));
  /** @param {string[]} to @param {Partial<typeof filter>} [change] */
  function turn(to, change) {
    trail = to;
    const pairs = [...Object.entries(Object.assign(filter, change)).filter(([, value]) => value), ...trail.map((id) => ["after", id])];
    history.replaceState(null, "", `#/runs${pairs.length ? "?" : ""}${new URLSearchParams(pairs)}`);
    body.scrollTop = 0;
    refresh();
  }
  fill(root, h("section.pane", {}, header(t("Runs")),
    h("div.filters", {}, searchBox(t("Search by playbook, message or id"), filter.q, (q) => turn([], { q })),
      segments(t("Status"), { "": t("All"), ...statusNames }, filter.status, (status) => turn([], { status }))),
    body));
  onActivity(refresh, signal);
  refresh();
}
