// Measures the time to the server and back, and says when the connection is bad.

import { find, write } from "./dom.js";

/** @import { Request } from "./protocol.js" */

const PERIOD_MS = 200;
const KEPT = 10;
const BAD_MS = 300;
/** For a frame's way through the page, and a late step of the server. */
const SPARE_MS = 30;
const LONGEST_LEAD_MS = 600;

const shown = find("delay", HTMLElement);

export class Delay {
  /** @type {number[]} */
  #times = [];
  /** @type {number | undefined} There is one at a time, so that a stall counts once. */
  #askedAt;

  /** @param {(request: Request) => void} send */
  constructor(send) {
    setInterval(() => {
      if (this.#askedAt === undefined) send({ type: "ping", at: (this.#askedAt = performance.now()) });
      const [usual = 0, waited] = [this.#sorted().at(this.#times.length >> 1), performance.now() - this.#askedAt];
      const isBad = Math.max(usual, waited / 2) > BAD_MS;
      write(shown, this.#times.length ? `${Math.round(usual)} ms${isBad ? " · bad connection" : ""}` : "");
      shown.classList.toggle("bad", isBad);
    }, PERIOD_MS);
  }

  /** The seconds that nearly every button takes. */
  get lead() {
    return Math.min((this.#sorted().slice(-2)[0] ?? 0) + SPARE_MS, LONGEST_LEAD_MS) / 1000;
  }

  /** @param {number} [at] With none, a new connection has lost the question. */
  hear(at) {
    if (at !== undefined) this.#times = [performance.now() - at, ...this.#times].slice(0, KEPT);
    this.#askedAt = undefined;
  }

  #sorted() {
    return [...this.#times].sort((one, other) => one - other);
  }
}
