//! Text that other editors have not saved. It is built [ahead](super::ahead), and shown only if its editor asks.
//!
//! It stays out of the playground's overlay, which a class shares.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use serde::{Deserialize, Serialize};

use super::Runtime;
use super::ahead::{Ahead, Order};
use super::loader::{Build, Request};
use crate::host::host;
use crate::jobs::Turn;
use crate::playground::{BuildRequest, Event, Outcome};
use crate::sources::Overlay;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Typed {
    /// With every link resolved.
    pub path: PathBuf,
    pub text: Arc<str>,
    /// Whether the user wants it in the picture.
    pub is_shown: bool,
}

#[derive(Default)]
pub(super) struct Typing {
    pub ahead: Arc<Ahead>,
    /// The one that was last typed in comes last.
    typed: Vec<Typed>,
    /// The playground's last.
    request: Option<BuildRequest>,
    /// Of each file that the open scene has read, by the path that it knows.
    real_paths: BTreeMap<PathBuf, Option<PathBuf>>,
    /// What the loader was given beside the playground's overlay.
    shown: Overlay,
    /// Whether the scene, its errors or the picture may hold some of that.
    has_shown: bool,
    class: Option<Weak<dyn Any + Send + Sync>>,
    turn: Turn,
    /// Each job holds one.
    token: Arc<()>,
}

impl Typing {
    fn has_class(&self) -> bool {
        self.class.as_ref().is_some_and(|class| class.strong_count() > 0)
    }

    /// Those that the scene reads, each under every path by which it does.
    fn in_scene(&mut self, is_wanted: impl Fn(&Typed) -> bool) -> Vec<Overlay> {
        let spelled = |typed: &Typed| {
            let paths = self.real_paths.iter_mut().filter_map(|(path, real)| {
                (*real.get_or_insert_with(|| host().real_path(path)) == typed.path).then(|| path.clone())
            });
            paths.map(|path| (path, typed.text.clone())).collect::<Overlay>()
        };
        self.typed.iter().filter(|typed| is_wanted(typed)).map(spelled).filter(|texts| !texts.is_empty()).collect()
    }
}

impl Runtime {
    /// Replaces all that other editors have not saved. The file that was last typed in comes last.
    pub fn set_typed(&mut self, typed: Vec<Typed>) {
        self.typing.typed = typed;
        self.follow_typed(false);
    }

    /// Whether any of it has yet to be built.
    pub fn is_building_ahead(&self) -> bool {
        Arc::strong_count(&self.typing.token) > 1
    }

    /// Shows none of it for as long as `class` lasts. Returns whether nothing is left of what was shown before.
    pub fn keep_to_saved_text(&mut self, class: &Arc<impl Any + Send + Sync>) -> bool {
        if !self.typing.has_class() {
            self.typing.class = Some(Arc::downgrade(class) as Weak<_>);
            self.follow_typed(self.typing.has_shown);
        }
        !self.typing.has_shown
    }

    pub(super) fn request_build(&mut self, request: BuildRequest) {
        let typing = &mut self.typing;
        if typing.request.as_ref().is_none_or(|last| last.shader != request.shader) {
            typing.real_paths = [(request.shader.clone(), None)].into();
        }
        typing.request = Some(request);
        self.follow_typed(true);
    }

    /// Takes note of a build. Returns whether it may be used.
    pub(super) fn admit(&mut self, build: &Build) -> bool {
        let typing = &mut self.typing;
        if !build.opening.is_current() || (build.has_typed_text && typing.has_class()) {
            return false;
        }
        let built = build.result.iter().flat_map(|program| program.scene.files()).map(|file| &*file.path);
        for path in build.inputs.iter().map(|(path, _)| path.as_path()).chain(built) {
            typing.real_paths.entry(path.to_owned()).or_default();
        }
        typing.has_shown |= build.has_typed_text;
        if typing.has_shown && typing.has_class() && build.result.is_ok() {
            // The last picture, the simulation and the program to fall back on are all of that text.
            typing.has_shown = false;
            self.player.close_scene();
            self.player.clear_picture();
            self.handle(Event::Drawn(Outcome::Abandoned));
        }
        self.follow_typed(false);
        true
    }

    fn follow_typed(&mut self, must_build: bool) {
        let (typing, gpu, format) = (&mut self.typing, self.player.gpu(), self.format);
        let Some(build) = typing.request.clone() else { return };
        let has_class = typing.has_class();
        let is_shown = |typed: &Typed| typed.is_shown && !has_class;
        // The built-in editor's text hides a file even after its save.
        let beneath = |texts: &[Overlay], own: &Overlay| -> Overlay {
            texts.iter().flatten().chain(own).map(|(path, text)| (path.clone(), text.clone())).collect()
        };
        let shown = beneath(&typing.in_scene(is_shown), &Overlay::new());
        let overlay = beneath(std::slice::from_ref(&shown), &build.overlay);
        let (build, has_typed_text) = (BuildRequest { overlay, ..build }, !shown.is_empty());
        let request = Request { build, gpu: gpu.clone(), format, has_typed_text };
        if std::mem::replace(&mut typing.shown, shown) != typing.shown || must_build {
            self.loader.request(request.clone());
        }

        typing.turn = typing.turn.next();
        let unseen = typing.in_scene(|typed| !is_shown(typed));
        // OpenGL draws nothing while it compiles.
        if let Some(last) = unseen.len().checked_sub(1).filter(|_| gpu.info.backend != wgpu::Backend::Gl) {
            let saves = [&unseen[last..], &unseen].map(|saved| beneath(saved, &request.build.overlay));
            let (turn, token, is_still) = (typing.turn.clone(), typing.token.clone(), !self.playground.wants_frame());
            typing.ahead.clone().start(Order { request, texts: saves.into(), is_still, turn, token });
        }
    }
}
