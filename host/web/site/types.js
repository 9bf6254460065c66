// Reads the annotations in `scripts/types`, and guesses what an expression is.

/** @typedef {{name: string, type: string, help: string}} Member */

const TYPE = /^(?:fun\(.*?\)(?:: *\S+)?(?= [^:]|$)|table<.*?>\S*|\{.*?\}\S*|\S+)/;
/** Names, and what may follow them, up to the end of a text. */
export const CHAIN = /[A-Za-z_]\w*(?:[.:]\w+|\[[^[\]]*\]| ?\([^()]*\)| ?\{[^{}]*\})*/;

export class Types {
  /** @type {Map<string, {parents: string[], members: Member[]}>} A table of functions, and `_G`, count as classes. */
  #classes = new Map();
  #game;

  /**
   * @param {string[]} annotations
   * @param {string} game
   */
  constructor(annotations, game) {
    this.#game = game;
    for (const block of annotations.flatMap((text) => text.split(/\r?\n\r?\n/))) this.#read(block.split(/\r?\n/));
  }

  /**
   * @param {string} type
   * @returns {Member[]}
   */
  members(type) {
    if (type === "on") return this.#handlers();
    const found = type.split("|").flatMap((it) => this.#classes.get(it.replace(/\?$/, "")) ?? []);
    const all = found.flatMap(({ parents, members }) => [...members, ...parents.flatMap((it) => this.members(it))]);
    return all.filter((member, index) => all.findIndex((it) => it.name === member.name) === index);
  }

  /**
   * @param {string} chain Such as `view.pieces[1]`.
   * @param {string} before The code that comes before it.
   * @param {number} reach How many assignments may still be followed back, each by a search of the code.
   * @returns {string}
   */
  typeOf(chain, before, reach = 8) {
    if (!reach) return "";
    const [first = "", ...steps] = chain.match(/\w+|\[.*?\]|\(.*?\)|\{.*?\}/g) ?? [];
    return steps.reduce((type, step) => {
      if (step.startsWith("[")) return itemOf(type);
      if (/^[({]/.test(step)) return type.match(/^fun\(.*\): *(\S+)$/)?.[1] ?? "";
      return this.members(type).find((it) => it.name === step)?.type ?? "";
    }, this.#variable(first, before, reach));
  }

  /** @param {string} name @param {string} before @param {number} reach */
  #variable(name, before, reach) {
    const own = { game: "Game", view: "View", rules: "Rules" }[name];
    if (own) return [`${this.#game}.${own}`, `cabinet.${own}`].find((it) => this.#classes.has(it)) ?? "";
    const forms = [`for \\w+, *${name} in i?pairs\\((${CHAIN.source})\\)`, `\\b${name} *= *(?:\\w+ and )?(${CHAIN.source})`, `function on\\.(\\w+)\\(${name}\\)`];
    const last = [...before.matchAll(new RegExp(forms.join("|"), "g"))].at(-1);
    if (!last) return name === "on" ? name : (this.members("_G").find((it) => it.name === name)?.type ?? "");
    const [, list, value, event] = last;
    if (event) return event === "round_end" ? "cabinet.Result" : `${this.#game}.event.${event}`;
    const type = this.typeOf(list ?? value, before.slice(0, last.index), reach - 1);
    return list ? itemOf(type) : type;
  }

  #handlers() {
    const start = `${this.#game}.event.`;
    const events = [...this.#classes.keys()].filter((name) => name.startsWith(start)).map((name) => name.slice(start.length));
    return ["setup", "round_start", "round_end", "tick", "buttons", "join", "leave", ...events].map((name) => ({ name, type: "function", help: "" }));
  }

  /** @param {string} name */
  #class(name) {
    return this.#classes.get(name) ?? /** @type {{parents: string[], members: Member[]}} */ (this.#classes.set(name, { parents: [], members: [] }).get(name));
  }

  /** @param {string[]} lines Some annotations, and any declaration that they are for. */
  #read(lines) {
    const help = lines.flatMap((line) => line.match(/^--- (.*)/)?.[1] ?? []).join(" ");
    /** @param {string} name */
    const tagged = (name) => lines.flatMap((line) => line.match(`^---@${name} (.*)`)?.[1] ?? []);
    const [className, parents] = tagged("class")[0]?.split(/: */) ?? [];
    if (className) this.#class(className).parents = parents?.split(/, */) ?? [];
    for (const [, name, rest] of tagged("field").flatMap((field) => [field.match(/^(\w+)\?? (.*)/) ?? []])) {
      const type = rest?.match(TYPE)?.[0] ?? "";
      if (name) this.#class(className).members.push({ name, type, help: rest.slice(type.length).trim() });
    }
    const [, table = "_G", name, parameters] = lines.at(-1)?.match(/^(?:function )?(?:(\w+)\.)?(\w+)(?:(\(.*?\)) end| = )/) ?? [];
    const returned = tagged("return")[0]?.match(TYPE)?.[0];
    const type = parameters ? `fun${parameters}${returned ? `: ${returned}` : ""}` : (className ?? tagged("type")[0] ?? name);
    if (name) this.#class(table).members.push({ name, type, help });
  }
}

/** @param {string} list */
const itemOf = (list) => list.match(/^(.*)\[\]\??$/)?.[1] ?? "";
