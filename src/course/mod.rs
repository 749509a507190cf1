//! Finding courses and their scenes.

pub mod comments;
mod copy;
pub mod excerpt;
pub mod lesson;
pub mod markdown;
pub mod media;
pub mod notes;
pub mod tex;
mod trace_check;

use std::path::{Path, PathBuf};

use serde::Deserialize;

pub use self::copy::STARTER;
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::host::{Folder, host};
use crate::preset::PresetFolder;
use crate::ron_file::{self, Located};
use crate::scene::{LoadOptions, Scene};
use crate::shader::glsl;
use crate::sources::{self, EMBEDDED_ROOT, Reader, fold};

/// A folder with `shaders/` in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Course {
    pub root: PathBuf,
}

/// Where a scene's files are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneRef {
    pub name: String,
    pub shader: PathBuf,
    pub presets: PresetFolder,
    /// None for a lone file.
    pub course: Option<Course>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Order {
    scenes: Vec<Located<String>>,
}

impl Course {
    pub fn embedded() -> Self {
        Self { root: EMBEDDED_ROOT.into() }
    }

    /// The course in this folder, if it has any scene.
    pub fn at(folder: &Path) -> Option<Self> {
        let course = Self { root: host().real_path(folder) };
        (!course.scenes(&mut Reader::default()).is_empty()).then_some(course)
    }

    /// The course that the working folder is in, or else the embedded one.
    pub fn current() -> Self {
        let here = host().folder(Folder::Working).unwrap_or_default();
        here.ancestors().find_map(Self::at).unwrap_or_else(Self::embedded)
    }

    pub fn is_embedded(&self) -> bool {
        sources::is_embedded(&self.root)
    }

    /// Those that `shaders/course.ron` lists, in its order, then the rest by name.
    pub fn scenes(&self, reader: &mut Reader) -> Vec<SceneRef> {
        let shaders = self.root.join("shaders");
        let mut names = reader.list(&shaders);
        names.retain(|name| reader.list(&shaders.join(name)).iter().any(|file| is_main(Path::new(file))));
        let order = self.order(reader).unwrap_or_default();
        names.sort_by_key(|name| order.iter().position(|listed| fold(listed) == fold(name)).unwrap_or(usize::MAX));
        names.iter().map(|name| self.scene(name)).collect()
    }

    /// The names in `shaders/course.ron`.
    pub fn order(&self, reader: &mut Reader) -> Result<Vec<String>, Diagnostic> {
        let Some(file) = reader.optional_text(&self.root.join("shaders").join("course.ron"))? else {
            return Ok(Vec::new());
        };
        Ok(ron_file::parse::<Order>(&file)?.scenes.into_iter().map(|name| name.value).collect())
    }

    /// Where a scene of this name is, or would be.
    pub fn scene(&self, name: &str) -> SceneRef {
        SceneRef {
            name: name.to_owned(),
            shader: main_in(&self.root.join("shaders").join(name)),
            presets: PresetFolder(sources::locate(&self.root.join("presets").join(name))),
            course: Some(self.clone()),
        }
    }
}

impl SceneRef {
    /// The path of a folder with shaders, a scene's name in the current or the embedded course, or a shader's path.
    pub fn find(name_or_path: &Path) -> Result<Self, Diagnostic> {
        let (name, path) = (name_or_path.to_string_lossy(), sources::locate(name_or_path));
        if let Some(found) = Self::in_folder(&path) {
            return found;
        }
        let mut known = Course::current().scenes(&mut Reader::default());
        let mut built_in = Course::embedded().scenes(&mut Reader::default());
        built_in.retain(|scene| known.iter().all(|own| fold(&own.name) != fold(&scene.name)));
        known.extend(built_in);
        if let Some(scene) = known.iter().find(|scene| fold(&scene.name) == fold(&name)) {
            Ok(scene.clone())
        } else if sources::is_folder(&path) {
            Err(no_scene_in(&path))
        } else if path.file_name().is_some_and(|file| file.eq_ignore_ascii_case("scene.ron")) {
            Ok(Self::of_file(&main_in(&path.with_file_name(""))))
        } else if sources::exists(&path) || FileKind::of(&path).is_some_and(FileKind::is_shader) {
            // A shader that is missing may yet appear.
            Ok(Self::of_file(&path))
        } else {
            let problem = Diagnostic::error(format!("there is no scene or file `{name}`"));
            Err(problem.suggest(&name, known.iter().map(|scene| &scene.name)))
        }
    }

    /// None if it holds no shaders, as a folder of exported frames that is named after its scene does not.
    fn in_folder(folder: &Path) -> Option<Result<Self, Diagnostic>> {
        let reader = &mut Reader::default();
        let mut shaders: Vec<_> = reader.list(folder).into_iter().map(|name| folder.join(name)).collect();
        shaders.retain(|path| FileKind::of(path).is_some_and(FileKind::is_shader));
        let folded = |name: Option<&std::ffi::OsStr>| name.map(|name| fold(&name.to_string_lossy()));
        let main = shaders.iter().any(|path| is_main(path)).then(|| main_in(folder));
        // A lone shader's download is a folder of its name.
        let namesake = || shaders.iter().find(|path| folded(path.file_stem()) == folded(folder.file_name()));
        let found = (main.map(|path| Self::of_file(&path)))
            .or_else(|| Course::at(folder)?.scenes(reader).into_iter().next())
            .or_else(|| namesake().cloned().or_else(|| glsl::shadertoy_in(folder)).map(|path| Self::of_file(&path)));
        (found.is_some() || !shaders.is_empty()).then(|| found.ok_or_else(|| no_scene_in(folder)))
    }

    /// The first scene of the current course.
    pub fn first() -> Result<Self, Diagnostic> {
        let first = Course::current().scenes(&mut Reader::default()).into_iter().next();
        first.ok_or_else(|| Diagnostic::error("the course has no scenes"))
    }

    pub fn of_file(path: &Path) -> Self {
        // The folder is resolved but not the file, so that a linked shader keeps its own name and neighbours.
        let path = host().folder(Folder::Working).unwrap_or_default().join(path);
        let folder = host().real_path(path.parent().unwrap_or(&path));
        let text = |name: Option<&std::ffi::OsStr>| name.unwrap_or_default().to_string_lossy().into_owned();
        let (stem, folder_name) = (text(path.file_stem()), text(folder.file_name()));
        let is_main = is_main(&path) && FileKind::of(&path) == FileKind::of(&main_in(&folder));
        let shaders = folder.parent().filter(|parent| is_main && fold(&text(parent.file_name())) == "shaders");
        match shaders.and_then(Path::parent) {
            Some(root) => Course { root: root.to_owned() }.scene(&folder_name),
            None => Self {
                shader: sources::locate(&folder.join(path.file_name().unwrap_or_default())),
                presets: PresetFolder(folder.join("presets").join(&stem)),
                name: if is_main { folder_name } else { stem },
                course: None,
            },
        }
    }

    pub fn is_embedded(&self) -> bool {
        sources::is_embedded(&self.shader)
    }

    /// Its course, or a lone shader's folder.
    pub fn root(&self) -> PathBuf {
        self.course.as_ref().map_or_else(|| sources::relative_to(&self.shader, ""), |Course { root }| root.clone())
    }

    /// `lesson.LANGUAGE.md` beside a `main.wgsl`, or `x.LANGUAGE.md` beside a lone `x.wgsl`.
    pub fn lesson_path(&self, language: &str) -> PathBuf {
        match self.shader.file_stem() {
            Some(stem) if stem.eq_ignore_ascii_case("main") => {
                self.shader.with_file_name(format!("lesson.{language}.md"))
            }
            _ => self.shader.with_extension(format!("{language}.md")),
        }
    }

    /// The scene as it is on disk now.
    pub fn load(&self) -> Result<Scene, Diagnostic> {
        Scene::load(&mut Reader::default(), &self.shader, &LoadOptions::default(), None)
    }
}

fn is_main(path: &Path) -> bool {
    path.file_name().is_some_and(|name| ["main.wgsl", "main.hlsl"].iter().any(|main| name.eq_ignore_ascii_case(main)))
}

/// Where the shader of a scene's folder is, or would be.
pub fn main_in(folder: &Path) -> PathBuf {
    let wgsl = sources::locate(&folder.join("main.wgsl"));
    let hlsl = (!sources::is_file(&wgsl)).then(|| sources::locate(&folder.join("main.hlsl")));
    hlsl.filter(|path| sources::is_file(path)).unwrap_or(wgsl)
}

fn no_scene_in(folder: &Path) -> Diagnostic {
    Diagnostic::error("this folder has neither `main.wgsl`, nor scenes in `shaders/`, nor an Image tab").in_file(folder)
}
