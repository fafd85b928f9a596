// Who makes sounds, and how many may play.

import type { Owner } from "../boundary/owner.js";
import type { Emitter, Vector } from "../ids.js";

/** The sources of strikes' sounds, such as guns. Each keeps its own last clip, as each walker does. */
export class Emitters {
  readonly #frame: Owner;

  /** @internal */
  constructor(frame: Owner) {
    this.#frame = frame;
  }

  add(): Emitter {
    return this.#frame.request().call("emitters_add").handle();
  }

  remove(emitter: Emitter): void {
    this.#frame.request().handle(emitter).call("emitters_remove");
  }
}

/**
 * Voices go to the effects with the greatest property `priority`, and among equals to those nearest the listener. A clip
 * with a volume under 0.05 gets only a voice that is spare.
 */
export class Voices {
  readonly #frame: Owner;

  /** @internal */
  constructor(frame: Owner) {
    this.#frame = frame;
  }

  /** Sets how many sounds and loops may play at once. At first there is no limit. */
  setBudget(voices: number | null): void {
    this.#frame.request().numberOrNull(voices).call("voices_set_budget");
  }

  setListener(position: Vector): void {
    this.#frame.request().vector(position).call("voices_set_listener");
  }

  /** Sets how long a sound keeps its voice, which is 0.25 s at first. */
  setHold(seconds: number): void {
    this.#frame.request().number(seconds).call("voices_set_hold");
  }
}
