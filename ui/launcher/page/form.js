import { button, el, fill, part, say } from "./dom.js";

/** @import { Field, View } from "./view" */

const controls = () => [.../** @type {NodeListOf<HTMLInputElement>} */ (part("form").querySelectorAll("[name]"))];

/** What the user has filled in. */
export const formValues = () => Object.fromEntries(controls().map((c) => [c.name, c.type === "checkbox" ? String(c.checked) : c.value]));

/**
 * @param {View} view
 * @param {string} ahead what was typed before the form came
 * @param {(name: string) => void} browse
 */
export function drawForm(view, ahead, browse) {
  const draw = () => [el("p", "about", view.prompt), ...view.fields.map((field) => drawField(field, browse))];
  if (fill(part("form"), [view.turn, view.fields], () => (view.kind === "form" ? draw() : []))) {
    const all = controls();
    const first = all.find((c) => c.ariaInvalid === "true") ?? all.find((c) => c.required && !c.value) ?? all[0];
    first?.focus();
    if (first instanceof HTMLTextAreaElement) first.setRangeText(ahead, first.value.length, first.value.length, "end");
  }
}

/** @param {Field} field @param {(name: string) => void} browse */
function drawField(field, browse) {
  const input = control(field);
  Object.assign(input, { name: field.name, id: `field-${field.name}`, required: !!field.required, ariaInvalid: String(!!field.problem) });
  return el(
    "div",
    "field",
    Object.assign(el("label", field.required ? "required" : "", field.name), { htmlFor: input.id }),
    el("div", "control", input, field.kind === "path" && Object.assign(button("browse", () => browse(field.name), say("Find…")), { tabIndex: 0 })),
    field.problem ? el("p", "problem", field.problem) : field.help && el("p", "", field.help),
  );
}

/** @param {Field} field */
function control(field) {
  if (field.kind === "bool") return Object.assign(el("input", "switch"), { type: "checkbox", checked: field.value === "true" });
  if (field.choices.length > 0) {
    const choices = field.choices.includes(field.value) ? field.choices : ["", ...field.choices];
    return el("select", "", ...choices.map((choice) => new Option(choice, choice, false, choice === field.value)));
  }
  /** @type {Record<string, string>} */
  const shapes = { date: "YYYY-MM-DD", list: "a, b, c", object: "{key: value}", int: "0", number: "0.0" };
  // An input would drop the line breaks of what is pasted.
  const area = Object.assign(el("textarea", ""), { value: field.value, placeholder: shapes[field.kind] ?? "", spellcheck: false });
  const grow = () => (area.rows = Math.min(6, area.value.split("\n").reduce((rows, line) => rows + 1 + Math.floor(line.length / 60), 0)));
  area.oninput = grow;
  grow();
  return area;
}
