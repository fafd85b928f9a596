import { Made, Owner } from "../boundary/owner.js";
import { startRequest } from "../boundary/request.js";
import { init } from "../boundary/runtime.js";
import { type ByteSource, type Bytes, asBytes, nameOf, readBytes } from "../bytes.js";
import { UnderfootError } from "../error.js";
import type { Triple } from "../ids.js";

export interface PackInfo {
  /** The version of the format that it was written in. */
  readonly formatVersion: number;
  /** Without geometry, casts and hits that need a search are invalid. */
  readonly hasGeometry: boolean;
  /** A round point near the middle of the level. Positions are most precise in a world that has it as its origin. */
  readonly origin: Triple;
}

function open(bytes: Uint8Array): Made {
  try {
    return new Made(startRequest().uint8s(bytes).call("pack_open").integer());
  } finally {
    startRequest().shrink();
  }
}

/** A baked level, checked against its checksums. Worlds share it, and go on working after it is freed. */
export class Pack extends Owner implements PackInfo {
  readonly formatVersion: number;
  readonly hasGeometry: boolean;
  readonly origin: Triple;

  /** Starts underfoot if need be, and reads a pack that `underfoot bake` wrote. */
  static async open(source: ByteSource): Promise<Pack> {
    const [bytes] = await Promise.all([readBytes(source), init()]);
    try {
      return new Pack(bytes);
    } catch (error) {
      const name = nameOf(source);
      if (name && error instanceof UnderfootError) throw new UnderfootError(error.kind, `${name}: ${error.message}`);
      throw error;
    }
  }

  /** Copies a pack's bytes, once underfoot has started. */
  constructor(bytes: Bytes) {
    super("pack", open(asBytes(bytes)));
    const info = this.request().call("pack_info").value<PackInfo>();
    this.formatVersion = info.formatVersion;
    this.hasGeometry = info.hasGeometry;
    this.origin = info.origin;
  }
}
