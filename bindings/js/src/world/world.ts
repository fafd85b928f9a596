import { Made, writeOwner } from "../boundary/owner.js";
import { startRequest } from "../boundary/request.js";
import { type ByteSource, type Bytes, asBytes } from "../bytes.js";
import type { PackId, Triple, Vector } from "../ids.js";
import { Answer } from "./answer.js";
import { Answers } from "./answers.js";
import { Edits } from "./edits.js";
import {
  type Cast,
  type Casts,
  type Hit,
  type Hits,
  countOf,
  writeCast,
  writeCasts,
  writeHit,
  writeHits,
} from "./hits.js";
import type { Explanation } from "./info.js";
import { Pack, type PackInfo } from "./pack.js";
import { type Restored, readRestored } from "./restored.js";

/** One or more packs, and the edits over them: all that is needed to answer a hit. */
export class World extends Edits {
  /** Starts underfoot if need be, and makes a world of the pack that `underfoot bake` wrote. */
  static async open(source: ByteSource): Promise<World> {
    const pack = await Pack.open(source);
    const world = new World(pack);
    pack.free();
    return world;
  }

  constructor(pack: Pack);
  /** @internal */
  constructor(made: Made);
  constructor(from: Pack | Made) {
    super(
      "world",
      from instanceof Made ? from : new Made(writeOwner(startRequest(), from).call("world_new").integer()),
    );
  }

  /** A cheap snapshot. Edits to either leave the other as it is. */
  clone(): World {
    return new World(new Made(this.request().call("world_clone").integer()));
  }

  /** Makes it a snapshot of another world, with no garbage: to keep one in each frame, or to go back to one. */
  copyFrom(source: World): void {
    writeOwner(this.request(), source).call("world_copy_from");
    this.shareRules(source);
  }

  /** All its edits, as bytes. Its packs and its origin are not in them. */
  save(): Uint8Array<ArrayBuffer> {
    return this.request().call("world_save").uint8s();
  }

  /** Replaces all its edits with those of a save, even if the level has been baked again. An error changes nothing. */
  restore(save: Bytes): Restored {
    return readRestored(this.request().uint8s(asBytes(save)).call("world_restore"));
  }

  /** The changes since a snapshot of it, as bytes for `applyDelta`. */
  deltaSince(earlier: World): Uint8Array<ArrayBuffer> {
    return writeOwner(this.request(), earlier).call("world_delta_since").uint8s();
  }

  /** An error changes nothing. Ignore one of the kind `Stale`, and ask the sender for a save after `OutOfStep`. */
  applyDelta(delta: Bytes): Restored {
    return readRestored(this.request().uint8s(asBytes(delta)).call("world_apply_delta"));
  }

  /** Answers a batch of hits. A bad hit is no error: its source is `invalid`. */
  resolve(hits: Hits, into = new Answers(countOf(hits))): Answers {
    into.checkRoom(countOf(hits));
    return into.read(writeHits(this.request(), hits).number(into.wantBits).call("world_resolve"));
  }

  /** Answers a batch of casts, and fills the columns of their contacts too. */
  cast(casts: Casts, into = new Answers(countOf(casts))): Answers {
    into.checkRoom(countOf(casts));
    return into.read(writeCasts(this.request(), casts).number(into.wantBits).call("world_cast"));
  }

  /** Answers all that each cast passes through, nearest first. Each has `most` rows, and the spare ones are misses. */
  castThrough(casts: Casts, most: number, into = new Answers(countOf(casts) * most)): Answers {
    into.checkRoom(countOf(casts) * most);
    return into.read(writeCasts(this.request(), casts).number(most).number(into.wantBits).call("world_cast_through"));
  }

  /** Answers one hit, exactly as a batch would. */
  answer(hit: Hit, into = new Answer()): Answer {
    return into.read(writeHit(this.request(), hit, "answerCast").call("world_answer"));
  }

  answerBlended(hit: Hit, into = new Answer()): Answer {
    return into.read(writeHit(this.request(), hit, "answerCastBlended").call("world_answer_blended"));
  }

  /** Answers one cast, exactly as a batch would. */
  answerCast(cast: Cast, into = new Answer()): Answer {
    return into.read(writeCast(this.request(), cast, "answer").call("world_answer_cast"));
  }

  answerCastBlended(cast: Cast, into = new Answer()): Answer {
    return into.read(writeCast(this.request(), cast, "answerBlended").call("world_answer_cast_blended"));
  }

  /** Tells how a hit comes by its answer, for debug views. */
  explain(hit: Hit): Explanation {
    return writeHit(this.request(), hit, "explainCast").call("world_explain").value();
  }

  explainCast(cast: Cast): Explanation {
    return writeCast(this.request(), cast, "explain").call("world_explain_cast").value();
  }

  /** 1 for y, 2 for z. */
  get upAxis(): number {
    return this.request().call("world_up_axis").integer();
  }

  get unitsPerMetre(): number {
    return this.request().call("world_units_per_metre").number();
  }

  /** How far down a cast with no vector goes. */
  get reach(): number {
    return this.request().call("world_reach").number();
  }

  /** The point of the level that every position, given or got, is relative to. It starts at zero. */
  get origin(): Triple {
    return this.request().call("world_origin").triple();
  }

  /** Moves the origin, to keep the positions of a large level small, since they have single precision. */
  setOrigin(origin: Vector): void {
    this.request().vector(origin).call("world_set_origin");
  }

  /** It changes with each edit, and so tells when an answer that you have kept may be out of date. */
  get revision(): bigint {
    return this.request().call("world_revision").handle();
  }

  /** The loaded packs, oldest first. */
  packs(): (PackInfo & { id: PackId })[] {
    const packs = this.request().call("world_packs").value<[PackId, PackInfo][]>();
    return packs.map(([id, info]) => ({ id, ...info }));
  }

  /** Adds a pack, such as a streamed tile. The notices list what it defines otherwise than an older pack, which holds. */
  load(pack: Pack): { id: PackId; notices: string[] } {
    this.forgetRules();
    return writeOwner(this.request(), pack).call("world_load").value();
  }

  /** Removes a pack, with its colliders and their edits. */
  unload(id: PackId): void {
    this.forgetRules();
    this.request().number(id).call("world_unload");
  }

  /** Swaps a pack for a new bake of it. Handles and edits carry over by name, and the notices list what could not. */
  reload(id: PackId, pack: Pack): string[] {
    this.forgetRules();
    return writeOwner(this.request().number(id), pack).call("world_reload").value();
  }
}
