/** @import {Folder} from "../types.js" */
import { get, Refusal } from "../lib/api.js";
import { fill, h, isComposing } from "../lib/dom.js";
import { baseName } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { currentFolder, recentFolders, setFolders } from "../lib/preferences.js";
import { button, iconButton, load } from "./controls.js";
import { ask } from "./dialog.js";

/** @param {string} workspace @returns {Promise<Folder>} */
const read = (workspace) => get("folders", { workspace });

/** The chosen workspace, or the daemon's own if that one is gone. @returns {Promise<string>} */
export async function workingFolder() {
  try {
    return (await read(currentFolder())).path;
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 400 && currentFolder())) throw error;
    setFolders(recentFolders().slice(1));
    return workingFolder();
  }
}

/** @param {string} from @param {(path: string) => unknown} choose */
export function pickFolder(from, choose) {
  let parent = from;
  /** @param {string} to */
  const go = (to) => load(list, async () => {
    const folder = await read(to), hadFocus = list.contains(document.activeElement);
    [path.value, parent] = [folder.path, folder.parent];
    fill(list, folder.folders.map((inner) => h("button.row", { type: "button", onclick: () => go(inner.path) }, icon("folder"), h("span", {}, inner.name))),
      !folder.folders.length && h("p.hint", {}, t("No folders inside")));
    if (hadFocus) (list.querySelector("button") ?? path).focus();
  });
  const list = h("div.folder-list");
  /** @type {HTMLInputElement} */
  const path = h("input.input", {
    value: from, "aria-label": t("Folder"), spellcheck: "false",
    onkeydown: (event) => event.key === "Enter" && !isComposing(event) && (event.preventDefault(), go(path.value)),
  });
  const recent = recentFolders().map((folder) => button(baseName(folder), () => go(folder), { icon: "folder", title: folder }));
  const fields = [h("div.inline", {}, path, iconButton("up", t("Parent folder"), () => go(parent))), list, recent.length > 0 && h("div.files", {}, recent)];
  ask(t("Choose the workspace"), fields, t("Use this folder"), async () => {
    const chosen = (await read(path.value)).path;
    setFolders([chosen, ...recentFolders()]);
    await choose(chosen);
  });
  go(from);
}

/** @param {string} path @param {(path: string) => unknown} choose @param {string} [look] */
export const folderButton = (path, choose, look) => button(baseName(path), () => pickFolder(path, choose), { icon: "folder", look, title: `${t("Workspace")}: ${path}` });
