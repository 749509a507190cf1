//! What a teacher has at the front of the room: notes, the pen and the pointer, and panes that fit a projector.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use sward::course::lesson::{Lesson, Step};
use sward::course::notes::{without_notes, without_parts};
use sward::playground::{Annotate, Annotations, Command, Ink, Stroke};
use sward::site;
use sward::sources::SourceFile;

use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::support::{Sandbox, flat};

/// Each with what is left of it.
const NOTES: [(&str, &str); 17] = [
    ("a\n@teacher\nSECRET\n\nSECRET\n## b\n", "a\n## b\n"),
    ("@teacher SECRET\r\n### SECRET\r\n@exercise a\r\nb\r\n", "@exercise a\nb\r\n"),
    (
        "@time(1) @teacher @timing SECRET\n@layout SECRET\n@kim SECRET\n@hint\na\n",
        "@time(1) @timing\n@layout\n@hint\na\n",
    ),
    ("@teacher\n```\n## SECRET\n@exercise\n```\nSECRET\n@solution\na\n", "@solution\na\n"),
    ("@teacher\nSECRET\n@exercise @teacher SECRET\n## a\n", "@exercise\n## a\n"),
    ("@teacher\n@exercise(SECRET)\nSECRET\n## a\n", "## a\n"),
    ("  @teacher SECRET\n## a\n", "## a\n"),
    ("@Teacher: SECRET\n## a\n", "## a\n"),
    ("@teachers SECRET\n## a\n", "## a\n"),
    ("@teacher메모 SECRET\n## a\n", "## a\n"),
    ("@teahcer\nSECRET\n## a\n", "## a\n"),
    ("> @teacher SECRET\n> SECRET\n## a\n", "## a\n"),
    ("- @teacher SECRET\n## a\n", "## a\n"),
    ("＠teacher SECRET\n## a\n", "## a\n"),
    ("@teacher(SECRET)\nSECRET\n## a\n", "## a\n"),
    ("@teacher\n# SECRET\n<!--\n## SECRET\n-->SECRET\n## a\n", "## a\n"),
    ("```\n@teacher\n```\n`@teacher` a @teacher\n## a\n", "```\n@teacher\n```\n`@teacher` a @teacher\n## a\n"),
];

#[test]
fn a_note_is_cut_however_it_is_written() {
    let unfinished = [("```\na\n@teacher\nSECRET\n## b\n", "```\na\n## b\n"), ("@teacher\n```\n## SECRET", "")];
    for (written, left) in NOTES.into_iter().chain(unfinished) {
        assert_eq!(without_notes(written), left, "{written:?}");
        assert_eq!(site::for_others("a.en.MD".as_ref(), written.as_bytes()).unwrap(), left.as_bytes());
    }
    let both = without_parts("@solution a\n@time(1)\n@teacher b\n@hint c\n", &["teacher", "solution"]);
    assert_eq!(both, "@time(1)\n@hint c\n");
}

#[test]
fn students_get_the_same_steps_less_the_notes() {
    let mut random = fastrand::Rng::with_seed(13);
    let prose = ["## 풀\n", "a\n", "@time(2)\n", "@exercise\n", "@teacher SECRET\n## c\n"];
    let pieces: Vec<_> = NOTES.iter().map(|(written, _)| *written).chain(prose).collect();
    let seen = |text: &str| {
        let lesson = Lesson::parse(SourceFile::new("a.en.md", text));
        let shown = |step: &Step| {
            let texts = [&step.title, &step.text, &step.exercise, &step.solution].into_iter().chain(&step.hints);
            let words: Vec<_> = texts.map(|text| text.split_whitespace().collect::<Vec<_>>()).collect();
            format!("{words:?} {:?}", step.directions().collect::<Vec<_>>())
        };
        format!("{} {:?}", lesson.title, lesson.steps.iter().map(shown).collect::<Vec<_>>())
    };
    for _ in 0..3000 {
        let lesson: String = (0..random.usize(1..6)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let left = without_notes(&lesson);
        assert!(!left.contains("SECRET"), "{lesson:?}: {left:?}");
        assert_eq!(seen(&lesson), seen(&left), "{lesson:?}");
    }
}

fn lesson() -> (Sandbox, Harness<'static, HeadlessUi>) {
    let lesson = "## One\nShown.\n@teacher\nAsk first.\n## Two\nMore.";
    let sandbox = Sandbox::with(&[("a.wgsl", &(flat([0; 3]) + &"//\n".repeat(200))), ("a.en.md", lesson)]);
    let mut harness = headless_ui(sandbox.playground("a.wgsl"));
    press(&mut harness, Key::PageDown);
    (sandbox, harness)
}

fn press(harness: &mut Harness<HeadlessUi>, key: Key) {
    harness.key_press(key);
    settle(harness);
}

/// In points.
fn picture(harness: &Harness<HeadlessUi>) -> Rect {
    harness.state().workbench.area() / harness.ctx.pixels_per_point()
}

#[test]
fn a_note_is_open_on_the_remote_folded_in_the_window_and_gone_from_the_projector() {
    let (_sandbox, mut harness) = lesson();
    let shown = |harness: &Harness<HeadlessUi>| {
        ["Note for the teacher", "Ask first."].map(|label| harness.query_by_label(label).is_some())
    };
    assert_eq!(shown(&harness), [true, false]);
    harness.get_by_label("Note for the teacher").click();
    until(&mut harness, "it unfolds", |harness| shown(harness) == [true, true]);
    press(&mut harness, Key::P);
    assert_eq!(shown(&harness), [false, false]);
    for (is_remote, key) in [(false, Key::P), (true, Key::F6)] {
        harness.state_mut().workbench.is_remote = is_remote;
        [key, Key::PageDown, Key::PageUp].into_iter().for_each(|key| press(&mut harness, key));
        assert_eq!(shown(&harness), [true, is_remote]);
    }
}

fn drag(harness: &mut Harness<HeadlessUi>, from: Pos2, by: Vec2) {
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let moves = (1..=4).map(|step| Event::PointerMoved(from + by * step as f32 / 4.0));
    // A finger arrives with its press, and a slow frame gets several moves.
    for events in [vec![Event::PointerMoved(from), button(from, true)], moves.collect(), vec![button(from + by, false)]]
    {
        harness.input_mut().events.extend(events);
        harness.step();
    }
    settle(harness);
}

#[test]
fn the_pen_and_the_pointer_leave_the_shader_s_pointer_alone() {
    let (_sandbox, mut harness) = lesson();
    let harness = &mut harness;
    let marks = |harness: &Harness<HeadlessUi>| harness.state().playground.annotations().clone();
    let (picture, resting) = (picture(harness), harness.state().playground.pointer());
    press(harness, Key::W);
    drag(harness, picture.center(), Vec2::splat(picture.height() / 4.0));
    harness.get_by_label("Yellow pen").click();
    settle(harness);
    drag(harness, picture.center(), vec2(0.0, picture.height()));
    let [red, yellow] = &marks(harness).strokes[..] else { panic!("{:?}", marks(harness)) };
    assert!(red.points.len() == 5 && red.points[4].iter().all(|part| part.abs_diff(500) < 6), "{red:?}");
    assert_eq!((red.ink, yellow.ink, yellow.points.last()), (Ink::Red, Ink::Yellow, Some(&[0, 1000])));

    harness.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    press(harness, Key::Q);
    drag(harness, picture.left_center() + vec2(20.0, 0.0), vec2(picture.width() / 2.0 - 20.0, 0.0));
    assert_eq!(marks(harness).strokes.len(), 1);
    assert!(marks(harness).pointer.unwrap().iter().all(|part| part.abs() < 6));
    assert_eq!(harness.state().playground.pointer(), resting);

    press(harness, Key::Escape);
    assert!(marks(harness).pointer.is_none() && harness.state().playground.pointer().over);
    press(harness, Key::PageDown);
    assert_eq!(marks(harness), Annotations::default());
}

#[test]
fn on_a_phone_the_pen_is_in_the_menu() {
    let (_sandbox, mut harness) = lesson();
    harness.set_size(vec2(360.0, 680.0));
    settle(&mut harness);
    harness.get_by_label("More").click();
    settle(&mut harness);
    harness.get_by_label_contains("Pen").click();
    settle(&mut harness);
    let picture = picture(&harness);
    drag(&mut harness, picture.center(), vec2(40.0, 40.0));
    assert_eq!(harness.state().playground.annotations().strokes.len(), 1);
    assert!(picture.contains_rect(harness.get_by_label("Put the pen down").rect()));
    harness.get_by_label("Erase the pen's strokes").click();
    settle(&mut harness);
    assert!(harness.state().playground.annotations().strokes.is_empty());
}

#[test]
fn the_oldest_marks_give_way() {
    let sandbox = Sandbox::with(&[("a.wgsl", &flat([0; 3]))]);
    let mut playground = sandbox.playground("a.wgsl");
    for (strokes, points, left) in [(500, 1, [100, 100]), (3, 1500, [3, 2000])] {
        let strokes = vec![Stroke { ink: Ink::White, points: vec![[1, 1]; points] }; strokes];
        for change in [Annotate::Replace(Annotations { strokes, pointer: None }), Annotate::Begin(Ink::Red, [2, 2])] {
            playground.apply(Command::Annotate(change)).unwrap();
        }
        let strokes = &playground.annotations().strokes;
        assert_eq!([strokes.len(), strokes.iter().map(|stroke| stroke.points.len()).sum()], left);
        assert_eq!(strokes.last().unwrap().points, [[2, 2]]);
    }
}

#[test]
fn a_projector_has_room_for_code_beside_the_picture() {
    let (_sandbox, mut harness) = lesson();
    press(&mut harness, Key::P);
    harness.set_size(vec2(1280.0, 720.0) / 1.4);
    press(&mut harness, Key::E);
    for key in [Key::F6, Key::F] {
        press(&mut harness, key);
        let text = harness.get_by_role(egui::Role::MultilineTextInput).rect();
        // A column is 7.8 points wide, and a line 18 high.
        assert!(text.width() > 64.0 * 7.8 && text.height() > 14.0 * 18.0, "{text}");
        assert!(picture(&harness).width() > 340.0 && picture(&harness).height() > 190.0, "{}", picture(&harness));
    }
}

#[test]
fn two_panes_leave_a_small_window_a_picture() {
    let (_sandbox, mut harness) = lesson();
    for size in [[520.0, 900.0], [600.0, 700.0], [667.0, 375.0], [700.0, 500.0], [768.0, 1024.0]] {
        harness.set_size(size.into());
        settle(&mut harness);
        let picture = picture(&harness);
        assert!((0.9..2.4).contains(&picture.aspect_ratio()) && picture.width() > 400.0, "{size:?}: {picture}");
        harness.get_by_label("Shown.");
    }
}

#[test]
fn a_warning_on_the_projector_does_not_quote_a_note() {
    let (sandbox, mut harness) = lesson();
    sandbox.write("a.en.md", "## One\n@teacher\nAsk first. ![](gone.svg)");
    until(&mut harness, "the warning", |harness| harness.query_by_label("Show or hide the warnings").is_some());
    settle(&mut harness);
    harness.get_by_label("Show or hide the warnings").click();
    until(&mut harness, "its line", |harness| harness.query_by_label_contains("Ask first.").is_some());
    press(&mut harness, Key::P);
    assert!(
        harness.query_by_label("a.en.md:3:12").is_some() && harness.query_by_label_contains("Ask first.").is_none()
    );
}

#[test]
fn a_toast_stands_clear_of_the_errors() {
    let (sandbox, mut harness) = lesson();
    sandbox.write("a.wgsl", "fn broken(");
    until(&mut harness, "the error", |harness| !harness.state().playground.diagnostics().is_empty());
    harness.state_mut().workbench.notify(Ok("Saved.".into()));
    settle(&mut harness);
    let error = harness.get_by_label_contains("a.wgsl:1:").rect();
    assert!(harness.get_by_label("Saved.").rect().bottom() < error.top() - 30.0);
}
