// Finding and making elements. Text goes in as text, never as markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`The page has no ${kind.name} called ${id}`);
  return element;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Leaves unchanged text alone, so that a screen reader doesn't repeat it.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Gives a list its options. Unchanged ones are left alone, so that an open list stays open.
 * @param {HTMLSelectElement} select
 * @param {string[]} values
 * @param {string} chosen
 * @param {string[]} labels
 */
export function fill(select, values, chosen, labels = values) {
  if (String([...select.options].map(({ value }) => value)) !== String(values)) {
    select.replaceChildren(...values.map((value, index) => new Option(labels[index], value)));
  }
  if (values.includes(chosen) && select.value !== chosen) select.value = chosen;
}

/**
 * Shows or hides a form's field together with its label.
 * @param {HTMLElement} field
 * @param {boolean} isShown
 */
export function showField(field, isShown) {
  field.closest("label")?.toggleAttribute("hidden", !isShown);
}
