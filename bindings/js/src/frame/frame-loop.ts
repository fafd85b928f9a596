import { Made, Owner, writeOwner } from "../boundary/owner.js";
import { startRequest } from "../boundary/request.js";
import { type Bytes, asBytes } from "../bytes.js";
import type { Vehicle, Walker } from "../ids.js";
import { type Restored, readRestored } from "../world/restored.js";
import type { World } from "../world/world.js";
import { Commands } from "./commands.js";
import type { Collision, FootCast, FootContact, Strike, StrikeCast, WheelCast, WheelContact } from "./contacts.js";
import {
  writeCollision,
  writeFoot,
  writeFootCast,
  writeStrike,
  writeStrikeCast,
  writeWheel,
  writeWheelCast,
} from "./contacts.js";
import { Crowd } from "./crowd.js";
import { DecalPool, Marks } from "./decals.js";
import { Fleet } from "./fleet.js";
import { Emitters, Voices } from "./voices.js";

function make(seed: number | bigint): Made {
  return new Made(startRequest().handle(BigInt(seed)).call("frame_new").integer());
}

/**
 * Turns wheels, feet, bullets and collisions into grip, sounds, dust and decals.
 *
 * Each frame, call `begin`, add what touches the level, call `resolve`, and act on `commands`. The same seed and calls give
 * the same results everywhere.
 */
export class FrameLoop extends Owner {
  readonly fleet: Fleet = new Fleet(this);
  readonly crowd: Crowd = new Crowd(this);
  readonly emitters: Emitters = new Emitters(this);
  readonly voices: Voices = new Voices(this);
  readonly decals: DecalPool = new DecalPool(this);
  readonly marks: Marks = new Marks(this);
  readonly commands: Commands = new Commands(this);

  /** An empty loop, all of whose chance comes from a whole number. Open a world first. */
  constructor(seed?: number | bigint);
  /** @internal */
  constructor(made: Made);
  constructor(from: number | bigint | Made = 0) {
    super("frame loop", from instanceof Made ? from : make(from));
  }

  /** A snapshot, in which the same handles work. Contacts that have yet to be resolved are not in it. */
  clone(): FrameLoop {
    return new FrameLoop(new Made(this.request().call("frame_clone").integer()));
  }

  /** Makes it a snapshot of another loop, with no garbage. */
  copyFrom(source: FrameLoop): void {
    writeOwner(this.request(), source).call("frame_copy_from");
  }

  /** Goes back to a snapshot. Run the frames since then again: their commands leave out what the engine has already done. */
  rollBack(snapshot: FrameLoop): void {
    writeOwner(this.request(), snapshot).call("frame_roll_back");
  }

  /** Whether the next frame is one that a rollback undid. */
  get isReplaying(): boolean {
    return this.request().call("frame_is_replaying").flag();
  }

  /** A world's edits and this loop, as bytes. */
  save(world: World): Uint8Array<ArrayBuffer> {
    return writeOwner(this.request(), world).call("frame_save").uint8s();
  }

  /** Restores a world, and replaces this loop with the saved one, whose handles are then valid again. */
  restore(world: World, save: Bytes): Restored {
    return readRestored(writeOwner(this.request(), world).uint8s(asBytes(save)).call("frame_restore"));
  }

  /** Starts a frame, so many seconds after the last, and finds the wheels that are due. */
  begin(seconds: number): void {
    this.request().number(seconds).call("frame_begin");
  }

  /** A wheel that looks for the ground itself, from its hub. It is cast only if it is due, or has travelled far enough. */
  addWheelCast(vehicle: Vehicle, wheel: number, cast: WheelCast): void {
    writeWheelCast(this.request().handle(vehicle).number(wheel), cast).call("frame_add_wheel_cast");
  }

  /** A wheel that your engine has on the ground. */
  addWheel(vehicle: Vehicle, wheel: number, contact: WheelContact): void {
    writeWheel(this.request().handle(vehicle).number(wheel), contact).call("frame_add_wheel");
  }

  /** A foot that has come down, and looks for the ground itself. */
  addFootCast(walker: Walker, foot: number, cast: FootCast): void {
    writeFootCast(this.request().handle(walker).number(foot), cast).call("frame_add_foot_cast");
  }

  /** A foot that your engine has on the ground. */
  addFoot(walker: Walker, foot: number, contact: FootContact): void {
    writeFoot(this.request().handle(walker).number(foot), contact).call("frame_add_foot");
  }

  /** Any other impact that has yet to find what it strikes, such as a bullet. */
  addStrikeCast(cast: StrikeCast): void {
    writeStrikeCast(this.request(), cast).call("frame_add_strike_cast");
  }

  addStrike(strike: Strike): void {
    writeStrike(this.request(), strike).call("frame_add_strike");
  }

  /** Add any number for a pair of bodies, in every frame for as long as they touch. */
  addCollision(collision: Collision): void {
    writeCollision(this.request(), collision).call("frame_add_collision");
  }

  /**
   * Answers all that was added since the last call, and replaces the commands.
   *
   * `wheels` says whose contacts `addWheel` was given. With `"due"`, each is sampled, and a due wheel with none is in the
   * air. With `"all"`, each is sampled when it needs to be, and any wheel with none is in the air.
   */
  resolve(world: World, wheels: "due" | "all" = "due"): void {
    if (wheels !== "due" && wheels !== "all") throw new RangeError('`wheels` is "due" or "all"');
    writeOwner(this.request(), world)
      .flag(wheels === "all")
      .call("frame_resolve");
  }
}
