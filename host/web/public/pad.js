// What is down on a gamepad, by the names that controls give it.

import { layoutOf, learn, STICK } from "./lesson.js";

/** @import { Travel } from "./lesson.js" */

/** By their index in the standard mapping. */
const BUTTONS = "South East West North LeftShoulder RightShoulder LeftTrigger RightTrigger Select Start - - Up Down Left Right".split(" ");
/** @type {Travel[]} */
const STANDARD = [...BUTTONS.flatMap((name, button) => (name === "-" ? [] : [{ name, button }])), ...STICK];
/** A stick presses beyond the first and lets go below the second, so that a trembling thumb does neither. */
const [PRESS, RELEASE] = [0.5, 0.35];

/**
 * Nothing is down on a pad that has yet to be learnt.
 * @param {Gamepad} pad
 * @param {Set<string>} before
 */
export function readPad(pad, before) {
  const layout = pad.mapping === "standard" ? STANDARD : layoutOf(pad);
  if (!layout) learn(pad);
  return (layout ?? []).filter((travel) => depth(pad, travel) > (before.has(travel.name) ? RELEASE : PRESS)).map(({ name }) => name);
}

/**
 * @param {Gamepad} pad
 * @param {Travel} travel
 */
function depth({ buttons, axes }, travel) {
  if ("button" in travel) return Number(buttons[travel.button]?.pressed ?? false);
  const { from, to } = travel;
  const at = axes[travel.axis];
  if (Math.abs(from) <= 1) return (at - from) / (to - from);
  // A hat that is one axis rests beyond its end, and has eight ways in a ring. Those on a slant press two buttons.
  return Number(Math.abs(at) < 1.1 && [0, 1, 7].includes(Math.round(Math.abs(at - to) * 3.5)));
}
