//! Random hits on a level, and what their answers may be.

use glam::Vec3;

use super::{Level, PLOT, Prop, TERRAIN_SIZE, landmark, surface_of};
use crate::random::Random;

/// A hit, with all that any engine might know of it.
#[derive(Clone, Copy)]
pub struct Sample {
    /// In the world.
    pub position: Vec3,
    /// `None` on the terrain.
    pub prop: Option<u32>,
    /// The triangle that it was drawn from.
    pub triangle: u32,
    /// The shares of that triangle's second and third corners.
    pub shares: [f32; 2],
}

/// How hits are drawn.
pub enum Draw {
    /// Anywhere on the terrain.
    Terrain,
    /// On the terrain, at least this far from every plot's landmark.
    Clearings(f32),
    /// On any triangle of any prop, and up to this far off it.
    Props(f32),
    /// 35 in 100 on the terrain, and the rest on props.
    Mixed,
    /// On the first prop, by area.
    ByArea {
        /// The running sum of its triangles' areas.
        sums: Vec<f32>,
        /// How far off it they may be.
        off: f32,
    },
}

impl Draw {
    /// Within 2 cm of a prop, by area.
    pub fn by_area(prop: &Prop) -> Self {
        Self::ByArea { sums: running_areas(prop, Vec3::length), off: 0.02 }
    }

    /// On a prop that is not turned, by its area as seen from above, so never on a wall.
    pub fn by_area_from_above(prop: &Prop) -> Self {
        Self::ByArea { sums: running_areas(prop, |normal| normal.y.abs()), off: 0.0 }
    }
}

/// `area` measures a triangle by the cross product of two of its edges.
fn running_areas(prop: &Prop, area: fn(Vec3) -> f32) -> Vec<f32> {
    let mut sum = 0.0;
    let add = |triangle| {
        let [a, b, c] = prop.corners(triangle);
        sum += f64::from(area((b - a).cross(c - a)));
        sum as f32
    };
    (0..prop.triangles.len() as u32).map(add).collect()
}

impl Level {
    /// A fresh hit.
    pub fn draw(&self, how: &Draw, random: &mut Random) -> Sample {
        match *how {
            Draw::Terrain => {
                let position = random.vector(0.0, TERRAIN_SIZE * 0.999_999).with_y(0.0);
                Sample { position, prop: None, triangle: u32::MAX, shares: [0.0; 2] }
            }
            Draw::Clearings(distance) => loop {
                let sample @ Sample { position: at, .. } = self.draw(&Draw::Terrain, random);
                let [x, z] = landmark((at.x / PLOT) as usize, (at.z / PLOT) as usize);
                if at.distance(Vec3::new(x, 0.0, z)) >= distance {
                    break sample;
                }
            },
            Draw::Props(off) => {
                let prop = random.below(self.props.len());
                self.draw_on(prop, random.below(self.props[prop].triangles.len()), off, random)
            }
            Draw::Mixed => self.draw(&if random.below(100) < 35 { Draw::Terrain } else { Draw::Props(0.0) }, random),
            Draw::ByArea { ref sums, off } => {
                let area = random.between(0.0, sums[sums.len() - 1]);
                self.draw_on(0, sums.partition_point(|&sum| sum <= area).min(sums.len() - 1), off, random)
            }
        }
    }

    fn draw_on(&self, index: usize, triangle: usize, off: f32, random: &mut Random) -> Sample {
        let prop = &self.props[index];
        let v = random.between(0.0, 1.0);
        let w = random.between(0.0, 1.0);
        let (shares, [a, b, c]) =
            (if v + w > 1.0 { [1.0 - v, 1.0 - w] } else { [v, w] }, prop.corners(triangle as u32));
        let lift = (b - a).cross(c - a).normalize_or_zero() * random.between(-off, off);
        let position = prop.rotation * (a + (b - a) * shares[0] + (c - a) * shares[1] + lift) + prop.position;
        Sample { position, prop: Some(index as u32), triangle: triangle as u32, shares }
    }

    /// Whether `surface` is right for a hit that names its triangle, give or take a rounding error at a texel's border.
    pub fn could_paint(&self, sample: &Sample, surface: u16) -> bool {
        let (painting, first, uv) = match sample.prop.map(|prop| &self.props[prop as usize]) {
            None => (self.terrain.as_ref(), 0, [sample.position.x, sample.position.z].map(|at| at / TERRAIN_SIZE)),
            Some(prop) => match self.mask_of(prop.material(sample.triangle)) {
                None => return surface == surface_of(prop.material(sample.triangle)),
                Some((index, mask)) => {
                    (Some(mask), Self::first_surface_of(index), prop.uv(sample.triangle, sample.shares))
                }
            },
        };
        painting.is_some_and(|painting| {
            let slip = 0.03 / painting.side as f32;
            let mut around = [[-slip, -slip], [-slip, slip], [slip, -slip], [slip, slip]].into_iter();
            around.any(|[u, v]| {
                first + usize::from(painting.winner(painting.texel([uv[0] + u, uv[1] + v]))) == usize::from(surface)
            })
        })
    }

    /// Whether a triangle of `surface` is the nearest to a hit, to within 0.1 mm: in its own prop, or in any.
    pub fn could_be_nearest(&self, sample: &Sample, surface: u16, in_any: bool) -> bool {
        let mut nearest = f64::INFINITY;
        let mut of_surface = f64::INFINITY;
        for (index, prop) in (0..).zip(&self.props) {
            if sample.prop == Some(index) || in_any && prop.position.distance(sample.position) < 10.0 {
                for triangle in 0..prop.triangles.len() as u32 {
                    let distance = prop.distance(triangle, prop.local(sample.position));
                    nearest = nearest.min(distance);
                    if distance < of_surface && surface_of(prop.material(triangle)) == surface {
                        of_surface = distance;
                    }
                }
            }
        }
        of_surface <= nearest + 1e-4
    }

    /// The share of masked triangles that are seen to cross a border, by reading each at fifteen points.
    pub fn crossing_share(&self) -> f32 {
        let points: Vec<[f32; 2]> =
            (0..5).flat_map(|v| (0..5 - v).map(move |w| [v as f32 / 4.0, w as f32 / 4.0])).collect();
        let mut crossing = 0;
        let mut all = 0;
        for prop in &self.props {
            for triangle in 0..prop.triangles.len() as u32 {
                let Some((_, mask)) = self.mask_of(prop.material(triangle)) else { continue };
                let winner = |&shares: &[f32; 2]| mask.winner(mask.texel(prop.uv(triangle, shares)));
                crossing += u32::from(points.iter().any(|point| winner(point) != winner(&points[0])));
                all += 1;
            }
        }
        crossing as f32 / all as f32
    }
}
