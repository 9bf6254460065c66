// Firefox and WebKit as the system installs them. Playwright drives only its own builds of those,
// so this folder gives the tests the part of its API that they use, over WebDriver.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { Page, retry } from "./page.js";
import { Proxies } from "./proxy.js";

/** Firefox's window can't be as narrow as a phone, so its pixels are made larger. */
const firefoxZoom = (device) => (device.isMobile ? 2 : 1);
const COARSE = 1;

const DRIVERS = {
  firefox: (device) => ({
    command: "geckodriver",
    flags: ["--websocket-port=0"],
    capabilities: {
      "moz:firefoxOptions": {
        args: ["-headless"],
        prefs: {
          "layout.css.devPixelsPerPx": String(firefoxZoom(device)),
          ...(device.hasTouch && { "ui.primaryPointerCapabilities": COARSE, "ui.allPointerCapabilities": COARSE }),
          // It must ask nobody but the test's own server.
          "network.dns.disabled": true,
        },
      },
    },
  }),
  webkit: () => ({ command: "WebKitWebDriver", flags: [], capabilities: {} }),
};

const drivers = [];

export function launch(name) {
  if (!DRIVERS[name]) throw new Error(`CABINET_BROWSER is chromium, firefox or webkit, not ${name}`);
  const newContext = (device) => Context.start(DRIVERS[name](device), device);
  const close = () => drivers.forEach((driver) => driver.kill());
  return { newContext, newPage: async (device) => (await newContext(device)).newPage(), close };
}

/** A browser with its own storage, which ends with its last page. */
class Context {
  proxies = new Proxies();
  #pages = 0;
  #turn = Promise.resolve();

  static async start({ command, flags, capabilities }, device) {
    const context = new Context();
    const port = await freePort();
    context.driver = spawn(command, [`--port=${port}`, ...flags], { stdio: "ignore" });
    drivers.push(context.driver);
    context.address = `http://127.0.0.1:${port}`;
    context.viewport = device.viewport;
    await retry(() => context.ask("GET", "/status"));
    const { sessionId } = await context.ask("POST", "/session", { capabilities: { alwaysMatch: capabilities } });
    context.address += `/session/${sessionId}`;
    context.current = await context.ask("GET", "/window");
    return context;
  }

  async newPage() {
    const handle = this.#pages++ ? (await this.ask("POST", "/window/new", { type: "window" })).handle : this.current;
    const page = new Page(this, handle);
    await page.setViewportSize(this.viewport);
    return page;
  }

  async closePage(handle) {
    if (--this.#pages) return this.askIn(handle, "DELETE", "/window");
    await this.ask("DELETE", "");
    this.driver.kill();
    this.proxies.close();
  }

  /** WebDriver talks to one window at a time. */
  askIn(handle, ...request) {
    const answer = this.#turn.then(async () => {
      if (this.current !== handle) await this.ask("POST", "/window", { handle: (this.current = handle) });
      return this.ask(...request);
    });
    this.#turn = answer.catch(() => {});
    return answer;
  }

  async ask(method, path, body) {
    const headers = { "content-type": "application/json" };
    const response = await fetch(this.address + path, { method, headers, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
