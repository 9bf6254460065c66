// Which keys press which of the game's buttons, and the hints that say so.

import { make } from "./dom.js";

/** @import { Game } from "./protocol.js" */

export const DIRECTIONS = new Map([
  ["up", { arrow: "↑", codes: ["ArrowUp", "KeyW"] }],
  ["down", { arrow: "↓", codes: ["ArrowDown", "KeyS"] }],
  ["left", { arrow: "←", codes: ["ArrowLeft", "KeyA"] }],
  ["right", { arrow: "→", codes: ["ArrowRight", "KeyD"] }],
]);

/**
 * The button of each key code. Where the game's keys clash with the usual ones, the game's win.
 * @param {Game} game
 */
export function bindings({ buttons, keys }) {
  /** @type {Map<string, string>} */
  const bound = new Map();
  const action = buttons.find((button) => !DIRECTIONS.has(button));
  if (action) bound.set("Space", action);
  for (const button of buttons) DIRECTIONS.get(button)?.codes.forEach((code) => bound.set(code, button));
  for (const button of buttons) keys[button]?.forEach((code) => bound.set(code, button));
  return bound;
}

/** @param {Game} game */
export function showHints(game) {
  const bound = [...bindings(game)];
  /** @param {string} button */
  const hint = (button) => {
    const codes = bound.filter(([, its]) => its === button).map(([code]) => code);
    return make("li", "", ...codes.slice(0, 2).map(keycap), button);
  };
  for (const list of document.querySelectorAll(".hints")) list.replaceChildren(...game.buttons.map(hint));
}

/** @param {string} code */
function keycap(code) {
  const arrow = [...DIRECTIONS.values()].find(({ codes }) => codes[0] === code)?.arrow;
  return make("kbd", "", arrow ?? code.replace(/^(Key|Digit)/, "").replace(/(.+)(Left|Right)$/, "$2 $1"));
}
