// The game's sound effects, which the server has made.

import { find, write } from "./dom.js";
import { recall, remember } from "./memory.js";
import { openAudio } from "./phone.js";

/** @import { Game } from "./protocol.js" */

const button = find("sound-switch", HTMLButtonElement);

export class Sounds {
  /** @type {AudioContext | undefined} */
  #context;
  /** @type {Map<string, Promise<AudioBuffer | null>>} */
  #effects = new Map();
  /** @type {string[]} */
  #names = [];
  #isMuted = recall("localStorage", "muted") !== null;

  constructor() {
    // A browser makes no sound until it has been touched.
    for (const type of ["pointerup", "keydown"]) addEventListener(type, () => this.#wake());
    button.onclick = () => this.#mute(!this.#isMuted);
    this.#mute(this.#isMuted);
  }

  /**
   * @param {Game} game
   * @param {boolean} isOther
   */
  fit({ sounds }, isOther) {
    // Other names mean other mods, which may have given an old name a new sound.
    if (isOther || String(sounds) !== String(this.#names)) this.#effects.clear();
    this.#names = sounds;
    this.#load();
  }

  /** @param {string[]} names */
  play(names) {
    const context = this.#context;
    if (this.#isMuted || context?.state !== "running") return;
    for (const name of names) {
      void this.#effects.get(name)?.then((buffer) => {
        const source = new AudioBufferSourceNode(context, { buffer });
        source.connect(context.destination);
        source.start();
      });
    }
  }

  #wake() {
    if (!window.AudioContext) return;
    this.#context ??= openAudio();
    void this.#context.resume();
    this.#load();
  }

  #load() {
    const context = this.#context;
    if (!context) return;
    for (const name of this.#names.filter((name) => !this.#effects.has(name))) {
      const bytes = fetch(`sounds/${encodeURIComponent(name)}`).then((response) => response.arrayBuffer());
      // A game is still a game without one of its sounds.
      this.#effects.set(name, bytes.then((wav) => context.decodeAudioData(wav)).catch(() => null));
    }
  }

  /** @param {boolean} isMuted */
  #mute(isMuted) {
    this.#isMuted = isMuted;
    remember("localStorage", "muted", isMuted ? "yes" : null);
    write(button, isMuted ? "Sound on" : "Mute");
  }
}
