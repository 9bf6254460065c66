// A folder with the program's own work in it, for the tests of the web engine's pages.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { after } from "node:test";
import { CABINET, until } from "./harness.js";

export const folder = mkdtempSync(`${tmpdir()}/cabinet-`);
after(() => rmSync(folder, { recursive: true }));

export function cabinet(words) {
  return execFileSync(CABINET, words.split(" "), { cwd: folder, env: { ...process.env, CABINET_HOME: `${folder}/home` }, encoding: "utf8", stdio: "pipe" });
}

export function write(name, contents) {
  mkdirSync(dirname(`${folder}/${name}`), { recursive: true });
  writeFileSync(`${folder}/${name}`, contents);
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Waits until an element's text matches, and gives it. */
export function says(page, selector, pattern) {
  const matching = ([selector, source]) => [document.querySelector(selector)?.textContent ?? ""].find((it) => new RegExp(source).test(it));
  return until(page, matching, [selector, pattern.source]);
}
