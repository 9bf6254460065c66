// Gathers keys, pads and fingers for the next frame. The engine knows whose buttons they are.

import { readPad } from "../public/pad.js";
import { followFingers, lightButtons } from "../public/thumbs.js";

/** @import { Input } from "./calls.js" */

/** @param {Event} event Whether it is meant for a field or a dialog. */
export function isTyped({ target }) {
  return target instanceof Element && target.closest("input:not([type=range]), select, textarea, [contenteditable], dialog") !== null;
}

export class Devices {
  /** @type {string[]} The keys that the match has a use for. */
  codes = [];
  /** @type {Input[]} */
  #inputs = [];
  /** @type {Map<number, string>} */
  #fingers = new Map();
  /** @type {Map<number, Set<string>>} What is down on each pad, in the order of their first use. */
  #pads = new Map();
  #start;

  /** @param {() => void} start For a pad's Start. */
  constructor(start) {
    this.#start = start;
    addEventListener("keydown", (event) => {
      if (!this.codes.includes(event.code) || isTyped(event) || event.metaKey) return;
      event.preventDefault();
      if (!event.repeat) this.#inputs.push({ key: [event.code, true] });
    });
    addEventListener("keyup", (event) => {
      if (!this.codes.includes(event.code)) return;
      // Space would press the button that has the focus.
      if (!isTyped(event)) event.preventDefault();
      this.#inputs.push({ key: [event.code, false] });
    });
    addEventListener("blur", () => this.#inputs.push("release"));
    followFingers((finger, button) => {
      if (this.#fingers.get(finger) === button) return;
      if (button) this.#fingers.set(finger, button);
      else this.#fingers.delete(finger);
      lightButtons([...this.#fingers.values()]);
      this.#inputs.push({ touch: [...this.#fingers.values()] });
    });
  }

  /** All that has happened since it was last asked. */
  take() {
    const pads = [...(navigator.getGamepads?.() ?? [])];
    for (const index of new Set([...this.#pads.keys(), ...pads.keys()])) {
      const [pad, before] = [pads[index], this.#pads.get(index) ?? new Set()];
      const down = pad?.connected ? readPad(pad, before) : [];
      if (String([...new Set(down)]) === String([...before])) continue;
      this.#pads.set(index, new Set(down));
      this.#inputs.push({ pad: [[...this.#pads.keys()].indexOf(index), down] });
      if (down.includes("Start") && !before.has("Start")) this.#start();
    }
    return this.#inputs.splice(0);
  }
}
