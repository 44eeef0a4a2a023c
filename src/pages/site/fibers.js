// Searches that take turns on one thread, a slice at a time. `sys/platform/wasm.rs` is the other half.
// Asyncify saves a fiber's calls when it pauses, and makes them again. Its data stays on its own stack.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {WebAssembly.Global} __stack_pointer
 * @property {(work: number) => void} run_fiber
 * @property {(saved: number) => void} asyncify_start_unwind
 * @property {(saved: number) => void} asyncify_start_rewind
 * @property {() => void} asyncify_stop_unwind
 * @property {() => void} asyncify_stop_rewind
 *
 * @typedef {{work: number, saved: number, stack: number, isPaused: boolean}} Fiber
 */

/** The part of a fiber's memory that takes its saved calls. The rest is its stack. */
const SAVED_BYTES = 1 << 20;

export class Fibers {
  /** @type {Map<number, Fiber>} By their memory, the one that has waited longest first. */
  #waiting = new Map();
  /** @type {Fiber | undefined} */
  #running;
  #sliceEnd = Infinity;

  /** @param {() => Exports} exports */
  constructor(exports) {
    this.exports = exports;
  }

  get isBusy() {
    return this.#waiting.size > 0;
  }

  imports = {
    /** @type {(work: number, memory: number, bytes: number) => void} */
    start_fiber: (work, memory, bytes) => {
      const [saved, stack] = [(memory + 15) & ~15, (memory + bytes) & ~15];
      new Uint32Array(this.exports().memory.buffer, saved >>> 0, 2).set([saved + 8, saved + SAVED_BYTES]);
      this.#waiting.set(memory, { work, saved, stack, isPaused: false });
    },
    /** @param {number} memory */
    finish_fiber: (memory) => this.#run(memory, Infinity),
    pause: () => {
      const fiber = this.#running;
      if (fiber?.isPaused) {
        fiber.isPaused = false;
        this.exports().asyncify_stop_rewind();
      } else if (fiber && performance.now() >= this.#sliceEnd) {
        fiber.isPaused = true;
        fiber.stack = this.exports().__stack_pointer.value;
        this.exports().asyncify_start_unwind(fiber.saved);
      }
    },
  };

  /** @param {number} ms */
  runSlice(ms) {
    const [memory] = this.#waiting.keys();
    this.#run(memory, performance.now() + ms);
  }

  /**
   * @param {number} memory
   * @param {number} until
   */
  #run(memory, until) {
    const [fiber, wasm] = [this.#waiting.get(memory), this.exports()];
    if (!fiber) return;
    this.#waiting.delete(memory);
    const outerStack = wasm.__stack_pointer.value;
    [this.#running, this.#sliceEnd, wasm.__stack_pointer.value] = [fiber, until, fiber.stack];
    if (fiber.isPaused) wasm.asyncify_start_rewind(fiber.saved);
    wasm.run_fiber(fiber.work);
    if (fiber.isPaused) {
      wasm.asyncify_stop_unwind();
      this.#waiting.set(memory, fiber);
    }
    [this.#running, wasm.__stack_pointer.value] = [undefined, outerStack];
  }
}
