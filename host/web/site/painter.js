// Paints an arena that is a grid, of letters or of words. It changes only those cells of the file's text.

import { find, make } from "../public/dom.js";

/** @import { Game } from "./calls.js" */

/** More would be too small to hit. */
const MOST_CELLS = 64 * 64;

const [painter, palette, cells] = ["painter", "palette", "cells"].map((id) => find(id, HTMLElement));

/** @param {string} text The longest run of lines that have as many cells, and that number is at least three. */
function gridOf(text) {
  const lines = text.split("\n").map((line) => {
    const code = /^\s*(;|\/\/|# )/.test(line) ? "" : line.replace(/;.*/, "").trim();
    return code.includes(" ") ? code.split(/\s+/) : [...code];
  });
  let best = { first: 0, rows: /** @type {string[][]} */ ([]) };
  for (let first = 0, end = 0; first < lines.length; first = end) {
    while (end < lines.length && lines[end].length === lines[first].length) end++;
    const rows = lines.slice(first, end);
    if (Math.min(rows.length, rows[0].length) >= 3 && rows.length > best.rows.length && rows.flat().every((it) => it.length <= 2)) best = { first, rows };
  }
  return best;
}

/**
 * The text with a line of cells painted, since a quick hand skips some.
 * @param {string} text
 * @param {number[]} from A row and a column.
 * @param {number[]} to
 * @param {string} brush
 */
function stroked(text, from, to, brush) {
  const [{ first, rows }, lines] = [gridOf(text), text.split("\n")];
  const steps = Math.max(...to.map((it, axis) => Math.abs(it - from[axis])), 1);
  for (let step = 0; step <= steps; step++) {
    const [row, column] = from.map((it, axis) => Math.round(it + ((to[axis] - it) * step) / steps));
    if (!rows[row]) continue;
    const isWords = /\S\s+\S/.test(lines[first + row].replace(/;.*/, ""));
    let index = 0;
    lines[first + row] = lines[first + row].replace(isWords ? /\S+/g : /\S/g, (cell) => (index++ === column ? brush : cell));
  }
  return lines.join("\n");
}

export class Painter {
  #brush = "";
  #text = "";

  /** @param {(text: string) => void} paint */
  constructor(paint) {
    /** @type {number[] | undefined} */
    let last;
    cells.onpointerdown = cells.onpointermove = ({ type, buttons, clientX, clientY }) => {
      const cell = buttons ? document.elementFromPoint(clientX, clientY)?.getAttribute("data-cell")?.split(" ").map(Number) : undefined;
      const from = type === "pointerdown" ? cell : (last ?? cell);
      last = cell;
      const text = from && cell ? stroked(this.#text, from, cell, this.#brush) : this.#text;
      if (text !== this.#text) paint(text);
    };
  }

  /**
   * @param {string} text Empty, unless an arena is open.
   * @param {Game | undefined} about
   */
  show(text, about) {
    const { rows } = gridOf((this.#text = text));
    painter.hidden = !rows.length || rows.flat().length > MOST_CELLS;
    if (painter.hidden) return;
    const known = [text, about?.arenaTemplate ?? "", ...Object.values(about?.arenas ?? {}).filter((it) => it.length < 4 * MOST_CELLS)].flatMap((it) => gridOf(it).rows.flat());
    const brushes = [...new Set(known)].filter((it) => it.length === rows[0][0].length).sort();
    if (!brushes.includes(this.#brush)) this.#brush = brushes.find((it) => it.includes("#")) ?? brushes[0];
    palette.replaceChildren(...brushes.map((brush) => Object.assign(tile("button", brush), { ariaPressed: String(brush === this.#brush), onclick: () => ((this.#brush = brush), this.show(this.#text, about)) })));
    cells.style.cssText = `--columns: ${rows[0].length}; --rows: ${rows.length}`;
    // The elements stay, since a finger that is on one would be lost with it.
    const all = rows.flatMap((row, y) => row.map((letters, x) => ({ letters, place: `${y} ${x}` })));
    if (cells.children.length !== all.length) cells.replaceChildren(...all.map(() => make("span", "")));
    all.forEach(({ letters, place }, index) => dress(/** @type {HTMLElement} */ (cells.children[index]), letters).setAttribute("data-cell", place));
  }
}

/** @param {string} tag @param {string} letters */
const tile = (tag, letters) => dress(make(tag, ""), letters);

/**
 * The first letter gives the hue, so that variants of a tile look alike.
 * @param {HTMLElement} element
 * @param {string} letters
 */
function dress(element, letters) {
  element.textContent = letters;
  element.style.background = letters === "." ? "var(--raised)" : `hsl(${letters.charCodeAt(0) * 103} 40% ${28 + ((letters.charCodeAt(1) || 3) % 5) * 4}%)`;
  return element;
}
