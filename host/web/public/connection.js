// The WebSocket, and getting the same seat back after a reload or a drop.

import { Picture } from "./picture.js";

/** @import { Greeting, News, Request } from "./protocol.js" */

const TOKEN = "cabinet-token";
const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 4000;

/**
 * How to return to the seat that this tab had, if it had one.
 * @returns {Greeting | null}
 */
export function resumption() {
  const token = sessionStorage.getItem(TOKEN);
  return token ? { type: "resume", token } : null;
}

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Greeting} */
  #greeting;
  #hear;
  #dropped;
  #retry = 0;
  #retryMs = FIRST_RETRY_MS;

  /**
   * @param {Greeting} greeting
   * @param {(news: News) => void} hear
   * @param {() => void} dropped
   */
  constructor(greeting, hear, dropped) {
    this.#greeting = greeting;
    this.#hear = hear;
    this.#dropped = dropped;
    this.#open();
  }

  /** @param {Request} request */
  send(request) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(request));
  }

  /** Ends the connection for good, and forgets the seat. */
  close() {
    sessionStorage.removeItem(TOKEN);
    clearTimeout(this.#retry);
    if (!this.#socket) return;
    this.#socket.onclose = null;
    this.#socket.close();
  }

  #open() {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
    const picture = new Picture();
    const seen = () => socket === this.#socket && this.send({ type: "seen" });
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.send(this.#greeting);
    socket.onclose = () => this.#reopenSoon();
    socket.onmessage = ({ data }) => {
      if (typeof data === "string") this.#receive(JSON.parse(data));
      // Every later picture builds on this one, so only a new connection mends a failure.
      else picture.draw(data).then(seen, () => socket.close());
    };
  }

  /** @param {News} news */
  #receive(news) {
    if (news.type === "welcome") {
      this.#retryMs = FIRST_RETRY_MS;
      if (news.token) {
        sessionStorage.setItem(TOKEN, news.token);
        this.#greeting = { type: "resume", token: news.token };
      }
    }
    this.#hear(news);
  }

  #reopenSoon() {
    this.#retry = setTimeout(() => this.#open(), this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, SLOWEST_RETRY_MS);
    this.#dropped();
  }
}
