// Shows whatever an engine has on its screen, frame after frame.

import { find, make, write } from "../public/dom.js";
import { stayAwake } from "../public/phone.js";
import { showScores } from "../public/scoreboard.js";
import { showButtons } from "../public/thumbs.js";
import { bytesOf, download } from "./bytes.js";
import { Devices } from "./devices.js";
import { Stopped } from "./engine.js";
import { Speaker } from "./speaker.js";
import { showTransport, workTransport } from "./transport.js";

/** @import { Action, Frame, Live, Shown } from "./calls.js" */
/** @import { Engine } from "./engine.js" */

/** More would cost frames on a dense screen, and add little. */
const MOST_PIXELS = 1600 * 900;

const [player, stage, board, invitation, transport] = ["player", "stage", "board", "invitation", "transport"].map((id) => find(id, HTMLElement));
const picture = find("picture", HTMLCanvasElement);
const plots = find("plots", HTMLCanvasElement);
const pen = picture.getContext("2d", { alpha: false });

export class Player {
  /** @type {Shown | undefined} */
  shown;
  /** @type {(shown: Shown) => void} */
  onShow = () => {};
  /** @type {(message: string) => void} */
  onError = () => {};
  #engine;
  #speaker = new Speaker();
  #devices = new Devices(() => (invitation.hidden ? this.act(this.shown?.live?.isOver ? "go_on" : { pause: !this.shown?.isPaused }) : this.#begin()));
  #error = "";
  #owed = 0;
  #lastFrame = performance.now();
  /** @type {Map<string, string>} What each part was last made from. */
  #made = new Map();

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
    workTransport(this);
    find("begin", HTMLButtonElement).onclick = () => this.#begin();
    find("save-replay", HTMLButtonElement).onclick = () => this.#tried(async () => download("match.replay", bytesOf(await engine.call("recorded"))));
    addEventListener("blur", () => this.shown?.live?.tags.length && this.act({ pause: true }));
    const next = () => void (requestAnimationFrame(next), this.#frame());
    next();
  }

  /**
   * Makes a call that puts something on the screen, and says whether it has.
   * @param {string} call
   * @param {object} fields
   * @param {string} [instructions] With these, it waits until somebody is ready.
   */
  show(call, fields, instructions) {
    this.#error = "";
    invitation.hidden = true;
    return this.#tried(async () => {
      await Promise.all([this.#engine.call(call, fields), instructions === undefined || this.#engine.call("act", { action: { pause: true } })]);
      write(find("instructions", HTMLElement), instructions ?? "");
      invitation.hidden = instructions === undefined;
      if (!invitation.hidden) find("begin", HTMLElement).focus();
    });
  }

  /** @param {Action} action */
  act(action) {
    this.#error = "";
    invitation.hidden ||= typeof action === "object" && "pause" in action && !action.pause;
    return this.#tried(() => this.#engine.call("act", { action }));
  }

  /** @param {string} message */
  complain(message) {
    write(find("trouble", HTMLElement), (this.#error = message));
    this.onError(message);
  }

  #begin() {
    player.focus();
    return this.act({ pause: false });
  }

  /** @param {() => Promise<unknown>} work */
  async #tried(work) {
    try {
      await work();
      return true;
    } catch (error) {
      if (!(error instanceof Stopped)) this.complain(/** @type {Error} */ (error).message);
      return false;
    }
  }

  /** A second frame may be asked for while the first is on its way, so that the engine needn't wait for the page. */
  async #frame() {
    if (this.#owed >= (this.shown?.live?.isRushed ? 1 : 2)) return;
    const now = performance.now();
    const [seconds, { clientWidth: width, clientHeight: height }] = [(now - this.#lastFrame) / 1000, stage];
    const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * height)));
    const asked = { seconds, inputs: this.#devices.take(), room: [width * density, height * density], strip: [transport.clientWidth, density], samples: this.#speaker.wanted(seconds) };
    if (this.#owed > 0) asked.samples[0] = 0;
    this.#lastFrame = now;
    this.#owed++;
    await this.#tried(async () => {
      const { shown, pixels, chart, samples } = /** @type {Frame} */ (await this.#engine.call("frame", asked));
      if (samples) this.#speaker.play(new Float32Array(samples));
      if (shown && pixels) this.#draw(shown, pixels, density);
      if (shown) drawChart(shown.chartSize, chart);
    });
    this.#owed--;
  }

  /**
   * @param {Shown} shown
   * @param {ArrayBuffer} pixels
   * @param {number} density
   */
  #draw(shown, pixels, density) {
    const { scoreboard, live, size } = (this.shown = shown);
    stayAwake(Boolean(live && !live.isOver && !shown.isPaused));
    this.#remake("size", [size, density], () => {
      [picture.width, picture.height] = size;
      Object.assign(board.style, { width: `${size[0] / density}px`, height: `${size[1] / density}px` });
      player.style.setProperty("--ratio", String(shown.ratio));
    });
    pen?.putImageData(new ImageData(new Uint8ClampedArray(pixels), ...size), 0, 0);
    const isCounting = Boolean(live?.countdown) && invitation.hidden;
    const texts = {
      trouble: this.#error || shown.faults.join("\n"),
      notice: shown.notice ?? (live?.isRushed ? `Playing round ${scoreboard.round}…` : live && shown.isPaused && invitation.hidden ? "Paused" : ""),
      banner: scoreboard.banner?.text ?? "",
      countdown: isCounting ? String(live?.countdown) : "",
      goal: live?.goal ?? "",
      hud: scoreboard.hud.join("\n"),
    };
    for (const [id, text] of Object.entries(texts)) write(find(id, HTMLElement), text);
    board.style.setProperty("--banner", scoreboard.banner?.color ?? "");
    this.#remake("scores", [scoreboard.players, scoreboard.teams], () => showScores(scoreboard, null));
    this.#remake("tags", isCounting && live?.tags, () => find("tags", HTMLElement).replaceChildren(...(isCounting && live ? live.tags.map(tag) : [])));
    this.#remake("buttons", live?.buttons, () => {
      showButtons(live?.buttons ?? []);
      document.body.classList.toggle("playing", Boolean(live?.buttons.length));
      player.style.setProperty("--own", live?.tags[0]?.color ?? "");
    });
    this.#devices.codes = live?.codes ?? [];
    showTransport(shown, (part, source, work) => this.#remake(part, source, work));
    this.onShow(shown);
  }

  /**
   * @param {string} part
   * @param {unknown} source
   * @param {() => void} work It is done only if the source has changed.
   */
  #remake(part, source, work) {
    const text = JSON.stringify(source ?? null);
    if (this.#made.get(part) !== text) work();
    this.#made.set(part, text);
  }
}

/** @param {Live["tags"][0]} person */
function tag({ name, color, at, keys }) {
  const caps = keys.map(([key, button]) => make("span", "", make("kbd", "", key), button));
  const [x, y] = at ?? [0.5, 0.75];
  const element = make("div", at ? "tag ringed" : "tag", make("div", "", make("p", "", name), make("p", "caps", ...caps)));
  for (const [key, value] of Object.entries({ color, x, y, lift: y > 0.5 ? 1 : 0 })) element.style.setProperty(`--${key}`, String(value));
  return element;
}

/**
 * @param {Shown["chartSize"]} size
 * @param {ArrayBuffer | undefined} pixels
 */
function drawChart(size, pixels) {
  plots.hidden = !size;
  if (!size || !pixels) return;
  [plots.width, plots.height] = size;
  plots.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(pixels), ...size), 0, 0);
}
