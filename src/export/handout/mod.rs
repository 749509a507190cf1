//! Lessons as plain pages with pictures and code, which need neither a GPU nor scripts, and print as handouts.

mod page;
mod pictures;
mod prose;
mod walk;

use std::collections::BTreeMap;
use std::path::Path;

use self::page::Chapter;
pub use self::page::GENERATOR;
use self::pictures::Pictures;
use self::walk::Walk;
use crate::course::SceneRef;
use crate::course::lesson::{Language, Lesson};
use crate::course::media::Media;
use crate::course::notes::without_notes;
use crate::diagnostic::Diagnostic;
use crate::gpu::Gpu;
use crate::host::host;
use crate::sources::{self, Reader, SourceFile, fold, write_atomically};

/// Under the site's folder.
pub const FOLDER: &str = "lessons";
const INDEX: &str = "index.html";
const PICTURES: &str = "pictures";

#[derive(Debug, Default)]
pub struct Written {
    /// With none, there is no index either.
    pub lessons: usize,
    /// Why a picture or some code is missing.
    pub warnings: Vec<Diagnostic>,
}

/// Writes a page for each lesson and language into `out`'s [`FOLDER`], and removes those of an earlier run that are left
/// over. Links lead to the app at `out/index.html`.
pub fn write(gpu: &Gpu, scenes: &[SceneRef], out: &Path) -> Result<Written, Diagnostic> {
    let folder = out.join(FOLDER);
    let walks: Vec<_> = scenes.iter().filter_map(Walk::of_lesson).collect();
    let names = walks.iter().flat_map(|walk| Language::ALL.map(|language| page::file_name(walk.place(), language)));
    if !walks.is_empty() {
        names.chain([INDEX.into()]).try_for_each(|name| check_replaceable(&folder.join(name)))?;
    }

    let (mut pictures, mut chapters) = (Pictures::new(gpu), Vec::new());
    for mut walk in walks {
        pictures.warn(walk.problems());
        for language in Language::ALL {
            let Some(Lesson { file, .. }) = walk.lesson(language) else { continue };
            // Or the images and formulas of a note would be published.
            let lesson = Lesson::parse(SourceFile::new(&file.path, without_notes(&file.text)));
            let media = Media::read(&mut Reader::default(), walk.place(), &lesson);
            pictures.copy_images(&media);
            let figures = (0..lesson.steps.len()).map(|step| pictures.of(walk.sights(language, step))).collect();
            chapters.push(Chapter {
                place: walk.place().clone(),
                scene: walk.scene(),
                language,
                lesson,
                media,
                figures,
            });
        }
    }
    let mut pages: BTreeMap<_, _> =
        chapters.iter().map(|one| (page::file_name(&one.place, one.language), page::lesson(one, &chapters))).collect();
    pages.extend((!chapters.is_empty()).then(|| (INDEX.into(), page::index(&chapters))));

    let is_our_picture = |path: &Path| path.file_name().is_some_and(|name| pictures::is_name(&name.to_string_lossy()));
    replace(&folder.join(PICTURES), &pictures.files, is_our_picture)?;
    replace(&folder, &pages, is_our_page)?;
    Ok(Written { lessons: chapters.len() / Language::ALL.len(), warnings: pictures.warnings })
}

pub fn check_replaceable(page: &Path) -> Result<(), Diagnostic> {
    if sources::exists(page) && !is_our_page(page) {
        return Err(Diagnostic::error("this page is not Sward's, so it stays").in_file(page).hint("name a new folder"));
    }
    Ok(())
}

fn is_our_page(path: &Path) -> bool {
    sources::extension(path) == "html" && Reader::default().text(path).is_ok_and(|page| page.text.contains(GENERATOR))
}

/// A lesson that has been taken out of the course must not stay on the site.
fn replace(
    folder: &Path,
    files: &BTreeMap<String, impl AsRef<[u8]>>,
    is_ours: impl Fn(&Path) -> bool,
) -> Result<(), Diagnostic> {
    files.iter().try_for_each(|(name, bytes)| write_atomically(&folder.join(name), bytes.as_ref()))?;
    let written: std::collections::HashSet<_> = files.keys().map(|name| fold(name)).collect();
    let others = Reader::default().list(folder).into_iter().filter(|name| !written.contains(&fold(name)));
    let mut left_over = others.map(|name| folder.join(name)).filter(|path| is_ours(path));
    left_over.try_for_each(|path| host().remove_file(&path).map_err(|error| sources::cannot_write(&path, error)))
}
