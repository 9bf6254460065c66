// What the page does when the server, the network or the browser lets it down.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { after, before, test } from "node:test";
import { LAPTOP, join, launchBrowser, serve, until, visit } from "./harness.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

const names = (page) => until(page, () => window.wire.table?.players.map(({ name }) => name));

test("a page outlives its server, and comes back in another game", async (t) => {
  const { address, stop } = await serve(t, "predator");
  const [page, idler] = [await visit(t, browser, address), await visit(t, browser, address)];
  await join(page, "Ana", "prey");
  await idler.getByLabel("Your name").waitFor();
  await stop();
  await page.getByText(/The server (has stopped|doesn't answer)/).waitFor();
  await serve(t, "cervi", "--web-port", new URL(address).port);
  await page.getByRole("heading", { name: "Cervi" }).waitFor();
  await page.locator(".own .name", { hasText: "Ana" }).waitFor();
  assert.equal(await page.locator("[data-button]").count(), 2);
  await join(idler, "Bo", "prey");
  await until(idler, () => window.wire.game?.name === "cervi" && window.wire.you.seat);
});

test("a closed tab's seat is there for the next tab, and an open one's only if that is asked for", async (t) => {
  const { address, watchLink } = await serve(t, "predator", "--set", "max_moves=0");
  const watcher = await visit(t, browser, watchLink);
  const context = await browser.newContext(LAPTOP);
  const first = await visit(t, context, address);
  await join(first, "Ana", "predator");
  const seat = await until(first, () => window.wire.you?.seat);
  const second = await visit(t, context, address);
  await second.getByText("You are playing in another window").waitFor();
  await second.getByRole("button", { name: "Play here instead" }).click();
  assert.equal(await until(second, () => window.wire.you?.seat), seat);
  await first.getByText("You are now playing in another window").waitFor();
  await second.close();
  await until(watcher, () => window.wire.table.players.some(({ away }) => away));
  const again = await visit(t, context, address);
  assert.equal(await until(again, () => window.wire.you?.seat), seat);
  assert.equal((await names(again)).filter((name) => name.startsWith("Ana")).length, 1);
});

test("a network that stalls is noticed at both ends, and mends itself", async (t) => {
  const { address } = await serve(t, "cervi");
  let isStalled = false;
  const relay = createServer((near) => {
    const far = connect(Number(new URL(address).port), "127.0.0.1");
    for (const [from, to] of [[near, far], [far, near]]) {
      from.on("data", (bytes) => isStalled || to.write(bytes)).on("error", () => {});
      t.after(() => from.destroy());
    }
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  t.after(() => relay.close());
  const [ana, bo] = [await visit(t, browser, `http://127.0.0.1:${relay.address().port}/`), await visit(t, browser, address)];
  await join(ana, "Ana");
  await join(bo, "Bo");
  isStalled = true;
  await ana.getByText("The server doesn't answer").waitFor();
  await bo.locator("#players li", { hasText: "Ana" }).getByText("away").waitFor();
  isStalled = false;
  await until(bo, () => window.wire.table.players.every(({ away }) => !away));
  await ana.locator("#offline").waitFor({ state: "hidden" });
});

test("a browser with no storage, a failing game.json or no DecompressionStream still gets in", async (t) => {
  const { address } = await serve(t, "cervi");
  const page = await visit(t, browser, address, LAPTOP, async (it) => {
    await it.route("**/game.json", (route) => route.fulfill({ status: 500 }), { times: 1 });
    await it.addInitScript(() => {
      delete window.DecompressionStream;
      const get = () => {
        throw new DOMException("blocked", "SecurityError");
      };
      for (const store of ["localStorage", "sessionStorage"]) Object.defineProperty(window, store, { get });
    });
  });
  await page.getByText("The game can't be loaded (the server said 500)").waitFor();
  await join(page, "Ana");
  await page.getByText("too old to show the board").waitFor();
  await until(page, () => !window.wire.table.countdown);
  assert.equal(await page.evaluate(() => window.wire.connections), 1);
  await page.reload();
  assert.equal((await names(page)).filter((name) => name.startsWith("Ana")).length, 1);
});

test("directions work while a Ctrl that is bound is held", async (t) => {
  const controls = new URL("ctrl_controls.lua", import.meta.url).pathname;
  const page = await visit(t, browser, (await serve(t, "bomberman", "--controls", controls)).address);
  await join(page, "Ana");
  for (const key of ["ControlLeft", "ArrowRight"]) await page.keyboard.down(key);
  await until(page, () => ["bomb", "right"].every((button) => window.wire.holds.join().includes(button)));
});

test("only the teams that exist are offered, and a caught mouse is told", async (t) => {
  const setup = ["--set", "prey_teams=2", "--set", "radius=0", "-p", "predator=veteran,count=2", "-p", "prey=champion,count=4"];
  const page = await visit(t, browser, (await serve(t, "predator", ...setup)).address);
  await page.getByLabel("Your name").waitFor();
  assert.deepEqual(await page.locator("#team option").allInnerTexts(), ["0", "1"]);
  await join(page, "Ana", "prey");
  await page.getByText("You are out").waitFor();
});
