// The editor: CodeMirror, with Cabinet's names and errors.

import { completeAnyWord } from "@codemirror/autocomplete";
import { indentWithTab } from "@codemirror/commands";
import { StreamLanguage } from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, Prec } from "@codemirror/state";
import { oneDark } from "@codemirror/theme-one-dark";
import { hoverTooltip, keymap } from "@codemirror/view";
import { basicSetup, EditorView } from "codemirror";
import { find, make } from "../public/dom.js";
import { CHAIN, Types } from "./types.js";

/** @import { CompletionContext } from "@codemirror/autocomplete" */

const LIBRARIES = {
  math: "abs atan ceil cos exp floor huge log max min pi random sin sqrt",
  table: "concat insert move remove sort unpack",
  string: "byte char find format gmatch gsub len lower match rep sub upper",
};
const WORDS = "and break do else elseif end false for function if in ipairs local math nil not or pairs print require return string table then tonumber tostring true type while";
const LAST_NAME = new RegExp(`(?:(${CHAIN.source})[.:])?(\\w*)$`);

export class Editor {
  types = new Types([], "");
  #view = new EditorView({ parent: find("editor", HTMLElement) });
  /** @type {Map<string, EditorState>} Each file keeps its own history. */
  #states = new Map();
  #project = "";
  #name = "";
  #edited;
  #run;

  /**
   * @param {(text: string) => void} edited
   * @param {() => void} run
   */
  constructor(edited, run) {
    this.#edited = edited;
    this.#run = run;
  }

  /**
   * @param {string} project Its id.
   * @param {string} name
   * @param {string} text
   */
  show(project, name, text) {
    this.#states.set(`${this.#project}/${this.#name}`, this.#view.state);
    const kept = this.#states.get(`${project}/${name}`);
    const state = kept?.doc.toString() === text.replaceAll("\r\n", "\n") ? kept : EditorState.create({ doc: text, extensions: this.#extensions(name) });
    [this.#project, this.#name] = [project, name];
    if (state !== this.#view.state) this.#view.setState(state);
  }

  /** @param {string} text As one edit, which can be undone. */
  replace(text) {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
  }

  /** @param {string[]} messages Those that name a line of this file are marked there. */
  mark(messages) {
    const { doc } = this.#view.state;
    const place = new RegExp(`(?:^|[\\s(])(?:\\./)?${this.#name.replace(/\W/g, "\\$&")}:(\\d+):? *(.*)`);
    const marks = [...new Set(messages)].flatMap((whole) => {
      const [, number, message] = whole.match(place) ?? [];
      const line = number ? doc.line(Math.min(Math.max(Number(number), 1), doc.lines)) : undefined;
      return line ? [{ from: line.from + line.text.search(/\S|$/), to: line.to, message: message || whole, severity: /** @type {const} */ ("error") }] : [];
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, marks.filter((it, index) => marks.findIndex(({ from }) => from === it.from) === index)));
  }

  /** @param {string} name */
  #extensions(name) {
    const language = StreamLanguage.define(lua);
    const help = [language, language.data.of({ autocomplete: (/** @type {CompletionContext} */ it) => this.#complete(it) }), hoverTooltip((_, at) => this.#explain(at))];
    return [
      Prec.highest(keymap.of([...["Mod-Enter", "Mod-s"].map((key) => ({ key, run: () => (this.#run(), true) }))])),
      basicSetup,
      keymap.of([indentWithTab]),
      oneDark,
      lintGutter(),
      EditorView.contentAttributes.of({ "aria-label": name }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && this.#edited(state.doc.toString())),
      /\.lua$/i.test(name) ? [help, EditorView.lineWrapping] : [],
    ];
  }

  /** @param {number} end The name that ends here, and those that could stand in its place. */
  #namesAt(end) {
    const { doc } = this.#view.state;
    const line = doc.sliceString(Math.max(doc.lineAt(end).from, end - 200), end);
    const [, chain, word = ""] = line.match(LAST_NAME) ?? [];
    const members = this.types.members(chain ? this.types.typeOf(chain, doc.sliceString(0, end)) : "_G");
    return { chain, word, members, isCode: !/--|^([^"]*"[^"]*")*[^"]*"[^"]*$/.test(line) };
  }

  /** @param {CompletionContext} context */
  async #complete(context) {
    const { chain, word, members, isCode } = this.#namesAt(context.pos);
    if (!context.explicit && (!isCode || (!chain && !/^[a-z_]/i.test(word)))) return null;
    const plain = (chain ? Object.entries(LIBRARIES).find(([name]) => name === chain)?.[1] : WORDS)?.split(" ") ?? [];
    const options = [
      ...members.map(({ name, type, help }) => ({ label: name, detail: type.slice(0, 40), info: help || undefined, type: type.startsWith("fun") ? "function" : "property" })),
      ...plain.map((label) => ({ label, type: "keyword" })),
    ];
    const own = chain && options.length ? [] : ((await completeAnyWord(context))?.options ?? []).filter((it) => options.every(({ label }) => label !== it.label));
    // Enter after a whole word is for a new line.
    const isWhole = !context.explicit && [...options, ...own].some(({ label }) => label === word);
    return isWhole ? null : { from: context.pos - word.length, options: [...options, ...own] };
  }

  /** @param {number} at */
  #explain(at) {
    const range = this.#view.state.wordAt(at);
    const names = range && this.#namesAt(range.to);
    const member = names?.members.find(({ name }) => name === names.word);
    if (!range || !member) return null;
    return { pos: range.from, end: range.to, create: () => ({ dom: make("div", "help", make("code", "", `${member.name}: ${member.type}`), make("p", "", member.help)) }) };
  }
}
