//! From the words of a recording to steps.

use std::fmt::Write;
use std::sync::Arc;

use super::{Kind, Number, Site, Step, Value};
use crate::shader::rewrite::record::script::{INFINITY, Part, RUN_BITS, Script, Word};

/// A call that has yet to return.
struct Frame {
    body: usize,
    caller: Option<usize>,
    /// The open loops, outermost first: the site, the present turn's step, and how many turns have begun.
    loops: Vec<(usize, Option<usize>, u32)>,
}

/// A word of 0 in place of a run's number ends the recording. Returns too how much of the `room` it took, which is all
/// or more if it went on.
pub fn decode(script: &Script, recording: &[u32], room: u32) -> (Vec<Step>, u32) {
    let (mut steps, mut frames, mut length, mut decoded) = (Vec::new(), Vec::new(), 0, 0);
    let (mut cells, mut words) = (vec![0; script.cells], Vec::new());
    // A few words can stand for any number of steps, which need memory here.
    let taken = |length: usize, decoded: usize| length.max(decoded / 2) as u32;
    while let Some(&first) = recording.get(length).filter(|_| taken(length, decoded) < room) {
        let number = (first & ((1 << RUN_BITS) - 1)) as usize;
        let Some(run) = script.runs.get(number.wrapping_sub(1)) else { break };
        let mut checks = (RUN_BITS..u32::BITS).map(|bit| first >> bit & 1 == 1);
        for entry in run.iter().map(|&entry| &script.entries[entry]) {
            let is_flagged = entry.is_checked && checks.next() == Some(true);
            let is_finite = !is_flagged && entry.operands.iter().all(|&cell| cells[cell] & (u32::MAX >> 1) < INFINITY);
            words.clear();
            words.extend(entry.words.iter().map(|word| match *word {
                Word::Fixed(word) => word,
                Word::Cell(cell) => cells[cell],
                Word::Written => {
                    length += 1;
                    recording.get(length).copied().unwrap_or_default()
                }
            }));
            decoded += 1 + words.len();
            if let Some(first) = entry.cells {
                cells[first..].iter_mut().zip(&words).for_each(|(cell, word)| *cell = *word);
            }
            steps.extend(entry.site.map(|site| step(&script.sites[site], &words, is_finite, &steps, &mut frames)));
        }
        length = (length + 1).next_multiple_of(4);
    }
    (steps, taken(length, decoded))
}

/// The one that follows `steps`.
fn step(site: &Arc<Site>, words: &[u32], has_finite_operands: bool, steps: &[Step], frames: &mut Vec<Frame>) -> Step {
    let mut words = words.iter().copied();
    let word = &mut || words.next().unwrap_or_default();
    let (name, path) = read_path(site, word);
    let mut value = Value::read(&site.form, word);

    // No function is its own callee, so a step's function says how many calls have returned.
    let open = frames.iter().position(|frame| frame.body == site.body);
    let is_called = |step: &&Step| step.site.kind == Kind::Call && step.name == site.function;
    let caller = steps.last().filter(is_called).map(|_| steps.len() - 1);
    frames.truncate(open.map_or(caller.map_or(0, |_| frames.len()), |open| open + 1));
    if open.is_none() {
        frames.push(Frame { body: site.body, caller, loops: Vec::new() });
    }
    let depth = frames.len() - 1;
    let Frame { caller, loops, .. } = &mut frames[depth];

    loops.truncate(loops.iter().position(|&(known, ..)| Some(known) == site.within).map_or(0, |at| at + 1));
    let turn = loops.iter().rev().skip(usize::from(site.kind == Kind::Turn)).find_map(|&(_, turn, _)| turn);
    match (site.kind, loops.last_mut()) {
        (Kind::Loop, _) => loops.push((site.index, None, 0)),
        (Kind::Turn, Some((_, turn, begun))) => {
            (value, *turn) = (Some(Value::Number(Number::U32(*begun))), Some(steps.len()));
            *begun += 1;
        }
        _ => {}
    }
    // What a function is given, its caller made.
    let has_finite_operands = match site.kind {
        Kind::Parameter => caller.is_some_and(|call| steps[call].has_finite_operands),
        _ => has_finite_operands,
    };
    Step { site: site.clone(), name, path, value, depth, caller: *caller, turn, has_finite_operands }
}

fn read_path(site: &Site, word: &mut impl FnMut() -> u32) -> (Arc<str>, Vec<u32>) {
    if site.path.is_empty() {
        return (site.name.clone(), Vec::new());
    }
    let (mut name, mut path) = (site.name.to_string(), Vec::new());
    for part in &site.path {
        match part {
            Part::Fixed(index, spelling) => {
                name.push_str(spelling);
                path.push(*index);
            }
            Part::Computed => {
                let index = word();
                _ = write!(name, "[{}]", index as i32);
                path.push(index);
            }
            Part::Swizzle(_, spelling) => name.push_str(spelling),
            Part::Texel(axes) => _ = write!(name, "{:?}", (0..*axes).map(|_| word() as i32).collect::<Vec<_>>()),
        }
    }
    (name.into(), path)
}
