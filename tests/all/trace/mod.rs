//! Traces, against values that are known.

mod generated;
mod live;
mod pixels;
mod steps;
mod threads;

use std::sync::Arc;

use sward::course::SceneRef;
use sward::diagnostic::Diagnostic;
use sward::gpu::{BuildOptions, Gpu, GpuOptions, Pace, Program};
use sward::params::{Inputs, Values};
use sward::player::Player;
use sward::scene::Scene;
use sward::timeline::Timeline;
use sward::trace::{Fragment, Invocation, Subject, Target, Trace};

use crate::support::{Sandbox, gpu};

/// A scene that is drawn anew for each trace, as `sward trace` draws it.
struct Traced {
    scene: Arc<Scene>,
    player: Player,
    size: [u32; 2],
    time: f64,
}

impl Traced {
    /// The first file is the shader.
    fn new(files: &[(&str, &str)]) -> Self {
        Self::on(gpu(), load(files), BuildOptions::default())
    }

    fn on(gpu: &Gpu, scene: Arc<Scene>, options: BuildOptions) -> Self {
        let mut player = Player::new(gpu.clone(), Pace::Exact);
        player.use_only(Program::build(gpu, scene.clone(), options).unwrap_or_else(|problem| panic!("{problem}")));
        Self { scene, player, size: [8, 8], time: 0.0 }
    }

    fn attempt(&mut self, invocation: Invocation, pass: Option<&str>) -> Result<Arc<Trace>, Diagnostic> {
        self.player.trace_while(true, Some(&Target { invocation, pass: pass.map(str::to_owned), turn: None }));
        self.player.draw(Inputs::still(&Values::new(), self.scene.plan.camera, self.time, self.size))?;
        self.player.finish_trace(&Timeline::default())
    }

    fn trace(&mut self, invocation: Invocation, pass: Option<&str>) -> Arc<Trace> {
        self.attempt(invocation, pass).unwrap_or_else(|problem| panic!("{problem}"))
    }

    fn pixel(&mut self, x: u32, y: u32) -> Arc<Trace> {
        self.trace(Invocation::pixel([x, y], self.size), None)
    }
}

/// The usual device; one that is given a browser's shaders; and OpenGL, where it is sure to be installed.
fn gpus() -> impl Iterator<Item = Gpu> {
    let gl = || Gpu::headless(&GpuOptions { backends: Some(wgpu::Backends::GL), ..Default::default() }).unwrap();
    [gpu().clone(), crate::webgl::like_webgpu()].into_iter().chain(cfg!(target_os = "linux").then(gl))
}

fn load(files: &[(&str, &str)]) -> Arc<Scene> {
    let sandbox = Sandbox::with(files);
    Arc::new(SceneRef::of_file(&sandbox.path(files[0].0)).load().unwrap_or_else(|problem| panic!("{problem}")))
}

/// Each `let`, `var` and assignment as `LINE NAME = VALUE`.
fn statements(trace: &Trace) -> Vec<String> {
    let statements = trace.steps.iter().filter(|step| step.is_statement());
    let value = |value: &Option<_>| value.as_ref().map_or("none".to_owned(), sward::trace::Value::to_string);
    statements.map(|step| format!("{} {} = {}", step.site.line, step.name, value(&step.value))).collect()
}

/// The numbers of the last step with this name.
fn last(trace: &Trace, name: &str) -> Vec<f64> {
    let step = trace.steps.iter().rfind(|step| *step.name == *name && step.value.is_some());
    let value =
        step.and_then(|step| step.value.as_ref()).unwrap_or_else(|| panic!("no `{name}` in {:?}", statements(trace)));
    value.numbers().into_iter().map(|number| number.to_f64()).collect()
}

fn fragment(trace: &Trace) -> &Fragment {
    let Subject::Fragment(fragment) = &trace.subject else { panic!("{:?} is no fragment", trace.subject) };
    fragment
}
