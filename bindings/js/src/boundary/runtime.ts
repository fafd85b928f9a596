// The one instance of the WebAssembly module. Its `boundary/mod.rs` says how calls cross.

import { type ByteSource, readBytes } from "../bytes.js";
import { UnderfootError } from "../error.js";

/** Views of the whole memory. Growing it empties them, so they never leave this package. */
export class Heap {
  readonly bytes: Uint8Array;
  readonly int16s: Int16Array;
  readonly int32s: Int32Array;
  readonly float32s: Float32Array;
  readonly numbers: Float64Array;
  readonly handles: BigUint64Array;

  constructor(buffer: ArrayBuffer) {
    this.bytes = new Uint8Array(buffer);
    this.int16s = new Int16Array(buffer);
    this.int32s = new Int32Array(buffer);
    this.float32s = new Float32Array(buffer);
    this.numbers = new Float64Array(buffer);
    this.handles = new BigUint64Array(buffer);
  }
}

export class Runtime {
  readonly #memory: WebAssembly.Memory;
  readonly #exports: Map<string, (argument: number) => number>;
  heap: Heap;

  constructor(instance: WebAssembly.Instance) {
    this.#memory = instance.exports.memory as WebAssembly.Memory;
    this.#exports = new Map(Object.entries(instance.exports as Record<string, (argument: number) => number>));
    this.heap = new Heap(this.#memory.buffer);
  }

  /** Runs an export, and gives the address that it returns. */
  run(name: string, argument: number): number {
    let address: number;
    try {
      address = this.#exports.get(name)!(argument);
    } catch (cause) {
      // Rust stops the module when an allocation fails. Its objects stay borrowed, so each later call ends here too.
      throw new UnderfootError("Limit", "underfoot has stopped for good, most likely for want of memory", { cause });
    }
    if (this.heap.numbers.length === 0) this.heap = new Heap(this.#memory.buffer);
    return address;
  }
}

let runtime: Runtime | undefined;
let starting: Promise<void> | undefined;

async function start(source: ByteSource | WebAssembly.Module): Promise<void> {
  const compiled =
    source instanceof WebAssembly.Module
      ? source
      : await WebAssembly.compile((await readBytes(source)) as BufferSource);
  runtime = new Runtime(await WebAssembly.instantiate(compiled));
}

/**
 * Loads the WebAssembly module, once. Opening a pack does that for you, from the file beside this package's scripts.
 * Call this first only to say where else `underfoot.wasm` is.
 */
export function init(source?: ByteSource | WebAssembly.Module): Promise<void> {
  starting ??= start(source ?? new URL("../underfoot.wasm", import.meta.url)).catch((error: unknown) => {
    starting = undefined;
    throw error;
  });
  return starting;
}

export function startedRuntime(): Runtime {
  if (!runtime) throw new Error("underfoot has not started: first await `World.open`, `Pack.open` or `init`");
  return runtime;
}
