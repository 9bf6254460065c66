// Marks a bot's rows in the report, and lists whom it beat and lost to, from the heat maps.

const choice = /** @type {HTMLSelectElement} */ (document.getElementById("own"));
const record = /** @type {HTMLElement} */ (document.getElementById("record"));
const names = [...document.querySelectorAll("th[scope=row]")];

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
      element("li", element("span", table.rows[0].cells[cell.cellIndex].textContent ?? ""), cell.textContent ?? ""),
    );
    return element("div", element("h4", `${heading} ${cells.length}`), element("ul", ...items));
  });
  return [element("h3", side ? `As ${side}: wins, draws and losses` : "Wins, draws and losses"), ...lists];
}

choice.onchange = () => {
  record.replaceChildren();
  for (const name of names) {
    const row = /** @type {HTMLTableRowElement} */ (name.parentElement);
    const isOwn = row.classList.toggle("own", name.textContent === choice.value);
    if (isOwn && row.closest(".heat")) record.append(...describe(row));
  }
};

for (const name of names) {
  name.addEventListener("click", () => {
    choice.value = name.textContent ?? "";
    choice.dispatchEvent(new Event("change"));
    choice.scrollIntoView({ block: "center" });
  });
}
document.getElementById("find")?.removeAttribute("hidden");
