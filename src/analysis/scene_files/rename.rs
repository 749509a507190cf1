//! Follows a shader's name into `scene.ron`, presets and lessons. Only the name's own bytes change.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::names::{Meaning, Names, ancestor, is_bound, manifest, may_be_field};
use super::paths::{Segment, paths};
use super::{Named, SceneFile, scene_of};
use crate::analysis::{Analysis, Edit, Location, Symbol, Uses, shader};
use crate::course::SceneRef;
use crate::course::lesson::Language;
use crate::diagnostic::Diagnostic;
use crate::params::Node;
use crate::scene::resource_name;
use crate::sources::{Reader, SourceFile};

/// Where the files around its shaders mention it.
pub fn references(analysis: &mut Analysis, uses: &Uses) -> Vec<Location> {
    let (mut places, own) = (Vec::new(), uses.places.iter().map(key).collect::<HashSet<_>>());
    for place in uses.mains.iter().map(|main| scene_of(main)) {
        let files = files_with(analysis.reader, &place, &[&uses.symbol.name]);
        if files.is_empty() {
            continue;
        }
        let names = Names::read(analysis, &place, may_be_field(&uses.symbol));
        each_path(&files, &names, |file, _, path, meaning| {
            for (segment, symbol) in path.iter().zip(meaning.symbols) {
                let is_own = symbol.is_some_and(|symbol| own.contains(&key(&symbol.at)));
                places.extend(is_own.then(|| Location { file: file.clone(), bytes: segment.bytes.clone() }));
            }
        });
    }
    places
}

/// The edits in the shaders too. `from` is the file in which the new name was typed.
pub fn rename(analysis: &mut Analysis, from: &Path, uses: Uses, name: &str) -> Result<Vec<Edit>, Diagnostic> {
    let (old_name, with_fields) = (uses.symbol.name.clone(), may_be_field(&uses.symbol));
    let renamed = with_twins(analysis, uses, name, SceneFile::of(from).is_some())?;
    let (mut edits, mut new_names) = (Vec::new(), HashMap::new());
    for (uses, name) in &renamed {
        edits.extend(shader::rename(analysis, uses, name)?);
        // Each scene may declare it for itself.
        new_names.extend(uses.places.iter().map(|at| (key(at), name.as_str())));
    }
    let new_name = |symbol: &Symbol| new_names.get(&key(&symbol.at)).copied();
    let reader = &mut edited(analysis.reader, &edits);
    for main in renamed.iter().flat_map(|(uses, _)| &uses.mains).collect::<BTreeSet<_>>() {
        let files = files_with(analysis.reader, &scene_of(main), &[&old_name, name]);
        if files.is_empty() {
            continue;
        }
        let before = Names::read(analysis, &scene_of(main), with_fields);
        let mut later = Analysis { reader, includers: analysis.includers, language: analysis.language, main: None };
        // A name that is new to the scene cannot be mixed up, which saves reading it all again.
        let after =
            (before.has_current_fields && before.knows(name)).then(|| Names::read(&mut later, &scene_of(main), true));
        each_path(&files, &before, |file, of, path, meaning| {
            let mut new = path.to_vec();
            for (segment, symbol) in new.iter_mut().zip(&meaning.symbols) {
                let Some((symbol, name)) = symbol.and_then(|symbol| Some((symbol, new_name(symbol)?))) else {
                    continue;
                };
                let has_suffix = meaning.is_resource
                    && (segment.name != symbol.name || resource_name(segment.name).0 == segment.name);
                segment.name = if has_suffix { resource_name(name).0 } else { name };
            }
            let owner = after.as_ref().and_then(|after| lost_owner(after, of, &new, &meaning));
            let mut owner = owner.map(|owner| format!("{owner}."));
            for (old, new) in path.iter().zip(&new) {
                let text = owner.take().unwrap_or_default() + new.name;
                let at = Location { file: file.clone(), bytes: old.bytes.clone() };
                edits.extend((text != old.name).then_some(Edit { at, text }));
            }
        });
    }
    Ok(edits)
}

/// `map`, `map_out` and `map_previous` are one resource, and so take a new name together.
fn with_twins(
    analysis: &mut Analysis,
    uses: Uses,
    name: &str,
    names_resource: bool,
) -> Result<Vec<(Uses, String)>, Diagnostic> {
    let Some(main) = uses.mains.first().filter(|_| is_bound(&uses.symbol)) else {
        return Ok(vec![(uses, name.into())]);
    };
    let (names, own) = (Names::read(analysis, &scene_of(main), false), uses.symbol.clone());
    let (old, new) = (names.resource_of(&own), resource_name(name).0);
    let with_suffix = |variable: &Symbol| [new, &variable.name[old.len()..]].concat();
    let mut all = vec![(uses, if names_resource && name == new { with_suffix(&own) } else { name.into() })];
    for twin in names.variables_of(old).into_iter().filter(|twin| twin.at != own.at && new != old) {
        if with_suffix(twin) == all[0].1 {
            return Err(Diagnostic::error(format!("`{}` belongs with `{}`, so keep its ending", own.name, twin.name)));
        }
        all.extend(shader::uses(analysis, &twin.at).map(|uses| (uses, with_suffix(twin))));
    }
    Ok(all)
}

/// What has to come before a field's tail that would now mean something else too.
fn lost_owner<'a>(after: &'a Names, of: &Named, path: &[Segment], before: &Meaning) -> Option<&'a str> {
    let (old, count) =
        before.field.filter(|_| after.has_current_fields && matches!(of, Named::Field | Named::Formula))?;
    let depth = |node: &Node| node.path.matches(['.', '[']).count();
    let is_same = |node: &Node| node.fields == old.fields && depth(node) == depth(old);
    if after.meaning(of, path).field.is_some_and(|(node, _)| is_same(node)) {
        return None;
    }
    ancestor(&after.fields.as_ref()?.nodes.iter().find(|node| is_same(node))?.path, count)
}

fn key(at: &Location) -> (Arc<Path>, usize) {
    (at.file.path.clone(), at.bytes.start)
}

/// Those around a scene's shader that hold any of these names, or the resource that it is a variable of.
fn files_with(reader: &mut Reader, place: &SceneRef, names: &[&str]) -> Vec<(SceneFile, SourceFile)> {
    let presets = place.presets.list(reader).into_iter().map(|(_, path)| (SceneFile::Preset, path));
    let lessons = Language::ALL.map(|language| (SceneFile::Lesson, place.lesson_path(language.code())));
    let mut files: Vec<_> =
        presets.chain(lessons).filter_map(|(kind, path)| Some((kind, reader.text(&path).ok()?))).collect();
    files.extend(manifest(reader, place).map(|file| (SceneFile::Manifest, file)));
    files.retain(|(_, file)| names.iter().any(|name| file.text.contains(resource_name(name).0)));
    files
}

fn each_path<'a>(
    files: &[(SceneFile, SourceFile)],
    names: &'a Names,
    mut visit: impl FnMut(&SourceFile, &Named, &[Segment], Meaning<'a>),
) {
    for (kind, file) in files {
        for mention in kind.mentions(file) {
            for path in paths(&file.text, mention.bytes) {
                visit(file, &mention.of, &path, names.meaning(&mention.of, &path));
            }
        }
    }
}

/// A reader of the files as they will be.
fn edited(reader: &Reader, edits: &[Edit]) -> Reader {
    let (mut sorted, mut texts) = (edits.iter().collect::<Vec<_>>(), BTreeMap::new());
    sorted.sort_by_key(|edit| std::cmp::Reverse(edit.at.bytes.start));
    for Edit { at, text } in sorted {
        texts
            .entry(at.file.path.to_path_buf())
            .or_insert_with(|| at.file.text.to_string())
            .replace_range(at.bytes.clone(), text);
    }
    let mut reader = reader.afresh();
    texts.into_iter().for_each(|(path, text)| reader.cover(SourceFile::new(path, text)));
    reader
}
