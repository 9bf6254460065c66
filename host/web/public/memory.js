// What the page remembers. With cookies blocked a browser refuses all storage, and then only the tab's history keeps anything.

/** @typedef {"localStorage" | "sessionStorage"} Store The browser's, or this tab's. */

/**
 * @param {Store} store
 * @param {string} key
 */
export function recall(store, key) {
  try {
    return window[store].getItem(`cabinet-${key}`);
  } catch {
    return store === "sessionStorage" ? /** @type {string | null} */ (history.state?.[key] ?? null) : null;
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
    if (store === "sessionStorage") history.replaceState({ ...history.state, [key]: value }, "");
  }
}
