/** @import {Attributes, Child} from "../types.js" */
import { fill, h } from "../lib/dom.js";
import { named, statusNames } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const isAbort = (error) => error instanceof DOMException && error.name === "AbortError";

const toasts = h("div.toasts", { role: "status", popover: "manual" });

/** @param {string} text @param {boolean} [isError] */
export function toast(text, isError = false) {
  /** @type {HTMLElement} */
  const note = h(`div.toast.${isError ? "failed" : "succeeded"}`, { onclick: () => note.remove() }, icon(isError ? "failed" : "succeeded"), h("span", {}, text));
  toasts.append(note);
  document.body.append(toasts); // anew, so that it lies over any dialog
  toasts.showPopover?.();
  setTimeout(() => note.remove(), isError ? 10_000 : 2500);
}

/** @param {unknown} error */
export const complain = (error) => void (isAbort(error) || toast(messageOf(error), true));

/** Does a control's work once at a time, and reports a failure. @param {Element} control @param {() => unknown} work @param {(error: unknown) => void} [fail] */
export async function busy(control, work, fail = complain) {
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    fail(error);
  } finally {
    control.ariaBusy = null;
  }
}

/** @param {Child} label @param {() => unknown} work @param {{icon?: string, look?: string} & Attributes} [options] */
export function button(label, work, { icon: picture, look = "plain", ...attributes } = {}) {
  /** @type {HTMLButtonElement} */
  const element = h("button.button", { type: "button", onclick: () => busy(element, work), ...attributes }, picture && icon(picture), label && h("span", {}, label));
  element.classList.add(...look.split(" "));
  return element;
}

/** @param {string} picture @param {string} label @param {() => unknown} work @param {Attributes} [attributes] */
export const iconButton = (picture, label, work, attributes) => button("", work, { icon: picture, look: "quiet square", title: label, "aria-label": label, ...attributes });

/** @param {string} label @param {string} [picture] */
export const submit = (label, picture) => h("button.button.primary", { type: "submit" }, picture && icon(picture), h("span", {}, label));

/** A form that shows why sending it failed. @param {() => unknown} work @param {Child} fields @param {Child[]} actions */
export function form(work, fields, ...actions) {
  const problem = h("div.contents");
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    fill(problem);
    busy(element, work, (error) => fill(problem, callout("failed", messageOf(error))));
  };
  /** @type {HTMLFormElement} */
  const element = h("form.form", { onsubmit }, fields, problem, h("div.actions", {}, actions));
  return element;
}

/** @param {Child} label @param {Child} control @param {Child} [hint] */
export const field = (label, control, hint) => h("label.field", {}, h("span.label", {}, label), control, hint && h("span.hint", {}, hint));

/** @param {Record<string, string> | [string, string][]} options @param {string} value @param {Attributes} [attributes] */
export function select(options, value, attributes = {}) {
  const pairs = Array.isArray(options) ? options : Object.entries(options);
  return h("select.input", attributes, pairs.map(([key, label]) => h("option", { value: key, selected: key === value }, label)));
}

/** A row of choices, of which one holds. @param {string} label @param {Record<string, Child>} options @param {string} value @param {(value: string) => unknown} choose */
export function segments(label, options, value, choose) {
  /** @param {string} chosen */
  const set = (chosen) => buttons.forEach((b) => (b.ariaPressed = String(b.value === chosen)));
  /** @type {HTMLButtonElement[]} */
  const buttons = Object.entries(options).map(([key, content]) => h("button", { type: "button", value: key, onclick: () => (set(key), choose(key)) }, content));
  set(value);
  return Object.assign(h("div.segments", { role: "group", "aria-label": label }, buttons), { set });
}

/** @param {string} placeholder @param {string} value @param {(text: string) => void} change */
export function searchBox(placeholder, value, change) {
  /** @type {HTMLInputElement} */
  const input = h("input.input", { type: "search", placeholder, "aria-label": placeholder, value, oninput: () => change(input.value.trim()) });
  return h("div.search", {}, icon("search"), input);
}

/** @param {string} status */
export const statusMark = (status) => h(`span.mark.${status}`, { role: "img", title: named(statusNames, status), "aria-label": named(statusNames, status) }, icon(status));

/** @param {string} status */
export const statusBadge = (status) => h(`span.badge.${status}`, {}, icon(status), named(statusNames, status));

/** @param {"failed" | "waiting" | "neutral"} tone @param {Child[]} content */
export const callout = (tone, ...content) =>
  h(`div.callout.${tone}`, { role: tone === "failed" && "alert" }, icon({ failed: "failed", waiting: "warning", neutral: "interrupted" }[tone]), h("div", {}, content));

/** @param {string} picture @param {string} title @param {Child} text @param {Child[]} actions */
export const empty = (picture, title, text, ...actions) =>
  h("div.empty", {}, h("div.emblem", {}, icon(picture)), h("h2", {}, title), h("p", {}, text), actions.length > 0 && h("div.actions", {}, actions));

export const loading = () => h("div.skeleton", { role: "progressbar", "aria-label": t("Loading") }, [1, 2, 3, 4, 5].map(() => h("i")));

/** @param {unknown} error @param {() => unknown} retry */
export const failure = (error, retry) => empty("warning", t("This could not be loaded"), messageOf(error), button(t("Try again"), retry));

/** Shows a placeholder until draw has filled the element, or else why it could not. @param {Element} element @param {() => Promise<unknown>} draw */
export async function load(element, draw) {
  if (!element.firstChild) fill(element, loading());
  try {
    await draw();
  } catch (error) {
    if (!isAbort(error)) fill(element, failure(error, () => load(element, draw)));
  }
}

/** The bar at the top of a page. @param {Child} title @param {Child} [actions] @param {[string, string]} [parent] its name and address */
export function header(title, actions, parent) {
  return h("header.header", {},
    iconButton("menu", t("Menu"), () => document.body.classList.toggle("menu-open"), { "data-menu": true }),
    parent && [h("a.crumb", { href: parent[1] }, parent[0]), icon("chevron")],
    h("h1", {}, title), h("div.actions", {}, actions));
}

/** @param {string} text */
export async function copy(text) {
  await navigator.clipboard.writeText(text);
  toast(t("Copied"));
}
