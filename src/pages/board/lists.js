// The finished games and the earlier studies.

import { byId, make } from "../dom.js";
import { say, worded } from "./words.js";

/** @typedef {import("./messages.js").Listed} Listed */

/**
 * @param {import("./connection.js").Send} send
 * @param {{games: Listed[], studies: Listed[]}} lists
 */
export function showLists(send, { games, studies }) {
  const dialog = byId("lists", HTMLDialogElement);
  /** @param {Listed} listed */
  const row = ({ name, title, event, date, moves, result }) => {
    /** @param {boolean} review */
    const button = (review) => {
      const made = make("button", { type: "button" }, review ? say("review") : say("open"));
      made.onclick = () => {
        dialog.close();
        send({ type: "recall", name, review });
      };
      return made;
    };
    const details = [date, event, say("moves-count", { count: moves }), worded(result)].filter(Boolean).join(" · ");
    const words = make("div", {}, make("strong", {}, title), make("p", { class: "faint" }, details));
    return make("li", {}, words, button(false), result ? button(true) : "");
  };
  /** @type {(id: string, list: Listed[], empty: string) => void} */
  const fill = (id, list, empty) =>
    byId(id, HTMLElement).replaceChildren(...(list.length ? list.map(row) : [make("li", { class: "faint" }, empty)]));
  fill("games", games, say("no-games"));
  fill("studies", studies, say("no-studies"));
  if (!dialog.open) dialog.showModal();
}
