//! Which files are published: those that the scenes read, and no other that lies beside them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Bundle, for_others, name_in};
use crate::course::SceneRef;
use crate::course::lesson::{Direction, Language, Lesson};
use crate::course::media::Media;
use crate::course::notes::without_notes;
use crate::diagnostic::Diagnostic;
use crate::scene::{LoadOptions, Scene};
use crate::sources::{self, Content, MAX_TEXT_BYTES, Reader, SourceFile};

impl Bundle {
    /// These scenes of one course, in this order, and then those that their lessons compare with.
    pub fn gather(scenes: &[SceneRef]) -> Result<Self, Diagnostic> {
        let first = scenes.first().ok_or_else(|| Diagnostic::error("the course has no scenes"))?;
        let (mut all, mut found) = (scenes.to_vec(), BTreeMap::<PathBuf, Arc<[u8]>>::new());
        let mut index = 0;
        while let Some(scene) = all.get(index).cloned() {
            let reader = &mut Reader::default();
            reader.text(&scene.shader)?;
            // An exercise may be to mend it.
            if let Err(problem) = Scene::load(reader, &scene.shader, &LoadOptions::default(), None) {
                log::warn!("{}", problem.into_warning());
            }
            for (_, preset) in scene.presets.list(reader) {
                reader.file(&preset, MAX_TEXT_BYTES)?;
            }
            if index < scenes.len() {
                for lesson in Language::ALL.iter().flat_map(|language| reader.text(&scene.lesson_path(language.code())))
                {
                    // With a reader of its own, since an image that is refused has been read too.
                    let public = SourceFile::new(&lesson.path, without_notes(&lesson.text));
                    found.extend(Media::companions(&mut Reader::default(), &scene, public));
                }
                for other in compared_scenes(reader, &scene)? {
                    all.extend(Some(other).filter(|other| !all.contains(other)));
                }
            }
            found.extend(reader.seen().filter_map(|(path, content)| match content {
                Content::File(bytes) => Some((sources::locate(path), bytes.clone())),
                _ => None,
            }));
            index += 1;
        }
        if let Some(course) = &first.course {
            let names: Vec<_> = all.iter().map(|scene| &scene.name).collect();
            let order = super::course_order(&names);
            found.insert(course.root.join("shaders").join("course.ron"), order.as_bytes().into());
        }

        // An include may lead out of the course, and has to lead to its file in the bundle too.
        let root = first.root();
        let top = root.ancestors().find(|top| found.keys().all(|path| path.starts_with(top))).unwrap_or(&root);
        let name = |path: &PathBuf| {
            name_in(top, path).ok_or_else(|| Diagnostic::error("a site cannot hold a file of this name").in_file(path))
        };
        let files = found.iter().map(|(path, bytes)| Ok((name(path)?, for_others(path, bytes)?)));
        Ok(Self { main: name(&first.shader)?, files: files.collect::<Result<_, Diagnostic>>()? })
    }
}

/// Reads the lessons to find them.
fn compared_scenes(reader: &mut Reader, scene: &SceneRef) -> Result<Vec<SceneRef>, Diagnostic> {
    let mut known = scene.course.as_ref().map(|course| course.scenes(&mut Reader::default())).unwrap_or_default();
    let lessons = Language::ALL.map(|language| Lesson::read(reader, scene, language));
    let lessons = lessons.into_iter().collect::<Result<Vec<_>, _>>()?;
    known.retain(|other| {
        let mut directions =
            lessons.iter().flatten().flat_map(|lesson| &lesson.steps).flat_map(|step| step.directions());
        directions
            .any(|direction| matches!(direction, Direction::Compare { scene: Some(name), .. } if *name == other.name))
    });
    Ok(known)
}
