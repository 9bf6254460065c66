// The game, arena and mods of the next match: a form for the host, and a line for the others.

import { fill, find, make, showField, write } from "./dom.js";

/** @import { Choice, Game, Room } from "./protocol.js" */

const form = find("setup", HTMLElement);
const games = find("games", HTMLSelectElement);
const arenas = find("arenas", HTMLSelectElement);
const teams = find("team-count", HTMLSelectElement);
const switches = find("switches", HTMLElement);
const options = find("options", HTMLElement);

/**
 * @param {Room} room
 * @param {Game} game
 * @param {boolean} isHost
 * @param {(choice: Choice) => void} choose
 */
export function showSetup({ setup, games: offered }, game, isHost, choose) {
  form.hidden = !isHost || !setup;
  const summary = [setup?.arena && `Arena: ${setup.arena}`, setup?.mods.length && `Mods: ${setup.mods.join(", ")}`];
  write(find("summary", HTMLElement), form.hidden ? summary.filter(Boolean).join(" · ") : "");
  if (!isHost || !setup) return;

  fill(games, offered.map(({ name }) => name), game.mode ?? game.name, offered.map(({ title }) => title));
  games.onchange = () => choose({ game: games.value });
  fill(arenas, [...new Set([...setup.arenas, setup.arena].filter(Boolean))], setup.arena);
  arenas.onchange = () => choose({ arena: arenas.value });
  arenas.disabled = setup.arenas.length === 0;
  const counts = setup.team_counts.map(String);
  fill(teams, counts, String(setup.teams), counts.map((count) => (count === "0" ? "off" : count)));
  teams.onchange = () => choose({ teams: Number(teams.value) });
  showField(teams, counts.length > 0);

  const [bots, ...mods] = inputs(switches, "checkbox", ["Bots fill the empty chairs", ...setup.all_mods]);
  bots.checked = setup.bots;
  bots.onchange = () => choose({ bots: bots.checked });
  mods.forEach((box, index) => {
    box.checked = setup.mods.includes(setup.all_mods[index]);
    box.onchange = () => choose({ mods: setup.all_mods.filter((_, other) => mods[other].checked) });
  });
  inputs(options, "number", setup.options.map(({ title }) => title)).forEach((field, index) => {
    const { name, value } = setup.options[index];
    Object.assign(field, { min: 0, max: 999, defaultValue: value });
    if (field !== document.activeElement) field.value = String(value);
    field.onchange = () => field.reportValidity() && field.value && choose({ options: { [name]: Number(field.value) } });
  });
}

/**
 * An input for each label. Those that are there already are kept, and so is the focus.
 * @param {HTMLElement} parent
 * @param {string} type
 * @param {string[]} labels
 */
function inputs(parent, type, labels) {
  if (parent.textContent !== labels.join("")) {
    parent.replaceChildren(...labels.map((text) => make("label", type, text, Object.assign(make("input", ""), { type }))));
  }
  return [...parent.querySelectorAll("input")];
}
