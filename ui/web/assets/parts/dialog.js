/** @import {Child} from "../types.js" */
import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { button, form, iconButton, submit } from "./controls.js";

/** Opens a modal window, which closes on Escape and on leaving the page. @param {string} label @param {string} look @param {Child[]} content */
export function modal(label, look, ...content) {
  const open = new AbortController();
  /** @type {HTMLDialogElement} */
  const element = h("dialog.dialog", { "aria-label": label, onclose: () => (open.abort(), element.remove()) }, content);
  element.classList.add(look);
  addEventListener("hashchange", () => element.close(), { signal: open.signal });
  document.body.append(element);
  element.showModal();
  return element;
}

/** @param {string} title @param {Child[]} content */
export function dialog(title, ...content) {
  /** @type {HTMLDialogElement} */
  const element = modal(title, "usual", h("h2", {}, title), content, iconButton("close", t("Close"), () => element.close()));
  return element;
}

/** A dialog that closes once its work has succeeded. @param {string} title @param {Child} fields @param {string} action @param {() => unknown} work */
export function ask(title, fields, action, work) {
  const done = async () => (await work(), element.close());
  /** @type {HTMLDialogElement} */
  const element = dialog(title, form(done, fields, button(t("Cancel"), () => element.close()), submit(action)));
  return element;
}

/** @param {string} title @param {string} text @param {string} action @param {() => unknown} work */
export const confirmLoss = (title, text, action, work) => ask(title, h("p.muted", {}, text), action, work).classList.add("destructive");
