// The teams' totals and the list of players.

import { find, make } from "./dom.js";

/** @import { Player, Table } from "./protocol.js" */

const teamList = find("teams", HTMLElement);
const playerList = find("players", HTMLElement);

/**
 * @param {Pick<Table, "players" | "teams">} table
 * @param {number | null} ownSeat It comes first, to be in sight however long the list is.
 */
export function showScores({ players, teams }, ownSeat) {
  /** @param {Player} player */
  const isOwn = (player) => player.seat === ownSeat;
  const ordered = [...players.filter(isOwn), ...players.filter((player) => !isOwn(player))];
  teamList.replaceChildren(...teams.map(({ name, score, color }) => row(name, score, color)));
  playerList.replaceChildren(...ordered.map((player) => playerRow(player, isOwn(player))));
}

/**
 * @param {Player} player
 * @param {boolean} isOwn
 */
function playerRow({ seat, name, score, alive, away, color, badges }, isOwn) {
  const labels = badges.map(({ name, count }) => (count > 1 ? `${name}\u00a0×${count}` : name));
  const item = row(name, score, color, labels.join(" · "));
  if (away) item.lastChild?.before(make("span", "remark", "away"));
  item.prepend(make("span", "chip", String(seat)));
  item.classList.toggle("own", isOwn);
  item.classList.toggle("out", !alive || away);
  return item;
}

/**
 * @param {string} name
 * @param {number} score
 * @param {string} color
 */
function row(name, score, color, badges = "") {
  const who = make("div", "who", make("p", "name", name), make("p", "badges", badges));
  const item = make("li", "", who, make("span", "score", String(Number(score.toFixed(2)))));
  item.title = badges ? `${name}: ${badges}` : name;
  item.style.setProperty("--color", color);
  return item;
}
