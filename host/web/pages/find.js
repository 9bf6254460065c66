// Marks a bot's rows in the report, and lists whom it beat and lost to, from the heat maps.

const search = /** @type {HTMLInputElement} */ (document.getElementById("own"));
const record = /** @type {HTMLElement} */ (document.getElementById("record"));
const choices = [...(document.getElementById("found")?.querySelectorAll("button") ?? [])];
const named = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-name]")]);

const MOST_CHOICES = 12;

/** The heat map's shades that count under each heading. */
const GROUPS = { Beat: ["s4", "s3"], "Level with": ["s2"], "Lost to": ["s1", "s0"] };

/**
 * @param {string} tag
 * @param {(string | Node)[]} contents
 */
function element(tag, ...contents) {
  const made = document.createElement(tag);
  made.append(...contents);
  return made;
}

/** @param {HTMLTableRowElement} row A heat map's. */
function describe(row) {
  const table = /** @type {HTMLTableElement} */ (row.closest("table"));
  const side = table.dataset.side;
  const lists = Object.entries(GROUPS).map(([heading, shades]) => {
    const cells = [...row.cells].filter((cell) => shades.includes(cell.className));
    const items = cells.map((cell) =>
      element("li", element("span", table.rows[0].cells[cell.cellIndex].title), cell.textContent ?? ""),
    );
    return element("div", element("h4", `${heading} ${cells.length}`), element("ul", ...items));
  });
  return [element("p", side ? `As ${side}: wins, draws and losses` : "Wins, draws and losses"), ...lists];
}

/**
 * Blind to case and accents.
 * @param {string} text
 */
function plain(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** @param {string | null} name */
function show(name) {
  record.replaceChildren(...(name === null ? [] : [element("h3", name)]));
  for (const mention of named) {
    const [row, isOwn] = [mention.closest("tr"), mention.dataset.name === name];
    row?.classList.toggle("own", isOwn);
    if (isOwn && row?.closest(".heat")) record.append(...describe(row));
    if (isOwn && !row) record.append(element("p", `Disqualified: ${mention.nextElementSibling?.textContent}`));
  }
}

/** @param {string} name */
function choose(name) {
  search.value = name;
  for (const choice of choices) choice.hidden = true;
  show(name);
}

search.oninput = () => {
  const words = plain(search.value).split(/[\s,_]+/).filter(Boolean);
  const found = choices.filter((it) => words.length && words.every((word) => plain(`${it.textContent} ${it.dataset.words}`).includes(word)));
  const offered = found.length > 1 ? found.slice(0, MOST_CHOICES) : [];
  for (const choice of choices) choice.hidden = !offered.includes(choice);
  const exact = found.find((it) => plain(it.textContent ?? "") === plain(search.value.trim()));
  show((found.length === 1 ? found[0] : exact)?.textContent ?? null);
  if (found.length > MOST_CHOICES) record.prepend(element("p", `${found.length - MOST_CHOICES} more have that too.`));
  if (words.length && !found.length) record.append(element("p", "No name or id has that."));
};

for (const choice of choices) choice.onclick = () => choose(choice.textContent ?? "");
for (const mention of named) {
  mention.addEventListener("click", () => {
    choose(mention.dataset.name ?? "");
    search.scrollIntoView({ block: "center" });
  });
}
document.getElementById("find")?.removeAttribute("hidden");
