import { Owner } from "../boundary/owner.js";
import type { Request } from "../boundary/request.js";
import type { AssetId, Collider, ConditionId, EffectId, ImpactId, PackId, SurfaceId, Triple, Vector } from "../ids.js";
import type { Manner } from "./hits.js";
import type { ColliderInfo, EffectInfo, Properties, SurfaceInfo } from "./info.js";

/** What chooses among an effect's variants. An `Answer` has the last three. */
export interface Circumstances extends Manner {
  medium?: SurfaceId | null;
  depth?: number;
  sheltered?: boolean;
}

function writeCircumstances(request: Request, given: Circumstances): Request {
  request.maybeNumber(given.impact).maybeNumber(given.strength).maybeNumber(given.with);
  request.maybeNumber(given.medium).maybeNumber(given.depth);
  return request.flag(given.sheltered ?? false);
}

function frozen<T>(value: T): T {
  if (typeof value === "object" && value !== null) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

/** The calls of a `World` that look names up, and tell what ids and handles stand for. An unknown name or id throws. */
export abstract class Catalog extends Owner {
  /** Names and properties, by call and id, so that a frame can read them with no garbage. */
  #remembered = new Map<string, Map<number, unknown>>();

  #remember<T>(call: string, id: number): T {
    this.liveNumber();
    let results = this.#remembered.get(call);
    if (!results) this.#remembered.set(call, (results = new Map()));
    if (!results.has(id)) results.set(id, frozen(this.request().number(id).call(call).value()));
    return results.get(id) as T;
  }

  /** @internal For when the packs have changed. */
  forgetRules(): void {
    this.#remembered = new Map();
  }

  /** @internal For when it has another world's packs. */
  shareRules(other: Catalog): void {
    this.#remembered = other.#remembered;
  }

  surface(name: string): SurfaceId {
    return this.request().text(name).call("world_surface").integer();
  }

  impact(name: string): ImpactId {
    return this.request().text(name).call("world_impact").integer();
  }

  /** One that is written inline is named `surface.impact`, and a variant `effect/variant`. */
  effect(name: string): EffectId {
    return this.request().text(name).call("world_effect").integer();
  }

  condition(name: string): ConditionId {
    return this.request().text(name).call("world_condition").integer();
  }

  asset(name: string): AssetId {
    return this.request().text(name).call("world_asset").integer();
  }

  /** The collider with this name, in any pack or in one. Look it up once, and keep the handle. */
  collider(name: string, pack?: PackId): Collider {
    return this.request().text(name).maybeNumber(pack).call("world_collider").handle();
  }

  /** Of the colliders whose node has this name, the one at a position: the node's own, or any point on it. */
  colliderNear(node: string, position: Vector): Collider {
    return this.request().text(node).vector(position).call("world_collider_near").handle();
  }

  surfaces(): SurfaceId[] {
    return this.request().call("world_surfaces").value();
  }

  impacts(): ImpactId[] {
    return this.request().call("world_impacts").value();
  }

  effects(): EffectId[] {
    return this.request().call("world_effects").value();
  }

  conditions(): ConditionId[] {
    return this.request().call("world_conditions").value();
  }

  assets(): AssetId[] {
    return this.request().call("world_assets").value();
  }

  colliders(): Collider[] {
    return this.request().call("world_colliders").value();
  }

  surfaceName(surface: SurfaceId): string {
    return this.#remember("world_surface_name", surface);
  }

  impactName(impact: ImpactId): string {
    return this.#remember("world_impact_name", impact);
  }

  effectName(effect: EffectId): string {
    return this.#remember("world_effect_name", effect);
  }

  conditionName(condition: ConditionId): string {
    return this.#remember("world_condition_name", condition);
  }

  assetName(asset: AssetId): string {
    return this.#remember("world_asset_name", asset);
  }

  surfaceProperties(surface: SurfaceId): Properties {
    return this.#remember("world_surface_properties", surface);
  }

  impactProperties(impact: ImpactId): Properties {
    return this.#remember("world_impact_properties", impact);
  }

  effectProperties(effect: EffectId): Properties {
    return this.#remember("world_effect_properties", effect);
  }

  /** The surface where nothing matches. */
  get fallbackSurface(): SurfaceId {
    return this.request().call("world_fallback_surface").integer();
  }

  /** The impact that a hit without one takes. */
  get fallbackImpact(): ImpactId | null {
    return this.request().call("world_fallback_impact").maybeInteger();
  }

  /** A surface's friction, times its grip for an impact. */
  friction(surface: SurfaceId, impact?: ImpactId | null): number {
    return this.request().number(surface).maybeNumber(impact).call("world_friction").number();
  }

  /** The effect that a hit on a surface would have, with no search. */
  effectIn(surface: SurfaceId, circumstances: Circumstances): EffectId | null {
    return writeCircumstances(this.request().number(surface), circumstances).call("world_effect_in").maybeInteger();
  }

  mediumEffectIn(circumstances: Circumstances): EffectId | null {
    return writeCircumstances(this.request(), circumstances).call("world_medium_effect_in").maybeInteger();
  }

  /** The surface of something that was never baked, by the packs' own rules. */
  classify(names: { tag?: string; material?: string; texture?: string }): SurfaceId | null {
    const request = this.request().maybeText(names.tag).maybeText(names.material).maybeText(names.texture);
    return request.call("world_classify").maybeInteger();
  }

  surfaceInfo(surface: SurfaceId): SurfaceInfo {
    return this.request().number(surface).call("world_surface_info").value();
  }

  effectInfo(effect: EffectId): EffectInfo {
    return this.request().number(effect).call("world_effect_info").value();
  }

  /** All about a collider, unless its handle is stale. */
  colliderInfo(collider: Collider): ColliderInfo | null {
    return this.request().handle(collider).call("world_collider_info").value();
  }

  /** Nine numbers for each triangle, in the mesh's own coordinates. A face that `ignore_materials` leaves out has NaN. */
  triangles(mesh: Collider): Float32Array {
    return this.request().handle(mesh).call("world_triangles").float32s();
  }

  /** An even grid of points from edge to edge, row after row. In a hole they are where the ground would be. */
  terrainPoints(terrain: Collider, columns: number, rows: number): Float32Array {
    return this.request().handle(terrain).number(columns).number(rows).call("world_terrain_points").float32s();
  }

  /** The point of a terrain that is over or under a position, or at its nearest edge. There is none in a hole. */
  ground(terrain: Collider, position: Vector): Triple | null {
    return this.request().handle(terrain).vector(position).call("world_ground").value();
  }
}
