//! Tasks: verdicts, what an answer may touch, where it is kept, hand-ins and marks.

mod course;
mod grading;
mod panels;
mod verdicts;
mod working;
