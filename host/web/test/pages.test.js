// A league's report and a student's page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { CABINET, launchBrowser, PHONE, until, visit } from "./harness.js";

const PROJECTOR = { viewport: { width: 1920, height: 1080 } };
const LONG_NAME = "Maximiliana_Wolfeschlegelsteinhausen";
const folder = mkdtempSync(`${tmpdir()}/cabinet-`);
const [report, feedback] = ["league/report.html", "marks/students/idle.html"].map((file) => pathToFileURL(`${folder}/${file}`).href);
let browser;

before(async () => {
  mkdirSync(`${folder}/class`);
  writeFileSync(`${folder}/class/idle.lua`, "function think() end");
  writeFileSync(`${folder}/class/Ana Núñez_4711_assignsubmission_file_bot.lua`, "function think() return 'left' end");
  writeFileSync(`${folder}/class/${LONG_NAME}.lua`, `function think() error("${"wrong ".repeat(40)}") end`);
  const options = { cwd: folder, env: { ...process.env, CABINET_HOME: `${folder}/home` }, stdio: "pipe" };
  const cabinet = (words) => execFileSync(CABINET, `${words} --matches 2 --seed 1`.split(" "), options);
  cabinet("tournament cervi class rookie random,count=8 --out league");
  cabinet("grade cervi class --against rookie --out marks");
  browser = await launchBrowser();
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Runs in the page, and gives how many of these elements reach past its right edge or scroll sideways. */
function cutOff(selector) {
  const isCut = (it) => it.getBoundingClientRect().right > document.documentElement.clientWidth + 1 || it.scrollWidth > it.clientWidth + 1;
  return [...document.querySelectorAll(selector)].filter(isCut).length;
}

test("nothing is pushed off a phone, and nothing scrolls on a projector", async (t) => {
  for (const address of [report, feedback]) {
    const page = await visit(t, browser, address, PHONE);
    assert.equal(await page.evaluate(cutOff, "body, .ratings td:not(.plot), pre, canvas"), 0);
  }
  const page = await visit(t, browser, report, PROJECTOR);
  assert.equal(await page.evaluate(cutOff, "body, .scroll"), 0);
  assert.ok((await page.locator(".film canvas").boundingBox()).height > 600);
});

test("a student finds their bot, and whom it beat and lost to", async (t) => {
  const page = await visit(t, browser, report, PHONE);
  await page.getByLabel("Find your bot").fill("DL");
  const [beat, lost] = (await page.locator("#record").innerText()).split("Lost to");
  assert.match(beat, new RegExp(`Beat[^]*${LONG_NAME}`));
  assert.match(lost, /rookie/);
  for (const typed of ["4711", "nunez ana"]) {
    await page.getByLabel("Find your bot").fill(typed);
    assert.equal(await page.locator("#record h3").innerText(), "Ana Núñez");
  }
  await page.getByLabel("Find your bot").fill("random (");
  await page.getByRole("button", { name: "random (3)" }).click();
  assert.equal(await page.locator("#record h3").innerText(), "random (3)");
});

test("the heat map's labels are whole and differ, on a phone too", async (t) => {
  const page = await visit(t, browser, report, PHONE);
  const labels = await page.evaluate(() => [...document.querySelectorAll(".heat th[scope=row]")].map((it) => it.textContent));
  assert.equal(new Set(labels).size, 12);
  assert.equal(await page.evaluate(cutOff, ".heat th[scope=row]"), 0);
});

test("the best match names its winner, and seeks, plays and pauses", async (t) => {
  const page = await visit(t, browser, report, PROJECTOR);
  const film = page.locator(".film");
  assert.match(await film.locator(".players").innerText(), /rookie/);
  const picture = () => film.locator("canvas").evaluate((canvas) => canvas.toDataURL());
  await until(page, () => /tick [1-9]/.test(document.querySelector(".film output").textContent));
  const end = await picture();
  await film.getByRole("slider").fill("0");
  await until(page, (last) => document.querySelector(".film canvas").toDataURL() !== last, end);
  // With a clock of its own, the film would end after two seconds.
  await page.evaluate(() => void (performance.now = () => window.now ?? 0));
  await film.getByRole("button", { name: "Play" }).click();
  await page.evaluate(() => (window.now = 500));
  await until(page, () => document.querySelector(".film input").valueAsNumber > 1);
  await film.getByRole("button", { name: "Pause" }).click();
  await film.getByRole("button", { name: "Play" }).waitFor();
});
