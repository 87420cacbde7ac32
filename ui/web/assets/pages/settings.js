/** @import {Child, Diagnosis, Page, Provider, Settings} from "../types.js" */
import { call, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { lines, permissionNames } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { button, callout, field, form, header, iconButton, load, select, statusMark, submit, toast } from "../parts/controls.js";
import { ask, confirmLoss } from "../parts/dialog.js";
import { workingFolder } from "../parts/folder.js";
import { languagePicker, themePicker } from "./appearance.js";

/** @typedef {(changes: Record<string, unknown>) => Promise<void>} Change */

/** @param {string} title @param {string} text @param {Child[]} content */
const section = (title, text, ...content) => h("section.setting", {}, h("h2", {}, title), text && h("p.muted", {}, text), content);

/** @param {string[] | undefined} items @param {string} [placeholder] @param {boolean} [disabled] */
const listBox = (items = [], placeholder, disabled) => h("textarea.input.mono", { value: items.join("\n"), rows: 3, placeholder, disabled, spellcheck: "false" });

/** @param {HTMLTextAreaElement} box */
const listOf = (box) => (box.value.trim() ? lines(box.value) : null);

/** @param {string} name @param {[value: string, title: string, text: string, disabled: boolean][]} options @param {string} chosen */
function radioCards(name, options, chosen) {
  const element = h("div.card.options", { role: "radiogroup" }, options.map(([value, title, text, disabled]) =>
    h("label", {}, h("input", { type: "radio", name, value, checked: value === chosen, disabled }), h("b", {}, title), h("span.muted", {}, text))));
  /** Gives nothing unless the choice has changed, as the one shown may be the administrator's. */
  const change = () => {
    const value = [...element.querySelectorAll("input")].find((input) => input.checked)?.value;
    return value === chosen ? {} : { [name]: value };
  };
  return { element, change };
}

const pinned = () => h("p.pinned", {}, icon("lock"), t("Your administrator has set limits here."));

/** @param {Change} change @param {Provider[]} all @param {Provider} [old] */
function editProvider(change, all, old) {
  const name = h("input.input", { value: old?.name ?? "", required: true, disabled: !!old, pattern: "[\\w\\-]+", placeholder: "gpu" });
  const kind = select({ ollama: "Ollama", vllm: t("vLLM, or one like it"), openai: "OpenAI", claude: "Claude", gemini: "Gemini" }, old?.kind ?? "vllm");
  const url = h("input.input", { value: old?.url ?? "", placeholder: "http://127.0.0.1:8000/v1" });
  const key = h("input.input", { type: "password", autocomplete: "off", placeholder: old?.has_key ? t("Stored. Leave this empty to keep it") : "" });
  const fields = [h("div.inline", {}, field(t("Name"), name), field(t("Kind"), kind)), field(t("Address"), url), field(t("API key"), key, t("Sent to this server only, and never shown again."))];
  ask(old ? old.name : t("Add a server"), fields, t("Save"), () => {
    if (!old && all.some((other) => other.name === name.value)) throw new Error(t("There is already a server called {0}.", name.value));
    const at = `providers.${name.value}`;
    return change({ [`${at}.kind`]: kind.value, [`${at}.url`]: url.value === (old?.url ?? "") ? undefined : url.value.trim() || null, [`${at}.api_key`]: key.value.trim() || undefined });
  });
}

/** @param {Settings} settings @param {Change} change */
function models({ model, providers }, change) {
  const name = h("input.input.mono", { value: model, name: "model", placeholder: "ollama/qwen3:8b" }), findings = h("div.card.findings");
  const diagnose = async () => {
    /** @type {Diagnosis[]} */
    const found = await get("doctor", { workspace: await workingFolder() });
    fill(findings, found.map(({ subject, detail, ok }) => h("div", {}, statusMark(ok ? "succeeded" : "failed"), h("b", {}, subject), h("span.muted", {}, detail))));
  };
  /** @param {Provider} provider */
  const row = (provider) => h("div.row", {}, icon("spark"), h("b", {}, provider.name), h("span.detail", {}, [provider.kind, provider.url].filter(Boolean).join(" · ")),
    provider.has_key && h("span.badge", {}, icon("lock"), t("API key")), button(t("Edit"), () => editProvider(change, providers, provider), { look: "quiet" }),
    iconButton("trash", t("Remove"), () => confirmLoss(t("Remove {0}?", provider.name), t("Its address and key will be forgotten."), t("Remove"), () => change({ [`providers.${provider.name}`]: null }))));
  return [
    section(t("Default model"), t("The server's name and the model's, with a slash between. Left empty, ax picks one from a local Ollama."),
      form(() => change({ model: name.value.trim() || null }), field(t("Model"), name), submit(t("Save")))),
    section(t("Model servers"), t("An Ollama on this computer needs no entry."), h("div.card", {}, providers.map(row)),
      h("div.actions", {}, button(t("Add a server"), () => editProvider(change, providers), { icon: "plus" }), button(t("Check the set-up"), diagnose, { icon: "verified" })), findings),
  ];
}

/** @param {Settings} settings @param {Change} change */
function network({ mode, admin, allow_hosts, hosts_pinned }, change) {
  const modes = radioCards("mode", [
    ["internal", t("Internal"), t("Nothing leaves the company network. Tools reach only the hosts below."), !!admin.mode],
    ["external", t("External"), t("Cloud models and any host may be reached."), !!admin.mode],
  ], mode);
  const hosts = listBox(allow_hosts, "wiki.example.com\n*.corp.example", hosts_pinned);
  return section(t("Network mode"), "", (admin.mode || hosts_pinned) && pinned(),
    form(() => change({ ...modes.change(), allow_hosts: hosts_pinned ? undefined : listOf(hosts) }), [modes.element, field(t("Allowed hosts"), hosts, t("One a line"))], submit(t("Save"))));
}

/** @param {Settings} settings @param {Change} change */
function permissions({ permissions: own, admin: { permissions: imposed = {} }, workspaces }, change) {
  const loosestFirst = ["bypass", "accept-edits", "default", "plan", "deny"];
  /** @type {[keyof typeof permissionNames, string][]} */
  const explained = [
    ["default", t("Reading in the workspace is free. Anything else asks first.")], ["accept-edits", t("Files in the workspace may be changed unasked. Commands still ask.")],
    ["plan", t("Nothing is changed until you approve a plan.")], ["deny", t("Writing, commands and the network are refused.")], ["bypass", t("Work runs unasked, unless a rule says otherwise.")],
  ];
  const modes = radioCards("permissions.mode", explained.map(([key, text]) => [key, permissionNames[key], text, loosestFirst.indexOf(key) < loosestFirst.indexOf(imposed.mode ?? "")]), own.mode ?? "");
  const allow = listBox(own.allow, "file_write@out/**"), asks = listBox(own.ask), deny = listBox(own.deny);
  const fixed = (/** @type {string[] | undefined} */ rules) => rules && t("From your administrator: {0}", rules.join(", "));
  /** @param {string} folder @param {string} rule */
  const revoke = async (folder, rule) => {
    const now = /** @type {Settings} */ (await get("settings")).workspaces;
    await change({ workspaces: { ...now, [folder]: { allow: now[folder]?.allow?.filter((other) => other !== rule) ?? [] } } });
  };
  const granted = Object.entries(workspaces).flatMap(([folder, { allow: rules = [] }]) => rules.map((rule) =>
    h("div.row", {}, h("code", {}, rule), h("span.detail", {}, folder), iconButton("trash", t("Remove"), () => revoke(folder, rule)))));
  return [
    section(t("What a model may do"), t("Write rules one a line, as tool or tool@pattern."), (imposed.mode || imposed.ask || imposed.deny) && pinned(),
      form(() => change({ ...modes.change(), "permissions.allow": listOf(allow), "permissions.ask": listOf(asks), "permissions.deny": listOf(deny) }),
        [modes.element, field(t("Allow"), allow), field(t("Always ask"), asks, fixed(imposed.ask)), field(t("Refuse"), deny, fixed(imposed.deny))], submit(t("Save")))),
    granted.length > 0 && section(t("Always allowed"), t("What you have allowed for good, in one workspace each."), h("div.card", {}, granted)),
  ];
}

async function checklists() {
  /** @type {{document: string[], code: string[]}} */
  const lists = await get("checklists"), [documents, code] = [lists.document, lists.code].map((rules) => h("textarea.input", { value: rules.join("\n"), rows: 5 }));
  const save = () => call("PUT", "checklists", { document: lines(documents.value), code: lines(code.value) }).then(() => toast(t("Saved")));
  return section(t("Checklists"), t("A reviewer holds an agent's work to these rules before it counts as done. Write one a line."),
    form(save, [field(t("Documents"), documents), field(t("Code"), code)], submit(t("Save"))));
}

/** @param {Page} page */
export function settingsPage({ root, name, signal }) {
  const body = h("div.column.narrow");
  /** @type {Change} */
  const change = async (changes) => (await call("PATCH", "settings", changes), toast(t("Saved")), show());
  /** @param {(settings: Settings, change: Change) => Child} draw */
  const configured = (draw) => async () => {
    /** @type {Settings} */
    const settings = await get("settings", {}, signal);
    return [draw(settings, change), callout("neutral", t("These settings are kept in {0}", settings.path))];
  };
  /** @type {Record<string, [title: string, icon: string, draw: () => Promise<Child>]>} */
  const tabs = {
    general: [t("Appearance"), "theme", async () => [
      section(t("Theme"), t("For Custom, put CSS variables in theme.css in ax's home folder."), themePicker()), section(t("Language"), "", languagePicker()),
    ]],
    models: [t("Models"), "spark", configured(models)],
    network: [t("Network"), "globe", configured(network)],
    permissions: [t("Permissions"), "shield", configured(permissions)],
    checklists: [t("Checklists"), "plan", checklists],
  };
  const current = Object.hasOwn(tabs, name) ? name : "general", show = () => load(body, async () => fill(body, await tabs[current][2]()));
  fill(root, h("section.pane", {}, header(t("Settings")),
    h("nav.filters.tabs", {}, Object.entries(tabs).map(([key, [title, picture]]) => h("a.button.quiet", { href: `#/settings/${key}`, "aria-current": key === current ? "page" : undefined }, icon(picture), title))),
    h("div.scroller", {}, body)));
  show();
}
