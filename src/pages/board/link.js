// A game or a position in an address. It is after the #, so that no server sees it.

import { notify } from "./notices.js";
import { say } from "./words.js";

/** @returns {import("./messages.js").Link | undefined} */
export function addressedLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!fields.has("game") && !fields.has("rule")) return;
  return { game: fields.get("game") ?? "", rule: fields.get("rule"), size: fields.get("size"), at: fields.get("at") };
}

/**
 * A browser that keeps the clipboard from the page shows it instead.
 * @param {import("./messages.js").Link} link
 */
export async function share({ game, rule, size, at }) {
  const fields = Object.entries({ rule, size, at, game }).flatMap(([name, value]) =>
    value === null ? [] : [[name, value]],
  );
  const address = new URL(`#${new URLSearchParams(fields)}`, location.href).href;
  try {
    await navigator.clipboard.writeText(address);
    notify(say("link-copied"));
  } catch {
    prompt(say("link"), address);
  }
}
