// A project is some files and a match. Saved work and links both hold one, so its fields keep their meaning.

/** @import { Contents, Files, Setup } from "./calls.js" */

/**
 * @typedef {object} Project
 * @property {number} version
 * @property {string} title
 * @property {Files} files
 * @property {Setup} setup
 * @property {string} open The file that it opens at.
 */

/** @typedef {"bot" | "mod" | "arena" | "game"} Kind */

export const VERSION = 1;
export const MOST_FILES = 200;
/** As JSON. */
export const MOST_BYTES = 2 << 20;

/** @param {string} name */
export function checkName(name) {
  const isPlain = /^([^\\/,=\p{C}.][^\\/,=\p{C}]*\/)*[^\\/,=\p{C}.][^\\/,=\p{C}]*\.\w+$/u.test(name.length > 120 ? "" : name);
  if (!isPlain) throw new Error(`"${name.slice(0, 130)}" can't be a file's name: it needs an ending such as .lua, no comma or =, and at most 120 letters.`);
}

/**
 * For what comes from anybody. Saved work is only `shaped`, so that no limit ever hides it.
 * @param {any} given
 */
export function checked(given) {
  const project = shaped(given);
  Object.keys(project.files).forEach(checkName);
  if (Object.keys(project.files).length > MOST_FILES) throw new Error(`A project's limit is ${MOST_FILES} files.`);
  return project;
}

/**
 * @param {any} given
 * @returns {Project}
 */
export function shaped(given) {
  if (given?.version > VERSION) throw new Error("It is from a later Cabinet than this page.");
  const { title, files, open, setup } = given ?? {};
  const { game, players, arena, mods, rules, seed, rounds } = setup ?? {};
  /** @param {unknown} it */
  const isText = (it) => typeof it === "string";
  const isSound =
    [title, open, game, arena ?? ""].every(isText) &&
    [players, mods, rules].every((list) => Array.isArray(list) && list.every(isText)) &&
    [seed ?? 0, rounds ?? 0].every((it) => Number.isSafeInteger(it) && it >= 0) &&
    files?.constructor === Object &&
    Object.values(files).every((it) => isText(it) || (isText(it?.base64) && /^[A-Za-z\d+/]*={0,2}$/.test(it.base64) && it.base64.length % 4 === 0));
  if (!isSound) throw new Error("It is damaged, or no Cabinet project.");
  return { version: VERSION, title: title.slice(0, 60), files, open, setup: { game, players, arena: arena ?? null, mods, rules, seed: seed ?? null, rounds: rounds ?? null } };
}

/**
 * By the look of its text.
 * @param {string} name
 * @param {Contents | undefined} contents
 * @returns {Kind | undefined}
 */
export function kindOf(name, contents) {
  if (/(^|\/)scripts\/lib\//.test(name)) return undefined;
  // Lua may be in any encoding.
  const text = typeof contents === "object" && /\.lua$/i.test(name) ? atob(contents.base64) : String(contents ?? "");
  if (/\.ya?ml$/i.test(name)) return /^game *:/m.test(text) ? "game" : "arena";
  if (!/\.lua$/i.test(name)) return /\.txt$/i.test(name) ? "arena" : undefined;
  if (/^[ \t]*info[ \t]*[{(]/m.test(text)) return "game";
  return /\bfunction +think\b|\bthink *=/.test(text) ? "bot" : "mod";
}

/**
 * What a setup may call the project's things of a kind. A folder with a `main.lua` is one thing.
 * @param {Files} files
 * @param {Kind} kind
 */
export function pathsOf(files, kind) {
  return Object.keys(files).filter((name) => isTop(files, name) && kindOf(name, files[name]) === kind);
}

/**
 * Whether a file is no mere part of a folder's script.
 * @param {Files} files
 * @param {string} name
 */
export function isTop(files, name) {
  return Object.keys(files).every((main) => !main.endsWith("/main.lua") || main === name || !name.startsWith(main.slice(0, -"main.lua".length)));
}

/**
 * Puts a file in. Other contents of that name are kept under another, which it gives.
 * @param {Files} files
 * @param {string} name
 * @param {Contents} contents
 */
export function putBeside(files, name, contents) {
  checkName(name);
  const before = files[name];
  files[name] = contents;
  if (before === undefined || Object.values(files).some((it) => JSON.stringify(it) === JSON.stringify(before))) return undefined;
  for (let number = 1; ; number++) {
    const other = name.replace(/\.\w+$/, `.old${number}$&`);
    if (!(other in files)) return ((files[other] = before), other);
  }
}
