// Files on their way into a project, and out of it.

import { unzipSync, zipSync } from "fflate";
import { bytesOf, download, toBase64 } from "./bytes.js";
import { checkName, MOST_BYTES, MOST_FILES, shaped } from "./project.js";
import { commandOf, setupOf } from "./setup.js";

/** @import { Files, Setup } from "./calls.js" */
/** @import { Engine } from "./engine.js" */
/** @import { Project } from "./project.js" */

const TOO_MUCH = `A project holds ${MOST_FILES} files and 2 MiB.`;
/** For a project's match, with more in case it has a file of the name. */
const MATCH_NAMES = ["playground", "playground.2", "playground.3"];

/** @param {string} path */
const isLitter = (path) => /(^|\/)(\.|__MACOSX)|\/$/.test(path);

/**
 * The files of what was dropped, with those in its folders, by their paths.
 * @param {DataTransfer} dropped
 */
export async function filesIn({ items, files }) {
  /** @type {[string, File][]} */
  const found = [];
  const unvisited = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!unvisited.length) return [...files].map((file) => /** @type {[string, File]} */ ([file.name, file]));
  for (const entry of unvisited) {
    const path = entry.fullPath.slice(1);
    if (isLitter(path)) continue;
    if (found.length + unvisited.length > 4 * MOST_FILES) throw new Error(TOO_MUCH);
    if (entry.isFile) {
      found.push([path, await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail))]);
      continue;
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    while (unvisited.length < unvisited.push(...(await new Promise((done, fail) => reader.readEntries(done, fail)))));
  }
  return found;
}

/**
 * All or none of them, as a project keeps them. A zip stands for what is in it.
 * @param {[string, File][]} given
 * @param {Files} present
 * @param {Engine} engine It reads text as the command line does.
 */
export async function readFiles(given, present, engine) {
  let [room, places] = [MOST_BYTES - JSON.stringify(present).length, MOST_FILES - Object.keys(present).length];
  /** @param {string} name @param {number} size */
  const admit = (name, size) => {
    checkName(name);
    if ((room -= size) < 0 || --places < 0) throw new Error(`There is no room for ${name}. ${TOO_MUCH}`);
    return true;
  };
  /** @type {[string, Uint8Array][]} */
  const all = [];
  for (const [name, file] of given) {
    const isZip = /\.zip$/i.test(name) && file.size <= MOST_BYTES;
    const bytes = new Uint8Array(isZip || admit(name, file.size) ? await file.arrayBuffer() : new ArrayBuffer(0));
    try {
      all.push(...Object.entries(isZip ? unzipSync(bytes, { filter: (it) => !isLitter(it.name) && admit(it.name, it.originalSize) }) : { [name]: bytes }));
    } catch (error) {
      throw new Error(`${name} can't be unpacked: ${/** @type {Error} */ (error).message}`, { cause: error });
    }
  }
  const decoded = all.map(async ([name, bytes]) => [name.replace(/\.lua\.txt$/i, ".lua"), await engine.call("decode", { file: { base64: toBase64(bytes) } })]);
  return /** @type {Files} */ (Object.fromEntries(await Promise.all(decoded)));
}

/** @param {Project} project */
export function downloadAll({ title, files, setup }) {
  // A match file can't build on a mode or on another, so for those the zip has the command.
  const isMode = /:|\.ya?ml$/i.test(setup.game);
  const name = MATCH_NAMES.map((it) => it + (isMode ? ".txt" : ".yaml")).find((it) => !(it in files));
  if (!name) throw new Error("Rename playground.yaml or playground.txt first: the zip needs that name for the match.");
  const all = Object.entries({ [name]: textOf(name, setup), ...files });
  download(`${title}.zip`, zipSync(Object.fromEntries(all.map(([name, contents]) => [name, bytesOf(contents)]))));
}

/** @param {string} name @param {Setup} setup */
function textOf(name, { rules, ...rest }) {
  if (name.endsWith(".txt")) return `${commandOf({ rules, ...rest })}\n`;
  const given = Object.entries(rest).filter(([, value]) => value !== null && String(value));
  const lines = [...given.map(([key, value]) => `${key}: ${JSON.stringify(value)}`), "rules:", ...rules.map((rule) => `  ${rule.replace("=", ": ")}`)];
  return [`# This project's match: cabinet run ${name}`, ...lines, ""].join("\n");
}

/**
 * Takes out the match that `downloadAll` wrote. One that somebody has changed stays, as any other file would.
 * @param {Files} files
 */
export function takeSetup(files) {
  for (const name of MATCH_NAMES.flatMap((it) => [`${it}.yaml`, `${it}.txt`]).filter((it) => it in files).reverse()) {
    try {
      const text = String(files[name]);
      const given = name.endsWith(".txt") ? setupOf(text) : setupIn(text);
      if (textOf(name, given) !== text) continue;
      const { setup } = shaped({ title: "", open: "", files: {}, setup: Object.assign({ players: [], mods: [] }, given) });
      return (delete files[name], setup);
    } catch {
      // It is somebody's own.
    }
  }
  return undefined;
}

/**
 * @param {string} matchFile
 * @returns {any}
 */
function setupIn(matchFile) {
  const given = [...matchFile.matchAll(/^(\w+): (.*)/gm)].map(([, key, value]) => [key, JSON.parse(value)]);
  return { ...Object.fromEntries(given), rules: [...matchFile.matchAll(/^ {2}(.*?): (.*)/gm)].map(([, name, value]) => `${name}=${value}`) };
}
