/** @import {ChatState, Listed} from "../types.js" */
import { escaped, get } from "../lib/api.js";
import { h, isComposing } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { currentFolder, setTheme, themes } from "../lib/preferences.js";
import { themeName } from "../pages/appearance.js";
import { Choices } from "./choices.js";
import { dialog, modal } from "./dialog.js";
import { modifier, places } from "./sidebar.js";

/** @typedef {{icon: string, name: string, detail?: string, kind: string, run(): unknown}} Command */

/** @param {string} path */
const going = (path) => () => (location.hash = `#/${path}`);

export function showShortcuts() {
  const keys = [
    [t("Search"), `${modifier} K`], ...places.map((place) => [place.name, `G ${place.key.toUpperCase()}`]),
    [t("Move in a list"), "↑ ↓"], [t("Go to the page's text field"), "/"], [t("Chat, Cowork or Code"), "Alt 1 2 3"], [t("New line in a message"), "Shift Enter"],
    [t("Pause; a second time, stop"), "Esc"], [t("Save the playbook"), `${modifier} S`], [t("Run the playbook"), `${modifier} Enter`],
  ];
  dialog(t("Keyboard shortcuts"), h("dl.shortcuts", {}, keys.map(([what, how]) => [h("dt", {}, what), h("dd", {}, how.split(" ").map((key) => h("kbd", {}, key)))])));
}

export async function openPalette() {
  if (document.querySelector("dialog[open]")) return;
  /** @type {Command[]} */
  const commands = places.map((place) => ({ icon: place.icon, name: place.name, kind: `G ${place.key.toUpperCase()}`, run: going(place.path) }));
  const filter = () => {
    const words = input.value.toLowerCase().split(/\s+/), has = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
    choices.show([...new Set([...commands.filter((c) => has(c.name)), ...commands.filter((c) => has(`${c.name} ${c.detail ?? ""} ${c.kind}`))])].slice(0, 60));
  };
  /** @param {Command | undefined} command */
  const run = (command) => command && (palette.close(), command.run());
  /** @type {HTMLInputElement} */
  const input = h("input", {
    placeholder: t("Search pages, playbooks and chats"), "aria-label": t("Search"), oninput: filter,
    onkeydown: (event) => isComposing(event) || choices.moves(event) || (event.key === "Enter" && (event.preventDefault(), run(choices.current))),
  });
  /** @type {Choices<Command>} */
  const choices = new Choices(input, (c) => [icon(c.icon), h("b", {}, c.name), h("span.detail", {}, c.detail), h("span.meta", {}, c.kind)], (/** @type {Command} */ c) => run(c));
  /** @type {HTMLDialogElement} */
  const palette = modal(t("Search"), "palette", h("div.query", {}, icon("search"), input), choices.element, h("p.hint", {}, t("Nothing matches")));
  palette.addEventListener("click", (event) => event.target === palette && palette.close());
  filter();
  /** @type {[Listed[], ChatState[]]} */
  const [playbooks, chats] = await Promise.all([get("playbooks", { workspace: currentFolder() }).catch(() => []), get("chats").catch(() => [])]);
  commands.push(
    ...playbooks.filter((one) => one.path).map((one) => ({ icon: "playbook", name: one.name, detail: one.description, kind: t("Playbook"), run: going(`playbooks/${escaped(one.name)}`) })),
    ...chats.map((chat) => ({ icon: chat.tab, name: chat.title || t("Untitled"), kind: t("Chat"), run: going(`chat/${chat.id}`) })),
    ...themes.map((theme) => ({ icon: "theme", name: themeName(theme), kind: t("Theme"), run: () => setTheme(theme) })),
    { icon: "keyboard", name: t("Keyboard shortcuts"), kind: "?", run: showShortcuts },
  );
  filter();
}
