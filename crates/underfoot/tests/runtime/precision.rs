//! How near to a border between two surfaces a hit gets the wrong one, far from zero. The manual rounds these figures up.

use underfoot::{Hit, World};
use underfoot_bake::{Builder, Image, Material, Mesh, Node, Scene, Vertices};

use crate::agreement::agreed;
use crate::yard;

const RULES: &str = "fallback.surface = 'near'\nsurface = { near.materials = 'near', far.materials = 'far' }";

/// A terrain at height 0, a mesh placed by its node at 10, a mesh whose own vertices are far out at 20, and a volume at 30.
/// Each is `near` up to `border` along x, and `far` after it.
fn level(border: f64) -> World {
    let mut scene = Scene::new();
    let [near, far] = ["near", "far"].map(|name| scene.add_material(Material::new(name)));
    for (height, in_vertices) in [(10.0, 0.0), (20.0, border)] {
        let corners = [-2.0, 0.0, 2.0].map(|x| [-1.0, 1.0].map(|z| [(in_vertices + x) as f32, 0.0, z])).concat();
        let triangles = [([0, 1, 2], near), ([2, 1, 3], near), ([2, 3, 4], far), ([4, 3, 5], far)];
        let mesh = scene.add_mesh(Mesh::from_triangles(Vertices::new(corners), triangles));
        scene.add_node(Node::new(format!("{height}")).mesh(mesh).position([border - in_vertices, height, 0.0]));
    }
    let (corner, center) = (border - 50.0, border + 1.0);
    let rules = format!(
        "{RULES}
        volume = [{{ surface = 'far', center = [{center}, 30, 0], size = [2, 2, 2] }}]
        [[terrain]]
        name = 'Field'
        position = [{corner}, 0, -50]
        size = [100, 0, 100]
        layers = [{{ surface = 'near' }}, {{ surface = 'far', weights = 'halves' }}]"
    );
    let halves = Image::from_u8(2, 1, 1, vec![0, 255]);
    World::new(yard::baked(Builder::from_toml(rules).scene("slabs", scene).image("halves", halves)))
}

/// For each kind of thing, the farthest from the border that a hit is answered wrongly, in millimetres.
fn errors(distance: f64, moves_origin: bool) -> [f64; 4] {
    let mut worst = [0.0; 4];
    for border in (0..16).map(|step| distance + f64::from(step) * 0.3719) {
        let mut world = level(border);
        world.set_origin([if moves_origin { distance - 100.0 } else { 0.0 }, 0.0, 0.0]).unwrap();
        let far = world.surface("far").unwrap();
        // From a micrometre to 3 cm, each 4% farther than the last.
        let gaps: Vec<f64> = (0..264).map(|step| 1e-6 * 1.04f64.powi(step)).flat_map(|gap| [gap, -gap]).collect();
        for (kind, worst) in worst.iter_mut().enumerate() {
            let hit = |gap: &f64| Hit::at([(border + gap - world.origin()[0]) as f32, kind as f32 * 10.0, 0.25]);
            let answers = agreed(&world, &gaps.iter().map(hit).collect::<Vec<_>>());
            let wrong = gaps.iter().zip(answers).filter(|(gap, (answer, _))| (answer.surface == far) != (**gap > 0.0));
            *worst = wrong.map(|(gap, _)| gap.abs() * 1e3).fold(*worst, f64::max);
        }
    }
    worst
}

#[test]
fn a_border_is_as_exact_as_the_manual_says() {
    for (distance, moves_origin, limits) in [
        (1e3, false, [0.06, 0.05, 0.06, 0.07]),
        (1e4, false, [1.0, 0.5, 1.0, 1.0]),
        (1e5, false, [8.0, 4.0, 8.0, 8.0]),
        (1e3, true, [0.01, 0.02, 0.06, 0.01]),
        (1e4, true, [0.01, 0.02, 1.0, 0.01]),
        (1e5, true, [0.01, 0.02, 8.0, 0.01]),
    ] {
        let found = errors(distance, moves_origin);
        println!("{distance} m, origin moved: {moves_origin}, {found:.3?} mm");
        assert!(found.iter().zip(limits).all(|(found, limit)| *found <= limit), "{found:?} against {limits:?}");
    }
}
