// Applies the server's changes to the picture on the canvas.
//
// A message has the width and height (16 bits each, little-endian), a step, and a zlib stream. The stream
// has a flag for each tile, then signed red, green and blue changes, in steps, for the flagged tiles.

import { find } from "./dom.js";

const TILE = 16;
const HEADER = 5;

const canvas = find("picture", HTMLCanvasElement);
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));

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
      if (width !== this.#image.width || height !== this.#image.height) this.#resize(width, height);
      apply(this.#image, changes, header.getUint8(4));
      context.putImageData(this.#image, 0, 0);
    });
    return this.#drawn;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #resize(width, height) {
    this.#image = black(width, height);
    Object.assign(canvas, { width, height });
    document.documentElement.style.setProperty("--ratio", String(width / height));
  }
}

/**
 * @param {number} width
 * @param {number} height
 */
function black(width, height) {
  const image = new ImageData(width, height);
  for (let alpha = 3; alpha < image.data.length; alpha += 4) image.data[alpha] = 255;
  return image;
}

/** @param {ArrayBuffer} packed */
async function inflate(packed) {
  const stream = new Response(packed).body?.pipeThrough(new DecompressionStream("deflate"));
  return new Int8Array(await new Response(stream).arrayBuffer());
}

/**
 * @param {ImageData} image Its array clamps each sum to a byte.
 * @param {Int8Array} changes
 * @param {number} step
 */
function apply({ width, height, data }, changes, step) {
  const columns = Math.ceil(width / TILE);
  const tiles = columns * Math.ceil(height / TILE);
  let next = tiles;
  for (let tile = 0; tile < tiles; tile++) {
    if (!changes[tile]) continue;
    const [left, top] = [(tile % columns) * TILE, Math.floor(tile / columns) * TILE];
    const [right, bottom] = [Math.min(left + TILE, width), Math.min(top + TILE, height)];
    for (let y = top; y < bottom; y++) {
      for (let red = (y * width + left) * 4; red < (y * width + right) * 4; red += 4) {
        data[red] += changes[next++] * step;
        data[red + 1] += changes[next++] * step;
        data[red + 2] += changes[next++] * step;
      }
    }
  }
}
