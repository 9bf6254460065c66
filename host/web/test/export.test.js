// The pages that `cabinet export` writes.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { BROWSER, fakeGamepad, LAPTOP, launchBrowser, PHONE, until, visit } from "./harness.js";
import { cabinet, folder, press, says, write } from "./site.js";

/** Whoever first holds `right` wins, with a noise. */
const GAME = `info { title = "</script><b>Go", seats = 2, buttons = { "left", "right" }, events = { "won" } }
define_sound("won", { wave = "square", notes = "C5", seconds = 0.5 })
function new() return {} end
function tick(state, held) if held[1].right then state.over = true; emit("won") end end
function outcome(state) return state.over and { 1, 2 } end
function draw() canvas.clear(0x336699) end`;

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

function exported(what) {
  cabinet(`export ${what} --out page.html`);
  assert.ok(statSync(`${folder}/page.html`).size < 4e6);
  return pathToFileURL(`${folder}/page.html`).href;
}

/** Runs in the page, and notes the loudest sample that it hands to the speaker. */
function listen() {
  const { copyToChannel } = AudioBuffer.prototype;
  AudioBuffer.prototype.copyToChannel = function (samples, channel) {
    window.loudest = Math.max(window.loudest ?? 0, ...samples);
    copyToChannel.call(this, samples, channel);
  };
}

test("a game in Lua is played by keys, by a pad and by touch", async (t) => {
  write("go.lua", GAME);
  const page = await visit(t, browser, exported("go.lua"), PHONE);
  for (const script of [fakeGamepad, listen]) await page.evaluate(script);
  await press(page, "Play");
  assert.equal(await page.locator("h1").textContent(), "</script><b>Go");
  // Until the first frame, the page doesn't know the game's keys.
  await says(page, "#players .score", /0/);
  await page.keyboard.down("ArrowRight");
  await says(page, "#notice", /Player 1 wins the round/);
  await page.keyboard.up("ArrowRight");
  // A browser with nowhere to play may never start.
  if (await page.evaluate(() => "loudest" in window)) await until(page, () => window.loudest > 0.05);

  await page.evaluate(() => (window.plug(), (window.pad.buttons[15].pressed = true)));
  await says(page, "#players .score", /2/);
  // WebKit's driver has no touch screen to offer.
  if (BROWSER === "webkit") return;
  await page.evaluate(() => {
    window.unplug();
    const { x, y } = document.querySelector("[data-button=right]").getBoundingClientRect();
    const finger = { pointerId: 7, buttons: 1, clientX: x + 20, clientY: y + 20 };
    document.querySelector("#right-thumb").dispatchEvent(new PointerEvent("pointerdown", finger));
  });
  await says(page, "#players .score", /3/);
});

test("a mode brings its mod, its bots and its button", async (t) => {
  const page = await visit(t, browser, exported("reef"));
  await press(page, "Play");
  await says(page, ".tag", /Space.*dash/);
  await says(page, "#players li:nth-child(2) .score", /[1-9]/);
});

test("a stretch of a replay is sought in, explained and taken over", async (t) => {
  cabinet("run predator -p prey=random -p predator=rookie,count=2 --seed 1 --rounds 4 --record a.replay");
  const [{ died_at, last_chance }] = JSON.parse(cabinet("why a.replay --round 3 --json"));
  const page = await visit(t, browser, exported("a.replay --from 2:1 --to 4:0"), LAPTOP);
  await press(page, "Pause");
  assert.deepEqual(await page.locator("#rounds").evaluate((it) => [...it.options].map(({ text }) => text.slice(0, 7))), ["Round 2", "Round 3", "Round 4"]);
  await page.locator("#seek").fill("1");
  await press(page, "Step back");
  await press(page, "Step");
  await says(page, "#moment", /^2:2$/);
  await page.locator("#rounds").selectOption("Round 3: seat 1 lost");
  await press(page, "Why?");
  await says(page, "#explanation", new RegExp(`died at tick ${died_at}. Its last chance was at tick ${last_chance}.`));
  await press(page, "Try it yourself");
  await says(page, ".tag", /random/);
  await press(page, "Back");
  await says(page, "#moment", new RegExp(`^3:${last_chance}$`));
});
