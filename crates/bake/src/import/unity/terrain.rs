//! A `TerrainData` asset, as images and lists.

use std::sync::Arc;

use glam::DVec3;

use super::assets::{Assets, Fault};
use super::file::AssetFile;
use super::value::{Reference, Value};
use crate::Image;
use crate::scene::LayerWeights;

/// The sample of a point at the terrain's full height.
const FULL_HEIGHT: f64 = 32766.0;

const LAYERS_IN_A_TEXTURE: usize = 4;

pub(super) struct TerrainData {
    /// Along y, the full height.
    pub size: DVec3,
    pub heights: Arc<Image>,
    pub holes: Option<Arc<Image>>,
    pub layers: Vec<Layer>,
    /// The prefab of each kind of tree.
    pub prototypes: Vec<Option<Reference>>,
    pub trees: Vec<Tree>,
}

pub(super) struct Layer {
    /// A `TerrainLayer`.
    pub asset: Option<Reference>,
    /// What a layer was before Unity 2018.3.
    pub texture: Option<Reference>,
    pub weights: Option<LayerWeights>,
}

pub(super) struct Tree {
    pub prototype: usize,
    /// In fractions of the terrain's size.
    pub position: DVec3,
    /// In radians, about y.
    pub rotation: f64,
    pub width_scale: f64,
    pub height_scale: f64,
}

impl TerrainData {
    pub fn read(reference: Reference, assets: &mut Assets) -> Result<Self, Fault> {
        let names = ["m_SplatDatabase", "m_DetailDatabase", "m_Heightmap"];
        assets.with_fields(reference, "terrain data", &names, |fields, file| Ok(Self::of(fields, file)?))
    }

    /// The height that the greatest sample of our 16-bit images would have.
    pub fn height_of_white(&self) -> f64 {
        self.size.y * f64::from(u16::MAX) / FULL_HEIGHT
    }

    fn of(fields: &Value, file: &AssetFile) -> Result<Self, String> {
        let heightmap = &fields["m_Heightmap"];
        let side = heightmap["m_Resolution"].or(&heightmap["m_Width"]).whole()?;
        let bytes = heightmap["m_Heights"].bytes()?;
        let heights: Vec<u16> =
            bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair).max(0) as u16).collect();
        if side < 2 || side.checked_mul(side) != Some(heights.len()) {
            return Err(format!("the terrain claims {side} × {side} heights, and holds {}", heights.len()));
        }
        let cells = side - 1;
        let cell = heightmap["m_Scale"].vector()?;
        let details = &fields["m_DetailDatabase"];
        Ok(Self {
            size: cell * DVec3::new(cells as f64, 1.0, cells as f64),
            heights: Arc::new(Image::from_u16(side, side, 1, heights)),
            holes: holes(&heightmap["m_Holes"].bytes()?, cells)?,
            layers: layers(&fields["m_SplatDatabase"], file)?,
            prototypes: details["m_TreePrototypes"].items().iter().map(|kind| kind["prefab"].reference()).collect(),
            trees: details["m_TreeInstances"].items().iter().map(tree).collect::<Result<_, _>>()?,
        })
    }
}

/// A byte for each cell, which is 0 for a hole.
fn holes(bytes: &[u8], cells: usize) -> Result<Option<Arc<Image>>, String> {
    if !bytes.is_empty() && bytes.len() != cells * cells {
        return Err(format!("the terrain has {cells} × {cells} cells, and {} bytes of holes", bytes.len()));
    }
    let ground = || bytes.iter().map(|&byte| if byte == 0 { 0 } else { u8::MAX }).collect();
    Ok(bytes.contains(&0).then(|| Arc::new(Image::from_u8(cells, cells, 1, ground()))))
}

fn layers(splats: &Value, file: &AssetFile) -> Result<Vec<Layer>, String> {
    let written = splats["m_TerrainLayers"].or(&splats["m_Splats"]).items();
    let mut textures = splats["m_AlphaTextures"].items().iter().map(Value::reference);
    let mut seen = rustc_hash::FxHashSet::default();
    let mut layers = Vec::new();
    for group in written.chunks(LAYERS_IN_A_TEXTURE) {
        let image = match textures.next().flatten() {
            Some(texture) if !seen.insert(texture) => return Err("two sets of layers share their weights".into()),
            Some(texture) => Some(Arc::new(alphamap(texture, file)?)),
            None => None,
        };
        layers.extend(group.iter().enumerate().map(|(channel, layer)| Layer {
            asset: layer.reference(),
            texture: layer["texture"].reference(),
            weights: image.clone().map(|image| LayerWeights { image, channel }),
        }));
    }
    Ok(layers)
}

fn alphamap(reference: Reference, file: &AssetFile) -> Result<Image, String> {
    const RGBA: usize = 4;
    const ARGB: usize = 5;
    let object = if reference.guid == file.guid { file.object(reference.id) } else { None };
    let names = ["m_Width", "m_Height", "m_TextureFormat", "image data", "_typelessdata"];
    let texture = file.fields(object.ok_or("a texture of the layers' weights is not in the file")?, &names)?;
    let width = texture["m_Width"].whole()?;
    let height = texture["m_Height"].whole()?;
    let bytes = texture["_typelessdata"].or(&texture["image data"]).bytes()?;
    // Mipmaps follow.
    let Some(top) = bytes.get(..width.saturating_mul(height).saturating_mul(4)) else {
        return Err(format!("the layers' weights claim {width} × {height} texels, and hold {} bytes", bytes.len()));
    };
    let samples = match texture["m_TextureFormat"].whole()? {
        RGBA => top.to_vec(),
        ARGB => top.as_chunks().0.iter().flat_map(|&[a, r, g, b]| [r, g, b, a]).collect(),
        other => return Err(format!("the layers' weights are in texture format {other}, which is not read")),
    };
    Ok(Image::from_u8(width, height, 4, samples))
}

fn tree(instance: &Value) -> Result<Tree, String> {
    Ok(Tree {
        prototype: instance["index"].whole()?,
        position: instance["position"].vector()?,
        rotation: instance["rotation"].number_or(0.0)?,
        width_scale: instance["widthScale"].number_or(1.0)?,
        height_scale: instance["heightScale"].number_or(1.0)?,
    })
}
