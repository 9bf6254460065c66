// Plays the samples that the engine makes, end to end.

import { find, write } from "../public/dom.js";
import { recall, remember } from "../public/memory.js";
import { openAudio } from "../public/phone.js";

/** The seconds of sound that are kept ready, so that a late frame makes no gap. */
const LEAD = 0.07;

const button = find("sound-switch", HTMLButtonElement);

export class Speaker {
  /** @type {AudioContext | undefined} */
  #context;
  /** The sample at which what has been handed over ends. */
  #end = 0;
  #isMuted = false;

  constructor() {
    // A browser makes no sound until it has been touched.
    for (const type of ["pointerup", "keydown"]) addEventListener(type, () => window.AudioContext && void (this.#context ??= openAudio()).resume());
    button.onclick = () => this.#mute(!this.#isMuted);
    this.#mute(recall("localStorage", "muted") !== null);
  }

  /**
   * How many samples it wants after so many seconds, and their rate. Unheard ones are made too, or they would come late.
   * @param {number} seconds
   */
  wanted(seconds) {
    const context = this.#context;
    if (context?.state !== "running") return [Math.round(Math.min(seconds, 1) * 8000), 8000];
    const now = context.currentTime * context.sampleRate;
    return [Math.max(0, Math.round(now + LEAD * context.sampleRate - Math.max(this.#end, now))), context.sampleRate];
  }

  /** @param {Float32Array<ArrayBuffer>} samples */
  play(samples) {
    const context = this.#context;
    if (context?.state !== "running" || !samples.length) return;
    const { sampleRate, currentTime } = context;
    const start = Math.max(this.#end, Math.ceil((currentTime + 0.005) * sampleRate));
    this.#end = start + samples.length;
    if (this.#isMuted) return;
    const buffer = new AudioBuffer({ length: samples.length, sampleRate });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(start / sampleRate);
  }

  /** @param {boolean} isMuted */
  #mute(isMuted) {
    this.#isMuted = isMuted;
    remember("localStorage", "muted", isMuted ? "yes" : null);
    write(button, isMuted ? "Sound on" : "Mute");
  }
}
