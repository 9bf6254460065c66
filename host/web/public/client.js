// Takes the page from the join form through lobbies and matches, and back.

import { Board } from "./board.js";
import { Connection, NO_ROOM, resumption } from "./connection.js";
import { Controls } from "./controls.js";
import { Delay } from "./delay.js";
import { find, write } from "./dom.js";
import { askForName, prepareForm } from "./entry.js";
import { Gamepads } from "./gamepad.js";
import { showLink } from "./invitation.js";
import { showHints } from "./keys.js";
import { Lobby } from "./lobby.js";
import { recall, remember } from "./memory.js";
import { stayAwake } from "./phone.js";
import { Picture } from "./picture.js";
import { Screen } from "./screen.js";
import { Sounds } from "./sound.js";

/** @import { Game, Greeting, News, Refusal, Request, Room } from "./protocol.js" */

const RETRY_MS = 2000;

const pages = { entry: find("entry", HTMLElement), lobby: find("lobby", HTMLElement), play: find("play", HTMLElement) };
const offline = find("offline", HTMLElement);
const leaving = find("leaving", HTMLDialogElement);
const playHere = find("play-here", HTMLButtonElement);
const boardSwitch = find("board-switch", HTMLButtonElement);

const screen = new Screen();
const sounds = new Sounds();
const lobby = new Lobby(send);
const delay = new Delay((request) => connection?.send(request));
const board = new Board(send, delay);
const controls = new Controls(sendButtons);
const gamepads = new Gamepads(controls, (plugged) => send({ type: "pad", plugged }));

/** @type {Connection | undefined} */
let connection;
/** @type {Game | undefined} */
let game;
let isWatching = false;
/** @type {boolean | undefined} Unset until the player or the room has decided it. */
let wantsBoard = JSON.parse(recall("sessionStorage", "board") ?? "null") ?? undefined;
/** @type {number | null} */
let ownId = null;
/** @type {Room | undefined} */
let room;

/** @param {keyof typeof pages} wanted */
function turnTo(wanted) {
  for (const [name, page] of Object.entries(pages)) page.hidden = name !== wanted;
  stayAwake(wanted !== "entry");
}

/** @param {Request} request */
function send(request) {
  if (!isWatching) connection?.send(request);
}

function sendButtons() {
  board.hold(controls.held);
}

/** @param {string} text */
function complain(text) {
  write(offline, text);
  offline.hidden = !text;
}

/** Asks until the server says what is on. */
async function fetchGame() {
  for (;;) {
    try {
      const response = await fetch("game.json");
      if (response.status === 404) return /** @type {Promise<never>} */ (new Promise(() => complain(NO_ROOM)));
      if (!response.ok) throw new Error(`the server said ${response.status}`);
      const fetched = /** @type {Game} */ (await response.json());
      complain("");
      present(fetched);
      return fetched;
    } catch (error) {
      complain(`The game can't be loaded (${error instanceof Error ? error.message : error}). Trying again…`);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** @param {Game} news */
function present(news) {
  const isOther = news.name !== game?.name || news.server !== game.server || String(news.buttons) !== String(game.buttons);
  game = news;
  document.title = `${news.title} · Cabinet`;
  for (const [name, text] of Object.entries({ title: news.title, instructions: news.instructions, goal: news.goal })) {
    for (const element of document.querySelectorAll(`.${name}`)) write(element, text);
  }
  document.body.classList.toggle("with-lobby", news.lobby);
  showHints(news);
  lobby.fit(news);
  gamepads.fit(news);
  controls.fit(news, isOther);
  sounds.fit(news, isOther);
  if (isOther) prepareForm(news, join);
}

/**
 * The server may have changed while the form was open, and then its sides are no longer the right ones.
 * @param {Greeting & {type: "join"}} greeting
 */
async function join(greeting) {
  const before = game?.name;
  enter((await fetchGame()).name === before ? greeting : { type: "join", name: greeting.name });
}

/** @param {Greeting} greeting */
function enter(greeting) {
  isWatching = greeting.type === "watch";
  document.body.classList.toggle("watching", isWatching);
  screen.clear();
  connection?.close("elsewhere");
  complain("Connecting…");
  connection = new Connection(greeting, hear, (message) => board.draw(message), complain);
}

/** @param {Pick<Refusal, "reason" | "message">} refusal */
async function goOut({ reason, message }) {
  const [name, server] = [recall("sessionStorage", "name"), recall("sessionStorage", "server") ?? game?.server];
  const wasIn = name !== null || !resumption();
  connection?.close(reason);
  [connection, ownId] = [undefined, null];
  for (const key of ["name", "standings"]) remember("sessionStorage", key, null);
  controls.release();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  history.replaceState(history.state, "", location.pathname);
  // A new server doesn't know this player yet, and they need not say who they are twice.
  if ((await fetchGame()).server !== server && reason === "unknown" && name) return enter({ type: "join", name });
  turnTo("entry");
  const token = reason === "elsewhere" ? recall("localStorage", "token") : null;
  playHere.hidden = !token;
  playHere.onclick = () => token && enter({ type: "resume", token });
  askForName(wasIn || token || reason === "refused" ? message : "");
}

/** @param {News} news */
function hear(news) {
  switch (news.type) {
    case "welcome":
      complain("");
      delay.hear();
      board.connect();
      askForPictures();
      return sendButtons();
    case "pong":
      return delay.hear(news.at);
    case "refused":
      return void goOut(news);
    case "game":
      remember("sessionStorage", "server", news.server);
      return present(news);
    case "room":
      room = news;
      // Phones that share a screen start out as controllers.
      if (wantsBoard === undefined) askForPictures(!(news.screen && game?.lobby && matchMedia("(pointer: coarse)").matches));
      turnTo(news.stage === "match" ? "play" : "lobby");
      screen.showRoom(news);
      showLink(news.key);
      return lobby.show(news);
    case "table":
      return screen.showTable(news);
    case "sound":
      return sounds.play(news.names);
    case "you":
      if (news.id !== ownId) remember("sessionStorage", "name", room?.people.find(({ id }) => id === news.id)?.name ?? null);
      ownId = news.id;
      pages.play.classList.toggle("controller", !isWatching && !(Picture.isSupported && (news.picture || wantsBoard)));
      lobby.identify(news.id);
      find("preview", HTMLElement).hidden = pages.lobby.hidden || !news.picture;
      if (!news.picture) board.rest();
      if (isWatching) return;
      if (room?.engine && (wantsBoard || news.picture)) void board.loadEngine(room.key ? "../engine/" : "engine/");
      screen.showYou(news);
  }
}

function askForPictures(wanted = wantsBoard) {
  wantsBoard = wanted;
  if (wanted === undefined) return;
  remember("sessionStorage", "board", String(wanted));
  write(boardSwitch, wanted ? "Controller only" : "Show the board");
  send({ type: "pictures", wanted: wanted && Picture.isSupported });
}

boardSwitch.onclick = () => askForPictures(!wantsBoard);
boardSwitch.hidden = !Picture.isSupported;
find("no-pictures", HTMLElement).hidden = Picture.isSupported;
for (const button of document.querySelectorAll(".leave")) button.addEventListener("click", () => leaving.showModal());
find("stay", HTMLElement).onclick = () => leaving.close();
find("go", HTMLElement).onclick = () => {
  send({ type: "leave" });
  void goOut({ reason: "dismissed", message: "" });
};
// Pasting the spectators' link into an open page changes only the fragment.
addEventListener("hashchange", () => location.reload());

await fetchGame();
const key = new URLSearchParams(location.hash.slice(1)).get("watch");
/** @type {Greeting | null} */
const greeting = key ? { type: "watch", key } : resumption();
if (greeting) {
  enter(greeting);
} else {
  turnTo("entry");
  askForName("");
}
