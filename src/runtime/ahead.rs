//! Builds the text that another editor has yet to save, so that its save finds the program ready.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;

use super::loader::Request;
use crate::diagnostic::Diagnostic;
use crate::gpu::Program;
use crate::jobs::{self, Priority, Turn};
use crate::scene::Scene;
use crate::sources::{Overlay, Reader};

/// A key that repeats starts nothing.
const PAUSE: Duration = Duration::from_millis(40);
/// No driver can interrupt a compile, so the latest text may start beside one that is out of date.
const AT_ONCE: usize = 2;
/// For a save of one file or of all, and for one that comes just after another key.
const KEPT: usize = 3;

#[derive(Default)]
pub struct Ahead {
    /// The latest first.
    builds: Mutex<VecDeque<Arc<EarlyBuild>>>,
    running: AtomicUsize,
    /// The last that was loaded to be shown. It lends its images and meshes, so that they stay on the device.
    pub last_scene: Mutex<Option<Arc<Scene>>>,
}

pub struct Order {
    pub request: Request,
    /// Each takes the place of its overlay in turn, for as long as `turn` is current.
    pub texts: Vec<Overlay>,
    /// Whether the picture is.
    pub is_still: bool,
    pub turn: Turn,
    /// Is dropped at the end.
    pub token: Arc<()>,
}

pub struct EarlyBuild {
    request: Request,
    read: Reader,
    pub scene: Arc<Scene>,
    /// Set once it has compiled.
    pub program: OnceLock<Result<Arc<Program>, Diagnostic>>,
}

impl Ahead {
    pub fn start(self: Arc<Self>, Order { request, texts, is_still, turn, token }: Order) {
        jobs::after(PAUSE, Priority::Normal, move || {
            let take_place = |running| (running < AT_ONCE).then_some(running + 1);
            let _token = token;
            while turn.is_current() {
                if self.running.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take_place).is_ok() {
                    texts
                        .into_iter()
                        .take_while(|_| turn.is_current())
                        .for_each(|text| self.build(&request, text, is_still));
                    self.running.fetch_sub(1, Ordering::Relaxed);
                    return;
                }
                jobs::sleep(PAUSE / 4);
            }
        });
    }

    /// The build of just what `reader` finds, which then counts as read.
    pub fn find(&self, request: &Request, reader: &mut Reader) -> Option<Arc<EarlyBuild>> {
        let builds = self.builds.lock().clone();
        builds.into_iter().filter(|build| build.request.is_like(request)).find(|build| reader.repeat(&build.read))
    }

    /// What is wrong with the text is for its editor to say.
    fn build(&self, request: &Request, text: Overlay, is_still: bool) {
        let mut read = Reader::with_overlay(text);
        if self.find(request, &mut read).is_some() {
            return;
        }
        let (wanted, last) = (&request.build, self.last_scene.lock().clone());
        let Ok(scene) = Scene::load(&mut read, &wanted.shader, &wanted.load, last.as_deref()) else { return };
        let (request, scene) = (request.clone(), Arc::new(scene));
        let build = Arc::new(EarlyBuild { request, read, scene, program: OnceLock::new() });
        let mut builds = self.builds.lock();
        builds.push_front(build.clone());
        let oldest = (builds.len() > KEPT).then(|| builds.pop_back());
        // Destroying a pipeline is the driver's work, which must not hold up a save.
        drop(builds);
        drop(oldest);
        let EarlyBuild { request, scene, program, .. } = &*build;
        _ = program.set(jobs::catch(|| Program::build_ahead(&request.gpu, scene.clone(), request.options(), is_still)));
        log::debug!("built ahead: {}", request.build.shader.display());
    }
}
