//! A frame that is cut into slices does each piece of work once, and is never seen half done.

use sward::gpu::{Pace, Timer};
use sward::params::Inputs;
use sward::player::Player;
use sward::playground::Command;

use crate::support::{Rig, Sandbox, drive, finish_frame, gpu, read_picture};

/// Zero, from a loop that might be long and is not. So the first frame is cut on any adapter, to find out.
const SEEMS_HEAVY: &str = "
    @group(0) @binding(9) var<uniform> turns: u32;
    fn nothing() -> f32 {
        var sum = 0.0;
        for (var i = 0u; i < 2000000u; i++) { if i >= turns { break; } sum = sin(sum + 1.0); }
        return sum;
    }";

fn cut(wgsl: &str, scene: &str, size: [u32; 2]) -> (Rig, image::RgbImage) {
    let sandbox = Sandbox::with(&[("main.wgsl", &format!("{wgsl}{SEEMS_HEAVY}")), ("scene.ron", scene)]);
    let mut rig = Rig::new(&sandbox.path("main.wgsl"));
    rig.size = size;
    rig.player.time_with(Some(Timer::new(gpu())));
    let picture = rig.draw(0.0);
    assert!(rig.player.take_effort().unwrap().slices > 2);
    (rig, picture)
}

#[test]
fn tiles_cover_each_pixel_once_and_keep_their_derivatives() {
    let wgsl = "@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
        let steps = vec2f(dpdx(at.x), dpdy(at.y));
        return vec4f(steps * 10.0, 10.0 + nothing(), 0.0) / 255.0;
    }";
    let (mut rig, picture) = cut(wgsl, r#"(passes: [Screen(fragment: "paint", blend: Add)])"#, [333, 211]);
    assert!(picture.pixels().all(|pixel| pixel.0 == [10; 3]));
    let names: Vec<_> = rig.player.wait_for_timings().iter().map(|pass| pass.name.clone()).collect();
    assert_eq!(names, ["paint"], "its pieces are timed as one pass");
}

#[test]
fn parts_of_a_dispatch_see_the_ids_of_the_whole() {
    let wgsl = "struct Ids { @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u }
        @group(0) @binding(0) var<storage, read_write> runs: array<atomic<u32>>;
        @group(0) @binding(1) var<storage, read_write> arguments: vec3u;
        @compute @workgroup_size(1) fn decide() { arguments = vec3(13, 22, 3); }
        @compute @workgroup_size(4, 2, 1)
        fn count(ids: Ids, @builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
            let is_right = all(ids.groups == vec3(13, 22, 3)) && all(id == ids.group * vec3(4, 2, 1) + local);
            atomicAdd(&runs[id.x + 52 * (id.y + 44 * id.z)], u32(is_right) + u32(nothing()));
        }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(1.0); }";
    for amount in ["workgroups: (13, 22, 3)", "indirect: \"arguments\""] {
        let passes = format!(
            r#"Compute(entry: "decide", threads: 1), Compute(entry: "count", {amount}), Screen(fragment: "paint")"#
        );
        let scene = format!(r#"(resources: {{"runs": Buffer(count: 6864)}}, passes: [{passes}])"#);
        let (mut rig, _) = cut(wgsl, &scene, [4, 4]);
        assert_eq!(rig.buffer::<u32>("runs"), [1; 6864], "{amount}");
        (0..8).for_each(|_| drop(rig.draw(0.0)));
        assert_eq!(rig.buffer::<u32>("runs"), [9; 6864], "{amount}, once it is known to be light");
    }
}

#[test]
fn runs_of_instances_and_of_primitives_are_drawn_once_and_in_order() {
    // Each triangle covers half of one of 64 by 64 pixels, and three are blended in each.
    let wgsl = "@group(0) @binding(0) var<storage, read_write> arguments: vec4u;
        @compute @workgroup_size(1) fn decide() { arguments = vec4(3, 12288, 0, 0); }
        struct Out { @builtin(position) clip: vec4f, @location(0) level: f32 }
        @vertex fn place(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Out {
            let index = instance + vertex / 3;
            let corner = vec2f(vec2(index % 64, index / 64 % 64)) + array(vec2f(0), vec2f(1.1, 0), vec2f(0, 1.1))[vertex % 3];
            return Out(vec4f(corner / 32.0 - 1.0, nothing(), 1.0), array(200.0, 0.0, 120.0)[index / 4096] / 255.0);
        }
        @fragment fn paint(in: Out) -> @location(0) vec4f { return vec4f(vec3f(in.level), 0.5); }";
    for amount in ["vertices: 3, instances: 12288", "vertices: 36864", "indirect: \"arguments\""] {
        let draw = format!(r#"Draw(vertex: "place", fragment: "paint", blend: Alpha, {amount})"#);
        let (mut rig, sliced) =
            cut(wgsl, &format!(r#"(passes: [Compute(entry: "decide", threads: 1), {draw}])"#), [64, 64]);
        rig.player = Player::new(gpu().clone(), Pace::Measured);
        let whole = (0..9).map(|_| rig.draw(0.0)).last().unwrap();
        assert!(sliced == whole && whole.pixels().all(|pixel| (30..=86).contains(&pixel[0])), "{amount}");
    }
}

#[test]
fn a_long_strip_is_cut_without_a_gap_an_overlap_or_a_flipped_triangle() {
    let wgsl = "@vertex fn place(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
            return vec4f(f32(vertex / 2) / 1500.0 - 1.0, 1.0 - 2.0 * f32(vertex % 2), nothing(), 1.0);
        }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(10.0 / 255.0); }";
    let draw =
        r#"Draw(vertex: "place", fragment: "paint", vertices: 6003, topology: TriangleStrip, blend: Add, cull: Back)"#;
    let (_, picture) = cut(wgsl, &format!("(passes: [{draw}])"), [3000, 4]);
    assert!(picture.iter().all(|&byte| byte == 10));
}

#[test]
fn a_light_frame_is_one_submit_and_shows_at_once() {
    let wgsl = "@group(0) @binding(0) var<storage, read_write> ticks: u32;
        @compute @workgroup_size(1) fn tick() { ticks++; }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(1.0); }";
    let scene = r#"(passes: [Compute(entry: "tick", threads: 1, when: Tick), Screen(fragment: "paint")])"#;
    let sandbox = Sandbox::with(&[("main.wgsl", wgsl), ("scene.ron", scene)]);
    let mut rig = Rig::new(&sandbox.path("main.wgsl"));
    rig.player.use_only(rig.program.clone());
    rig.player.start(Inputs::still(&rig.values, Default::default(), 0.0, [64, 64]).into(), &Default::default());
    assert_eq!((rig.player.frames(), rig.player.is_drawing()), (1, false));
    rig.player.finish(&Default::default(), || Ok(())).unwrap();
    assert_eq!(rig.player.take_effort().unwrap().slices, 1);
}

#[test]
fn only_whole_frames_are_seen() {
    let shader = |level: u8, more: &str| {
        format!("@fragment fn paint() -> @location(0) vec4f {{ return vec4f({level}.0 / 255.0 {more}); }}{SEEMS_HEAVY}")
    };
    let sandbox = Sandbox::with(&[("a.wgsl", &shader(10, ""))]);
    let (mut playground, room) = (sandbox.playground("a.wgsl"), [200, 200]);
    crate::support::draw(&mut playground, room);
    playground.apply(Command::Overlay(sandbox.path("a.wgsl"), Some(shader(20, "+ nothing()").into()))).unwrap();
    crate::support::wait_until("it has built", || playground.update() && playground.needs_frame());
    let mut looks = 0;
    while playground.needs_frame() {
        let picture = read_picture(gpu(), playground.picture().unwrap());
        assert!(picture.iter().all(|&byte| byte == 10));
        playground.render(room);
        looks += 1;
    }
    finish_frame(&mut playground, room);
    assert!(looks > 2 && read_picture(gpu(), playground.picture().unwrap()).iter().all(|&byte| byte == 20));
    drive(&mut playground, "it rests", |playground| !playground.needs_frame());
}

#[test]
fn a_variable_is_shown_for_every_pass_that_reaches_it() {
    let wgsl = "@group(0) @binding(0) var light: texture_2d<f32>;
        fn half(vertex: u32, side: f32) -> vec4f { return vec4f(f32(vertex & 1) * side, f32(vertex & 2) - 1.0, 0.5, 1.0); }
        @vertex fn left(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f { return half(vertex, -1.0); }
        @vertex fn right(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f { return half(vertex, 1.0); }
        @fragment fn shade() -> @location(0) vec4f { let glow = 0.2; return vec4f(glow * 9.0); }
        @fragment fn tone(@builtin(position) at: vec4f) -> @location(0) vec4f { return textureLoad(light, vec2i(at.xy), 0); }";
    let draw = |side| {
        format!(
            r#"Draw(vertex: "{side}", fragment: "shade", vertices: 4, topology: TriangleStrip, targets: ["light"])"#
        )
    };
    let scene = format!(
        r#"(resources: {{"light": Texture()}}, passes: [{}, {}, Screen(fragment: "tone")])"#,
        draw("left"),
        draw("right")
    );
    let sandbox = Sandbox::with(&[("s/main.wgsl", wgsl), ("s/scene.ron", &scene)]);
    assert!(sandbox.render(&["s", "--size", "8x8", "--show", "glow"]).iter().all(|&byte| byte == 51));
}
