// Plays each bundled game through a proxy that delays and stalls: `node bench-network.js [GAME...]`.

import { join, launchBrowser, serve, until, visit } from "./test/harness.js";
import { delayingProxy } from "./test/proxy.js";

const TABLES = { bomberman: "--arena colosseum -p random,count=7", cervi: "-p veteran,count=7", predator: "", snake: "" };
const PRESSES = 30;

/** Runs in the page. Notes when each key came, and when the first picture that has it was put up. */
function watch() {
  const seen = (window.seen = { waits: [], frames: 0, pressed: 0, isPlayed: false });
  const { putImageData } = CanvasRenderingContext2D.prototype;
  const { send } = WebSocket.prototype;
  addEventListener("keydown", () => (seen.pressed = performance.now()), true);
  WebSocket.prototype.send = function (text) {
    const { tick, buttons } = JSON.parse(text);
    seen.isPlayed ||= Boolean(seen.pressed && tick !== undefined && buttons.length);
    send.call(this, text);
  };
  CanvasRenderingContext2D.prototype.putImageData = function (...rest) {
    putImageData.apply(this, rest);
    seen.frames++;
    if (seen.isPlayed) seen.waits.push(performance.now() - seen.pressed);
    if (seen.isPlayed) [seen.pressed, seen.isPlayed] = [0, false];
  };
}

const browser = await launchBrowser();
for (const game of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TABLES)) {
  for (const [roundTrip, jitter] of [[0, 0], [150, 0], [350, 100]]) {
    const ends = [];
    const t = { after: (end) => ends.push(end) };
    const { address } = await serve(t, game, ...TABLES[game].split(" ").filter(Boolean));
    const proxy = await delayingProxy(t, address, roundTrip, jitter);
    const page = await visit(t, browser, proxy.address, undefined, (it) => it.addInitScript(watch));
    await join(page, "Ana", game === "predator" ? "predator" : undefined);
    await until(page, () => window.wire.updates > 5 && !window.wire.table.countdown);
    const sample = async () => [performance.now(), proxy.bytesDown, await page.evaluate(() => window.seen.frames)];
    const before = await sample();
    for (let press = 0; press < PRESSES; press++) {
      await page.keyboard.press(press % 2 ? "ArrowLeft" : "ArrowRight", { delay: 100 });
      await page.waitForTimeout(150 + ((press * 37) % 130));
    }
    const [ms, bytes, frames] = (await sample()).map((it, index) => it - before[index]);
    const waits = (await page.evaluate(() => window.seen.waits)).sort((one, other) => one - other);
    console.log(
      `${game}, ${roundTrip + jitter / 2} ms: key to picture ${waits[waits.length >> 1]?.toFixed(0)} ms (median of ${waits.length}),`,
      `${((1000 * frames) / ms).toFixed(1)} frames a second, ${(bytes / ms).toFixed(1)} kB/s`,
    );
    for (const end of ends) await end();
  }
}
await browser.close();
