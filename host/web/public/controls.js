// Turns keys, fingers and gamepads into the set of buttons that are held.

import { find } from "./dom.js";
import { bindings } from "./keys.js";
import { followFingers, lightButtons, showButtons } from "./thumbs.js";

/** @import { Game } from "./protocol.js" */

const play = find("play", HTMLElement);

export class Controls {
  /** @type {Map<string | number, string>} The button under each key code, finger and button of a pad. */
  #pressed = new Map();
  /** @type {Map<string, string>} */
  #bindings = new Map();
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    addEventListener("keydown", (event) => this.#keyDown(event));
    addEventListener("keyup", (event) => this.set(event.code, undefined));
    addEventListener("blur", () => this.release());
    document.addEventListener("visibilitychange", () => this.release());
    followFingers((finger, button) => this.set(finger, button));
  }

  get held() {
    return [...new Set(this.#pressed.values())];
  }

  /**
   * @param {Game} game
   * @param {boolean} hasOtherButtons
   */
  fit(game, hasOtherButtons) {
    this.#bindings = bindings(game);
    if (!hasOtherButtons) return;
    this.release();
    showButtons(game.buttons);
  }

  release() {
    for (const source of this.#pressed.keys()) this.set(source, undefined);
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    const button = this.#bindings.get(event.code);
    /** @param {string} modifier One that works a button makes no shortcut. */
    const isFree = (modifier) => !this.#bindings.has(`${modifier}Left`) && !this.#bindings.has(`${modifier}Right`);
    const isShortcut = event.metaKey || (event.ctrlKey && isFree("Control")) || (event.altKey && isFree("Alt"));
    if (!button || play.hidden || isShortcut || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    this.set(event.code, button);
  }

  /**
   * @param {string | number} source
   * @param {string | undefined} button
   */
  set(source, button) {
    const before = String(this.held);
    if (button) this.#pressed.set(source, button);
    else this.#pressed.delete(source);
    if (String(this.held) === before) return;
    lightButtons(this.held);
    this.#changed();
  }
}
