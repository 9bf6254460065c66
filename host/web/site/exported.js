// The page that `cabinet export` writes.

import { find, write } from "../public/dom.js";
import { bytesOf } from "./bytes.js";
import { compile, Engine } from "./engine.js";
import { Player } from "./player.js";

async function start() {
  const { title, summary, engine, call } = JSON.parse(find("contents", HTMLElement).textContent ?? "");
  write(find("title", HTMLElement), (document.title = title));
  const player = new Player(new Engine(await compile(new Response(bytesOf({ base64: engine })))));
  await player.show(call.call, call, summary);
}

start().catch((error) => write(find("trouble", HTMLElement), `This browser can't run the page: ${error.message}`));
