/** @import {Listed, Page} from "../types.js" */
import { escaped, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { button, empty, header, searchBox } from "../parts/controls.js";
import { folderButton, workingFolder } from "../parts/folder.js";
import { startPlaybook } from "../parts/run-actions.js";

export const originNames = { user: t("Yours"), workspace: t("From this workspace"), "built-in": t("Built in") };

/** @param {string} name */
const starter = (name) => `name: ${JSON.stringify(name)}
description: ${t("Finds files in a folder")}
inputs:
  pattern: {type: string, default: "*"}
states:
  find:
    tool: glob
    with:
      pattern: \${{ inputs.pattern }}
outputs:
  found: \${{ states.find }}
`;

const create = () => startPlaybook(t("New playbook"), t("A playbook is a list of steps: commands, tools and agents."), async (name) => ({ text: starter(name) }));

/** @param {Listed} playbook */
const row = ({ name, description }) => h("a.row", { href: `#/playbooks/${escaped(name)}` }, icon("playbook"), h("b", {}, name), h("span.detail", {}, description));

/** @param {Page} page */
export async function playbooksPage(page) {
  const workspace = await workingFolder(), body = h("div.scroller");
  /** @type {Listed[]} */
  const all = await get("playbooks", { workspace }, page.signal);
  /** @param {string} words */
  const show = (words) => {
    const found = all.filter((one) => `${one.name} ${one.description}`.toLowerCase().includes(words.toLowerCase()));
    fill(body,
      !words && !all.some((one) => one.path) && h("div.invitation", {},
        empty("playbook", t("You have no playbooks yet"), t("Do the work once in a chat and save it, or write one yourself."),
          h("a.button.plain", { href: "#/chat" }, t("Start a chat")), button(t("New playbook"), create, { look: "primary" }))),
      Object.entries(originNames).map(([origin, name]) => {
        const group = found.filter((one) => one.origin === origin);
        return group.length > 0 && [h("h2.group", {}, name, h("span", {}, group.length)), group.map(row)];
      }),
      !found.length && empty("search", t("Nothing matches"), words));
  };
  fill(page.root, h("section.pane", {},
    header(t("Playbooks"), button(t("New playbook"), create, { icon: "plus", look: "primary" })),
    h("div.filters", {}, searchBox(t("Search playbooks"), "", show), folderButton(workspace, () => playbooksPage(page))), body));
  show("");
}
