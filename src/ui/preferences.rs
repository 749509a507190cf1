//! The choices that outlast the window.

use std::path::{Path, PathBuf};

use egui::ThemePreference;
use serde::{Deserialize, Serialize};

use crate::course::SceneRef;
use crate::course::lesson::Language;
use crate::diagnostic::Diagnostic;
use crate::playground::{Framing, Playground};
use crate::state;

const FILE: &str = "preferences.ron";
const MOST_RECENT: usize = 8;
const PRESENTATION_ZOOM: f32 = 1.4;
/// In tenths of the usual size.
const ZOOM_STEPS: std::ops::RangeInclusive<i8> = -3..=10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// None follows the system, here and for the theme.
    pub language: Option<Language>,
    pub dark: Option<bool>,
    pub presenting: bool,
    pub zoom_steps: i8,
    pub framing: Framing,
    /// Shaders on disk, the latest first: lone files, and one for each course.
    pub recent: Vec<PathBuf>,
}

impl Preferences {
    /// A missing or damaged file gives the defaults.
    pub fn load(folder: &Path) -> Self {
        let mut preferences: Self = state::read(&folder.join(FILE)).unwrap_or_default();
        preferences.zoom_by(0);
        preferences
    }

    /// Writes what has changed since `before`, and leaves the rest to other windows.
    pub fn save(&self, folder: &Path, before: &Self) -> Result<(), Diagnostic> {
        state::update(&folder.join(FILE), |stored: Option<Self>| {
            let theirs = stored.iter().flat_map(|stored| stored.recent.clone());
            let opened_elsewhere: Vec<_> = theirs.filter(|path| !before.recent.contains(path)).collect();
            let mut merged = state::merge(before, self, stored);
            let others = opened_elsewhere.into_iter().filter(|path| !merged.recent.contains(path)).collect::<Vec<_>>();
            let after_latest = merged.recent.len().min(1);
            merged.recent.splice(after_latest..after_latest, others);
            merged.recent.truncate(MOST_RECENT);
            merged
        })
    }

    /// While presenting, a lesson brings its own few fields, and the picture gets the pane's room.
    pub fn shows_fields(&self, playground: &Playground) -> bool {
        !self.presenting || playground.lesson().is_none()
    }

    pub fn zoom_by(&mut self, steps: i8) {
        self.zoom_steps = self.zoom_steps.saturating_add(steps).clamp(*ZOOM_STEPS.start(), *ZOOM_STEPS.end());
    }

    pub fn note_opened(&mut self, scene: &SceneRef) {
        // RON holds only Unicode.
        if scene.is_embedded() || self.recent.first() == Some(&scene.shader) || scene.shader.to_str().is_none() {
            return;
        }
        let is_same_course = |path: &Path| scene.course.is_some() && SceneRef::of_file(path).course == scene.course;
        self.recent.retain(|path| *path != scene.shader && !is_same_course(path));
        self.recent.insert(0, scene.shader.clone());
        self.recent.truncate(MOST_RECENT);
    }

    pub fn apply(&self, ctx: &egui::Context) {
        let theme = self.dark.map_or(ThemePreference::System, |dark| egui::Theme::from_dark_mode(dark).into());
        if ctx.options(|options| options.theme_preference) != theme {
            ctx.set_theme(theme);
            ctx.request_repaint();
        }
        let zoom = (1.0 + 0.1 * f32::from(self.zoom_steps)) * if self.presenting { PRESENTATION_ZOOM } else { 1.0 };
        if ctx.zoom_factor() != zoom {
            ctx.set_zoom_factor(zoom);
        }
    }
}
