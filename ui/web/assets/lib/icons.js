import { svg } from "./dom.js";

/** @param {number} x @param {number} y @param {number} r */
const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
/** @param {number} x @param {number} y @param {number} w @param {number} h */
const box = (x, y, w, h, r = 1.5) =>
  `M${x + r} ${y}h${w - 2 * r}q${r} 0 ${r} ${r}v${h - 2 * r}q0 ${r} ${-r} ${r}h${2 * r - w}q${-r} 0 ${-r} ${-r}v${2 * r - h}q0 ${-r} ${r} ${-r}z`;

const ring = circle(8, 8, 6);
const sheet = "M9 1.8H4.8q-1.5 0-1.5 1.5v9.4q0 1.5 1.5 1.5h6.4q1.5 0 1.5-1.5V5.5zM9 1.8v3.7h3.7";
const shield = "M8 1.7 2.8 3.6v4q0 4.6 5.2 6.7 5.2-2.1 5.2-6.7v-4z";

/** Strokes on a grid of 16. @type {Record<string, string>} */
const paths = {
  logo: `${circle(4.4, 8, 2.6)}M7 5.4v5.2M9.8 5.4l4.4 5.2m0-5.2-4.4 5.2`,
  chat: "M4 2.5h8q2 0 2 2V9q0 2-2 2H7.5l-3 2.7V11H4q-2 0-2-2V4.5q0-2 2-2z",
  cowork: `${box(2, 4.8, 12, 8.5)}M5.7 4.8V3.7q0-1 1-1h2.6q1 0 1 1v1.1M2 8.5q6 2 12 0`,
  code: "M5 4.5 1.7 8 5 11.5M11 4.5 14.3 8 11 11.5M9.1 3 6.9 13",
  compose: "M7.5 2.7H4q-1.7 0-1.7 1.7V12q0 1.7 1.7 1.7h7.6q1.7 0 1.7-1.7V8.5M12.3 1.9l1.8 1.8-5.6 5.6-2.4.6.6-2.4z",
  inbox: "M2 9l1.7-5.2q.3-1 1.4-1h5.8q1.1 0 1.4 1L14 9v2.7q0 1.5-1.5 1.5h-9Q2 13.2 2 11.7zM2 9h3.3l.9 1.6h3.6l.9-1.6H14",
  playbook: `${box(2, 2, 5.5, 4.5, 1.2)}${box(8.5, 9.5, 5.5, 4.5, 1.2)}M4.75 6.5v3.5q0 1.75 1.75 1.75h2`,
  runs: "M1.7 8h2.6l1.9-5 3.4 10 1.9-5h2.8",
  schedule: `${box(2.2, 3, 11.6, 10.8)}M2.2 6.6h11.6M5.3 1.7v2.4M10.7 1.7v2.4`,
  stats: "M3.2 13.5v-4M8 13.5v-11M12.8 13.5V6",
  settings: `M2 4.7h6.2m3.6 0H14M2 11.3h2.2m3.6 0H14${circle(10, 4.7, 1.8)}${circle(6, 11.3, 1.8)}`,
  search: `${circle(7.2, 7.2, 4.7)}M10.7 10.7 13.8 13.8`,
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  plus: "M8 3v10M3 8h10",
  close: "M4 4l8 8m0-8-8 8",
  check: "M3.2 8.5l3.2 3.2 6.4-7.2",
  chevron: "M6.2 4l4 4-4 4",
  up: "M8 13V3.2M3.8 7.3 8 3l4.2 4.3",
  down: "M8 3v9.8M3.8 8.7 8 13l4.2-4.3",
  play: "M4.8 2.9v10.2L13 8z",
  pause: "M5.5 3.3v9.4M10.5 3.3v9.4",
  stop: box(3.8, 3.8, 8.4, 8.4),
  undo: "M5.5 2.7 2.5 5.7l3 3M2.5 5.7h7.2a3.75 3.75 0 0 1 0 7.5H6.5",
  loop: "M11 1.8 13.2 4 11 6.2M13.2 4H5.5q-2.7 0-2.7 2.7v.8M5 14.2 2.8 12 5 9.8M2.8 12h7.7q2.7 0 2.7-2.7v-.8",
  save: "M5 2.2h6q1.3 0 1.3 1.3v10.3L8 10.8l-4.3 3V3.5q0-1.3 1.3-1.3z",
  trash: "M2.7 4.3h10.6M6.2 4.3V2.5h3.6v1.8M4 4.3l.6 8.2q.1 1.2 1.3 1.2h4.2q1.2 0 1.3-1.2l.6-8.2",
  copy: `${box(5.5, 5.5, 8.3, 8.3)}M3.3 10.4q-1.1-.2-1.1-1.4V3.7q0-1.5 1.5-1.5H9q1.2 0 1.4 1.1`,
  download: "M8 2.3v8M4.7 7.2 8 10.5l3.3-3.3M2.8 13.5h10.4",
  external: "M9.5 2.5h4v4m0-4-6 6M6.5 3.5H4q-1.5 0-1.5 1.5v7q0 1.5 1.5 1.5h7q1.5 0 1.5-1.5V9.5",
  folder: "M2 4.3q0-1.5 1.5-1.5h2.6l1.6 1.8h4.8q1.5 0 1.5 1.5v5.6q0 1.5-1.5 1.5h-9Q2 13.2 2 11.7z",
  file: `${sheet}M5.8 8.5h4.4M5.8 11.2h2.8`,
  table: `${box(2, 2.7, 12, 10.6)}M2 6.3h12M2 9.8h12M6.3 6.3v7`,
  slides: `${box(2, 2.7, 12, 8.3)}M8 11v2.6M5.3 13.7h5.4`,
  image: `${box(2, 2.7, 12, 10.6)}M2.3 11.5l3.5-3.6 4.7 5M9 10.8l1.8-1.7 3 2.7${circle(10.5, 6, 0.6)}`,
  terminal: "M3 4.3 6.7 8 3 11.7M8.5 12H13",
  tool: "M8.9 1.8 3.2 9.1h4.3l-.4 5.1 5.7-7.3H8.5z",
  spark: "M8 1.8q.8 5.4 6.2 6.2Q8.8 8.8 8 14.2 7.2 8.8 1.8 8 7.2 7.2 8 1.8z",
  branch: "M8 1.9 14.1 8 8 14.1 1.9 8z",
  value: "M3.5 6h9M3.5 10h9",
  parallel: "M2.5 4.8h10M10.5 2.6l2.3 2.2L10.5 7M2.5 11.2h10M10.5 9l2.3 2.2-2.3 2.2",
  plan: "M2.2 4.3l1.2 1.2 2-2.4M2.2 11l1.2 1.2 2-2.4M8 4.5h5.8M8 11.2h5.8",
  ring,
  shield,
  verified: `${shield}M5.7 7.9l1.6 1.6 3-3.3`,
  lock: `${box(3.2, 7, 9.6, 6.8)}M5.3 7V5a2.7 2.7 0 0 1 5.4 0v2`,
  globe: `${ring}M2 8h12M8 2q-4.6 6 0 12 4.6-6 0-12`,
  theme: `${ring}M8 2v12M8 5.2l3-2.3M8 8.4l5-3.6M8 11.6l5.9-4.3`,
  keyboard: `${box(1.7, 3.7, 12.6, 8.6)}M4.7 6.7h.1m2.1 0H7m2.1 0h.1m2.1 0h.1M5.5 9.5h5`,
  question: `${ring}M6.3 6.5q.2-1.5 1.7-1.5 1.7 0 1.7 1.4 0 .9-1 1.4-.7.4-.7 1M8 11v.1`,
  warning: "M7 2.8q1-1.5 2 0l5 8.8q.8 1.7-1 1.7H3q-1.8 0-1-1.7zM8 6.2v2.7M8 11v.1",
  running: "M8 2a6 6 0 1 1-6 6",
  succeeded: `${ring}M5.4 8.2l1.8 1.8 3.4-3.8`,
  failed: `${ring}M6 6l4 4m0-4-4 4`,
  waiting: `${ring}M8 4.8V8l2.2 1.4`,
  cancelled: `${ring}M5.5 8h5`,
  interrupted: `${ring}M8 5v3.4M8 10.9v.1`,
};

/** @param {string} name */
export const icon = (name) => svg("svg", { class: `icon icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: paths[name] ?? ring }));

/** @param {string} path */
export function fileIcon(path) {
  if (/\.(xls[xm]|[ct]sv)$/i.test(path)) return icon("table");
  if (/\.(png|jpe?g|gif|webp|svg|bmp)$/i.test(path)) return icon("image");
  return icon(/\.pptx$/i.test(path) ? "slides" : "file");
}
