// The playground, as a static site under a path of some web host.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after, before, test } from "node:test";
import { deflateRawSync } from "node:zlib";
import { unzipSync } from "fflate";
import { BROWSER, LAPTOP, launchBrowser, until, visit } from "./harness.js";
import { cabinet, folder, press, says, write } from "./site.js";

const TYPES = { html: "text/html", js: "text/javascript", css: "text/css" };
const SETUP = { game: "predator", players: [], arena: null, mods: [], rules: [], seed: 1, rounds: 2 };

let browser, server, address;

before(async () => {
  cabinet("playground --out some/path");
  server = createServer(async ({ url }, answer) => {
    const path = url.replace(/\/$/, "/index.html");
    const file = await readFile(folder + path).catch(() => undefined);
    answer.writeHead(file ? 200 : 404, { "content-type": TYPES[path.split(".").at(-1)] ?? "application/octet-stream" }).end(file);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  address = `http://127.0.0.1:${server.address().port}/some/path/`;
  browser = await launchBrowser();
});

after(async () => {
  await browser.close();
  server.close();
});

async function open(t, where = browser, prepare = undefined) {
  const page = await visit(t, where, address, LAPTOP, prepare);
  await says(page, "#result", /./);
  return page;
}

const fragmentOf = (files, setup) => {
  const project = { version: 1, title: "<b>Sent</b>", files, open: Object.keys(files)[0] ?? "", setup: { ...SETUP, ...setup } };
  return `#project=${deflateRawSync(JSON.stringify(project)).toString("base64url")}`;
};

async function follow(page, fragment) {
  await page.evaluate((it) => ((document.querySelector("#result").textContent = ""), (location.hash = it)), fragment);
  await until(page, () => !location.hash);
}

/** At the end of the file. */
const type = (page, text) =>
  page.evaluate((text) => {
    const editor = document.querySelector(".cm-content");
    editor.focus();
    getSelection().selectAllChildren(editor.lastChild);
    getSelection().collapseToEnd();
    document.execCommand("insertText", false, text);
  }, text);

const saved = (page) => page.evaluate(() => Object.values(localStorage).join());

test("a seed gives the match that the command line gives, faults and fuel included", async (t) => {
  const page = await open(t);
  const hoarder = await readFile(new URL("../../browser/examples/hoarder.lua", import.meta.url), "utf8");
  const spender = "local n = 0\nfunction think() assert(n == 0, 'it got to ' .. n) while true do n = n + #tostring({}) end end";
  cabinet("new game pong.lua");
  const files = { "hoarder.lua": hoarder, "spender.lua": spender, "pong.lua": await readFile(`${folder}/pong.lua`, "utf8") };
  Object.entries(files).forEach(([name, text]) => write(name, text));
  const games = ["bomberman", "cervi", "predator", "snake", "predator:reef", "pong.lua"].map((game) => ({ game }));
  for (const setup of [...games, { game: "cervi", players: ["hoarder.lua", "spender.lua", "champion"] }]) {
    await follow(page, fragmentOf(files, setup));
    await says(page, "#result", /./);
    const command = (await says(page, "#command", new RegExp(`run ${setup.game} `))).slice("cabinet ".length);
    assert.deepEqual(JSON.parse(await page.locator("#result").evaluate((it) => it.dataset.report)), JSON.parse(cabinet(`${command} --json`)));
  }
  await says(page, "#output", /spender.lua:2: spent its budget[^]*it got to \d+/);
});

test("the tutorial's cat is changed, measured and looked into", async (t) => {
  const page = await open(t);
  await says(page, "#result", /cat lost after 200 ticks/);
  for (const name of ["Next", "Next", "Use this as cat.lua"]) await press(page, name);
  await says(page, "#result", /cat won/);
  await press(page, "Inside the bot");
  await page.locator("#seek").fill("3");
  await says(page, "#think", /At tick 3 it chose \w+, with \d+ of its 1,000,000/);
  await says(page, "#view", /tick = 3/);

  await press(page, "Ladder");
  await page.locator("#seed-count").selectOption("20");
  await press(page, "Climb");
  await says(page, "#rungs li:nth-child(3)", /veteran.*Watch a loss/);
  await press(page, "Stop");
  await page.locator("#rungs button").first().click();
  await says(page, "#result", /cat lost/);
});

test("a bot's plot is charted under the board", async (t) => {
  const page = await open(t);
  assert.ok(await page.evaluate(() => document.querySelector("#plots").hidden));
  await follow(page, fragmentOf({ "my.lua": "function think(view) plot('tick', view.tick) end" }, { players: ["predator=my.lua", "prey=veteran"] }));
  await until(page, () => {
    const chart = document.querySelector("#plots");
    return !chart.hidden && new Set(new Uint32Array(chart.getContext("2d").getImageData(0, 0, chart.width, chart.height).data.buffer)).size > 9;
  });
});

test("the editor completes names and marks errors, and an endless match can be stopped", async (t) => {
  const page = await open(t);
  await type(page, "local a = view.me.si");
  await says(page, ".cm-tooltip-autocomplete", /side/);
  await type(page, " end");
  await page.locator(".cm-lint-marker-error").waitFor();

  await follow(page, fragmentOf({ "g.lua": "info { buttons = { 'a' } } function new() return {} end function tick() end" }, { game: "g.lua" }));
  await press(page, "Stop, and watch");
  await says(page, "#result", /won 0 of|was stopped/);
});

test("work outlasts a reload, a second tab, a link and a full storage", async (t) => {
  const context = await browser.newContext(LAPTOP);
  const page = await open(t, context);
  await type(page, "-- first");
  await until(page, () => Object.values(localStorage).join().includes("-- first"));
  const other = await open(t, context);
  await type(other, " second");
  await says(page, ".cm-content", /-- first second/);

  await follow(page, fragmentOf({ "cat.lua": "-- a friend's\nfunction think() end" }));
  await says(page, "#news", /"<b>Sent<\/b>" has come by a link/);
  await page.reload();
  await says(page, ".cm-content", /a friend's/);
  assert.match(await saved(page), /-- first second/);

  await page.evaluate(() => {
    for (let size = 1 << 22; size >= 1; size >>= 1) {
      try {
        for (;;) localStorage.setItem(`filler-${localStorage.length}`, "x".repeat(size));
      } catch {
        continue;
      }
    }
  });
  await type(page, ` -- with no room ${"x".repeat(50)}`);
  await page.locator("#unsaved").waitFor();
  await follow(page, "#project=cut");
  assert.match(await page.evaluate(() => JSON.stringify(history.state)), /with no room/);

  // Another project makes room, and the link leads back to the work.
  await page.locator("#projects").selectOption("My first bot");
  await page.evaluate(() => ((window.confirm = () => true), document.querySelector("#delete-project").click()));
  await page.locator("#unsaved").waitFor({ state: "hidden" });
  await follow(page, fragmentOf({ "cat.lua": "-- a friend's\nfunction think() end" }));
  await says(page, "#news", /as you left it/);
  await says(page, ".cm-content", /with no room/);
});

test("the ladder goes by seats, whatever they are called and wherever they end", async (t) => {
  const page = await open(t);
  const files = { "rookie.lua": "function think() end" };
  const tables = [{ game: "cervi", players: ["rookie.lua", "rookie"] }, { game: "infection", players: ["prey=rookie.lua", "prey=rookie,count=3", "predator=rookie"] }];
  for (const setup of tables) {
    await follow(page, fragmentOf(files, setup));
    await says(page, "#result", /./);
    await press(page, "Ladder");
    await page.locator("#seed-count").selectOption("20");
    await press(page, "Climb");
    await says(page, "#rungs li:nth-child(3)", /veteran/);
    // It may have reached the top by now.
    await page.evaluate(() => document.querySelector("#climbed").hidden || document.querySelector("#climb").click());
    assert.ok(parseInt(await says(page, "#rungs li:nth-child(2) strong", /%/)) < 30);
  }
});

test("a project's zip brings back its match, which the command line plays too", async (t) => {
  if (BROWSER !== "chromium") return t.skip("only Chromium's driver handles files");
  const page = await open(t);
  await follow(page, fragmentOf({ "a.lua": "function think() end" }, { game: "cervi", players: ["a.lua", "rookie,count=2"], rules: ["speed_up=40"] }));
  const command = await says(page, "#command", /run cervi/);
  await says(page, "#result", /./);
  const report = await page.locator("#result").evaluate((it) => it.dataset.report);
  const [zip] = await Promise.all([page.waitForEvent("download"), page.evaluate(() => document.querySelector("#download-all").click())]);
  await zip.saveAs(`${folder}/all.zip`);
  Object.entries(unzipSync(await readFile(`${folder}/all.zip`))).forEach(([name, bytes]) => write(name, bytes));
  assert.deepEqual(JSON.parse(cabinet("run playground.yaml --json")), JSON.parse(report));
  await page.locator("#projects").selectOption("My first bot");
  await page.locator("#chooser").setInputFiles(`${folder}/all.zip`);
  assert.equal(await says(page, "#command", /run cervi/), command);

  await follow(page, fragmentOf({ "Ana's.yaml": "game: snake" }, { game: "Ana's.yaml" }));
  const ofFile = await says(page, "#command", /run 'Ana/);
  const [other] = await Promise.all([page.waitForEvent("download"), page.evaluate(() => document.querySelector("#download-all").click())]);
  await other.saveAs(`${folder}/other.zip`);
  assert.equal(Buffer.from(unzipSync(await readFile(`${folder}/other.zip`))["playground.txt"]).toString(), `${ofFile}\n`);
  await page.locator("#projects").selectOption("My first bot");
  await page.locator("#chooser").setInputFiles(`${folder}/other.zip`);
  assert.equal(await says(page, "#command", /run 'Ana/), ofFile);
});

test("a dropped file is read as the command line reads it, and replaces nothing", async (t) => {
  const page = await open(t);
  await page.evaluate(() => {
    const utf16 = new Uint16Array([..."\ufeff-- žluť\r\nfunction think() return 'up' end"].map((it) => it.charCodeAt(0)));
    const dataTransfer = { types: ["Files"], items: [], files: [new File([utf16], "cat.lua")] };
    dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
  });
  await says(page, "#news", /kept as cat.old1.lua/);
  await says(page, ".cm-content", /^-- žluť/);
});

test("a pack's mode plays with the pack's own bot and mod", async (t) => {
  const page = await open(t);
  const files = {
    "pack/duel.yaml": "game: predator\nmods: [duel]\nplayers: ['predator=seeker,name=Tom', prey=rookie]",
    "pack/scripts/predator/mods/duel.lua": "function on.round_start() publish('way', 'up') end",
    "pack/scripts/predator/bots/seeker.lua": "function think(view) return view.published.way end",
  };
  await follow(page, fragmentOf(files, { game: "pack/duel.yaml" }));
  await says(page, "#result", /^Tom won/);
  await page.evaluate(() => document.querySelector("#add-seat").click());
  await says(page, "#command", /-p predator=seeker,name=Tom -p prey=rookie -p prey=rookie/);
});

test("a link that is damaged, too large or no project is refused", async (t) => {
  const page = await open(t);
  const before = await saved(page);
  for (const [fragment, reason] of [
    [fragmentOf({ "a.lua": "function think() end" }).slice(0, -9), /cut short/],
    [fragmentOf({ "a.lua": " ".repeat(3e7) }), /over the limit/],
    [fragmentOf({ "a.lua": "語".repeat(1e6) }), /over the limit/],
    [fragmentOf({ "../a.lua": "" }), /can't be a file's name/],
    [fragmentOf({}, { players: 3 }), /no Cabinet project/],
  ]) {
    await follow(page, fragment);
    await says(page, "#news", reason);
  }
  assert.equal(await saved(page), before);
});

test("an arena is made and painted, and its link opens", async (t) => {
  const page = await open(t);
  await press(page, "+ New");
  await page.locator("#new-kind").selectOption("arena");
  await press(page, "Create");
  await press(page, "C");
  await page.locator("#cells span").first().click();
  await until(page, () => /\\nC[.#]+\\n/.test(Object.values(localStorage).join()));
  await says(page, "#command", /--arena my_arena.txt/);
  await press(page, "Share");
  const link = await page.locator("#link").evaluate((it) => it.value);
  await press(page, "Close");
  await follow(page, link.slice(link.indexOf("#")));
  await says(page, "#projects", /\(shared\)/);
  await says(page, "#cells", /^C/);
});
