// Files that aren't text travel as Base64.

/** @import { Contents } from "./calls.js" */

/** @param {Uint8Array} bytes */
export const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @param {Contents} contents */
export function bytesOf(contents) {
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  const letters = atob(contents.base64);
  return new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (bytes)]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
