// What this browser remembers.

export const themes = ["system", "dark", "light", "oled", "nord", "monokai", "catppuccin", "sepia", "custom"];

/** @param {"key" | "theme" | "language" | "tab" | "folders"} name */
export const recall = (name) => localStorage.getItem(`ax.${name}`) ?? "";

/** @param {Parameters<typeof recall>[0]} name @param {string} value */
export const remember = (name, value) => localStorage.setItem(`ax.${name}`, value);

/** @param {string} theme */
export function setTheme(theme) {
  remember("theme", theme);
  document.documentElement.dataset.theme = theme || "system";
}

/** The workspaces chosen lately, the latest first. */
export const recentFolders = () => recall("folders").split("\n").filter(Boolean);

/** The chosen workspace. Empty means the daemon's own. */
export const currentFolder = () => recentFolders()[0] ?? "";

/** @param {string[]} paths */
export const setFolders = (paths) => remember("folders", [...new Set(paths)].slice(0, 6).join("\n"));

/** Unsaved text, which outlives a reload and a visit to another page. @param {string} name */
export const draftOf = (name) => sessionStorage.getItem(`ax.draft.${name}`);

/** @param {string} name @param {string | null} text */
export function keepDraft(name, text) {
  try {
    if (text === null) sessionStorage.removeItem(`ax.draft.${name}`);
    else sessionStorage.setItem(`ax.draft.${name}`, text);
  } catch {
    sessionStorage.removeItem(`ax.draft.${name}`); // too large to keep, and an older one must not come back
  }
}
