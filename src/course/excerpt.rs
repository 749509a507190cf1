//! The code that a step points at, as a scene has it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::lesson::{Direction, Step};
use crate::scene::Scene;
use crate::shader::outline::Outline;
use crate::sources::SourceFile;

/// Whole lines of one file.
pub struct Pointed<'a> {
    pub file: &'a SourceFile,
    pub bytes: Range<usize>,
    /// For a local, the function that it is in.
    function: Option<&'a str>,
}

impl Pointed<'_> {
    /// Counted from 1.
    pub fn first_line(&self) -> usize {
        self.file.text[..self.bytes.start].matches('\n').count() + 1
    }

    /// Numbered, and made to fit a narrow pane: half as deeply indented, without blank lines and doc comments.
    fn compact_lines(&self) -> impl Iterator<Item = (usize, String)> {
        let text = &self.file.text[self.bytes.clone()];
        let depth = |line: &str| line[..line.len() - line.trim_start().len()].replace('\t', "    ").chars().count();
        let lines = (self.first_line()..).zip(text.lines());
        let code = lines.filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with("///"));
        code.map(move |(number, line)| (number, " ".repeat(depth(line).saturating_sub(depth(text)) / 2) + line.trim()))
    }
}

/// In the step's order, with neighbours joined. A name that the shader has lost is left out: the lesson's check says so.
pub fn pointed_code<'a>(scene: &'a Scene, step: &'a Step) -> Vec<Pointed<'a>> {
    chosen_code(scene, step, |_, _| true)
}

/// The same, of the declarations that are chosen by their file and name.
pub fn chosen_code<'a>(scene: &'a Scene, step: &'a Step, is_chosen: impl Fn(&Path, &str) -> bool) -> Vec<Pointed<'a>> {
    let (mut all, outline) = (Vec::<Pointed>::new(), Outline::new(&scene.shader.source));
    for direction in step.directions() {
        let Direction::Code(name) = direction else { continue };
        let Ok((file, bytes)) = outline.find(name) else { continue };
        if !is_chosen(&file.path, name.split('.').next().unwrap_or(name)) {
            continue;
        }
        let text = &*file.text;
        let start = text[..bytes.start].rfind('\n').map_or(0, |at| at + 1);
        let end = text[bytes.end..].find(['\r', '\n']).map_or(text.len(), |at| bytes.end + at);
        let is_next_to = |last: &Pointed| text.get(last.bytes.end..start).is_some_and(|gap| gap.trim().is_empty());
        match all.last_mut().filter(|last| last.file.path == file.path && is_next_to(last)) {
            Some(last) => last.bytes.end = end,
            None => {
                all.push(Pointed { file, bytes: start..end, function: name.split_once('.').map(|(outer, _)| outer) })
            }
        }
    }
    all
}

/// Pieces that follow each other in one file and function.
pub struct Excerpt {
    pub path: PathBuf,
    pub function: Option<String>,
    /// With their numbers.
    pub lines: Vec<(usize, String)>,
}

pub fn excerpts(scene: &Scene, step: &Step) -> Vec<Excerpt> {
    excerpts_of(&pointed_code(scene, step))
}

pub fn excerpts_of(pointed: &[Pointed]) -> Vec<Excerpt> {
    let excerpt = |group: &[Pointed]| Excerpt {
        path: group[0].file.path.to_path_buf(),
        function: group[0].function.map(str::to_owned),
        lines: group.iter().flat_map(Pointed::compact_lines).collect(),
    };
    pointed.chunk_by(|a, b| a.file.path == b.file.path && a.function == b.function).map(excerpt).collect()
}
