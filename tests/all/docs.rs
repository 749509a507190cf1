//! The examples in the docs are run as they stand.

use sward::course::SceneRef;

use crate::support::{Rig, Sandbox};

/// The fenced blocks of one language, in order.
pub fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)).collect()
}

fn example(index: usize) -> (Sandbox, Rig) {
    let page = include_str!("../../docs/examples.md");
    let ron = blocks(page, "ron")[index];
    assert!(ron.trim().lines().count() < 25);
    let sandbox = Sandbox::with(&[("main.wgsl", blocks(page, "wgsl")[index]), ("scene.ron", ron)]);
    let rig = Rig::new(&sandbox.path("main.wgsl"));
    assert_eq!(rig.program.scene.warnings, []);
    (sandbox, rig)
}

#[test]
fn game_of_life_follows_the_rules() {
    let (_sandbox, mut rig) = example(0);
    rig.set("side", &[16.0]);
    let mut generation = |tick: f64| {
        rig.draw(tick / 60.0);
        rig.texture("cells").bytes.chunks(4).map(|cell| cell[0] == 1).collect::<Vec<_>>()
    };
    let (before, after) = (generation(1.0), generation(2.0));
    assert!(before.contains(&true));
    for cell in 0..256 {
        let block = (0..9).filter(|n| before[(cell / 16 + n / 3 + 15) % 16 * 16 + (cell + n % 3 + 15) % 16]).count();
        assert_eq!(after[cell], block == 3 || (block == 4 && before[cell]), "cell {cell}");
    }
}

#[test]
fn particles_fly_and_show() {
    let (_sandbox, mut rig) = example(1);
    rig.set("count", &[2000.0]);
    rig.size = [256, 256];
    let (early, late) = (rig.draw(1.0), rig.draw(3.0));
    assert!(early != late && late.pixels().any(|pixel| pixel.0[0] > 30));
    assert_eq!(rig.buffer::<[f32; 8]>("particles").len(), 2000);
}

#[test]
fn the_yard_has_textures_a_shadow_and_a_sky() {
    let page = include_str!("../../docs/examples.md").split("\n## ").find(|part| part.contains("yard.glb")).unwrap();
    let sandbox = Sandbox::with(&[("main.wgsl", blocks(page, "wgsl")[0]), ("scene.ron", blocks(page, "ron")[0])]);
    sandbox.write("yard.glb", include_bytes!("../../docs/assets/yard.glb"));
    sandbox.write("sky.jpg", include_bytes!("../../docs/assets/sky.jpg"));
    let mut rig = Rig::new(&sandbox.path("main.wgsl"));
    assert_eq!(rig.program.scene.warnings, []);
    rig.size = [96, 54];
    let picture = rig.draw(0.0);
    let [red, _, blue] = picture[(2, 1)].0;
    assert!(blue > red + 10, "the sky is not blue");
    assert!(picture.pixels().any(|pixel| pixel.0[0] > 200 && pixel.0[2] < 110), "the ring has no red stripe");

    // With nothing in the shadow map, some pixels are much brighter, and none is darker.
    sandbox.write("scene.ron", sandbox.read("scene.ron").replace("depth_bias", "instances: 0, depth_bias"));
    rig.reload();
    let unshadowed = rig.draw(0.0);
    let gains: Vec<_> = picture.iter().zip(unshadowed.iter()).map(|(&a, &b)| i32::from(b) - i32::from(a)).collect();
    assert!(gains.iter().all(|&gain| gain >= 0));
    assert!((60..1500).contains(&gains.iter().filter(|&&gain| gain > 30).count()));
}

#[test]
fn the_readmes_shader_draws() {
    let sandbox = Sandbox::with(&[("rings.wgsl", blocks(include_str!("../../README.md"), "wgsl")[0])]);
    let picture = sandbox.render(&["rings.wgsl", "--size", "1x1"]);
    // The centre, where the wave is at half its height.
    assert_eq!(picture[(0, 0)].0, [57, 102, 38]);
}

#[test]
fn the_hint_and_preset_examples_load_whole() {
    let sandbox = Sandbox::with(&[("a.wgsl", blocks(include_str!("../../docs/fields.md"), "wgsl")[0])]);
    assert_eq!(SceneRef::of_file(&sandbox.path("a.wgsl")).load().unwrap().warnings, []);
    sandbox.write("p.ron", blocks(include_str!("../../docs/presets.md"), "ron")[0]);
    assert!(sandbox.succeed(&["params", "trample-direct", "--preset", "p.ron"]).contains("7.0, 0.0, 2.5, 0.8"));
}

#[test]
fn the_keys_example_moves_its_dot() {
    let sandbox = Sandbox::with(&[("a.wgsl", blocks(include_str!("../../docs/inputs.md"), "wgsl")[0])]);
    let picture = sandbox.render(&["a.wgsl", "--size", "20x20", "--keys", "Up,D,Space"]);
    assert_eq!([picture[(15, 5)].0, picture[(10, 10)].0], [[255; 3], [0; 3]]);
}

fn many_passes(index: usize) -> (Sandbox, Rig) {
    let page = include_str!("../../docs/many-passes.md");
    let sandbox =
        Sandbox::with(&[("main.wgsl", blocks(page, "wgsl")[index]), ("scene.ron", blocks(page, "ron")[index])]);
    let rig = Rig::new(&sandbox.path("main.wgsl"));
    assert_eq!(rig.program.scene.warnings, []);
    assert_eq!(sward::gpu::needs_webgpu(&rig.program.scene), None);
    (sandbox, rig)
}

#[test]
fn the_fluids_turns_take_one_entry_and_keep_it_from_piling_up() {
    let (sandbox, mut rig) = many_passes(0);
    assert_eq!(sandbox.read("scene.ron").matches("relax").count(), 1);
    assert_eq!(rig.program.scene.plan.repeats[0].swapped.len(), 1, "no turn takes a copy");
    let mut outflow = |turns: f64| {
        rig.set("turns", &[turns]);
        rig.restart();
        assert!(rig.draw(0.1).pixels().any(|pixel| pixel.0[0] > 60));
        let flow: Vec<[half::f16; 4]> = (rig.texture("flow").bytes.as_chunks::<8>().0.iter())
            .map(|texel| [0, 2, 4, 6].map(|at| half::f16::from_le_bytes([texel[at], texel[at + 1]])))
            .collect();
        let change =
            |at: usize, step: usize, axis: usize| flow[at + step][axis].to_f32() - flow[at - step][axis].to_f32();
        (320..flow.len() - 320).map(|at| (change(at, 1, 0) + change(at, 320, 1)).powi(2)).sum::<f32>()
    };
    let (none, twenty) = (outflow(0.0), outflow(20.0));
    assert!(twenty < none / 20.0, "{twenty} and {none}");
}

#[test]
fn five_levels_of_bloom_take_ten_lines_and_spread_the_light() {
    let (sandbox, mut rig) = many_passes(1);
    assert!(sandbox.read("scene.ron").trim().lines().count() <= 10);
    assert_eq!(sandbox.read("main.wgsl").matches("@fragment").count(), 3, "two, and that of the lamps");
    rig.size = [160, 90];
    let mut lit = |strength| {
        rig.set("strength", &[strength]);
        rig.draw(1.0).pixels().filter(|pixel| pixel.0.iter().any(|&channel| channel > 50)).count()
    };
    let (plain, bloomed) = (lit(0.0), lit(0.3));
    assert!(plain > 100 && bloomed > 2 * plain, "{plain} and {bloomed}");
}
