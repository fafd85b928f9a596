//! The material stage: the **material table**, which says what each point of the level can be made of.
//!
//! It holds the slots, and the materials, textures, layers, masks and atlases that they are made of. The terrain and
//! scene stages add to it what they use, and get back indices. So a pack holds nothing that its level does not use.

mod alphamaps;
mod atlases;
mod bindings;
mod image_check;
mod mask_images;
mod masks;
mod pyramid;
mod sampling;
mod udim;
mod vertex_paint;
mod weights;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use underfoot_format::NONE;
use underfoot_format::slot::{Code, Slot};
use underfoot_format::tables::{self, Tables, TablesBuf};
use underfoot_format::texel::Texturing;

use super::inputs::Store;
use super::report::Report;
use super::rules::TexturePaths;
use crate::config::Config;
use crate::diagnostics::Span;
use crate::scene::TextureName;
use crate::{Image, Material, Texture};
pub(super) use alphamaps::LayerStack;
use atlases::Atlases;
use bindings::Bindings;
pub(super) use image_check::ImageCheck;
use masks::Masks;
use sampling::UvMapping;
pub(super) use sampling::{ResolvedMaterial, Sampler};
pub(super) use vertex_paint::ColorSets;
pub(super) use weights::{TexelGrid, WeightReader, largest_size};

/// Where a scene comes from, for its textures' paths and for messages.
#[derive(Clone)]
pub(super) struct SceneFile {
    /// As the configuration writes it.
    pub name: String,
    /// From the top file's folder.
    pub folder: String,
    /// Nowhere for a scene from memory that no `[[scene]]` names.
    pub span: Option<Span>,
}

pub(super) struct MaterialTable<'a> {
    /// Those of slots, materials, textures, layers, alphamaps, masks and atlases, and the text of all names.
    tables: TablesBuf,
    slots: FxHashMap<Slot, u32>,
    /// By the material's index in the pack.
    resolved: FxHashMap<u32, Arc<ResolvedMaterial<'a>>>,
    bindings: Bindings<'a>,
    masks: Masks<'a>,
    atlases: Atlases<'a>,
    paths: &'a TexturePaths<'a>,
    report: &'a Report<'a>,
}

impl<'a> MaterialTable<'a> {
    pub fn new(config: &'a Config, paths: &'a TexturePaths<'a>, report: &'a Report<'a>) -> Self {
        Self {
            tables: TablesBuf::default(),
            slots: FxHashMap::from_iter([(Slot::NOTHING, Code::NOTHING.index())]),
            resolved: FxHashMap::default(),
            bindings: Bindings::new(&config.surfaces, &config.tags, paths),
            masks: Masks::new(&config.masks),
            atlases: Atlases::new(&config.atlases, paths),
            paths,
            report,
        }
    }

    /// The tables so far.
    pub fn view(&self) -> Tables<'_> {
        self.tables.view()
    }

    /// The finished tables, for those of the other stages to join.
    pub fn into_tables(self) -> TablesBuf {
        self.tables
    }

    /// The index of a slot, which is added if it is new.
    pub fn slot(&mut self, slot: Slot) -> u32 {
        *self.slots.entry(slot).or_insert_with(|| self.tables.push_slot(slot))
    }

    /// Stores a name. Colliders' names share one text with those of materials and textures.
    pub fn add_name(&mut self, name: &str) -> tables::Span {
        self.tables.push_text(name)
    }

    /// Adds a material that a collider uses, with its mask and its atlas.
    pub fn add_material(
        &mut self,
        written: &Material,
        file: &SceneFile,
        images: &mut Store<Image>,
    ) -> Arc<ResolvedMaterial<'a>> {
        let index = self.bind_material(written, file);
        if let Some(known) = self.resolved.get(&index) {
            return known.clone();
        }
        let slot = self.slot(Slot { material: index, ..Slot::NOTHING });
        let mask = self.mask_of(&written.name, images);
        let atlas = self.texture_name(written, file).and_then(|texture| self.atlas_of(&texture));

        let main_mapping = written.texture.as_ref().map_or_else(|| UvMapping::untransformed(0), UvMapping::of);
        let mask_mapping = match mask.as_ref().filter(|mask| mask.has_images).and_then(|mask| mask.written.uv_set) {
            Some(set) => UvMapping::untransformed(set.value as usize),
            None => main_mapping.clone(),
        };
        let names_uv_set = mask.as_ref().is_some_and(|mask| mask.written.uv_set.is_some());
        let quantized_mask_mapping = match written.dequantization {
            Some(transform) if !names_uv_set => UvMapping::of(&Texture { transform, ..Texture::named("") }),
            _ => mask_mapping.clone(),
        };
        let sheet = mask.as_ref().and_then(|mask| mask.sheet);
        let [mask_mapping, quantized_mask_mapping] = [mask_mapping, quantized_mask_mapping].map(|uvs| uvs.on(sheet));
        let mut texel_record = NONE;
        if mask.is_some() || atlas.is_some() {
            texel_record = self.tables.texturings.len() as u32;
            self.tables.texturings.push(Texturing {
                slot,
                mask: mask.as_ref().map_or(NONE, |mask| mask.index),
                atlas: atlas.map_or(NONE, |atlas| atlas.value),
                mask_wrap: mask_mapping.wrap,
                atlas_wrap: main_mapping.wrap,
            });
        }
        let resolved = Arc::new(ResolvedMaterial {
            index,
            slot,
            texel_record,
            mask,
            mask_mapping,
            quantized_mask_mapping,
            atlas,
            main_mapping,
        });
        self.resolved.insert(index, resolved.clone());
        resolved
    }

    /// Counts the patterns for a material that no collider has as having matched, since they are no mistake.
    pub fn skip_material(&mut self, material: &Material, file: &SceneFile) {
        self.bindings.material_claims.name(&material.name);
        self.masks.matcher.name(&material.name);
        if let Some(texture) = self.texture_name(material, file) {
            self.bindings.texture_claims.texture(&texture);
            self.atlases.matcher.texture(&texture);
        }
    }

    pub fn warn_of_unmatched_patterns(&self) {
        self.bindings.material_claims.warn_of_unmatched(self.report);
        self.bindings.texture_claims.warn_of_unmatched(self.report);
        self.masks.matcher.warn_of_unmatched(self.report);
        self.atlases.matcher.warn_of_unmatched(self.report);
    }

    fn texture_name(&self, material: &Material, file: &SceneFile) -> Option<TextureName> {
        material.texture.as_ref().map(|texture| self.paths.of_scene(&file.folder, &texture.source))
    }
}
