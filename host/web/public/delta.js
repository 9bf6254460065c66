// Pictures as changes, for the live board and for films. The engine's `picture/delta.rs` is the other end.

const TILE = 16;

/**
 * @param {number} width
 * @param {number} height
 */
export function black(width, height) {
  const image = new ImageData(width, height);
  for (let alpha = 3; alpha < image.data.length; alpha += 4) image.data[alpha] = 255;
  return image;
}

/** @param {ArrayBuffer} packed */
export async function inflate(packed) {
  const stream = new Response(packed).body?.pipeThrough(new DecompressionStream("deflate"));
  return new Int8Array(await new Response(stream).arrayBuffer());
}

/**
 * @param {ImageData} image Its array clamps each sum to a byte.
 * @param {Int8Array} changes
 * @param {number} step
 * @returns {number} How many of the changes were this picture's.
 */
export function apply({ width, height, data }, changes, step) {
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
  return next;
}
