//! The engine within WebGL2's limits, and what it hands to a browser's compilers.

use std::sync::{Arc, LazyLock};

use image::RgbImage;
use serde_json::json;
use sward::course::{Course, SceneRef};
use sward::diagnostic::Diagnostic;
use sward::gpu::{Gpu, GpuOptions, Pace, Preview, Program, Survey, needs_webgpu, texel_value};
use sward::params::{Inputs, Values};
use sward::player::Player;
use sward::scene::Scene;
use sward::sources::Reader;

use crate::class::chromium::Browser;
use crate::support::{Sandbox, gpu, read_picture};

pub fn webgl() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| open(None));
    &GPU
}

fn open(backends: Option<wgpu::Backends>) -> Gpu {
    Gpu::headless(&GpuOptions { webgl2: true, backends, ..Default::default() }).unwrap()
}

/// The usual back end, and where it is sure to be installed the one that a browser's WebGL2 goes through.
pub fn limited_gpus() -> impl Iterator<Item = Gpu> {
    std::iter::once(webgl().clone()).chain(cfg!(target_os = "linux").then(|| open(Some(wgpu::Backends::GL))))
}

/// A native device that is given the shaders of a browser's WebGPU.
pub fn like_webgpu() -> Gpu {
    let mut like = gpu().reopen().unwrap();
    let descriptor = wgpu::DeviceDescriptor { required_limits: like.device.limits(), ..Default::default() };
    (like.device, like.queue) = pollster::block_on(like.adapter.request_device(&descriptor)).unwrap();
    Arc::make_mut(&mut like.info).backend = wgpu::Backend::BrowserWebGpu;
    like
}

fn load(shader: &str, scene: &str) -> Arc<Scene> {
    let files = [("main.wgsl", shader), ("scene.ron", scene)];
    let sandbox = Sandbox::with(&files[..if scene.is_empty() { 1 } else { 2 }]);
    Arc::new(SceneRef::of_file(&sandbox.path("main.wgsl")).load().unwrap_or_else(|problem| panic!("{problem}")))
}

fn course() -> impl Iterator<Item = (String, Arc<Scene>)> {
    let scenes = Course::embedded().scenes(&mut Reader::default());
    scenes.into_iter().map(|place| (place.name.clone(), Arc::new(place.load().unwrap())))
}

fn play(gpu: &Gpu, scene: &Arc<Scene>, pace: Pace) -> Result<Player, Diagnostic> {
    let mut player = Player::new(gpu.clone(), pace);
    player.use_only(Program::build(gpu, scene.clone(), Default::default())?);
    Ok(player)
}

fn draw(gpu: &Gpu, scene: &Arc<Scene>, time: f64, size: [u32; 2]) -> Result<RgbImage, Diagnostic> {
    let mut player = play(gpu, scene, Pace::Exact)?;
    player.draw(Inputs::still(&Values::new(), scene.plan.camera, time, size))?;
    Ok(read_picture(gpu, player.picture().unwrap()))
}

fn assert_at(problem: &Diagnostic, line: usize, words: &str) {
    let found = problem.span.as_ref().map(|span| span.line);
    assert!(problem.message.contains(words) && found == Some(line), "not `{words}` at {line}: {problem}");
}

#[test]
fn every_scene_but_meadow_draws_as_it_does_without_the_limits() {
    for (name, scene) in course() {
        assert_eq!(needs_webgpu(&scene).is_some(), name == "meadow", "{name}");
        match draw(webgl(), &scene, 1.0, [96, 54]) {
            Err(problem) => assert!(name == "meadow" && problem.message.contains("WebGL2"), "{name}: {problem}"),
            Ok(limited) => {
                let full = draw(gpu(), &scene, 1.0, [96, 54]).unwrap();
                let differing = limited.iter().zip(full.iter()).filter(|(a, b)| a.abs_diff(**b) > 2).count();
                assert!(differing * 200 < full.len(), "{name}: {differing} of {}", full.len());
            }
        }
    }
}

/// `body` is on line 4.
fn canvas(declarations: &str, body: &str) -> Arc<Scene> {
    let shader = format!(
        "@group(0) @binding(0) var map_out: texture_storage_2d<rgba8unorm, write>; {declarations}
        @group(0) @binding(1) var map: texture_2d<f32>; @group(0) @binding(2) var map_previous: texture_2d<f32>;
        @compute @workgroup_size(4, 2) fn fill(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {{
            let colour = vec4f(vec3f(vec3u(id.x, group.y, index)) / f32(textureDimensions(map_out).x), 1.0); {body}
        }}
        @fragment fn paint(@builtin(position) p: vec4f) -> @location(0) vec4f {{ return textureLoad(map, vec2i(p.xy), 0); }}"
    );
    let scene = r#"(resources: { "map": Texture(size: (11, 7), format: "rgba8unorm") },
        passes: [Compute(entry: "fill", threads: (7, 9), when: Tick), Screen(fragment: "paint")])"#;
    load(&shader, scene)
}

#[test]
fn threads_that_write_their_own_texel_are_drawn() {
    let gpus: Vec<_> = limited_gpus().collect();
    for (declarations, body) in [
        ("", "textureStore(map_out, id.xy, colour);"),
        ("", "var at = vec2i(i32(id.x), i32(id.y)); if index % 3 == 0 { return; } textureStore(map_out, at, colour);"),
        (
            "fn put(at: vec2u, colour: vec4f) { textureStore(map_out, at.yx, colour); }",
            "put(id.yx, vec4f(1.0)); if id.x > 2 { put(id.yx, textureLoad(map_previous, id.xy, 0) + colour / 11.0 * vec4f(0, 1, 1, 0)); }",
        ),
        ("", "var n = 0u; while n < id.y { n++; } textureStore(map_out, id.xy, colour + f32(n) / 15.0);"),
    ] {
        let scene = canvas(declarations, body);
        let wanted = draw(gpu(), &scene, 0.04, [11, 7]).unwrap();
        assert!(wanted.iter().any(|&byte| byte > 0) && wanted[(10, 0)].0 == [0; 3]);
        for gpu in &gpus {
            let drawn = draw(gpu, &scene, 0.04, [11, 7]).unwrap_or_else(|problem| panic!("{body}: {problem}"));
            assert!(drawn.iter().zip(wanted.iter()).all(|(a, b)| a.abs_diff(*b) <= 1), "{body}: {}", gpu.describe());
        }
    }
}

#[test]
fn what_needs_webgpu_is_refused_at_its_line() {
    let only_at = "can store only at";
    for (declarations, body, line, words) in [
        ("", "textureStore(map_out, id.yx, colour);", 4, only_at),
        ("", "textureStore(map_out, id.xy + 1, colour);", 4, only_at),
        ("", "var at = id.xy; at.x /= 2; textureStore(map_out, at, colour);", 4, only_at),
        ("", "var at: vec2u; if index > 1 { at = id.xy; } textureStore(map_out, at, colour);", 4, only_at),
        ("", "var at: vec2u; let early = at; at = id.xy; textureStore(map_out, early, colour);", 4, only_at),
        (
            "fn shift(at: ptr<function, vec2u>) { (*at).x++; }",
            "var at = id.xy; shift(&at); textureStore(map_out, at, colour);",
            4,
            only_at,
        ),
        ("fn put(at: vec2u) { textureStore(map_out, at, vec4f(1)); }", "put(id.xy); put(group.xy);", 1, only_at),
        ("", "workgroupBarrier(); textureStore(map_out, id.xy, colour);", 4, "work alone"),
        ("var<workgroup> sum: f32;", "textureStore(map_out, id.xy, colour + sum);", 4, "work alone"),
        ("", "textureStore(map_out, id.xy, colour * f32(countOneBits(id.x)));", 4, "does not have this function"),
    ] {
        let problem = draw(webgl(), &canvas(declarations, body), 0.0, [4, 4]).unwrap_err();
        assert_at(&problem, line, words);
        assert!(problem.hints.iter().any(|hint| hint.contains("WebGPU")));
    }
    let storing = "\n@group(0) @binding(0) var<storage, read_write> sums: array<f32, 4>;
        @fragment fn paint() -> @location(0) vec4f { sums[0] = 1.0; return vec4f(1.0); }";
    let errors = Sandbox::with(&[("a.wgsl", storing)]).fail(&["render", "a.wgsl", "--webgl2", "--out", "a.png"]);
    assert!(errors.contains("a.wgsl:2:") && errors.contains("`sums` is storage, and WebGL2 has none"), "{errors}");
}

/// The second loop of each stage, on lines 4 and 9, runs away where its condition holds.
fn looping(vertex: &str, pixel: &str, ending: &str) -> Arc<Scene> {
    let shader = format!(
        "@group(0) @binding(0) var<uniform> time: f32;
        @vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{
            var n = 0u; while n < i {{ n++; }}
            var x = 0.0; while x < 9.0 {{ x += select(1.0, 0.0, {vertex}); }}
            return vec4f(array(vec2f(-1), vec2f(3, -1), vec2f(-1, 3), vec2f(9))[min(n, 3)], 0.5, x / 9.0);
        }}
        @fragment fn paint(@builtin(position) p: vec4f) -> @location(0) vec4f {{
            var n = 0.0; while n < p.x {{ n += 1.0; }}
            var x = 0.0; while x < 9.0 + time {{ x += select(1.0, 0.0, {pixel}); }}
            {ending}
        }}"
    );
    load(&shader, r#"(passes: [Draw(vertex: "place", fragment: "paint", vertices: 9)])"#)
}

const SHADE: &str = "return vec4f(n / 255.0, x / 255.0, 0.0, 1.0);";

#[test]
fn a_loop_that_runs_away_is_an_error_at_its_line() {
    let one_pixel = "all(vec2i(p.xy) == vec2i(33, 18))";
    let discards = format!("if p.x > 20.0 {{ discard; }} {SHADE}");
    for gpu in limited_gpus() {
        for ending in [SHADE, &discards, "if p.x < 20.0 { return vec4f(n, x, 0, 1) / 255.0; } else { discard; }"] {
            let picture = draw(&gpu, &looping("i > 99", "p.x < 0.0", ending), 0.0, [35, 19]).unwrap();
            assert_eq!((picture[(6, 3)].0, picture[(33, 3)].0[1] == 9), ([7, 9, 0], ending == SHADE));
            assert_at(&draw(&gpu, &looping("i > 99", one_pixel, ending), 0.0, [35, 19]).unwrap_err(), 9, "ran away");
        }
        for vertex in ["i == 0", "i == 7"] {
            assert_at(&draw(&gpu, &looping(vertex, "p.x < 0.0", SHADE), 0.0, [35, 19]).unwrap_err(), 4, "ran away");
        }
        let thread =
            canvas("", "var n = 0u; while n < id.y { n += 5 - id.x; } textureStore(map_out, id.xy, colour * f32(n));");
        assert_at(&draw(&gpu, &thread, 0.0, [4, 4]).unwrap_err(), 4, "ran away");
    }
}

#[test]
fn a_moving_picture_has_every_pixel_checked_within_sixteen_frames() {
    let (scene, values) = (looping("i > 99", "time > 0.0 && all(vec2i(p.xy) == vec2i(3, 30))", SHADE), Values::new());
    let mut player = play(webgl(), &scene, Pace::Live).unwrap();
    let mut frame = |number| player.draw(Inputs::still(&values, scene.plan.camera, f64::from(number) / 60.0, [8, 40]));
    frame(0).unwrap();
    assert_at(&(1..=16).find_map(|number| frame(number).err()).unwrap(), 9, "ran away");
    assert!((17..20).all(|number| frame(number).is_err()), "it stays an error");
}

#[test]
fn the_inspector_measures_without_compute() {
    for gpu in limited_gpus() {
        let scene = canvas("", "textureStore(map_out, id.xy, vec4f(f32(id.x) / 15.0, 0.2, 0.0, 1.0));");
        let mut player = play(&gpu, &scene, Pace::Exact).unwrap();
        player.draw(Inputs::still(&Values::new(), scene.plan.camera, 0.0, [4, 4])).unwrap();
        let (map, mut preview) = (player.instance().resource("map").unwrap().texture().unwrap(), Preview::new(&gpu));
        let texel = texel_value(&preview.probe(map, [3, 2, 0], 0).wait().unwrap().bytes, map.texture().format());
        assert!(texel.iter().zip([0.2, 0.2, 0.0, 1.0]).all(|(a, b)| (a - b).abs() < 1e-3), "{texel:?}");
        let [low, high] = Survey::read(&preview.survey(map, 0, 0).wait().unwrap().bytes).ranges[0].unwrap();
        assert!(low == 0.0 && (high - 7.0 / 15.0).abs() < 1e-3, "{low} {high}");
    }
}

/// Each loop decides whether a barrier is reached. Those on lines 3, 6 and 8 run away when `stuck` is 1, 2 and 3.
fn with_barriers(stuck: u32) -> Arc<Scene> {
    let shader = format!(
        "struct Params {{ /** @default(48) */ count: u32, }} fn stuck() -> u32 {{ return params.count - 48 + {stuck}; }} @group(0) @binding(2) var<uniform> params: Params;
        @group(0) @binding(0) var map_out: texture_storage_2d<rgba8unorm, write>; var<workgroup> sums: array<f32, 64>;
        fn power(least: u32) -> u32 {{ var n = 1u; while n < least {{ n *= select(2u, 1u, stuck() == 1); }} return n; }}
        @compute @workgroup_size(64) fn add(@builtin(local_invocation_index) i: u32, @builtin(workgroup_id) group: vec3u) {{
            sums[i] = 1.0; for (var round = 0; round < 2; round++) {{ workgroupBarrier(); }} if group.x > 0 {{ return; }}
            for (var half = power(params.count) / 2; half > 0; half /= select(2u, 1u, stuck() == 2)) {{
                var more = 0.0;
                while i < half && more < sums[i + half] {{ more += select(1.0, 0.0, stuck() == 3 && i == 5); }}
                workgroupBarrier(); if i < half {{ sums[i] += min(more, 64.0) * f32(stuck() != 2); }} workgroupBarrier();
            }}
            if i == 0 {{ textureStore(map_out, vec2u(0), vec4f(sums[0] / 255.0)); }}
        }}
        @group(0) @binding(1) var map: texture_2d<f32>; @group(0) @binding(3) var nearest: sampler;
        @fragment fn paint(@builtin(position) p: vec4f) -> @location(0) vec4f {{
            var sum = vec4f(0.0);
            for (var n = 0u; n < params.count; n++) {{ sum += textureSample(map, nearest, vec2f(0.5)); if n > 99 {{ return sum; }} }}
            if params.count > 3 {{ sum += dpdx(sum); }}
            return sum / 48.0;
        }}"
    );
    let scene = r#"(resources: { "map": Texture(size: (1, 1), format: "rgba8unorm") },
        passes: [Compute(entry: "add", workgroups: 3), Screen(fragment: "paint")])"#;
    load(&shader, scene)
}

#[test]
fn the_guard_for_webgpu_stops_loops_around_barriers() {
    let gpu = &like_webgpu();
    assert_eq!(draw(gpu, &with_barriers(0), 0.0, [2, 2]).unwrap()[(0, 0)].0, [64; 3]);
    for (stuck, line) in [(1, 3), (2, 6), (3, 8)] {
        assert_at(&draw(gpu, &with_barriers(stuck), 0.0, [2, 2]).unwrap_err(), line, "this loop");
    }
}

/// None of this may be worked out as a constant.
const LETS: &str = "@fragment fn paint(@builtin(position) p: vec4f) -> @location(0) vec4f {
    let zero = 0.0; let none = 0; let edge = vec2f(1.0);
    let odd = min(1.0 / zero, 1.0) * min(abs(sqrt(zero - 1.0)), 0.0) * smoothstep(edge, edge, p.xy).x * clamp(p.x, edge.y, zero);
    return vec4f(f32(51 / none) / 255.0, odd, 0.0, 1.0);
}";

const SHADERTOY: &str = "float march(inout vec3 p) { float t = 0.; do { t += texture(iChannel0, p.xy).r; p *= .9; } while (t < iTime); return t; }
void mainImage(out vec4 c, vec2 xy) {
    vec3 p = vec3(xy / iResolution.xy, iMouse.x);
    switch (int(xy.x) % 3) { case 0: p.x += fwidth(p.y); case 1: p.yz *= mat2(1, 2, 3, 4); break; default: discard; }
    c = vec4(smoothstep(1., 0., march(p)));
}";

#[test]
fn numbers_with_names_keep_their_meaning_for_webgpu() {
    assert_eq!(draw(&like_webgpu(), &load(LETS, ""), 0.0, [2, 2]).unwrap()[(0, 0)].0[0], 51);
}

const WITH_GPU: &str = "--enable-unsafe-webgpu --use-webgpu-adapter=swiftshader --enable-unsafe-swiftshader \
    --enable-features=Vulkan --use-vulkan=swiftshader --use-angle=swiftshader";

/// Gives each shader's errors.
const COMPILE: &str = "async (shaders) => {
    const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    return Promise.all(shaders.map(async (code) => {
        if (!code.startsWith('#version')) {
            const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
            return messages.some((m) => m.type == 'error') ? messages.map((m) => m.lineNum + ': ' + m.message).join('; ') : '';
        }
        const shader = gl.createShader(code.includes('gl_Position') ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
        gl.shaderSource(shader, code);
        gl.compileShader(shader);
        return gl.getShaderParameter(shader, gl.COMPILE_STATUS) ? '' : 'failed: ' + gl.getShaderInfoLog(shader);
    }));
}";

#[test]
fn chromium_compiles_all_that_it_would_be_handed() {
    let mut browser = Browser::with_flags([600, 400], "en", WITH_GPU);
    // Unlike a blank page, a file counts as secure.
    let sandbox = Sandbox::with(&[("a.html", "<p>"), ("a.frag", SHADERTOY)]);
    browser.call("Page.navigate", json!({"url": url::Url::from_file_path(sandbox.path("a.html")).unwrap().as_str()}));
    browser.until("$('p') && navigator.gpu");
    let mut compile = |shaders: &[String]| -> Vec<String> {
        serde_json::from_value(browser.evaluate(&format!("({COMPILE})({})", json!(shaders)))).unwrap()
    };
    let uneven = "@compute @workgroup_size(2) fn f(@builtin(local_invocation_index) i: u32) { if i > 0 { workgroupBarrier(); } }";
    assert!(compile(&[uneven.into()])[0].contains("uniform"));

    let own = [
        ("barriers", with_barriers(0)),
        ("lets", load(LETS, "")),
        ("glsl", Arc::new(SceneRef::of_file(&sandbox.path("a.frag")).load().unwrap())),
        (
            "select",
            canvas("", "textureStore(map_out, id.xy, vec4f(select(id.xxyy, vec4u(index), colour > vec4f(0.5))));"),
        ),
        ("discard", looping("i > 99", "p.x < 0.0", "if p.x < 20.0 { return vec4f(n, x, 0, 1); } else { discard; }")),
        ("thread", canvas("", "var n = 0u; while n < id.y { n++; } textureStore(map_out, id.xy, colour * f32(n));")),
    ];
    // Without the bindings that make up for this machine's own driver.
    let (mut gpus, mut refused) = ([like_webgpu(), webgl().clone()], Vec::new());
    gpus.iter_mut().for_each(|gpu| Arc::make_mut(&mut gpu.info).driver_info.clear());
    for (name, scene) in own.map(|(name, scene)| (name.to_owned(), scene)).into_iter().chain(course()) {
        for gpu in gpus.iter().filter(|gpu| !gpu.is_webgl() || needs_webgpu(&scene).is_none()) {
            let shaders = Program::browser_shaders(gpu, &scene).unwrap();
            assert!(shaders.len() >= 2 * scene.plan.passes.len());
            for (shader, errors) in shaders.iter().zip(compile(&shaders)) {
                let line = errors.split(':').find_map(|part| part.parse::<usize>().ok()?.checked_sub(1));
                let line = line.and_then(|line| shader.lines().nth(line)).unwrap_or_default();
                refused.extend((!errors.is_empty()).then(|| format!("{name}: {errors}\n{line}")));
            }
        }
    }
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}
