// An evening in a room with no window, on several pages at once.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { BROWSER, LAPTOP, PHONE, fakeGamepad, join, launchBrowser, serve, until, visit } from "./harness.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const people = (page) => page.locator("#people li").allInnerTexts();

async function gather(t, address, names, device) {
  const pages = [];
  for (const name of names) {
    pages.push(await visit(t, browser, address, device));
    await join(pages.at(-1), name);
  }
  return pages;
}

/** Waits until the page has looked at its gamepad again. */
async function polled(page) {
  await page.evaluate(() => (window.pad.polls = 0));
  await until(page, () => window.pad.polls > 0);
}

test("friends join once, play two games, and keep a tally", async (t) => {
  const { address } = await serve(t, null);
  const pages = await gather(t, address, ["Ana", "Bo", "Cy"], PHONE);
  const [host, bo, cy] = pages;
  await cy.locator("#people li").nth(3).waitFor();
  assert.match((await people(cy)).join().replace(/\s+/g, " "), /1 Ana host,2 Bo,3 Cy,4 veteran bot/);
  assert.equal(await bo.locator("#games").isVisible(), false);

  await host.locator("#games").selectOption("Cervi");
  await bo.getByRole("heading", { name: "Cervi" }).waitFor();
  await host.getByRole("heading", { name: "Cervi" }).waitFor();
  await host.getByLabel("Bots fill").uncheck();
  await host.getByLabel("Match target").fill("1");
  await host.getByLabel("Match target").blur();
  await cy.locator("#chosen").getByText("The first to 1 ").waitFor();
  for (const page of [host, bo]) await press(page, "Ready");
  await until(cy, () => window.wire.room.people.filter(({ ready }) => ready).length === 2);
  assert.equal(await cy.evaluate(() => window.wire.room.stage), "lobby");
  await press(cy, "Ready");

  for (const page of pages) await page.locator("#winner", { hasText: "wins the match" }).waitFor();
  const winner = await host.evaluate(() => window.wire.room.standings.rows[0].name);
  await until(host, () => window.wire.sounds.includes("round_end"));
  await press(host, "Continue");
  await host.locator("#games").selectOption("Predator vs Prey");
  await until(bo, () => window.wire.game.name === "predator");
  for (const page of [host, bo]) await page.reload();
  await host.locator("#games").waitFor();
  await bo.locator("#standings").waitFor();
  for (const page of [bo, cy]) await press(page, "Continue");
  assert.match((await people(bo)).find((row) => row.includes(winner)), /★ 1/);

  await bo.getByText("Somebody has to play prey").waitFor();
  await bo.getByLabel("You play as").selectOption("prey");
  for (const page of pages) await press(page, "Ready");
  const sides = await until(cy, () => window.wire.start?.players[0].side && window.wire.start.players.map(({ name, side }) => `${name} ${side}`));
  assert.deepEqual(sides.sort(), ["Ana predator", "Bo prey", "Cy predator"]);
  assert.equal(await cy.evaluate(() => window.wire.connections), 1);
});

test("the host gives a lost place back, sends somebody out and ends the match", async (t) => {
  const { address } = await serve(t, null);
  const [host, bo] = await gather(t, address, ["Ana", "Bo"], PHONE);
  for (const page of [host, bo]) await press(page, "Ready");
  await until(bo, () => window.wire.start);
  assert.equal(await bo.locator("#play .hosting").isVisible(), false);
  await bo.goto("about:blank");
  await until(host, () => window.wire.room.people[1].away);
  const [again] = await gather(t, address, ["Bo"], PHONE);
  await host.locator("#play .hosting").click();
  await press(host, "Give Bo's place");
  await until(again, () => window.wire.you.seat === 2 && window.wire.room.people.length === 2);
  await until(host, () => window.wire.room.people.length === 2);
  await press(host, "Send out");
  await again.getByText("The host has sent you out").waitFor();
  await press(host, "End the match");
  await host.getByText("The host has ended the match").waitFor();
});

test("a phone can be a controller in its player's colour, unless there is fog", async (t) => {
  if (BROWSER === "webkit") return t.skip("WebKit can't be given a touch screen");
  for (const [game, side, hasPicture] of [["bomberman", undefined, false], ["predator", "prey", true]]) {
    const page = await visit(t, browser, (await serve(t, game)).address, PHONE);
    await join(page, "Ana", side);
    await until(page, () => window.wire.you.picture);
    await press(page, "Controller only");
    await until(page, () => !window.wire.table.countdown);
    await page.reload();
    await page.getByRole("button", { name: "Show the board" }).waitFor();
    await until(page, (wanted) => window.wire.you?.picture === wanted, hasPicture);
    assert.equal(await page.locator("#picture").isVisible(), hasPicture);
    if (hasPicture) continue;
    const colors = await page.evaluate(() => [".action", ".own .chip"].map((it) => getComputedStyle(document.querySelector(it)).backgroundColor));
    assert.equal(colors[0], colors[1]);
    assert.ok((await page.locator(".dpad").boundingBox()).width > 250);
  }
});

test("a gamepad joins, works the lobby, steers, and pauses the match while it is unplugged", async (t) => {
  const page = await visit(t, browser, (await serve(t, null)).address, LAPTOP, (it) => it.addInitScript(fakeGamepad));
  const tap = async (index) => {
    for (const pressed of [true, false]) {
      await page.evaluate(([at, value]) => (window.pad.buttons[at].pressed = value), [index, pressed]);
      await polled(page);
    }
  };
  const [SOUTH, START, DOWN, RIGHT] = [0, 9, 13, 15];
  await page.getByLabel("Your name").waitFor();
  await page.evaluate(() => window.plug());
  await tap(SOUTH);
  await page.locator("#games").waitFor();
  for (const button of [DOWN, RIGHT]) await tap(button);
  await until(page, () => window.wire.game.name === "cervi");
  await tap(START);
  await until(page, () => window.wire.start);
  await page.evaluate(() => (window.pad.axes[0] = -0.8));
  await until(page, () => String(window.wire.held) === "left");
  await page.evaluate(() => window.unplug());
  await page.getByText("the gamepad of Player 1 is unplugged").waitFor();
  await page.evaluate(() => window.plug());
  await until(page, () => !window.wire.table.notice && !window.wire.table.countdown);
});

test("the host makes teams, and the page shows a mod's line, badge and sound and names the winning team", async (t) => {
  const { address } = await serve(t, null, "--rounds", "1");
  const [host, bo] = await gather(t, address, ["Ana", "Bo"], PHONE);
  await host.locator("#games").selectOption("Cervi");
  await bo.getByRole("heading", { name: "Cervi" }).waitFor();
  await host.locator("#team-count").selectOption("2");
  await bo.getByLabel("In team").selectOption("0");
  await until(host, () => window.wire.room.people.every(({ team }) => team === 0));
  assert.match((await people(host)).join().replace(/\s+/g, " "), /Ana host · team 0,.*team 1 · bot,.*Bo team 0,.*team 1 · bot/);
  for (const page of [host, bo]) await press(page, "Ready");
  await bo.locator("#winner", { hasText: "Team 1 wins the match" }).waitFor();

  const cheese = await serve(t, "predator", "-p", "prey=veteran", "-p", "predator=random", "--mod", "cheese");
  const watcher = await visit(t, browser, cheese.watchLink);
  await watcher.locator("#hud", { hasText: /Cheese eaten: [1-9]/ }).waitFor();
  await watcher.locator("#players .badges", { hasText: "cheese" }).waitFor();
  await until(watcher, () => window.wire.sounds.includes("nibble"));
  assert.ok((await fetch(`${cheese.address}sounds/nibble`)).ok);
});

test("a gamepad that the browser doesn't know is learnt once, and the phone stays awake", async (t) => {
  const page = await visit(t, browser, (await serve(t, null)).address, LAPTOP, (it) => it.addInitScript(fakeGamepad));
  const plug = () =>
    page.evaluate(() => {
      const request = async () => ((window.isAwake = true), { release() {} });
      Object.defineProperty(navigator, "wakeLock", { value: { request }, configurable: true });
      Object.assign(window.pad, { mapping: "", axes: [0, 0, -1, 1.29] });
      window.plug();
    });
  const set = (part, on) =>
    page.evaluate(([it, isOn]) => (it.length ? (window.pad.axes[it[0]] = it[isOn ? 1 : 2]) : (window.pad.buttons[it].pressed = isOn)), [part, on]);
  const tap = async (part) => {
    for (const on of [true, false]) {
      await set(part, on);
      await polled(page);
    }
  };
  await page.locator("#name").waitFor();
  await plug();
  await page.getByText("Don't use it").click();
  await tap(3);
  assert.equal(await page.evaluate(() => document.querySelector(".lesson")?.textContent ?? ""), "");

  await page.reload();
  await page.locator("#name").waitFor();
  await plug();
  await until(page, () => document.querySelector(".lesson")?.textContent.includes("press up"));
  // A hat on one axis, four face buttons, no shoulders, a trigger on an axis, no other trigger, Start and Select.
  for (const part of [...[-1, 1 / 7, 5 / 7, -3 / 7].map((way) => [3, way, 1.29]), 3, 2, 1, 0, 3, 3, [2, 1, -1], 3, 9, 8]) await tap(part);
  assert.equal(await page.evaluate(() => document.querySelector(".lesson")?.textContent ?? ""), "");
  assert.equal(await page.evaluate(() => document.querySelector("#entry").hidden), false);

  await page.reload();
  await page.locator("#name").waitFor();
  await plug();
  await tap(3);
  await until(page, () => window.isAwake && !document.querySelector("#lobby").hidden && !document.querySelector(".lesson"));
  await set([3, 2 / 7 + 1 / 7, 1.29], true);
  const down = await page.evaluate(async () => (await import("./pad.js")).readPad(window.pad, new Set()));
  assert.deepEqual(down, ["Down", "Left"]);
});
