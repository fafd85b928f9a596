export { init } from "./boundary/runtime.js";
export type { ByteSource, Bytes } from "./bytes.js";
export * from "./error.js";
export * from "./ids.js";
export type { List } from "./list.js";

export { Answer, type Blend, type Contact } from "./world/answer.js";
export { Answers, type Blends, type Want } from "./world/answers.js";
export type { Circumstances } from "./world/catalog.js";
export type { Volume } from "./world/edits.js";
export type { Cast, Casts, Hit, Hits } from "./world/hits.js";
export type * from "./world/info.js";
export { Pack, type PackInfo } from "./world/pack.js";
export type { Restored } from "./world/restored.js";
export { World } from "./world/world.js";

export type { Commands } from "./frame/commands.js";
export type {
  Collision,
  CollisionHit,
  FootCast,
  FootContact,
  Strike,
  StrikeCast,
  WheelCast,
  WheelContact,
} from "./frame/contacts.js";
export type * from "./frame/crowd.js";
export type * from "./frame/decals.js";
export type * from "./frame/events.js";
export type * from "./frame/fleet.js";
export { FrameLoop } from "./frame/frame-loop.js";
export type * from "./frame/loops.js";
export type * from "./frame/voices.js";
