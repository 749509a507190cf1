//! The shipped course: its pictures, its files, and how its grass behaves.

mod behaviour;
mod reference;
mod tasks;

use std::path::{Path, PathBuf};

use image::RgbImage;
use sward::course::lesson::{Direction, Language, Lesson, Step};
use sward::course::{Course, SceneRef};
use sward::params::Camera;
use sward::shader::translate::{Target, translate};
use sward::sources::Reader;

use crate::support::{Rig, Sandbox};

/// Enough to fill a small picture, and few enough for a software adapter.
const MOST_INSTANCES: [(&str, f64); 2] = [("blade_count", 2000.0), ("plant_count", 100.0)];

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn course() -> Course {
    Course::at(&repository("")).unwrap()
}

fn scenes() -> Vec<SceneRef> {
    let scenes = course().scenes(&mut Reader::default());
    assert!(scenes.len() >= 7, "the course has lost scenes");
    scenes
}

fn lesson(scene: &SceneRef, language: Language) -> Lesson {
    let lesson = Lesson::read(&mut Reader::default(), scene, language).unwrap();
    lesson.unwrap_or_else(|| panic!("{} has no lesson in {language:?}", scene.name))
}

fn draw_small(rig: &mut Rig, camera: Option<Camera>) -> RgbImage {
    for (name, most) in MOST_INSTANCES {
        let fields = &rig.program.scene.fields;
        if let Ok(node) = fields.find(name) {
            let count = fields.all[node.fields.start].value(&rig.values)[0];
            rig.set(name, &[count.min(most)]);
        }
    }
    rig.size = [64, 36];
    rig.camera = camera;
    rig.draw(0.2)
}

#[test]
fn the_course_passes_its_check_without_a_warning() {
    let output = Sandbox::with(&[]).run(&["check", "--no-gpu", repository("").to_str().unwrap()]);
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && !said.contains("warning:"), "{said}");

    let names: Vec<_> = scenes().into_iter().map(|scene| scene.name).collect();
    assert_eq!(course().order(&mut Reader::default()).unwrap(), names, "course.ron lists every scene");
}

#[test]
fn every_preset_of_every_scene_draws_a_picture() {
    let reader = &mut Reader::default();
    for scene in scenes() {
        let mut rig = Rig::new(&scene.shader);
        let mut pictures = vec![("the defaults".to_owned(), draw_small(&mut rig, None))];
        for (name, _) in scene.presets.list(reader) {
            let preset = scene.presets.open(reader, &name).unwrap();
            assert!(preset.note().is_some(), "{}/{name} has no note", scene.name);
            let settings = preset.resolve_strictly(&rig.program.scene).unwrap();
            rig.values = settings.values;
            rig.restart();
            pictures.push((name, draw_small(&mut rig, settings.camera)));
        }
        assert!(pictures.len() > 2, "{} has too few presets", scene.name);
        for (name, picture) in pictures {
            let colours: std::collections::HashSet<_> = picture.pixels().collect();
            assert!(colours.len() > 16, "{} is nearly blank with {name}", scene.name);
        }
    }
}

#[test]
fn every_shader_translates_to_hlsl_and_msl() {
    for scene in scenes() {
        let shader = scene.load().unwrap().shader;
        for (index, entry) in shader.module.entry_points.iter().enumerate() {
            for target in [Target::Hlsl, Target::Msl] {
                let text = translate(&shader, index, target, |_| None).unwrap_or_else(|problem| panic!("{problem}"));
                assert!(text.contains(&entry.name), "{}: {} in {target:?}", scene.name, entry.name);
            }
        }
    }
}

fn without_comments(code: &str) -> String {
    code.lines().flat_map(|line| line.split("//").next()).collect()
}

#[test]
fn both_languages_give_the_same_lesson() {
    for scene in scenes() {
        let [english, korean] = Language::ALL.map(|language| {
            let outline = |step: &Step| {
                let parts = [&step.exercise, &step.solution, &step.teacher].map(String::is_empty);
                let task = step.task.as_ref().map(|task| (task.functions.clone(), without_comments(&task.starter)));
                (step.directions().cloned().collect::<Vec<_>>(), parts, step.hints.len(), step.is_short, task)
            };
            lesson(&scene, language).steps.iter().map(outline).collect::<Vec<_>>()
        });
        assert_eq!(english, korean, "{}", scene.name);
    }
}

#[test]
fn a_task_has_hints_and_an_explanation_and_no_step_gives_it_away() {
    for scene in scenes() {
        let mut shown = Vec::new();
        for step in lesson(&scene, Language::English).steps {
            shown.extend(step.directions().filter_map(|direction| match direction {
                Direction::Code(name) => name.split('.').next().map(str::to_owned),
                _ => None,
            }));
            let Some(task) = &step.task else { continue };
            assert!(step.hints.len() >= 2 && !step.solution.is_empty(), "{}: {}", scene.name, step.title);
            assert!(task.functions.iter().all(|name| !shown.contains(name)), "{}: {}", scene.name, step.title);
        }
    }
}

/// By the allowance in `docs/course.md`.
#[test]
fn each_short_path_fits_half_a_class() {
    for scene in scenes() {
        let steps = lesson(&scene, Language::English).steps;
        let short = steps.iter().filter(|step| step.is_short);
        let minutes: usize = short.map(|step| if step.task.is_some() { 6 } else { 2 }).sum();
        assert!(steps[0].is_short && (10..=37).contains(&minutes), "{}: {minutes} minutes", scene.name);
    }
}

#[test]
fn the_tables_in_the_docs_name_real_steps() {
    let page = std::fs::read_to_string(repository("docs/course.md")).unwrap();
    let rows = page.lines().map(|line| line.split('|').map(|cell| cell.trim().trim_matches('`')).collect::<Vec<_>>());
    let mut checked = 0;
    for row in rows {
        let [_, _, _, scene, preset, title, _] = row[..] else { continue };
        if scene != "Scene" && scene != "---" {
            let lesson = lesson(&course().scene(scene), Language::English);
            let step = lesson.steps.iter().find(|step| step.title == title);
            let applied =
                step.unwrap_or_else(|| panic!("{scene} has no step {title:?}")).directions().find_map(|direction| {
                    match direction {
                        Direction::Preset(name) => Some(name.as_str()),
                        _ => None,
                    }
                });
            assert_eq!(applied.unwrap_or("-"), preset, "{scene}: {title}");
            checked += 1;
        }
    }
    assert!(checked > 50, "only {checked} rows were read");
}
