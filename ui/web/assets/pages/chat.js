/** @import {ChatState, ChatUpdate, Page, Signal} from "../types.js" */
import { call } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { follow } from "../lib/events.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { recall, remember, setTheme, themes } from "../lib/preferences.js";
import { Composer } from "../parts/composer.js";
import { complain, copy, empty, header, iconButton, messageOf, segments } from "../parts/controls.js";
import { confirmLoss } from "../parts/dialog.js";
import { workingFolder } from "../parts/folder.js";
import { openPreview } from "../parts/preview.js";
import { markPlace, refreshChats } from "../parts/sidebar.js";
import { Transcript } from "../parts/transcript.js";

/** @type {Record<string, {name: string, title: string, text: string, examples: string[]}>} */
const tabs = {
  chat: {
    name: t("Chat"), title: t("What is on your mind?"), text: t("A plain conversation with the model. It touches no files."),
    examples: [t("Draft a polite reminder about an unpaid invoice"), t("Explain the difference between margin and markup")],
  },
  cowork: {
    name: t("Cowork"), title: t("What shall we get done?"), text: t("Documents and data in your folder. Every file is read back and checked before it counts as done."),
    examples: [t("Summarise the files in this folder"), t("Total the sales by region, and write a Word report"), t("Turn the meeting notes into five slides")],
  },
  code: {
    name: t("Code"), title: t("What shall we build?"), text: t("Code and git in your folder. Edits are checked, and the tests run before it finishes."),
    examples: [t("Explain how this project is laid out"), t("Find out why the tests fail, and fix it"), t("Review my uncommitted changes")],
  },
};

/** Goes to a chat, even from its own address. @param {string} id */
function openChat(id) {
  const address = id ? `#/chat/${id}` : "#/chat";
  if (location.hash === address) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = address;
}

/** @param {Page} page */
export async function chatPage({ root, name, signal }) {
  const tab = Object.hasOwn(tabs, recall("tab")) ? recall("tab") : "cowork";
  /** @type {string} */
  const id = name || /** @type {ChatState} */ (await call("POST", "chats", { workspace: await workingFolder(), tab }, signal)).id;
  /** @type {ReturnType<typeof drawChat> | undefined} */
  let show;
  follow({
    query: { chat: id },
    hear: (/** @type {ChatUpdate} */ update) => (show ??= drawChat(root, update.state, signal))(update),
    fail: (error) => name ? fill(root, h("section.pane", {}, header(t("Chat")), empty("chat", t("This chat cannot be opened"), messageOf(error)))) : openChat(""),
  }, signal);
}

/** @param {HTMLElement} root @param {ChatState} state @param {AbortSignal} signal @returns {(update: ChatUpdate) => void} */
function drawChat(root, state, signal) {
  const path = `chats/${state.id}`, title = h("span"), welcome = h("div.welcome"), examples = h("div.examples");
  const working = h("div.working", { role: "status" }, icon("running"), t("Working…"));
  const transcript = new Transcript({
    preview: (file) => openPreview(root, path, state.workspace, file),
    answer: (entry, text) => call("POST", `${path}/answer`, { entry, text }).then(() => composer.input.focus()),
  }, signal, working);
  const composer = new Composer(state, { sent: () => transcript.toEnd(), move: () => openChat("") });
  const setTab = (/** @type {string} */ tab) => (remember("tab", tab), call("PATCH", path, { tab }).catch(complain));
  const switcher = segments(t("Tab"), Object.fromEntries(Object.entries(tabs).map(([key, tab]) => [key, [icon(key), h("span", {}, tab.name)]])), state.tab, setTab);
  const remove = iconButton("trash", t("Delete this chat"), () => confirmLoss(t("Delete this chat?"), t("Its runs stay in the history, and its files stay where they are."), t("Delete"), async () => {
    await call("DELETE", path);
    refreshChats();
    openChat("");
  }));
  const pane = h("section.pane.chat", {}, header(title, [switcher, remove]), welcome, transcript.element, h("div.column.dock", {}, composer.element), examples);
  fill(root, pane);
  if (!document.querySelector("dialog[open]")) composer.input.focus();
  addEventListener("keydown", (event) => {
    const tab = event.altKey && Object.keys(tabs)[Number(event.code.replace("Digit", "")) - 1];
    if (tab) event.preventDefault(), setTab(tab);
  }, { signal });

  /** @param {Signal} signal */
  const obey = ({ name, text = "" }) => {
    if (name === "open" || name === "quit") openChat(name === "open" ? text : "");
    else if (name === "copy") copy(text).catch(complain);
    else if (name === "draft") composer.set(text);
    else if (name === "theme" && themes.includes(text.toLowerCase())) setTheme(text.toLowerCase());
  };
  /** @type {Set<number>} */
  const questions = new Set();
  let shown = "", lastSaid = -1;
  return ({ state: now, entries, signals = [] }) => {
    transcript.update(entries);
    for (const { id, kind, status, text = "" } of entries) {
      if (kind === "said" && id > lastSaid) composer.said.push(text), (lastSaid = id);
      if (kind === "question" && status === "waiting") questions.add(id);
      else questions.delete(id);
    }
    [composer.question] = questions;
    composer.show((state = now));
    const summary = JSON.stringify([state.title, state.tab, state.status, transcript.isEmpty]);
    if (summary !== shown) {
      const tab = tabs[state.tab] ?? tabs.cowork;
      shown = summary;
      pane.classList.toggle("fresh", transcript.isEmpty);
      pane.dataset.status = state.status;
      remove.hidden = transcript.isEmpty;
      fill(title, state.title || t("New chat"));
      fill(welcome, h("div.emblem", {}, icon(state.tab)), h("h2", {}, tab.title), h("p", {}, tab.text));
      fill(examples, tab.examples.map((example) => h("button", { onclick: () => composer.set(example) }, example)));
      switcher.set(state.tab);
      if (!transcript.isEmpty) history.replaceState(null, "", `#/chat/${state.id}`), markPlace(), refreshChats();
    }
    signals.forEach(obey);
  };
}
