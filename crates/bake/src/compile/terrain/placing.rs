//! Where a tile lies in the world.

use glam::{DAffine3, DVec2, DVec3};
use underfoot_format::level_axes;
use underfoot_format::terrain::Turn;

use crate::{config, scene};

/// In radians. A scene's turn that is this near to an axis is on it, and a tilt this small is none.
const ANGLE_SLACK: f64 = 1e-6;

/// As a terrain's record has them.
#[derive(Clone, Copy)]
pub(super) struct TerrainPose {
    pub position: [f64; 3],
    pub size: [f64; 3],
    pub turn: Turn,
}

impl TerrainPose {
    /// That of the tile of a `[[terrain]]` with this column and row.
    pub fn of_written(terrain: &config::Terrain, coordinates: [u32; 2], up: usize) -> Self {
        let axes = level_axes(up);
        let turn = turn_by(terrain.turn, up);
        let offset = turn.apply([0, 1].map(|i| f64::from(coordinates[i]) * terrain.size[axes[i]]));
        let mut position = terrain.position;
        for (axis, offset) in axes.into_iter().zip(offset) {
            position[axis] += offset;
        }
        Self { position, size: terrain.size, turn }
    }
}

/// Quarter turns are exact.
fn turn_by(degrees: f64, up: usize) -> Turn {
    // About y, the right-hand rule takes +x away from +z.
    let towards_rows = (if up == 1 { -degrees } else { degrees }).rem_euclid(360.0);
    let (sin, cos) = libm::sincos(towards_rows.to_radians());
    if towards_rows % 90.0 == 0.0 { along_an_axis(cos, sin) } else { Turn { cos, sin } }
}

fn along_an_axis(cos: f64, sin: f64) -> Turn {
    // Adding zero turns a negative zero into a plain one.
    Turn { cos: cos.round() + 0.0, sin: sin.round() + 0.0 }
}

/// How a `[[scene]]` takes its terrains to the world.
pub(super) struct ScenePlacing {
    root: DAffine3,
    up: usize,
    turn: Turn,
    /// Along the scene's x, y and z.
    scale: DVec3,
    /// The scene's +z runs against the rows of the turned terrain, so its images' rows are reversed.
    pub flips_rows: bool,
}

impl ScenePlacing {
    /// `None` if the scene's y does not point up in the world.
    pub fn new(root: DAffine3, up: usize) -> Option<Self> {
        let axes = [root.x_axis, root.y_axis, root.z_axis];
        if axes[1].normalize_or_zero().distance(DVec3::AXES[up]) > ANGLE_SLACK {
            return None;
        }
        let level = |vector: DVec3| DVec2::from(level_axes(up).map(|axis| vector[axis]));
        let DVec2 { x: cos, y: sin } = level(axes[0]).normalize();
        let turn = if cos.abs().min(sin.abs()) < ANGLE_SLACK { along_an_axis(cos, sin) } else { Turn { cos, sin } };
        let flips_rows = turn.undo(level(axes[2]).into())[1] < 0.0;
        Some(Self { root, up, turn, scale: axes.map(DVec3::length).into(), flips_rows })
    }

    pub fn tile(&self, terrain: &scene::Terrain, [column, row]: [i32; 2]) -> TerrainPose {
        let steps = DVec3::new(column.into(), 0.0, f64::from(row) + f64::from(self.flips_rows));
        let corner = DVec3::from(terrain.position) + steps * DVec3::from(terrain.size);
        let DVec3 { x: across, y: height, z: along } = DVec3::from(terrain.size) * self.scale;
        let size = if self.up == 1 { [across, height, along] } else { [across, along, height] };
        TerrainPose { position: self.root.transform_point3(corner).into(), size, turn: self.turn }
    }

    /// A trunk stays round, at the larger of the level scales.
    pub fn trunk(&self, trunk: &scene::Trunk) -> scene::Trunk {
        scene::Trunk {
            foot: self.root.transform_point3(trunk.foot.into()).into(),
            radius: trunk.radius * self.scale.x.max(self.scale.z),
            height: trunk.height * self.scale.y,
        }
    }
}
