// The WebAssembly of `bindings/wasm`, as calls that take and give JSON.

import { Fibers } from "./fibers.js";

/**
 * @typedef {"open_site" | "take_net" | "handle" | "bench"} Call
 * @typedef {import("./fibers.js").Exports & Record<Call, () => void> & {input: (length: number) => number}} Exports
 */

/** @param {BufferSource} wasm */
export async function loadEngine(wasm) {
  /** @type {{value?: any, error?: string}} */
  let answer = {};
  const fibers = new Fibers(() => exports);
  const mizi = {
    ...fibers.imports,
    unix_ms: Date.now,
    steady_ms: () => performance.now(),
    /** @type {(text: number, length: number) => void} */
    reply: (text, length) => {
      answer = JSON.parse(new TextDecoder().decode(new Uint8Array(exports.memory.buffer, text >>> 0, length)));
      // A panic has only this chance to say what it was.
      if (answer.error) console.error(answer.error);
    },
  };
  const { instance } = await WebAssembly.instantiate(wasm, { mizi });
  const exports = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));

  /**
   * @param {Call} name
   * @param {unknown} input Bytes, or else what is to be JSON.
   */
  function call(name, input) {
    const bytes = input instanceof Uint8Array ? input : new TextEncoder().encode(JSON.stringify(input));
    const start = exports.input(bytes.length) >>> 0;
    new Uint8Array(exports.memory.buffer).set(bytes, start);
    exports[name]();
    if (answer.error) throw new Error(answer.error);
    return answer.value;
  }
  return { call, fibers };
}
