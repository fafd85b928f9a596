// For three.js. It has glTF's axes, so a level is baked as it is.

import type { InstancedMesh, Intersection, Mesh, Object3D } from "three";
import type { Matrix } from "../ids.js";
import type { Hit } from "../world/hits.js";
import type { World } from "../world/world.js";
import { Binding, type LoadedNode } from "./binding.js";

/** What `GLTFLoader` gives. */
export interface LoadedGltf {
  scene: Object3D;
  parser: { associations: ReadonlyMap<object, { nodes?: number } | undefined> };
}

/** The loader changes `name`, to make it unique and fit for animations, and keeps the file's here. */
function nameOf(node: Object3D | null): string | undefined {
  return node ? (node.userData.name ?? nameOf(node.parent)) : undefined;
}

function nodesOf(gltf: LoadedGltf): LoadedNode<Object3D>[] {
  const nodes = new Map<Object3D, LoadedNode<Object3D>>();
  gltf.scene.updateWorldMatrix(true, true);
  gltf.scene.traverse((object) => {
    const mesh = object as Mesh;
    if (!mesh.isMesh) return;
    // A node of several primitives is a group of meshes that are no nodes themselves.
    const isNode = gltf.parser.associations.get(mesh)?.nodes !== undefined;
    const owner = isNode ? mesh : (mesh.parent ?? mesh);
    const node = nodes.get(owner) ?? { name: nameOf(owner), matrix: mesh.matrixWorld.elements, primitives: [] };
    // One collider cannot stand for many instances, so no count fits those.
    const corners = (mesh as InstancedMesh).isInstancedMesh
      ? NaN
      : (mesh.geometry.index ?? mesh.geometry.attributes.position).count;
    node.primitives.push({ mesh, triangleCount: corners / 3 });
    nodes.set(owner, node);
  });
  return [...nodes.values()];
}

/** A loaded glTF scene, bound to the colliders that were baked from it. Make it before anything in the scene moves. */
export class ThreeLevel extends Binding<Object3D> {
  constructor(world: World, gltf: LoadedGltf) {
    super(world, nodesOf(gltf));
  }

  /** The hit for what a `Raycaster` has found. Give one of your own to fill, and it keeps its impact and strength. */
  hit(found: Intersection, into: Hit = { position: found.point }): Hit {
    into.position = found.point;
    into.collider = this.colliderOf(found.object);
    into.triangle = this.triangleOf(found.object, found.faceIndex);
    return into;
  }

  protected matrixOf(mesh: Object3D): Matrix {
    mesh.updateWorldMatrix(true, false);
    return mesh.matrixWorld.elements;
  }
}
