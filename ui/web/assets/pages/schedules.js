/** @import {Page, Schedule} from "../types.js" */
import { call, get } from "../lib/api.js";
import { fill, h, refill } from "../lib/dom.js";
import { onActivity } from "../lib/events.js";
import { baseName, fromNow, moment, named } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { button, callout, empty, header, iconButton, load, statusMark } from "../parts/controls.js";
import { confirmLoss } from "../parts/dialog.js";
import { describeCron, schedulePlaybook } from "../parts/schedule-form.js";

/** @param {Schedule} schedule */
function trigger({ kind, spec, timezone }) {
  const zone = timezone && timezone !== Intl.DateTimeFormat().resolvedOptions().timeZone ? ` (${timezone})` : "";
  return named({ schedule: describeCron(spec) + zone, watch: t("When {0} arrives", spec), webhook: `POST /hooks/${spec}`, hotkey: spec }, kind);
}

/** @param {Schedule} schedule @param {() => unknown} refresh */
function scheduleRow(schedule, refresh) {
  const { id, playbook, plan: { workspace }, kind, paused = false, next, last, problem } = schedule;
  const remove = () => confirmLoss(t("Remove this schedule?"), t("{0} will no longer run by itself. The playbook stays.", playbook), t("Remove"), () => call("DELETE", `schedules/${id}`).then(refresh));
  return h(paused ? "article.schedule.paused" : "article.schedule", {},
    h("span.emblem", {}, icon({ watch: "folder", webhook: "globe", hotkey: "keyboard" }[kind] ?? "schedule")),
    h("div.what", {}, h("b", {}, playbook), h("span.detail", { title: workspace }, `${trigger(schedule)} · ${baseName(workspace)}`)),
    h("div.when.wide", {}, h("span.label", {}, t("Last run")), last ? h("a", { href: `#/runs/${last.run}` }, statusMark(last.status), fromNow(last.started)) : "–"),
    h("div.when", {}, h("span.label", {}, t("Next run")), paused ? t("Paused") : next?.length ? h("time", { title: next.map(moment).join("\n") }, moment(next[0])) : "–"),
    button("", () => call("PATCH", `schedules/${id}`, { paused: !paused }).then(refresh), { look: "switch", role: "switch", "aria-checked": !paused, "aria-label": t("Active"), "data-key": id }),
    iconButton("trash", t("Remove"), remove),
    problem && callout("failed", problem));
}

/** @param {Page} page */
export function schedulesPage({ root, signal }) {
  const body = h("div.scroller"), add = () => schedulePlaybook(undefined, undefined, refresh);
  /** @returns {Promise<void>} */
  const refresh = () => load(body, async () => {
    /** @type {Schedule[]} */
    const all = await get("schedules", {}, signal);
    refill(body, all.length ? all.map((schedule) => scheduleRow(schedule, refresh))
      : empty("schedule", t("Nothing is scheduled"), t("Let a playbook run by itself, every morning or when a file arrives. A run missed during sleep is made up."), button(t("Schedule a playbook"), add, { look: "primary" })));
  });
  fill(root, h("section.pane", {}, header(t("Schedules"), button(t("New schedule"), add, { icon: "plus", look: "primary" })), body));
  onActivity(refresh, signal);
  refresh();
}
