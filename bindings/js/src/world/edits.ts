import type { Collider, ConditionId, EffectId, ImpactId, Matrix, PatchId, SurfaceId, Vector } from "../ids.js";
import { Catalog } from "./catalog.js";

/** A sphere or a box that gives its surface to whatever is in it. */
export type Volume = {
  surface: SurfaceId;
  center: Vector;
  /** Makes it a medium, such as a flood, which adds to the ground's answer instead of replacing it. */
  medium?: boolean;
  /** Makes it apply only where the surface would otherwise be one of these. */
  replaces?: readonly SurfaceId[];
} & (
  | { radius: number; size?: undefined; rotation?: undefined }
  | { radius?: undefined; size: Vector; /** A quaternion: x, y, z, w. */ rotation?: ArrayLike<number> }
);

/** The calls of a `World` that edit it. An edit shows in the very next query, and `null` brings back what was baked. */
export abstract class Edits extends Catalog {
  /** Overrides a collider's surface everywhere on it. */
  setSurface(collider: Collider, surface: SurfaceId | null): void {
    this.request().handle(collider).numberOrNull(surface).call("world_set_surface");
  }

  /** Overrides the surface of one collider's materials that match a pattern. */
  setMaterialSurface(collider: Collider, pattern: string, surface: SurfaceId | null): void {
    this.request().handle(collider).text(pattern).numberOrNull(surface).call("world_set_material_surface");
  }

  setDecals(collider: Collider, allowed: boolean | null): void {
    this.request().handle(collider).flagOrNull(allowed).call("world_set_decals");
  }

  /** Hides a collider from searches and casts. It still answers hits that name it. */
  setHidden(collider: Collider, hidden: boolean | null): void {
    this.request().handle(collider).flagOrNull(hidden).call("world_set_hidden");
  }

  /** Moves a mesh. The matrix replaces the baked one. */
  setTransform(collider: Collider, matrix: Matrix): void {
    this.request().handle(collider).numbers(matrix, 16).call("world_set_transform");
  }

  /** Adds an instance of a baked mesh or template. */
  spawn(original: Collider, matrix: Matrix): Collider {
    return this.request().handle(original).numbers(matrix, 16).call("world_spawn").handle();
  }

  /** Adds a collider with no geometry, for something that only the engine has. See `classify`. */
  addCollider(name: string, surface: SurfaceId | null): Collider {
    return this.request().text(name).numberOrNull(surface).call("world_add_collider").handle();
  }

  removeCollider(collider: Collider): void {
    this.request().handle(collider).call("world_remove_collider");
  }

  /** Binds the materials that match a pattern, and gives how many do. `null` unbinds them, so that their texture decides. */
  bindMaterial(pattern: string, surface: SurfaceId | null): number {
    return this.request().text(pattern).numberOrNull(surface).call("world_bind_material").integer();
  }

  /** Binds or unbinds textures, as `bindMaterial` does materials. */
  bindTexture(pattern: string, surface: SurfaceId | null): number {
    return this.request().text(pattern).numberOrNull(surface).call("world_bind_texture").integer();
  }

  resetBindings(): void {
    this.request().call("world_reset_bindings");
  }

  /** Sets a surface's friction, and that of the surfaces that inherit it. */
  setFriction(surface: SurfaceId, friction: number | null): void {
    this.request().number(surface).numberOrNull(friction).call("world_set_friction");
  }

  setGrip(surface: SurfaceId, impact: ImpactId, grip: number | null): void {
    this.request().number(surface).number(impact).numberOrNull(grip).call("world_set_grip");
  }

  /** Sets a surface's effect for an impact. Here `null` is no effect, and `resetEffect` brings back what was baked. */
  setEffect(surface: SurfaceId, impact: ImpactId, effect: EffectId | null): void {
    this.request().number(surface).number(impact).numberOrNull(effect).call("world_set_effect");
  }

  resetEffect(surface: SurfaceId, impact: ImpactId): void {
    this.request().number(surface).number(impact).call("world_reset_effect");
  }

  conditionAmount(condition: ConditionId): number {
    return this.request().number(condition).call("world_condition_amount").number();
  }

  /** Turns a condition wholly on or off. */
  setCondition(condition: ConditionId, on: boolean): void {
    // A flag is written as 1 or 0, which is the amount.
    this.request().number(condition).flag(on).call("world_set_condition_amount");
  }

  /** From 0, off, to 1. Frictions and blends move evenly with it, and surfaces are swapped from 0.5. */
  setConditionAmount(condition: ConditionId, amount: number): void {
    this.request().number(condition).number(amount).call("world_set_condition_amount");
  }

  /** Where volumes overlap, the newest wins. */
  addVolume(volume: Volume): PatchId {
    const request = this.request().number(volume.surface).vector(volume.center);
    request.maybeNumber(volume.radius).maybeVector(volume.size);
    if (request.has(volume.rotation)) request.numbers(volume.rotation, 4);
    request.flag(volume.medium ?? false);
    if (request.has(volume.replaces)) request.list(volume.replaces);
    return request.call("world_add_volume").handle();
  }

  /** Paints a disc on a terrain, over its layers and under its trees and overlays. */
  paint(terrain: Collider, center: Vector, radius: number, surface: SurfaceId): PatchId {
    return this.request().handle(terrain).vector(center).number(radius).number(surface).call("world_paint").handle();
  }

  removePatch(patch: PatchId): void {
    this.request().handle(patch).call("world_remove_patch");
  }
}
