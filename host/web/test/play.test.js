// Plays every bundled game in a real browser, as a person would.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { BROWSER, PHONE, join, launchBrowser, serve, until, visit } from "./harness.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

/** Joins a new server. With only one bot to play against, there is never long to wait for the next round. */
async function sitDown(t, game, { name = "Ana", device } = {}) {
  const isHunt = game === "predator";
  const { address } = await serve(t, game, "--player", isHunt ? "prey=rookie" : "rookie");
  const page = await visit(t, browser, address, device);
  await join(page, name, isHunt ? "predator" : undefined);
  // The canvas has another size once the page predicts.
  await until(page, () => window.wire.you?.at && window.wire.table && window.wire.updates > 2);
  return page;
}

/** Runs in the page. Gives the piece's place once the canvas shows its colour there, and it is far from `from`. */
function pieceOnCanvas(from) {
  const { you, table } = window.wire;
  const own = table.players.find(({ seat }) => seat === you.seat);
  if (!you.at || !own) return null;

  const canvas = document.querySelector("#picture");
  const color = own.color.match(/\w\w/g).map((hex) => parseInt(hex, 16));
  const REACH = 8;
  const [x, y] = [Math.round(you.at[0] * canvas.width), Math.round(you.at[1] * canvas.height)];
  const shows = ({ data, width }) => {
    for (let row = y - REACH; row <= y + REACH; row++) {
      for (let red = (row * width + x - REACH) * 4; red <= (row * width + x + REACH) * 4; red += 4) {
        if (color.every((level, channel) => Math.abs(data[red + channel] - level) < 40)) return true;
      }
    }
    return false;
  };

  const picture = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  if (!shows(picture)) return null;
  if (!from) window.firstPicture = picture;
  else if (Math.hypot(x - from.x, y - from.y) <= REACH || shows(window.firstPicture)) return null;
  return { x, y };
}

/** Runs in the page. Whether the piece's path bends a quarter turn this way: 1 is clockwise, -1 against. */
function hasTurned(way) {
  const { path } = window.wire;
  const headings = path.slice(1).map(([x, y], index) => Math.atan2(y - path[index][1], x - path[index][0]));
  const bends = headings.slice(1).map((heading, index) => heading - headings[index]);
  return way * bends.reduce((sum, bend) => sum + Math.atan2(Math.sin(bend), Math.cos(bend)), 0) > Math.PI / 2;
}

const ARROWS = { ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowUp: [0, -1] };

/** Tries each arrow in turn, since walls block some, until the piece goes the way of the one that is held. */
async function walk(page) {
  await until(page, () => !window.wire.table.countdown);
  for (let attempt = 0; attempt < 200; attempt++) {
    const [key, way] = Object.entries(ARROWS)[attempt % 4];
    const start = await until(page, pieceOnCanvas);
    await page.keyboard.down(key);
    const moved = await page.waitForFunction(pieceOnCanvas, start, { polling: 20, timeout: 1000 }).catch(() => null);
    await page.keyboard.up(key);
    const end = await moved?.jsonValue();
    if (end && (end.x - start.x) * way[0] + (end.y - start.y) * way[1] > 0) return;
  }
  assert.fail("No arrow moved the piece");
}

test("a worm grows, and turns the way of the key", async (t) => {
  const page = await sitDown(t, "cervi");
  await until(page, pieceOnCanvas, await until(page, pieceOnCanvas));
  for (const [key, way] of Object.entries({ ArrowLeft: -1, KeyD: 1 })) {
    await page.keyboard.down(key);
    await page.evaluate(() => (window.wire.path = []));
    await until(page, hasTurned, way);
    await page.keyboard.up(key);
  }
});

test("a cat walks the way of the key", async (t) => {
  const page = await sitDown(t, "predator");
  await walk(page);
  await page.locator("#teams").getByText("predator team 0").waitFor();
});

test("a bomber walks the way of the key", async (t) => {
  await walk(await sitDown(t, "bomberman"));
});

for (const game of ["cervi", "predator", "bomberman"]) {
  test(`a reload or a drop in ${game} gets the seat back, and a name stays text`, async (t) => {
    const page = await sitDown(t, game, { name: "<b>x</b>" });
    const seat = await page.evaluate(() => window.wire.you.seat);

    await page.reload();
    assert.equal(await until(page, () => window.wire.table && window.wire.you?.seat), seat);
    assert.equal(await page.locator(".own .name").textContent(), "<b>x</b>");
    assert.equal(await page.locator("b").count(), 0);

    await page.evaluate(() => {
      window.wire.socket.close();
      window.wire.you = null;
    });
    assert.equal(await until(page, () => window.wire.connections === 2 && window.wire.you?.seat), seat);
    await until(page, pieceOnCanvas);
  });
}

test("two thumbs hold two buttons, and leaving is asked about and brings the form back", async (t) => {
  if (BROWSER !== "chromium") return t.skip("only Chromium can be sent touches");
  const page = await sitDown(t, "bomberman", { device: PHONE });
  const [pad, bomb] = await Promise.all([".dpad", ".action"].map((each) => page.locator(each).boundingBox()));
  const touchPoints = [
    { x: pad.x + pad.width * 0.85, y: pad.y + pad.height / 2 },
    { x: bomb.x + bomb.width / 2, y: bomb.y + bomb.height / 2 },
  ];
  const screen = await page.context().newCDPSession(page);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
  await until(page, () => window.wire.holds.includes("bomb,right"));
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await until(page, () => window.wire.held.length === 0);

  await page.getByRole("button", { name: "Leave" }).tap();
  await page.getByRole("button", { name: "Stay" }).tap();
  assert.ok(await page.locator(".own").isVisible());
  await page.getByRole("button", { name: "Leave" }).tap();
  await page.getByRole("button", { name: "Yes, leave" }).tap();
  await page.getByLabel("Your name").waitFor();
  await page.reload();
  await page.getByLabel("Your name").waitFor();
});

test("the console's link watches the game, and a wrong one ends at the form with the reason", async (t) => {
  const { address, watchLink } = await serve(t, "predator");
  const watcher = await visit(t, browser, watchLink);
  await watcher.locator("#players li").first().waitFor();
  assert.equal(await watcher.locator(".own, #waiting:visible").count(), 0);

  const stranger = await visit(t, browser, `${address}#watch=wrong`);
  const reason = await until(stranger, () => window.wire.refused?.message);
  assert.equal(await stranger.getByRole("alert").textContent(), reason);
});
