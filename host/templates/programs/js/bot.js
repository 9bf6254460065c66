// Standard output is for Cabinet alone, so print with console.error.

import { createInterface } from "node:readline";

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

/** @returns {Promise<any>} Cabinet's next message, or null when it is time to stop */
async function receive() {
  const { done, value } = await lines.next();
  return done ? null : JSON.parse(value);
}

/** @param {object} message */
function send(message) {
  process.stdout.write(JSON.stringify(message) + "\n");
}

/**
 * Asks the game, as in `const [way] = await ask({ name: "path", x: 3, y: 4 })`.
 * `cabinet list GAME` shows its queries.
 * @param {object[]} queries
 * @returns {Promise<any[]>}
 */
export async function ask(...queries) {
  send({ type: "ask", queries });
  return (await receive()).answers;
}

const hello = await receive();
let chance = hello.seed;

/** Like Math.random, which can't be seeded and so would give another match each time. */
function random() {
  chance = (Math.imul(chance, 1664525) + 1013904223) >>> 0;
  return chance / 2 ** 32;
}

/**
 * Called before each decision.
 * @param {any} view what this seat can see; try console.error(view)
 * @returns {Promise<string[]>} the buttons to hold until the next one
 */
async function think(view) {
  if (view.tick === 0) console.error("round", view.round, "in seat", view.seat);
  return [hello.buttons[Math.floor(random() * hello.buttons.length)]];
}

send({ type: "ready" });
for (let message = await receive(); message; message = await receive()) {
  if (message.type === "think") send({ type: "act", id: message.id, buttons: await think(message.view) });
}
