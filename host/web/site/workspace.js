// The projects in this browser. Each change is saved at once, and none is ever written over another tab's.

import { checked } from "./project.js";

/** @import { Project } from "./project.js" */

const PREFIX = "cabinet-project-";

export class Workspace {
  /** @type {Project} */
  project;
  id = "";
  /** @type {(news: string, isOther: boolean) => void} For a change that wasn't made through `change`, perhaps to another project. */
  onSwitch = () => {};
  /** @type {(isSaved: boolean) => void} */
  onSave = () => {};
  /** @type {string | null} What the storage held when this tab last looked. */
  #seen = null;
  #isSaved = true;

  /** @param {Project} fresh For somebody who has none. */
  constructor(fresh) {
    this.project = fresh;
    addEventListener("beforeunload", (event) => this.#isSaved || event.preventDefault());
    addEventListener("storage", ({ key }) => {
      if (key === PREFIX + this.id && this.#isSaved && stored(key) !== null && this.#load(this.id)) this.onSwitch("", false);
    });
  }

  get isSaved() {
    return this.#isSaved;
  }

  /** Takes up what this tab had before a reload, or else the latest project. */
  resume() {
    const { id, unsaved } = history.state ?? {};
    if (unsaved) this.add(checked(unsaved));
    else if (![id, ...this.list().map((it) => it.id)].some((it) => it && this.#load(it))) this.add(this.project);
  }

  /** The latest first. One that can't be read is left where it is. */
  list() {
    const all = keys().flatMap((key) => {
      const saved = read(key);
      return saved ? [{ id: key.slice(PREFIX.length), ...saved }] : [];
    });
    return all.sort((one, other) => other.time - one.time);
  }

  /** @param {(project: Project) => void} work */
  change(work) {
    work(this.project);
    const now = stored(PREFIX + this.id);
    if (now === this.#seen || now === null) return this.#save();
    this.add({ ...this.project, title: `${this.project.title} (copy)` });
    this.onSwitch("Another tab had changed this project too, so yours goes on as a copy.", false);
  }

  /** @param {string} id */
  open(id) {
    if (this.#load(id)) this.onSwitch("", true);
  }

  /**
   * Goes on to a project of its own, unless there is one just like it.
   * @param {Project} project
   */
  add(project) {
    const same = this.list().find((it) => JSON.stringify(it.project) === JSON.stringify(checked(project)));
    if (same && this.#load(same.id)) return;
    [this.project, this.id, this.#seen] = [project, `${Date.now().toString(36)}${Math.random().toString(36).slice(2, 8)}`, null];
    this.#save();
  }

  /** @param {Project} fresh In case it was the last. */
  remove(fresh) {
    if (stored(PREFIX + this.id) !== null) localStorage.removeItem(PREFIX + this.id);
    history.replaceState(null, "");
    this.project = fresh;
    this.resume();
    this.onSwitch("", true);
  }

  /** @param {string} id */
  #load(id) {
    const saved = read(PREFIX + id);
    if (!saved) return false;
    [this.project, this.id, this.#seen] = [saved.project, id, saved.text];
    this.#note(true);
    return true;
  }

  #save() {
    const text = JSON.stringify({ ...this.project, time: Date.now() });
    try {
      localStorage.setItem(PREFIX + this.id, text);
      this.#seen = text;
      this.#note(true);
    } catch {
      this.#note(false);
    }
  }

  /** @param {boolean} isSaved What isn't waits in the tab's history, which outlasts a reload. */
  #note(isSaved) {
    this.#isSaved = isSaved;
    this.onSave(isSaved);
    if (!isSaved || history.state?.unsaved || history.state?.id !== this.id) {
      history.replaceState({ id: this.id, unsaved: isSaved ? undefined : this.project }, "");
    }
  }
}

/** With cookies blocked, a browser refuses even to be asked. */
function keys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    return [];
  }
}

/** @param {string} key */
const stored = (key) => (keys().includes(key) ? localStorage.getItem(key) : null);

/** @param {string} key */
function read(key) {
  const text = stored(key);
  try {
    const saved = JSON.parse(text ?? "");
    return { text, time: Number(saved.time), project: checked(saved) };
  } catch {
    return undefined;
  }
}
