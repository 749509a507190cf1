//! Where a class is, kept for each course so that a restart goes on from there.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::private_file;
use crate::course::SceneRef;
use crate::playground::{Command, Playground, Tweaks};
use crate::sources::Reader;
use crate::state;

/// After this long without a change, the same command line starts another class.
const LONGEST_BREAK: Duration = Duration::from_secs(6 * 3600);

/// What the command line asks for.
pub struct Start {
    pub place: SceneRef,
    /// Or else only its course.
    pub names_scene: bool,
    /// Whether it gives a preset, a value, a time or the like.
    pub has_settings: bool,
    /// Equal for equal command lines.
    pub fingerprint: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Position {
    started_by: String,
    /// Whether that command line gave settings, which are for its run alone.
    had_settings: bool,
    scene: String,
    entry: Option<String>,
    pub step: Option<usize>,
    tweaks: Option<Tweaks>,
    paused_at: Option<f64>,
    pub sends_solutions: bool,
}

impl Position {
    /// With its scene. None if the command line asks for something else.
    pub fn find(state_folder: &Path, start: &Start) -> Option<(SceneRef, Self)> {
        let file = file(state_folder, &start.place);
        let mut position: Self = state::read(&file)?;
        let place = match &start.place.course {
            Some(course) => {
                course.scenes(&mut Reader::default()).into_iter().find(|scene| scene.name == position.scene)?
            }
            None => start.place.clone(),
        };
        let age = file.metadata().and_then(|file| file.modified()).ok()?.elapsed().unwrap_or_default();
        let is_restart = position.started_by == start.fingerprint && age < LONGEST_BREAK;
        // The next class starts without them.
        position.sends_solutions &= age < LONGEST_BREAK;
        let asks_for_other = start.has_settings || (start.names_scene && place != start.place);
        position.tweaks.take_if(|_| position.had_settings && !is_restart && position.step.is_none());
        (is_restart || !asks_for_other).then_some((place, position))
    }

    /// For a playground that has just opened its scene. One may fail, as a step does that the lesson has lost.
    pub fn commands(&self) -> Vec<Command> {
        let mut commands = Vec::from_iter(self.step.map(Command::LessonStep));
        commands.extend(self.entry.clone().map(Command::UseEntry));
        commands.extend(self.tweaks.clone().map(|tweaks| Command::StartWith(Box::new(tweaks))));
        commands.push(Command::Play(self.paused_at.is_none()));
        commands.extend(self.paused_at.map(Command::Seek));
        commands
    }
}

fn file(state_folder: &Path, place: &SceneRef) -> PathBuf {
    let course = place.course.as_ref().map_or(&place.shader, |course| &course.root);
    state_folder.join("classes").join(state::stable_name(course)).with_extension("ron")
}

/// Writes each change at once, since the server may be killed.
pub struct PositionWriter {
    state_folder: PathBuf,
    fingerprint: String,
    has_settings: bool,
    /// The playground's revision and the switch for solutions, as last seen.
    seen: Option<(u64, bool)>,
    written: Option<Position>,
    has_warned: bool,
}

impl PositionWriter {
    pub fn new(state_folder: &Path, start: &Start) -> Self {
        let (state_folder, fingerprint) = (state_folder.to_owned(), start.fingerprint.clone());
        Self {
            state_folder,
            fingerprint,
            has_settings: start.has_settings,
            seen: None,
            written: None,
            has_warned: false,
        }
    }

    pub(super) fn keep(&mut self, playground: &Playground, sends_solutions: bool) {
        if self.seen.replace((playground.revision(), sends_solutions)) == self.seen {
            return;
        }
        let (clock, choices) = (playground.clock(), playground.scene().map(|scene| &scene.entry_choices));
        let position = Position {
            started_by: self.fingerprint.clone(),
            had_settings: self.has_settings,
            scene: playground.place().name.clone(),
            entry: choices.filter(|choices| choices.len() > 1).map(|choices| choices[0].clone()),
            step: playground.step().map(|(index, _)| index),
            tweaks: Some(playground.tweaks().clone()),
            paused_at: (!clock.playing).then_some(clock.time),
            sends_solutions,
        };
        if self.written.as_ref() == Some(&position) {
            return;
        }
        let text = ron::to_string(self.written.insert(position)).map_err(std::io::Error::other);
        let file = file(&self.state_folder, playground.place());
        if let Err(error) = text.and_then(|text| private_file::write(&file, text.as_bytes()))
            && !std::mem::replace(&mut self.has_warned, true)
        {
            log::warn!("a restart will not resume the class, as {} cannot be written: {error}", file.display());
        }
    }
}
