// The projects in this browser. Each change is saved at once, and none is ever written over another tab's.

import { shaped } from "./project.js";

/** @import { Project } from "./project.js" */

const PREFIX = "cabinet-project-";
const SHARED = "shared-";

export class Workspace {
  /** @type {Project} */
  project;
  id = "";
  /** @type {(news: string, isOther: boolean) => void} For a change that wasn't made through `change`, perhaps to another project. */
  onSwitch = () => {};
  /** @type {(isSaved: boolean) => void} */
  onSave = () => {};
  /** @type {string | null} The project's text when this tab last looked. */
  #seen = null;
  /** @type {Map<string, {text: string, over: string | null}>} What the storage had no room for, and what it held instead. */
  #waiting = new Map(history.state?.waiting);

  /** @param {Project} fresh For somebody who has none. */
  constructor(fresh) {
    this.project = fresh;
    addEventListener("beforeunload", (event) => this.#waiting.size && event.preventDefault());
    addEventListener("storage", ({ key }) => {
      const { open } = this.project;
      if (key !== PREFIX + this.id || !this.#load(this.id)) return;
      this.project.open = open;
      this.onSwitch("", false);
    });
  }

  /** Whether the project came by a link. */
  get isShared() {
    return this.id.startsWith(SHARED);
  }

  /** Takes up what this tab had before a reload, or else the latest project. */
  resume() {
    if (![history.state?.id, ...this.list().map((it) => it.id)].some((it) => it && this.#load(it))) this.add(this.project);
  }

  /** The latest first. One that can't be read is left where it is. */
  list() {
    const ids = new Set([...this.#waiting.keys(), ...keys().map((key) => key.slice(PREFIX.length))]);
    return [...ids].flatMap((id) => this.#read(id) ?? []).sort((one, other) => other.time - one.time);
  }

  /** @param {(project: Project) => void} work */
  change(work) {
    work(this.project);
    const now = this.#text(this.id);
    if (now === this.#seen || now === null) return this.#save();
    this.add({ ...this.project, title: `${this.project.title.slice(0, 50)} (copy)` });
    this.onSwitch("Another tab had changed this project too, so yours goes on as a copy.", false);
  }

  /** @param {string} id */
  open(id) {
    if (this.#load(id)) this.onSwitch("", true);
  }

  /**
   * Goes on to a project of its own, under a title that no other has.
   * @param {Project} project
   */
  add(project, id = newId()) {
    const [titles, wanted] = [this.list().map((it) => it.project.title), project.title];
    for (let number = 2; titles.includes(project.title); number++) project.title = `${wanted} ${number}`;
    [this.project, this.id] = [project, id];
    this.#save();
  }

  /**
   * Goes on to this browser's copy of a link's project, and says whether there was one already.
   * @param {Project} project
   */
  receive(project) {
    const digest = [...JSON.stringify(project)].reduce((sum, it) => BigInt.asUintN(64, (sum ^ BigInt(it.codePointAt(0) ?? 0)) * 0x100000001b3n), 1n);
    const [id, title] = [SHARED + digest.toString(36), `${project.title.replace(/ \(shared\).*/, "").slice(0, 47)} (shared)`];
    return this.#load(id) || (this.add({ ...project, title }, id), false);
  }

  /** @param {Project} fresh In case it was the last. */
  remove(fresh) {
    if (stored(this.id) !== null) localStorage.removeItem(PREFIX + this.id);
    this.#waiting.delete(this.id);
    this.project = fresh;
    this.resume();
    this.onSwitch("", true);
  }

  /** Saves what it can. The rest waits in the tab's history, which outlasts a reload. */
  flush() {
    for (const [id, { text, over }] of this.#waiting) {
      try {
        localStorage.setItem(PREFIX + ([over, null].includes(stored(id)) ? id : newId()), text);
        this.#waiting.delete(id);
      } catch {
        // There is still no room.
      }
    }
    this.onSave(!this.#waiting.size);
    if (this.#waiting.size || history.state?.waiting?.length || history.state?.id !== this.id) history.replaceState({ id: this.id, waiting: [...this.#waiting] }, "");
  }

  /** @param {string} id */
  #load(id) {
    const saved = this.#read(id);
    if (!saved) return false;
    [this.project, this.id, this.#seen] = [saved.project, id, this.#text(id)];
    this.flush();
    return true;
  }

  #save() {
    this.#seen = JSON.stringify({ ...this.project, time: Date.now() });
    this.#waiting.set(this.id, { over: stored(this.id), ...this.#waiting.get(this.id), text: this.#seen });
    this.flush();
  }

  /** @param {string} id */
  #text(id) {
    return this.#waiting.get(id)?.text ?? stored(id);
  }

  /** @param {string} id */
  #read(id) {
    try {
      const saved = JSON.parse(this.#text(id) ?? "");
      return { id, time: Number(saved.time), project: shaped(saved) };
    } catch {
      return undefined;
    }
  }
}

const newId = () => Date.now().toString(36) + Math.random().toString(36).slice(2, 8);

/** With cookies blocked, a browser refuses even to be asked. */
function keys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    return [];
  }
}

/** @param {string} id */
const stored = (id) => (keys().includes(PREFIX + id) ? localStorage.getItem(PREFIX + id) : null);
