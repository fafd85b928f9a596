// For Babylon.js. Its loader mirrors x in a left-handed scene, which is the default, so such a level is baked with
// `axes = ["-x", "y", "z"]`. With `scene.useRightHandedSystem`, it is baked as it is.

import type {
  AbstractMesh,
  IPhysicsCollisionEvent,
  Node,
  PhysicsBody,
  PhysicsMaterial,
  PickingInfo,
} from "@babylonjs/core";
import type { ImpactId, Matrix } from "../ids.js";
import { Answer } from "../world/answer.js";
import type { Hit } from "../world/hits.js";
import type { World } from "../world/world.js";
import { Binding, type LoadedNode } from "./binding.js";

/** `PhysicsMaterialCombineMode.MULTIPLY`, which Havok prefers to any mode that the other body has. */
const MULTIPLY = 4;
/** `PhysicsMaterial.friction` where none is given. */
const DEFAULT_FRICTION = 0.5;

/** The loader calls a node with no name `node7`, and puts all under `__root__`. */
function nameOf(node: Node | null): string | undefined {
  if (!node || node.name === "__root__") return undefined;
  return /^node\d+$/.test(node.name) ? nameOf(node.parent) : node.name;
}

function nodesOf(meshes: readonly AbstractMesh[]): LoadedNode<AbstractMesh>[] {
  const nodes = new Map<Node, LoadedNode<AbstractMesh>>();
  for (const mesh of meshes) {
    if (mesh.getTotalVertices() === 0) continue;
    // A node of several primitives has a child for each, named after it.
    const owner = mesh.parent && mesh.name.startsWith(`${mesh.parent.name}_primitive`) ? mesh.parent : mesh;
    const node = nodes.get(owner) ?? {
      name: nameOf(owner),
      matrix: mesh.computeWorldMatrix(true).asArray(),
      primitives: [],
    };
    // One collider cannot stand for many instances, so no count fits those.
    const corners = mesh.hasThinInstances ? NaN : mesh.getTotalIndices() || mesh.getTotalVertices();
    node.primitives.push({ mesh, triangleCount: corners / 3 });
    nodes.set(owner, node);
  }
  return [...nodes.values()];
}

/** A loaded glTF scene, bound to the colliders that were baked from it. Make it before anything in the scene moves. */
export class BabylonLevel extends Binding<AbstractMesh> {
  /** Its meshes and their ancestors, any of which may carry a body. */
  readonly #nodes = new WeakSet<Node>();

  /** `loaded` is what `ImportMeshAsync` or `LoadAssetContainerAsync` gives. */
  constructor(world: World, loaded: { meshes: readonly AbstractMesh[] }) {
    super(world, nodesOf(loaded.meshes));
    for (const mesh of loaded.meshes) {
      for (let node: Node | null = mesh; node; node = node.parent) this.#nodes.add(node);
    }
  }

  /** The hit for what a pick has found, if anything. Give one of your own to fill, and it keeps its impact and strength. */
  hit(pick: PickingInfo, into?: Hit): Hit | null {
    if (!pick.pickedMesh || !pick.pickedPoint) return null;
    into ??= { position: pick.pickedPoint };
    into.position = pick.pickedPoint;
    into.collider = this.colliderOf(pick.pickedMesh);
    into.triangle = this.triangleOf(pick.pickedMesh, pick.faceId);
    return into;
  }

  /**
   * Gives a body the friction of the surface that it touches, and returns a function that ends that.
   *
   * Havok on the web lets no contact be changed. So after each step, this sets the material of the body's shape, which no
   * other body should share. Against anything outside the level, the body has its own material.
   */
  applyFriction(body: PhysicsBody, impact?: ImpactId): () => void {
    const shape = body.shape;
    if (!shape) throw new TypeError("the body has no shape");
    const own = { ...shape.material };
    const material: PhysicsMaterial = { ...own, frictionCombine: MULTIPLY };
    const hit: Hit = { position: [0, 0, 0], collider: null, impact };
    const answer = new Answer();
    let applied: number | null = null;

    /** What the body needs, so that its product with the other's is the surface's friction. */
    const frictionAgainst = (other: PhysicsBody, event: IPhysicsCollisionEvent): number | null => {
      const theirs = other.shape?.material.friction ?? DEFAULT_FRICTION;
      if (!event.point || theirs === 0 || !this.#nodes.has(other.transformNode)) return null;
      hit.collider = this.colliderOf(other.transformNode as AbstractMesh);
      hit.position = event.point;
      return this.world.answer(hit, answer).friction / theirs;
    };

    body.setCollisionCallbackEnabled(true);
    const observer = body.getCollisionObservable().add((event) => {
      const friction = frictionAgainst(event.collider === body ? event.collidedAgainst : event.collider, event);
      if (friction === applied) return;
      applied = friction;
      material.friction = material.staticFriction = friction ?? undefined;
      shape.material = friction === null ? own : material;
    });
    return () => {
      observer.remove();
      shape.material = own;
    };
  }

  protected matrixOf(mesh: AbstractMesh): Matrix {
    return mesh.computeWorldMatrix(true).asArray();
  }
}
