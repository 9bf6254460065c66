// What the page remembers. With cookies blocked a browser refuses all storage, and then nothing is kept.

/** @typedef {"localStorage" | "sessionStorage"} Store The browser's, or this tab's. */

/**
 * @param {Store} store
 * @param {string} key
 */
export function recall(store, key) {
  try {
    return window[store].getItem(`cabinet-${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {Store} store
 * @param {string} key
 * @param {string | null} value
 */
export function remember(store, key, value) {
  try {
    if (value === null) window[store].removeItem(`cabinet-${key}`);
    else window[store].setItem(`cabinet-${key}`, value);
  } catch {
    // The server still knows a player by their name.
  }
}
