//! Help in the files around a shader: `scene.ron`, presets and lessons.
//!
//! Each kind of file is cut into [`Mention`]s, and all else is the same for the three.

mod complete;
mod fields;
mod lesson;
mod names;
mod paths;
mod problems;
mod rename;
mod ron;
mod ron_words;

use std::ops::Range;
use std::path::Path;

use self::names::Names;
pub(super) use self::rename::{references, rename};
use super::{Analysis, Completions, Help, Hover, Location};
use crate::course::SceneRef;
use crate::course::lesson::Language;
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::preset::Preset;
use crate::sources::{self, Reader, SourceFile, fold};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SceneFile {
    Manifest,
    Preset,
    Lesson,
}

/// Bytes of a file that name something.
#[derive(Clone, Debug)]
struct Mention {
    bytes: Range<usize>,
    of: Named,
}

#[derive(Clone, Debug, PartialEq)]
enum Named {
    /// A key or a choice in RON, after this text, in the brackets that open at this offset.
    Word(String, usize),
    Direction,
    OneOf(Vec<String>),
    /// An entry point with this attribute.
    Entry(&'static str),
    Function,
    /// `name`, `function.local` or `function.first..last`.
    Declaration,
    /// `local` or `function.local`.
    Local,
    Field,
    Formula,
    Resource,
    /// A resource, perhaps with `_previous`, a level and a layer. It is cut into mentions of those.
    Reference,
    /// A key of `bind`.
    Variable,
    /// A key of `resources`.
    NewResource,
    Preset,
    /// `PRESET` or `SCENE/PRESET`.
    AnyPreset,
    File(FileKind),
    /// A line of a code block.
    Code,
    /// Between backticks.
    Quoted,
}

impl SceneFile {
    /// By its name alone.
    pub(super) fn of(path: &Path) -> Option<&'static Self> {
        let name = |path: Option<&Path>| path.and_then(Path::file_name).map(|name| fold(&name.to_string_lossy()));
        let is_language = |code: String| Language::ALL.iter().any(|language| language.code() == code);
        match FileKind::of(path)? {
            FileKind::Ron if name(path.ancestors().nth(2)).is_some_and(|name| name == "presets") => Some(&Self::Preset),
            FileKind::Ron if name(Some(path))? == "scene.ron" => Some(&Self::Manifest),
            FileKind::Lesson if is_language(sources::extension(&path.with_extension(""))) => Some(&Self::Lesson),
            _ => None,
        }
    }

    /// None for a file that only has such a name, as many a `README.ko.md` does.
    fn scene(self, reader: &mut Reader, path: &Path) -> Option<SceneRef> {
        let stem = Path::new(path.file_stem()?).file_stem()?;
        let stems = match self {
            Self::Lesson if !stem.eq_ignore_ascii_case("lesson") => vec![path.with_file_name(stem)],
            Self::Manifest | Self::Lesson => vec![path.with_file_name("main")],
            Self::Preset => {
                let (root, name) = (path.ancestors().nth(3)?, path.parent()?.file_name()?);
                vec![root.join("shaders").join(name).join("main"), root.join(name)]
            }
        };
        let extensions = || FileKind::SHADERS.into_iter().flat_map(FileKind::extensions);
        let mut shaders =
            stems.iter().flat_map(|stem| extensions().map(|extension| stem.with_added_extension(extension)));
        shaders.find(|shader| reader.optional_text(shader) != Ok(None)).map(|shader| scene_of(&shader))
    }

    fn mentions(self, file: &SourceFile) -> Vec<Mention> {
        if self == Self::Lesson { lesson::mentions(file) } else { ron::mentions(&file.text) }
    }

    fn mention_at(self, file: &SourceFile, offset: usize) -> Option<Mention> {
        self.mentions(file).into_iter().rfind(|mention| (mention.bytes.start..=mention.bytes.end).contains(&offset))
    }
}

fn scene_of(shader: &Path) -> SceneRef {
    let in_course = shader.strip_prefix(sources::EMBEDDED_ROOT).ok().and_then(|inside| inside.parent()?.file_name());
    match in_course {
        Some(name) => crate::course::Course::embedded().scene(&name.to_string_lossy()),
        None => SceneRef::of_file(shader),
    }
}

impl Help for SceneFile {
    fn complete(&self, analysis: &mut Analysis, file: &SourceFile, offset: usize) -> Option<Completions> {
        complete::complete(*self, analysis, file, offset)
    }

    fn hover(&self, analysis: &mut Analysis, file: &SourceFile, offset: usize) -> Option<Hover> {
        let (mention, place) = (self.mention_at(file, offset)?, self.scene(analysis.reader, &file.path)?);
        let (written, language) = (&file.text[mention.bytes.clone()], analysis.language);
        let (code, doc) = match &mention.of {
            Named::Word(..) => (String::new(), ron_words::explain(written, language)?.into()),
            Named::Direction => lesson::explain(written.trim_start_matches('@'), language)?,
            Named::Preset | Named::AnyPreset => {
                (String::new(), note(&preset(analysis.reader, &place, written)?, language)?)
            }
            _ => {
                let names = Names::read(analysis, &place, mention.of.may_be_field());
                let (bytes, symbol, field) = names.at(file, &mention, offset)?;
                return Some(Hover { bytes, code: symbol.code.clone(), doc: symbol.doc.clone(), field });
            }
        };
        Some(Hover { bytes: mention.bytes, code, doc, field: None })
    }

    fn definition(&self, analysis: &mut Analysis, file: &SourceFile, offset: usize) -> Option<Location> {
        let (mention, place) = (self.mention_at(file, offset)?, self.scene(analysis.reader, &file.path)?);
        let written = &file.text[mention.bytes.clone()];
        if matches!(mention.of, Named::Preset | Named::AnyPreset) {
            return Some(Location { file: preset(analysis.reader, &place, written)?.file, bytes: 0..0 });
        }
        let names = Names::read(analysis, &place, mention.of.may_be_field());
        let declared = names.at(file, &mention, offset).map(|(_, symbol, _)| symbol.at.clone());
        // A texture that is only drawn to has no variable.
        declared.or_else(|| names.resources.iter().find(|at| at.file.text[at.bytes.clone()] == *written).cloned())
    }

    fn diagnostics(&self, analysis: &mut Analysis, file: &SourceFile) -> Vec<Diagnostic> {
        let place = self.scene(analysis.reader, &file.path);
        place.map(|place| problems::problems(*self, analysis, file, place)).unwrap_or_default()
    }
}

impl Named {
    fn may_be_field(&self) -> bool {
        matches!(self, Self::Field | Self::Formula | Self::Code | Self::Quoted)
    }
}

/// The scene whose preset `[SCENE/]PRESET` means, and the preset's name.
fn preset_place<'a>(place: &SceneRef, written: &'a str) -> (SceneRef, &'a str) {
    match (written.split_once('/'), &place.course) {
        (Some((scene, name)), Some(course)) => (course.scene(scene), name),
        _ => (place.clone(), written),
    }
}

fn preset(reader: &mut Reader, place: &SceneRef, written: &str) -> Option<Preset> {
    let (place, name) = preset_place(place, written);
    place.presets.open(reader, name).ok()
}

fn note(preset: &Preset, language: Language) -> Option<String> {
    language.prefer(preset.note(), preset.korean_note()).map(str::to_owned)
}
