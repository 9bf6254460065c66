// What the engine takes and gives. `host/browser/src/calls.rs` is the other end.

/** @import { Table } from "../public/protocol.js" */

/** @typedef {string | {base64: string}} Contents */
/** @typedef {Record<string, Contents>} Files */

/**
 * The flags of `cabinet run`.
 * @typedef {object} Setup
 * @property {string} game
 * @property {string[]} players Each as after `-p`.
 * @property {string | null} arena
 * @property {string[]} mods
 * @property {string[]} rules Each as after `--set`.
 * @property {number | null} seed
 * @property {number | null} rounds
 */

/** @typedef {{games: {name: string, title: string}[], types: Record<string, string>}} Catalogue */

/**
 * @typedef {object} Game
 * @property {string} name Of a mode, its game's.
 * @property {string} title
 * @property {string} summary
 * @property {string[]} sides
 * @property {{name: string, meaning: string, default: unknown}[]} rules
 * @property {string[]} bots
 * @property {string[]} mods
 * @property {Record<string, string>} arenas
 * @property {string} arenaTemplate
 * @property {string[]} ownBots Those of the project's that go by a name.
 * @property {{who: string, side: string | null, options: string[]}[]} table
 * @property {{mods: string[], rules: Record<string, string>, rounds: number | null, seed: number | null}} preset What a mode or a match file sets.
 */

/**
 * As `cabinet run --json` gives it.
 * @typedef {object} Report
 * @property {number} seed
 * @property {{name: string, side: string | null, team: number | null, score: number}[]} players
 * @property {{ticks: number, places: (number | null)[] | null}[]} rounds
 * @property {{seat: number, round: number, tick: number, message: string}[]} faults
 */

/** @typedef {{key: [string, boolean]} | {pad: [number, string[]]} | {touch: string[]} | "release"} Input */

/**
 * @typedef {{pause: boolean} | {speed: number} | {step: number} | {leap: number} | {seek: number} | {round: number}
 *   | {eyes: number | null} | {review: boolean} | "why" | "take_over" | "go_on" | "restart" | "back"} Action
 */

/**
 * @typedef {object} Live
 * @property {boolean} isRushed Whether bots play flat out, to be watched afterwards.
 * @property {boolean} isOver
 * @property {boolean} isResumed
 * @property {boolean} canReview
 * @property {boolean} hasLost
 * @property {string} goal
 * @property {number | null} countdown
 * @property {{name: string, color: string, at: [number, number] | null, keys: [string, string][]}[]} tags
 * @property {string[]} buttons None, unless somebody plays.
 * @property {string[]} codes The keys that do anything.
 */

/**
 * @typedef {object} Review
 * @property {number} index The round's.
 * @property {{index: number, number: number, places: (number | null)[] | null}[]} rounds
 * @property {[number, number]} span
 * @property {{tick: number, seat: number, color: string}[]} deaths
 * @property {number | null} eyes
 * @property {{text: string, lastChance: number | null} | null} why
 * @property {{view: unknown, think: Think | null} | null} inside
 */

/** @typedef {{tick: number, buttons: string, prints: string[], spent: number, peak: number, budget: number}} Think */

/**
 * @typedef {object} Shown
 * @property {Omit<Table, "type" | "notice" | "countdown">} scoreboard
 * @property {number} tick
 * @property {[number, number]} size
 * @property {[number, number]} [chartSize]
 * @property {number} ratio The stage's, which rounding doesn't change.
 * @property {string | null} notice
 * @property {string[]} faults
 * @property {boolean} isPaused
 * @property {number} speed
 * @property {boolean} canGoBack
 * @property {Live} [live]
 * @property {Review} [review]
 * @property {Report} [report] Once, when a match of bots has been played.
 */

/** @typedef {{shown?: Shown, pixels?: ArrayBuffer, chart?: ArrayBuffer, samples?: ArrayBuffer}} Frame */

export {};
