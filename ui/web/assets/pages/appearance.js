import { h } from "../lib/dom.js";
import { language, t } from "../lib/i18n.js";
import { recall, remember, setTheme, themes } from "../lib/preferences.js";
import { segments } from "../parts/controls.js";

/** @type {Record<string, string>} */
const names = { system: t("System"), dark: t("Dark"), light: t("Light"), oled: "OLED", sepia: t("Sepia"), custom: t("Custom") };

/** @param {string} theme */
export const themeName = (theme) => names[theme] ?? theme[0].toUpperCase() + theme.slice(1);

/** @param {string} theme */
const swatch = (theme) =>
  h("label.swatch", {}, h("input", { type: "radio", name: "theme", checked: theme === (recall("theme") || "system"), onchange: () => setTheme(theme) }),
    h("span.sample", { "data-theme": theme }, h("i"), h("span", {}, h("i"), h("i"), h("i"))), themeName(theme));

export const themePicker = () => h("div.swatches", { role: "radiogroup", "aria-label": t("Theme") }, themes.map(swatch));

export const languagePicker = () => segments(t("Language"), { en: "English", ko: "한국어" }, language, (chosen) => (remember("language", chosen), location.reload()));
