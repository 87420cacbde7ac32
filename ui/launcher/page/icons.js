import { el } from "./dom.js";

const sheet = "M6 2.5h5.5L15.5 6.5v9.5a1.5 1.5 0 0 1-1.5 1.5H6A1.5 1.5 0 0 1 4.5 16V4A1.5 1.5 0 0 1 6 2.5z";
const ring = "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15z";

/** @type {Record<string, string>} Strokes on a grid of 20. */
const strokes = {
  search: "M9 3a6 6 0 1 0 0 12A6 6 0 0 0 9 3zm4.5 10.5 4 4",
  back: "M16 10H4m5-5-5 5 5 5",
  file: `${sheet}M11.5 2.5v4h4`,
  document: `${sheet}M7.5 8h2m-2 3h5m-5 3h5`,
  table: "M4.5 3.5h11a1.5 1.5 0 0 1 1.5 1.5v10a1.5 1.5 0 0 1-1.5 1.5h-11A1.5 1.5 0 0 1 3 15V5a1.5 1.5 0 0 1 1.5-1.5zM3 8h14M3 12.25h14M8 8v8.5",
  slides: "M2.5 4h15M4 4v8a1 1 0 0 0 1 1h10a1 1 0 0 0 1-1V4m-6 9v2l-3 2m3-2 3 2",
  picture: "M4.5 3.5h11A1.5 1.5 0 0 1 17 5v10a1.5 1.5 0 0 1-1.5 1.5h-11A1.5 1.5 0 0 1 3 15V5a1.5 1.5 0 0 1 1.5-1.5zM3 14l4.5-4.5 7 7M13 7.5h.01",
  folder: "M2.5 5.5A1.5 1.5 0 0 1 4 4h3.5l2 2H16a1.5 1.5 0 0 1 1.5 1.5v7A1.5 1.5 0 0 1 16 16H4a1.5 1.5 0 0 1-1.5-1.5z",
  app: "M3.5 3.5h5v5h-5zm8 0h5v5h-5zm-8 8h5v5h-5zm8 0h5v5h-5z",
  playbook: "M6.5 4v12l9.5-6z",
  agent: "M9 4c.6 4 2.5 5.9 6.5 6.5C11.5 11.1 9.6 13 9 17c-.6-4-2.5-5.9-6.5-6.5C6.5 9.9 8.4 8 9 4zm6.5-1.5v4m-2-2h4",
  command: "M13 3.5 7 16.5",
  web: `${ring}M2.5 10h15M10 2.5c-4 4-4 11 0 15 4-4 4-11 0-15z`,
  sum: "M4.5 7.5h11m-11 5h11",
  clipboard: "M7 4H6a1.5 1.5 0 0 0-1.5 1.5V16A1.5 1.5 0 0 0 6 17.5h8a1.5 1.5 0 0 0 1.5-1.5V5.5A1.5 1.5 0 0 0 14 4h-1M7.5 2.5h5v3h-5z",
  text: "M4 5.5h12M4 10h12M4 14.5h7",
  snippet: "M7.5 3.5c-3.5 0-.5 6.5-4 6.5 3.5 0 .5 6.5 4 6.5m5-13c3.5 0 .5 6.5 4 6.5-3.5 0-.5 6.5-4 6.5",
  note: "M3.5 16.5l1-4 9-9 3 3-9 9zM12 5l3 3",
  settings: "M3 6h7m4 0h3M3 14h3m4 0h7M12 4a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM8 12a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  window: "M4 4h12a1.5 1.5 0 0 1 1.5 1.5v9A1.5 1.5 0 0 1 16 16H4a1.5 1.5 0 0 1-1.5-1.5v-9A1.5 1.5 0 0 1 4 4zm3.5 0v12",
  keyboard: "M3.5 5h13a1 1 0 0 1 1 1v8a1 1 0 0 1-1 1h-13a1 1 0 0 1-1-1V6a1 1 0 0 1 1-1zM6 8.5h.01M10 8.5h.01M14 8.5h.01M7 12h6",
  theme: `${ring}M10 2.5v15M10 7l5.5-2M10 11l7.4-2.5M10 15l7-2.5`,
  star: "m10 2.8 2.2 4.7 5 .7-3.6 3.5.9 5L10 14.3l-4.5 2.4.9-5-3.6-3.5 5-.7z",
  check: "m4.5 10.5 3.5 3.5 7.5-8",
  cross: "m5.5 5.5 9 9m0-9-9 9",
  dot: "M10 8a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  choice: "m8 5 5 5-5 5",
  question: "M7 7.5a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.1-1.5 2.2M10 15.5h.01",
  spinner: "M10 3.5a6.5 6.5 0 1 1-6.5 6.5",
  performance: "M2.5 10.5h3L8 4.5l4 11 2.5-5h3",
  pomodoro: "M10 5a6.25 6.25 0 1 0 0 12.5A6.25 6.25 0 0 0 10 5zm0 3.5v3l2 1.25M8 2.5h4",
  weather: "M6 15.5a3.5 3.5 0 0 1-.5-6.95 4.75 4.75 0 0 1 9.2.5A3.25 3.25 0 0 1 14.25 15.5z",
  calendar: "M4.5 4.5h11A1.5 1.5 0 0 1 17 6v9.5a1.5 1.5 0 0 1-1.5 1.5h-11A1.5 1.5 0 0 1 3 15.5V6a1.5 1.5 0 0 1 1.5-1.5zM3 8.5h14M7 2.5v3m6-3v3",
  battery: "M3.5 6h10A1.5 1.5 0 0 1 15 7.5v5a1.5 1.5 0 0 1-1.5 1.5h-10A1.5 1.5 0 0 1 2 12.5v-5A1.5 1.5 0 0 1 3.5 6zm14 3v2M5 8.5v3m3-3v3",
};

/** @param {string} name */
export function icon(name) {
  const space = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(space, "svg");
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(space, "path")).setAttribute("d", strokes[name] ?? strokes.file);
  return svg;
}

/**
 * A row's picture, or else its icon on a tile of its colour.
 * @param {import("./view").Row} row
 */
export function tile(row) {
  const drawn = el("span", "tile", icon(row.icon ?? "file"));
  if (!row.image) return drawn;
  const picture = Object.assign(el("img", "tile"), { alt: "", src: row.image });
  if (picture.complete && picture.naturalWidth > 0) return picture;
  picture.onload = () => drawn.replaceWith(picture);
  return drawn;
}
