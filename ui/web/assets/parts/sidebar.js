/** @import {ChatState} from "../types.js" */
import { get, news } from "../lib/api.js";
import { debounced, fill, h, refill } from "../lib/dom.js";
import { activity, onActivity } from "../lib/events.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { statusMark } from "./controls.js";

/** Each page, with the key that follows g to reach it. */
export const places = [
  { path: "chat", icon: "compose", name: t("New chat"), key: "c" },
  { path: "inbox", icon: "inbox", name: t("Inbox"), key: "i" },
  { path: "playbooks", icon: "playbook", name: t("Playbooks"), key: "p" },
  { path: "runs", icon: "runs", name: t("Runs"), key: "r" },
  { path: "schedules", icon: "schedule", name: t("Schedules"), key: "s" },
  { path: "stats", icon: "stats", name: t("Statistics"), key: "t" },
  { path: "settings", icon: "settings", name: t("Settings"), key: "," },
];

export const modifier = /Mac/.test(navigator.platform) ? "⌘" : "Ctrl";

/** The rest are found by search. */
const mostChats = 40;

const chats = h("div.chats");
/** @type {Record<string, HTMLElement>} */
const counts = { inbox: h("span.count.urgent"), runs: h("span.count") };

export const refreshChats = debounced(100, async (signal) => {
  /** @type {ChatState[] | undefined} */
  const all = await get("chats", {}, signal).catch(() => undefined); // the banner tells of a lost connection
  if (!all) return;
  refill(chats, all.length > 0 && h("h2", {}, t("Chats")), all.slice(0, mostChats).map((chat) =>
    h("a", { href: `#/chat/${chat.id}`, title: chat.title }, icon(chat.tab), h("span", {}, chat.title || t("Untitled")),
      chat.status !== "idle" && statusMark(chat.status === "busy" || chat.status === "pausing" ? "running" : "waiting"))));
  markPlace();
});

export function markPlace() {
  const here = location.hash.split("?")[0] || "#/chat";
  for (const link of document.querySelectorAll(".sidebar a")) {
    const address = link.getAttribute("href");
    link.ariaCurrent = here === address || (address !== "#/chat" && here.startsWith(`${address}/`)) ? "page" : null;
  }
}

/** @param {() => void} search */
export function sidebar(search) {
  const link = (/** @type {typeof places[0]} */ place) => h("a", { href: `#/${place.path}` }, icon(place.icon), h("span", {}, place.name), counts[place.path]);
  const offline = h("div.offline", { role: "status", hidden: true }, icon("running"), t("Reconnecting…"));
  news.addEventListener("connection", () => (offline.hidden = activity.online));
  onActivity(() => {
    fill(counts.inbox, activity.inbox || "");
    fill(counts.runs, activity.running > 0 && [icon("running"), activity.running]);
    refreshChats();
  });
  return h("nav.sidebar", { "aria-label": t("Menu") },
    h("div.brand", {}, h("span.logo", {}, icon("logo")), h("button.find", { onclick: search }, icon("search"), h("span", {}, t("Search")), h("kbd", {}, `${modifier} K`))),
    places.slice(0, -1).map(link), chats, offline, places.slice(-1).map(link));
}
