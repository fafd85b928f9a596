//! Casts that are aimed at the edges and corners where triangles, instances, cells and tiles join never slip through.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3};
use underfoot::{Cast, Transform, World};
use underfoot_bake::{Builder, Image, Mesh, Node, Scene, Vertices};

use super::agreement::agreed;
use crate::level::{Random, bilinear, for_seeds};
use crate::yard::baked;

const RULES: &str = "fallback.surface = 'dirt'\nsurface.dirt = {}\n";
const PLACES: [DVec3; 4] =
    [DVec3::ZERO, DVec3::new(-13.7, 2.1, 40.3), DVec3::new(480.0, -300.0, 505.0), DVec3::new(1e5, 77.7, -99_990.5)];

/// Ground of square cells of side 1, with y up. No slope is over 30°.
struct Sheet {
    cells: [usize; 2],
    /// Of 255, row after row.
    heights: Vec<u8>,
}

impl Sheet {
    const HEIGHT: f64 = 0.4;

    fn new(cells: [usize; 2], mut height: impl FnMut() -> u8) -> Self {
        Self { cells, heights: (0..(cells[0] + 1) * (cells[1] + 1)).map(|_| height()).collect() }
    }

    fn sample(&self, [column, row]: [usize; 2]) -> u8 {
        self.heights[row * (self.cells[0] + 1) + column]
    }

    fn point(&self, at: DVec2) -> DVec3 {
        let around = bilinear(self.cells.map(|cells| cells + 1), at.into());
        let height: f64 = around.iter().map(|&(sample, share)| f64::from(self.sample(sample)) * share).sum();
        DVec3::new(at.x, height / 255.0 * Self::HEIGHT, at.y)
    }

    /// Two triangles to a cell, which share positions but no vertices, as in a mesh with hard edges.
    fn mesh(&self) -> Mesh {
        const HALVES: [[f64; 2]; 6] = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [1.0, 0.0]];
        let cells = (0..self.cells[0]).flat_map(|x| (0..self.cells[1]).map(move |z| DVec2::new(x as f64, z as f64)));
        let corners = cells.flat_map(|cell| HALVES.map(|corner| self.point(cell + DVec2::from(corner))));
        let corners: Vec<[f32; 3]> = corners.map(|corner| corner.as_vec3().into()).collect();
        let triangles = (0..corners.len() as u32).step_by(3).map(|at| ([at, at + 1, at + 2], None));
        Mesh::from_triangles(Vertices::new(corners), triangles)
    }

    /// A corner that is not on the rim, or a point of a cell's side or diagonal that starts there.
    fn joint(&self, r: &mut Random, has_diagonals: bool) -> DVec3 {
        let corner = DVec2::from(self.cells.map(|cells| (1 + r.below(cells - 1)) as f64));
        let step = r.pick(&[DVec2::X, DVec2::Y, if has_diagonals { DVec2::ONE } else { DVec2::X }]);
        let any = r.between(0.0, 0.9);
        self.point(corner).lerp(self.point(corner + step), r.pick(&[0.0, 0.0, 0.5, any]))
    }

    /// Casts through its joints, from above and below, once it is `placed` in a world. They are steeper than any slope.
    fn casts(&self, r: &mut Random, world: &World, placed: DAffine3, has_diagonals: bool) -> Vec<Cast> {
        let one = |_| {
            let target = placed.transform_point3(self.joint(r, has_diagonals)) - DVec3::from(world.origin());
            let lean = r.vector(-0.5, 0.5) * r.pick(&[DVec3::ZERO, DVec3::X, DVec3::Z, DVec3::ONE, DVec3::ONE]);
            let half = placed.transform_vector3(lean.with_y(r.pick(&[-1.0, -1.0, 1.0]))) * r.pick(&[0.5, 0.5, 40.0]);
            let nudge = |along: f32| r.pick(&[along, along, along, along.next_up(), along.next_down()]);
            Cast::at((target - half).as_vec3().to_array().map(nudge)).along((2.0 * half).as_vec3())
        };
        (0..1000).map(one).collect()
    }
}

/// Each cast is aimed so that the ground is half way along it.
#[track_caller]
fn assert_all_meet(world: &World, casts: &[Cast]) {
    let outcomes = agreed(world, casts);
    let slipped = casts.iter().zip(outcomes).filter(|(cast, (_, contact, _))| {
        let length = glam::Vec3::from(cast.vector().unwrap()).length();
        contact.is_none_or(|contact| (contact.distance / length - 0.5).abs() > 0.2)
    });
    let slipped: Vec<_> = slipped.map(|(cast, outcome)| (cast, outcome.1)).collect();
    assert!(slipped.is_empty(), "{} of {} slipped, such as {:?}", slipped.len(), casts.len(), slipped[0]);
}

/// An instance of a mesh at each placement, named by its number.
fn world_of(mesh: Mesh, placements: &[DAffine3], is_template: bool) -> World {
    let mut scene = Scene::new();
    let mesh = scene.add_mesh(mesh);
    for (index, &placed) in placements.iter().enumerate() {
        scene.add_node(Node::new(index.to_string()).mesh(mesh).transform(DMat4::from(placed).to_cols_array_2d()));
    }
    let text = format!("{RULES}scene = [{{ file = 'level', template = {is_template} }}]");
    World::new(baked(Builder::from_toml(text).scene("level", scene)))
}

fn transform_of(placed: DAffine3) -> Transform {
    Transform::from_matrix(DMat4::from(placed).as_mat4().to_cols_array()).unwrap()
}

/// Any transform that leaves a mesh some thickness.
fn solid_transform(r: &mut Random, place: DVec3) -> DAffine3 {
    let transform = std::iter::repeat_with(|| r.transform()).find(|it| it.matrix3.determinant().abs() > 0.1);
    DAffine3::from_translation(place) * transform.unwrap()
}

#[test]
fn no_cast_slips_between_the_triangles_of_a_mesh_whether_baked_moved_or_spawned() {
    for_seeds(16, |seed, r| {
        let bumps = r.pick(&[1, 256, 256]);
        let sheet = Sheet::new([12, 9], || r.below(bumps) as u8);
        let place = PLACES[seed as usize % 4];
        let placed = solid_transform(r, place);
        let mut world = world_of(sheet.mesh(), &[placed], false);
        let collider = world.collider("0").unwrap();
        let casts = sheet.casts(r, &world, placed, true);
        assert_all_meet(&world, &casts);
        assert_all_meet(&world, &casts.iter().map(|cast| cast.on(collider)).collect::<Vec<_>>());

        let moved = solid_transform(r, PLACES[1]);
        world.set_transform(collider, transform_of(moved)).unwrap();
        assert_all_meet(&world, &sheet.casts(r, &world, moved, true));
        let spawned = solid_transform(r, DVec3::splat(-400.0));
        world.spawn(collider, transform_of(spawned)).unwrap();
        assert_all_meet(&world, &sheet.casts(r, &world, spawned, true));
    });
}

/// Where the tiles of a flat floor of 6 × 6 go, each with some quarter turns about its middle, and perhaps mirrored.
fn kit_tiles(r: &mut Random) -> Vec<DAffine3> {
    let tile = |at: u32| {
        let turn = DMat3::from_rotation_y(FRAC_PI_2 * r.below(4) as f64).to_cols_array().map(f64::round);
        let mirror = DMat3::from_diagonal(DVec3::new(r.pick(&[1.0, 1.0, -1.0]), 1.0, 1.0));
        let middle = DVec3::new(0.5, 0.0, 0.5);
        let place = DVec3::new((at % 6).into(), 0.0, (at / 6).into()) + middle;
        DAffine3::from_mat3_translation(DMat3::from_cols_array(&turn) * mirror, place)
            * DAffine3::from_translation(-middle)
    };
    (0..36).map(tile).collect()
}

#[test]
fn no_cast_slips_between_the_tiles_of_a_kit_however_the_floor_is_turned_and_placed() {
    for_seeds(24, |seed, r| {
        let turns = [DMat3::IDENTITY, DMat3::from_rotation_y(r.between(0.0, TAU)), DMat3::from_quat(r.rotation())];
        let linear = turns[seed as usize % 3] * r.pick(&[1.0, 4.0, 2.7]);
        let floor = DAffine3::from_mat3_translation(linear, PLACES[seed as usize % 4]);
        let tiles: Vec<DAffine3> = kit_tiles(r).into_iter().map(|tile| floor * tile).collect();
        let mut world = world_of(Sheet::new([1, 1], || 0).mesh(), &tiles, false);
        if r.one_in(2) {
            world.set_origin(floor.translation).unwrap();
        }
        assert_all_meet(&world, &Sheet::new([6, 6], || 0).casts(r, &world, floor, true));
    });
}

#[test]
fn no_cast_slips_between_spawned_tiles() {
    for_seeds(6, |seed, r| {
        let mut world = world_of(Sheet::new([1, 1], || 0).mesh(), &[DAffine3::IDENTITY], true);
        // Single precision holds these transforms exactly, so the tiles do share their edges.
        let linear = DMat3::IDENTITY * r.pick(&[1.0, 3.0, 2.5]);
        let floor = DAffine3::from_mat3_translation(linear, PLACES[seed as usize % 3].round());
        for tile in kit_tiles(r) {
            world.spawn(world.collider("0").unwrap(), transform_of(floor * tile)).unwrap();
        }
        assert_all_meet(&world, &Sheet::new([6, 6], || 0).casts(r, &world, floor, true));
    });
}

#[test]
fn no_cast_slips_between_the_cells_or_tiles_of_a_terrain() {
    cast_at_the_seams_of_terrains(|_| 0.0);
}

#[test]
fn no_cast_slips_between_the_cells_or_tiles_of_a_turned_terrain() {
    cast_at_the_seams_of_terrains(|r| if r.one_in(4) { r.pick(&[90.0, 180.0, 270.0]) } else { r.between(0.0, 360.0) });
}

fn cast_at_the_seams_of_terrains(choose_turn: impl Fn(&mut Random) -> f64) {
    const TILES: [usize; 2] = [3, 2];
    for_seeds(24, |seed, r| {
        let cells = r.pick(&[1, 2, 3, 7, 16]);
        let bumps = r.pick(&[1, 256, 256, 256]);
        let sheet = Sheet::new(TILES.map(|tiles| tiles * cells), || r.below(bumps) as u8);
        let (up, axes) = r.pick(&[("y", DMat3::IDENTITY), ("z", DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::Y))]);
        let place = PLACES[seed as usize % 4];
        let placed = DAffine3::from_mat3_translation(axes * r.pick(&[1.0, 0.73, 3.1]), place);
        let size = placed.transform_vector3(DVec3::new(cells as f64, Sheet::HEIGHT, cells as f64)).to_array();
        let turn = choose_turn(r);
        let turning = DMat3::from_axis_angle(axes.y_axis, turn.to_radians());
        let placed = DAffine3::from_mat3_translation(turning * placed.matrix3, place);
        let mut builder = Builder::from_toml(format!(
            "{RULES}world.up = '{up}'
            [[terrain]]
            name = 'land_{{x}}_{{y}}'
            heightmap = 'heights_{{x}}_{{y}}'
            layers = [{{ surface = 'dirt' }}]
            tiles = {TILES:?}
            turn = {turn:?}
            size = {size:?}
            position = {:?}",
            place.to_array()
        ));
        for (x, y) in (0..TILES[0]).flat_map(|x| (0..TILES[1]).map(move |y| (x, y))) {
            let samples =
                (0..=cells).flat_map(|row| (0..=cells).map(move |column| [x * cells + column, y * cells + row]));
            let image = Image::from_u8(cells + 1, cells + 1, 1, samples.map(|at| sheet.sample(at)).collect());
            builder = builder.image(format!("heights_{x}_{y}"), image);
        }
        let mut world = World::new(baked(builder));
        if r.one_in(2) {
            world.set_origin(place + r.vector(-20.0, 20.0)).unwrap();
        }
        assert_all_meet(&world, &sheet.casts(r, &world, placed, false));
    });
}

#[test]
fn a_cast_that_flies_over_a_bottomless_pit_meets_the_ground_beyond_it() {
    for depth in [9999.0, 1e12, 9e29, f32::MAX] {
        let mut heights = vec![0.0; 17 * 17];
        heights[8 * 17 + 8] = -depth;
        let terrain = "name = 'Field', size = [16, 1, 16], heightmap = 'heights', layers = [{ surface = 'dirt' }]";
        let builder = Builder::from_toml(format!("{RULES}terrain = [{{ {terrain} }}]"));
        let world = World::new(baked(builder.image("heights", Image::from_f32(17, 17, 1, heights))));
        let field = world.collider_info(world.collider("Field").unwrap()).unwrap();
        assert_eq!(field.ground([8.0, 0.0, 8.0]).is_none(), depth == f32::MAX, "only the mark of a gap is a hole");
        let over_the_pit = |r: &mut Random| {
            let heading = DVec2::from_angle(r.between(0.0, TAU));
            let target = DVec2::splat(8.0) + heading * r.between(1.5, 2.5) + heading.perp() * r.between(-0.5, 0.5);
            let half = DVec3::new(heading.x, -0.25, heading.y) * 4.0;
            Cast::at((DVec3::new(target.x, 0.0, target.y) - half).as_vec3()).along((2.0 * half).as_vec3())
        };
        for_seeds(1, |_, r| {
            let casts: Vec<Cast> = (0..300).map(|_| over_the_pit(r)).collect();
            assert_all_meet(&world, &casts);
        });
    }
}

#[test]
fn a_cast_that_passes_under_a_cliff_at_a_terrains_edge_meets_nothing() {
    let terrain = "name = 'Cliff', size = [4, 1, 4], heightmap = 'heights', layers = [{ surface = 'dirt' }]";
    for top in [1e9, 1e25] {
        let builder = Builder::from_toml(format!("{RULES}terrain = [{{ {terrain} }}]"));
        // Its far edge is low, so that the casts are inside its box.
        let heights = [[50.0; 2], [top; 2], [top; 2], [-50.0; 2]].concat();
        let world = World::new(baked(builder.image("heights", Image::from_f32(2, 4, 1, heights))));
        let under = |step: u8| Cast::at([f32::from(step) / 8.0, 9.0, -40.0]).along([1.0, -9.0, 42.0]);
        let casts: Vec<Cast> = (0..16).map(under).collect();
        assert!(agreed(&world, &casts).into_iter().all(|(_, contact, _)| contact.is_none()), "{top}");
    }
}

#[test]
fn a_cliff_whose_slope_single_precision_cannot_hold_has_a_normal() {
    let terrain = "name = 'Cliff', size = [4, 1e20, 4], heightmap = 'heights', layers = [{ surface = 'dirt' }]";
    let builder = Builder::from_toml(format!("{RULES}terrain = [{{ {terrain} }}]"));
    let heights = [[0.0; 2], [0.0; 2], [1e25; 2]].concat();
    let world = World::new(baked(builder.image("heights", Image::from_f32(2, 3, 1, heights))));
    let (_, contact, _) = agreed(&world, &[Cast::at([1.0, 1.0, 1.5]).along([0.0, 0.0, 1.0])])[0];
    let normal = glam::Vec3::from(contact.unwrap().normal);
    assert!(normal.distance(glam::Vec3::NEG_Z) < 1e-6, "{normal}");
}

#[test]
fn a_stray_mesh_at_any_depth_hides_no_wall_from_a_level_cast() {
    let wall = DAffine3::from_rotation_z(FRAC_PI_2);
    for depth in [1e3, 1e22, 1e29] {
        let stray = DAffine3::from_translation(DVec3::NEG_Y * depth);
        let world = world_of(Sheet::new([6, 6], || 0).mesh(), &[wall, stray], false);
        let level = |step: u8| Cast::at([-2.0, 0.5 + f32::from(step) / 4.0, 2.25]).along([4.0, 0.0, 0.5]);
        assert_all_meet(&world, &(0..16).map(level).collect::<Vec<_>>());
    }
}
