import type { Reply } from "./boundary/reply.js";

/** An object that is filled again and again. */
export interface Reusable {
  /** @internal */
  read(reply: Reply): void;
}

/**
 * The result of a call that a frame makes. The next such call reuses both the list and its items, so copy what you keep.
 * Looping with `length` and `at` makes no garbage. `for … of` may make a little.
 */
export class List<Item extends Reusable> {
  readonly #items: Item[] = [];
  readonly #type: new () => Item;
  #length = 0;

  /** @internal */
  constructor(type: new () => Item) {
    this.#type = type;
  }

  get length(): number {
    return this.#length;
  }

  /** The item at an index from 0. It throws if there is none. */
  at(index: number): Item {
    const item = index < this.#length ? this.#items[index] : undefined;
    if (item === undefined) throw new RangeError(`a list of ${this.#length} has no item ${index}`);
    return item;
  }

  *[Symbol.iterator](): Generator<Item, void> {
    for (let index = 0; index < this.#length; index++) yield this.#items[index];
  }

  /** @internal */
  read(reply: Reply): this {
    this.#length = reply.integer();
    while (this.#items.length < this.#length) this.#items.push(new this.#type());
    for (let index = 0; index < this.#length; index++) this.#items[index].read(reply);
    return this;
  }
}

/** A vector to be filled. NaN makes engines store its numbers unboxed from the start. */
export function unsetTriple(): [number, number, number] {
  return [NaN, NaN, NaN];
}
