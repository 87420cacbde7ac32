// The box in which messages are typed, with its slash commands and @files.
/** @import {ChatState, Completion} from "../types.js" */
import { call, get } from "../lib/api.js";
import { debounced, fill, h, isComposing, refill } from "../lib/dom.js";
import { baseName, compact, count, named, percent, permissionNames } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { draftOf, keepDraft } from "../lib/preferences.js";
import { Choices } from "./choices.js";
import { button, complain, iconButton } from "./controls.js";
import { folderButton } from "./folder.js";

/** @type {Record<string, string>} */
const invitations = { chat: t("Ask anything"), cowork: t("Describe the work. / for commands, @ for files"), code: t("Describe the change. / for commands, @ for files") };
/** @type {Record<string, string>} */
const duringWork = { busy: t("Add to what it is doing"), asking: t("Answer the question above"), pausing: t("Pausing…"), paused: t("Paused. Press Enter to go on") };

export class Composer {
  input = h("textarea", { rows: 1, "aria-label": t("Message"), autofocus: true, oninput: () => this.#typed(), onkeydown: (event) => this.#pressed(event), onblur: () => this.#choices.show([]) });
  /** @type {string[]} what was said before, for the up arrow */ said = [];
  /** @type {number | undefined} the entry of the open question */ question;
  /** @type {Choices<Completion>} */
  #choices = new Choices(this.input, (c) => [h("b", {}, c.label), h("span.detail", {}, c.detail)], (c) => this.set(c.line));
  /** @type {number | undefined} the question that was open when typing began; a later one must not take the text for its answer */ #answering;
  #toolbar = h("div.toolbar");
  #shown = "";
  #wasEmpty = true;
  /** Whether the choices are for the text as it is now. */
  #offered = false;
  #recalled = 0;
  #state;
  #on;

  /** @param {ChatState} state @param {{sent(): void, move(folder: string): unknown}} on */
  constructor(state, on) {
    this.#state = state;
    this.#on = on;
    this.element = h("div.composer", {}, this.#choices.element, this.input, this.#toolbar);
    this.input.value = draftOf(this.#draftName) ?? "";
    this.#wasEmpty = !this.input.value;
    this.show(state);
  }

  get #draftName() {
    return `chat ${this.#state.title ? this.#state.id : "new"}`;
  }

  /** @param {string} text */
  set(text) {
    this.input.value = text;
    this.input.focus();
    this.#typed();
  }

  /** @param {ChatState} state */
  show(state) {
    this.#state = state;
    const { status, talk, options, tab, workspace, title } = state, shown = JSON.stringify([status, talk, options, tab, workspace, title]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.input.placeholder = duringWork[status] ?? invitations[tab] ?? "";
    const fullness = talk.window ? (talk.tokens ?? 0) / talk.window : 0, meter = h("span.meter");
    if (talk.spent) {
      meter.title = t("The conversation fills {0} of the model's window. {1} tokens used in all.", percent(fullness), count(talk.spent));
      fill(meter, h("i", { style: { "--part": fullness } }), t("{0} tokens", compact(talk.spent)), !!talk.cost && ` · ${talk.cost.toFixed(3)}`);
    }
    refill(this.#toolbar,
      tab !== "chat" && [
        title ? h("span.button.quiet.fixed", { title: workspace }, icon("folder"), h("span", {}, baseName(workspace))) : folderButton(workspace, this.#on.move, "quiet"),
        button(options.permissions ? named(permissionNames, options.permissions) : t("Permissions"), () => this.#command("/permissions "), { icon: "shield", look: "quiet" }),
      ],
      button(options.model || talk.model || t("Model"), () => this.#command("/model "), { icon: "spark", look: "quiet" }),
      meter,
      (status === "busy" || status === "asking") && iconButton("pause", `${t("Pause")} (Esc)`, () => this.#post("pause"), { "data-key": "pause" }),
      status !== "idle" && iconButton("stop", t("Stop"), () => this.#post("stop"), { "data-key": "stop" }),
      button("", () => this.#send(), { icon: status === "paused" ? "play" : "up", look: "primary square", "aria-label": t("Send"), title: `${t("Send")} (Enter)`, "data-key": "send" }));
  }

  /** Starts a command. What was being typed is one press of the up arrow away. @param {string} line */
  #command(line) {
    if (this.input.value.trim() && !this.input.value.startsWith("/")) this.said.push(this.input.value);
    this.set(line);
  }

  /** @param {string} action @param {object} [body] */
  #post(action, body) {
    return call("POST", `chats/${this.#state.id}/${action}`, body);
  }

  #typed() {
    if (this.#wasEmpty) this.#answering = this.question;
    this.#wasEmpty = !this.input.value;
    this.#recalled = 0;
    keepDraft(this.#draftName, this.input.value || null);
    if (!/^\/|(^|\s)@\S*$/.test(this.input.value)) this.#choices.show([]);
    this.#offered = false;
    this.#complete();
  }

  #complete = debounced(40, async (signal) => {
    const line = this.input.value;
    if (!/^\/.{0,300}$|(^|\s)@("[^"]*|\S*)$/.test(line) || line.length > 4000) return this.#choices.show([]);
    /** @type {Completion[]} */
    const found = await get(`chats/${this.#state.id}/complete`, { line }, signal).catch(() => []);
    if (signal.aborted || line !== this.input.value || document.activeElement !== this.input) return;
    this.#choices.show(found.slice(0, 100));
    this.#offered = true;
  });

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    if (isComposing(event) || this.#choices.moves(event)) return;
    const { key, shiftKey } = event, choice = this.#choices.current, { value } = this.input;
    const completes = choice && (key === "Tab" || (key === "Enter" && this.#offered && choice.line.trim() !== value.trim()));
    if (completes && !shiftKey) this.set(choice.line);
    else if (key === "Enter" && !shiftKey) this.#send();
    else if (key === "Escape" && choice) this.#choices.show([]);
    else if (key === "Escape" && this.#state.status !== "idle") this.#post("pause").catch(complain);
    else if (key === "ArrowUp" && (!value || this.#recalled) && this.#recalled < this.said.length) this.input.value = this.said.at(-++this.#recalled) ?? "";
    else if (key === "ArrowDown" && this.#recalled) this.input.value = --this.#recalled ? (this.said.at(-this.#recalled) ?? "") : "";
    else return;
    event.preventDefault();
  }

  async #send() {
    const text = this.input.value, entry = this.#answering;
    if (!text.trim() && this.#state.status !== "paused") return;
    this.set("");
    try {
      await (entry !== undefined && entry === this.question && !text.startsWith("/") ? this.#post("answer", { entry, text }) : this.#post("send", { text }));
      this.#on.sent();
    } catch (error) {
      this.set(text + this.input.value);
      complain(error);
    }
  }
}
