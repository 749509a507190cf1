//! A small course with a task of each kind.

use std::sync::Arc;
use std::time::Duration;

use sward::course::{Course, SceneRef};
use sward::playground::Command;
use sward::runtime::Runtime;
use sward::sources::Reader;
use sward::task::checker::{Reference, wait};
use sward::task::{Task, Verdict};

use crate::support::{Sandbox, drive, gpu};

pub const SHAPES: &str = "// Shared.
fn pulse(time: f32) -> f32 {
    return 0.75 + 0.25 * sin(time * 2.0);
}

fn disc(at: vec2f, radius: f32) -> f32 {
    return select(0.0, 1.0, length(at) < radius);
}
";

const FLAT: &str = r#"#include "../lib/shapes.wgsl"
struct Params {
    time: f32,
    resolution: vec2f,
    /// @range(0.1, 0.5) @default(0.3)
    radius: f32,
    /// @range(0, 1) @default(0.5)
    warmth: f32,
}
@group(0) @binding(0) var<uniform> params: Params;

fn sky(at: vec2f) -> vec3f {
    let star = disc(at - vec2f(0.3, 0.35), 0.02);
    return vec3f(params.warmth * (0.5 + at.y), 0.3, 0.6) * pulse(params.time) + star;
}

fn diamond(at: vec2f) -> f32 {
    return f32(abs(at.x) + abs(at.y) < 0.125);
}

@fragment fn paint(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = (pixel.xy - 0.5 * params.resolution) / params.resolution.y;
    let colour = mix(sky(at), vec3f(1.0, 0.8, 0.1), disc(at, params.radius));
    return vec4f(colour * (1.0 - diamond(at)), 1.0);
}
"#;

const FLAT_LESSON: &str = "# Flat

## Welcome
@short @code(disc, pulse)

## A disc
@short @task(disc) @time(1) @code(disc)

@exercise
Write `disc`.

```wgsl
fn disc(at: vec2f, radius: f32) -> f32 {
    return 0.0;
}
```

@hint
Measure the distance.
@hint
Compare it with the radius.
@solution
Use `length`.
@teacher
Give them five minutes.

## The sky
@task(sky) @time(1)
@exercise
```
fn sky(at: vec2f) -> vec3f { return vec3f(0.0); }
```

## A diamond
@short @task(diamond) @time(1)
@exercise
```
fn diamond(at: vec2f) -> f32 { return 0.0; }
```
";

const HEAT: &str = r#"#include "../lib/shapes.wgsl"
struct Params {
    time: f32,
    delta_time: f32,
    /// @range(0.2, 2) @default(0.5)
    cooling: f32,
}
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var heat_previous: texture_2d<f32>;
@group(0) @binding(2) var heat_out: texture_storage_2d<rgba16float, write>;
@group(0) @binding(3) var heat: texture_2d<f32>;

@compute @workgroup_size(8, 8)
fn warm(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2f(id.xy) / 16.0 - 0.5 - 0.3 * vec2f(cos(params.time), sin(params.time));
    let cooled = textureLoad(heat_previous, id.xy, 0).r - params.cooling * params.delta_time;
    textureStore(heat_out, id.xy, vec4f(max(cooled, disc(at, 0.15))));
}

@fragment fn paint(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(textureLoad(heat, vec2u(pixel.xy / 8.0) % 16u, 0).rgb, 1.0);
}
"#;

const HEAT_SCENE: &str = r#"(
    history: 1,
    resources: { "heat": Texture(size: 16, format: "rgba16float") },
    passes: [Compute(entry: "warm", threads: "heat", when: Tick), Screen(fragment: "paint")],
)"#;

const HEAT_LESSON: &str = "## Cooling
@task(warm) @time(1)
@exercise
```
@compute @workgroup_size(8, 8)
fn warm(@builtin(global_invocation_id) id: vec3u) {
    textureStore(heat_out, id.xy, 0.0 * textureLoad(heat_previous, id.xy, 0));
}
```
";

pub const RIGHT_DISC: &str = "fn disc(p: vec2f, r: f32) -> f32 { return 1.0 - step(r * r, dot(p, p)); }";
pub const WRONG_DISC: &str = "fn disc(p: vec2f, r: f32) -> f32 { return f32(max(abs(p.x), abs(p.y)) < r); }";

pub fn course() -> Sandbox {
    Sandbox::with(&[
        ("course/shaders/lib/shapes.wgsl", SHAPES),
        ("course/shaders/flat/main.wgsl", FLAT),
        ("course/shaders/flat/lesson.en.md", FLAT_LESSON),
        ("course/shaders/heat/main.wgsl", HEAT),
        ("course/shaders/heat/scene.ron", HEAT_SCENE),
        ("course/shaders/heat/lesson.en.md", HEAT_LESSON),
    ])
}

pub fn place(sandbox: &Sandbox, scene: &str) -> SceneRef {
    Course::at(&sandbox.path("course")).unwrap().scene(scene)
}

pub struct Judge(Arc<Reference>, pub String);

impl Judge {
    /// With the solution's text.
    pub fn of(sandbox: &Sandbox, id: &str) -> Self {
        let scenes = Course::at(&sandbox.path("course")).unwrap().scenes(&mut Reader::default());
        let task = Task::all(&mut Reader::default(), &scenes).into_iter().find(|task| task.id == id).unwrap();
        let solution = task.solution(&mut Reader::default()).unwrap();
        Self(wait(Reference::draw(gpu().clone(), task), Duration::MAX).unwrap().unwrap(), solution)
    }

    pub fn verdict(&self, answer: &str) -> Verdict {
        wait(self.0.clone().judge(answer.into()), Duration::MAX).unwrap()
    }
}

/// A window on a step of `flat`, built.
pub fn at_step(sandbox: &Sandbox, step: usize) -> Runtime {
    let mut runtime = sandbox.playground("course/shaders/flat/main.wgsl");
    runtime.apply(Command::LessonStep(step)).unwrap();
    drive(&mut runtime, "the step builds", |runtime| runtime.task().is_none() || runtime.answered_scene().is_some());
    runtime
}

pub fn answer(runtime: &mut Runtime, text: &str) {
    runtime.apply(Command::Answer(runtime.task().unwrap().id.clone(), text.into())).unwrap();
}
