// The playground: joins a project to the editor, the match and the tools.

import { find, make, write } from "../public/dom.js";
import { Editor } from "./editor.js";
import { compile, Engine } from "./engine.js";
import { EXAMPLES, MATCHES, startGuide } from "./guide.js";
import { showInside } from "./inside.js";
import { Ladder } from "./ladder.js";
import { showGuide, showPane, showTool, startLayout, tell } from "./layout.js";
import { projectIn } from "./links.js";
import { showProjects, startMenu, tried } from "./menu.js";
import { Painter } from "./painter.js";
import { Player } from "./player.js";
import { isTop, kindOf, putBeside, VERSION } from "./project.js";
import { isSeated, playersOf, seated, showSetup, startOf } from "./setup.js";
import { Types } from "./types.js";
import { Workspace } from "./workspace.js";

/** @import { Catalogue, Contents, Files, Game, Report, Setup, Shown } from "./calls.js" */
/** @import { Project } from "./project.js" */

/** An engine that has been busy for longer is given up, when something else is to be run. */
const PATIENCE_MS = 500;
const TYPING_MS = 500;
const LONGEST_OUTPUT = 100_000;

const [output, result, inside] = ["output", "result", "inside"].map((id) => find(id, HTMLElement));

export class Playground {
  workspace = new Workspace(this.fresh());
  /** @type {Game | undefined} The project's game, unless it can't be loaded. */
  about;
  /** For all that isn't the match. */
  tools;
  #screen;
  #player;
  #editor = new Editor((text) => this.#edited(text), () => this.#runAsked());
  #painter = new Painter((text) => this.#editor.replace(text));
  /** @type {Promise<Catalogue>} */
  #catalogue;
  /** @type {string[]} Those of the latest run, until the next edit. */
  #errors = [];
  #typing = 0;
  /** @type {Map<string, Setup>} By project and game. */
  #left = new Map();

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#screen = new Engine(module);
    this.tools = new Engine(module);
    this.#player = new Player(this.#screen);
    this.#catalogue = this.tools.call("catalogue");
    this.#screen.onPrint = (lines) => this.#print(lines);
    this.#player.onShow = (shown) => this.#follow(shown);
    this.#player.onError = (message) => this.#blame([message]);
    this.workspace.onSave = (isSaved) => (find("unsaved", HTMLElement).hidden = isSaved);
    this.workspace.onSwitch = (news, isOther) => void (news && tell(news), this.#show(), isOther && this.run());

    const ladder = new Ladder(new Engine(module), (setup, files) => this.run(setup, false, files));
    find("climb", HTMLElement).onclick = () => ladder.climb(this.workspace.project, this.about);
    find("run", HTMLElement).onclick = () => this.#runAsked();
    find("play", HTMLElement).onclick = () => this.#play();
    find("setup", HTMLElement).onsubmit = (event) => event.preventDefault();
    addEventListener("hashchange", () => this.#openLink());
    startLayout((tool) => tool === "inside" && this.#lookInside());
    startGuide((name, text) => this.#useExample(name, text), (setup) => this.#useMatch(setup));
    startMenu(this);
    this.workspace.resume();
    if (!this.#openLink()) void (this.#show(), this.run(undefined, true));
  }

  /** @returns {Project} */
  fresh(title = "My first bot") {
    const { name, text } = EXAMPLES[0];
    return { version: VERSION, title, files: { [name]: text }, open: name, setup: structuredClone(MATCHES[0].setup) };
  }

  /** @param {Project} project */
  take(project) {
    this.workspace.add(project);
    void (this.#show(), this.run(undefined, true));
  }

  /** @param {(project: Project) => void} work */
  change(work) {
    this.workspace.change(work);
    return this.#show();
  }

  /**
   * @param {Files} added
   * @param {boolean} isPutToUse Whether the match is to have the bot, the mod, the arena or the game that they are.
   */
  async put(added, isPutToUse) {
    const main = Object.keys(added).find((it) => isTop(added, it) && kindOf(it, added[it])) ?? Object.keys(added)[0];
    const { files, setup } = this.workspace.project;
    const players = playersOf(setup, this.about);
    /** @type {Record<string, Partial<Setup>>} */
    const uses = {
      bot: { players: isSeated({ players }, main) ? players : seated(players, main, Boolean(this.about?.sides.length), (who) => who in files) },
      mod: { mods: [...new Set([...setup.mods, main])] },
      arena: { arena: main },
      game: setup.game === main ? {} : startOf(main),
    };
    await this.change((project) => {
      const kept = Object.entries(added).flatMap(([name, contents]) => putBeside(project.files, name, contents) ?? []);
      tell(kept.length ? `What you had is kept as ${kept.join(", ")}.` : "");
      project.open = main;
      Object.assign(project.setup, isPutToUse && uses[kindOf(main, added[main]) ?? ""]);
    });
    if (isPutToUse) await this.run();
  }

  /**
   * @param {Setup} setup
   * @param {boolean} isUnasked Then people are given time to get ready.
   * @param {Files} files
   */
  async run(setup = this.workspace.project.setup, isUnasked = false, files = this.workspace.project.files) {
    const hasPeople = isSeated(setup, "human");
    this.#clear();
    if (this.#screen.busyFor > PATIENCE_MS) this.#screen.stop();
    this.#screen.call("files", { files }).catch(() => {});
    const isShown = await this.#player.show("start", { setup }, hasPeople && isUnasked ? (this.about?.summary ?? "") : undefined);
    if (isShown && hasPeople && !isUnasked) find("player", HTMLElement).focus();
  }

  /** @param {Contents} replay */
  watch(replay) {
    this.#clear();
    return this.#player.show("replay", { replay });
  }

  #clear() {
    this.#errors = [];
    this.#editor.mark([]);
    for (const element of [output, result]) write(element, "");
    showPane("match");
  }

  #play() {
    const { setup, files } = this.workspace.project;
    const players = playersOf(setup, this.about);
    return this.run({ ...setup, players: isSeated({ players }, "human") ? players : seated(players, "human", false, (who) => who in files), seed: null, rounds: null });
  }

  /** @param {Partial<Setup>} changes Another game comes back as it was left. */
  setUp(changes) {
    const { id, project } = this.workspace;
    this.#left.set(`${id}/${project.setup.game}`, structuredClone(project.setup));
    const before = changes.game !== project.setup.game && !changes.players?.length && this.#left.get(`${id}/${changes.game}`);
    void this.change(({ setup }) => Object.assign(setup, before || changes));
    void this.run(undefined, true);
  }

  /** @param {Setup} setup It doesn't replace one that came by a link, which may be an assignment's. */
  #useMatch(setup) {
    if (this.workspace.isShared) void this.run(setup, true);
    else this.setUp(setup);
  }

  /** @param {string} name @param {string} text */
  #useExample(name, text) {
    const setup = MATCHES.find((it) => isSeated(it.setup, name))?.setup;
    this.workspace.change((project) => {
      if (EXAMPLES.some((it) => it.text === project.files[name])) project.files[name] = text;
      if (setup && !isSeated(project.setup, name) && !this.workspace.isShared) project.setup = structuredClone(setup);
    });
    return this.put({ [name]: text }, true);
  }

  /** Says whether the address had a project. It becomes one of its own, and so replaces nothing. */
  #openLink() {
    let project;
    try {
      project = projectIn(location.hash);
    } catch (error) {
      tell(`That link can't be opened. ${/** @type {Error} */ (error).message}`);
    }
    if (location.hash) history.replaceState(history.state, "", location.pathname + location.search);
    this.workspace.flush();
    if (!project) return false;
    showGuide(false);
    const isKnown = this.workspace.receive(project);
    tell(isKnown ? `This is your copy of "${project.title}", as you left it. Delete it to start afresh.` : `"${project.title}" has come by a link. Your own work is in the list of projects.`);
    void (this.#show(), this.run(undefined, true));
    return true;
  }

  /** Runs the match, and says so if the bot in the editor has no part in it. */
  #runAsked() {
    const { files, open, setup } = this.workspace.project;
    const isLeftOut = kindOf(open, files[open]) === "bot" && isTop(files, open) && !isSeated(setup, open);
    tell(isLeftOut ? `${open} has no seat in this match. Give it one under Match.` : "");
    return this.run();
  }

  /** @param {string} text */
  #edited(text) {
    this.workspace.change(({ files, open }) => (files[open] = text));
    this.#errors = [];
    this.#showPainter();
    clearTimeout(this.#typing);
    this.#typing = setTimeout(async () => {
      const { open, setup } = this.workspace.project;
      await this.#describe();
      if (open === setup.arena && !find("painter", HTMLElement).hidden) await this.run(undefined, true).then(() => showPane("code"));
      else await this.#checkSyntax();
    }, TYPING_MS);
  }

  async #checkSyntax() {
    const { files, open } = this.workspace.project;
    const isLua = /\.lua$/i.test(open) && typeof files[open] === "string";
    const errors = isLua ? await this.tools.call("syntax", { name: open, text: files[open] }).then(() => [], (error) => [error.message]) : [];
    this.#editor.mark([...errors, ...this.#errors]);
  }

  async #show() {
    const { project } = this.workspace;
    if (!(project.open in project.files)) project.open = Object.keys(project.files)[0] ?? "";
    const tabs = Object.keys(project.files).map((name) =>
      Object.assign(make("button", "", name), { ariaPressed: String(name === project.open), onclick: () => ((project.open = name), this.#show()) }),
    );
    find("files", HTMLElement).replaceChildren(...tabs);
    tabs.find((it) => it.ariaPressed === "true")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    const text = project.files[project.open];
    [find("editor", HTMLElement).hidden, find("binary", HTMLElement).hidden] = [typeof text !== "string", typeof text !== "object"];
    if (typeof text === "string") this.#editor.show(this.workspace.id, project.open, text);
    this.#showPainter();
    showProjects(this);
    await Promise.all([this.#describe(), this.#checkSyntax()]);
  }

  async #describe() {
    const { project } = this.workspace;
    const asked = [this.tools.call("files", { files: project.files }), this.tools.call("describe", { game: project.setup.game })];
    const [catalogue, about] = await Promise.all([this.#catalogue, Promise.all(asked).then((it) => it[1], () => undefined)]);
    this.about = about;
    const isGame = kindOf(project.open, project.files[project.open]) === "game";
    this.#editor.types = new Types(["cabinet", isGame ? "game" : about?.name].flatMap((it) => catalogue.types[it] ?? []), about?.name ?? "");
    showSetup(this.workspace.project, catalogue, about, (changes) => this.setUp(changes));
    this.#showPainter();
  }

  #showPainter() {
    const { files, open } = this.workspace.project;
    this.#painter.show(kindOf(open, files[open]) === "arena" && typeof files[open] === "string" ? files[open] : "", this.about);
  }

  /** @param {Shown} shown */
  #follow(shown) {
    if (!inside.hidden) showInside(shown);
    if (shown.report) this.#report(shown.report);
    else if (shown.live && shown.faults.some((it) => !this.#errors.includes(it))) this.#blame(shown.faults);
  }

  /** @param {Report} report */
  #report(report) {
    const [seat, { rounds, players, faults }] = [this.#ownSeat(report.players), report];
    const won = rounds.filter(({ places }) => places?.[seat - 1] === 1 && (places.length === 1 || places.some((it) => it !== 1))).length;
    const [outcome, ticks] = [rounds[0]?.places?.[seat - 1] === 1 ? (won ? "won" : "drew") : rounds[0]?.places ? "lost" : "was stopped", rounds[0]?.ticks];
    write(result, `${players[seat - 1]?.name} ${rounds.length === 1 ? `${outcome} after ${ticks} ticks` : `won ${won} of ${rounds.length} rounds`}`);
    result.dataset.report = JSON.stringify(report);
    this.#blame(faults.slice(0, 20).map(({ seat, round, tick, message }) => `fault: seat ${seat} at ${round}:${tick}: ${message}`));
    if (!inside.hidden) void this.#lookInside();
  }

  /** @param {{name: string}[]} players The first that is one of the project's bots, or else the very first. */
  #ownSeat(players) {
    const names = Object.keys(this.workspace.project.files).map((path) => path.replace(/(\/main)?\.lua$/i, "").split("/").at(-1));
    return Math.max(players.findIndex((it) => names.includes(it.name)), 0) + 1;
  }

  #lookInside() {
    const { shown } = this.#player;
    showInside(shown);
    if (shown?.review && !shown.review.eyes) return this.#player.act({ eyes: this.#ownSeat(shown.scoreboard.players) });
  }

  /** @param {string[]} messages */
  #blame(messages) {
    if (!messages.length) return;
    this.#print(messages.filter((it) => !this.#errors.includes(it)));
    this.#errors.push(...messages);
    this.#editor.mark(this.#errors);
    showTool("output");
  }

  /** @param {string[]} lines */
  #print(lines) {
    write(output, (output.textContent + lines.map((line) => `${line}\n`).join("")).slice(-LONGEST_OUTPUT));
  }
}

void tried(async () => new Playground(await compile(await fetch("engine.bin"))));
