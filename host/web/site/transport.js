// The buttons and the timeline under the board, and their keys.

import { find, make, write } from "../public/dom.js";
import { isTyped } from "./devices.js";

/** @import { Action, Shown } from "./calls.js" */
/** @import { Player } from "./player.js" */

const SPEEDS = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 16];
/** @type {Record<string, Action | undefined>} As in the window's viewer. */
const KEYS = { ArrowLeft: { leap: -1 }, ArrowRight: { leap: 1 }, ArrowDown: { speed: -1 }, ArrowUp: { speed: 1 }, Comma: { step: -1 }, Period: { step: 1 }, Home: { seek: 0 }, KeyW: "why" };

const seek = find("seek", HTMLInputElement);
const [speed, rounds, eyes] = ["speed", "rounds", "eyes"].map((id) => find(id, HTMLSelectElement));

/** @param {Player} player */
export function workTransport(player) {
  const pause = () => ({ pause: !player.shown?.isPaused });
  /** @type {Record<string, () => Action>} */
  const actions = {
    pause,
    back: () => "back",
    "step-back": () => ({ step: -1 }),
    step: () => ({ step: 1 }),
    why: () => (player.shown?.live ? { review: true } : "why"),
    "take-over": () => "take_over",
    "go-on": () => "go_on",
    restart: () => "restart",
    review: () => ({ review: false }),
  };
  for (const [id, action] of Object.entries(actions)) find(id, HTMLElement).onclick = () => player.act(action());
  speed.replaceChildren(...SPEEDS.map((it) => new Option(it < 1 ? `× 1/${1 / it}` : `× ${it}`, String(it))));
  speed.onchange = () => player.act({ speed: Math.round(Math.log2(Number(speed.value) / (player.shown?.speed ?? 1))) });
  rounds.onchange = () => player.act({ round: Number(rounds.value) });
  eyes.onchange = () => player.act({ eyes: Number(eyes.value) || null });
  seek.oninput = () => [{ pause: true }, { seek: seek.valueAsNumber }].forEach((action) => player.act(action));
  addEventListener("keydown", (event) => {
    const { live, review } = player.shown ?? {};
    const isOwn = event.target === document.body || (event.target instanceof Element && event.target.closest("#player"));
    const worksControl = event.target === seek ? event.code !== "Space" : event.target instanceof HTMLButtonElement && ["Space", "Enter"].includes(event.code);
    if (!isOwn || isTyped(event) || worksControl || event.ctrlKey || event.metaKey || event.altKey || live?.codes.includes(event.code)) return;
    const action = ["Space", "Escape"].includes(event.code) ? pause() : review ? KEYS[event.code] : event.code === "Enter" ? "go_on" : undefined;
    if (!action) return;
    event.preventDefault();
    void player.act(action);
  });
}

/**
 * @param {Shown} shown
 * @param {(part: string, source: unknown, work: () => void) => void} remake
 */
export function showTransport(shown, remake) {
  const { live, review, scoreboard } = shown;
  const isPlayed = live && !live.isRushed;
  const offered = {
    back: shown.canGoBack,
    pause: review || (isPlayed && !live.isOver),
    timeline: review,
    "step-back": review,
    step: review,
    speed: review || (isPlayed && !live.tags.length),
    rounds: review && review.rounds.length > 1,
    eyes: review,
    why: review ?? live?.hasLost,
    "take-over": review,
    "go-on": isPlayed && live.isOver && !live.isResumed,
    restart: isPlayed && shown.isPaused && !live.isOver && !live.isResumed,
    review: live?.canReview && (live.isRushed || live.isOver || shown.isPaused),
    "sound-switch": isPlayed,
    "save-replay": review,
  };
  for (const [id, isOffered] of Object.entries(offered)) find(id, HTMLElement).toggleAttribute("hidden", !isOffered);
  const why = review?.why;
  const texts = {
    pause: shown.isPaused ? "Resume" : "Pause",
    review: live?.isRushed ? "Stop, and watch" : "Watch again",
    why: live ? "Why did I lose?" : why ? "Why next?" : "Why?",
    "take-over": why?.lastChance === shown.tick ? "Try it yourself" : "Take over",
    explanation: why?.text ?? "",
    moment: `${scoreboard.round}:${shown.tick}`,
  };
  for (const [id, text] of Object.entries(texts)) write(find(id, HTMLElement), text);
  remake("speed", shown.speed, () => (speed.value = String(shown.speed)));
  if (!review) return;

  const [first, last] = review.span;
  remake("span", [review.span, review.deaths], () => {
    Object.assign(seek, { min: first, max: last });
    const marks = review.deaths.map(({ tick, seat, color }) => {
      const chip = make("span", "chip", String(seat));
      chip.style.cssText = `--color: ${color}; left: ${(100 * (tick - first)) / Math.max(last - first, 1)}%`;
      return chip;
    });
    find("deaths", HTMLElement).replaceChildren(...marks);
  });
  if (!seek.matches(":active")) seek.valueAsNumber = shown.tick;
  remake("rounds", [review.rounds, review.index, review.eyes], () => {
    /** @param {(number | null)[] | null} places */
    const result = (places, seat = review.eyes ?? 1) => (places?.[seat - 1] ? `: seat ${seat} ${places[seat - 1] !== 1 ? "lost" : places.every((it) => it === 1) && places.length > 1 ? "drew" : "won"}` : "");
    rounds.replaceChildren(...review.rounds.map(({ index, number, places }) => new Option(`Round ${number}${result(places)}`, String(index), false, index === review.index)));
  });
  const seats = scoreboard.players.map(({ seat, name }) => ({ seat, label: `Eyes: ${seat} ${name}` }));
  remake("eyes", [seats, review.eyes], () => {
    eyes.replaceChildren(new Option("Eyes: all", ""), ...seats.map(({ seat, label }) => new Option(label, String(seat), false, seat === review.eyes)));
  });
}
