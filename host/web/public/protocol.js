// The shapes of what the page and the server say to each other. Both may gain keys, and the server kinds of news.

/**
 * What is on. It is also `GET /game.json`.
 * @typedef {object} Game
 * @property {"game"} type
 * @property {string} server Another one for each start of a server.
 * @property {boolean} lobby Whether matches are set up in a lobby, or simply follow each other.
 * @property {string} name
 * @property {string | null} mode As `GAME:MODE`.
 * @property {string} title
 * @property {string} instructions
 * @property {string} goal What wins a match.
 * @property {string[]} sides
 * @property {Record<string, number>} teams How many each side may have; in a game without sides, under "".
 * @property {string[]} buttons
 * @property {Record<string, string[] | undefined>} keys The `KeyboardEvent.code`s of each button.
 * @property {Record<string, string[] | undefined>} pad The gamepad's buttons for each.
 * @property {string[]} sounds Each is `GET /sounds/NAME`, a WAV file.
 */

/**
 * @typedef {object} Person
 * @property {number} id
 * @property {string} name
 * @property {string | null} side
 * @property {number | null} team
 * @property {boolean} pad Whether they play on a gamepad of the server's computer.
 * @property {number | null} seat
 * @property {string | null} color
 * @property {boolean} ready
 * @property {boolean} away
 * @property {number} wins The matches that they have won tonight.
 */

/**
 * @typedef {object} Setup
 * @property {{seat: number, name: string, bot: boolean, side: string | null, team: number | null, color: string}[]} chairs The seats of bots and of the keyboard.
 * @property {boolean} bots
 * @property {number} teams How many there are in a game without sides; 0 for none.
 * @property {number[]} team_counts What that can be.
 * @property {string} arena
 * @property {string[]} arenas
 * @property {string[]} mods
 * @property {string[]} all_mods
 * @property {{name: string, title: string, value: number}[]} options
 */

/**
 * @typedef {object} Standings
 * @property {number} number The match's, in the evening.
 * @property {string} title
 * @property {string} color
 * @property {{seat: number, name: string, color: string, score: number, won: boolean, wins: number}[]} rows
 */

/**
 * @typedef {object} Room
 * @property {"room"} type
 * @property {"choosing" | "lobby" | "match"} stage
 * @property {boolean} screen Whether the server has a window that everybody can watch.
 * @property {number | null} host With a lobby or a key, and no screen. Only they may `choose`, `end`, `dismiss`, `hand_over` and `renew_link`.
 * @property {string | null} key In the path of a secret room.
 * @property {boolean} engine Whether the page may load one, and ask for `updates`.
 * @property {Person[]} people
 * @property {{name: string, title: string}[]} games
 * @property {{from: number, to: number}[]} hand_overs Each person who is away, with each newcomer who may be given their place.
 * @property {Setup | null} setup
 * @property {string | null} trouble Why no round can start.
 * @property {Standings | null} standings Those of the last match, until the next begins.
 */

/**
 * @typedef {object} Player
 * @property {number} seat
 * @property {string} name
 * @property {string | null} side
 * @property {number | null} team
 * @property {number} score
 * @property {boolean} alive
 * @property {boolean} away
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
 * @property {string[]} hud The mods' standing lines of text.
 * @property {{name: string, score: number, color: string}[]} teams
 * @property {Player[]} players
 */

/**
 * @typedef {object} You
 * @property {"you"} type
 * @property {number | null} id Null for a spectator.
 * @property {number | null} seat Null while watching.
 * @property {[number, number] | null} at The seat's piece, in shares of the picture's width and height.
 * @property {boolean} picture Whether pictures or updates are being sent.
 */

/**
 * The last thing that a connection is told.
 * @typedef {object} Refusal
 * @property {"refused"} type
 * @property {"refused" | "dismissed" | "elsewhere" | "unknown" | "stopped"} reason
 * @property {string} message
 */

/** @typedef {{type: "welcome", token: string | null} | {type: "heartbeat"} | {type: "pong", at: number} | {type: "sound", names: string[]}} Signal */
/** @typedef {Signal | Refusal | Game | Room | Table | You} News */

/** @typedef {{type: "join", name: string, side?: string, team?: number}} Join */
/** @typedef {Join | {type: "resume", token: string, if_away?: boolean} | {type: "watch", key: string}} Greeting */

/** @typedef {{game?: string, arena?: string, mods?: string[], bots?: boolean, teams?: number, options?: Record<string, number>}} Choice */
/**
 * @typedef {Greeting
 *   | {type: "hold", buttons: string[], tick?: number}
 *   | {type: "seen"}
 *   | {type: "ping", at: number}
 *   | {type: "updates", wanted: boolean}
 *   | {type: "renew_link"}
 *   | {type: "leave"}
 *   | {type: "ready", ready: boolean}
 *   | {type: "side", side: string | null, team: number}
 *   | {type: "pictures", wanted: boolean}
 *   | {type: "pad", plugged: boolean}
 *   | {type: "end"}
 *   | {type: "dismiss", id: number}
 *   | {type: "hand_over", from: number, to: number}
 *   | ({type: "choose"} & Choice)} Request
 */

export {};
