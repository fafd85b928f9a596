// Objects that hold memory in the WebAssembly module.

import { UnderfootError } from "../error.js";
import { type Request, startRequest } from "./request.js";

const FREED = -1;

function release(number: number): void {
  startRequest().number(number).call("object_free");
}

const forgotten = new FinalizationRegistry(release);

/** An object in the module that is ready to be owned. Only this package can make one. */
export class Made {
  constructor(readonly number: number) {}
}

export abstract class Owner {
  readonly #what: string;
  #number: number;

  /** @internal */
  constructor(what: string, made: Made) {
    this.#what = what;
    this.#number = made.number;
    forgotten.register(this, made.number, this);
  }

  /** Frees its memory now, rather than some time after it is forgotten. Any later use of it throws. */
  free(): void {
    if (this.#number === FREED) return;
    forgotten.unregister(this);
    release(this.#number);
    this.#number = FREED;
  }

  /** @internal */
  liveNumber(): number {
    if (this.#number === FREED) throw new UnderfootError("Stale", `the ${this.#what} has been freed`);
    return this.#number;
  }

  /** @internal Starts a call whose first argument is this object. */
  request(): Request {
    return startRequest().number(this.liveNumber());
  }
}

/** Writes a pack, a world or a frame loop that is an argument. */
export function writeOwner(request: Request, owner: Owner): Request {
  if (!(owner instanceof Owner)) throw new TypeError(`expected a Pack, a World or a FrameLoop, not ${String(owner)}`);
  return request.number(owner.liveNumber());
}
