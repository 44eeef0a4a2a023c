// The one file that knows where the engine is. An engine in a worker would replace only this.

const RETRY_MS = 400;

/**
 * Keeps a connection open for ever, and returns the way to send on it. What is sent while it is
 * down is dropped, since it was meant for a board that may have changed by then.
 * @param {(update: import("./messages.js").Update) => void} onUpdate
 * @param {(isConnected: boolean) => void} onChange
 * @returns {import("./messages.js").Send}
 */
export function connect(onUpdate, onChange) {
  /** @type {WebSocket} */
  let socket;
  function open() {
    socket = new WebSocket(`ws://${location.host}${location.pathname}socket`);
    socket.onopen = () => onChange(true);
    socket.onmessage = ({ data }) => onUpdate(JSON.parse(data));
    socket.onclose = () => {
      onChange(false);
      setTimeout(reopen, RETRY_MS);
    };
  }
  // Browsers wait ever longer before they try a socket that keeps failing, but not a request.
  function reopen() {
    fetch("board/icon.svg", { method: "HEAD", cache: "no-store" }).then(open, () => setTimeout(reopen, RETRY_MS));
  }
  open();
  return (request) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
  };
}
