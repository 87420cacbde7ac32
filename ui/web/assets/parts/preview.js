/** @import {Block, Preview} from "../types.js" */
import { call, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { baseName, size } from "../lib/format.js";
import { t } from "../lib/i18n.js";
import { fileIcon } from "../lib/icons.js";
import { prose } from "./blocks.js";
import { callout, empty, iconButton, load } from "./controls.js";

/** Those that are safe to hand to the user's own program. */
const officeFile = /\.(docx|xlsx|pptx|pdf|hwpx)$/i;

/** Splits blocks into slides, sheets or pages. @param {Block[]} blocks */
function leaves(blocks) {
  /** @type {Block[][]} */
  const all = [];
  for (const block of blocks) {
    if (block.opens || !all.length) all.push([]);
    if (!block.opens || block.kind !== "remark") all.at(-1)?.push(block);
  }
  return all;
}

/** @param {Preview} file */
function content(file) {
  if (file.problem) return empty("file", t("This file cannot be shown"), file.problem);
  if (file.format === "image") return h("img.picture", { src: file.url, alt: file.path });
  if (file.format === "html") return h("iframe", { sandbox: "", src: file.url, title: file.path });
  return [
    h(`div.leaves.${file.format}-format`, {}, leaves(file.blocks ?? []).map((blocks) => h("section.leaf", {}, prose(blocks)))),
    file.cut && callout("neutral", t("Only the beginning is shown. Download the file to see all of it.")),
    officeFile.test(file.path) && h("p.hint", {}, t("The preview shows the content, not the layout.")),
  ];
}

/** Opens a file beside a page. @param {HTMLElement} root @param {string} owner the API path of its run or chat @param {string} workspace @param {string} path */
export function openPreview(root, owner, workspace, path) {
  const opener = document.activeElement, body = h("div.preview-body"), weight = h("span.meta");
  /** @returns {Promise<Preview>} */
  const read = () => get(`${owner}/preview`, { path });
  const close = () => (panel.remove(), opener instanceof HTMLElement && opener.focus());
  const download = async () => h("a", { href: `${(await read()).url}?download`, download: "" }).click();
  /** @type {HTMLElement} */
  const panel = h("aside.preview", { tabindex: -1, "aria-label": t("Preview"), onkeydown: (event) => event.key === "Escape" && (event.stopPropagation(), close()) },
    h("header.header", {}, fileIcon(path), h("h2", { title: path }, baseName(path)), weight, h("div.actions", {},
      officeFile.test(path) && iconButton("external", t("Open in its program"), () => call("POST", "tools/open_item", { workspace, arguments: { path } })),
      iconButton("download", t("Download"), download), iconButton("close", t("Close"), close))),
    body);
  root.querySelector(".preview")?.remove();
  root.append(panel);
  panel.focus();
  load(body, async () => {
    const file = await read();
    fill(weight, size(file.size));
    fill(body, content(file));
  });
}
