//! Transforms, as games give them and get them back.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use crate::Error;

/// An affine transform from a mesh's own coordinates to the world's, relative to the world's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Transform(pub(crate) DAffine3);

fn widen(v: impl Into<[f32; 3]>) -> DVec3 {
    v.into().map(f64::from).into()
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self(DAffine3::IDENTITY);

    /// Scales, then turns by a quaternion (x, y, z, w), then moves.
    pub fn new(position: impl Into<[f32; 3]>, rotation: impl Into<[f32; 4]>, scale: impl Into<[f32; 3]>) -> Self {
        let rotation = DQuat::from_array(rotation.into().map(f64::from)).normalize();
        Self(DAffine3::from_scale_rotation_translation(widen(scale), rotation, widen(position)))
    }

    /// Only moves.
    pub fn at(position: impl Into<[f32; 3]>) -> Self {
        Self(DAffine3::from_translation(widen(position)))
    }

    /// From a 4 × 4 matrix, column after column, so that the position is in elements 12 to 14.
    ///
    /// # Errors
    ///
    /// If its last row is not 0, 0, 0, 1, as when a matrix with a position is given row after row.
    pub fn from_matrix(columns: [f32; 16]) -> Result<Self, Error> {
        let matrix = DMat4::from_cols_array(&columns.map(f64::from));
        // A matrix that an engine has inverted in single precision is a little off.
        if !matrix.row(3).abs_diff_eq(DVec4::W, 1e-4) {
            let row = matrix.row(3).as_vec4();
            return Err(Error::invalid(format!(
                "the matrix's last row is {row}, not [0, 0, 0, 1]: give it column after column"
            )));
        }
        Ok(Self(DAffine3::from_mat4(matrix)))
    }

    /// As a 4 × 4 matrix, column after column.
    pub fn to_matrix(&self) -> [f32; 16] {
        DMat4::from(self.0).as_mat4().to_cols_array()
    }

    /// As [`Transform::to_matrix`], in double precision.
    pub fn to_matrix_f64(&self) -> [f64; 16] {
        DMat4::from(self.0).to_cols_array()
    }

    /// Where it puts the mesh's origin.
    pub fn position(&self) -> [f32; 3] {
        self.0.translation.as_vec3().into()
    }

    /// Where it puts a point.
    pub fn apply(&self, point: impl Into<[f32; 3]>) -> [f32; 3] {
        self.0.transform_point3(widen(point)).as_vec3().into()
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `a * b` applies `b` first.
impl std::ops::Mul for Transform {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        Self(self.0 * first.0)
    }
}
