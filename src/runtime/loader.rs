//! Builds the open scene off the UI thread, again at every save.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::ahead::Ahead;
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

#[derive(Clone)]
pub struct Request {
    pub build: BuildRequest,
    pub gpu: Gpu,
    /// Of the picture.
    pub format: wgpu::TextureFormat,
    /// Whether its overlay holds another editor's unsaved text.
    pub has_typed_text: bool,
}

impl Request {
    pub fn options(&self) -> BuildOptions {
        let BuildRequest { samples, overrides, .. } = &self.build;
        BuildOptions { samples: *samples, format: self.format, overrides: overrides.clone(), ..Default::default() }
    }

    /// Whether the same files would make the same program for a later one.
    pub fn is_like(&self, later: &Self) -> bool {
        self.build.opening.is_current()
            && (&self.build.shader, &self.build.load) == (&later.build.shader, &later.build.load)
            && (&self.gpu.device, self.options()) == (&later.gpu.device, later.options())
    }
}

pub struct Build {
    pub opening: Turn,
    gpu: Gpu,
    pub has_typed_text: bool,
    pub result: Result<Arc<Program>, Diagnostic>,
    pub took: Duration,
    /// Every file that it read from disk or from the embedded course, images and meshes too.
    pub inputs: Vec<(PathBuf, Arc<[u8]>)>,
}

pub struct Loader {
    outbox: Outbox,
    ahead: Arc<Ahead>,
    /// The last program delivered, and its device.
    showing: Option<(Gpu, Arc<Program>)>,
    /// A superseded compile, which no driver can interrupt.
    abandoned: Option<Task<Result<Arc<Program>, Diagnostic>>>,
    idle_turn: Turn,
}

impl Loader {
    pub fn new(outbox: Outbox, ahead: Arc<Ahead>) -> Self {
        Self { outbox, ahead, showing: None, abandoned: None, idle_turn: Turn::default() }
    }

    /// None if a later save or request has overtaken it.
    fn build(&mut self, request: &Request, reader: &mut Reader) -> Result<Option<Arc<Program>>, Diagnostic> {
        let (wanted, early) = (&request.build, self.ahead.find(request, reader));
        let last = self.ahead.last_scene.lock().clone();
        let scene = match &early {
            Some(early) => early.scene.clone(),
            None => Arc::new(Scene::load(reader, &wanted.shader, &wanted.load, last.as_deref())?),
        };
        *self.ahead.last_scene.lock() = Some(scene.clone());
        if let Some(Ok(program)) = early.as_ref().and_then(|early| early.program.get()) {
            return Ok(Some(program.clone()));
        }
        let build = if self.showing.is_some() { Program::rebuild } else { Program::build };
        let (gpu, options) = (request.gpu.clone(), request.options());
        let compile = move || {
            let under_way = early.and_then(|early| early.program.wait().clone().ok());
            under_way.map_or_else(|| jobs::catch(|| build(&gpu, scene, options)), Ok)
        };
        let compile = Task::spawn(Priority::Normal, compile, || ());
        // Abandoning only one at a time means that a stream of saves neither piles up work nor starves the picture.
        self.abandoned.take_if(|abandoned| abandoned.poll().is_some());
        loop {
            if let Some(result) = compile.wait(RECONSIDER) {
                return result.map(Some);
            }
            if self.abandoned.is_none() && !(wanted.turn.is_current() && reader.is_current()) {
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
        request.build.overlay.clone()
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
            opening: request.build.opening.clone(),
            gpu: request.gpu.clone(),
            has_typed_text: request.has_typed_text,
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
