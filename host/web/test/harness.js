// A real server and a real browser for the tests.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { launch } from "./webdriver/browser.js";

export const CABINET = process.env.CABINET ?? fileURLToPath(new URL("../../../target/debug/cabinet", import.meta.url));
export const BROWSER = process.env.CABINET_BROWSER ?? "chromium";
/** Only a failing test waits this long. It leaves time to sit out a round on a busy machine. */
const PATIENCE_MS = Number(process.env.CABINET_PATIENCE_MS ?? 180_000);

export const LAPTOP = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };

export function launchBrowser() {
  if (BROWSER !== "chromium") return launch(BROWSER);
  return chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}

/** Serves a game, or with `null` a room, until the test ends. Gives the links that the server prints. */
export function serve(t, game, ...setup) {
  const port = setup.includes("--web-port") ? [] : ["--web-port", "0"];
  const words = ["serve", ...(game ? [game] : []), "--port", "0", ...port, "--seed", "1", ...setup];
  const env = { ...process.env, CABINET_HOME: mkdtempSync(`${tmpdir()}/cabinet-`) };
  const server = spawn(CABINET, words, { stdio: ["ignore", "ignore", "pipe"], env });
  const ended = once(server, "close");
  const stop = () => server.kill("SIGINT") && ended;
  t.after(stop);
  t.after(() => rmSync(env.CABINET_HOME, { recursive: true }));
  return new Promise((resolve, reject) => {
    let said = "";
    server.stderr.on("data", (text) => {
      said += text;
      const [address, watchLink] = [/browser: +(\S+)/, /\S+#watch=\S+/].map((pattern) => said.match(pattern)?.at(-1));
      if (said.includes("--listen")) resolve({ address, watchLink, stop });
    });
    ended.then(() => reject(new Error(`The server stopped: ${said}`)), reject);
  });
}

/** Opens a page that lasts until the test ends, and fails the test if its script throws. `browser` may be a context. */
export async function visit(t, browser, address, device = LAPTOP, prepare = () => {}) {
  const page = await browser.newPage(device);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  t.after(() => page.close());
  t.after(() => assert.deepEqual(errors, []));
  page.setDefaultTimeout(PATIENCE_MS);
  await page.addInitScript(eavesdrop);
  await prepare(page);
  await page.goto(address);
  return page;
}

export async function join(page, name, side) {
  await page.getByLabel("Your name").fill(name);
  if (side) await page.locator("#side").selectOption(side);
  await page.getByRole("button", { name: "Join the game" }).click();
  await page.locator("#entry").waitFor({ state: "hidden" });
}

/** Waits until the function, which runs in the page, gives something truthy, and gives that. */
export async function until(page, condition, argument) {
  const deadline = Date.now() + 60_000;
  for (;;) {
    try {
      return (await page.waitForFunction(condition, argument, { polling: 20 })).jsonValue();
    } catch (error) {
      // The message that it looks into may not have come yet.
      if (!error.message.includes("Cannot read properties of undefined") || Date.now() > deadline) throw error;
    }
  }
}

/** Runs in the page, and gives it a gamepad that `plug`, `unplug` and `pad` work. */
export function fakeGamepad() {
  const buttons = Array.from({ length: 17 }, () => ({ pressed: false }));
  const pad = (window.pad = { index: 0, id: "Scripted", mapping: "standard", polls: 0, connected: false, buttons, axes: [0, 0, 0, 0] });
  navigator.getGamepads = () => (pad.polls++, [pad.connected ? pad : null]);
  window.plug = () => {
    pad.connected = true;
    dispatchEvent(new Event("gamepadconnected"));
  };
  window.unplug = () => (pad.connected = false);
}

/** Runs in the page, and keeps what passes over its WebSocket in `window.wire`. A poll could miss what is brief, so that stays. */
function eavesdrop() {
  const wire = (window.wire = { path: [], held: [], holds: [], sounds: [], connections: 0, updates: 0 });
  window.WebSocket = class extends WebSocket {
    constructor(address) {
      super(address);
      wire.socket = this;
      this.addEventListener("message", ({ data }) => {
        if (typeof data !== "string") return void (wire.updates += Number(new DataView(data).getUint16(0) === 0));
        const news = JSON.parse(data);
        wire[news.type] = news;
        if (news.type === "welcome") wire.connections++;
        if (news.type === "sound") wire.sounds.push(...news.names);
        if (news.type === "table" && news.countdown) [wire.path, wire.start] = [[], news];
        if (news.type === "you" && news.at && String(news.at) !== String(wire.path.at(-1))) wire.path.push(news.at);
      });
    }

    send(text) {
      wire.held = JSON.parse(text).buttons ?? wire.held;
      wire.holds.push(String(wire.held.toSorted()));
      super.send(text);
    }
  };
}
