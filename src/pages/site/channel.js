// What the tabs of one site say to the one worker that is their host, and it to them.

/**
 * @typedef {object} FromPage
 * @property {number} page
 * @property {string} [text] A request. With none, the page only says that it is there.
 * @property {boolean} [isLeaving]
 * @property {boolean} [wasHost] Its worker goes with it.
 *
 * @typedef {object} FromHost
 * @property {number} claim
 * @property {number} loaded The share of the net that has come, which is 1 only once it is in use.
 * @property {string} [fault] Why the net has not come.
 * @property {number} [greets] A page that it did not know.
 * @property {number[]} [pages]
 * @property {string} [text] An update for those.
 */

export const ROOT = new URL("../../", import.meta.url);
/** Sites that share an origin keep apart by this. */
export const NAME = `mizi:${ROOT.pathname}`;
/** Each version has a folder of its own. */
const VERSION = new URL("../", import.meta.url).pathname;

/**
 * @template Sent, Heard
 * @param {(message: Heard, isSameVersion: boolean) => void} hear
 * @returns {(message: Sent) => void}
 */
export function openChannel(hear) {
  const channel = new BroadcastChannel(NAME);
  channel.onmessage = ({ data }) => hear(data, data.version === VERSION);
  return (message) => channel.postMessage({ ...message, version: VERSION });
}
