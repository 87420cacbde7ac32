/** @import {Listed, Sheet} from "../types.js" */
import { call, escaped, get } from "../lib/api.js";
import { debounced, fill, h } from "../lib/dom.js";
import { moment, weekday } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { callout, field, isAbort, load, messageOf, select } from "./controls.js";
import { ask } from "./dialog.js";
import { folderButton, workingFolder } from "./folder.js";
import { inputFields } from "./inputs.js";

/** @param {number} number as in cron, from Sunday */
const dayName = (number) => weekday(new Date(2023, 0, 1 + number));

/** Words the cron lines that the form makes, and leaves others as they are. @param {string} cron */
export function describeCron(cron) {
  const [, minute, hour, date, days] = /^(\d+) (\d+|\*) (\d+|\*) \* (\d|1-5|\*)$/.exec(cron) ?? [];
  if (!minute || (date !== "*" && days !== "*")) return cron;
  if (hour === "*") return date + days === "**" ? t("Every hour at minute {0}", minute) : cron;
  const time = `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;
  if (date !== "*") return t("Day {0} of each month at {1}", date, time);
  if (days === "*") return t("Every day at {0}", time);
  return days === "1-5" ? t("Weekdays at {0}", time) : t("Every {0} at {1}", dayName(Number(days)), time);
}

function whenFields() {
  const repeat = select({ weekdays: t("Weekdays"), daily: t("Every day"), weekly: t("Every week"), monthly: t("Every month"), hourly: t("Every hour"), cron: t("Cron line"), own: t("The playbook's own triggers") }, "weekdays", { name: "repeat" });
  const day = select([1, 2, 3, 4, 5, 6, 0].map((n) => /** @type {[string, string]} */ ([String(n), dayName(n)])), "1");
  const date = h("input.input", { type: "number", min: 1, max: 31, value: "1", required: true });
  const time = h("input.input", { type: "time", value: "09:00", required: true });
  const line = h("input.input.mono", { value: "0 9 * * 1-5", name: "cron", required: true });
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone, upcoming = h("div.upcoming");
  const cron = () => {
    const [hour, minute] = time.value.split(":").map(Number), at = `${minute} ${hour}`;
    return { weekdays: `${at} * * 1-5`, daily: `${at} * * *`, weekly: `${at} * * ${day.value}`, monthly: `${at} ${date.value} * *`, hourly: "0 * * * *", cron: line.value }[repeat.value] ?? "";
  };
  /** @type {[HTMLElement, string[]][]} */
  const shownFor = [[field(t("Day"), day), ["weekly"]], [field(t("Day"), date), ["monthly"]], [field(t("Time"), time), ["weekdays", "daily", "weekly", "monthly"]], [field(t("Cron line"), line), ["cron"]]];
  const foresee = debounced(120, async (signal) => {
    if (!cron()) return fill(upcoming);
    try {
      /** @type {string[]} */
      const times = await get("schedules/upcoming", { cron: cron(), timezone: zone }, signal);
      fill(upcoming, h("span.label", {}, `${t("Next runs")} · ${zone}`), times.map((next) => h("time", {}, moment(next))));
    } catch (error) {
      if (!isAbort(error)) fill(upcoming, callout("waiting", messageOf(error)));
    }
  });
  const row = h("div.inline");
  const changed = () => {
    while (row.children[1]) row.children[1].remove();
    row.append(...shownFor.filter(([, repeats]) => repeats.includes(repeat.value)).map(([element]) => element));
  };
  row.append(field(t("Repeat"), repeat));
  row.addEventListener("input", foresee);
  repeat.addEventListener("input", changed);
  changed();
  foresee();
  return { elements: [row, upcoming], values: () => ({ cron: cron(), timezone: cron() && zone }) };
}

/** @param {string} [name] of the playbook @param {Record<string, string>} [typed] its inputs @param {() => unknown} [added] */
export async function schedulePlaybook(name, typed, added = () => (location.hash = "#/schedules")) {
  let workspace = await workingFolder(), inputs = inputFields([]);
  const playbook = select({}, "", { name: "playbook", required: true, onchange: () => showInputs() }), form = h("div.form"), folder = h("div"), when = whenFields();
  const showInputs = () => load(form, async () => {
    /** @type {Sheet | undefined} */
    const sheet = playbook.value ? await get(`playbooks/${escaped(playbook.value)}`, { workspace }) : undefined;
    inputs = inputFields(sheet?.shape.inputs ?? [], typed);
    fill(form, inputs.elements, !sheet && callout("neutral", t("You have no playbooks yet")));
  });
  /** @param {string} path */
  const showFolder = async (path) => {
    /** @type {Listed[]} */
    const listed = await get("playbooks", { workspace: (workspace = path) }), chosen = playbook.value || name;
    fill(playbook, listed.filter((one) => one.path || one.name === name).map((one) => h("option", { value: one.name, selected: one.name === chosen }, one.name)));
    fill(folder, folderButton(path, showFolder));
    await showInputs();
  };
  await showFolder(workspace);
  const fields = [h("div.inline", {}, field(t("Playbook"), playbook), field(t("Workspace"), folder)), form, when.elements];
  ask(t("Schedule a playbook"), fields, t("Add schedule"), async () => {
    await call("POST", "schedules", { playbook: playbook.value, workspace, form: inputs.values(), ...when.values() });
    await added();
  });
}
