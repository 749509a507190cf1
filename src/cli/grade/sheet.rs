//! Marks as CSV that a spreadsheet opens as it is meant.

use unicode_normalization::UnicodeNormalization;

use crate::task::{Student, Task};

pub struct Row {
    pub student: Student,
    /// For each task, whether it is passed; none without an answer that could be judged.
    pub marks: Vec<Option<bool>>,
    pub problems: Vec<String>,
}

pub fn write(tasks: &[Task], rows: &[Row]) -> String {
    let ids = tasks.iter().map(|task| task.id.as_str());
    let header = ["name", "student", "passed"].into_iter().chain(ids).chain(["problems"]).map(text).collect();
    let cells = |Row { student, marks, problems }: &Row| {
        let passed = marks.iter().filter(|mark| **mark == Some(true)).count().to_string();
        let marks = marks.iter().map(|mark| mark.map(|passed| u8::from(passed).to_string()).unwrap_or_default());
        let first = [text(&student.name), text(&student.id), passed];
        first.into_iter().chain(marks).chain([text(&problems.join(" / "))]).collect()
    };
    let lines = std::iter::once(header).chain(rows.iter().map(cells)).map(|cells: Vec<_>| cells.join(",") + "\r\n");
    // Without the mark, Excel reads the system's old encoding.
    std::iter::once("\u{feff}".to_owned()).chain(lines).collect()
}

/// A cell that stays text.
fn text(cell: &str) -> String {
    // Some locales cut cells at a semicolon or a tab, and the next piece could be a formula. The wide semicolon
    // cuts nothing, and an error about a missing one still reads true.
    let cell = cell.replace(';', "；").replace(char::is_control, " ");
    let is_formula = cell.trim_start().nfkc().next().is_some_and(|first| "=+-@".contains(first));
    format!("\"{}{}\"", if is_formula { "'" } else { "" }, cell.replace('"', "\"\""))
}
