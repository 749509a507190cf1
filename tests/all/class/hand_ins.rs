//! Hand-ins, from the socket to the folder.

use serde_json::{Value, json};
use sward::task::Submission;

use super::served::{Client, Served};
use crate::support::wait_until;

pub const FOLDER: &str = ".state/hand-ins/course";

pub fn work(student: &str, name: &str, green: f64) -> Value {
    let settings = json!({"values": {"params.green": [green], "params.gone": [1]}});
    json!({"version": 1, "student": student, "name": name, "scene": "paint", "settings": settings})
}

/// On a socket of its own. Returns the answer.
pub fn hand_in(link: &str, work: Value) -> Value {
    Client::join(link).ask(json!({"wall": {"hand_in": work}}), "/wall")
}

/// Waits until it is done. Returns its problem, or null.
pub fn order(served: &Served, order: Value) -> Value {
    Client::join(&served.teacher).ask(json!({"orders": [order]}), "/done")
}

pub fn listed(served: &Served, key: &str) -> Vec<Value> {
    served.state()["desk"]["hand_ins"].as_array().unwrap().iter().map(|hand_in| hand_in[key].clone()).collect()
}

fn on_disk(served: &Served) -> Vec<Submission> {
    let files = served.sandbox.path(FOLDER).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = files.filter(|file| !file.file_name().unwrap().to_string_lossy().starts_with('.'));
    files.map(|file| Submission::read(&file).unwrap()).collect()
}

#[test]
fn a_hand_in_belongs_to_its_student_and_name_and_outlasts_the_server() {
    let mut served = Served::start(&[]);
    for (student, name, green) in [("a", "하늘", 0.1), ("a", "바다", 0.2), ("b", "하늘", 0.3), ("a", " 하늘 ", 0.4)]
    {
        assert_eq!(hand_in(&served.student, work(student, name, green)), "handed_in");
    }
    served.stop();
    let mut greens: Vec<_> = on_disk(&served).iter().map(|work| work.settings.values["params.green"][0]).collect();
    greens.sort_by(f64::total_cmp);
    assert_eq!(greens, [0.2, 0.3, 0.4]);

    served.sandbox.write(&format!("{FOLDER}/damaged.json"), "{");
    served.run(&["--new-links"]);
    assert_eq!(listed(&served, "name").len(), 3);
    assert_eq!(hand_in(&served.student, work("a", "바다", 0.5)), "handed_in");
    assert_eq!(listed(&served, "name").len(), 3);

    let marks = served.sandbox.path("marks.csv");
    std::fs::remove_file(served.sandbox.path(&format!("{FOLDER}/damaged.json"))).unwrap();
    let lesson = "## Write\n@task(paint)\n@exercise\n```wgsl\n@fragment fn paint() -> @location(0) vec4f { return vec4f(); }\n```\n";
    served.sandbox.write("course/shaders/paint/lesson.en.md", lesson);
    served.sandbox.succeed(&["grade", "course", FOLDER, "--out", marks.to_str().unwrap()]);
    let marks = served.sandbox.read("marks.csv");
    assert_eq!((marks.matches("하늘").count() >= 2, marks.lines().count()), (true, 4), "{marks}");
}

#[test]
fn names_stay_whole_and_stay_inside_the_folder() {
    let served = Served::start(&[]);
    let whole =
        ["O’Brien", "प्रिया शर्मा", "สมศักดิ์", "علی\u{200c}رضا", "J. R. (Bob) Smith-Jones", "../../CON.x", "<b>:*?"];
    let cleaned = [("\u{1111}\u{116e}\u{11af}\u{202e}\n\0잎", "풀 잎"), (&"𠀀".repeat(99), &"𠀀".repeat(60))];
    for (given, shown) in whole.into_iter().map(|name| (name, name)).chain(cleaned) {
        assert_eq!(hand_in(&served.student, work("a", given, 0.4)), "handed_in", "{given}");
        assert_eq!(listed(&served, "name"), [shown]);
        assert_eq!(order(&served, json!({"keep": listed(&served, "id")[0]})), Value::Null, "{given}");
    }
    assert_eq!(on_disk(&served).len(), 9);
    wait_until("the presets are listed", || served.state()["presets"].as_array().unwrap().len() == 10);
    served.put("preset", json!({"name": "from O’Brien"}));
    assert_eq!(served.colour(), [255, 102, 0]);
    assert!(hand_in(&served.student, work("a", " \u{200d} ", 0.4))["not_handed_in"].is_string());
    assert!(hand_in(&served.student, work("../a", "b", 0.4))["not_handed_in"].is_string());
}

#[test]
fn nothing_is_confirmed_that_is_not_on_disk() {
    let served = Served::start(&[]);
    served.sandbox.write(FOLDER, "a file in the folder's place");
    let refusal = hand_in(&served.student, work("a", "하늘", 0.1));
    assert_eq!(refusal, json!({"not_handed_in": "the teacher's computer cannot save it"}));
    assert!(listed(&served, "id").is_empty());
    let errors = served.sandbox.fail(&["serve", "course", "--port", "0", "--hand-ins", FOLDER]);
    assert!(errors.contains("cannot keep hand-ins here"), "{errors}");
}

#[test]
fn dismissing_keeps_the_file_and_can_be_undone_after_a_restart() {
    let mut served = Served::start(&[]);
    ["a", "b"].into_iter().for_each(|student| _ = hand_in(&served.student, work(student, student, 0.1)));
    let id = listed(&served, "id")[0].clone();
    for _ in 0..2 {
        assert_eq!(order(&served, json!({"dismiss": id})), Value::Null);
    }
    served.run(&[]);
    assert_eq!(hand_in(&served.student, work("a", "a", 0.1)), "handed_in");
    assert_eq!((listed(&served, "name"), on_disk(&served).len()), (vec![json!("b")], 2));
    order(&served, json!({"restore": id}));
    assert_eq!(listed(&served, "name").len(), 2);

    order(&served, json!({"dismiss": id}));
    hand_in(&served.student, work("a", "a", 0.2));
    assert_eq!(listed(&served, "name"), ["b", "a"], "new work is listed again");
}
