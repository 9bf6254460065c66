// Everything around and over the picture: the round, notices, banners and the ring on one's own piece.

import { find, write } from "./dom.js";
import { showScores } from "./scoreboard.js";

/** @import { Room, Table, You } from "./protocol.js" */

const BANNER_MS = 2500;
const RING_MS = 2500;

const round = find("round-number", HTMLElement);
const notice = find("notice", HTMLElement);
const waiting = find("waiting", HTMLElement);
const countdown = find("countdown", HTMLElement);
const banner = find("banner", HTMLElement);
const play = find("play", HTMLElement);
const out = find("out", HTMLElement);
const ring = find("ring", HTMLElement);

/** @type {Table} */
const EMPTY_TABLE = { type: "table", round: 0, notice: null, countdown: null, banner: null, hud: [], teams: [], players: [] };
/** @type {You} */
const NOBODY = { type: "you", id: null, seat: null, at: null, picture: false };

export class Screen {
  #table = EMPTY_TABLE;
  #you = NOBODY;
  #bannerTimer = 0;
  #ringTimer = 0;
  #justArrived = false;

  clear() {
    this.showYou(NOBODY);
    this.showTable(EMPTY_TABLE);
    banner.hidden = waiting.hidden = true;
  }

  /** @param {Room} room */
  showRoom({ people, trouble, stage }) {
    const names = people.filter(({ seat, away }) => seat === null && !away).map(({ name }) => name);
    write(find("queue", HTMLElement), names.length ? `Waiting to play: ${names.join(", ")}` : "");
    write(find("lack", HTMLElement), stage === "match" ? (trouble ?? "") : "");
  }

  /** @param {Table} table */
  showTable(table) {
    // The first table's banner may be from long before this page came.
    const isNew = this.#table !== EMPTY_TABLE && table.banner?.serial !== this.#table.banner?.serial;
    if (table.banner && isNew) this.#flash(table.banner);
    this.#table = table;
    write(round, table.round ? `Round ${table.round}` : "");
    write(notice, table.notice ?? "");
    write(countdown, String(table.countdown ?? ""));
    write(find("hud", HTMLElement), table.hud.join("\n"));
    showScores(table, this.#you.seat);
    this.#showOwn();
    this.#placeRing();
  }

  /** @param {You} you */
  showYou(you) {
    if (you.seat !== this.#you.seat) showScores(this.#table, you.seat);
    if (you.at && !this.#you.at) this.#announceArrival();
    this.#you = you;
    waiting.hidden = you.seat !== null;
    this.#showOwn();
    this.#placeRing();
  }

  #showOwn() {
    const own = this.#table.players.find(({ seat }) => seat === this.#you.seat);
    play.style.setProperty("--own", own?.color ?? "var(--muted)");
    out.hidden = !own || own.alive || Boolean(this.#table.notice);
  }

  /** @param {{text: string, color: string}} message */
  #flash({ text, color }) {
    banner.textContent = text;
    banner.style.setProperty("--color", color);
    banner.hidden = false;
    clearTimeout(this.#bannerTimer);
    this.#bannerTimer = setTimeout(() => (banner.hidden = true), BANNER_MS);
  }

  #announceArrival() {
    this.#justArrived = true;
    clearTimeout(this.#ringTimer);
    this.#ringTimer = setTimeout(() => {
      this.#justArrived = false;
      this.#placeRing();
    }, RING_MS);
  }

  #placeRing() {
    const { at } = this.#you;
    ring.hidden = !at || !(this.#justArrived || this.#table.countdown);
    if (!at || ring.hidden) return;
    ring.style.setProperty("--x", String(at[0]));
    ring.style.setProperty("--y", String(at[1]));
  }
}
