// Measures the web engine in Chromium: `CABINET=../../target/release/cabinet node bench.js`.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { deflateRawSync, gzipSync } from "node:zlib";
import { CABINET, LAPTOP, launchBrowser } from "./test/harness.js";

const GAMES = { bomberman: 6, cervi: 6, predator: 150, snake: 12, reef: 6 };
const SECONDS = 4;
const TURNS = 3;

const folder = mkdtempSync(`${tmpdir()}/cabinet-`);
const cabinet = (words) => execFileSync(CABINET, words.split(" "), { cwd: folder, stdio: "pipe" });
const server = spawn(CABINET, ["playground", "--port", "0"]);
const [address] = String(await once(server.stdout, "data")).match(/http\S+/);
const browser = await launchBrowser();

async function open(url) {
  const page = await browser.newPage(LAPTOP);
  await page.goto(url);
  await page.waitForFunction(() => document.querySelector("#picture").width > 4, null, { polling: 10 });
  return page;
}

/** Runs in the page. */
function picturesIn(seconds) {
  const { prototype } = CanvasRenderingContext2D;
  const { putImageData } = prototype;
  let count = 0;
  prototype.putImageData = function (...given) {
    count++;
    putImageData.apply(this, given);
  };
  return new Promise((done) => setTimeout(() => done(count), seconds * 1000));
}

/** Runs in the playground, and gives the milliseconds from Run to the result. */
function timeRun() {
  const [start, result] = [performance.now(), document.querySelector("#result")];
  document.querySelector("#run").click();
  return new Promise((done) => new MutationObserver(() => result.textContent && done(performance.now() - start)).observe(result, { childList: true }));
}

cabinet("playground --out site");
const files = readdirSync(`${folder}/site`, { recursive: true }).filter((name) => /\w\.\w+$/.test(name));
console.log(`the site: ${files.reduce((sum, name) => sum + gzipSync(readFileSync(`${folder}/site/${name}`)).length, 0)} bytes with gzip`);
for (let turn = 0; turn < TURNS; turn++) {
  const page = await open(address);
  console.log(`the first picture: ${Math.round(await page.evaluate(() => performance.now()))} ms`);
  await page.close();
}

for (const [game, rounds] of Object.entries(GAMES)) {
  cabinet(`export ${game} --seed 1 --out play.html`);
  cabinet(`run ${game} --seed 1 --rounds 3 --record a.replay`);
  cabinet("export a.replay --out replay.html");
  const rates = [];
  for (const name of ["play", "replay"]) {
    const page = await open(`file://${folder}/${name}.html`);
    if (name === "play") await page.click("#begin").then(() => page.keyboard.press("Enter"));
    rates.push(`${name} ${(await page.evaluate(picturesIn, SECONDS)) / SECONDS} frames a second`);
    await page.close();
  }

  const setup = { game, players: [], arena: null, mods: [], rules: [], seed: 1, rounds };
  const page = await open(`${address}#project=${deflateRawSync(JSON.stringify({ title: game, files: {}, open: "", setup })).toString("base64url")}`);
  await page.waitForFunction(() => document.querySelector("#result").textContent);
  const times = { page: [], native: [] };
  for (let turn = 0; turn < TURNS; turn++) {
    times.page.push(await page.evaluate(timeRun));
    await page.click("#pause");
    const start = performance.now();
    cabinet(`run ${game} --seed 1 --rounds ${rounds} --record a.replay`);
    times.native.push(performance.now() - start);
  }
  const [there, here] = Object.values(times).map((all) => Math.round(Math.min(...all)));
  console.log(`${game}: ${rates.join(", ")}; ${rounds} rounds of bots take ${there} ms, and natively ${here}`);
  await page.close();
}

await browser.close();
server.kill();
rmSync(folder, { recursive: true });
