// The WebSocket, and getting the same place back after a reload, a drop or a new start of the server.

import { recall, remember } from "./memory.js";

/** @import { Greeting, News, Refusal, Request } from "./protocol.js" */

const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 2000;
/** The server speaks every second. */
const SILENCE_MS = 3000;

export const NO_ROOM = "This link leads to no room any more. The room has closed, or its host has a new link for you.";
const NO_SOCKET = "The server answers, but refuses this page's WebSocket. It may be full. Behind a proxy, that has to pass WebSockets on, and the server needs --public with this address.";

/**
 * How to return to the place that this tab had, or else one that a closed tab has left.
 * @returns {Greeting | null}
 */
export function resumption() {
  const [own, any] = [recall("sessionStorage", "token"), recall("localStorage", "token")];
  return own ? { type: "resume", token: own } : any ? { type: "resume", token: any, if_away: true } : null;
}

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Greeting} */
  #greeting;
  #hear;
  #draw;
  #dropped;
  #timer = 0;
  #retryMs = FIRST_RETRY_MS;
  #cause = "Connecting…";

  /**
   * @param {Greeting} greeting
   * @param {(news: News) => void} hear
   * @param {(message: ArrayBuffer) => Promise<unknown>} draw
   * @param {(cause: string) => void} dropped
   */
  constructor(greeting, hear, draw, dropped) {
    this.#draw = draw;
    this.#greeting = greeting;
    this.#hear = hear;
    this.#dropped = dropped;
    this.#open();
  }

  /** @param {Request} request */
  send(request) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(request));
  }

  /**
   * Ends the connection for good.
   * @param {Refusal["reason"]} reason A place that is in use elsewhere is kept for other tabs.
   */
  close(reason) {
    const token = this.#greeting.type === "resume" ? this.#greeting.token : null;
    remember("sessionStorage", "token", null);
    if (reason !== "elsewhere" && recall("localStorage", "token") === token) remember("localStorage", "token", null);
    this.#hangUp();
  }

  #open() {
    const socket = new WebSocket(new URL("ws", location.href).href.replace("http", "ws"));
    let hasOpened = false;
    const seen = () => socket === this.#socket && this.send({ type: "seen" });
    this.#socket = socket;
    this.#expectNews();
    socket.binaryType = "arraybuffer";
    socket.onopen = () => ((hasOpened = true), this.send(this.#greeting));
    socket.onclose = () => (hasOpened ? this.#reopenSoon() : void this.#findCause(socket));
    socket.onmessage = ({ data }) => {
      this.#expectNews();
      if (typeof data === "string") this.#receive(JSON.parse(data));
      // Every later picture builds on this one, so only a new connection mends a failure.
      else this.#draw(data).then(seen, () => socket.close());
    };
  }

  /** @param {News} news */
  #receive(news) {
    if (news.type === "refused" && news.reason === "stopped") {
      this.#cause = "The server has stopped. Waiting for it to come back…";
      return this.#reopenSoon();
    }
    if (news.type === "welcome") {
      this.#retryMs = FIRST_RETRY_MS;
      this.#cause = "The server doesn't answer. Trying again…";
      if (news.token) {
        remember("sessionStorage", "token", news.token);
        remember("localStorage", "token", news.token);
        this.#greeting = { type: "resume", token: news.token };
      }
    }
    this.#hear(news);
  }

  /** @param {WebSocket} socket A browser doesn't say why it was refused, but the other routes may. */
  async #findCause(socket) {
    const status = await fetch("game.json").then((it) => it.status, () => 0);
    if (socket !== this.#socket) return;
    if (status === 404) {
      this.#hangUp();
      return this.#dropped(NO_ROOM);
    }
    if (status === 200 && this.#retryMs === SLOWEST_RETRY_MS) this.#cause = NO_SOCKET;
    this.#reopenSoon();
  }

  /** A network can stall without closing anything. */
  #expectNews() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#reopenSoon(), SILENCE_MS);
  }

  #reopenSoon() {
    this.#hangUp();
    this.#timer = setTimeout(() => this.#open(), this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, SLOWEST_RETRY_MS);
    this.#dropped(this.#cause);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
  }
}
