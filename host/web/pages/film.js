// Plays each film on the page. The engine's `replay/film.rs` is the other end.

import { apply, black, inflate } from "../public/delta.js";

/**
 * @typedef {object} Film
 * @property {number} width
 * @property {number} height
 * @property {number} tickSeconds
 * @property {number[]} ticks The tick that each frame shows.
 */

class Player {
  #frame = -1;
  /** The tick that play has reached, which may lie between frames. */
  #tick = 0;
  #request = 0;
  /** Where the next frame starts among the changes. */
  #next = 0;

  /**
   * @param {HTMLElement} figure
   * @param {Int8Array} changes For each frame, a step and then its changes.
   */
  constructor(figure, changes) {
    const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (figure.querySelector(selector));
    /** @type {Film} */
    this.film = JSON.parse(figure.dataset.film ?? "");
    this.changes = changes;
    this.slider = /** @type {HTMLInputElement} */ (part("input"));
    this.button = part(".play");
    this.clock = part("output");
    const { width, height, ticks } = this.film;
    const canvas = Object.assign(/** @type {HTMLCanvasElement} */ (part("canvas")), { width, height });
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.image = black(width, height);
    this.last = ticks.length - 1;
    figure.style.setProperty("--ratio", String(width / height));
    this.slider.max = String(this.last);

    this.button.onclick = canvas.onclick = () => (this.#request ? this.pause() : this.play());
    this.slider.oninput = () => this.seek(ticks[this.slider.valueAsNumber]);
    part(".enlarge").hidden = !document.fullscreenEnabled;
    part(".enlarge").onclick = () => (document.fullscreenElement ? document.exitFullscreen() : figure.requestFullscreen());
    for (const jump of figure.querySelectorAll("[data-tick]")) {
      jump.addEventListener("click", () => this.seek(Number(jump.getAttribute("data-tick"))));
    }
    // The end says most as a still.
    this.seek(ticks[this.last]);
  }

  play() {
    if (this.#frame === this.last) this.seek(this.film.ticks[0]);
    const [started, from] = [performance.now(), this.#tick];
    const step = () => {
      this.#show(from + (performance.now() - started) / 1000 / this.film.tickSeconds);
      if (this.#frame === this.last) this.pause();
      else this.#request = requestAnimationFrame(step);
    };
    this.button.textContent = "Pause";
    step();
  }

  pause() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    this.button.textContent = "Play";
  }

  /** @param {number} tick */
  seek(tick) {
    this.pause();
    this.#show(tick);
  }

  /** @param {number} tick */
  #show(tick) {
    const { width, height, ticks } = this.film;
    const frame = Math.max(0, ticks.filter((shown) => shown <= tick).length - 1);
    if (frame < this.#frame) [this.image, this.#frame, this.#next] = [black(width, height), -1, 0];
    for (let shown = this.#frame; shown < frame; shown++) {
      this.#next += 1 + apply(this.image, this.changes.subarray(this.#next + 1), this.changes[this.#next]);
    }
    this.context.putImageData(this.image, 0, 0);
    [this.#frame, this.#tick] = [frame, Math.max(tick, ticks[0])];
    this.slider.valueAsNumber = frame;
    this.clock.textContent = `tick ${ticks[frame]}`;
  }
}

for (const figure of document.querySelectorAll("figure")) {
  const packed = Uint8Array.from(atob(figure.dataset.frames ?? ""), (letter) => letter.charCodeAt(0));
  new Player(figure, await inflate(packed.buffer));
}
