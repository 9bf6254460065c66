// Playwright's `Page` and `Locator`, as far as the tests use them.

import { setTimeout as sleep } from "node:timers/promises";

const KEYS = { ArrowLeft: "\uE012", ArrowUp: "\uE013", ArrowRight: "\uE014", ArrowDown: "\uE015", ControlLeft: "\uE009", KeyD: "d" };

/** What WebDriver answers once the browser has died. */
const CRASHED = "invalid session id";

/** Tries until there is no error and the result is truthy. */
export async function retry(attempt, timeout = 60_000) {
  for (const end = Date.now() + timeout; ; await sleep(20)) {
    try {
      const result = await attempt();
      if (result) return result;
      throw new Error(`It never came true: ${attempt}`);
    } catch (error) {
      if (Date.now() > end || error.message.startsWith(CRASHED)) throw error;
    }
  }
}

/** Runs in the page, and gives the elements that a locator's steps lead to. */
function find(steps) {
  const ROLES = { button: "button", heading: "h1, h2, h3", alert: "[role=alert]", slider: "[type=range]" };
  const plain = (text) => text.replace(/\s+/g, " ").trim();
  const nameOf = (it) => it.getAttribute("aria-label") ?? (it.labels?.[0] ?? it).textContent;
  const isShown = (it) => it.getClientRects().length > 0;
  return steps.reduce((found, { css, role, nth, pattern, name, isInnermost }) => {
    if (nth !== undefined) return found.slice(nth, nth + 1);
    const holds = (text, wanted) => !wanted || new RegExp(...wanted).test(plain(text));
    const within = found.flatMap((it) => [...it.querySelectorAll(css?.replace(":visible", ":not([hidden])") ?? ROLES[role])]);
    const fits = within.filter((it) => holds(it.textContent, pattern) && holds(nameOf(it), name) && (!role || isShown(it)));
    return fits.filter((it) => !isInnermost || !fits.some((other) => other !== it && it.contains(other)));
  }, [document]);
}

/** A text, which may be part of a longer one and in any case, or a regular expression, in a form that can be sent. */
function patternOf(wanted, exact) {
  if (typeof wanted !== "string") return wanted && [wanted.source, wanted.flags];
  const escaped = wanted.trim().replace(/[^\w ]/g, "\\$&");
  return exact ? [`^${escaped}$`] : [escaped, "i"];
}

class Locator {
  constructor(page, steps) {
    Object.assign(this, { page: page ?? this, steps });
  }

  locator = (css, { hasText } = {}) => this.#then({ css, pattern: patternOf(hasText) });
  getByText = (text) => this.#then({ css: "*", pattern: patternOf(text), isInnermost: true });
  getByLabel = (text) => this.#then({ css: "input, select", name: patternOf(text) });
  getByRole = (role, { name, exact } = {}) => this.#then({ role, name: patternOf(name, exact) });
  nth = (nth) => this.#then({ nth });
  first = () => this.nth(0);

  count = () => this.#all((all) => all.length);
  allInnerTexts = () => this.#all((all) => all.map((it) => it.innerText.trim()));
  isVisible = () => this.#all(([it]) => Boolean(it?.offsetWidth && it.offsetHeight) && getComputedStyle(it).visibility === "visible");
  waitFor = ({ state } = {}) => this.page.retry(async () => (await this.isVisible()) !== (state === "hidden"));

  textContent = () => this.evaluate((it) => it.textContent);
  innerText = () => this.evaluate((it) => it.innerText);
  boundingBox = () => this.evaluate((it) => it.getBoundingClientRect().toJSON());
  blur = () => this.evaluate((it) => it.blur());
  uncheck = async () => (await this.evaluate((it) => it.checked)) && this.click();
  selectOption = (wanted) => this.fill(wanted);

  async fill(wanted) {
    await this.waitFor();
    await this.page.retry(() =>
      this.#all(([it], value) => {
        it.value = it.options ? [...it.options].find((option) => [option.value, option.label].includes(value)).value : value;
        return ["input", "change"].map((type) => it.dispatchEvent(new Event(type, { bubbles: true })));
      }, wanted),
    );
  }

  async click() {
    await this.waitFor();
    await this.page.retry(async () => {
      const [id] = Object.values(await this.#all(([it]) => it));
      await this.page.ask("POST", `/element/${id}/click`, {});
      return true;
    });
  }

  async evaluate(work, argument) {
    await this.page.retry(this.count);
    return this.#all(`([it], argument) => (${work})(it, argument)`, argument);
  }

  #then(step) {
    return new Locator(this.page, [...this.steps, step]);
  }

  #all(work, argument) {
    return this.page.evaluate(`([steps, argument]) => (${work})((${find})(steps), argument)`, [this.steps, argument]);
  }
}

export class Page extends Locator {
  constructor(context, handle) {
    super(null, []);
    Object.assign(this, { browser: context, handle });
  }

  keyboard = { down: (key) => this.#key("keyDown", key), up: (key) => this.#key("keyUp", key) };

  ask = (...request) => this.browser.askIn(this.handle, ...request);
  retry = (attempt, timeout = this.timeout) => retry(attempt, timeout);
  setDefaultTimeout = (timeout) => (this.timeout = timeout);
  on = (_pageerror, listener) => (this.browser.proxies.onError = listener);
  addInitScript = (script) => this.browser.proxies.scripts.add(`(${script})();`);
  goto = async (address) => this.ask("POST", "/url", { url: await this.browser.proxies.addressFor(address) });
  reload = () => this.ask("POST", "/refresh", {});
  close = () => (this.closing ??= this.browser.closePage(this.handle));
  waitForTimeout = sleep;

  /** Only a failure, and only once. */
  route = (glob, handler) => handler({ fulfill: ({ status }) => this.browser.proxies.failures.set(glob.slice(2), status) });

  evaluate(work, argument) {
    return this.ask("POST", "/execute/sync", { script: `return (${work})(...arguments)`, args: argument === undefined ? [] : [argument] });
  }

  async waitForFunction(condition, argument, { timeout }) {
    const value = await this.retry(() => this.evaluate(condition, argument), timeout);
    return { jsonValue: () => value };
  }

  async setViewportSize({ width, height }) {
    const frame = await this.evaluate(() => ({ width: outerWidth - innerWidth, height: outerHeight - innerHeight }));
    await this.ask("POST", "/window/rect", { width: width + frame.width, height: height + frame.height });
  }

  #key(type, key) {
    return this.ask("POST", "/actions", { actions: [{ type: "key", id: "keyboard", actions: [{ type, value: KEYS[key] }] }] });
  }
}
