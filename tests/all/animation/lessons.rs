//! Keyframes and blends in what a lesson makes of a preset.

use sward::course::SceneRef;
use sward::export::handout;
use sward::playground::{Command, Tweaks};
use sward::site::Link;
use sward::state::Store;
use sward::task::{Varied, Verdict};

use super::{RAMP, SHADER};
use crate::support::{Sandbox, colour, drive, gpu};

fn lesson(text: &str) -> Sandbox {
    let shader = SHADER.replace("vec4f(p.level,", "vec4f(red(),") + "\nfn red() -> f32 { return p.level; }";
    let full = r#"(values: {"level": 1})"#;
    Sandbox::with(&[("a.wgsl", &shader), ("a.en.md", text), ("presets/a/ramp.ron", RAMP), ("presets/a/full.ron", full)])
}

#[test]
fn the_other_side_of_the_wipe_plays_its_own_keyframes() {
    let sandbox = lesson("## One\n@preset(full) @compare(ramp) @time(4)\n");
    let mut playground = sandbox.playground("a.wgsl");
    playground.apply(Command::LessonStep(0)).unwrap();
    drive(&mut playground, "both sides show", |now| {
        (colour(now), now.other_side().and_then(colour)) == (Some([255, 0, 0]), Some([102, 0, 0]))
    });
}

#[test]
fn a_task_is_judged_at_the_keyed_values() {
    let sandbox =
        lesson("## One\n@task(red) @preset(ramp) @time(4) @exercise\n```\nfn red() -> f32 { return 0.0; }\n```\n");
    let mut playground = sandbox.playground("a.wgsl");
    playground.apply(Command::LessonStep(0)).unwrap();
    playground.apply(Command::Answer("a/red".into(), "fn red() -> f32 { return 0.4; }".into())).unwrap();
    drive(&mut playground, "there is a verdict", |playground| playground.verdict().is_some());
    // It is right at 4 seconds, and at no other time.
    assert!(matches!(playground.verdict(), Some(Verdict::Differs(trial)) if trial.varied == Varied::View));
}

#[test]
fn a_handout_shows_keyframes_at_their_time_and_a_running_blend_at_its_end() {
    let sandbox = lesson("## One\n@preset(ramp) @time(4)\n## Two\n@preset(ramp)\n## Three\n@blend(full, 20)\n");
    handout::write(gpu(), &[SceneRef::of_file(&sandbox.path("a.wgsl"))], &sandbox.path("site")).unwrap();
    let (mut folders, mut reds) = (vec![sandbox.path("site")], Vec::new());
    while let Some(path) = folders.pop() {
        folders.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        reds.extend(image::open(&path).map(|picture| (f32::from(picture.into_rgb8()[(0, 0)][0]) / 25.5).round() as u8));
    }
    reds.sort();
    assert_eq!(reds, [3, 4, 10]);
}

#[test]
fn a_link_to_a_blend_shows_it_and_leaves_the_stored_tweaks_alone() {
    let sandbox = lesson("## One\n@preset(ramp) @blend(full, 4)\n");
    let mut playground = sandbox.playground("a.wgsl");
    playground.apply(Command::Set("count".into(), vec![3.0])).unwrap();
    let (place, mine) = (playground.place().clone(), playground.tweaks().clone());
    drop(playground);
    let mut playground = sandbox.playground("a.wgsl");
    assert_eq!(Link::parse("#step=1&time=2").follow(&mut playground, None), []);
    drive(&mut playground, "halfway", |playground| colour(playground) == Some([153, 0, 0]));
    drop(playground);
    assert_eq!(Store::<Tweaks>::new(Some(&sandbox.path(".state"))).load(&place), mine);
}
