// The join form.

import { fill, find, showField } from "./dom.js";
import { recall, remember } from "./memory.js";

/** @import { Game, Join } from "./protocol.js" */

const name = find("name", HTMLInputElement);
const side = find("side", HTMLSelectElement);
const team = find("team", HTMLSelectElement);

name.value = recall("localStorage", "name") ?? "";

/**
 * @param {Game} game
 * @param {(request: Join) => void} join
 */
export function prepareForm({ sides, teams, lobby }, join) {
  // In a lobby there is time to choose afterwards.
  const asksForTeam = Object.keys(teams).length > 0 && !lobby;
  find("allegiance", HTMLElement).hidden = !asksForTeam;
  showField(side, sides.length > 0);
  fill(side, sides, side.value);
  side.onchange = () => fill(team, teamNumbers(teams[side.value]), team.value);
  side.dispatchEvent(new Event("change"));
  find("join", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    remember("localStorage", "name", name.value);
    const allegiance = asksForTeam ? { side: side.value || undefined, team: Number(team.value) } : {};
    join({ type: "join", name: name.value.trim(), ...allegiance });
  };
}

export function teamNumbers(count = 0) {
  return Array.from({ length: count }, (_, number) => String(number));
}

/** @param {string} refusal Why the form is back, if it wasn't the player's choice. */
export function askForName(refusal) {
  find("refusal", HTMLElement).textContent = refusal;
  // On a phone, the keyboard would cover the instructions.
  if (matchMedia("(pointer: fine)").matches) name.focus();
}
