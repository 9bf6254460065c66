// One bot against each of the game's own in turn, over many seeds.

import { find, make, write } from "../public/dom.js";
import { Stopped } from "./engine.js";
import { playerOf, playersOf, seatsOf, shared } from "./setup.js";

/** @import { Files, Game, Report, Setup } from "./calls.js" */
/** @import { Engine } from "./engine.js" */
/** @import { Project } from "./project.js" */
/** @import { Seats } from "./setup.js" */

/** @typedef {"own" | "ally" | "rival"} Role */
/** @typedef {{won: number, drawn: number, faults: number, lost: number[]}} Tally */

const RUNGS = ["random", "rookie", "veteran", "champion"];
const LOSSES_SHOWN = 10;

const [button, rungs, climber] = ["climb", "rungs", "climber"].map((id) => find(id, HTMLElement));
const progress = find("climbed", HTMLProgressElement);

export class Ladder {
  /** @type {Map<string, string>} The share that each table ended with, the last time. */
  #before = new Map();
  /** @type {Files} As they were for the latest climb. */
  #files = {};
  #engine;
  #watch;

  /**
   * @param {Engine} engine Its own, which may be stopped.
   * @param {(setup: Setup, files: Files) => void} watch
   */
  constructor(engine, watch) {
    this.#engine = engine;
    this.#watch = watch;
  }

  /**
   * Or stops, if it is climbing.
   * @param {Project} project
   * @param {Game | undefined} about
   */
  async climb({ files, setup, open }, about) {
    if (!progress.hidden) return this.#engine.stop();
    const table = playersOf(setup, about).map(seatsOf);
    const own = table.find(({ who }) => who === open) ?? table.find(({ who }) => who in files || about?.ownBots.includes(who));
    if (!own || !about) return write(climber, "Give one of your own bots a seat first, under Match.");
    /** @param {Seats} seats */
    const partyOf = ({ side, options }) => side + (options.find((it) => it.startsWith("team=")) ?? "");
    /** @type {Role[]} By the table, since names may be alike and sides may change in a round. */
    const roles = table.map((it) => (partyOf(it) !== partyOf(own) ? "rival" : it.who === own.who ? "own" : partyOf(own) && it.who !== "human" ? "ally" : "rival"));
    const seats = table.flatMap((it, index) => Array(it.count).fill(roles[index]));
    const rivals = about.bots.some((bot) => RUNGS.includes(bot)) ? RUNGS.filter((bot) => about.bots.includes(bot)) : about.bots;
    const seeds = Number(find("seed-count", HTMLSelectElement).value);
    /** @param {string} rival */
    const against = (rival) => table.map((it, index) => playerOf(roles[index] === "rival" ? { ...it, who: rival, options: shared(it) } : it));

    Object.assign(progress, { hidden: false, value: 0, max: seeds * rivals.length });
    write(button, "Stop");
    write(climber, `${own.who} against each bot, on seeds 1 to ${seeds}`);
    rungs.replaceChildren();
    try {
      await this.#engine.call("files", { files: (this.#files = structuredClone(files)) });
      for (const rival of rivals) await this.#play(rival, { ...structuredClone(setup), players: against(rival), rounds: 1 }, seats, seeds);
    } catch (error) {
      write(climber, error instanceof Stopped ? "Stopped." : /** @type {Error} */ (error).message);
    }
    progress.hidden = true;
    write(button, "Climb");
  }

  /**
   * @param {string} rival
   * @param {Setup} setup
   * @param {Role[]} seats
   * @param {number} seeds
   */
  async #play(rival, setup, seats, seeds) {
    /** @type {Tally} */
    const tally = { won: 0, drawn: 0, faults: 0, lost: [] };
    const [row, key] = [rungs.appendChild(make("li", "")), JSON.stringify([{ ...setup, seed: 0 }, seeds])];
    for (let seed = 1; seed <= seeds; seed++, progress.value++) {
      const { rounds, faults } = /** @type {Report} */ (await this.#engine.call("result", { setup: { ...setup, seed } }));
      const firsts = seats.filter((_, index) => !rounds[0].places || rounds[0].places[index] === 1);
      if (!firsts.includes("own")) tally.lost.push(seed);
      else tally[firsts.includes("rival") ? "drawn" : "won"]++;
      tally.faults += Number(faults.some((it) => seats[it.seat - 1] === "own"));
      row.replaceChildren(...this.#cells(rival, tally, seed, this.#before.get(key), setup));
    }
    this.#before.set(key, percent(shareOf(tally, seeds)));
  }

  /**
   * @param {string} rival
   * @param {Tally} tally
   * @param {number} played
   * @param {string | undefined} before
   * @param {Setup} setup
   */
  #cells(rival, tally, played, before, setup) {
    const share = shareOf(tally, played);
    // Wilson's 95% interval.
    const [middle, reach] = [share + 1.92 / played, 1.96 * Math.sqrt((share * (1 - share)) / played + 0.96 / played ** 2)].map((it) => it / (1 + 3.84 / played));
    const remarks = [`${percent(Math.abs(middle - reach))} to ${percent(middle + reach)}`, tally.drawn && `${tally.drawn} drawn`, tally.faults && `faults in ${tally.faults}`, before && `was ${before}`];
    const losses = tally.lost.slice(0, LOSSES_SHOWN).map((seed) => Object.assign(make("button", "", String(seed)), { title: "Watch this seed", onclick: () => this.#watch({ ...setup, seed }, this.#files) }));
    return [
      make("span", "", rival),
      Object.assign(document.createElement("meter"), { value: share }),
      make("strong", "", percent(share)),
      make("span", "remark", remarks.filter(Boolean).join(", ")),
      make("div", "row", ...(losses.length ? [make("span", "remark", "Watch a loss:")] : []), ...losses),
    ];
  }
}

/**
 * A draw counts as half a win.
 * @param {Tally} tally
 * @param {number} played
 */
const shareOf = ({ won, drawn }, played) => (won + drawn / 2) / played;

/** @param {number} share */
const percent = (share) => `${Math.round(100 * share)}%`;
