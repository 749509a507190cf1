//! Full grass at the video's rate without a GPU: frames drawn beforehand, and a shader that plays them to and fro.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use sward::class::video::FRAMES_PER_SECOND;
use sward::course::SceneRef;
use sward::gpu::{BuildOptions, Gpu, Pace, Program, Readback};
use sward::params::{Inputs, Values};
use sward::player::Player;

/// Stacked in one image, whose height the device limits.
const FRAMES: u32 = 12;

pub fn of(gpu: &Gpu, scene: &SceneRef, [width, height]: [u32; 2], folder: &Path) -> anyhow::Result<SceneRef> {
    let program = Program::build(gpu, Arc::new(scene.load()?), BuildOptions::default())?;
    let (mut player, values, mut pixels) = (Player::new(gpu.clone(), Pace::Exact), Values::new(), Vec::new());
    player.use_only(program.clone());
    for frame in 0..FRAMES {
        let time = f64::from(frame) / FRAMES_PER_SECOND;
        let inputs = Inputs::still(&values, program.scene.plan.camera, time, [width, height]);
        player.draw(inputs)?;
        pixels.extend(Readback::texture(gpu, player.picture().context("no picture")?.texture()).wait()?.bytes);
    }
    let shader = format!(
        "@group(0) @binding(0) var<uniform> time: f32;
        @group(0) @binding(1) var film: texture_2d<f32>;
        @fragment fn play(@builtin(position) at: vec4f) -> @location(0) vec4f {{
            let last = {FRAMES} - 1;
            let frame = abs(i32(time * {FRAMES_PER_SECOND:?}) % (2 * last) - last);
            return textureLoad(film, vec2i(at.xy) + vec2i(0, frame * {height}), 0);
        }}"
    );
    image::save_buffer(folder.join("film.png"), &pixels, width, height * FRAMES, image::ColorType::Rgba8)?;
    std::fs::write(folder.join("scene.ron"), r#"(resources: {"film": Image(file: "film.png")})"#)?;
    std::fs::write(folder.join("main.wgsl"), shader)?;
    Ok(SceneRef::of_file(&folder.join("main.wgsl")))
}
