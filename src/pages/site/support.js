// Whether this browser can run the site.

/** The smallest module that uses SIMD: a function that takes a vector. */
const SIMD = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 1, 123, 0]);

/** Each is named as it is searched for. */
export function missingFeatures() {
  const hasWasm = typeof WebAssembly === "object";
  const features = {
    WebAssembly: hasWasm,
    "WebAssembly SIMD": !hasWasm || WebAssembly.validate(SIMD),
    "Web Workers": typeof Worker === "function",
    BroadcastChannel: typeof BroadcastChannel === "function",
    "Popover API": "popover" in HTMLElement.prototype,
  };
  return Object.entries(features).flatMap(([name, isThere]) => (isThere ? [] : [name]));
}
