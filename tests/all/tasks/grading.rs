//! Hand-ins, and `sward grade`.

use serde_json::json;
use sward::playground::Command;
use sward::task::{Student, Submission};

use super::course::{RIGHT_DISC, SHAPES, WRONG_DISC, answer, at_step, course, place};

#[test]
fn a_submission_holds_the_work_and_builds_what_the_student_saw() {
    let sandbox = course();
    let (mut runtime, state) = (at_step(&sandbox, 1), sandbox.path(".state"));
    let mut student = Student::load(Some(&state));
    student.rename(" \u{1111}\u{116e}\u{11af}\n잎\u{202e}", Some(&state)).unwrap();
    assert_eq!((&*student.name, &Student::load(Some(&state))), ("풀 잎", &student));
    assert_ne!(student.id, Student::load(None).id);

    let edited = SHAPES.replace("0.75", "0.625");
    runtime.apply(Command::Overlay(sandbox.path("course/shaders/lib/shapes.wgsl"), Some(edited.into()))).unwrap();
    runtime.apply(Command::Set("warmth".into(), vec![0.25])).unwrap();
    answer(&mut runtime, WRONG_DISC);
    let submission = Submission::parse(&Submission::of(&runtime, &student).to_json()).unwrap();
    assert_eq!((&*submission.scene, submission.step, submission.time), ("flat", Some(1), 1.0));
    assert_eq!(submission.settings.values["params.warmth"], [0.25]);
    assert_eq!(Vec::from_iter(submission.files.keys()), ["shaders/lib/shapes.wgsl"]);
    let text = submission.load(runtime.place()).unwrap().shader.source.text;
    assert!(text.contains(WRONG_DISC) && text.contains("0.625") && !text.contains("length(at) < radius"));
}

#[test]
fn a_submission_reads_nothing_outside_itself_and_the_course() {
    let sandbox = course();
    sandbox.write("private.wgsl", "not for the class");
    sandbox.write("course/marks.wgsl", "not for the class");
    let absolute = sandbox.path("private.wgsl").display().to_string();
    let load = |file: &str, text: &str| {
        let files = [(file.to_owned(), text.into())].into();
        Submission { files, ..Submission::default() }.load(&place(&sandbox, "flat"))
    };
    for path in ["../../../private.wgsl", "../../marks.wgsl", &absolute, "lesson.en.md"] {
        let problem = load("shaders/flat/main.wgsl", &format!("#include \"{path}\"")).unwrap_err();
        assert!(problem.message.contains("not one of the course's"), "{problem}");
    }
    let manifest = r#"(resources: { "a": Image(file: "../../../private.png") })"#;
    let problem = load("shaders/flat/scene.ron", manifest).unwrap_err();
    assert!(problem.message.contains("not one of the course's"), "{problem}");
    // A name that does not lead plainly into the course hides nothing.
    load("shaders/../shaders/flat/main.wgsl", "broken").unwrap();
}

#[test]
fn marks_have_a_row_for_each_student_and_one_bad_file_costs_only_its_own() {
    let sandbox = course();
    let hand_in = |name: &str, id: &str, answer: &str| {
        json!({ "version": 1, "name": name, "student": id, "answers": { "flat/disc": answer, "gone/f": "" } })
            .to_string()
    };
    let endless = "fn disc(p: vec2f, r: f32) -> f32 { var x = r; while x > 0.0 { x += 1.0; } return x; }";
    sandbox.write("in/a.json", format!("\u{feff}{}", hand_in("\u{1111}\u{116e}\u{11af}잎", "a", RIGHT_DISC)));
    sandbox.write("in/later/a.JSON", hand_in("풀잎", "a", WRONG_DISC));
    sandbox.write("in/b.json", hand_in("=1+1;@\"x\"", "b", WRONG_DISC));
    sandbox.write("in/c.json", hand_in("loop", "c", endless));
    sandbox.write("in/f.json", hand_in("slip", "f", "fn disc(p: vec2f, r: f32) -> f32 { return r }"));
    sandbox.write("in/+d.json", "{ cut off");
    sandbox.write("in/e.json", r#"{ "version": 2 }"#);
    sandbox.write("in/.index.json", "");
    sandbox.succeed(&["grade", "course", "in", "--out", "marks.csv"]);
    let marks = sandbox.read("marks.csv");
    let rows: Vec<_> = marks.strip_prefix('\u{feff}').unwrap().split_terminator("\r\n").collect();
    let expected = [
        r#""name","student","passed","flat/disc","flat/sky","flat/diamond","heat/warm","problems""#,
        r#""'=1+1；@""x""","b",0,0,,,,"""#,
        r#""loop","c",0,0,,,,"flat/disc: "#,
        r#""slip","f",0,0,,,,"flat/disc: expected `；`"#,
        r#""풀잎","a",1,1,,,,"""#,
        r#""'+d.json","",0,,,,,"this is not a hand-in"#,
        r#""e.json","",0,,,,,"this hand-in has format version 2"#,
    ];
    assert!(
        rows.len() == expected.len() && rows.iter().zip(expected).all(|(row, start)| row.starts_with(start)),
        "{marks}"
    );
    assert!(sandbox.fail(&["grade", "course", "nowhere", "--out", "marks.csv"]).contains("no such folder"));
    assert_eq!(sandbox.read("marks.csv"), marks);
}
