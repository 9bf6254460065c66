// The buttons on a touch screen.

import { find, make } from "./dom.js";
import { DIRECTIONS } from "./keys.js";

const thumbs = [find("left-thumb", HTMLElement), find("right-thumb", HTMLElement)];

/**
 * A finger that slides off a button keeps it until it reaches another, as the eyes are on the board.
 * @param {(finger: number, button: string | undefined) => void} set
 */
export function followFingers(set) {
  for (const thumb of thumbs) {
    thumb.onpointerdown = thumb.onpointermove = ({ pointerId, clientX, clientY, buttons }) => {
      const button = document.elementFromPoint(clientX, clientY)?.getAttribute("data-button");
      if (buttons && button) set(pointerId, button);
    };
    // On an iPhone, a double tap that is held would raise the magnifier.
    for (const type of ["contextmenu", "touchstart"]) thumb.addEventListener(type, (event) => event.preventDefault(), { passive: false });
  }
  addEventListener("pointerup", (event) => set(event.pointerId, undefined));
  addEventListener("pointercancel", (event) => set(event.pointerId, undefined));
}

/** @param {string[]} buttons */
export function showButtons(buttons) {
  touchButtons(buttons).forEach((elements, side) => thumbs[side].replaceChildren(...elements));
}

/** @param {string[]} held */
export function lightButtons(held) {
  for (const element of document.querySelectorAll("[data-button]")) {
    element.classList.toggle("held", held.includes(element.getAttribute("data-button") ?? ""));
  }
}

/**
 * What goes under the left thumb and under the right.
 * @param {string[]} buttons
 */
function touchButtons(buttons) {
  const directions = [...DIRECTIONS.keys()].filter((name) => buttons.includes(name)).map(touchButton);
  const actions = buttons.filter((name) => !DIRECTIONS.has(name)).map(touchButton);
  if (directions.length > 2) return [[make("div", "dpad", ...directions)], actions];
  const all = [...directions, ...actions];
  const half = Math.ceil(all.length / 2);
  return [all.slice(0, half), all.slice(half)];
}

/** @param {string} name */
function touchButton(name) {
  const arrow = DIRECTIONS.get(name)?.arrow;
  const button = make("div", arrow ? "arrow" : "action", arrow ?? name);
  button.dataset.button = name;
  button.role = "button";
  button.ariaLabel = name;
  return button;
}
