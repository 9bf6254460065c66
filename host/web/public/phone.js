// What a phone has to be asked for.

let isWanted = false;
/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let lock;

// A lock ends whenever the page is hidden.
document.addEventListener("visibilitychange", renewLock);

/**
 * Browsers allow it only over HTTPS, and for files.
 * @param {boolean} wanted
 */
export function stayAwake(wanted) {
  if (wanted === isWanted) return;
  isWanted = wanted;
  renewLock();
}

function renewLock() {
  void lock?.then((held) => held?.release());
  lock = isWanted && !document.hidden ? navigator.wakeLock?.request("screen").catch(() => undefined) : undefined;
}

/** One that an iPhone's silent switch doesn't mute, as the page has a switch of its own. */
export function openAudio() {
  const { audioSession } = /** @type {{audioSession?: {type: string}}} */ (navigator);
  if (audioSession) audioSession.type = "playback";
  return new AudioContext();
}
