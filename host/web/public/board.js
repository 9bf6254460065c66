// The board: the server's pictures, or once the engine has loaded, this page's own prediction.

import { find } from "./dom.js";
import { Picture, showPicture } from "./picture.js";

/** @import { Predictor } from "../site/predictor.js" */
/** @import { Delay } from "./delay.js" */
/** @import { Request } from "./protocol.js" */

export class Board {
  #picture = new Picture();
  /** @type {Predictor | undefined} */
  #predictor;
  #isLoading = false;
  /** @type {string[]} */
  #held = [];
  #send;
  #delay;

  /**
   * @param {(request: Request) => void} send
   * @param {Delay} delay
   */
  constructor(send, delay) {
    this.#send = send;
    this.#delay = delay;
  }

  /** For each new connection, which starts with nothing to build on. */
  connect() {
    this.#picture = new Picture();
    this.#predictor?.connect();
    if (this.#predictor) this.#send({ type: "updates", wanted: true });
  }

  /**
   * Where it can't be loaded, the pictures go on.
   * @param {string} folder The engine's.
   */
  async loadEngine(folder) {
    if (this.#isLoading || !Picture.isSupported) return;
    this.#isLoading = true;
    try {
      const [module, packed] = await Promise.all([import(new URL(`${folder}predictor.js`, location.href).href), fetch(`${folder}engine.bin`)]);
      this.#predictor = await /** @type {typeof Predictor} */ (module.Predictor).load(packed, {
        stage: find("stage", HTMLElement),
        lead: () => this.#delay.lead,
        tell: (hold) => this.#send({ type: "hold", ...hold }),
        show: showPicture,
        fail: (error) => this.#giveUp(error),
      });
      this.#predictor.hold(this.#held);
      this.#send({ type: "updates", wanted: true });
    } catch (error) {
      this.#giveUp(error);
    }
  }

  /** @param {ArrayBuffer} message */
  async draw(message) {
    if (new DataView(message).getUint16(0) === 0) {
      // The server has forgotten its last picture.
      this.#picture = new Picture();
      return this.#predictor?.hear(message);
    }
    this.rest();
    if (Picture.isSupported) await this.#picture.draw(message);
  }

  /** While no updates come, buttons go straight to the server. */
  rest() {
    if (!this.#predictor?.isOn) return;
    this.#predictor.isOn = false;
    this.hold(this.#held);
  }

  /** @param {string[]} buttons */
  hold(buttons) {
    this.#held = buttons;
    this.#predictor?.hold(buttons);
    if (!this.#predictor?.isOn || document.hidden) this.#send({ type: "hold", buttons });
  }

  /** @param {unknown} error */
  #giveUp(error) {
    console.warn("This page can't predict, and shows the server's pictures.", error);
    this.rest();
    this.#predictor = undefined;
    this.#send({ type: "updates", wanted: false });
  }
}
