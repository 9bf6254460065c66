// What a bot is told at the tick on show, and what it makes of that.

import { find, write } from "../public/dom.js";

/** @import { Shown } from "./calls.js" */

const budget = find("budget", HTMLMeterElement);

/** @param {Shown | undefined} shown */
export function showInside(shown) {
  const { view, think } = shown?.review?.inside ?? {};
  const [spent, peak, most] = [think?.spent, think?.peak, think?.budget].map((it) => it?.toLocaleString("en"));
  const lack = view ? "No bot has thought in this seat." : "Run a match of bots, and choose a seat's eyes under the board.";
  write(find("think", HTMLElement), think ? `At tick ${think.tick} it chose ${think.buttons}, with ${spent} of its ${most} instructions. Its peak so far is ${peak}.` : lack);
  Object.assign(budget, { hidden: !think, value: think ? think.spent / think.budget : 0 });
  write(find("prints", HTMLElement), think?.prints.join("\n") ?? "");
  write(find("view", HTMLElement), view ? `view = ${asLua(view, "")}` : "");
}

/**
 * @param {unknown} value
 * @param {string} indent
 * @returns {string}
 */
function asLua(value, indent) {
  if (value === null || typeof value !== "object") return value === null ? "nil" : JSON.stringify(value);
  /** @param {string} name */
  const key = (name) => (Array.isArray(value) ? "" : `${/^[a-z_]\w*$/i.test(name) ? name : `[${/^\d+$/.test(name) ? name : JSON.stringify(name)}]`} = `);
  const items = Object.entries(value).map(([name, item]) => key(name) + asLua(item, `${indent}  `));
  const line = items.length ? `{ ${items.join(", ")} }` : "{}";
  return line.length <= 100 && indent ? line : `{\n${items.map((item) => `${indent}  ${item},\n`).join("")}${indent}}`;
}
