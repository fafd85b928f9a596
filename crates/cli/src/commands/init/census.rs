//! Adds up the area of each material, texture and object of the scenes.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, DMat3, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};
use underfoot_bake::internal::{Node, Picture, Survey, Terrain as SceneTerrain, TextureName};
use underfoot_format::pattern;

use super::collision;
use super::swatches::{self, Footprints};
use super::terrain::Terrain;
use super::words;

/// How many of a mesh's placements are measured. The rest are taken to be stretched as these are.
const MEASURED: usize = 8;

/// What some triangles have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Use {
    /// Empty if they have none, or it has no name.
    pub material: String,
    /// A path starts at the configuration's folder.
    pub texture: Option<TextureName>,
    /// An index into [`Census::objects`]: the first node with their mesh.
    pub object: usize,
    /// Whether a custom property gives them a surface.
    pub tagged: bool,
}

#[derive(Default)]
pub(super) struct Texture {
    pub footprints: Footprints,
    /// Read only if the texture may be a palette.
    pub picture: Option<Picture>,
    /// Several scenes hold different images under its name.
    pub ambiguous: bool,
    /// A mesh has it without UVs, which an atlas would make an error.
    pub lacks_uvs: bool,
}

pub(super) struct Scene {
    /// From the configuration's folder.
    pub file: String,
    pub conventions: Option<&'static str>,
    /// Proxies included.
    pub colliders: usize,
    /// The lowest and the highest corner, if it has triangles.
    pub bounds: Option<[DVec3; 2]>,
    /// The part of each collider's name that is left whether or not it gets a path, an index or an instance's number.
    pub stems: FxHashSet<String>,
}

#[derive(Default)]
pub(super) struct Census {
    pub scenes: Vec<Scene>,
    pub terrains: Vec<Terrain>,
    pub areas: BTreeMap<Use, f64>,
    pub textures: BTreeMap<TextureName, Texture>,
    pub objects: Vec<String>,
    pub tags: BTreeSet<String>,
    /// An engine's groups, tags and physics materials whose names tell no surface, with the first node that has each.
    pub other_tags: BTreeMap<String, String>,
    /// Patterns for the lower levels of detail, whose area is not counted.
    pub lower_details: BTreeSet<String>,
    /// The names of collision meshes, whose area is not counted either, each with the one node that it stands for, if any.
    pub collisions: BTreeMap<String, Option<String>>,
    /// Counts collision meshes as any others, for a level that has nothing else.
    pub keeps_collisions: bool,
}

impl Census {
    pub fn add(&mut self, file: String, survey: &Survey) {
        let tags = survey.nodes.iter().flat_map(|node| &node.tags);
        self.tags.extend(tags.chain(survey.materials.iter().filter_map(|material| material.tag.as_ref())).cloned());
        self.add_tag_candidates(&survey.nodes);
        let folder = pattern::folder(&file);
        let rebased = |texture: &TextureName| match texture.embedded {
            true => texture.clone(),
            false => TextureName { name: pattern::join(folder, &texture.name), embedded: false },
        };
        let textures: Vec<_> = survey.materials.iter().map(|material| material.texture.as_ref().map(rebased)).collect();

        let mut scene =
            Scene { file, conventions: survey.conventions, colliders: 0, bounds: None, stems: FxHashSet::default() };
        let mut placed: BTreeMap<(usize, bool), (&str, Vec<DAffine3>)> = BTreeMap::new();
        let ignored = self.ignored(&survey.nodes);
        let proxies = self.proxies(survey, &ignored);
        let tagged = tagged(&survey.nodes);
        for (at, node) in survey.nodes.iter().enumerate() {
            if ignored[at] || (node.mesh.is_none() && !node.is_proxy) {
                continue;
            }
            if let Some(mesh) = node.mesh
                && !proxies[at]
            {
                let (_, placements) = placed.entry((mesh, tagged[at])).or_insert((&node.name, Vec::new()));
                placements.extend(&node.placements);
            }
            scene.colliders += node.placements.len();
            let stem = node.name.rsplit('/').next().and_then(|leaf| leaf.split(['#', '@']).next());
            scene.stems.insert(stem.unwrap_or_default().into());
        }

        for terrain in &survey.terrains {
            self.add_layers(survey, terrain, tagged[terrain.node], &textures);
            terrain.bounds.into_iter().flatten().for_each(|corner| enclose(&mut scene.bounds, corner));
            scene.colliders += 1;
        }

        let mut footprints: BTreeMap<usize, (Footprints, bool)> = BTreeMap::new();
        for ((mesh, tagged), (name, placements)) in placed {
            let object = self.objects.len();
            let stretch = Stretch::of(&placements);
            self.objects.push(name.into());
            let mut areas: FxHashMap<Option<usize>, f64> = FxHashMap::default();
            let mut bounds = None;
            for triangle in survey.triangles(mesh) {
                let area = stretch.area(triangle.corners);
                *areas.entry(triangle.material).or_default() += area;
                triangle.corners.into_iter().for_each(|corner| enclose(&mut bounds, corner));
                if let Some(material) = triangle.material.filter(|&material| textures[material].is_some()) {
                    let (seen, lacks_uvs) = footprints.entry(material).or_default();
                    match triangle.footprint {
                        Some(footprint) => seen.add(footprint, object, area),
                        None => *lacks_uvs = true,
                    }
                }
            }
            if let Some([low, high]) = bounds {
                let corners = (0..8).map(|i| DVec3::select([i & 1 > 0, i & 2 > 0, i & 4 > 0].into(), high, low));
                for corner in corners {
                    placements.iter().for_each(|to| enclose(&mut scene.bounds, to.transform_point3(corner)));
                }
            }
            for (index, area) in areas {
                let material = index.map(|index| &survey.materials[index]);
                let key = Use {
                    material: material.map(|material| material.name.clone()).unwrap_or_default(),
                    texture: index.and_then(|index| textures[index].clone()),
                    object,
                    tagged: tagged || material.is_some_and(|material| material.tag.is_some()),
                };
                *self.areas.entry(key).or_default() += area;
            }
        }

        let mut looked_at = FxHashSet::default();
        for (material, (seen, lacks_uvs)) in footprints {
            let Some(name) = &textures[material] else { continue };
            let texture = self.textures.entry(name.clone()).or_default();
            let unread = name.embedded || texture.picture.is_none();
            if unread && may_be_palette(name) && seen.are_small() && looked_at.insert(name) {
                match (&texture.picture, survey.picture(material, swatches::RESOLUTION)) {
                    (Some(first), Some(other)) => texture.ambiguous |= *first != other,
                    (None, picture) => texture.picture = picture,
                    (Some(_), None) => {}
                }
            }
            texture.footprints.merge(seen);
            texture.lacks_uvs |= lacks_uvs;
        }
        self.scenes.push(scene);
    }

    fn add_tag_candidates(&mut self, nodes: &[Node]) {
        let mut seen = FxHashSet::default();
        for node in nodes {
            for candidate in node.tag_candidates.iter().filter(|&candidate| seen.insert(candidate)) {
                if is_meant_as_tag(candidate) {
                    self.tags.insert(candidate.clone());
                } else {
                    self.other_tags.entry(candidate.clone()).or_insert_with(|| node.name.clone());
                }
            }
        }
    }

    /// Counts the layers and trees of a terrain in a scene as materials.
    fn add_layers(
        &mut self,
        survey: &Survey,
        terrain: &SceneTerrain,
        is_tagged: bool,
        textures: &[Option<TextureName>],
    ) {
        let node = &survey.nodes[terrain.node];
        let object = self.objects.len();
        self.objects.push(node.name.clone());
        let layers = terrain.layers.iter().copied();
        for (index, area) in layers.chain(terrain.tree_materials.iter().map(|&material| (material, 1.0))) {
            let material = &survey.materials[index];
            let texture = textures[index].clone();
            if let Some(name) = &texture {
                self.textures.entry(name.clone()).or_default();
            }
            let tagged = is_tagged || material.tag.is_some();
            *self.areas.entry(Use { material: material.name.clone(), texture, object, tagged }).or_default() += area;
        }
    }

    pub fn total_area(&self) -> f64 {
        self.areas.values().sum()
    }

    /// For each node, whether it is named as a collision mesh or is under one.
    fn proxies(&mut self, survey: &Survey, ignored: &[bool]) -> Vec<bool> {
        let mut proxies = vec![false; survey.nodes.len()];
        if self.keeps_collisions {
            return proxies;
        }
        let found = collision::find(survey, ignored);
        // For each node, the nearest of itself and its ancestors that is named so.
        let mut nearest = Vec::with_capacity(found.len());
        for (at, node) in survey.nodes.iter().enumerate() {
            nearest.push(found[at].as_ref().or_else(|| nearest[node.parent?]));
            if node.mesh.is_none() {
                continue;
            }
            let Some(collision) = nearest[at] else { continue };
            proxies[at] = true;
            let target = self.collisions.entry(collision.name.clone()).or_insert_with(|| collision.target.clone());
            if *target != collision.target {
                *target = None;
            }
        }
        proxies
    }

    /// For each node, whether it is a lower level of detail or under one.
    fn ignored(&mut self, nodes: &[Node]) -> Vec<bool> {
        let mut ignored: Vec<bool> = Vec::with_capacity(nodes.len());
        for node in nodes {
            let pattern = lower_detail(&node.name);
            ignored.push(pattern.is_some() || node.parent.is_some_and(|parent| ignored[parent]));
            self.lower_details.extend(pattern);
        }
        ignored
    }
}

/// For each node, whether it has a tag, counting the groups and the like that will be taken for one.
fn tagged(nodes: &[Node]) -> Vec<bool> {
    let mut by_candidate: Vec<bool> = Vec::with_capacity(nodes.len());
    for node in nodes {
        let has_own = node.tag_candidates.iter().any(|candidate| is_meant_as_tag(candidate));
        by_candidate.push(has_own || node.parent.is_some_and(|parent| by_candidate[parent]));
    }
    nodes.iter().zip(by_candidate).map(|(node, by_candidate)| node.is_tagged || by_candidate).collect()
}

/// Most groups are not about surfaces, and one called `ground` is on every floor. So it must spell out its surface.
fn is_meant_as_tag(candidate: &str) -> bool {
    words::surface_of_name(candidate).is_some_and(|surface| candidate.to_lowercase().contains(surface))
}

/// A texture that is named for one surface is taken to be all of that surface.
pub(super) fn may_be_palette(TextureName { name, .. }: &TextureName) -> bool {
    words::names_a_palette(name) || words::surface_of_texture(name).is_none()
}

/// The pattern for a name that ends in `LOD` and a number above 0, as a word of its own.
fn lower_detail(name: &str) -> Option<String> {
    let name = pattern::without_suffix(name).unwrap_or(name);
    let (rest, level) = name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let gap = if rest.ends_with('_') { "_" } else { "" };
    let before = rest.to_ascii_uppercase().strip_suffix(&format!("LOD{gap}"))?.chars().next_back();
    let start = match before {
        None => String::new(),
        Some(separator @ ('_' | '-' | '.' | ' ')) => format!("*{separator}"),
        Some(_) => return None,
    };
    level.contains(|digit| digit != '0').then(|| format!("{start}LOD{gap}{level}"))
}

fn enclose(bounds: &mut Option<[DVec3; 2]>, point: DVec3) {
    *bounds = Some(bounds.map_or([point; 2], |[low, high]| [low.min(point), high.max(point)]));
}

/// What all the placements of a mesh do to its triangles' areas.
struct Stretch {
    /// The cofactor matrices of the measured placements, which transform a cross product.
    cofactors: Vec<DMat3>,
    /// From the area of those to the area of all.
    factor: f64,
}

impl Stretch {
    fn of(placements: &[DAffine3]) -> Self {
        let cofactor = |placement: &DAffine3| {
            let DMat3 { x_axis: x, y_axis: y, z_axis: z } = placement.matrix3;
            DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y))
        };
        let size = |matrix: DMat3| matrix.to_cols_array().iter().map(|value| value * value).sum::<f64>().sqrt();
        let step = placements.len().div_ceil(MEASURED).max(1);
        let cofactors: Vec<_> = placements.iter().step_by(step).map(cofactor).collect();
        let all: f64 = placements.iter().map(cofactor).map(size).sum();
        Self { factor: all / cofactors.iter().copied().map(size).sum::<f64>(), cofactors }
    }

    fn area(&self, [a, b, c]: [DVec3; 3]) -> f64 {
        let normal = (b - a).cross(c - a);
        let area = self.cofactors.iter().map(|matrix| (*matrix * normal).length()).sum::<f64>() * self.factor / 2.0;
        if area.is_finite() { area } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::lower_detail;

    #[test]
    fn only_a_level_above_zero_at_the_end_of_a_name_is_a_lower_detail() {
        for (name, pattern) in [("Rock_LOD1", "*_LOD1"), ("rock.lod_02.001", "*.LOD_02"), ("LOD3", "LOD3")] {
            assert_eq!(lower_detail(name).as_deref(), Some(pattern));
        }
        for name in ["Rock_LOD0", "Rock_LOD00", "Rock_LOD", "Clod1", "Rock_LOD1_top", "é1", ""] {
            assert_eq!(lower_detail(name), None, "{name}");
        }
    }
}
