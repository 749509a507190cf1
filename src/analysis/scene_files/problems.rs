//! What is wrong in a file, as `sward check` says it.

use super::fields::fields_of;
use super::names::Names;
use super::paths::paths;
use super::{Mention, Named, SceneFile, ron};
use crate::analysis::Analysis;
use crate::course::SceneRef;
use crate::course::lesson::Lesson;
use crate::diagnostic::{Diagnostic, MAX_REPORTED};
use crate::manifest::Manifest;
use crate::preset::Preset;
use crate::ron_file::{self, Expected};
use crate::scene::count::FUNCTIONS;
use crate::scene::{LoadOptions, Scene};
use crate::sources::SourceFile;

pub fn problems(kind: SceneFile, analysis: &mut Analysis, file: &SourceFile, place: SceneRef) -> Vec<Diagnostic> {
    // A check runs apart from the questions, so the first of those need not wait for this.
    fields_of(analysis.reader, &place.shader);
    let loaded = Scene::load(analysis.reader, &place.shader, &LoadOptions::default(), None);
    let saved = (loaded.is_err() && kind != SceneFile::Manifest).then(|| place.load().ok()).flatten();
    let scene = loaded.as_ref().ok().or(saved.as_ref());
    let mut problems = match kind {
        SceneFile::Lesson => {
            // The check reads them by itself, and this answer depends on them.
            place.presets.list(analysis.reader).iter().for_each(|(_, path)| _ = analysis.reader.text(path));
            let lesson = Lesson::parse(file.clone());
            return scene.map_or_else(|| lesson.problems.clone(), |scene| lesson.check(&place, scene));
        }
        SceneFile::Preset => match Preset::parse(file.clone()) {
            Ok(preset) => return scene.map(|scene| preset.resolve(scene).1).unwrap_or_default(),
            Err(problem) => vec![problem],
        },
        SceneFile::Manifest => match loaded {
            Ok(scene) => return scene.warnings,
            // A broken shader stops the load before it comes to this file.
            Err(problem) => problem.into_all().chain(ron_file::parse::<Manifest>(file).err()).collect(),
        },
    };
    problems.dedup();
    // A load stops at the first mistake.
    let line = |problem: &Diagnostic| (problem.file.clone(), problem.span.as_ref().map(|span| span.line));
    let (names, known) = (Names::read(analysis, &place, false), problems.iter().map(line).collect::<Vec<_>>());
    let further = kind.mentions(file).into_iter().filter_map(|mention| mistake(kind, file, &mention, &names));
    problems.extend(further.take(MAX_REPORTED - 1).filter(|problem| !known.contains(&line(problem))));
    problems
}

/// A word or a name that nothing has.
fn mistake(kind: SceneFile, file: &SourceFile, Mention { bytes, of }: &Mention, names: &Names) -> Option<Diagnostic> {
    let name = &file.text[bytes.clone()];
    let error = |message: String| file.error(bytes.clone(), message);
    let symbols = || names.symbols.iter().map(|symbol| symbol.name.as_str());
    match of {
        Named::Word(..) if ["Some", "None"].contains(&name) => None,
        Named::Word(opening, _) => match ron::expected(kind, opening) {
            Expected::Keys(all) | Expected::Choices(all) if all.contains(&name) => None,
            Expected::Keys(keys) => Some(error(format!("unknown key `{name}`")).suggest(name, keys)),
            Expected::Choices(all) => Some(error(format!("unknown choice `{name}`")).suggest(name, all)),
            Expected::Other => None,
        },
        Named::Entry(_) | Named::Variable if names.global(name).is_none() => {
            Some(error(format!("the shader declares no `{name}`")).suggest(name, symbols()))
        }
        Named::Resource if !names.is_resource(name) => {
            Some(error(format!("there is no resource `{name}`")).suggest(name, names.resource_names()))
        }
        Named::Formula => {
            let is_known = |name: &str| {
                ["screen", "turn", ""].contains(&name)
                    || FUNCTIONS.contains(&name)
                    || names.named(name).next().is_some()
                    || names.is_resource(name)
            };
            let path = paths(&file.text, bytes.clone()).into_iter().find(|path| !is_known(path[0].name))?;
            let message = format!("`{}` is no field, numeric constant or earlier resource", path[0].name);
            Some(file.error(path[0].bytes.clone(), message).suggest(path[0].name, symbols()))
        }
        _ => None,
    }
}
