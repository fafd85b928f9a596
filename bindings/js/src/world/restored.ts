import type { Reply } from "../boundary/reply.js";
import type { Collider } from "../ids.js";

/** What came of restoring a save or applying a delta. */
export interface Restored {
  /** What the save names that no longer exists. */
  notices: string[];
  /** This world's handle for each that the sender had, of the colliders that were added or edited. */
  colliders: Map<Collider, Collider>;
}

export function readRestored(reply: Reply): Restored {
  return { notices: reply.value(), colliders: new Map(reply.value<[Collider, Collider][]>()) };
}
