/**
 * Adds up the time spent in underfoot's calls. A browser's clock is coarser than most of them, so only a mean over
 * many frames says anything.
 */
export class Stopwatch {
  #started = 0;
  #total = 0;

  start() {
    this.#started = performance.now();
  }

  stop() {
    this.#total += performance.now() - this.#started;
  }

  /** The milliseconds since this was last called. */
  take() {
    const total = this.#total;
    this.#total = 0;
    return total;
  }
}
