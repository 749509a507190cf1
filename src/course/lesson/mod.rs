//! Lessons: Markdown cut into steps, each with directions for the app. `docs/lessons.md` is the reference.

mod check;
mod direction;
mod language;

use std::ops::Range;

use self::direction::read_directions;
pub use self::direction::{DIRECTIONS, Direction};
pub(super) use self::direction::{is_well_formed, starts_part};
pub use self::language::Language;
use super::SceneRef;
use super::comments::WithoutComments;
use super::notes::starts_note;
use crate::diagnostic::{Diagnostic, MAX_REPORTED};
use crate::shader::directives::{Directive, directives, disguised};
use crate::shader::lookalikes::{self, Lookalike};
use crate::sources::{Reader, SourceFile};

const MAX_STEPS: usize = 500;
const MAX_DIRECTIONS: usize = 5000;

#[derive(Clone, Debug)]
pub struct Lesson {
    /// As it is written, with the teacher's comments. Nothing else here has them.
    pub file: SourceFile,
    pub title: String,
    pub steps: Vec<Step>,
    /// Directions that could not be read.
    pub problems: Vec<Diagnostic>,
}

/// What a part of a line is read as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece {
    /// Known or not, and well formed or not.
    Direction,
    Text,
    Code,
}

/// Its texts are Markdown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub title: String,
    pub text: String,
    pub exercise: String,
    pub hints: Vec<String>,
    pub solution: String,
    /// For the teacher alone.
    pub teacher: String,
    /// Whether it is on the lesson's short path.
    pub is_short: bool,
    pub task: Option<Task>,
    /// Each with the bytes it was written at.
    directions: Vec<(Direction, Range<usize>)>,
}

/// Functions of the scene that the student writes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Task {
    /// At least one.
    pub functions: Vec<String>,
    /// The exercise's first code block, which its text goes without.
    pub starter: String,
    /// Where `@task` is written.
    pub bytes: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Text,
    Exercise,
    Hint,
    Solution,
    Teacher,
}

impl Part {
    fn started_by(direction: &str) -> Option<Self> {
        match direction {
            "exercise" => Some(Self::Exercise),
            "hint" => Some(Self::Hint),
            "solution" => Some(Self::Solution),
            "teacher" => Some(Self::Teacher),
            _ => None,
        }
    }
}

impl Step {
    pub fn directions(&self) -> impl Iterator<Item = &Direction> {
        self.directions.iter().map(|(direction, _)| direction)
    }

    /// The one that it applies, or blends into.
    pub fn final_preset(&self) -> Option<&str> {
        let presets = self.directions().filter_map(|direction| match direction {
            Direction::Preset(name) => Some((false, name)),
            Direction::Blend { preset, .. } => Some((true, preset)),
            _ => None,
        });
        presets.max_by_key(|(is_blend, _)| *is_blend).map(|(_, name)| name.as_str())
    }

    fn append(&mut self, part: Part, line: &str) {
        let text = match part {
            Part::Text => &mut self.text,
            Part::Exercise => &mut self.exercise,
            Part::Hint => match self.hints.last_mut() {
                Some(hint) => hint,
                None => return,
            },
            Part::Solution => &mut self.solution,
            Part::Teacher => &mut self.teacher,
        };
        if !text.is_empty() || !line.trim().is_empty() {
            text.extend([line, "\n"]);
        }
    }

    /// Takes in a direction that is well formed. Returns the part that it starts, if any.
    fn mark(&mut self, directive: &Directive, bytes: Range<usize>) -> Option<Part> {
        match directive.name {
            "hint" => self.hints.push(String::new()),
            "short" => self.is_short = true,
            "task" => {
                let task = self.task.get_or_insert_with(|| Task { bytes, ..Task::default() });
                for function in directive.arguments().into_iter().take(MAX_DIRECTIONS) {
                    if !task.functions.iter().any(|known| known == function) {
                        task.functions.push(function.to_owned());
                    }
                }
            }
            _ => {}
        }
        Part::started_by(directive.name)
    }

    /// Moves a task's starter out of the exercise. A task without one is dropped, and its place returned.
    fn finish(&mut self) -> Result<(), Range<usize>> {
        self.hints.retain(|hint| !hint.is_empty());
        let Some(task) = self.task.take() else { return Ok(()) };
        let (bytes, starter) = first_code_block(&self.exercise).ok_or(task.bytes.clone())?;
        self.exercise.replace_range(bytes, "");
        if self.exercise.trim().is_empty() {
            self.exercise.clear();
        }
        self.task = Some(Task { starter, ..task });
        Ok(())
    }
}

impl Lesson {
    pub fn read(reader: &mut Reader, scene: &SceneRef, language: Language) -> Result<Option<Self>, Diagnostic> {
        Ok(reader.optional_text(&scene.lesson_path(language.code()))?.map(Self::parse))
    }

    pub fn parse(file: SourceFile) -> Self {
        Self::parse_noting(file, &mut |_, _| ())
    }

    /// All but its headings and comments, each with its bytes.
    pub fn pieces(file: &SourceFile) -> Vec<(Piece, Range<usize>)> {
        let mut pieces = Vec::new();
        Self::parse_noting(file.clone(), &mut |piece, bytes| pieces.push((piece, bytes)));
        pieces
    }

    fn parse_noting(file: SourceFile, note: &mut dyn FnMut(Piece, Range<usize>)) -> Self {
        // Text before the first `##` is a step too.
        let (mut title, mut steps, mut problems) = (String::new(), vec![Step::default()], Vec::new());
        let (mut part, mut fence, mut direction_count) = (Part::Text, None::<&str>, 0);
        let shown = WithoutComments::of(&file.text);
        let bytes_of = |piece: &str| shown.bytes_in_file(piece);
        for line in shown.text.lines() {
            if steps.len() > MAX_STEPS || direction_count > MAX_DIRECTIONS {
                let limit = format!("a lesson is limited to {MAX_STEPS} steps and {MAX_DIRECTIONS} directions");
                problems.push(file.error(bytes_of(line), limit));
                break;
            }
            let is_code = fence.is_some();
            fence = fence_after(line, fence);
            if let Some(heading) = heading(line, "##").filter(|_| !is_code) {
                steps.push(Step { title: heading.to_owned(), ..Step::default() });
                part = Part::Text;
                continue;
            }
            let Some(step) = steps.last_mut() else { continue };
            if let Some(heading) = heading(line, "#").filter(|_| !is_code && title.is_empty() && part != Part::Teacher)
            {
                title = heading.to_owned();
                continue;
            }
            if let Some((piece, problem)) = hidden_direction(line).filter(|_| !is_code && problems.len() < MAX_REPORTED)
            {
                problems.push(problem.at(&file.path, &file.text, bytes_of(piece)));
            }
            if !is_code && starts_note(line) {
                part = Part::Teacher;
            }
            // Directions lead the line. From its first other word on, it is text, which may well speak of `@range`.
            let mut rest = line;
            for directive in directives(line).filter(|_| !is_code && line.starts_with('@')).take(MAX_DIRECTIONS) {
                let written = &line[directive.range.clone()];
                if bytes_of(written).start != bytes_of(rest).start {
                    break;
                }
                note(Piece::Direction, bytes_of(written));
                rest = line[directive.range.end..].trim_start();
                direction_count += directive.arguments().len().max(1);
                match read_directions(&directive) {
                    Ok(read) => {
                        part = step.mark(&directive, bytes_of(written)).unwrap_or(part);
                        step.directions.extend(read.into_iter().map(|one| (one, bytes_of(written))));
                    }
                    Err(problem) if problems.len() < MAX_REPORTED => {
                        problems.push(problem.at(&file.path, &file.text, bytes_of(written)))
                    }
                    Err(_) => {}
                }
            }
            note(if is_code { Piece::Code } else { Piece::Text }, bytes_of(rest));
            step.append(part, rest);
        }
        problems.extend(fence.map(|fence| file.error(bytes_of(fence), "this code block is never closed")));
        problems.extend(
            shown.unclosed.clone().map(|mark| file.error(mark, "this note is never closed, so it hides the rest")),
        );
        for bytes in steps.iter_mut().filter_map(|step| step.finish().err()) {
            let problem = file.error(bytes, "this task has no code to start from");
            problems.push(problem.hint("put a code block after `@exercise`"));
        }
        let mut firsts = std::collections::HashSet::new();
        for task in
            steps.iter().filter_map(|step| step.task.as_ref()).filter(|task| !firsts.insert(task.functions.first()))
        {
            let problem = file.error(task.bytes.clone(), "an earlier task starts with the same function");
            problems.push(problem.hint("a task's answer is kept under its first function"));
        }
        // A note alone makes no step, since the students' copy would lack it.
        if steps[0] == (Step { teacher: steps[0].teacher.clone(), ..Step::default() }) {
            let note = steps.remove(0).teacher;
            if let Some(first) = steps.first_mut().filter(|_| !note.is_empty()) {
                first.teacher = format!("{note}\n{}", first.teacher);
            }
        } else {
            steps[0].title = title.clone();
        }
        Self { file, title, steps, problems }
    }
}

pub(super) fn heading<'a>(line: &'a str, hashes: &str) -> Option<&'a str> {
    let text = line.strip_prefix(hashes).filter(|text| text.starts_with(char::is_whitespace))?;
    Some(text.trim())
}

/// The character that keeps a line from being read as the directions that it looks like.
fn hidden_direction(line: &str) -> Option<(&str, Diagnostic)> {
    let plain = line.chars().filter_map(|c| Lookalike::of(c).map_or(Some(c), |found| found.ascii));
    plain.take_while(|c| matches!(c, ' ' | '@')).find(|&c| c == '@')?;
    let (bytes, found) =
        disguised(line).or_else(|| lookalikes::find(line).next().filter(|(bytes, _)| bytes.start == 0))?;
    let problem = Diagnostic::error(format!("{found}, so this direction is not read"));
    Some((&line[bytes], problem.hint(found.cure()).into_warning()))
}

/// The backticks or tildes of the code block that is open after this line.
pub(super) fn fence_after<'a>(line: &'a str, open: Option<&'a str>) -> Option<&'a str> {
    let line = line.trim();
    let info = line.trim_start_matches(if line.starts_with('~') { '~' } else { '`' });
    let marks = &line[..line.len() - info.len()];
    match open {
        Some(open) => Some(open).filter(|open| !(marks.starts_with(open) && info.is_empty())),
        None => Some(marks).filter(|marks| marks.len() >= 3 && !info.contains('`')),
    }
}

/// Its bytes with the fences, and the code between them.
fn first_code_block(text: &str) -> Option<(Range<usize>, String)> {
    let (mut opening, mut code, mut end) = (None::<(&str, usize, usize)>, String::new(), 0);
    let indent_of = |line: &str| line.len() - line.trim_start_matches(' ').len();
    for line in text.split_inclusive('\n') {
        let start = end;
        end += line.len();
        match (opening, fence_after(line, opening.map(|(fence, ..)| fence))) {
            (None, fence) => opening = fence.map(|fence| (fence, start, indent_of(line))),
            (Some((_, _, indent)), Some(_)) => code.push_str(&line[indent.min(indent_of(line))..]),
            (Some((_, start, _)), None) => return Some((start..end, code)),
        }
    }
    None
}
