// The tutorial, a step at a time, with buttons on its code and its commands.

import { find, make, write } from "../public/dom.js";
import { recall, remember } from "../public/memory.js";
import { setupOf } from "./setup.js";

/** @import { Setup } from "./calls.js" */

const tutorial = find("tutorial", HTMLElement);
const [earlier, next] = ["earlier-step", "next-step"].map((id) => find(id, HTMLButtonElement));

/** Each names its file in its first line. */
export const EXAMPLES = [...tutorial.querySelectorAll(".language-lua")].map((block) => {
  const text = block.textContent ?? "";
  return { block, text, name: text.match(/\S+\.lua/)?.[0] ?? "bot.lua" };
});

export const MATCHES = [...tutorial.querySelectorAll(".language-sh")]
  .filter((block) => block.textContent?.startsWith("cabinet run"))
  .map((block) => ({ block, setup: setupOf(block.textContent?.split("\n")[0] ?? "") }));

/**
 * @param {(name: string, text: string) => void} use
 * @param {(setup: Setup) => void} run
 */
export function startGuide(use, run) {
  /** @param {Element} block @param {string} label @param {() => void} onclick */
  const offer = (block, label, onclick) => block.parentElement?.after(Object.assign(make("button", "main", label), { onclick }));
  for (const { block, name, text } of EXAMPLES) offer(block, `Use this as ${name}`, () => use(name, text));
  for (const { block, setup } of MATCHES) offer(block, "Run this match", () => run(structuredClone(setup)));

  // The introduction goes with the first step.
  const [steps, first] = [[make("section", "")], tutorial.querySelector("h2")];
  for (const element of [...tutorial.children]) {
    if (element.matches("h2") && element !== first) steps.push(make("section", ""));
    steps.at(-1)?.append(element);
  }
  /** @param {number} step */
  const show = (step) => {
    tutorial.replaceChildren(steps[step]);
    tutorial.scrollTop = 0;
    write(find("step-count", HTMLElement), `${step + 1} of ${steps.length}`);
    Object.assign(earlier, { disabled: step === 0, onclick: () => show(step - 1) });
    Object.assign(next, { disabled: step === steps.length - 1, onclick: () => show(step + 1) });
    remember("localStorage", "step", String(step));
  };
  show(Math.min(Number(recall("localStorage", "step")) || 0, steps.length - 1));
}
