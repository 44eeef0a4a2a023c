// The one file that knows where the engine is. The static site has its own in its place.

/**
 * @typedef {(request: import("./messages.js").Request) => void} Send
 * @typedef {"connected" | "offline" | "frozen" | "crowded"} Link
 */

const RETRY_MS = 400;
/** The engine says something every second. */
const SILENCE_MS = 4000;

/**
 * Keeps a connection open for ever, and returns the way to send on it. What is sent while it is
 * down is dropped, since it was meant for a board that may have changed by then.
 * @param {(update: import("./messages.js").Update) => void} onUpdate
 * @param {() => void} onOpen
 * @param {(link: Link) => void} onLink
 * @returns {Send}
 */
export function connect(onUpdate, onOpen, onLink) {
  /** @type {WebSocket} */
  let socket;
  let silence = 0;
  /** @param {Link} link */
  function tell(link) {
    clearTimeout(silence);
    if (link === "connected") silence = setTimeout(() => tell("frozen"), SILENCE_MS);
    onLink(link);
  }
  function open() {
    socket = new WebSocket(`ws://${location.host}${location.pathname}socket`);
    socket.onopen = onOpen;
    socket.onmessage = ({ data }) => {
      tell("connected");
      onUpdate(JSON.parse(data));
    };
    socket.onclose = () => setTimeout(reopen, RETRY_MS);
  }
  // A request tells why the socket failed, and browsers do not wait ever longer before they retry it.
  async function reopen() {
    const answer = await fetch("socket", { method: "HEAD", cache: "no-store" }).catch(() => undefined);
    if (answer && answer.status !== 503 && answer.status !== 403) return open();
    tell(answer?.status === 503 ? "crowded" : "offline");
    setTimeout(reopen, RETRY_MS);
  }
  open();
  return (request) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
  };
}
