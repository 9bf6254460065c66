// Plays each film on the page. The engine's `replay/film.rs` is the other end.

/**
 * @typedef {object} Film
 * @property {number} width
 * @property {number} height
 * @property {number} tickSeconds
 * @property {number[]} ticks The tick that each frame shows.
 * @property {number[][]} changes For each frame, pairs of a tile's place in the picture and on the sheet.
 */

const TILE = 16;
const SHEET_COLUMNS = 128;

class Player {
  #frame = -1;
  /** The tick that play has reached, which may lie between frames. */
  #tick = 0;
  #request = 0;

  /** @param {HTMLElement} figure */
  constructor(figure) {
    const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (figure.querySelector(selector));
    /** @type {Film} */
    this.film = JSON.parse(figure.dataset.film ?? "");
    this.sheet = /** @type {HTMLImageElement} */ (part("img"));
    this.slider = /** @type {HTMLInputElement} */ (part("input"));
    this.button = part(".play");
    this.clock = part("output");
    const { width, height, ticks } = this.film;
    const canvas = Object.assign(/** @type {HTMLCanvasElement} */ (part("canvas")), { width, height });
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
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
    // The end says most as a still. It is drawn before the page has loaded, so that it is there to print.
    this.sheet.onload = () => this.seek(ticks[this.last]);
    if (this.sheet.complete) this.seek(ticks[this.last]);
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
    const { width, ticks, changes } = this.film;
    const frame = Math.max(0, ticks.filter((shown) => shown <= tick).length - 1);
    /** @type {Map<number, number>} */
    const tiles = new Map();
    for (const pairs of changes.slice(frame < this.#frame ? 0 : this.#frame + 1, frame + 1)) {
      for (let index = 0; index < pairs.length; index += 2) tiles.set(pairs[index], pairs[index + 1]);
    }
    for (const [place, tile] of tiles) {
      const [from, to] = [corner(tile, SHEET_COLUMNS), corner(place, Math.ceil(width / TILE))];
      this.context.drawImage(this.sheet, from.x, from.y, TILE, TILE, to.x, to.y, TILE, TILE);
    }
    [this.#frame, this.#tick] = [frame, Math.max(tick, ticks[0])];
    this.slider.valueAsNumber = frame;
    this.clock.textContent = `tick ${ticks[frame]}`;
  }
}

/**
 * @param {number} place
 * @param {number} columns
 */
function corner(place, columns) {
  return { x: (place % columns) * TILE, y: Math.floor(place / columns) * TILE };
}

for (const figure of document.querySelectorAll("figure")) new Player(figure);
