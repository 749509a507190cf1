//! The teacher's notes in a lesson, which leave by no route.

use std::io::Cursor;

use serde_json::json;
use sward::class::join;
use sward::course::lesson::{Direction, Lesson};
use sward::course::notes::without_notes;
use sward::sources::SourceFile;

use super::served::{Client, MAIN, SHADER, Served, course};
use crate::support::wait_until;

const ENGLISH: &str = "course/shaders/paint/lesson.en.md";
const KOREAN: &str = "course/shaders/paint/lesson.ko.md";

/// Each with what is left of it.
const NOTES: [(&str, &str); 25] = [
    ("<!-- SECRET -->\n", "\n"),
    ("a <!--SECRET--> b\n", "a b\n"),
    ("<!-- SECRET --> a<!-- SECRET -->\r\n", "a\r\n"),
    ("a <!-- SECRET\n\nSECRET\n## SECRET\n@preset(SECRET)\n--> b\n", "a b\n"),
    ("a <!-- SECRET\n```\nSECRET\n``` --> b <!-- SECRET -->\n", "a b \n"),
    ("<!-- SECRET -> -- > SECRET --->\n", "\n"),
    ("<!-- SECRET <!-- SECRET --> SECRET -->\n", "\n"),
    ("    <!-- SECRET -->\n", "    \n"),
    ("> - a <!-- SECRET\n>   SECRET -->\n", "> - a \n"),
    ("| a<!-- SECRET | SECRET --> |\n|---|\n", "| a |\n|---|\n"),
    ("### a<!-- SECRET -->\n", "### a\n"),
    ("[a](https://example.org '<!-- SECRET -->') ![<!-- SECRET -->](b)\n", "[a](https://example.org '') ![](b)\n"),
    ("<div>\n<!-- SECRET -->\n</div>\n", "<div>\n\n</div>\n"),
    ("`a`<!-- SECRET -->`b`\n", "`a``b`\n"),
    ("`a\nb` <!-- SECRET --> `c`\n", "`a\nb` `c`\n"),
    ("a ` <!-- SECRET -->\nb ` c\n", "a ` \nb ` c\n"),
    ("a `b <!-- SECRET `SECRET` -->\n", "a `b \n"),
    ("\\\\<!-- SECRET -->\n", "\\\\\n"),
    ("<!— SECRET —><!– SECRET –>＜！－－ SECRET －－＞\n", "\n"),
    ("[//]: # (SECRET)\n[//]: # \"SECRET\"\n", "\n\n"),
    ("[SECRET]: #\na\n", "\na\n"),
    ("[comment]: <> (SECRET\nSECRET)\na\n", "\na\n"),
    ("[x]: #\r\n  (SECRET)\r\na\n", "\r\na\n"),
    ("- [comment]: SECRET\n", "- \n"),
    ("<!---->a<!-->\n", "a\n"),
];

#[test]
fn every_way_to_write_a_note_is_cut_and_code_is_not() {
    let unfinished = [
        ("a <!-- SECRET\n\n## SECRET\n", "a "),
        ("<!-- SECRET <!-- SECRET --> a\n", "a\n"),
        ("```\na\n<!-- SECRET -->\n", "```\na\n\n"),
        ("```\n<!-- SECRET -->\n```wgsl\na\n```\n", "```\n\n```wgsl\na\n```\n"),
        ("```\n<!-- SECRET -->\n## a\n```\n", "```\n\n## a\n```\n"),
    ];
    for (written, left) in NOTES.into_iter().chain(unfinished) {
        assert_eq!(without_notes(written), left, "{written:?}");
    }
    for kept in ["`<!-- a -->` ``<!--``", "- ```html\n  <!-- a -->\n  ```\n", "\\<!-- a --> i --> 0", "[a]: #top\n"] {
        assert_eq!(without_notes(kept), kept);
    }
}

#[test]
fn no_mix_of_notes_leaves_one_behind() {
    let mut random = fastrand::Rng::with_seed(7);
    let prose = ["## 풀\n", "a `b` c\n", "```wgsl\nlet a = 1;\n```\n", "@time(1)\n", "`<!--`\n"];
    let pieces: Vec<_> = NOTES.iter().map(|(written, _)| *written).chain(prose).collect();
    for _ in 0..2000 {
        let lesson: Vec<_> = (0..random.usize(1..6)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let left = without_notes(&lesson.join("\n"));
        assert!(!left.contains("SECRET"), "{lesson:?}: {left:?}");
    }
}

#[test]
fn a_note_makes_no_step_and_gives_no_direction() {
    let text =
        "<!-- a -->\n# Title <!-- b -->\n## One\n<!-- c\n## Two\n@time(2) --> @time(1) <!-- d --> @timing\nText.";
    let lesson = Lesson::parse(SourceFile::new("a.en.md", text));
    let [step] = &lesson.steps[..] else { panic!("{:?}", lesson.steps) };
    assert_eq!([&lesson.title, &step.title, &step.text], ["Title", "One", "Text.\n"]);
    assert_eq!(step.directions().cloned().collect::<Vec<_>>(), [Direction::Time(1.0), Direction::Timing]);
}

#[test]
fn problems_keep_their_places_after_a_note() {
    let sandbox = course();
    sandbox.write(ENGLISH, "## One\n<!-- a\n풀 --> @fields(red) <!-- b --> @fields(nope)\n\n<!-- c\n");
    let errors = sandbox.fail(&["check", "course"]);
    assert!(errors.contains("lesson.en.md:3:31: error") && errors.contains("`nope`"), "{errors}");
    assert!(errors.contains("lesson.en.md:5:1: error: this note is never closed"), "{errors}");
}

#[test]
fn notes_reach_no_student_by_any_route() {
    let sandbox = course();
    let notes = NOTES.map(|(written, _)| written).join("\n");
    let head = "# Paint <!-- SECRET -->\n## Red <!-- SECRET -->\n@fields(nope) @oops <!-- SECRET -->\nShown.";
    let spoken = "@teacher SECRET\n\n$SECRET$ ![SECRET](SECRET.svg)";
    let lesson = format!("{head}\n\n{notes}\n@exercise\n\n{notes}\n{spoken}\n@solution\n\n{notes}\n<!-- SECRET");
    sandbox.write(ENGLISH, &lesson);
    sandbox.write(KOREAN, format!("\u{feff}{lesson}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let served = Served::of(sandbox, &[]);
    served.put("step", json!({"index": 0}));
    let check = |what: &str, has_arrived: fn(&str) -> bool| {
        let get = |path| served.with_code(served.student_code(), "GET", path, "").1;
        wait_until(what, || has_arrived(&String::from_utf8_lossy(&get("/api/state"))));
        let folder = served.sandbox.path(what);
        zip::ZipArchive::new(Cursor::new(get("/api/scene.zip"))).unwrap().extract(&folder).unwrap();
        join(&served.student, &folder.join("joined")).unwrap();
        let copies = ["paint", "joined"].map(|copy| folder.join(copy).join("shaders/paint"));
        let files = copies.iter().flat_map(|copy| ["en", "ko"].map(|code| copy.join(format!("lesson.{code}.md"))));
        let mut told: Vec<_> = files.filter_map(|file| std::fs::read_to_string(file).ok()).collect();
        assert!(told.len() >= 2, "{what}");
        told.push(String::from_utf8(get("/api/state")).unwrap());
        told.push(Client::join(&served.student).next("/state").to_string());
        told.iter().for_each(|told| assert!(told.contains("Shown.") && !told.contains("SECRET"), "{what}: {told}"));
    };
    check("a wrong direction", |state| state.contains("@oops") && state.contains("lesson.ko.md"));
    served.sandbox.write(KOREAN, encoding_rs::EUC_KR.encode("## A\n<!-- SECRET 정답 -->").0);
    check("another encoding", |state| state.contains("UTF-8"));
    served.sandbox.write(MAIN, format!("#include \"lesson.en.md\"\n{SHADER}"));
    check("an include", |state| state.contains("\"severity\":\"error\""));
}
