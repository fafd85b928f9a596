// Writing a call's arguments, and making the call.

import { type ErrorKind, UnderfootError } from "../error.js";
import type { Vector } from "../ids.js";
import { Reply } from "./reply.js";
import { Heap, type Runtime, startedRuntime } from "./runtime.js";

/** Words that are always free after a string or an array. No call has as many other arguments, so those need no check. */
const SLACK = 256;
/** The words that a request has at first, and again after a pack has gone through it. */
const USUAL_ROOM = 4096;

const encoder = new TextEncoder();

export type Maybe<T> = T | null | undefined;

export function isGiven<T>(value: Maybe<T>): value is T {
  return value !== undefined && value !== null;
}

interface ArrayType {
  new (length: number): ArrayLike<unknown>;
  BYTES_PER_ELEMENT: number;
}

function refuse(expected: string, value: unknown): never {
  const given =
    typeof value === "object" && value ? `a ${value.constructor?.name}` : `the ${typeof value} ${String(value)}`;
  throw new TypeError(`expected ${expected}, not ${value === undefined || value === null ? value : given}`);
}

export class Request {
  readonly #runtime: Runtime;
  readonly #reply: Reply;
  #heap: Heap;
  #start = 0;
  #room = 0;
  /** The address of the next word. */
  #at = 0;
  /** `writing` lasts from a call's first argument until it is made. */
  #state: "idle" | "writing" | "dropped" = "idle";

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    this.#heap = runtime.heap;
    this.#reply = new Reply(runtime.heap);
    this.shrink();
  }

  /**
   * Starts a call, and gives the request to write it in.
   *
   * The last call may never have been made. Either an argument was refused, or one is being read right now, by a getter
   * that calls underfoot. Its words are about to be overwritten, so it must neither write more of them nor be made.
   */
  restart(): Request {
    if (this.#state === "writing") {
      this.#state = "dropped";
      this.#heap = new Heap(new ArrayBuffer(0));
      return new Request(this.#runtime).restart();
    }
    this.#state = "writing";
    this.#at = this.#start;
    return this;
  }

  #checkNotDropped(): void {
    if (this.#state === "dropped") {
      throw new TypeError("a getter of an argument called underfoot: read its value before the call, and pass that");
    }
  }

  /** Gives back the memory that a large request took. */
  shrink(): void {
    this.#state = "idle";
    this.#resize(USUAL_ROOM);
  }

  #resize(room: number): void {
    const start = room < 2 ** 28 ? this.#runtime.run("resize_request", room) : 0;
    this.#heap = this.#runtime.heap;
    if (start === 0) throw new UnderfootError("Limit", `WebAssembly has no memory for ${room * 8} more bytes`);
    this.#at += start - this.#start;
    this.#start = start;
    this.#room = room;
  }

  #reserve(words: number): void {
    this.#checkNotDropped();
    const needed = this.#at - this.#start + words + SLACK;
    if (needed > this.#room) this.#resize(needed);
  }

  /** Makes the call. Its reply must be read before the next one. */
  call(name: string): Reply {
    this.#checkNotDropped();
    this.#state = "idle";
    const address = this.#runtime.run(name, 0);
    this.#heap = this.#runtime.heap;
    const reply = this.#reply.open(this.#heap, address);
    if (reply.flag()) throw new UnderfootError(reply.text() as ErrorKind, reply.text());
    return reply;
  }

  flag(value: boolean): this {
    if (typeof value !== "boolean") refuse("true or false", value);
    this.#heap.numbers[this.#at++] = value ? 1 : 0;
    return this;
  }

  /** Starts an option, and says whether its value must follow. */
  has<T>(value: Maybe<T>): value is T {
    const given = isGiven(value);
    this.#heap.numbers[this.#at++] = given ? 1 : 0;
    return given;
  }

  number(value: number): this {
    if (typeof value !== "number") refuse("a number", value);
    this.#heap.numbers[this.#at++] = value;
    return this;
  }

  /**
   * A frame writes a fraction as `words[next(name, typeof value)] = value`, in a function that sees one kind of object. A
   * fraction that is passed to a function, or read from objects of many shapes, is allocated.
   */
  get words(): Float64Array {
    return this.#heap.numbers;
  }

  /** Gives the address for a field's number, and throws if the field has another type. */
  next(field: string, type: string): number {
    if (type !== "number") throw new TypeError(`expected a number for \`${field}\`, but its type is ${type}`);
    return this.#at++;
  }

  handle(value: bigint): this {
    if (typeof value !== "bigint") refuse("a handle, which is a bigint", value);
    this.#heap.handles[this.#at++] = value;
    return this;
  }

  /** Just so many numbers. */
  numbers(values: ArrayLike<number>, count: number): this {
    if (values?.length !== count) refuse(`${count} numbers`, values);
    this.#checkNotDropped();
    const numbers = this.#heap.numbers;
    // A loop that met both arrays and typed arrays would allocate each number.
    if (ArrayBuffer.isView(values)) {
      numbers.set(values, this.#at);
    } else {
      for (let index = 0; index < count; index++) {
        if (typeof values[index] !== "number") refuse(`${count} numbers`, values[index]);
        numbers[this.#at + index] = values[index];
      }
    }
    this.#at += count;
    return this;
  }

  vector(vector: Vector): this {
    if (typeof vector !== "object" || vector === null) refuse("a vector", vector);
    // An engine's vector has a `length` too, which is a method.
    if (!("x" in vector)) return this.numbers(vector, 3);
    if (typeof vector.x !== "number" || typeof vector.y !== "number" || typeof vector.z !== "number") {
      refuse("a vector", vector);
    }
    const numbers = this.#heap.numbers;
    numbers[this.#at++] = vector.x;
    numbers[this.#at++] = vector.y;
    numbers[this.#at++] = vector.z;
    return this;
  }

  list(values: readonly number[]): this {
    this.#reserve(values.length);
    this.number(values.length);
    for (const value of values) this.number(value);
    return this;
  }

  text(value: string): this {
    if (typeof value !== "string") refuse("a string", value);
    return this.uint8s(encoder.encode(value));
  }

  /** Writes the length in bytes of a typed array's first `most` items, and gives how many they are. */
  #startArray(array: ArrayLike<unknown>, type: ArrayType, most: number): number {
    if (!(array instanceof type)) refuse(`a ${type.name}`, array);
    const length = Math.min(array.length, most);
    this.number(length * type.BYTES_PER_ELEMENT);
    return length;
  }

  /** Makes room for so many bytes, and gives its address. */
  #skip(bytes: number): number {
    const words = Math.ceil(bytes / 8);
    this.#reserve(words);
    this.#at += words;
    return this.#at - words;
  }

  uint8s(array: Uint8Array): this {
    const start = this.number(array.length).#skip(array.length) * 8;
    this.#heap.bytes.set(array, start);
    return this;
  }

  // A view of an array's start would be garbage, and so would the items of a loop that met every type. So each has its own.

  uint16s(array: Uint16Array, most: number): this {
    const length = this.#startArray(array, Uint16Array, most);
    const start = this.#skip(length * 2) * 4;
    const heap = this.#heap.int16s;
    if (length === array.length) heap.set(array, start);
    else for (let index = 0; index < length; index++) heap[start + index] = array[index];
    return this;
  }

  uint32s(array: Uint32Array | Int32Array, most: number): this {
    const length = this.#startArray(array, array instanceof Int32Array ? Int32Array : Uint32Array, most);
    const start = this.#skip(length * 4) * 2;
    const heap = this.#heap.int32s;
    if (length === array.length) heap.set(array, start);
    else for (let index = 0; index < length; index++) heap[start + index] = array[index];
    return this;
  }

  float32s(array: Float32Array, most: number): this {
    const length = this.#startArray(array, Float32Array, most);
    const start = this.#skip(length * 4) * 2;
    const heap = this.#heap.float32s;
    if (length === array.length) heap.set(array, start);
    else for (let index = 0; index < length; index++) heap[start + index] = array[index];
    return this;
  }

  handles(array: BigUint64Array, most: number): this {
    const length = this.#startArray(array, BigUint64Array, most);
    const start = this.#skip(length * 8);
    const heap = this.#heap.handles;
    if (length === array.length) heap.set(array, start);
    else for (let index = 0; index < length; index++) heap[start + index] = array[index];
    return this;
  }

  /** An option for which none undoes something. So a value that is `undefined` by mistake must not count as none. */
  numberOrNull(value: number | null): this {
    if (value === undefined) refuse("a number or null", value);
    return this.maybeNumber(value);
  }

  /** As `numberOrNull`. */
  flagOrNull(value: boolean | null): this {
    if (value === undefined) refuse("true, false or null", value);
    return this.has(value) ? this.flag(value) : this;
  }

  maybeNumber(value: Maybe<number>): this {
    return this.has(value) ? this.number(value) : this;
  }

  maybeHandle(value: Maybe<bigint>): this {
    return this.has(value) ? this.handle(value) : this;
  }

  maybeVector(value: Maybe<Vector>): this {
    return this.has(value) ? this.vector(value) : this;
  }

  maybeText(value: Maybe<string>): this {
    return this.has(value) ? this.text(value) : this;
  }
}

let request: Request | undefined;

function firstRequest(): Request {
  const first = new Request(startedRuntime());
  // WebAssembly has no chance of its own.
  first.restart().number(Math.random()).call("seed_delta_senders");
  return first;
}

/** Starts a call. */
export function startRequest(): Request {
  request = (request ?? firstRequest()).restart();
  return request;
}
