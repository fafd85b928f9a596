//! Binds tags, materials, textures and layers to surfaces, and stores each once.

use rustc_hash::{FxHashMap, FxHashSet};
use underfoot_format::NONE;
use underfoot_format::slot::{Layer, Line, Material, Slot, Texture};

use super::{MaterialTable, SceneFile};
use crate::Diagnostic;
use crate::compile::rules::{Match, Matcher, TexturePaths, claims};
use crate::config::{self, Binding, SurfaceIndex};
use crate::diagnostics::{Span, Spanned};
use crate::scene::{self, TextureName};

/// All that tells one material of a pack from another.
#[derive(PartialEq, Eq, Hash)]
struct MaterialKey {
    name: String,
    tag: Option<String>,
    /// An index into the pack's textures, or [`NONE`].
    texture: u32,
    /// How that lies on a mesh: its UV set, its transform's bits and its wrap modes.
    mapping: Option<(usize, [[u64; 3]; 2], [scene::Wrap; 2])>,
    dequantization: Option<[[u64; 3]; 2]>,
}

pub(super) struct Bindings<'a> {
    surfaces: &'a [config::Surface],
    /// In the order written, for near misses.
    written_tags: &'a [(Spanned<String>, SurfaceIndex)],
    tags: FxHashMap<&'a str, u32>,
    pub material_claims: Matcher<'a, u32>,
    pub texture_claims: Matcher<'a, u32>,
    /// The surface and the line of each name that has been matched, so that each is warned of once.
    material_names: FxHashMap<String, (u32, Line)>,
    /// Each scene's file and tag that have been warned of.
    unknown_tags: FxHashSet<(String, String)>,
    /// The kinds and names of scenes' terrain layers and trees that have been warned of.
    unmapped: FxHashSet<(&'static str, String)>,
    materials: FxHashMap<MaterialKey, u32>,
    textures: FxHashMap<TextureName, u32>,
}

impl<'a> Bindings<'a> {
    pub fn new(
        surfaces: &'a [config::Surface],
        tags: &'a [(Spanned<String>, SurfaceIndex)],
        paths: &TexturePaths,
    ) -> Self {
        Self {
            surfaces,
            written_tags: tags,
            tags: tags.iter().map(|(tag, surface)| (tag.as_str(), *surface as u32)).collect(),
            material_claims: Matcher::of_names("material", claims(surfaces, |surface| &surface.materials)),
            texture_claims: Matcher::of_textures(paths, claims(surfaces, |surface| &surface.textures)),
            material_names: FxHashMap::default(),
            unknown_tags: FxHashSet::default(),
            unmapped: FxHashSet::default(),
            materials: FxHashMap::default(),
            textures: FxHashMap::default(),
        }
    }
}

impl MaterialTable<'_> {
    /// The surface that a custom property names. One that names none is warned of, once for each scene.
    pub fn surface_of_tag(&mut self, tag: &str, file: &SceneFile, owner: impl FnOnce() -> String) -> Option<u32> {
        let surface = self.surface_named_by(tag);
        if surface.is_none() && self.bindings.unknown_tags.insert((file.name.clone(), tag.into())) {
            let mut warning =
                Diagnostic::warning(format!("the tag `{tag}` of {} in `{}` names no surface", owner(), file.name));
            if self.report.suggests() {
                warning = warning.suggest(tag, self.bindings.written_tags.iter().map(|(tag, _)| tag.as_str()));
            }
            self.report.add(file.span, warning);
        }
        surface
    }

    /// The surface that has this name, or has it among its `tags`.
    pub fn surface_named_by(&self, tag: &str) -> Option<u32> {
        self.bindings.tags.get(tag).copied()
    }

    /// Adds a kind of tree, and gives its slot.
    pub fn add_tree_kind(&mut self, kind: &config::Trees) -> u32 {
        let record = self.bind_layer(Layer::TREE, &kind.binding, kind.span);
        self.add_tree_record(record)
    }

    /// Adds a kind of tree that a scene carries, and gives its slot.
    pub fn add_scene_trees(
        &mut self,
        trees: &scene::TreeGroup,
        materials: &[scene::Material],
        file: &SceneFile,
    ) -> u32 {
        let tagged = trees.tags.iter().find_map(|tag| self.bindings.tags.get(tag.as_str()).copied());
        let mut record = Layer { surface: tagged.unwrap_or(NONE), ..self.blank_layer(Layer::TREE, file.span) };
        for &material in &trees.materials {
            if self.surface_of_layer(&record) == NONE {
                record = self.bind_as_material(Layer::TREE, &materials[material], file);
            }
        }
        if self.surface_of_layer(&record) == NONE
            && let Some(&first) = trees.materials.first()
        {
            self.warn_of_unmapped("tree material", &materials[first], file);
        }
        self.add_tree_record(record)
    }

    /// The record of a layer of a terrain that a scene carries.
    pub fn bind_scene_layer(&mut self, material: &scene::Material, is_painted: bool, file: &SceneFile) -> Layer {
        let record = self.bind_as_material(Layer::TERRAIN, material, file);
        if is_painted && self.surface_of_layer(&record) == NONE {
            self.warn_of_unmapped("terrain layer", material, file);
        }
        record
    }

    fn warn_of_unmapped(&mut self, kind: &'static str, material: &scene::Material, file: &SceneFile) {
        if self.bindings.unmapped.insert((kind, material.name.clone())) {
            let message = format!("the {kind} `{}` in `{}` maps to no surface", material.name, file.name);
            let help = "list its name in a surface's `materials`, or its texture in `textures`";
            self.report.add(file.span, Diagnostic::warning(message).help(help));
        }
    }

    /// A layer that answers as a material would: by its tag, else its name, else its main texture.
    fn bind_as_material(&mut self, owner: u32, material: &scene::Material, file: &SceneFile) -> Layer {
        let blank = self.blank_layer(owner, file.span);
        let (by_name, line) = self.bind_material_name(&material.name);
        let by_tag = material.tag.as_ref().and_then(|tag| self.bindings.tags.get(tag.as_str()).copied());
        let texture = self.texture_name(material, file).map_or(NONE, |texture| self.bind_texture(texture));
        match by_tag {
            Some(surface) => Layer { surface, ..blank },
            None if by_name != NONE => Layer { surface: by_name, line, ..blank },
            None => Layer { texture, ..blank },
        }
    }

    fn blank_layer(&self, owner: u32, span: Option<Span>) -> Layer {
        let line = span.map(|span| self.report.sources.line(span)).unwrap_or_default();
        Layer { owner, surface: NONE, texture: NONE, line }
    }

    /// What a layer answers as it is baked, or [`NONE`].
    pub(super) fn surface_of_layer(&self, layer: &Layer) -> u32 {
        self.tables.textures.get(layer.texture as usize).map_or(layer.surface, |texture| texture.surface)
    }

    fn add_tree_record(&mut self, record: Layer) -> u32 {
        let layer = self.tables.layers.len() as u32;
        self.tables.layers.push(record);
        self.tables.push_slot(Slot { layer, ..Slot::NOTHING })
    }

    /// The index in the pack of a material that is in use.
    pub(super) fn bind_material(&mut self, material: &scene::Material, file: &SceneFile) -> u32 {
        let name = &material.name;
        let texture = self.texture_name(material, file).map_or(NONE, |texture| self.bind_texture(texture));
        let bits = |transform: scene::UvTransform| transform.map(|row| row.map(f64::to_bits));
        let mapping = material.texture.as_ref().map(|texture| (texture.uv_set, bits(texture.transform), texture.wrap));
        let dequantization = material.dequantization.map(bits);
        let key = MaterialKey { name: name.clone(), tag: material.tag.clone(), texture, mapping, dequantization };
        if let Some(&index) = self.bindings.materials.get(&key) {
            return index;
        }
        let by_name = self.bind_material_name(name);
        let by_tag =
            material.tag.as_ref().and_then(|tag| self.surface_of_tag(tag, file, || format!("material `{name}`")));
        let (surface, line) = by_tag.map_or(by_name, |surface| (surface, Line::default()));

        let index = self.tables.materials.len() as u32;
        let name = self.tables.push_text(name);
        self.tables.materials.push(Material { name, texture, surface, line });
        self.bindings.materials.insert(key, index);
        index
    }

    fn bind_material_name(&mut self, name: &str) -> (u32, Line) {
        if let Some(&known) = self.bindings.material_names.get(name) {
            return known;
        }
        let matches = self.bindings.material_claims.name(name);
        let claim = self.best_claim("material", name, &matches);
        self.bindings.material_names.insert(name.into(), claim);
        claim
    }

    /// The index in the pack of a texture that is in use.
    fn bind_texture(&mut self, texture: TextureName) -> u32 {
        if let Some(&index) = self.bindings.textures.get(&texture) {
            return index;
        }
        let matches = self.bindings.texture_claims.texture(&texture);
        let (surface, line) = self.best_claim("texture", &texture.name, &matches);

        let index = self.tables.textures.len() as u32;
        let name = self.tables.push_text(self.paths.stored(&texture.name));
        self.tables.textures.push(Texture { name, embedded: u32::from(texture.embedded), surface, line });
        self.bindings.textures.insert(texture, index);
        index
    }

    /// The records of a terrain's or a mask's layers.
    pub fn bind_layers(&mut self, owner: u32, layers: &[config::Layer]) -> Vec<Layer> {
        layers.iter().map(|layer| self.bind_layer(owner, &layer.binding, layer.span)).collect()
    }

    /// The record of a layer or a kind of tree.
    fn bind_layer(&mut self, owner: u32, binding: &Binding, span: Span) -> Layer {
        let blank = self.blank_layer(owner, Some(span));
        match binding {
            Binding::NoAnswer => blank,
            Binding::Surface(surface) => Layer { surface: *surface as u32, ..blank },
            Binding::Texture(path) => {
                let texture = self.bind_texture(self.paths.of_configuration(path));
                if self.tables.textures[texture as usize].surface == NONE {
                    let warning = Diagnostic::warning(format!("the texture `{}` maps to no surface", path.value));
                    self.report.add(path.span, warning.help("list it in a surface's `textures`"));
                }
                Layer { texture, ..blank }
            }
        }
    }

    /// The surface of the best match, and its line. Warns if another surface's is as good.
    fn best_claim(&self, kind: &str, name: &str, matches: &[Match<u32>]) -> (u32, Line) {
        let Some(best) = matches.first() else { return (NONE, Line::default()) };
        if let Some(rival) = matches.iter().find(|other| other.rank == best.rank && other.value != best.value) {
            let [winner, loser] = [best, rival].map(|claim| self.bindings.surfaces[claim.value as usize].name.as_str());
            let warning = Diagnostic::warning(format!("both `{winner}` and `{loser}` claim the {kind} `{name}`"))
                .also(self.report.sources, best.pattern.span, format!("`{winner}` gets it"))
                .help("a pattern without wildcards beats one with them");
            self.report.add(rival.pattern.span, warning);
        }
        (best.value, self.report.sources.line(best.pattern.span))
    }
}
