// Play through a network that delays and stalls.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { join, launchBrowser, serve, until, visit } from "./harness.js";
import { delayingProxy } from "./proxy.js";
import { folder, says, write } from "./site.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

write(
  "slider.lua",
  `info { seats = 1, buttons = { "left", "right" } }
  function new() return { x = 20 } end
  function tick(state, held) if held[1].right then state.x = math.min(state.x + 1, 200) end end
  function draw(state) canvas.rect(0, 0, state.x, 1000, 0xff0000) end`,
);

/** Runs in the page. The red bar's width in pixels, if it is in this range. */
function barWithin([least, most = Infinity]) {
  const canvas = document.querySelector("#stage canvas");
  const { data } = canvas.getContext("2d").getImageData(0, canvas.height >> 1, canvas.width, 1);
  const width = data.filter((red, index) => index % 4 === 0 && red > 200 && data[index + 1] < 50).length;
  return width > least && width <= most && width;
}

test("a key shows while the server hasn't heard of it, and a bad connection is named", async (t) => {
  const proxy = await delayingProxy(t, (await serve(t, `${folder}/slider.lua`, "-p", "human")).address, 150);
  const page = await visit(t, browser, proxy.address);
  await join(page, "Ana");
  await until(page, () => window.wire.updates > 30 && !window.wire.table.countdown);
  await says(page, "#delay", /^\d+ ms/);
  const start = await until(page, barWithin, [0]);

  // Nothing reaches the server, though the page hears it.
  await page.evaluate(() => {
    const { socket } = window.wire;
    socket.send = (text) => JSON.parse(text).type === "hold" || WebSocket.prototype.send.call(socket, text);
  });
  await page.keyboard.down("ArrowRight");
  await until(page, barWithin, [start + 4]);
  await page.keyboard.up("ArrowRight");
  await until(page, barWithin, [0, start + 1]);

  await page.evaluate(() => delete window.wire.socket.send);
  proxy.stall(Infinity);
  await says(page, "#delay", /bad connection/);
  proxy.stall(0);
  await page.keyboard.down("ArrowRight");
  await until(page, barWithin, [9 * start]);
});

test("a visitor opens a room, and a friend comes by its link until that is renewed", async (t) => {
  const { address } = await serve(t, null, "--rooms", "2");
  const host = await visit(t, browser, address);
  await host.getByRole("button", { name: "Open a room" }).click();
  await join(host, "Ana");
  const link = await host.evaluate(() => location.href);
  await join(await visit(t, browser, link), "Bo");
  await until(host, () => window.wire.room.people.length === 2);
  await host.evaluate(() => ((window.confirm = () => true), document.querySelector("#renew-link").click()));
  await until(host, (link) => location.href !== link, link);
  assert.equal((await fetch(link)).status, 404);
  await host.reload();
  await until(host, () => window.wire.room?.people.length === 2);
});
