// The answers to a batch.

import type { Column, Reply } from "../boundary/reply.js";

/** In the order of their bits in a request. */
const WANTS = ["sources", "colliders", "effects", "decals", "frictions", "media", "sheltered", "blends"] as const;
/** `frictions` brings `rollingResistances`, and `media` brings `depths` and `mediumEffects`. */
export type Want = (typeof WANTS)[number];

const ALL_BUT_BLENDS = WANTS.filter((want) => want !== "blends");

interface ArrayType<T> {
  new (buffer: ArrayBuffer, start: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

export interface Blends {
  /** Four a row, heaviest first. */
  readonly surfaces: Uint16Array;
  /** Four a row. */
  readonly weights: Float32Array;
  readonly frictions: Float32Array;
  readonly rollingResistances: Float32Array;
}

/**
 * A typed array for each field of an `Answer` and its `Contact`, with a row for each hit. Rows from `length` on mean
 * nothing.
 *
 * The arrays are ordinary ones, outside the WebAssembly memory. So you may keep them, and only a batch that is given this
 * object changes them.
 */
export class Answers {
  /** The most rows that it holds. */
  readonly capacity: number;
  /** How many rows the last batch filled. */
  length = 0;

  readonly surfaces: Uint16Array;
  /** Indices into `SOURCES`. */
  readonly sources: Uint8Array;
  /** 0 is none. */
  readonly colliders: BigUint64Array;
  /** 0 is none. */
  readonly effects: Uint32Array;
  /** 1 where a decal may be left. */
  readonly decals: Uint8Array;
  readonly frictions: Float32Array;
  readonly rollingResistances: Float32Array;
  /** `NO_SURFACE` is none. */
  readonly media: Uint16Array;
  readonly depths: Float32Array;
  /** 0 is none. */
  readonly mediumEffects: Uint32Array;
  readonly sheltered: Uint8Array;
  readonly blends: Blends;

  /** Three numbers a row. Only casts fill this column and those after it. */
  readonly points: Float32Array;
  /** Three numbers a row. */
  readonly normals: Float32Array;
  /** A miss has Infinity. */
  readonly distances: Float32Array;
  /** `NO_TRIANGLE` is none. */
  readonly triangles: Uint32Array;
  readonly fronts: Uint8Array;

  /** @internal */
  readonly wantBits: number = 0;
  /** In a reply's order. */
  readonly #columns: Column[] = [];

  /** Room for so many rows. Columns that you do not want are empty, and cost nothing. By default that is only `blends`. */
  constructor(capacity: number, want: readonly Want[] = ALL_BUT_BLENDS) {
    if (!Number.isInteger(capacity) || capacity < 0) throw new RangeError(`${capacity} is no number of rows`);
    this.capacity = capacity;
    for (const name of want) {
      if (!WANTS.includes(name)) throw new RangeError(`\`${name}\` is not one of ${WANTS.join(", ")}`);
      this.wantBits |= 1 << WANTS.indexOf(name);
    }

    const rows = (name: Want) => (want.includes(name) ? capacity : 0);
    this.surfaces = this.#column(Uint16Array, capacity);
    this.sources = this.#column(Uint8Array, rows("sources"));
    this.colliders = this.#column(BigUint64Array, rows("colliders"));
    this.effects = this.#column(Uint32Array, rows("effects"));
    this.decals = this.#column(Uint8Array, rows("decals"));
    this.frictions = this.#column(Float32Array, rows("frictions"));
    this.rollingResistances = this.#column(Float32Array, rows("frictions"));
    this.media = this.#column(Uint16Array, rows("media"));
    this.depths = this.#column(Float32Array, rows("media"));
    this.mediumEffects = this.#column(Uint32Array, rows("media"));
    this.sheltered = this.#column(Uint8Array, rows("sheltered"));
    this.blends = {
      surfaces: this.#column(Uint16Array, 4 * rows("blends")),
      weights: this.#column(Float32Array, 4 * rows("blends")),
      frictions: this.#column(Float32Array, rows("blends")),
      rollingResistances: this.#column(Float32Array, rows("blends")),
    };
    this.points = this.#column(Float32Array, 3 * capacity);
    this.normals = this.#column(Float32Array, 3 * capacity);
    this.distances = this.#column(Float32Array, capacity);
    this.triangles = this.#column(Uint32Array, capacity);
    this.fronts = this.#column(Uint8Array, capacity);
  }

  #column<T>(type: ArrayType<T>, length: number): T {
    const memory = new Int32Array(Math.ceil((length * type.BYTES_PER_ELEMENT) / 4));
    this.#columns.push({ memory, view: undefined });
    return new type(memory.buffer, 0, length);
  }

  /** @internal */
  checkRoom(rows: number): void {
    if (rows > this.capacity) throw new RangeError(`the answers have room for ${this.capacity} rows, not ${rows}`);
  }

  /** @internal */
  read(reply: Reply): this {
    this.length = reply.integer();
    for (let index = 0; index < this.#columns.length; index++) reply.copyInto(this.#columns[index]);
    return this;
  }
}
