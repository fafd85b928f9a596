//! What each source has said of a hit, in words.

use underfoot_format::NONE;
use underfoot_format::alphamap::Alphamap;
use underfoot_format::texel::Texturing;

use super::recorder::Recorder;
use super::{ConfigLine, LayerInfo};
use crate::answer::sources::Own;
use crate::resolve::covers::Overlay;
use crate::resolve::site::Site;
use crate::resolve::texel::{TexelPoint, on_atlas, on_mask};
use crate::resolve::volumes::{VolumeRank, Volumes};
use crate::world::loaded::LoadedPack;
use crate::{Source, SurfaceId, World};

/// What one source says of a hit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceStep<'a> {
    /// Which one.
    pub source: Source,
    /// Its answer, before conditions.
    pub surface: Option<SurfaceId>,
    /// Why it has that answer, or none.
    pub reason: String,
    /// The line that says so. There is none for a custom property of a scene, an edit at run time or the fallback.
    pub line: Option<ConfigLine<'a>>,
}

impl<'a> SourceStep<'a> {
    pub(super) fn new(source: Source, surface: Option<SurfaceId>, reason: impl Into<String>) -> Self {
        Self { source, surface, reason: reason.into(), line: None }
    }

    fn none(source: Source, reason: impl Into<String>) -> Self {
        Self::new(source, None, reason)
    }

    fn at(self, line: Option<ConfigLine<'a>>) -> Self {
        Self { line, ..self }
    }
}

/// A step, with the coordinates and the layers that its source read.
pub(super) struct Told<'a> {
    pub step: SourceStep<'a>,
    pub uv: Option<[f32; 2]>,
    pub layers: Vec<LayerInfo<'a>>,
}

impl<'a> From<SourceStep<'a>> for Told<'a> {
    fn from(step: SourceStep<'a>) -> Self {
        Self { step, uv: None, layers: Vec::new() }
    }
}

/// Tells of a source that has read `slot` at a site, unless that kind of collider has no such source.
pub(super) fn own<'a>(own: Own, site: &Site<'a>, slot: Option<u32>, answers: bool) -> Option<Told<'a>> {
    let pack = site.pack;
    let mut told: Told = match own {
        Own::Override if answers => SourceStep::none(Source::Override, "it was set at run time").into(),
        Own::Override => SourceStep::none(Source::Override, "nothing was set at run time").into(),
        Own::Tag => tag(site, answers).into(),
        Own::Mask => OnTriangle::at(site)?.mask(slot),
        Own::Atlas => OnTriangle::at(site)?.atlas(slot),
        Own::Material => material(pack, OnTriangle::at(site)?.material).into(),
        Own::Texture => texture(pack, OnTriangle::at(site)?.material).into(),
        Own::Tree => pack.geometry.terrain(site.collider).map(|_| tree(pack, slot))?.into(),
        Own::Terrain => texel(Source::Terrain, site, &pack.geometry.terrain(site.collider)?.alphamap, slot?),
    };
    told.step.surface = if answers { slot.map(|slot| pack.palette.decision(slot).surface) } else { None };
    Some(told)
}

pub(super) fn overlay<'a>(world: &'a World, highest: Option<&Overlay<'a>>) -> SourceStep<'a> {
    let Some(&Overlay { mut site, slot, height, .. }) = highest else {
        return SourceStep::none(Source::Overlay, "no overlay has an answer here");
    };
    let mut of_overlay = Recorder::new(world);
    site.slot(&mut of_overlay);
    let line = of_overlay.sources().last().and_then(|step| step.line);
    let decision = site.pack.palette.decision(slot);
    let name = site.pack.name(site.collider);
    let side = if height < 0.0 { "under" } else { "over" };
    let reason = format!("`{name}` is {:.3} {side} the position, and answers by its {}", height.abs(), decision.source);
    SourceStep::new(Source::Overlay, Some(decision.surface), reason).at(line)
}

pub(super) fn volume<'a>(world: &'a World, volumes: &Volumes, under: SurfaceId) -> SourceStep<'a> {
    let line = |rank: VolumeRank| {
        let (age, index) = rank.in_pack()?;
        let pack = world.packs.iter().nth(age)?;
        ConfigLine::of(pack, pack.tables().volumes.get(index as usize)?.line)
    };
    match (volumes.applied, volumes.first) {
        (Some((rank, surface)), _) if rank.in_pack().is_none() => {
            SourceStep::new(Source::Volume, Some(surface), "a volume that was added at run time holds the position")
        }
        (Some((rank, surface)), _) => {
            SourceStep::new(Source::Volume, Some(surface), "a volume holds the position").at(line(rank))
        }
        (None, Some(first)) => {
            let name = world.surface_info(under).name();
            let reason = format!("a volume holds the position, but does not replace `{name}`");
            SourceStep::none(Source::Volume, reason).at(line(first))
        }
        (None, None) => SourceStep::none(Source::Volume, "no volume holds the position"),
    }
}

fn tag<'a>(site: &Site<'a>, answers: bool) -> SourceStep<'a> {
    let name = site.pack.name(site.collider);
    if !answers {
        return SourceStep::none(Source::Tag, format!("`{name}` has no tag"));
    }
    let record = site.pack.geometry.record(site.collider);
    let line = ConfigLine::of(site.pack, record.line);
    let reason = match line {
        Some(_) => format!("the configuration gives `{name}` a surface"),
        None if record.tag == NONE => format!("`{name}` was added with a surface at run time"),
        None => format!("`{name}`, its marker or an ancestor has the custom property `surface`"),
    };
    SourceStep::none(Source::Tag, reason).at(line)
}

/// A site on a mesh.
struct OnTriangle<'a> {
    site: Site<'a>,
    material: u32,
    /// `None` on a triangle that lies wholly in one layer or region.
    point: Option<TexelPoint<'a>>,
    texturing: Option<&'a Texturing>,
}

impl<'a> OnTriangle<'a> {
    fn at(site: &Site<'a>) -> Option<Self> {
        let mut site = *site;
        let tables = site.pack.tables();
        let triangle = site.settle_triangle(&mut ())?;
        let material = tables.material_of(triangle);
        let point = tables.texel_triangle(tables.code_of(triangle)).and_then(|texels| site.texel_point(texels));
        let of_material =
            || tables.texturings.iter().find(|texturing| tables.slot(texturing.slot).material == material);
        Some(Self { site, material, point, texturing: point.map(|point| point.texturing).or_else(of_material) })
    }

    fn mask(&self, slot: Option<u32>) -> Told<'a> {
        let tables = self.site.pack.tables();
        let mask = self.texturing.and_then(|texturing| tables.masks.get(texturing.mask as usize));
        let Some((mask, slot)) = mask.zip(slot) else {
            return SourceStep::none(Source::Mask, "the material has no mask").into();
        };
        let alphamap = &mask.alphamap;
        if let Some(point) = self.point {
            let uv = (alphamap.size != [1, 1]).then(|| on_mask(point.texturing, [1, 1], point.mask_uv()));
            return Told { uv, ..texel(Source::Mask, &self.site, alphamap, slot) };
        }
        let layer = tables.slot(slot).layer;
        if layer == NONE {
            return SourceStep::none(Source::Mask, "no layer has weight on this triangle").into();
        }
        let byte = layer.wrapping_sub(tables.slot(alphamap.slot(1)).layer).wrapping_add(1) as u8;
        let layer = LayerInfo::of(self.site.pack, alphamap, byte);
        Told { layers: vec![layer], ..winning_layer(Source::Mask, layer, "has the whole triangle").into() }
    }

    fn atlas(&self, slot: Option<u32>) -> Told<'a> {
        let tables = self.site.pack.tables();
        let has_atlas = self.texturing.is_some_and(|texturing| texturing.atlas != NONE);
        let uv = if has_atlas { self.point.map(|point| on_atlas(point.texturing, point.atlas_uv())) } else { None };
        let what = uv.map_or("the whole triangle".into(), |[u, v]| format!("UV {u:.4}, {v:.4}"));
        let step = match slot.and_then(|slot| tables.regions.get(tables.slot(slot).region as usize)) {
            Some(region) => {
                let reason = format!("{what} is in the region {:?}", region.rect);
                SourceStep::none(Source::Atlas, reason).at(ConfigLine::of(self.site.pack, region.line))
            }
            None if has_atlas => SourceStep::none(Source::Atlas, format!("{what} is in no region")),
            None => SourceStep::none(Source::Atlas, "the material has no texture with an atlas"),
        };
        Told { uv, ..step.into() }
    }
}

fn material(pack: &LoadedPack, material: u32) -> SourceStep<'_> {
    let tables = pack.tables();
    let Some(record) = tables.materials.get(material as usize) else {
        return SourceStep::none(Source::Material, "the triangle has no material");
    };
    let name = tables.text(record.name);
    let surface = pack.surfaces.of_material(tables, material);
    if surface != pack.surfaces.id(record.surface) {
        return SourceStep::none(Source::Material, format!("`{name}` was rebound at run time"));
    }
    let line = ConfigLine::of(pack, record.line);
    let reason = match surface {
        None if name.is_empty() => "the triangle has no material, or one with no name".into(),
        None => format!("`{name}` matches no surface's `materials`"),
        Some(_) if line.is_none() => format!("`{name}` has the custom property `surface`"),
        Some(_) => format!("`{name}` matches this surface's `materials`"),
    };
    SourceStep::none(Source::Material, reason).at(line)
}

fn texture(pack: &LoadedPack, material: u32) -> SourceStep<'_> {
    let tables = pack.tables();
    let texture = tables.texture_of(material);
    let Some(record) = tables.textures.get(texture as usize) else {
        return SourceStep::none(Source::Texture, "the material has no main texture");
    };
    let name = tables.text(record.name);
    let surface = pack.surfaces.of_texture(tables, texture);
    if surface != pack.surfaces.id(record.surface) {
        return SourceStep::none(Source::Texture, format!("`{name}` was rebound at run time"));
    }
    let reason = match surface {
        None => format!("`{name}` matches no surface's `textures`"),
        Some(_) => format!("`{name}` matches this surface's `textures`"),
    };
    SourceStep::none(Source::Texture, reason).at(ConfigLine::of(pack, record.line))
}

fn tree(pack: &LoadedPack, slot: Option<u32>) -> SourceStep<'_> {
    let Some(slot) = slot else { return SourceStep::none(Source::Tree, "no tree with a surface is here") };
    let kind = pack.tables().layers.get(pack.tables().slot(slot).layer as usize);
    SourceStep::none(Source::Tree, "the position is on a trunk")
        .at(kind.and_then(|kind| ConfigLine::of(pack, kind.line)))
}

/// Tells of the texel of a terrain or a mask whose winner has `slot`.
fn texel<'a>(source: Source, site: &Site<'a>, alphamap: &Alphamap, slot: u32) -> Told<'a> {
    let [column, row] = alphamap.texel(site.layers.point);
    let here = if alphamap.size == [1, 1] { "here".into() } else { format!("at texel {column}, {row}") };
    let winner = slot.wrapping_sub(alphamap.first_slot) as u8;
    if winner == 0 {
        return SourceStep::none(source, format!("no layer has weight {here}")).into();
    }
    let layers = LayerInfo::at_texel(site.pack, alphamap, site.layers, winner);
    // Rounding can leave the heaviest a step or two lighter than another. Only `sum_layers` can leave it more.
    let is_outweighed = matches!(&layers[..], [first, second, ..] if second.weight - first.weight > 2.5 / 255.0);
    let wins = if is_outweighed { "is the heaviest of the surface with the greatest sum" } else { "is the heaviest" };
    let step = winning_layer(source, LayerInfo::of(site.pack, alphamap, winner), &format!("{wins} {here}"));
    Told { layers, ..step.into() }
}

fn winning_layer<'a>(source: Source, layer: LayerInfo<'a>, wins: &str) -> SourceStep<'a> {
    let texture = layer.texture.map(|texture| format!(" (`{texture}`)")).unwrap_or_default();
    let but = if layer.surface.is_none() { ", and has no surface" } else { "" };
    SourceStep::none(source, format!("layer {}{texture} {wins}{but}", layer.index)).at(layer.line)
}
