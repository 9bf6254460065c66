// The form for a match, which is the flags of `cabinet run`.

import { find, make, write } from "../public/dom.js";
import { pathsOf } from "./project.js";

/** @import { Catalogue, Game, Setup } from "./calls.js" */
/** @import { Project } from "./project.js" */

/** @typedef {{side: string, who: string, count: number, options: string[]}} Seats */

const [game, arena] = ["game", "arena"].map((id) => find(id, HTMLSelectElement));
const [seed, rounds] = ["seed", "round-count"].map((id) => find(id, HTMLInputElement));

/**
 * @param {string} player As after `-p`.
 * @returns {Seats}
 */
export function seatsOf(player) {
  const [first, ...options] = player.split(",");
  const [, side = "", who] = first.match(/^(?:([^=/]*)=)?(.*)/s) ?? [];
  const count = Number(options.find((it) => it.startsWith("count="))?.slice("count=".length) ?? 1);
  return { side, who, count, options: options.filter((it) => !it.startsWith("count=")) };
}

/** @param {Seats} seats */
export const playerOf = ({ side, who, count, options }) => [side ? `${side}=${who}` : who, ...options, ...(count === 1 ? [] : [`count=${count}`])].join();

/** @param {{players: string[]}} setup @param {string} who */
export const isSeated = ({ players }, who) => players.some((it) => seatsOf(it).who === who);

/**
 * The setup's, or else the game's usual table, with neighbours that are alike in one entry.
 * @param {Setup} setup
 * @param {Game | undefined} about
 */
export function playersOf({ players }, about) {
  if (players.length || !about) return players;
  /** @type {Seats[]} */
  const runs = [];
  for (const { who, side, options } of about.table) {
    const last = runs.at(-1);
    if (last?.who === who && last.side === (side ?? "") && String(last.options) === String(options)) last.count++;
    else runs.push({ side: side ?? "", who, count: 1, options });
  }
  return runs.map(playerOf);
}

/** @param {Seats} seats Its options that would suit another player too. */
export const shared = ({ options }) => options.filter((it) => it.startsWith("team="));

/**
 * A match file may have a seed of its own.
 * @param {string} game
 * @returns {Partial<Setup>}
 */
export const startOf = (game) => ({ game, players: [], arena: null, mods: [], rules: [], ...(/\.ya?ml$/i.test(game) && { seed: null, rounds: null }) });

/**
 * The same players with another in the first seat that suits: all of that entry's seats, or only one.
 * @param {string[]} players
 * @param {string} who
 * @param {boolean} takesAll
 * @param {(who: string) => boolean} suits
 */
export function seated(players, who, takesAll, suits) {
  const all = players.map(seatsOf);
  const index = Math.max(all.findIndex((it) => suits(it.who)), 0);
  const before = all[index] ?? seatsOf(who);
  const count = takesAll ? before.count : 1;
  all.splice(index, 1, { ...before, who, count, options: who === before.who ? before.options : shared(before) }, { ...before, count: before.count - count });
  return all.filter((it) => it.count > 0).map(playerOf);
}

/** @param {Setup} setup */
export function commandOf({ game, players, arena, mods, rules, seed, rounds }) {
  /** @param {string} name @param {(string | number | null)[]} values */
  const flag = (name, values) => values.flatMap((value) => (value === null ? [] : [name, String(value)]));
  const verb = isSeated({ players }, "human") ? "play" : "run";
  const words = [game, ...flag("--arena", [arena]), ...flag("-p", players), ...flag("--mod", mods), ...flag("--set", rules), ...flag("--rounds", [rounds]), ...flag("--seed", [seed])];
  return ["cabinet", verb, ...words.map((word) => (/^[\w.,:=/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))].join(" ");
}

/**
 * @param {string} command As `commandOf` writes one.
 * @returns {Setup}
 */
export function setupOf(command) {
  const quoted = command.match(/(?:'[^']*'|\\'|\S)+/g) ?? [];
  const [, , game = "", ...words] = quoted.map((word) => word.replace(/'([^']*)'|\\(')/g, "$1$2"));
  /** @param {string} flag */
  const given = (flag) => words.filter((_, index) => words[index - 1] === flag);
  const [seed = null, rounds = null] = ["--seed", "--rounds"].map((flag) => given(flag).map(Number)[0]);
  return { game, players: given("-p"), arena: given("--arena")[0] ?? null, mods: given("--mod"), rules: given("--set"), seed, rounds };
}

/**
 * @param {Project} project
 * @param {Catalogue} catalogue
 * @param {Game | undefined} about None, if the game can't be loaded.
 * @param {(changes: Partial<Setup>) => void} change
 */
export function showSetup({ setup, files }, catalogue, about, change) {
  const titles = new Map(catalogue.games.map(({ name, title }) => [name, title]));
  choices(game, [...titles.keys(), ...pathsOf(files, "game")], setup.game, (name) => change(startOf(name)), (it) => titles.get(it) ?? it);
  choices(arena, ["", ...pathsOf(files, "arena"), ...Object.keys(about?.arenas ?? {})], setup.arena ?? "", (name) => change({ arena: name || null }), (it) => it || "the usual");
  for (const [key, field] of Object.entries({ seed, rounds })) {
    field.value = String(setup[/** @type {"seed" | "rounds"} */ (key)] ?? "");
    field.placeholder = String(about?.preset[/** @type {"seed" | "rounds"} */ (key)] ?? (field === seed ? "any" : 1));
    field.onchange = () => field.reportValidity() && change({ [key]: field.value ? field.valueAsNumber : null });
  }

  const players = playersOf(setup, about);
  const bots = [...pathsOf(files, "bot"), ...(about?.bots ?? []), "human"];
  /** @param {number} index @param {string[]} others */
  const replace = (index, ...others) => change({ players: [...players.slice(0, index), ...others, ...players.slice(index + 1)] });
  find("seats", HTMLElement).replaceChildren(...players.map((player, index) => seatRow(seatsOf(player), about?.sides ?? [], bots, (seats) => replace(index, ...seats.map(playerOf)))));
  find("add-seat", HTMLElement).onclick = () => replace(players.length, playerOf({ ...seatsOf(players.at(-1) ?? bots[0]), count: 1 }));

  const preset = about?.preset.mods ?? [];
  const switches = [...new Set([...pathsOf(files, "mod"), ...(about?.mods ?? []), ...setup.mods, ...preset])].map((name) => {
    const box = input({ type: "checkbox", checked: [...setup.mods, ...preset].includes(name), disabled: preset.includes(name) }, () => change({ mods: box.checked ? [...setup.mods, name] : setup.mods.filter((it) => it !== name) }));
    return make("label", "", box, name);
  });
  find("mods", HTMLElement).replaceChildren(...(switches.length ? [make("span", "remark", "Mods")] : []), ...switches);

  const set = new Map(setup.rules.map((rule) => /** @type {[string, string]} */ (rule.split(/=(.*)/s, 2))));
  const known = new Map(about?.rules.map((rule) => [rule.name, rule]));
  const rules = [...new Set([...known.keys(), ...Object.keys(about?.preset.rules ?? {}), ...set.keys()])].map((name) => {
    const others = setup.rules.filter((it) => !it.startsWith(`${name}=`));
    const field = input({ value: set.get(name) ?? "", placeholder: String(about?.preset.rules[name] ?? known.get(name)?.default ?? ""), title: known.get(name)?.meaning ?? "" }, () =>
      change({ rules: field.value.trim() ? [...others, `${name}=${field.value.trim()}`] : others }),
    );
    return make("label", "", name, field);
  });
  find("rules", HTMLElement).replaceChildren(...rules);
  write(find("command", HTMLElement), commandOf(setup));
}

/**
 * @param {Seats} seats
 * @param {string[]} sides
 * @param {string[]} bots
 * @param {(seats: Seats[]) => void} replace
 */
function seatRow(seats, sides, bots, replace) {
  const [side, who] = ["Side", "Player"].map((ariaLabel) => Object.assign(document.createElement("select"), { ariaLabel }));
  choices(side, sides, seats.side, (side) => replace([{ ...seats, side }]));
  choices(who, bots, seats.who, (who) => replace([{ ...seats, who, options: shared(seats) }]));
  const count = input({ type: "number", min: "1", max: "1000", value: String(seats.count), ariaLabel: "Count" }, () => count.reportValidity() && replace([{ ...seats, count: count.valueAsNumber || 1 }]));
  const remove = Object.assign(make("button", "", "×"), { type: "button", ariaLabel: "Remove", onclick: () => replace([]) });
  return make("li", "", ...(sides.length ? [side] : []), who, count, remove);
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} values
 * @param {string} chosen It is listed, whatever it is.
 * @param {(value: string) => void} choose
 * @param {(value: string) => string} label
 */
function choices(select, values, chosen, choose, label = (it) => it) {
  select.replaceChildren(...[...new Set([...values, chosen])].map((value) => new Option(label(value), value, false, value === chosen)));
  select.onchange = () => choose(select.value);
}

/**
 * @param {Record<string, string | boolean>} properties
 * @param {() => void} onchange
 */
function input(properties, onchange) {
  const field = document.createElement("input");
  Object.assign(field, { ...properties, onchange });
  return field;
}
