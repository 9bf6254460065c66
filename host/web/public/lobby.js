// Between matches: who is here, what is to be played, and how the last match ended.

import { fill, find, make, showField, write } from "./dom.js";
import { teamNumbers } from "./entry.js";
import { showHosting } from "./hosting.js";
import { recall, remember } from "./memory.js";
import { showSetup } from "./setup.js";

/** @import { Game, Person, Request, Room, Standings } from "./protocol.js" */

const ready = find("ready", HTMLButtonElement);
const side = find("own-side", HTMLSelectElement);
const team = find("own-team", HTMLSelectElement);
const standings = find("standings", HTMLElement);
const gathering = find("gathering", HTMLElement);

export class Lobby {
  /** @type {Game | undefined} */
  #game;
  /** @type {Room | undefined} */
  #room;
  /** @type {number | null} */
  #ownId = null;
  #send;

  /** @param {(request: Request) => void} send */
  constructor(send) {
    this.#send = send;
    ready.onclick = () => send({ type: "ready", ready: !this.#self?.ready });
    side.onchange = () => send({ type: "side", side: side.value, team: 0 });
    team.onchange = () => send({ type: "side", side: side.value || null, team: Number(team.value) });
    find("go-on", HTMLElement).onclick = () => {
      this.#passStandings();
      this.#render();
    };
  }

  /** @param {Game} game */
  fit(game) {
    this.#game = game;
    this.#render();
  }

  /** @param {Room} room */
  show(room) {
    this.#room = room;
    // A newcomer has no use for the end of a match that they never saw.
    if (!recall("sessionStorage", "standings")) this.#passStandings();
    this.#render();
  }

  /** @param {number | null} id */
  identify(id) {
    if (id === this.#ownId) return;
    this.#ownId = id;
    this.#render();
  }

  get #self() {
    return this.#room?.people.find(({ id }) => id === this.#ownId);
  }

  /** Names the standings that are on show, among those of every server. */
  get #standingsName() {
    return `${this.#game?.server} ${this.#room?.standings?.number}`;
  }

  #passStandings() {
    remember("sessionStorage", "standings", this.#standingsName);
  }

  #render() {
    const [game, room, self] = [this.#game, this.#room, this.#self];
    if (room) showHosting(room, this.#ownId, this.#send);
    if (!game || !room || room.stage === "match") return;
    const ended = recall("sessionStorage", "standings") === this.#standingsName ? null : room.standings;
    [standings.hidden, gathering.hidden] = [!ended, Boolean(ended)];
    if (ended) showStandings(ended);

    const isChoosing = room.stage === "choosing";
    find("choosing", HTMLElement).hidden = !isChoosing;
    find("chosen", HTMLElement).hidden = isChoosing;
    find("own-allegiance", HTMLElement).hidden = typeof self?.team !== "number" || isChoosing;
    showField(side, game.sides.length > 0);
    fill(side, game.sides, self?.side ?? "");
    fill(team, teamNumbers(game.teams[side.value]), String(self?.team));
    showSetup(room, game, room.host !== null && room.host === this.#ownId, (choice) => this.#send({ type: "choose", ...choice }));
    this.#listPeople(room);
    write(find("trouble", HTMLElement), room.trouble ?? "");
    write(ready, self?.ready ? "Not ready" : "Ready");
    ready.classList.toggle("quiet", Boolean(self?.ready));
    ready.hidden = !self;
    write(find("start-note", HTMLElement), room.screen ? "The host starts the match." : "The match starts when all are ready.");
  }

  /** @param {Room} room */
  #listPeople({ people, setup, host }) {
    /** @param {Person} person */
    const remarks = ({ id, side, team, pad, seat, ready, away }) => [
      id === host && "host",
      teamName(side, team),
      pad && "gamepad",
      away ? "away" : setup && seat === null ? "waits for a seat" : ready && "ready",
    ];
    const rows = [
      ...people.map((person) => ({ ...person, remarks: remarks(person), isOwn: person.id === this.#ownId })),
      ...(setup?.chairs ?? []).map((chair) => {
        return { ...chair, remarks: [teamName(chair.side, chair.team), chair.bot ? "bot" : "keyboard"], isOwn: false, away: false, wins: 0 };
      }),
    ];
    const items = rows
      .sort((a, b) => (a.seat ?? Number.MAX_VALUE) - (b.seat ?? Number.MAX_VALUE))
      .map((each) => {
        const item = row(each, each.remarks.filter(Boolean).join(" · "), each.wins ? `★ ${each.wins}` : "");
        item.classList.toggle("you", each.isOwn);
        item.classList.toggle("out", each.away);
        return item;
      });
    find("people", HTMLElement).replaceChildren(...items);
  }
}

/**
 * @param {string | null} side
 * @param {number | null} team
 */
function teamName(side, team) {
  return team === null ? side : `${side ?? ""} team ${team}`.trim();
}

/** @param {Standings} standings */
function showStandings({ title, color, rows }) {
  const heading = find("winner", HTMLElement);
  write(heading, title);
  heading.style.color = color;
  /** @param {number} wins */
  const tally = (wins) => (wins ? `${wins} ${wins === 1 ? "match" : "matches"} won tonight` : "");
  find("places", HTMLElement).replaceChildren(...rows.map((each) => row(each, tally(each.wins), String(Number(each.score.toFixed(2))))));
}

/**
 * @param {{seat: number | null, name: string, color: string | null}} who
 * @param {string} remark
 * @param {string} figure
 */
function row({ seat, name, color }, remark, figure) {
  const text = make("div", "who", make("p", "", name), make("p", "remark", remark));
  const item = make("li", "", make("span", "chip", String(seat ?? "·")), text, make("span", "figure", figure));
  item.style.setProperty("--color", color ?? "var(--muted)");
  return item;
}
