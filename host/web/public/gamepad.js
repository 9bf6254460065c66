// Gamepads: in play they hold the game's buttons, and elsewhere they move through the page's own.

import { find } from "./dom.js";
import { readPad } from "./pad.js";

/** @import { Controls } from "./controls.js" */
/** @import { Game } from "./protocol.js" */

/** Browsers tell of a pad's buttons only when asked. */
const POLL_MS = 8;

const play = find("play", HTMLElement);
const entry = find("entry", HTMLElement);
const leaving = find("leaving", HTMLDialogElement);

export class Gamepads {
  /** @type {Set<string>} */
  #down = new Set();
  /** @type {Map<string, string>} */
  #bindings = new Map();
  /** @type {Set<number>} The pads that somebody has used. */
  #inUse = new Set();
  #isMissing = false;
  #timer = 0;
  #controls;
  #plugged;

  /**
   * @param {Controls} controls
   * @param {(isPlugged: boolean) => void} plugged
   */
  constructor(controls, plugged) {
    this.#controls = controls;
    this.#plugged = plugged;
    addEventListener("gamepadconnected", () => {
      clearInterval(this.#timer);
      this.#timer = setInterval(() => this.#poll(), POLL_MS);
      if (this.#isMissing) plugged(true);
      this.#isMissing = false;
    });
  }

  /** @param {Game} game */
  fit({ pad }) {
    this.#bindings = new Map(Object.entries(pad).flatMap(([button, names = []]) => names.map((name) => [name, button])));
  }

  #poll() {
    const pads = [...navigator.getGamepads()].flatMap((pad) => (pad?.connected ? [pad] : []));
    for (const index of this.#inUse) {
      if (pads.some((pad) => pad.index === index)) continue;
      this.#inUse.delete(index);
      this.#isMissing = true;
      this.#plugged(false);
    }
    const before = this.#down;
    this.#down = new Set(pads.flatMap((pad) => this.#read(pad)));
    for (const name of before) if (!this.#down.has(name)) this.#controls.set(`pad ${name}`, undefined);
    for (const name of this.#down) if (!before.has(name)) this.#press(name);
  }

  /** @param {Gamepad} pad */
  #read(pad) {
    const down = readPad(pad, this.#down);
    if (down.length) this.#inUse.add(pad.index);
    return down;
  }

  /** @param {string} name */
  #press(name) {
    const dialog = document.querySelector("dialog[open]");
    if (dialog instanceof HTMLElement) workMenu(dialog, name);
    else if (play.hidden) workMenu(document.body, name);
    else if (name === "Start") leaving.showModal();
    else if (name === "Select") find("board-switch", HTMLElement).click();
    else this.#controls.set(`pad ${name}`, this.#bindings.get(name));
  }
}

/**
 * Up and down move the focus, left and right change a value, South presses, and East goes back.
 * @param {HTMLElement} page
 * @param {string} name
 */
function workMenu(page, name) {
  const all = /** @type {HTMLElement[]} */ ([...page.querySelectorAll("button, select, input:not(#name)")]);
  const items = all.filter((item) => item.offsetParent && !item.matches(":disabled"));
  const focused = items.find((item) => item === document.activeElement);
  const step = { Up: -1, Left: -1, Down: 1, Right: 1 }[name];
  const isSideways = name === "Left" || name === "Right";
  if (step && isSideways && focused && stepValue(focused, step)) {
    focused.dispatchEvent(new Event("change", { bubbles: true }));
  } else if (step) {
    items.at(focused ? (items.indexOf(focused) + step) % items.length : Math.min(step, 0))?.focus({ focusVisible: true });
  } else if (name === "East" && page instanceof HTMLDialogElement) {
    page.close();
  } else if (!entry.hidden) {
    // A pad can't type, so any button joins, under whatever name is there.
    find("join", HTMLFormElement).dispatchEvent(new Event("submit", { cancelable: true }));
  } else if (name === "South" || name === "Start") {
    const main = items.find((item) => item.matches(".main"));
    (name === "South" && focused?.matches("button, [type=checkbox]") ? focused : main)?.click();
  }
}

/**
 * Says whether the element has a value to step through.
 * @param {HTMLElement} element
 * @param {number} step
 */
function stepValue(element, step) {
  if (element instanceof HTMLSelectElement) {
    element.selectedIndex = (element.selectedIndex + step + element.length) % element.length;
    return true;
  }
  const isNumber = element instanceof HTMLInputElement && element.type === "number";
  if (isNumber) element.stepUp(step);
  return isNumber;
}
