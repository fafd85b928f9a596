//! The list of a pack's tables, as borrowed slices for reading and as vectors for writing.

use std::io::{self, Write};
use std::mem::take;

use bytemuck::{Pod, Zeroable};

use crate::NONE;
use crate::alphamap::BlendTile;
use crate::atlas::{Atlas, Region};
use crate::bvh::{Bvh, BvhTables, Node};
use crate::collider::{Collider, Mesh, Route, Targets, Triangle, UNMOVED};
use crate::container::{self, Container, Fault};
use crate::height_field::HeightRange;
use crate::mask::{LiveLayer, Mask};
use crate::occupancy::Occupancy;
use crate::pose::{Placement, Stretch};
use crate::ranges::Block;
use crate::rules::Rules;
use crate::slot::{Code, Layer, Material, Slot, Texture};
use crate::terrain::{Terrain, Trunk};
use crate::texel::{Detail, TexelTriangle, Texturing};
use crate::volume::Volume;

pub(crate) const RULES: [u8; 4] = *b"RULE";

/// A run of entries in some table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    /// The first entry.
    pub start: u32,
    /// How many.
    pub len: u32,
}

impl Span {
    /// Appends `items` to `table`.
    pub fn push<T: Copy>(table: &mut Vec<T>, items: &[T]) -> Self {
        let span = Self { start: table.len() as u32, len: items.len() as u32 };
        table.extend_from_slice(items);
        span
    }

    /// The entries, or none if they lie outside `table`.
    pub fn of<T>(self, table: &[T]) -> &[T] {
        tail(table, self.start.into()).get(..self.len as usize).unwrap_or_default()
    }
}

/// `table` from `start` on, or nothing if that is past its end.
#[inline]
pub fn tail<T>(table: &[T], start: u64) -> &[T] {
    usize::try_from(start).ok().and_then(|start| table.get(start..)).unwrap_or_default()
}

/// What a pack has one of. Positions are relative to the pack's origin.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Level {
    /// Over the volumes. Items are volume indices.
    pub volumes: Bvh,
    /// The set of the overlays, or [`NONE`].
    pub overlays: u32,
    /// The farthest that any overlay reaches along `up`.
    pub overlay_reach: f32,
    /// Where a volume or an overlay may be. Its bits are the `occupancy` table.
    pub occupancy: Occupancy,
    /// The range along `up` that they are all in.
    pub cover_heights: [f32; 2],
    /// The same for those that are so far under a terrain that its grid has no marks for them.
    pub buried_heights: [f32; 2],
    /// The radius of a search's first round, in world units. It changes speed, never an answer.
    pub search_radius: f32,
    /// Where its media are.
    pub media: Media,
}

/// How a pack's media are found.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Media {
    /// Over the medium volumes. Items are their indices.
    pub volumes: Bvh,
    /// The set of the medium meshes, or [`NONE`].
    pub meshes: u32,
    /// The farthest that any of those reaches under itself.
    pub reach: f32,
    /// Where a medium may be. Its bits are the `medium_occupancy` table.
    pub occupancy: Occupancy,
    /// The range along `up` that they are all in.
    pub heights: [f32; 2],
}

impl Level {
    /// A level with nothing in it.
    pub const EMPTY: Self = Self {
        volumes: Bvh::EMPTY,
        overlays: NONE,
        overlay_reach: 0.0,
        occupancy: Occupancy::EMPTY,
        cover_heights: [f32::INFINITY, f32::NEG_INFINITY],
        buried_heights: [f32::INFINITY, f32::NEG_INFINITY],
        search_radius: 0.025,
        media: Media {
            volumes: Bvh::EMPTY,
            meshes: NONE,
            reach: 0.0,
            occupancy: Occupancy::EMPTY,
            heights: [f32::INFINITY, f32::NEG_INFINITY],
        },
    };
}

macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident: $item:ty = $id:literal,)*) => {
        /// Every table of a pack, in place.
        #[derive(Clone, Copy, Default)]
        pub struct Tables<'a> {
            $($(#[$doc])* pub $name: &'a [$item],)*
        }

        /// Every table of a pack that is being written.
        #[derive(Clone)]
        pub struct TablesBuf {
            $($(#[$doc])* pub $name: Vec<$item>,)*
        }

        impl<'a> Tables<'a> {
            /// Each table's name, its section, and the size of one entry.
            pub const LAYOUT: [(&'static str, [u8; 4], usize); [$($id),*].len()] =
                [$((stringify!($name), *$id, size_of::<$item>()),)*];

            /// Borrows each table from its section. Reads none of them.
            pub fn read(container: &Container<'a>) -> Result<Self, Fault> {
                let is_converted = |id| container.version() == 1 && id == crate::convert::PIECES;
                container.require_known(|id| id == RULES || is_converted(id) $(|| id == *$id)*)?;
                Ok(Self { $($name: cast(container.section(*$id), stringify!($name))?,)* })
            }

            /// Each table's name, section and bytes.
            pub fn sections(&self) -> Vec<(&'static str, [u8; 4], &'a [u8])> {
                vec![$((stringify!($name), *$id, bytemuck::cast_slice(self.$name)),)*]
            }
        }

        impl TablesBuf {
            fn blank() -> Self {
                Self { $($name: Vec::new(),)* }
            }

            /// The tables so far, for reading.
            pub fn view(&self) -> Tables<'_> {
                Tables { $($name: &self.$name,)* }
            }
        }
    };
}

tables! {
    /// One entry.
    level: Level = b"LEVL",
    /// UTF-8 text that [`Span`]s point into.
    strings: u8 = b"TEXT",
    /// What a point can be made of. The first two are [`Code::NOTHING`] and [`Code::INVALID`].
    slots: Slot = b"SLOT",
    /// Materials, with their bindings.
    materials: Material = b"MATL",
    /// Main textures and the textures of layers and trees, with their bindings.
    textures: Texture = b"TXTR",
    /// The layers of terrains and masks, and kinds of tree.
    layers: Layer = b"LAYR",
    /// Scenes' colliders, then terrains, then plain colliders. Ties go to the first.
    colliders: Collider = b"COLL",
    /// One for each collider.
    routes: Route = b"ROUT",
    /// One for each collider.
    placements: Placement = b"PLAC",
    /// One for each collider.
    stretches: Stretch = b"STRE",
    /// Collider indices, in the byte order of their names.
    by_name: u32 = b"NAME",
    /// Collider indices, in the byte order of their nodes' names, then by index.
    by_node: u32 = b"NODE",
    /// Sets of colliders to search. The first is for hits with no collider; the rest are proxies' targets.
    targets: Targets = b"TARG",
    /// Short lists of indices: the members of target sets, and the surfaces that volumes replace.
    lists: u32 = b"LIST",
    /// Meshes, which instances share.
    meshes: Mesh = b"MESH",
    /// The direct index into `ranges`.
    range_blocks: Block = b"RBLK",
    /// What each run of triangles is made of.
    ranges: Code = b"RANG",
    /// Every mesh's triangles in file order. Empty in a pack without geometry. The corners of a face that was ignored are
    /// NaN, and no BVH has it.
    triangles: Triangle = b"TRIS",
    /// The nodes of every BVH.
    nodes: Node = b"BVHN",
    /// The entry grids of large BVHs. Each is its second level axis, its corner and its cells to a unit (two `f32` each),
    /// its columns and rows, and then each cell's root node, row after row. The outer cells have all that is beyond them.
    entry_grids: u32 = b"GRID",
    /// The colliders that have a set of their own, ascending. Those sets are the last of the `targets`.
    sheared: u32 = b"SHEA",
    /// Triangles that cross a border of a mask or an atlas.
    texel_triangles: TexelTriangle = b"TEXL",
    /// What does not fit in a texel triangle.
    details: Detail = b"DETL",
    /// How texel triangles read their mask and atlas.
    texturings: Texturing = b"FNSH",
    /// Masks.
    masks: Mask = b"MASK",
    /// The layers of masks that read vertex colours.
    live_layers: LiveLayer = b"LIVE",
    /// The image weights of masks that read vertex colours too.
    live_weights: f32 = b"LIVW",
    /// The regions of each texture that has some.
    atlases: Atlas = b"ATLS",
    /// For each cell of each atlas, its run of `atlas_entries`.
    atlas_cells: Span = b"ACEL",
    /// Region indices.
    atlas_entries: u32 = b"AENT",
    /// Atlas regions.
    regions: Region = b"REGN",
    /// Terrains, a tile each.
    terrains: Terrain = b"TERR",
    /// Heightmap samples.
    heights: u16 = b"HGHT",
    /// One for each terrain: where its pyramid starts in the `height_ranges`.
    pyramids: u64 = b"HPYR",
    /// The least and the greatest sample of each block of 4 × 4 cells, row after row, then of 8 × 8, and so on up to one block.
    height_ranges: HeightRange = b"HRNG",
    /// The bits of terrains' grids of holes.
    holes: u8 = b"HOLE",
    /// Grids of winning layers, row after row. In a terrain grid, 255 says that a tree, an overlay or a volume is near, and
    /// that the layer is in the alphamap's own grid.
    winners: u8 = b"WINR",
    /// Which layers each 8 × 8 tile of an alphamap has.
    blend_tiles: BlendTile = b"BTIL",
    /// The tiles' weights.
    blend_weights: u8 = b"BWGT",
    /// Trees.
    trunks: Trunk = b"TRNK",
    /// Volumes, in the order written.
    volumes: Volume = b"VOLM",
    /// The bits of [`Level::occupancy`], row after row from bit 0.
    occupancy: u32 = b"COVR",
    /// The volumes that are media, in the order written.
    medium_volumes: Volume = b"MVOL",
    /// The bits of [`Media::occupancy`].
    medium_occupancy: u32 = b"MOCC",
}

pub(crate) fn cast<'a, T: Pod>(bytes: &'a [u8], name: &str) -> Result<&'a [T], Fault> {
    if bytes.is_empty() {
        return Ok(&[]);
    }
    bytemuck::try_cast_slice(bytes).map_err(|_| Fault::Damaged(format!("its `{name}` table has a wrong size or place")))
}

/// Checks and reads the rules of a pack.
pub fn read_rules(container: &Container) -> Result<Rules, Fault> {
    container.verify(|id| id == RULES)?;
    Rules::from_bytes(container.section(RULES))
}

/// The length in bytes of a pack's rules.
pub fn rules_length(container: &Container) -> usize {
    container.section(RULES).len()
}

impl<'a> Tables<'a> {
    /// The text at `span`, or none if it is damaged.
    pub fn text(&self, span: Span) -> &'a str {
        std::str::from_utf8(span.of(self.strings)).unwrap_or_default()
    }

    /// One of the sets, or an empty one.
    #[inline(always)]
    pub fn set(&self, set: u32) -> &'a Targets {
        self.targets.get((set & !UNMOVED) as usize).unwrap_or(&Targets::EMPTY)
    }

    /// What the pack has one of.
    #[inline]
    pub fn level(&self) -> &'a Level {
        self.level.first().unwrap_or(&Level::EMPTY)
    }
}

impl Default for TablesBuf {
    /// The tables of a level with nothing in it.
    fn default() -> Self {
        Self { level: vec![Level::EMPTY], slots: vec![Slot::NOTHING; 2], ..Self::blank() }
    }
}

impl TablesBuf {
    /// Lets `build` read the other tables while it appends BVHs.
    pub fn with_bvhs<T>(&mut self, build: impl FnOnce(Tables, &mut BvhTables) -> T) -> T {
        let mut bvhs = BvhTables { nodes: take(&mut self.nodes), grids: take(&mut self.entry_grids) };
        let built = build(self.view(), &mut bvhs);
        self.nodes = bvhs.nodes;
        self.entry_grids = bvhs.grids;
        built
    }

    /// Appends `text` to the strings.
    pub fn push_text(&mut self, text: &str) -> Span {
        Span::push(&mut self.strings, text.as_bytes())
    }

    /// Writes the pack.
    pub fn write(&self, origin: [f64; 3], rules: &Rules, out: &mut dyn Write) -> io::Result<()> {
        let rules = rules.to_bytes()?;
        container::write(origin, &self.with_rules(&rules), out)
    }

    /// The pack, in a vector of just its size.
    pub fn to_bytes(&self, origin: [f64; 3], rules: &Rules) -> io::Result<Vec<u8>> {
        let rules = rules.to_bytes()?;
        let sections = self.with_rules(&rules);
        let mut bytes = Vec::with_capacity(container::length(&sections));
        container::write(origin, &sections, &mut bytes)?;
        Ok(bytes)
    }

    fn with_rules<'a>(&'a self, rules: &'a [u8]) -> Vec<([u8; 4], &'a [u8])> {
        let tables = self.view().sections().into_iter().map(|(_, id, bytes)| (id, bytes));
        [(RULES, rules)].into_iter().chain(tables.filter(|(_, bytes)| !bytes.is_empty())).collect()
    }
}
