// Which pane and which tool are in sight, and the line of news.

import { find, write } from "../public/dom.js";
import { recall, remember } from "../public/memory.js";

const news = find("news", HTMLElement);
const NEWS_MS = 20_000;

let fading = 0;

/** @param {string} text */
export function tell(text) {
  write(news, text);
  clearTimeout(fading);
  fading = setTimeout(() => write(news, ""), NEWS_MS);
}

/** @param {string} pane On a narrow screen, there is one at a time. */
export function showPane(pane) {
  document.body.dataset.pane = pane;
  for (const tab of find("panes", HTMLElement).querySelectorAll("button")) tab.ariaPressed = String(tab.dataset.pane === pane);
}

/** @param {string} tool */
export function showTool(tool) {
  for (const tab of find("tool-tabs", HTMLElement).querySelectorAll("button")) {
    tab.ariaPressed = String(tab.dataset.tool === tool);
    find(tab.dataset.tool ?? "", HTMLElement).hidden = tab.dataset.tool !== tool;
  }
}

/** @param {boolean} isShown */
export function showGuide(isShown) {
  document.body.classList.toggle("unguided", !isShown);
  find("guide-switch", HTMLElement).ariaPressed = String(isShown);
}

/** @param {(tool: string) => void} opened */
export function startLayout(opened) {
  for (const tab of find("panes", HTMLElement).querySelectorAll("button")) tab.onclick = () => showPane(tab.dataset.pane ?? "");
  for (const tab of find("tool-tabs", HTMLElement).querySelectorAll("button")) tab.onclick = () => [showTool, opened].forEach((it) => it(tab.dataset.tool ?? ""));
  find("guide-switch", HTMLElement).onclick = () => {
    const isWanted = document.body.classList.contains("unguided");
    remember("localStorage", "unguided", isWanted ? null : "yes");
    showGuide(isWanted);
  };
  const menu = find("menu", HTMLDetailsElement);
  addEventListener("click", ({ target }) => (menu.open &&= target === menu.firstElementChild));
  news.onclick = () => tell("");
  showPane("match");
  showTool("setup");
  showGuide(recall("localStorage", "unguided") === null);
}
