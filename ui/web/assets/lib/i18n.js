import { korean } from "./korean.js";
import { recall } from "./preferences.js";

export const language = recall("language") || (navigator.language.startsWith("ko") ? "ko" : "en");

/** Translates English text, and fills in {0}, {1} and so on. @param {string} text @param {(string | number)[]} values */
export function t(text, ...values) {
  return ((language === "ko" && korean[text]) || text).replace(/\{(\d)\}/g, (_, at) => String(values[at]));
}
