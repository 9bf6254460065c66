// Learns a gamepad whose buttons the browser doesn't know, by having each pressed once.

import { make } from "./dom.js";
import { recall, remember } from "./memory.js";

/** @typedef {{button: number} | {axis: number, from: number, to: number}} Part A switch, or the way that an axis goes. */
/** @typedef {Part & {name: string}} Travel */

const ASKED = Object.entries({
  Up: "up",
  Down: "down",
  Left: "left",
  Right: "right",
  South: "the lower face button",
  East: "the right face button",
  West: "the left face button",
  North: "the upper face button",
  LeftShoulder: "the left shoulder",
  RightShoulder: "the right shoulder",
  LeftTrigger: "the left trigger",
  RightTrigger: "the right trigger",
  Start: "Start",
  Select: "Select",
});
const FAR = 0.6;
/** @type {Travel[]} */
export const STICK = ["Left", "Right", "Up", "Down"].map((name, index) => ({ name, axis: index >> 1, from: 0, to: index % 2 ? 1 : -1 }));

/** @type {Map<string, Travel[] | null>} By the pad's id. */
const layouts = new Map();
/** @type {Map<number, Lesson>} By the pad's index. */
const lessons = new Map();

addEventListener("gamepaddisconnected", ({ gamepad }) => lessons.get(gamepad.index)?.end());

/** @param {Gamepad} pad */
export function layoutOf({ id }) {
  if (!layouts.has(id)) layouts.set(id, JSON.parse(recall("localStorage", `pad ${id}`) ?? "null"));
  return layouts.get(id);
}

/** @param {Gamepad} pad */
export function learn(pad) {
  if (!lessons.has(pad.index)) lessons.set(pad.index, new Lesson(pad));
  lessons.get(pad.index)?.hear(pad);
}

class Lesson {
  /** @type {(Part | undefined)[]} With none for a button that the pad lacks. */
  #answers = [];
  /** @type {number[] | undefined} Where the axes lie, once the press that showed the pad is over. */
  #rest;
  /** @type {string | undefined} The last answer, until it is let go. */
  #held;
  /** @type {string[]} */
  #before = [];
  #card = make("div", "lesson");
  /** Some mice and headsets pass for gamepads. */
  #isDeclined = false;
  #index;

  /** @param {Gamepad} pad */
  constructor({ index }) {
    this.#index = index;
    this.#card.role = "status";
  }

  /** @param {Gamepad} pad */
  hear(pad) {
    if (this.#isDeclined) return;
    if (!this.#rest && pad.buttons.some(({ pressed }) => pressed)) return;
    if (!this.#rest) this.#ask();
    this.#rest ??= pad.axes.map((at) => (Math.abs(at) > 1.1 ? at : Math.round(at)));
    // Some browsers don't tell where a trigger rests until it moves.
    for (const [axis, at] of pad.axes.entries()) {
      const isFree = axis > 1 && this.#rest[axis] === 0 && !this.#answers.some((part) => part && "axis" in part && part.axis === axis);
      if (isFree && this.#answers.length >= STICK.length && at < -FAR) this.#rest[axis] = -1;
    }
    const parts = pressedParts(pad, this.#rest);
    const keys = parts.map((part) => JSON.stringify(part));
    const fresh = keys.findIndex((key) => !this.#before.includes(key));
    this.#before = keys;
    // A trigger may be a switch and an axis, so nothing else counts while an answer is held.
    if (this.#held && keys.includes(this.#held)) return;
    this.#held = undefined;
    if (this.#answers.length === ASKED.length) return this.#finish(pad.id);
    if (fresh < 0) return;
    this.#held = keys[fresh];
    this.#answers.push(this.#answers.some((part) => JSON.stringify(part) === this.#held) ? undefined : parts[fresh]);
    this.#ask();
  }

  end() {
    this.#card.remove();
    lessons.delete(this.#index);
  }

  #ask() {
    const [, words] = ASKED[this.#answers.length] ?? [];
    if (!words) return;
    const decline = Object.assign(make("button", "", "Don't use it"), { onclick: () => ((this.#isDeclined = true), this.#card.remove()) });
    this.#card.replaceChildren(make("strong", "", `New gamepad: press ${words}`), "If it has none, press one that you have pressed before.", decline);
    document.body.append(this.#card);
  }

  /** @param {string} id */
  #finish(id) {
    /** @type {Travel[]} */
    const layout = this.#answers.flatMap((part, index) => (part ? [{ ...part, name: ASKED[index][0] }] : []));
    // The first two axes are taken for a stick, unless they have turned out to be something else.
    if (this.#rest?.[0] === 0 && this.#rest[1] === 0 && !layout.some((travel) => "axis" in travel && travel.axis < 2)) layout.push(...STICK);
    layouts.set(id, layout);
    remember("localStorage", `pad ${id}`, JSON.stringify(layout));
    this.end();
  }
}

/**
 * @param {Gamepad} pad
 * @param {number[]} rest
 * @returns {Part[]}
 */
function pressedParts({ buttons, axes }, rest) {
  const switches = buttons.flatMap(({ pressed }, button) => (pressed ? [{ button }] : []));
  const leaning = axes.flatMap((at, axis) => {
    const from = rest[axis];
    if (Math.abs(from) > 1) return Math.abs(at) < 1.1 ? [{ axis, from, to: at }] : [];
    return Math.abs(at - from) > FAR ? [{ axis, from, to: Math.sign(at - from) }] : [];
  });
  return [...switches, ...leaning];
}
