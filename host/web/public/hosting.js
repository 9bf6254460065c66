// What the host can do about the others: end the match, send somebody out, or give them their place back.

import { find, make } from "./dom.js";

/** @import { Request, Room } from "./protocol.js" */

const dialog = find("hosting", HTMLDialogElement);
const end = find("end-match", HTMLButtonElement);
const openers = [...document.querySelectorAll("button.hosting")];

for (const opener of openers) opener.addEventListener("click", () => dialog.showModal());
find("hosting-done", HTMLElement).onclick = () => dialog.close();

/**
 * @param {Room} room
 * @param {number | null} ownId
 * @param {(request: Request) => void} send
 */
export function showHosting({ host, people, stage, key, hand_overs: handOvers }, ownId, send) {
  const isHost = host !== null && host === ownId;
  const isNeeded = people.some(({ id, seat }) => seat !== null && handOvers.some(({ from }) => from === id));
  for (const opener of openers) {
    opener.toggleAttribute("hidden", !isHost);
    opener.classList.toggle("urgent", isNeeded);
  }
  if (!isHost) return dialog.close();

  /** @param {string} text @param {Request} request */
  const button = (text, request) => Object.assign(make("button", "small", text), { type: "button", onclick: () => send(request) });
  const rows = people.filter(({ id }) => id !== ownId || handOvers.some(({ to }) => to === id)).map(({ id, name, away }) => {
    const places = people.filter((old) => handOvers.some(({ from, to }) => from === old.id && to === id));
    const gifts = places.map((old) => button(`Give ${old.name}'s place`, { type: "hand_over", from: old.id, to: id }));
    const who = make("div", "who", make("p", "", name), make("p", "remark", away ? "away" : ""));
    return make("li", "", who, ...gifts, ...(id === ownId ? [] : [button("Send out", { type: "dismiss", id })]));
  });
  find("guests", HTMLElement).replaceChildren(...rows);
  find("no-guests", HTMLElement).hidden = rows.length > 0;
  Object.assign(find("renew-link", HTMLElement), { hidden: !key, onclick: () => (send({ type: "renew_link" }), dialog.close()) });
  end.hidden = stage !== "match" || !document.body.classList.contains("with-lobby");
  end.onclick = () => {
    send({ type: "end" });
    dialog.close();
  };
}
