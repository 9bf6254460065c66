// A project in a link's fragment, which no server ever sees.

import { deflateSync, Inflate, strToU8 } from "fflate";
import { bytesOf, toBase64 } from "./bytes.js";
import { checked, MOST_BYTES } from "./project.js";

/** @import { Project } from "./project.js" */

const START = "#project=";
const LONGEST_LINK = 64_000;

/** @param {Project} project */
export function linkTo(project) {
  const bytes = strToU8(JSON.stringify(checked(project)));
  const packed = toBase64(deflateSync(bytes, { level: 9 })).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (packed.length > LONGEST_LINK || bytes.length > MOST_BYTES) throw new Error("This project is too large for a link, which holds 64,000 letters. Send its zip instead.");
  return location.href.split("#")[0] + START + packed;
}

/**
 * The project in a fragment, if it is meant to have one.
 * @param {string} fragment
 */
export function projectIn(fragment) {
  if (!fragment.startsWith(START)) return undefined;
  const tooLarge = new RangeError("It is over the limit of 64,000 letters, or 2 MiB of files.");
  if (fragment.length > START.length + LONGEST_LINK) throw tooLarge;
  let [text, size] = ["", 0];
  const [decoder, inflate] = [new TextDecoder(), new Inflate()];
  inflate.ondata = (bytes) => ([text, size] = [text + decoder.decode(bytes, { stream: true }), size + bytes.length]);
  try {
    const packed = bytesOf({ base64: fragment.slice(START.length).replaceAll("-", "+").replaceAll("_", "/") });
    for (let at = 0; at < packed.length && size <= MOST_BYTES; at += 1024) inflate.push(packed.subarray(at, at + 1024), at + 1024 >= packed.length);
    if (size <= MOST_BYTES) text = JSON.parse(text);
  } catch {
    throw new Error("It is damaged; perhaps it was cut short on its way.");
  }
  if (size > MOST_BYTES) throw tooLarge;
  return checked(text);
}
