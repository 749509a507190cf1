// The WebSocket to the server, which comes back by itself.

/** A quiet line is asked for a sign of life after this many seconds, and given up after three times as many. */
const QUIET = 2;

/** Without a slash at its end. */
export const ADDRESS = location.origin + location.pathname.replace(/\/+$/, "");

/**
 * @param {object} on
 * @param {(message: string | ArrayBuffer) => void} on.message
 * @param {(isExpired: boolean) => void} on.loss
 */
export function connect(on) {
  /** @type {WebSocket | null} */
  let socket = null;
  let quietSeconds = 0;
  let failures = 0;

  /** @param {string} message */
  function send(message) {
    if (socket?.readyState === WebSocket.OPEN) socket.send(message);
  }

  function open() {
    socket = new WebSocket(`${ADDRESS.replace("http", "ws")}/stream`);
    socket.binaryType = "arraybuffer";
    quietSeconds = 0;
    socket.onclose = lose;
    socket.onmessage = ({ data }) => {
      quietSeconds = failures = 0;
      on.message(data);
    };
  }

  /** Returns whether there was one to close. */
  function close() {
    if (!socket) return false;
    socket.onclose = socket.onmessage = null;
    socket.close();
    socket = null;
    return true;
  }

  async function lose() {
    if (!close()) return;
    on.loss(false);
    // A socket does not say why it was refused.
    const signal = AbortSignal.timeout?.(3000);
    const answer = failures > 0 ? await fetch(ADDRESS, { method: "HEAD", signal }).catch(() => null) : null;
    if (answer?.status === 401) return on.loss(true);
    // At random, so that a whole class does not knock at once.
    setTimeout(open, Math.min(200 * 2 ** failures++, 2000) * (0.5 + Math.random()));
  }

  /** The server then says everything anew. @param {number} delay In milliseconds. */
  function restart(delay) {
    if (close()) setTimeout(open, delay);
  }

  setInterval(() => {
    quietSeconds += 1;
    if (quietSeconds === QUIET) send('"ping"');
    if (quietSeconds > 3 * QUIET) lose();
  }, 1000);
  addEventListener("offline", lose);
  open();
  return { send, restart };
}
