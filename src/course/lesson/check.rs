//! Whether a scene has all that its lesson speaks of.

use super::{Direction, Lesson};
use crate::course::media::Media;
use crate::course::{SceneRef, trace_check};
use crate::diagnostic::{Diagnostic, MAX_REPORTED};
use crate::scene::Scene;
use crate::shader::outline::Outline;
use crate::shader::tokens::declared_at;
use crate::sources::Reader;

impl Lesson {
    /// Every direction that cannot be read, or that refers to something the scene lacks, and all that cannot be shown.
    pub fn check(&self, place: &SceneRef, scene: &Scene) -> Vec<Diagnostic> {
        let (reader, outline) = (&mut Reader::default(), Outline::new(&scene.shader.source));
        let broken = self.steps.iter().flat_map(|step| &step.directions).filter_map(|(direction, bytes)| {
            Some(check(direction, place, scene, &outline, reader).err()?.at(
                &self.file.path,
                &self.file.text,
                bytes.clone(),
            ))
        });
        let unwritten = self.steps.iter().filter_map(|step| step.task.as_ref()).filter_map(|task| {
            let problem = task.functions.iter().find_map(|name| check_function(name, &outline).err())?;
            Some(problem.at(&self.file.path, &self.file.text, task.bytes.clone()))
        });
        let unshown = Media::read(&mut Reader::default(), place, self).problems(&self.file);
        self.problems.iter().cloned().chain(broken).chain(unshown).chain(unwritten).take(MAX_REPORTED).collect()
    }
}

fn check(
    direction: &Direction,
    place: &SceneRef,
    scene: &Scene,
    outline: &Outline,
    reader: &mut Reader,
) -> Result<(), Diagnostic> {
    let among = |what: &str, name: &str, known: Vec<&str>| match known.contains(&name) {
        true => Ok(()),
        false => Err(Diagnostic::error(format!("there is no {what} `{name}`")).suggest(name, known)),
    };
    match direction {
        Direction::Preset(preset) | Direction::Blend { preset, .. } | Direction::Compare { scene: None, preset } => {
            check_preset(place, preset, reader)
        }
        Direction::Compare { scene: Some(other), preset } => {
            let scenes = place.course.iter().flat_map(|course| course.scenes(reader)).collect::<Vec<_>>();
            among("scene", other, scenes.iter().map(|scene| scene.name.as_str()).collect())?;
            scenes.iter().filter(|scene| scene.name == *other).try_for_each(|scene| check_preset(scene, preset, reader))
        }
        Direction::Field(path) => scene.fields.find(path).map(drop),
        Direction::Code(name) => outline.find(name).map(drop),
        Direction::Show(name) => outline.find_local(name).map(drop),
        Direction::Inspect(name) => {
            among("resource", name, scene.plan.resources.iter().map(|resource| resource.name.as_str()).collect())
        }
        Direction::Trace { of, plotted } => trace_check::check(scene, outline, *of, plotted.as_deref()),
        Direction::Time(_) | Direction::Timing | Direction::Layout | Direction::Translate(_) => Ok(()),
    }
}

fn check_function(name: &str, outline: &Outline) -> Result<(), Diagnostic> {
    let (file, bytes) = outline.find(name)?;
    let is_function = declared_at(&file.text[bytes], "fn", name).is_some();
    if is_function { Ok(()) } else { Err(Diagnostic::error(format!("`{name}` is not a function"))) }
}

/// A mistake inside the preset is reported there, and must not read as the lesson's own.
fn check_preset(scene: &SceneRef, name: &str, reader: &mut Reader) -> Result<(), Diagnostic> {
    scene.presets.open(reader, name).map(drop).map_err(|problem| match problem.location() {
        Some(place) if problem.span.is_some() => Diagnostic::error(format!("the preset `{name}` cannot be read"))
            .hint(format!("{place}: {}", problem.message)),
        _ => problem,
    })
}
