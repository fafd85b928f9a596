//! A scene file as `underfoot init` needs to see it: before there is any configuration.

mod terrain;

use std::path::{Path, PathBuf};

use glam::{DAffine3, DVec3};

pub use self::terrain::Terrain;
use crate::scene::{self, Conventions, Scene, TextureName, TextureSource, Wrap};
use crate::{Diagnostic, Image, files, import};

/// One scene file.
#[derive(Debug)]
pub struct Survey {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    /// In the order that [`Triangle::material`] counts.
    pub materials: Vec<Material>,
    /// Those that the scene carries.
    pub terrains: Vec<Terrain>,
    /// What a bake will say of the file itself.
    pub warnings: Vec<Diagnostic>,
    /// The `conventions` that its names follow. They have been applied, so a `[[scene]]` for it must set them.
    pub conventions: Option<&'static str>,
    path: PathBuf,
    scene: Scene,
}

/// A node, with or without triangles.
#[derive(Debug)]
pub struct Node {
    /// What `[[object]]` and colliders know it by: its name, else its nearest named ancestor's, else its mesh's.
    pub name: String,
    /// An index into [`Survey::nodes`].
    pub parent: Option<usize>,
    /// Its own tag, then its mesh's.
    pub tags: Vec<String>,
    /// What an engine has that may stand for a tag, such as its groups. The first that names a surface does.
    pub tag_candidates: Vec<String>,
    /// Whether the scene makes it a proxy. It then has no `mesh` here.
    pub is_proxy: bool,
    /// Whether it, a marker under it or an ancestor has a tag.
    pub is_tagged: bool,
    /// For [`Survey::triangles`]. `None` if it has no triangles.
    pub mesh: Option<usize>,
    /// From the mesh's space to the scene's, for each instance.
    pub placements: Vec<DAffine3>,
}

/// A material, whether or not it is in use.
#[derive(Debug)]
pub struct Material {
    /// Empty if it has none.
    pub name: String,
    /// Its `surface` property.
    pub tag: Option<String>,
    /// Its main texture, whose path starts at the scene's folder.
    pub texture: Option<TextureName>,
}

/// A triangle in its mesh's space.
#[derive(Debug)]
pub struct Triangle {
    /// An index into [`Survey::materials`].
    pub material: Option<usize>,
    /// Its corners.
    pub corners: [DVec3; 3],
    /// The left, top, right and bottom of its corners on the main texture, with their middle wrapped into 0 to 1.
    /// `None` without a texture, or without the UV set that this needs.
    pub footprint: Option<[f64; 4]>,
}

/// A texture's colours, as stored.
#[derive(Debug, PartialEq)]
pub struct Picture {
    /// In texels.
    pub width: usize,
    /// In texels.
    pub height: usize,
    /// Row by row, from the top.
    pub texels: Vec<[u8; 3]>,
}

impl Survey {
    /// Reads a glTF, GLB, OBJ or FBX file, or a level of an engine's project.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let named = |cause: String| format!("`{}`: {cause}", path.display());
        let imported = match import::project::engine_of(path) {
            Some(engine) => files::open(path).map(|_| import::project::read(engine, path, &[], &mut Vec::new()))?,
            None => import::scene(path, &files::read(path)?, &mut side_file),
        };
        let import::Imported { scene, warnings } =
            imported.map_err(|cause| Diagnostic::error(named(cause)).in_file(path))?;
        let conventions = Conventions::followed_by(&scene);
        let scene = conventions.map(|conventions| conventions.apply(&scene)).unwrap_or(scene);
        Ok(Self {
            conventions: conventions.map(Conventions::name),
            nodes: nodes(&scene),
            materials: scene.materials.iter().map(material).collect(),
            terrains: scene.terrains.iter().map(Terrain::of).collect(),
            warnings: warnings.into_iter().map(|cause| Diagnostic::warning(named(cause)).in_file(path)).collect(),
            path: path.into(),
            scene,
        })
    }

    /// The triangles of a [`Node::mesh`].
    pub fn triangles(&self, mesh: usize) -> impl Iterator<Item = Triangle> {
        self.scene.meshes[mesh].primitives.iter().flat_map(|primitive| {
            let texture = primitive.material.and_then(|index| self.scene.materials[index].texture.as_ref());
            let mapped = texture.and_then(|texture| Some((texture, primitive.vertices.uv_set(texture.uv_set)?)));
            primitive.triangles.iter().map(move |corners| Triangle {
                material: primitive.material,
                corners: corners.map(|corner| primitive.vertices.positions[corner as usize].map(f64::from).into()),
                footprint: mapped.map(|(texture, uvs)| {
                    let placed = corners.map(|corner| texture.apply(uvs[corner as usize]));
                    let [[left, right], [top, bottom]] =
                        [0, 1].map(|axis| wrapped(placed.map(|uv| uv[axis]), texture.wrap[axis]));
                    [left, top, right, bottom]
                }),
            })
        })
    }

    /// A material's main texture, thinned to at most `max_side` texels each way. It is looked for inside the scene's
    /// file, then where that says, then beside it. `None` if it is in none of these places in a format that we read.
    pub fn picture(&self, material: usize, max_side: usize) -> Option<Picture> {
        let source = &self.scene.materials[material].texture.as_ref()?.source;
        let (TextureSource::Path(name) | TextureSource::Embedded(name)) = source;
        let decode = |bytes: Vec<u8>| import::image(Path::new(name), &bytes, &mut Vec::new()).ok();
        let embedded =
            || import::embedded_texture(&self.path, &files::read(&self.path).ok()?, material, source, &mut side_file);
        let on_disk = || {
            let TextureSource::Path(path) = source else { return None };
            let file_name = path.rsplit('/').next()?;
            [path, file_name].into_iter().find_map(|reference| {
                let file = import::beside(&self.path, reference).ok()?;
                decode(files::read(&file).ok()?)
            })
        };
        Some(thinned(&embedded().and_then(decode).or_else(on_disk)?, max_side))
    }
}

fn side_file(path: &Path) -> Result<Vec<u8>, String> {
    files::read(path).map_err(|error| error.to_string())
}

fn nodes(scene: &Scene) -> Vec<Node> {
    let walked = scene.walk(DAffine3::IDENTITY);
    let has_own_tag = |node: usize| walked[node].tags.iter().any(Option::is_some);
    let markers = scene.first_markers(has_own_tag);
    // A marker's tag is not handed down, so this may be false where the node is tagged.
    let mut in_tagged_subtree: Vec<bool> = Vec::with_capacity(walked.len());
    let mut nodes = Vec::with_capacity(walked.len());
    for (at, own) in walked.iter().enumerate() {
        let parent = own.node.parent;
        in_tagged_subtree.push(has_own_tag(at) || parent.is_some_and(|parent| in_tagged_subtree[parent]));
        nodes.push(Node {
            name: own.name.into(),
            parent,
            tags: own.tags.into_iter().flatten().map(String::from).collect(),
            is_tagged: in_tagged_subtree[at] || markers[at].is_some(),
            tag_candidates: own.node.tag_candidates.clone(),
            is_proxy: own.node.proxy.is_some(),
            mesh: if own.node.proxy.is_none() { own.mesh } else { None },
            placements: own.placements().collect(),
        });
    }
    nodes
}

fn material(material: &scene::Material) -> Material {
    let texture = material.texture.as_ref().map(|texture| match &texture.source {
        TextureSource::Path(path) => TextureName { name: path.clone(), embedded: false },
        TextureSource::Embedded(name) => TextureName { name: name.clone(), embedded: true },
    });
    Material { name: material.name.clone(), tag: material.tag.clone(), texture }
}

/// The least and the greatest of three coordinates, moved to the tile that holds their middle.
fn wrapped([a, b, c]: [f64; 3], wrap: Wrap) -> [f64; 2] {
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    let tile = low.midpoint(high).floor();
    match wrap {
        Wrap::Clamp => [low.clamp(0.0, 1.0), high.clamp(0.0, 1.0)],
        Wrap::Mirror if tile % 2.0 != 0.0 => [tile + 1.0 - high, tile + 1.0 - low],
        _ => [low - tile, high - tile],
    }
}

fn thinned(image: &Image, max_side: usize) -> Picture {
    let (width, height) = (image.width.min(max_side), image.height.min(max_side));
    let under = |at: usize, of: usize, whole: usize| (2 * at + 1) * whole / (2 * of);
    let mut texels = vec![[0; 3]; width * height];
    let mut values = vec![0.0; image.width];
    for (y, row) in texels.chunks_mut(width).enumerate() {
        for channel in 0..3 {
            image.read_row(under(y, height, image.height), channel, &mut values);
            for (x, texel) in row.iter_mut().enumerate() {
                texel[channel] = (values[under(x, width, image.width)] * 255.0).round() as u8;
            }
        }
    }
    Picture { width, height, texels }
}
