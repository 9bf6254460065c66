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
  // On an emulated graphics card, WebKit now and then crashes while it draws a canvas.
  webkit: () => ({ command: "WebKitWebDriver", flags: [], env: { WEBKIT_SKIA_ENABLE_CPU_RENDERING: "1" }, capabilities: {} }),
};

export function launch(name) {
  if (!DRIVERS[name]) throw new Error(`CABINET_BROWSER is chromium, firefox or webkit, not ${name}`);
  const contexts = [];
  const newContext = (device) => contexts[contexts.push(new Context(device)) - 1].start(DRIVERS[name](device));
  return {
    newContext,
    newPage: async (device) => (await newContext(device)).newPage(),
    close: () => Promise.all(contexts.map((context) => context.close())),
  };
}

/** A browser with its own storage, which ends with its last page. */
class Context {
  proxies = new Proxies();
  #windows = [];
  #turn = Promise.resolve();

  constructor({ viewport }) {
    this.viewport = viewport;
  }

  async start({ command, flags, env, capabilities }) {
    const port = await freePort();
    this.driver = spawn(command, [`--port=${port}`, ...flags], { stdio: "ignore", env: { ...process.env, ...env } });
    this.address = `http://127.0.0.1:${port}`;
    await retry(() => this.ask("GET", "/status"));
    const { sessionId } = await this.ask("POST", "/session", { capabilities: { alwaysMatch: capabilities } });
    this.address += `/session/${sessionId}`;
    this.current = await this.ask("GET", "/window");
    return this;
  }

  async newPage() {
    const [open] = this.#windows;
    const handle = open ? (await this.askIn(open, "POST", "/window/new", { type: "window" })).handle : this.current;
    this.#windows.push(handle);
    const page = new Page(this, handle);
    await page.setViewportSize(this.viewport);
    return page;
  }

  closePage(handle) {
    this.#windows = this.#windows.filter((open) => open !== handle);
    return this.#windows.length ? this.askIn(handle, "DELETE", "/window") : this.close();
  }

  close() {
    this.proxies.close();
    return (this.closing ??= this.ask("DELETE", "").finally(() => this.driver.kill()));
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
