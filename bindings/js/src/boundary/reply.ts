// Reading a call's result.

import type { Triple } from "../ids.js";
import type { Heap } from "./runtime.js";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Reading a bigint makes a new one, which is garbage. So each is kept, by a hash of its halves, until there are this many. */
const MAX_KNOWN_HANDLES = 1 << 17;

interface KnownHandle {
  low: number;
  high: number;
  handle: bigint;
  /** Another with the same hash. */
  next: KnownHandle | undefined;
}

const knownHandles = new Map<number, KnownHandle>();

/** Under so many pieces, a loop copies as quickly as `set`. */
const FEW = 64;

export interface Column {
  readonly memory: Int32Array;
  /** Where it was last copied from. Growing the heap empties it. */
  view: Int32Array | undefined;
}

export class Reply {
  #heap: Heap;
  /** The address of the next word. */
  #at = 0;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  open(heap: Heap, address: number): this {
    this.#heap = heap;
    this.#at = address;
    return this;
  }

  number(): number {
    return this.#heap.numbers[this.#at++];
  }

  /**
   * A frame reads a fraction as `words[next()]`. One that a function returns is allocated, unless the engine happens to
   * inline that function.
   */
  get words(): Float64Array {
    return this.#heap.numbers;
  }

  next(): number {
    return this.#at++;
  }

  /** A whole number under 2³¹, which engines store with no allocation. */
  integer(): number {
    return this.#heap.numbers[this.#at++] | 0;
  }

  flag(): boolean {
    return this.#heap.numbers[this.#at++] !== 0;
  }

  handle(): bigint {
    const at = this.#at++;
    const low = this.#heap.int32s[2 * at];
    const high = this.#heap.int32s[2 * at + 1];
    const hash = (low ^ Math.imul(high, 0x9e3779b1)) & 0x3fffffff;
    const first = knownHandles.get(hash);
    for (let known = first; known; known = known.next) {
      if (known.low === low && known.high === high) return known.handle;
    }
    if (knownHandles.size >= MAX_KNOWN_HANDLES) knownHandles.clear();
    const handle = this.#heap.handles[at];
    knownHandles.set(hash, { low, high, handle, next: first });
    return handle;
  }

  maybeInteger(): number | null {
    return this.flag() ? this.integer() : null;
  }

  maybeHandle(): bigint | null {
    return this.flag() ? this.handle() : null;
  }

  /** Fills an array with as many numbers as it has. */
  numbers(into: number[]): void {
    const numbers = this.#heap.numbers;
    for (let index = 0; index < into.length; index++) into[index] = numbers[this.#at++];
  }

  triple(): Triple {
    return [this.number(), this.number(), this.number()];
  }

  /** A view of a typed array's bytes, which lasts until the next call. */
  #bytes(): Uint8Array {
    const length = this.number();
    const start = this.#at * 8;
    this.#at += Math.ceil(length / 8);
    return this.#heap.bytes.subarray(start, start + length);
  }

  text(): string {
    return decoder.decode(this.#bytes());
  }

  uint8s(): Uint8Array<ArrayBuffer> {
    return this.#bytes().slice();
  }

  float32s(): Float32Array<ArrayBuffer> {
    return new Float32Array(this.uint8s().buffer);
  }

  /** Copies a typed array to the start of a column, in whole pieces of four bytes. */
  copyInto(column: Column): void {
    const length = this.integer();
    const source = this.#heap.int32s;
    const start = this.#at * 2;
    const count = (length + 3) >> 2;
    this.#at += (length + 7) >> 3;

    // `set` is quicker, but needs a view for each length and address. So it is kept for a full column, whose view lasts.
    const { memory } = column;
    if (count < memory.length || count < FEW) {
      for (let index = 0; index < count; index++) memory[index] = source[start + index];
      return;
    }
    if (column.view?.length !== count || column.view.byteOffset !== 4 * start) {
      column.view = source.subarray(start, start + count);
    }
    memory.set(column.view);
  }

  /** A result that says what it is, as new objects and arrays. The tags are those of `boundary/value.rs`. */
  value<T>(): T {
    const readers = [
      () => null,
      () => this.flag(),
      () => this.number(),
      () => this.handle(),
      () => this.text(),
      () => Array.from({ length: this.number() }, () => this.value()),
      () => Object.fromEntries(Array.from({ length: this.number() }, () => [this.text(), this.value()])),
    ];
    return readers[this.integer()]() as T;
  }
}
