// A secret room's link, which is this page's own address.

import { write } from "./dom.js";

const buttons = [...document.querySelectorAll("button.invite")];

for (const button of buttons) {
  button.addEventListener("click", async () => {
    const link = location.href.split("#")[0];
    // Only a page over HTTPS may copy.
    const isCopied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
    if (!isCopied) return void prompt("Send this link to your friends:", link);
    write(button, "Link copied");
    setTimeout(() => write(button, "Copy the link"), 2000);
  });
}

/** @param {string | null} key Another one, once the host has renewed it. */
export function showLink(key) {
  for (const button of buttons) button.toggleAttribute("hidden", !key);
  if (!key || location.pathname.endsWith(`/${key}/`)) return;
  history.replaceState(history.state, "", `../${key}/${location.hash}`);
  for (const button of buttons) write(button, "Copy the new link");
}
