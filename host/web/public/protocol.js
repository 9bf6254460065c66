// The shapes of what the page and the server say to each other.

/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string} title
 * @property {string} instructions
 * @property {string[]} sides
 * @property {string[]} buttons
 * @property {Record<string, string[] | undefined>} keys The `KeyboardEvent.code`s of each button.
 */

/**
 * @typedef {object} Player
 * @property {number} seat
 * @property {string} name
 * @property {string | null} side
 * @property {number | null} team
 * @property {number} score
 * @property {boolean} alive
 * @property {string} color
 * @property {{name: string, count: number}[]} badges
 */

/**
 * @typedef {object} Table
 * @property {"table"} type
 * @property {number} round
 * @property {string | null} notice
 * @property {number | null} countdown
 * @property {{text: string, color: string, serial: number} | null} banner
 * @property {Player[]} players
 */

/**
 * @typedef {object} You
 * @property {"you"} type
 * @property {number | null} seat Null while watching.
 * @property {[number, number] | null} at The seat's piece, in shares of the picture's width and height.
 */

/** @typedef {{type: "welcome", token: string | null} | {type: "refused", message: string} | Table | You} News */

/** @typedef {{type: "join", name: string, side?: string, team?: number}} Join */
/** @typedef {Join | {type: "resume", token: string} | {type: "watch", key: string}} Greeting */
/** @typedef {Greeting | {type: "hold", buttons: string[]} | {type: "seen"} | {type: "leave"}} Request */

export {};
