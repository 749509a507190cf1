//! A scene that promises to paint every pixel, and so may not be cleared.

use sward::gpu::Readback;

use crate::support::{Rig, Sandbox, gpu};

/// A triangle that slides across a backdrop. Both return an alpha of 0.
const SHADER: &str = "@group(0) @binding(0) var<uniform> time: f32;
    @fragment fn backdrop() -> @location(0) vec4f { return vec4f(0.0, 0.0, 1.0, 0.0); }
    @vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4f(vec2f(vec2u(index % 2u, index / 2u)) * 0.9 + time - 1.0, 0.5, 1.0);
    }
    @fragment fn paint() -> @location(0) vec4f { return vec4f(1.0, 0.0, 0.0, 0.0); }";

fn frames(promises: bool) -> Vec<Vec<u8>> {
    let passes = r#"[Screen(fragment: "backdrop"), Draw(vertex: "corner", fragment: "paint", vertices: 3)]"#;
    let manifest = format!("(paints_every_pixel: {promises}, passes: {passes})");
    let sandbox = Sandbox::with(&[("main.wgsl", SHADER), ("scene.ron", &manifest)]);
    let mut rig = Rig::new(&sandbox.path("main.wgsl"));
    assert_eq!(rig.program.samples(), 4);
    let draw = |(time, side)| {
        rig.size = [side; 2];
        rig.draw(time);
        Readback::texture(gpu(), rig.player.picture().unwrap().texture()).wait().unwrap().bytes
    };
    [(0.0, 16), (1.0, 16), (0.5, 24)].map(draw).into()
}

#[test]
fn its_pictures_are_the_same_and_opaque() {
    let promised = frames(true);
    assert!(promised == frames(false) && promised[0] != promised[1]);
    assert!(promised.concat().chunks(4).all(|pixel| pixel[3] == 255));
}
