/** @import {Page} from "./types.js" */
import { news, signIn } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { activity, connect, onActivity } from "./lib/events.js";
import { language, t } from "./lib/i18n.js";
import { recall, setTheme } from "./lib/preferences.js";
import { chatPage } from "./pages/chat.js";
import { inboxPage } from "./pages/inbox.js";
import { playbookPage } from "./pages/playbook.js";
import { playbooksPage } from "./pages/playbooks.js";
import { runPage } from "./pages/run.js";
import { runsPage } from "./pages/runs.js";
import { schedulesPage } from "./pages/schedules.js";
import { settingsPage } from "./pages/settings.js";
import { statsPage } from "./pages/stats.js";
import { empty, header, load } from "./parts/controls.js";
import { onKey } from "./parts/keyboard.js";
import { openPalette } from "./parts/palette.js";
import { markPlace, places, sidebar } from "./parts/sidebar.js";

/** @type {Map<string, (page: Page) => unknown>} */
const pages = new Map(Object.entries({
  chat: chatPage, inbox: inboxPage, schedules: schedulesPage, stats: statsPage, settings: settingsPage,
  playbooks: (/** @type {Page} */ page) => (page.name ? playbookPage : playbooksPage)(page),
  runs: (/** @type {Page} */ page) => (page.name ? runPage : runsPage)(page),
}));

/** @param {Page} page */
const missingPage = ({ root }) => fill(root, h("section.pane", {}, header("ax"), empty("search", t("There is no such page"), location.hash)));

const main = h("main");
let visit = new AbortController();
let section = "";

function showTitle() {
  document.title = `${activity.inbox ? `(${activity.inbox}) ` : ""}${section === "chat" ? t("Chat") : (places.find((place) => place.path === section)?.name ?? "")} · ax`;
}

function route() {
  visit.abort();
  const { signal } = (visit = new AbortController()), [path, query] = location.hash.slice(2).split("?"), [first, ...rest] = path.split("/"), root = h("div.page");
  section = first || "chat";
  document.body.classList.remove("menu-open");
  main.replaceChildren(root);
  markPlace();
  showTitle();
  load(root, async () => (pages.get(section) ?? missingPage)({ root, name: decodeURIComponent(rest.join("/")), query: new URLSearchParams(query), signal }));
}

/** @param {MouseEvent} event */
function onClick({ target }) {
  if (!(target instanceof Element)) return;
  if (target.closest(".sidebar a")?.getAttribute("href") === location.hash) route();
  else if (!target.closest(".sidebar, [data-menu]")) document.body.classList.remove("menu-open");
}

function showSignedOut() {
  visit.abort();
  removeEventListener("hashchange", route);
  fill(document.body, empty("lock", t("Open ax from this computer to sign in"), [t("Choose the workspace in the tray's menu, or follow the link that this command prints:"), h("code", {}, "ax serve")]));
}

document.documentElement.lang = language;
setTheme(recall("theme"));
await signIn();
news.addEventListener("signedout", showSignedOut);
addEventListener("storage", ({ key }) => (key === "ax.key" ? location.reload() : key === "ax.theme" && setTheme(recall("theme"))));
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
addEventListener("click", onClick, { capture: true });
onActivity(showTitle);
fill(document.body, sidebar(openPalette), main);
connect();
route();
