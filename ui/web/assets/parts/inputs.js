/** @import {Input} from "../types.js" */
import { h } from "../lib/dom.js";
import { lines } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { field, select } from "./controls.js";

/** @param {Input} input @param {string} typed */
function control({ name, type, required, choices, default: given = "" }, typed) {
  /** @type {[string, string][] | undefined} */
  const options = type === "bool" ? [["true", t("Yes")], ["false", t("No")]] : choices?.map((choice) => [choice, choice]);
  if (options) return select(given ? options : [["", ""], ...options], typed || given, { name, required });
  const attributes = { name, required, value: typed, placeholder: given };
  if (type === "string" || type === "list" || type === "object") return h("textarea.input", { ...attributes, rows: type === "string" ? 1 : 3 });
  if (type === "date") return h("input.input", { ...attributes, type: "date", value: typed || given.slice(0, 10) });
  return h("input.input", { ...attributes, inputmode: type === "int" || type === "number" ? "decimal" : "text", autocomplete: "off" });
}

/** The form of a playbook. Its values are text, which the server reads by each input's type. @param {Input[]} inputs @param {Record<string, string>} [typed] */
export function inputFields(inputs, typed = {}) {
  const controls = inputs.map((input) => control(input, Object.hasOwn(typed, input.name) ? typed[input.name] : ""));
  /** @type {Record<string, string>} */
  const hints = { list: t("One item a line"), object: t("JSON or YAML"), path: t("A path, from the workspace") };
  return {
    elements: inputs.map((input, at) => field([input.name, h("small", {}, input.required ? t("required") : t("optional"))], controls[at], input.description || hints[input.type])),
    /** @returns {Record<string, string>} */
    values: () => Object.fromEntries(inputs.flatMap(({ name, type }, at) => {
      const { value } = controls[at];
      return value === "" ? [] : [[name, type === "list" && !value.trim().startsWith("[") ? JSON.stringify(lines(value)) : value]];
    })),
  };
}
