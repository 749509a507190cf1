//! A trace that follows a running scene.

use std::sync::Arc;

use sward::course::SceneRef;
use sward::gpu::Readback;
use sward::playground::{AfterPass, Command, Inspection};
use sward::runtime::Runtime;
use sward::trace::{Invocation, Target, Trace};

use super::{fragment, last};
use crate::support::{Sandbox, colour, drive, gpu};

const SHADER: &str = "
struct Settings {
    time: f32,
    /// @default(2)
    gain: f32,
}
@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var<storage, read_write> cells: array<f32, 4>;
@compute @workgroup_size(4) fn sow(@builtin(global_invocation_id) id: vec3u) { cells[id.x] += 100.0; }
@compute @workgroup_size(4) fn grow(@builtin(global_invocation_id) id: vec3u) { cells[id.x] += settings.gain; }
@compute @workgroup_size(4) fn trim(@builtin(global_invocation_id) id: vec3u) { cells[id.x] -= 1.0; }
@fragment fn paint(@builtin(position) p: vec4f) -> @location(0) vec4f {
    let x = floor(p.x) * settings.gain;
    let time = settings.time;
    return vec4f(cells[0] / 255.0);
}";
const PASSES: &str = r#"(passes: [
    Compute(entry: "sow", threads: 4, when: Once), Compute(entry: "grow", threads: 4, when: Tick),
    Compute(entry: "trim", threads: 4, when: Tick), Screen(fragment: "paint"),
])"#;

/// Paused after three ticks, so each cell holds 103. It has a device of its own, whose compiles can be counted.
fn open() -> (Sandbox, Runtime) {
    let sandbox = Sandbox::with(&[("main.wgsl", SHADER), ("scene.ron", PASSES)]);
    let place = SceneRef::of_file(&sandbox.path("main.wgsl"));
    let mut runtime = Runtime::new(gpu().reopen().unwrap(), place, &Default::default(), Arc::new(|| ()));
    apply(&mut runtime, [Command::Play(false), Command::Seek(2.0 / 60.0)]);
    drive(&mut runtime, "it is drawn", |runtime| runtime.is_prepared() && !runtime.needs_frame());
    (sandbox, runtime)
}

fn apply(runtime: &mut Runtime, commands: impl IntoIterator<Item = Command>) {
    commands.into_iter().for_each(|command| drop(runtime.apply(command).unwrap()));
}

fn trace(invocation: Invocation, pass: Option<&str>) -> Command {
    Command::Trace(Some(Target { invocation, pass: pass.map(str::to_owned), turn: None }))
}

fn after(runtime: &mut Runtime, command: Command) -> Arc<Trace> {
    apply(runtime, [command]);
    drive(runtime, "it is traced", |runtime| !runtime.needs_frame() && !runtime.player().is_tracing());
    runtime.player().trace().unwrap().clone().unwrap_or_else(|problem| panic!("{problem}"))
}

#[test]
fn a_trace_follows_the_pixel_the_values_the_clock_and_the_code() {
    let (sandbox, mut runtime) = open();
    let (frames, pixel) = (runtime.frames(), |x| trace(Invocation::pixel([x, 0], [16, 16]), None));
    assert_eq!(last(&after(&mut runtime, pixel(3)), "x"), [6.0]);
    let compiles = runtime.gpu().compiles();
    assert_eq!(last(&after(&mut runtime, pixel(5)), "x"), [10.0]);
    assert_eq!(runtime.frames(), frames, "a still picture need not be drawn again");
    assert_eq!(last(&after(&mut runtime, Command::Set("gain".into(), vec![3.0])), "x"), [15.0]);
    assert_eq!(last(&after(&mut runtime, Command::Seek(0.5)), "time"), [0.5]);
    assert_eq!(runtime.gpu().compiles(), compiles);

    let scaled = after(&mut runtime, Command::RenderScale(Some(0.5)));
    assert_eq!((fragment(&scaled).pixel, fragment(&scaled).size), ([2, 0], [8, 8]));

    let edited = format!("\n{}", SHADER.replace("floor(p.x) *", "floor(p.x) +"));
    apply(&mut runtime, [Command::Overlay(sandbox.path("main.wgsl"), Some(edited.as_str().into()))]);
    drive(&mut runtime, "it is built", |runtime| *runtime.scene().unwrap().shader.source.text == edited);
    assert_eq!(super::statements(&after(&mut runtime, pixel(5)))[0], "14 x = 5.0");

    apply(&mut runtime, [Command::Play(true)]);
    let time = |runtime: &Runtime| last(runtime.player().trace().unwrap().as_ref().unwrap(), "time")[0];
    drive(&mut runtime, "it runs along", |runtime| time(runtime) > 0.6);
    apply(&mut runtime, [Command::Trace(None)]);
    assert!(runtime.player().trace().is_none() && !runtime.player().is_tracing());
}

#[test]
fn an_open_debugger_compiles_before_the_first_pick_and_a_closed_one_never() {
    let (_sandbox, mut runtime) = open();
    let closed = runtime.gpu().compiles();
    apply(&mut runtime, [Command::StepTicks(1)]);
    drive(&mut runtime, "it is drawn", |runtime| !runtime.needs_frame());
    assert_eq!(runtime.gpu().compiles(), closed);

    apply(&mut runtime, [Command::Debug(Some(Default::default()))]);
    drive(&mut runtime, "it has compiled", |runtime| !runtime.player().is_tracing());
    assert!(runtime.gpu().compiles() == closed + 1 && runtime.player().trace().is_none());
    after(&mut runtime, trace(Invocation::Pixel([0.1, 0.9]), None));
    assert_eq!(runtime.gpu().compiles(), closed + 1);
}

#[test]
fn a_pass_that_has_already_run_is_rehearsed_on_copies() {
    let (_sandbox, mut runtime) = open();
    let thread = |pass| trace(Invocation::Thread([1, 0, 0]), pass);
    let once = after(&mut runtime, thread(Some("sow")));
    assert_eq!((last(&once, "cells[1]"), once.is_ahead), (vec![100.0], false));
    let next = after(&mut runtime, thread(None));
    assert_eq!((last(&next, "cells[1]"), next.is_ahead, &*next.pass), (vec![105.0], true, "grow"));
    assert_eq!(last(&after(&mut runtime, thread(Some("trim"))), "cells[1]"), [104.0]);

    let real = after(&mut runtime, Command::StepTicks(1));
    assert_eq!((last(&real, "cells[1]"), real.is_ahead, colour(&runtime)), (vec![104.0], false, Some([104; 3])));
}

#[test]
fn a_resource_is_seen_as_any_pass_left_it() {
    let (_sandbox, mut runtime) = open();
    let cell = |runtime: &Runtime| {
        let read = Readback::buffer(runtime.gpu(), runtime.player().resource_after_pass()?.buffer()?, 0..4);
        Some(bytemuck::pod_read_unaligned::<f32>(&read.wait().unwrap().bytes))
    };
    // While it is paused, a tick's middle is that of the next one.
    for (pass, expected) in [("sow", 100.0), ("trim", 103.0), ("paint", 103.0), ("grow", 105.0)] {
        let after_pass = Some(AfterPass { resource: "cells".into(), pass: pass.into(), turn: None });
        apply(&mut runtime, [Command::Inspect(Box::new(Inspection { after_pass, ..Default::default() }))]);
        drive(&mut runtime, "it is there", |runtime| cell(runtime).is_some());
        assert_eq!(cell(&runtime), Some(expected), "{pass}");
    }
    apply(&mut runtime, [Command::StepTicks(3)]);
    drive(&mut runtime, "it has moved on", |runtime| !runtime.needs_frame());
    assert_eq!((cell(&runtime), colour(&runtime)), (Some(107.0), Some([106; 3])));
}
