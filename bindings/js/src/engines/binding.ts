// Matching the meshes of a glTF scene, as an engine has loaded it, to the colliders that were baked from the same file.

import { UnderfootError } from "../error.js";
import type { Collider, Matrix } from "../ids.js";
import type { World } from "../world/world.js";

/** How far two matrices may differ, relative to their size, and still be one placement. Engines round them differently. */
const TOLERANCE = 1e-4;

/** A node with a mesh. Engines make a mesh of their own for each of its primitives. */
export interface LoadedNode<Mesh> {
  /** By the bake's rule: its own, else its nearest named ancestor's. With neither, the bake takes its mesh's. */
  name: string | undefined;
  matrix: Matrix;
  primitives: { mesh: Mesh; triangleCount: number }[];
}

interface Candidate {
  collider: Collider;
  name: string;
  matrix: Matrix;
}

function isSamePlacement(a: Matrix, b: Matrix): boolean {
  for (let column = 0; column < 16; column += 4) {
    const size = Math.hypot(a[column], a[column + 1], a[column + 2]);
    const gap = Math.hypot(a[column] - b[column], a[column + 1] - b[column + 1], a[column + 2] - b[column + 2]);
    const isPosition = column === 12;
    if (!(gap <= TOLERANCE * (isPosition ? Math.max(size, 1) : size))) return false;
  }
  return true;
}

/** The placed meshes of a world, by their number of triangles. */
function candidatesOf(world: World): Map<number, Set<Candidate>> {
  const candidates = new Map<number, Set<Candidate>>();
  for (const collider of world.colliders()) {
    const info = world.colliderInfo(collider);
    if (info?.kind !== "mesh" || info.isTemplate) continue;
    const alike = candidates.get(info.triangleCount) ?? new Set();
    alike.add({ collider, name: info.nodeName.normalize(), matrix: info.transform });
    candidates.set(info.triangleCount, alike);
  }
  return candidates;
}

function misplaced(name: string, engine: Matrix, baked: Matrix): UnderfootError {
  const mirrored = Array.from(baked, (value, index) => (index % 4 === 0 ? -value : value));
  const advice = isSamePlacement(mirrored, engine)
    ? "One of the two mirrors x. Babylon.js does so unless `useRightHandedSystem` is set, " +
      'and a bake does if its [[scene]] has `axes = ["-x", "y", "z"]`'
    : "Bake it with the `position`, `axes` and `scale` that it has here, and bind it before anything moves";
  return new UnderfootError("InvalidArgument", `no mesh is where it was baked, starting with \`${name}\`. ${advice}.`);
}

/** Which collider each of an engine's meshes is. */
export abstract class Binding<Mesh extends object> {
  /** The meshes with no collider, such as those that the bake ignores. A hit on one is answered by its position alone. */
  readonly unbound: Mesh[] = [];
  readonly #bound = new WeakMap<Mesh, { collider: Collider; firstTriangle: number }>();

  /** @internal */
  constructor(
    readonly world: World,
    nodes: LoadedNode<Mesh>[],
  ) {
    const candidates = candidatesOf(world);
    let anyBound = false;
    let mismatch: UnderfootError | undefined;
    for (const node of nodes) {
      const name = node.name?.normalize();
      const alike = candidates.get(node.primitives.reduce((sum, { triangleCount }) => sum + triangleCount, 0));
      let match: Candidate | undefined;
      for (const candidate of alike ?? []) {
        if (name !== undefined && candidate.name !== name) continue;
        if (isSamePlacement(candidate.matrix, node.matrix)) {
          match = candidate;
          break;
        }
        mismatch ??= misplaced(candidate.name, node.matrix, candidate.matrix);
      }
      if (match) {
        alike?.delete(match);
        this.#bind(node, match.collider);
        anyBound = true;
      } else {
        this.unbound.push(...node.primitives.map(({ mesh }) => mesh));
      }
    }
    if (mismatch && !anyBound) throw mismatch;
  }

  #bind(node: LoadedNode<Mesh>, collider: Collider): void {
    let firstTriangle = 0;
    for (const { mesh, triangleCount } of node.primitives) {
      this.#bound.set(mesh, { collider, firstTriangle });
      firstTriangle += triangleCount;
    }
  }

  colliderOf(mesh: Mesh): Collider | null {
    return this.#bound.get(mesh)?.collider ?? null;
  }

  /** The number that a face of one of the engine's meshes has in its collider. */
  triangleOf(mesh: Mesh, face: number | null | undefined): number | null {
    const bound = this.#bound.get(mesh);
    return bound && typeof face === "number" && face >= 0 ? bound.firstTriangle + face : null;
  }

  /** Moves a mesh's collider to where the mesh is now. It throws if the mesh has none. */
  follow(mesh: Mesh): void {
    const collider = this.colliderOf(mesh);
    if (collider === null) throw new UnderfootError("InvalidArgument", "the mesh is not bound to a collider");
    this.world.setTransform(collider, this.matrixOf(mesh));
  }

  protected abstract matrixOf(mesh: Mesh): Matrix;
}
