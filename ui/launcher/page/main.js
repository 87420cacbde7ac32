import { button, caps, el, fill, part, say, wear } from "./dom.js";
import { drawForm, formValues } from "./form.js";
import { icon } from "./icons.js";
import { onKeys } from "./keys.js";
import { Link } from "./link.js";
import { drawRows, drawSelection, drawWidgets, numbered, reveal } from "./list.js";
import { drawLarge, drawTalk } from "./talk.js";

/** @import { Action, Event, View } from "./view" */
/** @typedef {Action & {event: Event}} Offer */

const box = /** @type {HTMLInputElement} */ (part("box"));
const link = new Link(draw);

/** @type {View} */
let view;
let selected = -1;
let menuAt = -1; // the chosen line of the menu of actions, if it is open
/** @type {string | undefined} What the box held at the action under way. What is typed after it belongs to the next screen. */
let actedOn = "";

/** @param {View} next */
function draw(next) {
  const [isNewTurn, isNewListing] = [next.turn !== view?.turn, next.listing !== view?.listing];
  view = next;
  wear(view.look);
  Object.assign(document.body.dataset, { kind: view.kind, busy: view.busy });
  box.placeholder = box.ariaLabel = view.prompt;
  const ahead = isNewTurn && actedOn !== undefined && box.value.startsWith(actedOn) ? box.value.slice(actedOn.length) : "";
  if (isNewTurn) {
    box.value = view.kind === "form" ? "" : view.text + ahead;
    actedOn = undefined;
    box.focus();
    if (ahead) sync();
  }
  fill(part("back"), view.depth > 0, () => [icon(view.depth > 0 ? "back" : "search")]);
  part("back").ariaLabel = say("Back");
  part("title").textContent = view.title;
  part("notice").textContent = view.notice;
  part("notice").hidden = !view.notice;
  fill(part("status"), [view.status, view.busy], () => [view.busy ? icon("spinner") : el("b", "mark", "ax"), el("span", "", view.status)]);
  const scrollTalk = drawTalk(view);
  drawRows(view, select, (row) => act({ do: "act", listing: view.listing, row }));
  drawWidgets(view.widgets, (name, action) => act({ do: "widget", name, action }));
  drawForm(view, ahead, (name) => act({ do: "browse", name, values: formValues() }));
  drawLarge(view.kind === "large" ? view.text : "");
  scrollTalk();
  if (isNewListing) menuAt = -1;
  select(isNewListing ? view.selected : selected);
  if (isNewListing) reveal(selected);
}

/** @param {number} at */
function select(at) {
  selected = at;
  drawSelection(view, at);
  drawOffers();
}

/** What can be done now: the chosen row's actions, and then the screen's. @returns {Offer[]} */
function offers() {
  /** @param {Action[]} actions @param {number} row @returns {Offer[]} */
  const of = (actions, row) => actions.map((a, action) => ({ ...a, event: { do: "act", listing: view.listing, row, action } }));
  const own = of(view.rows[selected]?.actions ?? [], selected);
  if (view.kind === "form") own.push({ label: view.submit, event: { do: "submit" } });
  if (own[0]) own[0].keys = "Enter";
  return [...own, ...of(view.actions, -1).filter((offer) => !offer.keys || !own.some((o) => o.keys === offer.keys))];
}

function drawOffers() {
  const all = offers();
  const toggle = () => showMenu(menuAt < 0 ? 0 : -1);
  fill(part("hints"), [all, view.look.language], () => [
    ...all.slice(0, 1).map((offer) => button("first", () => act(offer.event), offer.label, offer.keys && caps(offer.keys))),
    ...(all.length > 1 ? [button("", toggle, say("Actions"), caps("Ctrl+K"))] : []),
  ]);
  part("menu").hidden = menuAt < 0;
  fill(part("menu"), menuAt >= 0 && all, () => [
    el("h2", "", view.rows[selected]?.title ?? view.title),
    ...all.map((offer, at) =>
      Object.assign(button(offer.danger ? "danger" : "", () => act(offer.event), offer.label, offer.keys && caps(offer.keys)), { role: "menuitem", onmousemove: () => showMenu(at) }),
    ),
  ]);
  part("menu").querySelectorAll("button").forEach((item, at) => item.classList.toggle("chosen", at === menuAt));
}

/** @param {number} at */
function showMenu(at) {
  menuAt = at;
  drawOffers();
}

/** Asks for the rows of what the box holds, unless more is typed before its turn comes. */
function sync() {
  const [text, turn] = [box.value, view.turn];
  link.send(() => (text === box.value && text !== view.text && turn === view.turn ? { do: "type", text, turn } : undefined));
}

/**
 * Acts on what is on the screen.
 * @param {Event} event
 */
function act(event) {
  actWith(() => event);
}

/** @param {() => Event | undefined} choose */
function actWith(choose) {
  const text = box.value;
  link.send(() => {
    const event = choose();
    if (!event) return;
    showMenu(-1);
    actedOn = text;
    return event.do === "submit" ? { ...event, values: formValues() } : event;
  });
  link.send(() => (actedOn = undefined));
}

/** Goes up or down, where the chips count as one stop. @param {number} step */
function move(step) {
  const chips = view.rows.filter((row) => row.shape === "chip").length;
  let at = Math.max(0, Math.min(view.rows.length - 1, selected + step));
  if (at < chips) at = step > 0 && selected >= 0 && chips < view.rows.length ? chips : 0;
  if (view.rows.length > 0) select(at);
  reveal(selected);
}

/** @param {number} at */
const isChip = (at) => view.rows[at]?.shape === "chip";

/** @type {Record<string, number>} */
const steps = { ArrowDown: 1, Tab: 1, ArrowUp: -1, "Shift+Tab": -1, PageDown: 8, PageUp: -8 };
/** @type {Record<string, number>} */
const sideSteps = { ArrowRight: 1, ArrowLeft: -1 };

/** Does what a key means on the page, or gives the event that it stands for. @param {string} keys @returns {Event | undefined} */
function respond(keys) {
  const all = offers();
  const offered = menuAt >= 0 && keys === "Enter" ? all[menuAt] : all.find((offer) => offer.keys === keys);
  const row = numbered(view.rows)[Number(/^Ctrl\+([1-9])$/.exec(keys)?.[1]) - 1];
  if (offered) return offered.event;
  if (row !== undefined) return { do: "act", listing: view.listing, row };
  if (keys === "Ctrl+K") showMenu(menuAt < 0 && all.length > 0 ? 0 : -1);
  else if (menuAt >= 0 && steps[keys]) showMenu((menuAt + Math.sign(steps[keys]) + all.length) % all.length);
  else if (keys.startsWith("Page") && view.kind === "talk") part("talk").scrollBy(0, steps[keys] * 30);
  else if (steps[keys]) move(steps[keys]);
  else if (sideSteps[keys]) {
    const at = isChip(selected) ? selected + sideSteps[keys] : 0;
    if (isChip(at)) select(at);
    reveal(selected);
  }
}

/** Reports whether a key is the launcher's, and not for the text. @param {string} keys */
function isCommand(keys) {
  const focused = document.activeElement;
  if (menuAt < 0 && view.kind === "form") {
    return keys.endsWith("Enter") && !(focused instanceof HTMLButtonElement) && !(keys === "Shift+Enter" && focused instanceof HTMLTextAreaElement);
  }
  if (sideSteps[keys]) return isChip(0) && !box.value;
  return keys in steps || /Enter$|^Ctrl\+[1-9DK]$/.test(keys) || offers().some((offer) => offer.keys === keys);
}

onKeys((keys) => {
  if (!view) return false;
  if (keys === "Escape" || (view.kind === "large" && !/^(Ctrl|Shift|Alt)/.test(keys))) {
    actWith(() => (menuAt < 0 ? { do: "back" } : void showMenu(-1)));
  } else if (isCommand(keys)) {
    // It waits for the rows of all that has been typed, so that a quick Enter never opens an earlier result.
    const [text, { turn, listing }, wasCurrent] = [box.value, view, box.value === view.text];
    link.send(() => (turn === view.turn && text !== view.text && view.kind !== "form" ? { do: "type", text, turn } : undefined));
    // Rows that came by themselves in between, such as a question's answers, are not what the key was meant for.
    actWith(() => (turn === view.turn && (!wasCurrent || listing === view.listing) ? respond(keys) : undefined));
  } else {
    // Typing goes to the box, even after a text was selected with the mouse.
    if (view.kind !== "form" && !keys.startsWith("Ctrl")) box.focus();
    return ["F5", "Ctrl+R", "Ctrl+P", "Ctrl+F"].includes(keys); // a browser's, which have no place here
  }
  return true;
});

box.addEventListener("input", () => view && (showMenu(-1), sync()));
part("back").addEventListener("click", () => view.depth > 0 && act({ do: "back" }));
part("large").addEventListener("click", () => act({ do: "back" }));
part("form").addEventListener("submit", (event) => event.preventDefault());
addEventListener("resize", () => view?.kind === "large" && drawLarge(view.text));
// The second half of a double click would act on whatever the first has brought under the pointer.
addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), { capture: true });
addEventListener("mousedown", (event) => {
  const target = /** @type {Element} */ (event.target);
  if (menuAt >= 0 && !target.closest("#menu, #hints")) showMenu(-1);
  if (!target.closest("input, form, #talk, #preview")) event.preventDefault(); // the keyboard stays in the box
});

link.follow();
