//! The relative names by which files travel. They say nothing of the teacher's disk, and lead out of no folder.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::course::SceneRef;
use crate::diagnostic::{Diagnostic, Span};
use crate::file_kind::FileKind;
use crate::sources;
use crate::state::stable_name;

const MAX_DEPTH: usize = 16;
const MAX_PART_BYTES: usize = 240;

/// Whether a name stays inside a folder on every system, and is that of a file that a scene could use.
pub fn is_safe(name: &str) -> bool {
    name.split('/').count() <= MAX_DEPTH && name.split('/').all(is_safe_part) && FileKind::of(Path::new(name)).is_some()
}

/// Whether every system takes this for the name of one ordinary file or folder.
pub fn is_safe_part(part: &str) -> bool {
    (1..=MAX_PART_BYTES).contains(&part.len())
        && part.trim_matches(['.', ' ']) == part
        && !part.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c))
        && !is_short_alias(part)
        && !sources::is_device_name(part)
}

/// On Windows, `GIT~1` is another name for `.git`.
fn is_short_alias(part: &str) -> bool {
    part.split('~').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// Names files by where they lie in a scene's course, or in a lone shader's folder.
#[derive(Clone, Debug, PartialEq)]
pub struct Names {
    root: PathBuf,
}

impl Names {
    pub fn of(place: &SceneRef) -> Self {
        let folder = || place.shader.parent().unwrap_or(&place.shader).to_owned();
        Self { root: place.course.as_ref().map_or_else(folder, |course| course.root.clone()) }
    }

    /// None for a file that is not shared. Of what lies outside, only shader code is.
    pub fn name(&self, path: &Path) -> Option<String> {
        let name = match path.strip_prefix(&self.root) {
            Ok(inside) => inside.iter().map(|part| part.to_str()).collect::<Option<Vec<_>>>()?.join("/"),
            Err(_) if FileKind::of(path).is_some_and(FileKind::is_shader_code) => {
                format!("outside/{}/{}", &stable_name(path.parent()?)[8..], path.file_name()?.to_str()?)
            }
            Err(_) => return None,
        };
        Some(name.nfc().collect::<String>()).filter(|name| is_safe(name))
    }

    /// The same problem without the teacher's folders, and without the text of a lesson or of a file that is not shared.
    pub fn public(&self, problem: &Diagnostic) -> Diagnostic {
        let name = problem.file.as_deref().and_then(|file| self.name(file));
        let root = self.root.join("").display().to_string();
        let scrub = |text: &String| if root.len() > 1 { text.replace(&root, "") } else { text.clone() };
        let last_part = problem.file.as_deref().and_then(Path::file_name).map(PathBuf::from);
        match name {
            None if problem.span.is_some() => Diagnostic {
                severity: problem.severity,
                file: last_part,
                ..Diagnostic::error("there is a problem in this file, which is not shared with the class")
            },
            _ => Diagnostic {
                message: scrub(&problem.message),
                hints: problem.hints.iter().map(scrub).collect(),
                file: name.map(PathBuf::from).or(last_part),
                more: problem.more.iter().map(|problem| self.public(problem)).collect(),
                span: problem.span.clone().map(|span| match problem.file.as_deref().and_then(FileKind::of) {
                    // Its line may hold a note.
                    Some(FileKind::Lesson) => Box::new(Span { excerpt: String::new(), excerpt_offset: 0, ..*span }),
                    _ => span,
                }),
                ..problem.clone()
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Component;

    use super::*;

    #[test]
    fn ordinary_names_are_safe_and_tricks_are_not() {
        for name in ["x.wgsl", "shaders/풀 밭/main.WGSL", "presets/a/1.5 m.ron", "presets/a/a~b.ron"] {
            assert!(is_safe(name), "{name}");
        }
        let tricks = ["", "/x.wgsl", "../x.wgsl", "a/../x.wgsl", "a//x.wgsl", r"a\x.wgsl", "C:x.wgsl", "x.wgsl:y.md"];
        let others = [".git/x.md", "GIT~1/x.md", "nul.wgsl", "a/COM1/x.wgsl", "a./x.wgsl", "run.sh", "Makefile"];
        for name in tricks.iter().chain(&others) {
            assert!(!is_safe(name), "{name}");
        }
    }

    #[test]
    fn a_safe_name_has_only_ordinary_parts() {
        let mut random = fastrand::Rng::with_seed(3);
        let pieces = ["..", ".", "/", "/", "\\", "a", "b", "풀", ":", " ", "\0", "~", "con", "%2e"];
        let mut make = || (0..random.usize(1..6)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        let safe: Vec<_> = (0..5000).map(|_| make() + ".wgsl").filter(|name| is_safe(name)).collect();
        assert!(safe.len() > 100);
        for name in safe {
            let parts: Vec<_> = Path::new(&name).components().collect();
            assert!(parts.iter().all(|part| matches!(part, Component::Normal(_))), "{name}");
            assert_eq!(parts.len(), name.split(['/', '\\', ':']).count(), "{name}");
        }
    }
}
