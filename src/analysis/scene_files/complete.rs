//! What may be typed at a place.

use std::collections::HashSet;

use super::names::{Names, ancestor, is_bound, is_const, may_be_entry};
use super::paths::{Segment, paths, written};
use super::{Mention, Named, SceneFile, lesson, note, preset_place, ron, ron_words};
use crate::analysis::{Analysis, Completion, Completions, Kind, Symbol};
use crate::course::lesson::{DIRECTIONS, Language};
use crate::file_kind::FileKind;
use crate::params::Node;
use crate::preset::Preset;
use crate::ron_file::Expected;
use crate::scene::count::FUNCTIONS;
use crate::sources::{self, SourceFile};

pub fn complete(kind: SceneFile, analysis: &mut Analysis, file: &SourceFile, offset: usize) -> Option<Completions> {
    // With a letter at the caret, there is a name there even if nothing has been typed.
    let typed = SourceFile::new(&file.path, [&file.text[..offset], "x", &file.text[offset..]].concat());
    let (all, place) = (kind.mentions(&typed), kind.scene(analysis.reader, &file.path)?);
    let mention = all.iter().find(|mention| mention.bytes.contains(&offset))?;
    let (mut bytes, language) = (mention.bytes.clone(), analysis.language);
    let before = &typed.text[bytes.start..offset];
    let folder = &before[..before.rfind('/').map_or(0, |slash| slash + 1)];
    let mut items = match &mention.of {
        Named::Word(..) => words(kind, &typed, &all, mention, language)?,
        Named::Direction => {
            bytes.start += before.find('@')? + 1;
            let is_bare = !typed.text[bytes.end..].starts_with('(');
            DIRECTIONS.into_iter().map(|name| direction(name, is_bare, language)).collect()
        }
        Named::OneOf(words) => words.iter().map(|word| Completion::new(word, Kind::Value)).collect(),
        Named::Preset | Named::AnyPreset => {
            bytes.start += folder.len();
            let (reader, (owner, _)) = (&mut *analysis.reader, preset_place(&place, folder));
            let mut items = Vec::new();
            for (name, path) in owner.presets.list(reader) {
                let note = reader.text(&path).and_then(Preset::parse).ok().and_then(|preset| note(&preset, language));
                items.push(Completion::new(name, Kind::Value).described("", note.unwrap_or_default()));
            }
            let course = place.course.iter().filter(|_| mention.of == Named::AnyPreset && folder.is_empty());
            let scenes = course.flat_map(|course| course.scenes(reader));
            items.extend(scenes.map(|scene| Completion::new(scene.name + "/", Kind::Folder)));
            items
        }
        Named::File(wanted) => {
            bytes.start += folder.len();
            let folder = sources::relative_to(&file.path, folder);
            let item = |name: String| match FileKind::of(name.as_ref()) {
                Some(kind) if kind == *wanted => Some(Completion::new(name, Kind::File)),
                _ => sources::is_folder(&folder.join(&name)).then(|| Completion::new(name + "/", Kind::Folder)),
            };
            analysis.reader.list(&folder).into_iter().filter(|name| !name.starts_with('.')).filter_map(item).collect()
        }
        Named::Code | Named::Quoted => return None,
        of => {
            let is_here = |segment: &Segment| segment.bytes.contains(&offset);
            let path = paths(&typed.text, bytes).into_iter().find(|path| path.iter().any(is_here))?;
            let index = path.iter().position(is_here)?;
            bytes = path[index].bytes.clone();
            in_shader(&Names::read(analysis, &place, of.may_be_field()), of, &path[..index])
        }
    };
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.label.clone()));
    Some(Completions { bytes: bytes.start..bytes.end - 1, items })
}

fn words(
    kind: SceneFile,
    file: &SourceFile,
    all: &[Mention],
    here: &Mention,
    language: Language,
) -> Option<Vec<Completion>> {
    let Named::Word(opening, _) = &here.of else { return None };
    let is_bare = !file.text[here.bytes.end..].trim_start_matches(' ').starts_with([':', '(']);
    let item = |word: &str, kind, [before, after]: [&str; 2]| {
        let item = Completion::new(word, kind).described("", ron_words::explain(word, language).unwrap_or_default());
        if is_bare { item.inserting(&[word, before].concat(), after) } else { item }
    };
    Some(match ron::expected(kind, opening) {
        Expected::Keys(keys) => {
            let is_there =
                |key: &str| all.iter().any(|other| other.of == here.of && file.text[other.bytes.clone()] == *key);
            let is_pointless = |key: &str| opening.ends_with("Screen(") && ron_words::DRAW_KEYS.contains(&key);
            let keys = keys.iter().filter(|key| !is_there(key) && !is_pointless(key));
            keys.map(|key| item(key, Kind::Member, [": ", ""])).collect()
        }
        Expected::Choices(choices) => {
            let has_keys = |choice| matches!(ron::expected(kind, &format!("{opening}{choice}(")), Expected::Keys(_));
            choices
                .iter()
                .map(|choice| item(choice, Kind::Value, if has_keys(choice) { ["(", ")"] } else { [""; 2] }))
                .collect()
        }
        Expected::Other => return None,
    })
}

fn direction(name: &str, is_bare: bool, language: Language) -> Completion {
    let (form, doc) = lesson::explain(name, language).unwrap_or_default();
    let item = Completion::new(name, Kind::Attribute).described(&form, doc);
    if is_bare && form.contains('(') { item.inserting(&format!("{name}("), ")") } else { item }
}

/// What may follow the segments that come `before`.
fn in_shader(names: &Names, of: &Named, before: &[Segment]) -> Vec<Completion> {
    let item = |label: &str, symbol: &Symbol| Completion::new(label, symbol.kind).described(&symbol.code, &symbol.doc);
    let function = |name| Completion::new(name, Kind::Function).inserting(&format!("{name}("), ")");
    let symbols = |is_wanted: &dyn Fn(&Symbol) -> bool| -> Vec<_> {
        names.symbols.iter().filter(|symbol| is_wanted(symbol)).map(|symbol| item(&symbol.name, symbol)).collect()
    };
    let resources = || -> Vec<_> {
        let described = |name| names.variables_of(name).first().map(|variable| item(name, variable));
        names
            .resource_names()
            .map(|name| described(name).unwrap_or_else(|| Completion::new(name, Kind::Variable)))
            .collect()
    };
    match (of, before.first()) {
        (Named::Field | Named::Formula, Some(_)) => fields(names, before),
        (Named::Declaration | Named::Local, Some(function)) => {
            let mut items =
                symbols(&|symbol| symbol.kind == Kind::Local && symbol.owner.as_deref() == Some(function.name));
            items.extend((*of == Named::Declaration).then(|| Completion::new("return", Kind::Keyword)));
            items
        }
        (Named::Entry(stage), None) => symbols(&|symbol| may_be_entry(symbol, stage)),
        (Named::Function, None) => symbols(&|symbol| symbol.kind == Kind::Function),
        (Named::Declaration, None) => symbols(&|symbol| symbol.owner.is_none()),
        (Named::Local, None) => {
            [Kind::Local, Kind::Function].map(|kind| symbols(&|symbol| symbol.kind == kind)).concat()
        }
        (Named::Variable, None) => symbols(&is_bound),
        (Named::Resource, Some(_)) => ["level", "layer"].map(function).into(),
        (Named::Resource, None) => resources(),
        (Named::NewResource, None) => {
            let is_declared = |name: &str| names.resources.iter().any(|at| at.file.text[at.bytes.clone()] == *name);
            resources().into_iter().filter(|item| !is_declared(&item.label)).collect()
        }
        (Named::Field, None) => fields(names, &[]),
        (Named::Formula, None) => {
            let own = ["screen", "turn"]
                .map(|word| Completion::new(word, Kind::Keyword))
                .into_iter()
                .chain(FUNCTIONS.map(function));
            [fields(names, &[]), symbols(&is_const), resources(), own.collect()].concat()
        }
        _ => Vec::new(),
    }
}

/// The members of a field, or else every field outside an array, by the shortest tail that names only it.
fn fields(names: &Names, owner: &[Segment]) -> Vec<Completion> {
    let Some(fields) = &names.fields else {
        let members = names.symbols.iter().filter(|symbol| symbol.kind == Kind::Member);
        return members
            .map(|member| Completion::new(&member.name, member.kind).described(&member.code, &member.doc))
            .collect();
    };
    let item = |label: &str, node: &Node| {
        let path = paths(&node.path, 0..node.path.len()).into_iter().next().unwrap_or_default();
        let symbol = (!path.is_empty()).then(|| names.meaning(&Named::Field, &path).symbols.pop()).flatten().flatten();
        Completion::new(label, Kind::Member).described(&*node.type_name, symbol.map_or("", |symbol| &symbol.doc))
    };
    if !owner.is_empty() {
        let owner = fields.find(&written(owner)).ok().filter(|owner| !owner.is_array);
        let members = owner.iter().flat_map(|owner| &owner.children).map(|&child| &fields.nodes[child]);
        return members.map(|member| item(&member.name, member)).collect();
    }
    let shortest = |node: &Node| {
        let starts = (1..).map_while(|generations| ancestor(&node.path, generations)).map(|owner| owner.len() + 1);
        let mut tails = starts.map(|start| &node.path[start..]);
        let own = tails.find(|tail| fields.find(tail).is_ok_and(|found| found.path == node.path));
        item(own.unwrap_or(&node.path), node)
    };
    fields.nodes.iter().filter(|node| !node.path.contains('[')).map(shortest).collect()
}
