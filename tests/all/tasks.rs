//! Tasks: verdicts, what an answer may touch, where it is kept, hand-ins and marks.

mod course;
mod grading;
mod in_browser;
mod panels;
mod verdicts;
mod working;
