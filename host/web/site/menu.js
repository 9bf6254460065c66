// What can be done to files and to projects.

import { fill, find, showField } from "../public/dom.js";
import { bytesOf, download, toBase64 } from "./bytes.js";
import { tell } from "./layout.js";
import { linkTo } from "./links.js";
import { checkName, isTop, kindOf, MOST_FILES } from "./project.js";
import { playerOf, seatsOf } from "./setup.js";
import { downloadAll, filesIn, readFiles, takeSetup } from "./transfer.js";

/** @import { Files } from "./calls.js" */
/** @import { Project } from "./project.js" */
/** @import { Playground } from "./playground.js" */

const LARGEST_REPLAY = 32 << 20;

const [creating, sharing] = ["creating", "sharing"].map((id) => find(id, HTMLDialogElement));
const [kind, from, projects] = ["new-kind", "new-from", "projects"].map((id) => find(id, HTMLSelectElement));
const [name, link, chooser] = ["new-name", "link", "chooser"].map((id) => find(id, HTMLInputElement));

/** @param {() => unknown} work Any error is told. */
export async function tried(work) {
  try {
    await work();
  } catch (error) {
    tell(/** @type {Error} */ (error).message);
  }
}

/** @param {Playground} page */
export function startMenu(page) {
  const { workspace } = page;
  const project = () => workspace.project;
  /** @type {Record<string, () => unknown>} */
  const actions = {
    "add-files": () => chooser.click(),
    "download-file": () => project().open in project().files && download(project().open.split("/").at(-1) ?? "", bytesOf(project().files[project().open])),
    "download-all": () => downloadAll(project()),
    "rename-file": () => rename(page, prompt("The file's new name", project().open)?.trim()),
    "delete-file": () => confirm(`Delete ${project().open} for good?`) && page.change((it) => (repoint(it, null), delete it.files[it.open])),
    "new-project": () => page.take(page.fresh(`Project ${workspace.list().length + 1}`)),
    "rename-project": () => page.change((it) => (it.title = prompt("The project's new name", it.title)?.trim().slice(0, 60) || it.title)),
    "delete-project": () => confirm(`Delete ${project().title} and all its files for good?`) && workspace.remove(page.fresh()),
    "new-file": () => (offerStarters(page), creating.showModal()),
    share: () => ((link.value = linkTo(project())), sharing.showModal(), link.select()),
    "copy-link": async () => (link.select(), await navigator.clipboard?.writeText(link.value), navigator.clipboard && sharing.close()),
  };
  for (const [id, action] of Object.entries(actions)) find(id, HTMLElement).onclick = () => tried(action);
  projects.onchange = () => workspace.open(projects.value);
  kind.onchange = () => offerStarters(page);
  creating.onsubmit = ({ submitter }) => void (submitter?.getAttribute("value") === "create" && tried(() => create(page)));
  chooser.onchange = () => tried(() => bringIn(page, [...(chooser.files ?? [])].map((file) => [file.name, file]))).then(() => (chooser.value = ""));
  for (const type of /** @type {const} */ (["dragover", "drop"])) {
    // It comes first, or the editor would paste a file's text into another.
    addEventListener(type, (event) => {
      const dropped = event.dataTransfer;
      if (!dropped?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (type === "drop") void tried(async () => bringIn(page, await filesIn(dropped)));
    }, true);
  }
}

/** @param {Playground} page */
export function showProjects({ workspace }) {
  const all = new Map([[workspace.id, workspace.project.title], ...workspace.list().map((it) => /** @type {[string, string]} */ ([it.id, it.project.title]))]);
  projects.replaceChildren(...[...all].map(([id, title]) => new Option(title, id, false, id === workspace.id)));
}

/** @param {Playground} page */
function offerStarters({ about }) {
  const known = { bot: about?.bots, mod: about?.mods, arena: Object.keys(about?.arenas ?? {}) }[kind.value] ?? [];
  fill(from, ["", ...known], "", ["a commented starter", ...known]);
  showField(from, known.length > 0);
  name.value = kind.value === "game" ? "pong" : `my_${kind.value}`;
}

/** @param {Playground} page */
async function create(page) {
  const { files, setup } = page.workspace.project;
  const ending = kind.value !== "arena" ? ".lua" : /^\w+:/m.test(page.about?.arenaTemplate ?? "") ? ".yaml" : ".txt";
  const file = name.value.trim().replace(/\.(lua|txt|yaml)$/i, "") + ending;
  checkName(file);
  /** @type {Files} */
  const made = await page.tools.call("starter", { game: setup.game, kind: kind.value, from: from.value || null, file });
  const taken = Object.keys(made).find((it) => it in files);
  if (taken) throw new Error(`There is a ${taken} already.`);
  if (Object.keys({ ...files, ...made }).length > MOST_FILES) throw new Error(`A project's limit is ${MOST_FILES} files.`);
  await page.put(made, true);
}

/**
 * @param {Playground} page
 * @param {[string, File][]} given
 */
async function bringIn(page, given) {
  const replay = given.find(([name]) => /\.replay$/i.test(name))?.[1];
  const files = await readFiles(given.filter(([, file]) => file !== replay), page.workspace.project.files, page.tools);
  const setup = takeSetup(files);
  const things = Object.keys(files).filter((it) => isTop(files, it) && kindOf(it, files[it]));
  if (Object.keys(files).length) await page.put(files, things.length === 1 && !setup);
  if (setup) page.setUp(setup);
  if (replay && replay.size > LARGEST_REPLAY) throw new Error("A page opens a replay of up to 32 MiB.");
  if (replay) await page.watch({ base64: toBase64(new Uint8Array(await replay.arrayBuffer())) });
}

/**
 * @param {Playground} page
 * @param {string | undefined} wanted
 */
function rename(page, wanted) {
  const { files, open } = page.workspace.project;
  if (!wanted || wanted === open || !(open in files)) return;
  checkName(wanted);
  if (wanted in files) throw new Error(`There is a ${wanted} already.`);
  page.change((project) => {
    repoint(project, wanted);
    project.files = Object.fromEntries(Object.entries(files).map(([path, contents]) => [path === open ? wanted : path, contents]));
    project.open = wanted;
  });
}

/**
 * Has the match use another file in place of the open one, or do without it.
 * @param {Project} project
 * @param {string | null} other
 */
function repoint({ setup, open }, other) {
  setup.players = setup.players.map(seatsOf).map((it) => playerOf(it.who === open ? { ...it, who: other ?? "random" } : it));
  setup.mods = setup.mods.flatMap((it) => (it === open ? (other ?? []) : it));
  if (setup.arena === open) setup.arena = other;
  if (setup.game === open) setup.game = other ?? open;
}
