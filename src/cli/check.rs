//! `sward check`

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::args::GpuArgs;
use super::check_tasks::TaskCheck;
use crate::analysis::Includers;
use crate::course::lesson::{Language, Lesson};
use crate::course::{Course, SceneRef, main_in};
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::jobs::on_compiler_stack;
use crate::params::{Inputs, Values};
use crate::preset::Preset;
use crate::shader::Shader;
use crate::sources::{self, Reader};

#[derive(clap::Args)]
pub struct Args {
    /// Scenes, shaders, presets, lessons or folders [default: the current course]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print the problems as a JSON array
    #[arg(long)]
    json: bool,
    /// Draw nothing, and so leave out whether each task's starter fails and its solution passes
    #[arg(long)]
    no_gpu: bool,
    #[command(flatten)]
    gpu: GpuArgs,
}

/// What all the paths share.
struct Shared {
    includers: Includers,
    tasks: TaskCheck,
}

pub fn run(args: Args) -> Result<(), Diagnostic> {
    sources::list_folders_once();
    let tasks = TaskCheck::new((!args.no_gpu).then(|| args.gpu.options()));
    let shared = &Shared { includers: Includers::default(), tasks };
    let mut problems = match &args.paths[..] {
        [] => check_course(&Course::current(), shared),
        paths => paths.par_iter().flat_map(|path| check_path(path, shared)).collect(),
    };
    // A mistake in a shared include shows in every scene.
    let mut seen = std::collections::HashSet::new();
    problems.retain(|problem| seen.insert(problem.to_string()));
    if args.json {
        super::print_json(&problems)?;
    } else {
        problems.iter().for_each(|problem| log::error!("{problem}"));
    }
    match problems.iter().filter(|problem| problem.is_error()).count() {
        0 if args.json => Ok(()),
        0 => super::print(&format!(
            "no errors, {} warning{}",
            problems.len(),
            if problems.len() == 1 { "" } else { "s" }
        )),
        errors => {
            Err(Diagnostic::error(format!("the check found {errors} error{}", if errors == 1 { "" } else { "s" })))
        }
    }
}

fn check_path(path: &Path, shared: &Shared) -> Vec<Diagnostic> {
    let name = sources::fold(&path.file_name().unwrap_or_default().to_string_lossy());
    let kind = FileKind::of(path);
    if let Some(course) = Course::at(path) {
        check_course(&course, shared)
    } else if is_plain_folder(path) {
        files_to_check(path).iter().flat_map(|path| check_path(path, shared)).collect()
    } else if name == "course.ron" {
        check_path(&path.with_file_name("..").join(".."), shared)
    } else if kind == Some(FileKind::Ron) && name != "scene.ron" {
        check_preset_file(path).unwrap_or_else(|problem| vec![problem])
    } else if kind == Some(FileKind::Lesson) {
        let stem = name.split('.').next().unwrap_or_default();
        let named = path.with_file_name(stem);
        let lone = || lone_shader(&named).unwrap_or_else(|| named.with_extension("wgsl"));
        check_scene(
            &SceneRef::of_file(&if stem == "lesson" { main_in(&path.with_file_name("")) } else { lone() }),
            shared,
        )
    } else {
        SceneRef::find(path).map_or_else(|problem| vec![problem], |scene| check_scene_or_include(&scene, shared))
    }
}

/// Neither a scene's folder, nor one that holds nothing to check and only shares a scene's name.
fn is_plain_folder(path: &Path) -> bool {
    path.is_dir() && !main_in(path).exists() && (!files_to_check(path).is_empty() || SceneRef::find(path).is_err())
}

/// An include has its meaning only in the shaders that include it.
fn check_scene_or_include(place: &SceneRef, shared: &Shared) -> Vec<Diagnostic> {
    let problems = check_scene(place, shared);
    let fails_alone = place.course.is_none() && problems.iter().any(Diagnostic::is_error);
    match fails_alone
        .then(|| shared.includers.of(&mut Reader::default(), &place.shader))
        .filter(|shaders| !shaders.is_empty())
    {
        Some(shaders) => shaders.iter().flat_map(|shader| check_scene(&SceneRef::of_file(shader), shared)).collect(),
        None => problems,
    }
}

fn files_to_check(folder: &Path) -> Vec<PathBuf> {
    let is_checked = |path: &PathBuf| {
        (path.is_dir() && !path.is_symlink())
            || FileKind::of(path).is_some_and(|kind| kind.is_shader() || kind == FileKind::Ron)
    };
    let names = Reader::default().list(folder).into_iter().filter(|name| !name.starts_with('.'));
    names.map(|name| folder.join(name)).filter(is_checked).collect()
}

fn check_course(course: &Course, shared: &Shared) -> Vec<Diagnostic> {
    let reader = &mut Reader::default();
    let problems = course.scenes(reader).par_iter().flat_map(|scene| check_scene(scene, shared)).collect::<Vec<_>>();
    course.order(reader).err().into_iter().chain(problems).collect()
}

fn check_scene(place: &SceneRef, shared: &Shared) -> Vec<Diagnostic> {
    let reader = &mut Reader::default();
    let scene = match place.load() {
        Ok(scene) => scene,
        Err(_) if place.course.is_none() && is_valid_include(&place.shader) => return Vec::new(),
        Err(problem) => return problem.into_all().collect(),
    };
    let mut problems = scene.warnings.clone();
    problems.extend(scene.sound.wait().err());
    // The largest that any adapter allows; a smaller one says so when it runs the scene.
    let limits = wgpu::Limits {
        max_texture_dimension_2d: 32_768,
        max_texture_array_layers: 2048,
        max_storage_buffer_binding_size: u64::MAX,
        max_buffer_size: u64::MAX,
        ..Default::default()
    };
    problems
        .extend(scene.check_counts(&Inputs::still(&Values::new(), scene.plan.camera, 0.0, [1280, 720]), &limits).err());
    for (_, path) in place.presets.list(reader) {
        match reader.text(&path).and_then(Preset::parse) {
            Ok(preset) => problems.extend(preset.resolve(&scene).1),
            Err(problem) => problems.push(problem),
        }
    }
    let mut lessons = Vec::new();
    for language in Language::ALL {
        match Lesson::read(reader, place, language) {
            Ok(lesson) => lessons.extend(lesson),
            Err(problem) => problems.push(problem),
        }
    }
    problems.extend(lessons.iter().flat_map(|lesson| lesson.check(place, &scene)));
    problems.extend(shared.tasks.problems(place, &scene, &lessons));
    problems
}

/// Shared code declares things and draws nothing by itself, which is no mistake.
fn is_valid_include(path: &Path) -> bool {
    let in_lib = path.parent().is_some_and(|folder| folder.ends_with("lib"));
    on_compiler_stack(|| Shader::load(&mut Reader::default(), path)).is_ok_and(|Shader { module, .. }| {
        in_lib || (module.entry_points.is_empty() && module.functions.len() + module.types.len() > 0)
    })
}

/// Against its scene, where its folder shows which that is.
fn check_preset_file(path: &Path) -> Result<Vec<Diagnostic>, Diagnostic> {
    let preset = Preset::parse(Reader::default().text(path)?)?;
    let path = std::path::absolute(path).unwrap_or_default();
    let (Some(name), Some(root)) = (path.parent().and_then(Path::file_name), path.ancestors().nth(3)) else {
        return Ok(Vec::new());
    };
    let main = Some(main_in(&root.join("shaders").join(name))).filter(|main| main.exists());
    match main.or_else(|| lone_shader(&root.join(name))) {
        Some(shader) => Ok(preset.resolve(&SceneRef::of_file(&shader).load()?).1),
        None => Ok(Vec::new()),
    }
}

/// The one that has this path but for its extension, in whichever language.
fn lone_shader(stem: &Path) -> Option<PathBuf> {
    let extensions = FileKind::SHADERS.into_iter().flat_map(FileKind::extensions);
    extensions.map(|extension| sources::locate(&stem.with_added_extension(extension))).find(|shader| shader.exists())
}
