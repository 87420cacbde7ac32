import { language, t } from "./i18n.js";

const locale = navigator.language.startsWith(language) ? navigator.language : language;
const relative = new Intl.RelativeTimeFormat(locale, { numeric: "auto", style: "short" });
const dayAndTime = new Intl.DateTimeFormat(locale, { month: "short", day: "numeric", weekday: "short", hour: "numeric", minute: "2-digit" });

export const count = new Intl.NumberFormat(locale, { maximumFractionDigits: 2 }).format;
export const compact = new Intl.NumberFormat(locale, { notation: "compact", maximumFractionDigits: 1 }).format;
export const percent = new Intl.NumberFormat(locale, { style: "percent" }).format;
export const day = new Intl.DateTimeFormat(locale, { month: "short", day: "numeric" }).format;
export const weekday = new Intl.DateTimeFormat(locale, { weekday: "long" }).format;

/** @param {string} time */
export const moment = (time) => dayAndTime.format(new Date(time));

/** @param {string} time */
export function fromNow(time) {
  const minutes = (Date.parse(time) - Date.now()) / 60_000, size = Math.abs(minutes);
  if (size < 1) return relative.format(0, "second");
  if (size < 60) return relative.format(Math.round(minutes), "minute");
  if (size < 24 * 60) return relative.format(Math.round(minutes / 60), "hour");
  return size < 7 * 24 * 60 ? relative.format(Math.round(minutes / 60 / 24), "day") : new Date(time).toLocaleDateString(locale, { dateStyle: "medium" });
}

/** @param {number | undefined} nanoseconds */
export function duration(nanoseconds) {
  if (!nanoseconds) return "";
  const seconds = nanoseconds / 1e9;
  if (seconds < 1) return `${Math.max(1, Math.round(seconds * 1000))} ms`;
  if (seconds < 60) return t("{0} s", seconds.toFixed(1));
  if (seconds < 3600) return t("{0} min {1} s", Math.floor(seconds / 60), Math.floor(seconds % 60));
  return t("{0} h {1} min", Math.floor(seconds / 3600), Math.floor((seconds % 3600) / 60));
}

/** @param {number} bytes */
export const size = (bytes) => (bytes < 1 << 20 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / (1 << 20)).toFixed(1)} MB`);

/** @param {string} path */
export const baseName = (path) => path.split(/[\\/]/).findLast(Boolean) ?? path;

/** @param {string} text */
export const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);

/** @param {Record<string, string>} names @param {string | undefined} key */
export const named = (names, key = "") => (Object.hasOwn(names, key) ? names[key] : key);

export const statusNames = {
  running: t("Running"), waiting: t("Waiting"), succeeded: t("Succeeded"), failed: t("Failed"), cancelled: t("Cancelled"), interrupted: t("Interrupted"),
};

export const permissionNames = {
  default: t("Ask before changes"), "accept-edits": t("Accept edits"), plan: t("Plan first"), bypass: t("Never ask"), deny: t("Refuse changes"),
};
