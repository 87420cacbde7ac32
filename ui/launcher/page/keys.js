/**
 * Names a key press as actions do, such as "Ctrl+Shift+C". Letters go by their place, so they hold under a Hangul layout.
 * @param {KeyboardEvent} event
 */
function nameOf(event) {
  const key = /^(?:Key|Digit)(.)$/.exec(event.code)?.[1] ?? (event.code.endsWith("Enter") ? "Enter" : event.key);
  return [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift", key].filter(Boolean).join("+");
}

/**
 * Tells of each key press once, and never while a syllable is being composed.
 * @param {(keys: string) => boolean} pressed reports whether it took the key
 */
export function onKeys(pressed) {
  let owed = ""; // an Enter that went to the input method
  let composed = "";
  addEventListener("compositionend", (event) => (composed = event.data));
  addEventListener("keydown", (event) => {
    const keys = nameOf(event);
    const isEnter = keys.endsWith("Enter");
    if (event.isComposing || event.keyCode === 229) {
      owed = isEnter ? keys : "";
      return;
    }
    owed = "";
    // A key that is held down must not go on to act in the next screen, or to delete the next row.
    if ((event.repeat && (isEnter || /^Ctrl\+(\d|D|Shift\+Delete)$/.test(keys))) || pressed(keys)) event.preventDefault();
  });
  // A Korean input method ends the syllable and means the Enter too, but not every one sends it again.
  // In Japanese and Chinese it only accepts the word.
  addEventListener("keyup", (event) => {
    if (owed && !event.isComposing && /\p{Script=Hangul}$/u.test(composed)) pressed(owed);
    owed = "";
  });
}
