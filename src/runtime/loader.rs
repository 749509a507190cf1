//! Builds the open scene off the UI thread, again at every save.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::{Message, Outbox, idle};
use crate::diagnostic::Diagnostic;
use crate::gpu::{BuildOptions, Gpu, Program};
use crate::jobs::{self, Priority, Task, Turn};
use crate::playground::BuildRequest;
use crate::scene::Scene;
use crate::sources::{Content, Overlay, Reader};
use crate::watch::Job;

/// How often a long compile asks whether it is still wanted.
const RECONSIDER: Duration = Duration::from_millis(100);

/// With the device to build for, and the format of its picture.
pub struct Request(pub BuildRequest, pub Gpu, pub wgpu::TextureFormat);

pub struct Build {
    pub opening: Turn,
    gpu: Gpu,
    pub result: Result<Arc<Program>, Diagnostic>,
    pub took: Duration,
    /// Every file that it read from disk or from the embedded course, images and meshes too.
    pub inputs: Vec<(PathBuf, Arc<[u8]>)>,
}

pub struct Loader {
    outbox: Outbox,
    last_scene: Option<Arc<Scene>>,
    /// The last program delivered, and its device.
    showing: Option<(Gpu, Arc<Program>)>,
    /// A superseded compile, which no driver can interrupt.
    abandoned: Option<Task<Result<Arc<Program>, Diagnostic>>>,
    idle_turn: Turn,
}

impl Loader {
    pub fn new(outbox: Outbox) -> Self {
        Self { outbox, last_scene: None, showing: None, abandoned: None, idle_turn: Turn::default() }
    }

    /// None if a later save or request has overtaken it.
    fn build(
        &mut self,
        Request(request, gpu, format): &Request,
        reader: &mut Reader,
    ) -> Result<Option<Arc<Program>>, Diagnostic> {
        let scene = Arc::new(Scene::load(reader, &request.shader, &request.load, self.last_scene.as_deref())?);
        self.last_scene = Some(scene.clone());
        let build = if self.showing.is_some() { Program::rebuild } else { Program::build };
        let (gpu, samples, overrides) = (gpu.clone(), request.samples, request.overrides.clone());
        let options = BuildOptions { samples, format: *format, overrides, show: None };
        let compile = Task::spawn(Priority::Normal, move || jobs::catch(|| build(&gpu, scene, options)), || ());
        // Abandoning only one at a time means that a stream of saves neither piles up work nor starves the picture.
        self.abandoned.take_if(|abandoned| abandoned.poll().is_some());
        loop {
            if let Some(result) = compile.wait(RECONSIDER) {
                return result.map(Some);
            }
            if self.abandoned.is_none() && !(request.turn.is_current() && reader.is_current()) {
                self.abandoned = Some(compile);
                return Ok(None);
            }
        }
    }
}

impl Job for Loader {
    type Request = Request;
    type Output = Option<Build>;

    fn overlay(request: &Request) -> Overlay {
        request.0.overlay.clone()
    }

    fn run(&mut self, request: &Request, reader: &mut Reader) -> Option<Build> {
        let started = Instant::now();
        self.idle_turn = self.idle_turn.next();
        self.outbox.send(Message::Building);
        let result = self.build(request, reader).transpose()?;
        let file = |(path, content): (&std::path::Path, &Content)| match content {
            Content::File(bytes) => Some((crate::sources::locate(path), bytes.clone())),
            _ => None,
        };
        Some(Build {
            opening: request.0.opening.clone(),
            gpu: request.1.clone(),
            result,
            took: started.elapsed(),
            inputs: reader.seen().filter_map(file).collect(),
        })
    }

    fn failed(build: &Option<Build>) -> bool {
        build.as_ref().is_none_or(|build| build.result.is_err())
    }

    fn deliver(&mut self, build: Option<Build>, _: &Reader) {
        let Some(build) = build else { return };
        let built = build.result.as_ref().ok().map(|program| (build.gpu.clone(), program.clone()));
        self.outbox.send(Message::Built(build));
        // After a failure, the idle work that it interrupted starts again.
        self.showing = built.or(self.showing.take());
        if let Some((gpu, program)) = self.showing.clone() {
            idle::Task { gpu, program, turn: self.idle_turn.clone() }.start(self.outbox.clone());
        }
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.idle_turn.next();
    }
}
