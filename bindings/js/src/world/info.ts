// What a world tells of its rules, its colliders and its answers. Each call makes these objects afresh.

import type { AssetId, Collider, ConditionId, EffectId, ImpactId, PackId, Source, SurfaceId, Triple } from "../ids.js";

/** Your own values, inherited ones included. */
export type Properties = Readonly<Record<string, number | readonly number[] | boolean | string | undefined>>;

export interface SurfaceInfo {
  name: string;
  parent: SurfaceId | null;
  /** Before any impact's grip. */
  friction: number;
  rollingResistance: number;
  takesFootprints: boolean;
  isSilent: boolean;
  /** As a medium, the depth from which the ground under it has no effect. */
  muffles: number | null;
  /** Red, green and blue, from 0 to 255. */
  color: Triple | null;
  properties: Properties;
}

/** A field of an effect is `null` if it is unset, so that a default may fill it in, and `false` if it is turned off. */
export type Setting<T> = T | null | false;

export interface EffectInfo {
  name: string;
  parent: EffectId | null;
  /** For a variant, the effect whose place it takes. */
  variantOf: EffectId | null;
  sounds: Setting<AssetId[]>;
  volume: Setting<[least: number, greatest: number]>;
  pitch: Setting<[least: number, greatest: number]>;
  minSoundFrames: Setting<number>;
  dust: Setting<{ asset: AssetId; count: number }>;
  spawn: Setting<{ asset: AssetId; probability: number }[]>;
  track: Setting<AssetId>;
  decal: Setting<AssetId>;
  state: Setting<AssetId>;
  properties: Properties;
}

export interface ColliderInfo {
  name: string;
  /** Its node's name, without the prefix, path or number that make its own name unique. */
  nodeName: string;
  kind: "mesh" | "terrain" | "plain";
  pack: PackId | null;
  /** Whether a cast, or a hit with no collider, can find it. */
  isSolid: boolean;
  isOverlay: boolean;
  isHidden: boolean;
  isProxy: boolean;
  isTemplate: boolean;
  /** If it is the top of a medium, how far that reaches under it. */
  mediumReach: number | null;
  tag: SurfaceId | null;
  /** From its mesh's coordinates to the world's, column after column. */
  transform: number[];
  bounds: [lowest: Triple, highest: Triple] | null;
  triangleCount: number;
  materials: string[];
  /** Along the world's axes, before it is turned. */
  terrainSize: Triple | null;
  terrainSamples: [columns: number, rows: number] | null;
}

/** A line of the configuration, as in `surfaces.toml:12`. */
export type ConfigLine = string;

export interface VariantStep {
  variant: EffectId;
  /** The keys of its `when` that do not hold. */
  failed: string[];
  line: ConfigLine | null;
}

/** How a hit comes by its answer. The reasons are English for people to read, and their wording may change. */
export interface Explanation {
  /** How the collider and the triangle were settled. */
  finding: string;
  findingReason: string;
  /** The collider that answers for the proxy that was hit. */
  target: Collider | null;
  triangle: number | null;
  /** How far the position is from that triangle. */
  distance: number | null;
  material: string | null;
  texture: string | null;
  uv: [number, number] | null;
  /** The layers that have weight there, from the winner down. */
  layers: {
    index: number;
    weight: number;
    surface: SurfaceId | null;
    texture: string | null;
    line: ConfigLine | null;
  }[];
  /** Each source that was tried, in order. The last one decided. */
  sources: { source: Source; surface: SurfaceId | null; reason: string; line: ConfigLine | null }[];
  /** The condition that applies unless the hit is sheltered, and the surface that it gives. */
  condition: ConditionId | null;
  conditionLine: ConfigLine | null;
  conditionSurface: SurfaceId | null;
  sheltered: boolean;
  roof: Collider | null;
  mediumReason: string;
  mediumLine: ConfigLine | null;
  muffled: boolean;
  impact: ImpactId | null;
  /** Each `on` entry that was looked for, in order. */
  effectSearch: {
    surface: SurfaceId;
    impact: ImpactId;
    found: boolean;
    effect: EffectId | null;
    line: ConfigLine | null;
  }[];
  variants: VariantStep[];
  mediumVariants: VariantStep[];
  decalsReason: string;
}
