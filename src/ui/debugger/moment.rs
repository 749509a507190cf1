//! A trace as seen from one line. It is worked out once for each trace and line, and the panels only read it.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::playground::Debugging;
use crate::shader::rewrite::record::script::Form;
use crate::trace::{Kind, Move, Step, Trace, Value};

pub const MOVES: [Move; 5] = [Move::BackInto, Move::BackOver, Move::Over, Move::Into, Move::Out];

pub struct Moment {
    /// It has at least one step.
    pub trace: Arc<Trace>,
    debugging: Debugging,
    /// The line that was stepped to.
    pub cursor: Option<usize>,
    /// The end of that line, or else of the entry point.
    pub here: usize,
    pub variables: Vec<(usize, Value)>,
    /// Those around the line, outermost first. Then the plot's; or without a line, the one with the most work.
    pub loops: Vec<Loop>,
    pub curve: Option<Curve>,
    pub first_non_finite: Option<usize>,
    /// Where each of [`MOVES`] leads.
    moves: [Option<usize>; 5],
}

/// One run of a loop.
pub struct Loop {
    pub turns: Vec<usize>,
    /// Among them: the one that the line is in, or else the last.
    pub current: usize,
}

pub struct Curve {
    /// From its function on.
    pub path: String,
    /// The last step that set it within the loop's current turn, or else up to the line; or its first.
    pub step: usize,
    pub value: Value,
    /// The loop that it is plotted along, and the turns that set it, each with what it held at their end.
    pub along: Option<(usize, Vec<(usize, Value)>)>,
}

impl Moment {
    pub fn new(trace: &Arc<Trace>, debugging: &Debugging) -> Self {
        let cursor = debugging.place.as_ref().and_then(|place| trace.find(place));
        let end = || trace.steps.iter().rposition(|step| step.depth == 0).unwrap_or(0);
        let here = cursor.map_or_else(end, |cursor| trace.line_end(cursor));
        let mut moment = Self {
            trace: trace.clone(),
            debugging: debugging.clone(),
            cursor,
            here,
            variables: trace.variables(here),
            loops: trace
                .loops(here)
                .into_iter()
                .rev()
                .map(|turn| Loop::at(trace, turn))
                .filter(Loop::repeats)
                .collect(),
            curve: None,
            first_non_finite: trace.first_non_finite(),
            moves: MOVES.map(|how| trace.moved(cursor, how)),
        };
        moment.curve = debugging.plotted.as_ref().and_then(|path| moment.plot(path));
        // While stepping, the variables need the room.
        if moment.loops.is_empty() && cursor.is_none() {
            moment.loops.extend(busiest_loop(trace).filter(Loop::repeats));
        }
        if moment.curve.is_none() {
            moment.curve = moment.likeliest_to_plot().and_then(|path| moment.plot(&path));
        }
        moment
    }

    pub fn is_of(&self, trace: &Arc<Trace>, debugging: &Debugging) -> bool {
        Arc::ptr_eq(&self.trace, trace) && self.debugging == *debugging
    }

    pub fn after(&self, how: Move) -> Option<usize> {
        self.moves[MOVES.iter().position(|known| *known == how)?]
    }

    pub fn is_on_line_of(&self, step: usize) -> bool {
        self.cursor.is_some() && self.trace.line_end(step) == self.here
    }

    /// The last step whose value is shown.
    pub fn last_shown(&self) -> usize {
        self.cursor.map_or(self.trace.steps.len() - 1, |_| self.here)
    }

    /// The variable that a step sets, if it does so in a loop.
    pub fn plottable(&self, step: usize) -> Option<String> {
        let is_in_loop = self.trace.loops(step).into_iter().any(|turn| Loop::at(&self.trace, turn).repeats());
        Some(&self.trace.steps[step]).filter(|step| step.is_statement() && is_in_loop).map(path_of)
    }

    /// A float that the innermost loop moves on, such as how far a ray has come.
    fn likeliest_to_plot(&self) -> Option<String> {
        let (first, steps) = (*self.loops.last()?.turns.first()?, &self.trace.steps);
        let own = steps[self.trace.inside(first)].iter().filter(|step| step.caller == steps[first].caller);
        let statements = own.filter(|step| step.is_statement() && step.value.is_some());
        let plain = statements
            .filter(|step| matches!(step.site.form, Form::Number(_) | Form::Vector(..)) && !step.site.is_global);
        plain
            .min_by_key(|Step { site, .. }| (!site.form.has_floats(), site.kind != Kind::Assign, site.form.words()))
            .map(path_of)
    }

    fn plot(&mut self, path: &str) -> Option<Curve> {
        let trace = &*self.trace;
        let followed = trace.followed(path)?;
        let series = trace.series(&followed);
        let last_before = |end: usize| series[..series.partition_point(|(step, _)| *step < end)].last();
        let by_turn = |run: &Loop| {
            let set_in = |turn: usize| last_before(trace.inside(turn).end).filter(|(step, _)| *step > turn);
            let turns = run.turns.iter().enumerate();
            turns.filter_map(|(number, &turn)| Some((number, set_in(turn)?.1.clone()))).collect::<Vec<_>>()
        };
        let mut around = self.loops.iter().map(by_turn).enumerate();
        let mut along = around.rfind(|(_, points)| !points.is_empty());
        if along.is_none()
            && let Some(turns) = series.iter().map(|&(step, _)| trace.loops(step)).rfind(|turns| !turns.is_empty())
            && let Some(run) = turns.into_iter().rev().map(|turn| Loop::last_of(trace, turn)).find(Loop::repeats)
        {
            along = Some((self.loops.len(), by_turn(&run)));
            self.loops.push(run);
        }
        let run = along.as_ref().map(|(index, _)| &self.loops[*index]);
        let end = run.map_or(self.last_shown() + 1, |run| trace.inside(run.turns[run.current]).end);
        let (step, value) = last_before(end).or(series.first())?.clone();
        let words = [&followed.function, &followed.name].into_iter().chain(&followed.parts);
        Some(Curve { path: words.cloned().collect::<Vec<_>>().join("."), step, value, along })
    }
}

impl Loop {
    fn at(trace: &Trace, turn: usize) -> Self {
        let turns = trace.turns(turn);
        Self { current: turns.partition_point(|&other| other < turn), turns }
    }

    fn repeats(&self) -> bool {
        self.turns.len() > 1
    }

    fn last_of(trace: &Trace, turn: usize) -> Self {
        let turns = trace.turns(turn);
        Self { current: turns.len() - 1, turns }
    }
}

/// As a plot names the variable that this step sets.
pub fn path_of(step: &Step) -> String {
    format!("{}.{}", step.site.function, step.site.name)
}

fn busiest_loop(trace: &Trace) -> Option<Loop> {
    let (mut work, mut at) = (BTreeMap::<_, (usize, usize)>::new(), 0);
    while let Some(turn) = (at..trace.steps.len()).find(|&index| trace.steps[index].site.kind == Kind::Turn) {
        at = trace.inside(turn).end;
        work.entry((trace.steps[turn].caller, trace.steps[turn].site.index)).or_insert((0, turn)).0 += at - turn;
    }
    work.into_values().max().map(|(_, turn)| Loop::last_of(trace, turn))
}
