// Turns keys, fingers and gamepads into the set of buttons that are held.

import { find, make } from "./dom.js";
import { DIRECTIONS, bindings } from "./keys.js";

/** @import { Game } from "./protocol.js" */

const play = find("play", HTMLElement);
const thumbs = [find("left-thumb", HTMLElement), find("right-thumb", HTMLElement)];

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
    for (const thumb of thumbs) {
      thumb.onpointerdown = thumb.onpointermove = (event) => this.#touch(event);
      thumb.oncontextmenu = (event) => event.preventDefault();
    }
    addEventListener("pointerup", (event) => this.set(event.pointerId, undefined));
    addEventListener("pointercancel", (event) => this.set(event.pointerId, undefined));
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
    touchButtons(game.buttons).forEach((buttons, side) => thumbs[side].replaceChildren(...buttons));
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
   * A finger that slides off a button keeps it until it reaches another, as the eyes are on the board.
   * @param {PointerEvent} event
   */
  #touch({ pointerId, clientX, clientY, buttons }) {
    const button = document.elementFromPoint(clientX, clientY)?.getAttribute("data-button");
    if (buttons && button) this.set(pointerId, button);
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
    for (const element of play.querySelectorAll("[data-button]")) {
      element.classList.toggle("held", this.held.includes(element.getAttribute("data-button") ?? ""));
    }
    this.#changed();
  }
}

/**
 * What goes under the left thumb and under the right.
 * @param {string[]} buttons
 */
function touchButtons(buttons) {
  const directions = [...DIRECTIONS.keys()].filter((name) => buttons.includes(name)).map(touchButton);
  const actions = buttons.filter((name) => !DIRECTIONS.has(name)).map(touchButton);
  if (directions.length > 2) return [[make("div", "dpad", ...directions)], actions];
  const all = [...directions, ...actions];
  const half = Math.ceil(all.length / 2);
  return [all.slice(0, half), all.slice(half)];
}

/** @param {string} name */
function touchButton(name) {
  const arrow = DIRECTIONS.get(name)?.arrow;
  const button = make("div", arrow ? "arrow" : "action", arrow ?? name);
  button.dataset.button = name;
  button.role = "button";
  button.ariaLabel = name;
  return button;
}
