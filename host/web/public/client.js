// Takes the page from the join form to the game and back.

import { Connection, resumption } from "./connection.js";
import { Controls } from "./controls.js";
import { find } from "./dom.js";
import { showHints } from "./keys.js";
import { greet, prepareForm } from "./lobby.js";
import { Screen } from "./screen.js";

/** @import { Game, Greeting, News } from "./protocol.js" */

const lobby = find("lobby", HTMLElement);
const play = find("play", HTMLElement);
const offline = find("offline", HTMLElement);
const screen = new Screen();
const controls = new Controls(sendButtons);

/** @type {Connection | undefined} */
let connection;
let isWatching = false;

/** @param {Game} game */
function present(game) {
  document.title = `${game.title} · Cabinet`;
  for (const heading of document.querySelectorAll(".title")) heading.textContent = game.title;
  prepareForm(game, enter);
  showHints(game);
  controls.fit(game);
}

/** @param {Greeting} greeting */
function enter(greeting) {
  isWatching = greeting.type === "watch";
  play.classList.toggle("watching", isWatching);
  screen.clear();
  lobby.hidden = true;
  play.hidden = offline.hidden = false;
  connection = new Connection(greeting, hear, () => (offline.hidden = false));
}

function returnToLobby(refusal = "") {
  connection?.close();
  controls.release();
  history.replaceState(null, "", location.pathname);
  play.hidden = true;
  lobby.hidden = false;
  greet(refusal);
}

/** @param {News} news */
function hear(news) {
  switch (news.type) {
    case "welcome":
      offline.hidden = true;
      return sendButtons();
    case "refused":
      return returnToLobby(news.message);
    case "table":
      return screen.showTable(news);
    case "you":
      if (!isWatching) screen.showYou(news);
  }
}

function sendButtons() {
  if (!isWatching) connection?.send({ type: "hold", buttons: controls.held });
}

find("leave", HTMLElement).onclick = () => {
  connection?.send({ type: "leave" });
  returnToLobby();
};
// Pasting the watchers' link into an open page changes only the fragment.
addEventListener("hashchange", () => location.reload());

present(await (await fetch("game.json")).json());

const key = new URLSearchParams(location.hash.slice(1)).get("watch");
/** @type {Greeting | null} */
const greeting = key ? { type: "watch", key } : resumption();
if (greeting) enter(greeting);
else returnToLobby();
