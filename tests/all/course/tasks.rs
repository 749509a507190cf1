//! The course's tasks, judged as a student's answers are.
//!
//! `tests/answers/SCENE/FUNCTION.wgsl` holds a task's answers, each after a line `// right: …` or `// wrong: …`.

use std::sync::Mutex;
use std::time::Duration;

use sward::sources::Reader;
use sward::task::checker::{Reference, wait};
use sward::task::{Task, Verdict};

use super::{repository, scenes};
use crate::support::gpu;

/// Only a hang reaches it.
const PATIENCE: Duration = Duration::from_secs(600);

struct Answer {
    label: String,
    is_right: bool,
    code: String,
}

fn answers(task: &Task) -> Vec<Answer> {
    let path = repository("tests/answers").join(format!("{}.wgsl", task.id));
    let text = std::fs::read_to_string(path).unwrap_or_else(|error| panic!("the answers to {}: {error}", task.id));
    let mut all = Vec::<Answer>::new();
    for line in text.lines() {
        match line.strip_prefix("// ").filter(|label| label.starts_with("right:") || label.starts_with("wrong:")) {
            Some(label) => all.push(Answer { label: label.into(), is_right: label.starts_with('r'), code: "".into() }),
            None => all.last_mut().unwrap().code.extend([line, "\n"]),
        }
    }
    assert!(all.iter().any(|answer| answer.is_right) && all.iter().any(|answer| !answer.is_right), "{}", task.id);
    let solution = task.solution(&mut Reader::default()).unwrap();
    all.push(Answer { label: "the solution".into(), is_right: true, code: solution });
    all.push(Answer { label: "the starter".into(), is_right: false, code: task.starter.to_string() });
    all
}

/// What is wrong must still build and draw, or it would fail for that alone.
fn misjudged(task: &Task) -> Vec<String> {
    let drawn = wait(Reference::draw(gpu().clone(), task.clone()), PATIENCE).unwrap();
    let reference = drawn.unwrap_or_else(|problem| panic!("{}: {problem}", task.id));
    let misjudged = answers(task).into_iter().filter_map(|Answer { label, is_right, code }| {
        let said = match wait(reference.clone().judge(code.into()), PATIENCE).unwrap() {
            Verdict::Passed => (!is_right).then(|| "passes".to_owned()),
            Verdict::Differs(trial) => is_right.then(|| format!("differs at {} s", trial.time)),
            Verdict::Error(problem) | Verdict::Unjudged(problem) => Some(problem.to_string()),
        };
        Some(format!("{}, {label}: {}", task.id, said?))
    });
    misjudged.collect()
}

#[test]
fn right_answers_pass_and_starters_and_wrong_answers_fail() {
    let tasks = Task::all(&mut Reader::default(), &scenes());
    assert!(tasks.len() >= 24, "only {} tasks", tasks.len());
    let waiting = Mutex::new(tasks.iter());
    let work = || std::iter::from_fn(|| waiting.lock().unwrap().next()).flat_map(misjudged).collect::<Vec<_>>();
    // One compiles while the other draws.
    let failures = std::thread::scope(|scope| [scope.spawn(work), scope.spawn(work)].map(|one| one.join().unwrap()));
    assert!(failures.iter().all(Vec::is_empty), "{:#?}", failures.concat());
}
