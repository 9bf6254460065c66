// Applies the server's changes to the picture on the canvas.
//
// A message has the width and height (16 bits each, little-endian), a step, and the changes in zlib.

import { apply, black, inflate } from "./delta.js";
import { find } from "./dom.js";

const HEADER = 5;

const canvas = find("picture", HTMLCanvasElement);
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));

const preview = find("preview", HTMLCanvasElement);

/** One connection's picture, which starts black. */
export class Picture {
  static isSupported = typeof DecompressionStream === "function";

  #image = black(1, 1);
  #drawn = Promise.resolve();

  /**
   * Draws the message after all that came before it.
   * @param {ArrayBuffer} message
   */
  draw(message) {
    this.#drawn = this.#drawn.then(async () => {
      const header = new DataView(message);
      const [width, height] = [header.getUint16(0, true), header.getUint16(2, true)];
      const changes = await inflate(message.slice(HEADER));
      if (width !== this.#image.width || height !== this.#image.height) this.#image = black(width, height);
      apply(this.#image, changes, header.getUint8(4));
      showPicture(this.#image, width / height);
    });
    return this.#drawn;
  }
}

/**
 * @param {ImageData} image
 * @param {number} ratio Its width to its height.
 */
export function showPicture(image, ratio) {
  const { width, height } = image;
  if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, { width, height });
  const { style } = document.documentElement;
  if (style.getPropertyValue("--ratio") !== String(ratio)) style.setProperty("--ratio", String(ratio));
  context.putImageData(image, 0, 0);
  if (!preview.hidden) Object.assign(preview, { width, height }).getContext("2d")?.drawImage(canvas, 0, 0);
}
