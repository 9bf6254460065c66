// The join form.

import { find } from "./dom.js";

/** @import { Game, Join } from "./protocol.js" */

const NAME = "cabinet-name";
const TEAMS = 10;

const name = find("name", HTMLInputElement);
const side = find("side", HTMLSelectElement);
const team = find("team", HTMLSelectElement);

/**
 * @param {Game} game
 * @param {(request: Join) => void} join
 */
export function prepareForm({ instructions, sides }, join) {
  find("instructions", HTMLElement).textContent = instructions;
  find("allegiance", HTMLElement).hidden = sides.length === 0;
  name.value = localStorage.getItem(NAME) ?? "";
  side.replaceChildren(...sides.map((each) => new Option(each, each)));
  team.replaceChildren(...Array.from({ length: TEAMS }, (_, number) => new Option(String(number))));
  find("join", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    localStorage.setItem(NAME, name.value);
    const allegiance = sides.length ? { side: side.value, team: Number(team.value) } : {};
    join({ type: "join", name: name.value.trim(), ...allegiance });
  };
}

/** @param {string} refusal Why the form is back, if it wasn't the player's choice. */
export function greet(refusal) {
  find("refusal", HTMLElement).textContent = refusal;
  // On a phone, the keyboard would cover the instructions.
  if (matchMedia("(pointer: fine)").matches) name.focus();
}
