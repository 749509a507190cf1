//! What the grass does, measured on the course's own shaders.

use std::fs;

use glam::{Vec3, Vec3Swizzles, Vec4};
use half::f16;
use sward::params::Camera;
use sward::scene::mesh::{COLOR, Mesh, POSITION};

use super::{course, repository};
use crate::support::{Rig, Sandbox};

const PROBED_BLADES: usize = 4096;
const BLADE_VERTICES: usize = 12;

/// A copy of a scene, with a compute pass that records where its vertex stage puts each vertex.
struct Probe {
    sandbox: Sandbox,
    rig: Rig,
}

/// The middle of each pair of vertices, from root to tip.
type Spine = [Vec3; BLADE_VERTICES / 2];

impl Probe {
    fn of(scene: &str) -> Self {
        let sandbox = Sandbox::with(&[]);
        for file in fs::read_dir(repository("shaders/lib")).unwrap().map(Result::unwrap) {
            sandbox.write(&format!("lib/{}", file.file_name().display()), fs::read(file.path()).unwrap());
        }
        let read = |file| fs::read_to_string(repository("shaders").join(scene).join(file)).unwrap();

        // An entry point cannot be called, so its body is copied into a plain function.
        let wgsl = read("main.wgsl");
        let (_, entry) = wgsl.split_once("fn grass_vertex(").unwrap();
        let (body, _) = entry.split_once("-> BladePoint {").unwrap().1.split_once("\n}").unwrap();
        let vertices = PROBED_BLADES * BLADE_VERTICES;
        let probe = format!(
            "{wgsl}
            @group(3) @binding(0) var<storage, read_write> probed: array<vec4f, {vertices}>;
            fn probed_vertex(vertex: u32, instance: u32) -> BladePoint {{ {body} }}
            @compute @workgroup_size(64) fn probe(@builtin(global_invocation_id) id: vec3u) {{
                probed[id.x] = vec4f(probed_vertex(id.x % BLADE_VERTICES, id.x / BLADE_VERTICES).world, 1.0);
            }}"
        );
        sandbox.write("scene/main.wgsl", probe);
        let ron = read("scene.ron");
        let (passes, end) = ron.rsplit_once(']').unwrap();
        sandbox.write("scene/scene.ron", format!(r#"{passes} Compute(entry: "probe", threads: {vertices})]{end}"#));

        let rig = Rig::new(&sandbox.path("scene/main.wgsl"));
        Self { sandbox, rig }.with(&[("blade_count", &[1.0]), ("props", &[0.0])])
    }

    fn with(mut self, values: &[(&str, &[f64])]) -> Self {
        values.iter().for_each(|(path, numbers)| self.rig.set(path, numbers));
        self
    }

    fn with_preset(mut self, scene: &str, name: &str) -> Self {
        let preset = course().scene(scene).presets.open(&mut Default::default(), name).unwrap();
        self.rig.values = preset.resolve_strictly(&self.rig.program.scene).unwrap().values;
        self
    }

    fn vertices(&mut self, time: f64) -> Vec<Vec3> {
        self.rig.draw(time);
        self.rig.buffer::<[f32; 4]>("probed").into_iter().map(|vertex| Vec4::from(vertex).truncate()).collect()
    }

    fn spines(&mut self, time: f64) -> Vec<Spine> {
        let spine = |blade: &[Vec3]| std::array::from_fn(|row| blade[2 * row].midpoint(blade[2 * row + 1]));
        self.vertices(time).chunks_exact(BLADE_VERTICES).map(spine).collect()
    }

    /// The strongest influence in the trample map.
    fn deepest_tread(&mut self, time: f64) -> f32 {
        self.rig.draw(time);
        let blue = |texel: &[u8]| f16::from_le_bytes([texel[4], texel[5]]).to_f32();
        self.rig.texture("trample_map").bytes.chunks_exact(8).map(blue).fold(0.0, f32::max)
    }
}

/// With no wind and no actors.
fn at_rest(scene: &str, values: &[(&str, &[f64])]) -> Probe {
    let probe = Probe::of(scene).with(values).with(&[("wind", &[0.0])]);
    if scene == "blades" { probe } else { probe.with(&[("actor_count", &[0.0])]) }
}

/// A trample map that an actor stood in at time 0, and has left.
fn footprint(recovery: f64) -> Probe {
    let mut probe = Probe::of("trample-map").with(&[
        ("map_size", &[33.0]),
        ("recovery", &[recovery]),
        ("actor_count", &[1.0]),
        ("actors[0]", &[0.0, 0.0, 2.5, 0.0]),
    ]);
    assert_eq!(probe.deepest_tread(0.0), 1.0);
    probe.with(&[("actor_count", &[0.0])])
}

#[test]
fn a_trail_fades_in_the_same_time_at_30_and_240_frames_a_second() {
    let [slow, fast] = [30, 240].map(|rate| {
        let mut probe = footprint(1.2);
        let mut times = (1..=2 * rate).map(|frame| f64::from(frame) / f64::from(rate));
        times.find(|&time| probe.deepest_tread(time) == 0.0).expect("the trail fades")
    });
    assert!((slow - fast).abs() <= 1.0 / 30.0, "{slow} s against {fast} s");
    assert!((fast - 1.0 / 1.2).abs() < 0.03, "{fast} s");
}

#[test]
fn a_trail_fades_however_low_the_recovery_is_set() {
    assert!(footprint(0.001).deepest_tread(1.0) < 0.99);
}

#[test]
fn a_trail_survives_a_shader_edit() {
    let mut probe = footprint(1.0);
    assert!((probe.deepest_tread(0.25) - 0.75).abs() < 0.01);

    let wgsl = probe.sandbox.read("scene/main.wgsl");
    probe.sandbox.write("scene/main.wgsl", wgsl.replace("influence - fade", "influence - 2.0 * fade"));
    probe.rig.reload();
    assert!((probe.deepest_tread(0.25) - 0.75).abs() < 0.01, "the trail is kept");
    assert!((probe.deepest_tread(0.5) - 0.25).abs() < 0.01, "and the new code fades it");
}

#[test]
fn roots_never_move() {
    let cases: [(_, &[(_, &[f64])]); 6] = [
        ("blades", &[]),
        ("trample-direct", &[("actor_count", &[16.0])]),
        ("trample-map", &[("actor_count", &[16.0])]),
        ("foliage-bend", &[("actor_count", &[8.0]), ("keep_length", &[0.0])]),
        ("foliage-bend", &[("actor_count", &[8.0]), ("keep_length", &[1.0])]),
        ("foliage-trail", &[("actor_count", &[64.0])]),
    ];
    for (scene, values) in cases {
        let rest = at_rest(scene, &[]).vertices(0.0);
        let moved = Probe::of(scene).with(values).with(&[("wind", &[3.0])]).vertices(0.4);
        let farthest = |rows: std::ops::Range<usize>| {
            let chosen = (0..rest.len()).filter(|index| rows.contains(&(index % BLADE_VERTICES)));
            chosen.map(|index| rest[index].distance(moved[index])).fold(0.0, f32::max)
        };
        assert!(moved.iter().all(|vertex| vertex.is_finite()), "{scene}");
        assert_eq!(farthest(0..2), 0.0, "a root moved in {scene}");
        assert!(farthest(10..12) > 0.5, "no tip moved in {scene}");
    }
}

#[test]
fn a_root_right_under_an_actor_is_no_nan() {
    for scene in ["trample-direct", "trample-map", "foliage-bend"] {
        let values: [(_, &[f64]); 2] = [("field_size", &[0.0]), ("actors[0]", &[0.0, 0.0, 2.0, 0.0])];
        assert!(Probe::of(scene).with(&values).vertices(0.0).iter().all(|vertex| vertex.is_finite()), "{scene}");
    }
}

#[test]
fn keep_length_keeps_a_tip_at_its_distance_and_above_ground() {
    let field: [(_, &[f64]); 1] = [("field_size", &[10.0])];
    let rest = at_rest("foliage-bend", &field).spines(0.0);
    let length = |spine: &Spine| spine[5].distance(spine[0]);
    let worst_stretch = |spines: &[Spine]| {
        spines.iter().zip(&rest).map(|(bent, rest)| (length(bent) / length(rest) - 1.0).abs()).fold(0.0, f32::max)
    };

    let mut probe = Probe::of("foliage-bend").with(&field).with(&[("actor_count", &[8.0])]);
    for (strength, wind, time) in [(1.0, 0.0, 0.0), (1.0, 1.0, 1.3), (3.0, 3.0, 2.9)] {
        probe = probe.with(&[("strength", &[strength]), ("wind", &[wind]), ("keep_length", &[1.0])]);
        let spines = probe.spines(time);
        assert!(worst_stretch(&spines) < 0.02, "strength {strength}, wind {wind}");
        assert!(spines.as_flattened().iter().all(|point| point.y >= 0.0), "strength {strength}, wind {wind}");

        probe = probe.with(&[("keep_length", &[0.0])]);
        assert!(worst_stretch(&probe.spines(time)) > 0.1, "the bend alone does stretch");
    }
}

#[test]
fn the_traced_tip_goes_where_its_lesson_says() {
    let mut probe = Probe::of("foliage-bend").with_preset("foliage-bend", "standing-still");
    for (strength, aside, height) in [(1.6, 0.84, 0.95), (2.45, 1.27, 0.0), (3.0, 1.27, 0.0)] {
        probe = probe.with(&[("strength", &[strength])]);
        let spine = probe.spines(0.0)[17];
        let tip = spine[5] - spine[0];
        assert!((tip.xz().length() - aside).abs() < 0.005 && (tip.y - height).abs() < 0.005, "{strength}: {tip}");
    }
}

#[test]
fn subtracting_the_root_flattens_the_grass_that_nobody_touches() {
    let spines = Probe::of("foliage-bend").with_preset("foliage-bend", "root-subtracted").spines(0.0);
    let (pushed, untouched): (Vec<&Spine>, Vec<_>) = spines.iter().partition(|spine| spine[0].length() < 1.7);
    assert!(untouched.len() > 100 && untouched.iter().flat_map(|spine| *spine).all(|point| point.y.abs() < 1e-3));
    assert!(pushed.iter().any(|spine| spine[5].y > 0.5));
}

#[test]
fn the_spring_overshoots_and_settles() {
    let mut probe = Probe::of("foliage-trail").with(&[
        ("wind", &[0.0]),
        ("map_size", &[64.0]),
        ("actor_count", &[1.0]),
        ("herd_speed", &[0.7]),
        ("damping", &[1.5]),
        ("springiness", &[8.0]),
    ]);
    let frames: Vec<_> = (0..=120).map(|frame| probe.spines(f64::from(frame) / 20.0)).collect();
    let lean = |frame: usize, blade: usize| (frames[frame][blade][5] - frames[frame][blade][0]).xz();

    // The blade that the actor presses hardest after one second.
    let blade = (0..PROBED_BLADES).max_by(|&a, &b| lean(20, a).length().total_cmp(&lean(20, b).length())).unwrap();
    let root = frames[0][blade][0].xz();
    assert!((root.to_angle() - 0.7).abs() < 0.2, "the grass at {root} is not where the actor is");

    let pushed = lean(20, blade);
    let shares: Vec<_> = (20..=120).map(|frame| lean(frame, blade).dot(pushed) / pushed.length_squared()).collect();
    assert!(pushed.length() > 0.5);
    assert!(shares.iter().any(|&share| share < -0.2), "it never swings past upright: {shares:?}");
    assert!(shares[90..].iter().all(|share| share.abs() < 0.01), "it never settles: {shares:?}");
}

#[test]
fn the_ball_is_hidden_by_the_grass_in_front_of_it() {
    let mut rig = Rig::new(&course().scene("raymarch").shader);
    let (distance, radius) = (3.0, 0.6);
    rig.size = [160, 90];
    rig.camera = Some(Camera { yaw: 0.6, pitch: 0.3, distance, target: [0.0, radius, 0.0], ..Camera::default() });
    rig.set("ball_orbit", &[0.0]);
    rig.set("ball_radius", &[radius.into()]);
    // In this mode the grass's grey tells how far away it is.
    rig.set("display", &[3.0]);
    let [grass, composite, pasted] = [(0.0, 1.0), (1.0, 1.0), (1.0, 0.0)].map(|(props, write_depth)| {
        rig.set("props", &[props]);
        rig.set("write_depth", &[write_depth]);
        rig.draw(1.0)
    });

    let (mut in_front, mut behind) = (0, 0);
    for (x, y, ball) in pasted.enumerate_pixels().filter(|&(x, y, pixel)| grass[(x, y)] != *pixel) {
        let reach = (f32::from(grass[(x, y)][0]) / 255.0).ln() / -0.2;
        if reach < distance - radius - 0.05 {
            assert_eq!(composite[(x, y)], grass[(x, y)], "the ball covers nearer grass at {x}, {y}");
            in_front += 1;
        } else if reach > distance {
            assert_eq!(composite[(x, y)], *ball, "farther grass covers the ball at {x}, {y}");
            behind += 1;
        }
    }
    assert!(in_front > 50 && behind > 50, "{in_front} pixels in front, {behind} behind");
}

#[test]
fn the_plant_is_masked_from_0_at_its_roots_to_1() {
    let path = repository("shaders/foliage-mesh/plant.glb");
    let plant = Mesh::decode(&mut Default::default(), &path, &std::fs::read(&path).unwrap()).unwrap();
    let vertices: Vec<_> = plant.vertices.iter().map(|vertex| (vertex[POSITION][1], vertex[COLOR][0])).collect();
    assert!(vertices.iter().all(|&(height, mask)| (height == 0.0) == (mask == 0.0)));
    assert!([0.0, 1.0].iter().all(|end| vertices.iter().any(|(_, mask)| mask == end)));
}
