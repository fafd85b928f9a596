//! Gives the scene a terrain for a `Terrain` component, with a trunk for each tree whose prefab has a capsule.

use std::rc::Rc;

use glam::{DAffine3, DVec3};

use super::Converter;
use crate::import::unity::assets::Fault;
use crate::import::unity::material;
use crate::import::unity::prefab::{Kind, Visit};
use crate::import::unity::terrain::{Layer, TerrainData, Tree};
use crate::import::unity::value::{Reference, Value};
use crate::scene::{Material, Terrain, TerrainTile, TreeGroup, Trunk};

/// One kind of tree.
struct Prototype {
    /// With the prefab's root at the origin.
    trunk: Trunk,
    group: TreeGroup,
}

impl Converter<'_> {
    /// Gives false if the terrain has no data.
    pub(super) fn add_terrain(&mut self, component: &Value, node: usize, visit: &Visit) -> Result<bool, String> {
        let data = match component["m_TerrainData"].reference() {
            Some(reference) => {
                let read = || TerrainData::read(reference, &mut self.prefabs.assets).map(Rc::new);
                self.terrains.entry(reference).or_insert_with(read).clone()
            }
            None => Err(Fault::Gap("its terrain has no saved data; a script that builds it is not run".into())),
        };
        let Some(data) = self.or_warn(data)? else { return Ok(false) };
        // A terrain is neither turned nor scaled.
        let corner = visit.transform.translation;
        let tile = TerrainTile {
            name: visit.object.name.to_string(),
            coordinates: [0, 0],
            heights: data.heights.clone(),
            weights: data.layers.iter().map(|layer| layer.weights.clone()).collect(),
            holes: data.holes.clone(),
        };
        let terrain = Terrain {
            node: self.holder(node, component["m_Enabled"].flag_or(true)?, visit),
            position: corner.into(),
            size: [data.size.x, data.height_of_white(), data.size.z],
            aligned_by_corners: true,
            layers: data.layers.iter().map(|layer| self.layer(layer)).collect::<Result<_, _>>()?,
            tiles: vec![tile],
            trees: self.trees(&data, corner)?,
        };
        self.scene.terrains.push(terrain);
        Ok(true)
    }

    /// An index into the scene's materials. A layer that is missing keeps its weights, and maps to nothing.
    fn layer(&mut self, layer: &Layer) -> Result<usize, String> {
        let Some(reference) = layer.asset.or(layer.texture) else {
            return Ok(self.scene.add_material(Material::new("")));
        };
        let index = self.layers.entry(reference).or_insert_with(|| {
            let assets = &mut self.prefabs.assets;
            let material = match layer.asset {
                Some(_) => material::terrain_layer(reference, assets)?,
                None => Material { texture: material::texture(reference, assets)?, ..Material::new("") },
            };
            Ok(self.scene.add_material(material))
        });
        let index = index.clone();
        Ok(self.or_warn(index)?.unwrap_or_else(|| self.scene.add_material(Material::new(""))))
    }

    fn trees(&mut self, data: &TerrainData, corner: DVec3) -> Result<Vec<TreeGroup>, String> {
        let mut by_prototype: Vec<Vec<&Tree>> = vec![Vec::new(); data.prototypes.len()];
        for tree in data.trees.iter().filter(|tree| tree.width_scale > 0.0 && tree.height_scale > 0.0) {
            if let Some(trees) = by_prototype.get_mut(tree.prototype) {
                trees.push(tree);
            }
        }
        let mut groups = Vec::new();
        for (prefab, trees) in data.prototypes.iter().zip(by_prototype) {
            if trees.is_empty() {
                continue;
            }
            let Some(prefab) = *prefab else { continue };
            let Some(Prototype { trunk, group }) = self.prototype(prefab)? else { continue };
            let trunks = trees.into_iter().map(|tree| planted(trunk, tree, corner + tree.position * data.size));
            groups.push(TreeGroup { trunks: trunks.collect(), ..group });
        }
        Ok(groups)
    }

    fn prototype(&mut self, reference: Reference) -> Result<Option<Prototype>, String> {
        let prefab = self.prefabs.get(reference.guid).map_err(|fault| match fault {
            Fault::Gap(cause) => Fault::Gap(format!("a kind of tree is left out, since {cause}")),
            fatal => fatal,
        });
        let Some(prefab) = self.or_warn(prefab)? else { return Ok(None) };
        let visits = prefab.walk()?;
        let Some(root) = visits.first() else { return Ok(None) };
        let mut tags = self.tags(root.object)?;
        let mut trunk = None;
        for visit in &visits {
            self.gaps.extend(visit.object.gap.as_deref().map(|cause| format!("in one of its trees, {cause}")));
            let colliders = visit.object.solid_colliders()?;
            let capsule = colliders.iter().find(|collider| collider.kind == Kind::CapsuleCollider);
            if let (None, Some(capsule)) = (trunk, capsule)
                && capsule.fields["m_Enabled"].flag_or(true)?
            {
                let transform = DAffine3::from_translation(-root.transform.translation) * visit.transform;
                trunk = Some(upright(&capsule.fields, transform)?);
                tags.extend(self.tags(visit.object)?);
            }
        }
        let Some(trunk) = trunk.filter(|trunk| trunk.radius > 0.0) else { return Ok(None) };
        let mut materials = Vec::new();
        for renderer in visits.iter().filter(|visit| !visit.is_coarse).filter_map(|visit| visit.object.renderer()) {
            for slot in renderer["m_Materials"].items() {
                materials.extend(self.material(slot)?);
            }
        }
        Ok(Some(Prototype { trunk, group: TreeGroup { tags, materials, trunks: Vec::new() } }))
    }
}

/// The trunk of a capsule collider's radius, that reaches from its lowest point to its highest.
fn upright(capsule: &Value, transform: DAffine3) -> Result<Trunk, String> {
    let along = capsule["m_Direction"].number_or(1.0)? as usize % 3;
    let axes = [0, 1, 2].map(|turn| transform.matrix3.col((along + turn) % 3));
    let radius = capsule["m_Radius"].number_or(0.5)? * axes[1].length().max(axes[2].length());
    let straight = (capsule["m_Height"].number_or(1.0)? * axes[0].length() - 2.0 * radius).max(0.0);
    let height = 2.0 * radius + straight * axes[0].normalize_or_zero().y.abs();
    let centre = transform.transform_point3(capsule["m_Center"].vector()?);
    Ok(Trunk { foot: (centre - DVec3::Y * height / 2.0).into(), radius, height })
}

fn planted(trunk: Trunk, tree: &Tree, position: DVec3) -> Trunk {
    let foot = DVec3::from(trunk.foot) * DVec3::new(tree.width_scale, tree.height_scale, tree.width_scale);
    let (sin, cos) = libm::sincos(tree.rotation);
    let turned = DVec3::new(foot.x * cos + foot.z * sin, foot.y, foot.z * cos - foot.x * sin);
    Trunk {
        foot: (position + turned).into(),
        radius: trunk.radius * tree.width_scale,
        height: trunk.height * tree.height_scale,
    }
}
