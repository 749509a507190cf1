//! The examples in the docs are run as they stand.

use sward::course::SceneRef;

use crate::support::{Rig, Sandbox};

/// The fenced blocks of one language, in order.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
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
