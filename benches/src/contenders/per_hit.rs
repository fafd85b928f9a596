//! What studios write today, written well: maps with a fast hasher and integer keys, a scan of the submeshes, and float
//! alphamaps with an arg-max for each hit. It has no strings, no virtual calls and no allocation.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{Contender, Mix};
use crate::level::{self, Level, MATERIALS, Painting, Prop, SURFACES, Sample, TERRAIN_SIZE, TEXTURES};

/// An engine's id for an object, which is no index.
type Id = u64;

fn id(kind: u64, index: usize) -> Id {
    (index as u64 * 48 + 0x7f00_0000_0000) | kind << 56
}

const COLLIDER: u64 = 1;
const MESH: u64 = 2;
const MATERIAL: u64 = 3;
const TEXTURE: u64 = 4;
const TERRAIN: Id = 5;

/// Each texel's weights side by side, as Unity's `GetAlphamaps` gives them.
struct Alphamap {
    side: usize,
    weights: Vec<f32>,
    textures: Vec<Id>,
}

impl Alphamap {
    fn new(painting: &Painting, first: usize) -> Self {
        let weights = painting.weights.iter().map(|&weight| f32::from(weight) / 255.0).collect();
        Self {
            side: painting.side,
            weights,
            textures: (0..painting.layers).map(|at| id(TEXTURE, first + at)).collect(),
        }
    }

    fn at(&self, column: usize, row: usize) -> &[f32] {
        let layers = self.textures.len();
        let last = self.side - 1;
        &self.weights[(row.min(last) * self.side + column.min(last)) * layers..][..layers]
    }

    fn winner(&self, uv: [f32; 2]) -> Id {
        let [column, row] = uv.map(|t| (t * self.side as f32) as usize);
        let mut best = (0, 0.0);
        for (layer, &weight) in self.at(column, row).iter().enumerate() {
            if weight > best.1 {
                best = (layer, weight);
            }
        }
        self.textures[best.0]
    }
}

enum Shape {
    Terrain(Alphamap),
    Mesh(Id),
}

struct Material {
    texture: Id,
    mask: Option<Alphamap>,
}

/// The maps, and a batch for them.
pub struct PerHit<'a> {
    colliders: FxHashMap<Id, Shape>,
    meshes: FxHashMap<Id, &'a Prop>,
    materials: FxHashMap<Id, Material>,
    surfaces: FxHashMap<Id, u16>,
    blending: bool,
    hits: Vec<(Id, u32, Vec3)>,
    answers: Vec<u16>,
    blends: Vec<Mix>,
}

impl<'a> PerHit<'a> {
    /// With `blending`, it interpolates the terrain's four nearest texels too.
    pub fn new(level: &'a Level, blending: bool) -> Self {
        let terrain = level.terrain.iter().map(|terrain| (TERRAIN, Shape::Terrain(Alphamap::new(terrain, 0))));
        let material = |at: usize| Material {
            texture: id(TEXTURE, level::texture_of(at)),
            mask: level.mask_of(at).map(|(index, mask)| Alphamap::new(mask, Level::first_surface_of(index))),
        };
        Self {
            colliders: (0..level.props.len())
                .map(|at| (id(COLLIDER, at), Shape::Mesh(id(MESH, at))))
                .chain(terrain)
                .collect(),
            meshes: level.props.iter().enumerate().map(|(at, prop)| (id(MESH, at), prop)).collect(),
            materials: (0..MATERIALS + level.masks.len()).map(|at| (id(MATERIAL, at), material(at))).collect(),
            surfaces: (0..TEXTURES).map(|at| (id(TEXTURE, at), (at % SURFACES) as u16)).collect(),
            blending,
            hits: Vec::new(),
            answers: Vec::new(),
            blends: Vec::new(),
        }
    }

    fn surface_at(&self, (collider, triangle, position): (Id, u32, Vec3)) -> Option<u16> {
        let texture = match self.colliders.get(&collider)? {
            Shape::Terrain(alphamap) => alphamap.winner([position.x / TERRAIN_SIZE, position.z / TERRAIN_SIZE]),
            Shape::Mesh(mesh) => {
                let prop = self.meshes.get(mesh)?;
                let material = self.materials.get(&id(MATERIAL, prop.material(triangle)))?;
                material.mask.as_ref().map_or(material.texture, |mask| {
                    let [a, b, c] = prop.corners(triangle);
                    let normal = (b - a).cross(c - a);
                    let from = prop.local(position) - a;
                    let shares =
                        [from.cross(c - a), (b - a).cross(from)].map(|area| area.dot(normal) / normal.length_squared());
                    mask.winner(prop.uv(triangle, shares))
                })
            }
        };
        self.surfaces.get(&texture).copied()
    }

    fn blend_at(&self, (collider, _, position): (Id, u32, Vec3)) -> Option<Mix> {
        let Shape::Terrain(alphamap) = self.colliders.get(&collider)? else { return None };
        let [x, y] = [position.x, position.z].map(|at| (at / TERRAIN_SIZE * alphamap.side as f32 - 0.5).max(0.0));
        let column = x as usize;
        let row = y as usize;
        let mut layers = [0.0; SURFACES];
        let (u, v) = (x - column as f32, y - row as f32);
        for (dx, dy, share) in
            [(0, 0, (1.0 - u) * (1.0 - v)), (1, 0, u * (1.0 - v)), (0, 1, (1.0 - u) * v), (1, 1, u * v)]
        {
            layers.iter_mut().zip(alphamap.at(column + dx, row + dy)).for_each(|(sum, weight)| *sum += weight * share);
        }
        let mut sums = [0.0; SURFACES];
        for (texture, weight) in alphamap.textures.iter().zip(layers).filter(|layer| layer.1 > 0.0) {
            sums[usize::from(*self.surfaces.get(texture)?)] += weight;
        }
        let mut mix: Mix = [(0, 0.0); 4];
        for mut entry in (0..).zip(sums).filter(|entry| entry.1 > 0.0) {
            for kept in &mut mix {
                if entry.1 > kept.1 {
                    std::mem::swap(kept, &mut entry);
                }
            }
        }
        let total: f32 = mix.iter().map(|entry| entry.1).sum();
        Some(mix.map(|(surface, weight)| (surface, weight / total)))
    }
}

impl Contender for PerHit<'_> {
    fn prepare(&mut self, samples: &[Sample]) {
        let collider = |sample: &Sample| sample.prop.map_or(TERRAIN, |prop| id(COLLIDER, prop as usize));
        self.hits = samples.iter().map(|sample| (collider(sample), sample.triangle, sample.position)).collect();
        self.answers = vec![u16::MAX; samples.len()];
        self.blends = vec![[(u16::MAX, 0.0); 4]; if self.blending { samples.len() } else { 0 }];
    }

    fn run(&mut self) {
        for at in 0..self.hits.len() {
            self.answers[at] = self.surface_at(self.hits[at]).unwrap_or(0);
            if self.blending {
                self.blends[at] = self.blend_at(self.hits[at]).unwrap_or_default();
            }
        }
    }

    fn surface(&self, hit: usize) -> Option<u16> {
        Some(self.answers[hit])
    }

    fn blend(&self, hit: usize) -> Option<Mix> {
        self.blends.get(hit).copied()
    }
}
