// Shows a server's match through the engine. `public/board.js` loads it, if the server has it.

import { toBase64 } from "./bytes.js";
import { compile, Engine } from "./engine.js";

/** More would cost frames on a phone. */
const MOST_PIXELS = 1280 * 900;

/**
 * What it needs of the page.
 * @typedef {object} Page
 * @property {HTMLElement} stage The room that the picture may take.
 * @property {() => number} lead The seconds there and back, with some to spare.
 * @property {(hold: {buttons: string[], tick?: number}) => void} tell
 * @property {(picture: ImageData, ratio: number) => void} show
 * @property {(error: unknown) => void} fail
 */

export class Predictor {
  /** Whether the server sends updates, in place of pictures. */
  isOn = false;
  /** @type {string[][]} */
  #holds = [];
  #owed = 0;
  #engine;
  #page;

  /**
   * @param {Response} packed The engine's file.
   * @param {Page} page
   */
  static async load(packed, page) {
    const predictor = new Predictor(new Engine(await compile(packed)), page);
    // It is slow to start, and should be ready for the first update.
    await predictor.#engine.call("catalogue");
    return predictor;
  }

  /**
   * @param {Engine} engine
   * @param {Page} page
   */
  constructor(engine, page) {
    this.#engine = engine;
    this.#page = page;
    const next = () => void (requestAnimationFrame(next), this.#frame().catch(page.fail));
    next();
  }

  connect() {
    this.isOn = false;
    this.#engine.call("connect").catch(this.#page.fail);
  }

  /** @param {ArrayBuffer} message */
  hear(message) {
    this.isOn = true;
    return this.#engine.call("update", { message: { base64: toBase64(new Uint8Array(message)) }, now: performance.now() / 1000 }).catch(this.#page.fail);
  }

  /** @param {string[]} buttons */
  hold(buttons) {
    this.#holds.push(buttons);
    // With no frames, only the last would matter.
    if (!this.isOn || document.hidden) this.#holds = [buttons];
  }

  async #frame() {
    const { clientWidth: width, clientHeight: height } = this.#page.stage;
    if (!this.isOn || this.#owed >= 2 || !width) return;
    const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * height)));
    this.#owed++;
    const asked = { now: performance.now() / 1000, lead: this.#page.lead(), holds: this.#holds.splice(0), room: [width * density, height * density] };
    const { holds, pixels, size, ratio } = await this.#engine.call("predict", asked).finally(() => this.#owed--);
    holds.forEach(this.#page.tell);
    if (pixels && this.isOn) this.#page.show(new ImageData(new Uint8ClampedArray(pixels), size[0], size[1]), ratio);
  }
}
