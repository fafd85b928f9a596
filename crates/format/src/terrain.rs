//! Terrains: where their texels and heights are, and their trees.

use bytemuck::{Pod, Zeroable};

use crate::alphamap::{Alphamap, MARKED};
use crate::bvh::{Bounds, Bvh};
use crate::height_field::HeightField;
use crate::holes::HoleGrid;
use crate::level_axes;
use crate::slot::Code;
use crate::sorting::sort_by_key;
use crate::tables::{Tables, TablesBuf};

/// A terrain, or one tile of a grid of them. Rows are stored from the low side of the world, whatever the files' order.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Terrain {
    /// In the world, the corner where its columns and rows start. Unless it is turned, that has the lowest coordinates.
    pub position: [f64; 3],
    /// Along the world's axes, before it is turned.
    pub size: [f64; 3],
    /// Its layers.
    pub alphamap: Alphamap,
    /// Where the terrain grid starts in the winners: the alphamap's own grid, or a copy with marks in it.
    pub grid: u64,
    /// The terrain grid has 2^this texels along each of the alphamap's, so that marks can be finer than the painting.
    pub refine: u32,
    /// 1 if the first and last texels' centres are on the edges.
    pub corners: u32,
    /// Where its samples start in the heights.
    pub heights: u64,
    /// Columns and rows of samples. Zero if it is flat, or the pack has no geometry.
    pub samples: [u32; 2],
    /// 0: a sample is a fraction of 65535. 1: it is an `f32`, low half first.
    pub float_heights: u32,
    /// The least and the greatest sample, as fractions of the size along `up`.
    pub relief: [f32; 2],
    /// How many layers it has.
    pub layers: u32,
    /// Relative to the pack's origin. Items are indices into the trunks. The tiles of a grid share one.
    pub trees: Bvh,
    /// How it is turned about `up` through its position.
    pub turn: Turn,
    /// Those of its image of holes and of the voids in its heights. If only one has any, that is the first.
    pub holes: [HoleGrid; 2],
}

/// A turn about `up`, as the unit vector that it takes +x to, along the two level axes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Turn {
    /// Along x.
    pub cos: f64,
    /// Along the other level axis.
    pub sin: f64,
}

impl Turn {
    /// No turn.
    pub const NONE: Self = Self { cos: 1.0, sin: 0.0 };

    /// A vector along a terrain's columns and rows, along the level axes.
    #[inline(always)]
    pub fn apply(self, [across, along]: [f64; 2]) -> [f64; 2] {
        [across * self.cos - along * self.sin, across * self.sin + along * self.cos]
    }

    /// A vector along the level axes, along a terrain's columns and rows.
    #[inline(always)]
    pub fn undo(self, vector: [f64; 2]) -> [f64; 2] {
        Self { sin: -self.sin, ..self }.apply(vector)
    }
}

/// The least and the greatest distance from a terrain's corner along its columns, and likewise along its rows.
pub type Extent = [[f64; 2]; 2];

/// How the level axes map to the texels of a terrain grid, for positions relative to one origin.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Lattice {
    /// The terrain's corner.
    pub low: [f32; 2],
    /// Columns to a unit of x, and rows to a unit of the other level axis.
    pub scale: [f32; 2],
    /// The texel coordinate at the corner.
    pub bias: f32,
    /// The last column and row.
    pub last: [f32; 2],
    /// Columns to a unit of the other level axis, and rows to a unit of x. Zero unless the terrain is turned.
    pub skew: [f32; 2],
}

impl Lattice {
    /// Whether a column or a row depends on both level axes.
    #[inline(always)]
    pub fn is_skewed(&self) -> bool {
        self.skew != [0.0; 2]
    }

    /// Coordinates along the level axes, in texels and not clamped.
    #[inline(always)]
    pub fn point(&self, level: [f32; 2]) -> [f32; 2] {
        let offset = [level[0] - self.low[0], level[1] - self.low[1]];
        let straight = [offset[0] * self.scale[0], offset[1] * self.scale[1]];
        if self.is_skewed() {
            [straight[0] + offset[1] * self.skew[0] + self.bias, straight[1] + offset[0] * self.skew[1] + self.bias]
        } else {
            [straight[0] + self.bias, straight[1] + self.bias]
        }
    }
}

impl Terrain {
    /// Whether the two are different tiles of one grid: alike in size, turn and base, and a whole number of tiles apart.
    pub fn is_tiled_with(&self, other: &Self, up: usize) -> bool {
        /// The share of a tile by which rounding may have moved one.
        const SLACK: f64 = 1e-4;
        let axes = level_axes(up);
        let offset = self.turn.undo(axes.map(|axis| other.position[axis] - self.position[axis]));
        let tiles = [0, 1].map(|i| offset[i] / self.size[axes[i]]);
        self.turn == other.turn
            && self.position[up] == other.position[up]
            && axes.iter().all(|&axis| self.size[axis] == other.size[axis])
            && tiles.iter().all(|count| (count - count.round()).abs() <= SLACK)
            && tiles.iter().any(|count| count.round() != 0.0)
    }

    /// Columns and rows of the terrain grid.
    pub fn grid_size(&self) -> [u32; 2] {
        self.alphamap.size.map(|side| side.wrapping_shl(self.refine))
    }

    /// Texels of the terrain grid to a unit, along its columns and along its rows, and the texel coordinate at the corner.
    fn density_and_bias(&self, up: usize) -> ([f64; 2], f64) {
        let axes = level_axes(up);
        let corners = f64::from(self.corners);
        let fine = f64::from(1u32.wrapping_shl(self.refine));
        let density = [0, 1].map(|i| (f64::from(self.alphamap.size[i]) - corners) * fine / self.size[axes[i]]);
        (density, corners * 0.5 * fine)
    }

    /// The mapping to the terrain grid. Refining scales it by a power of two, which changes no rounding.
    pub fn lattice(&self, up: usize, origin: [f64; 3]) -> Lattice {
        let (density, bias) = self.density_and_bias(up);
        // Away from zero, so that a position exactly on a border is in the texel that starts there.
        let rounded = |exact: f64| {
            let nearest = exact.abs() as f32;
            (if f64::from(nearest) < exact.abs() { nearest.next_up() } else { nearest }).copysign(exact as f32)
        };
        let Turn { cos, sin } = self.turn;
        Lattice {
            low: level_axes(up).map(|axis| (self.position[axis] - origin[axis]) as f32),
            scale: density.map(|density| rounded(density * cos)),
            bias: bias as f32,
            last: self.grid_size().map(|side| side.saturating_sub(1) as f32),
            skew: [rounded(density[0] * sin), rounded(density[1] * -sin)],
        }
    }

    /// Whether its columns and rows leave the world's axes, or run against them.
    #[inline(always)]
    pub fn is_turned(&self) -> bool {
        self.turn != Turn::NONE
    }

    /// Whether it lacks ground anywhere.
    #[inline(always)]
    pub fn has_holes(&self) -> bool {
        !self.holes[0].is_empty()
    }

    /// Whether there is no ground at fractions of the two level sides.
    #[inline(always)]
    pub fn has_hole_at(&self, tables: &Tables, fractions: [f64; 2]) -> bool {
        self.has_holes() && self.holes.iter().any(|grid| grid.has_hole_at(tables, fractions))
    }

    /// The world's coordinates along the level axes, at fractions of the two level sides.
    #[inline]
    pub fn level_point(&self, up: usize, fractions: [f64; 2]) -> [f64; 2] {
        let axes = level_axes(up);
        let offset = self.turn.apply([0, 1].map(|i| fractions[i] * self.size[axes[i]]));
        [0, 1].map(|i| self.position[axes[i]] + offset[i])
    }

    /// The world coordinate along `up` of the ground, at fractions of the two level sides from 0 to 1.
    #[inline]
    pub fn ground(&self, tables: &Tables, up: usize, fractions: [f64; 2]) -> f64 {
        let field = HeightField::new(tables, self);
        let cells = field.cells();
        let point = [0, 1].map(|i| fractions[i] * cells[i] as f64);
        let cell = [0, 1].map(|i| (point[i] as usize).min(cells[i]));
        let mix = |[a, b]: [f64; 2], i: usize| a + (b - a) * (point[i] - cell[i] as f64);
        let sample = mix(field.corners(cell).map(|row| mix(row, 0)), 1);
        self.position[up] + sample / field.full() * self.size[up]
    }

    /// The box of the ground, relative to `origin`.
    pub fn bounds(&self, up: usize, origin: [f64; 3]) -> Bounds {
        let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|corner| self.level_point(up, corner));
        let mut ends = [[0.0; 2]; 3];
        for (i, axis) in level_axes(up).into_iter().enumerate() {
            ends[axis] = least_and_greatest(&corners.map(|corner| corner[i] - origin[axis]));
        }
        let height = |fraction: f32| self.position[up] - origin[up] + self.size[up] * f64::from(fraction);
        ends[up] = least_and_greatest(&self.relief.map(height));
        Bounds::around(ends.map(|ends| ends[0]), ends.map(|ends| ends[1]))
    }

    /// Where a box that is relative to `origin` lies on the terrain, or may seem to once a position has been rounded.
    pub fn extent_of(&self, bounds: &Bounds, up: usize, origin: [f64; 3]) -> Extent {
        let axes = level_axes(up);
        let [across, along] = axes.map(|axis| {
            let offset = |end: f32| f64::from(end.clamp(f32::MIN, f32::MAX)) + origin[axis] - self.position[axis];
            [bounds.min[axis], bounds.max[axis]].map(offset)
        });
        let corners = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]| [across[x], along[y]]);
        // The runtime rounds positions relative to an origin of its own, at worst the world's.
        let mut slack = axes.map(|axis| (self.position[axis].abs() + self.size[axis]) * 1e-6);
        if self.is_turned() {
            let farthest = corners.as_flattened().iter().fold(0.0, |most, offset| offset.abs().max(most));
            slack = [slack[0] + slack[1] + farthest * 1e-6; 2];
        }
        [0, 1].map(|i| {
            let [least, greatest] = least_and_greatest(&corners.map(|corner| self.turn.undo(corner)[i]));
            [least - slack[i], greatest + slack[i]]
        })
    }
}

fn least_and_greatest(values: &[f64]) -> [f64; 2] {
    values.iter().fold([values[0]; 2], |[least, greatest], &value| [least.min(value), greatest.max(value)])
}

impl<'a> Tables<'a> {
    /// The terrain that a collider's shape is, if it is one.
    #[inline(always)]
    pub fn terrain(&self, shape: Code) -> Option<&'a Terrain> {
        if shape.kind() == Code::TERRAIN { self.terrains.get(shape.index() as usize) } else { None }
    }
}

impl TablesBuf {
    /// Gives `terrain` a grid of its own, `2^refine` times as fine, with a mark in every texel under one of
    /// `extents`. One beside the terrain marks the edge, which hits out there read.
    pub fn push_marked_grid(&mut self, terrain: &mut Terrain, refine: u32, up: usize, extents: &[Extent]) {
        terrain.grid = self.winners.len() as u64;
        terrain.refine = refine;
        let [columns, rows] = terrain.grid_size();
        let start = self.winners.len();
        self.winners.reserve(columns as usize * rows as usize);
        for row in 0..rows {
            let from = terrain.alphamap.index_of([0, row >> refine]);
            match refine {
                0 => self.winners.extend_from_within(from..from + columns as usize),
                _ => (0..columns as usize).for_each(|x| self.winners.push(self.winners[from + (x >> refine)])),
            }
        }
        let (density, bias) = terrain.density_and_bias(up);
        let rectangles = extents.iter().map(|extent| {
            [0, 1].map(|i| {
                let last = [columns, rows][i] as usize - 1;
                let [first, last] = extent[i].map(|end| ((end * density[i] + bias) as usize).min(last));
                [first, last + 1]
            })
        });
        mark_under(&mut self.winners[start..], columns as usize, rectangles);
    }
}

/// Puts a mark in every texel under one of `rectangles`: the first and one past the last column, and likewise rows.
/// One sweep down the rows writes each texel once, however many rectangles lie over it.
fn mark_under(grid: &mut [u8], columns: usize, rectangles: impl Iterator<Item = [[usize; 2]; 2]>) {
    let edges = rectangles.flat_map(|[across, [top, bottom]]| [(top, across, 1), (bottom, across, -1)]);
    let mut edges: Vec<(usize, [usize; 2], i32)> = edges.collect();
    sort_by_key(&mut edges, |edge| edge.0);
    // For each column, how many more rectangles lie over it than over the one before.
    let mut steps = vec![0; columns + 1];
    let mut marks = vec![0; columns];
    for (&(top, [left, right], step), &(bottom, ..)) in edges.iter().zip(edges.iter().skip(1)) {
        steps[left] += step;
        steps[right] -= step;
        if top < bottom {
            let mut depth = 0;
            for (mark, step) in marks.iter_mut().zip(&steps) {
                depth += step;
                *mark = MARKED * u8::from(depth > 0);
            }
            for row in grid[top * columns..bottom * columns].chunks_mut(columns) {
                row.iter_mut().zip(&marks).for_each(|(winner, mark)| *winner |= mark);
            }
        }
    }
}

/// A tree: an upright cylinder.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Trunk {
    /// The centre of its base, relative to the pack's origin.
    pub foot: [f32; 3],
    /// With the placement's scale applied.
    pub radius: f32,
    /// With the placement's scale applied.
    pub height: f32,
    /// The slot of its kind.
    pub slot: u32,
}

impl Trunk {
    /// How far from a trunk a hit still counts, as a fraction of the radius: physics engines stop just short of it.
    const MARGIN: f32 = 0.05;

    /// Whether a position, relative to the pack's origin, is a hit on the tree.
    #[inline]
    pub fn holds(&self, up: usize, position: [f32; 3]) -> bool {
        let [a, b] = level_axes(up).map(|axis| position[axis] - self.foot[axis]);
        let rise = position[up] - self.foot[up];
        let out = ((a * a + b * b).sqrt() - self.radius).max(0.0);
        let over = (-rise).max(rise - self.height).max(0.0);
        out * out + over * over <= (self.radius * Self::MARGIN) * (self.radius * Self::MARGIN)
    }

    /// The box of all that it holds.
    pub fn bounds(&self, up: usize) -> Bounds {
        let mut top = self.foot;
        let mut margin = [self.radius * (1.001 + Self::MARGIN); 3];
        top[up] += self.height;
        margin[up] = self.radius * (0.001 + Self::MARGIN);
        Bounds::of(&[self.foot, top]).grown(margin)
    }
}
