//! What a trace has to say about each line of one file.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::Ui;

use super::dimming::{self, Extent};
use super::moment::Moment;
use super::value_text::ValueText;
use crate::course::lesson::Language;
use crate::sources::SourceFile;
use crate::trace::{Kind, Trace};
use crate::ui::theme::palette;

/// Of the code's type, which is 13 points.
const SHARE: f32 = 0.9;
/// Columns around a note, and for a sign or a digit that its numbers may gain.
const SLACK: usize = 4;

/// Its lists are by line, counted from 0, of the text that was traced.
pub struct Listing {
    pub file: SourceFile,
    extents: Vec<Extent>,
    /// What the notes were written for.
    source: Option<(Arc<Moment>, Language, bool)>,
    pub notes: BTreeMap<usize, Note>,
    pub is_idle: Vec<bool>,
    /// The most columns that its note has taken, so that the text stays put as values come and go.
    pub room: Vec<usize>,
}

pub struct Note {
    pub text: ValueText,
    /// Those whose values it gives.
    pub steps: Vec<usize>,
    /// 0..1 for a line that ran more than once, by the logarithm of how often.
    pub heat: f32,
}

impl Listing {
    /// After an edit within lines, the room that they had `before` is kept.
    pub fn new(file: &SourceFile, before: Option<Self>) -> Self {
        let (extents, lines) = (dimming::extents(&file.text), file.text.split('\n').count());
        let room = before.map(|before| before.room).filter(|room| room.len() == lines).unwrap_or(vec![0; lines]);
        Self { file: file.clone(), extents, source: None, notes: BTreeMap::new(), is_idle: Vec::new(), room }
    }

    pub fn follow(&mut self, ui: &Ui, moment: &Arc<Moment>, language: Language) {
        let look = (language, ui.visuals().dark_mode);
        let before = self.source.replace((moment.clone(), look.0, look.1));
        if before.as_ref().is_some_and(|(old, language, dark)| Arc::ptr_eq(old, moment) && (*language, *dark) == look) {
            return;
        }
        let trace = &*moment.trace;
        if before.is_some_and(|(old, ..)| old.trace.steps[0].site.function != trace.steps[0].site.function) {
            self.room.fill(0);
        }
        let runs = trace.runs_by_line(&self.file.path);
        // Whatever is missing from a full trace may have run later.
        let known = (!trace.has_overflowed).then(|| dimming::idle_lines(&self.extents, &runs, self.room.len()));
        self.is_idle = known.unwrap_or_default();
        let (mut shown, most) = (shown_steps(moment, &self.file), runs.values().copied().max().unwrap_or(0));
        let size = egui::TextStyle::Monospace.resolve(ui.style()).size * SHARE;
        self.notes.clear();
        for (&line, &runs) in runs.iter().filter(|&(&line, &runs)| line > 0 && runs > 0) {
            let (mut text, steps) = (ValueText::new(ui, size), shown.remove(&line).unwrap_or_default());
            if runs > 1 {
                text.write(&format!("×{runs}{}", if trace.has_overflowed { "+" } else { "" }), palette(ui).warning);
            }
            steps.iter().for_each(|&step| write_step(&mut text, trace, step, steps.len() > 1, language));
            if let Some(room) = self.room.get_mut(line - 1).filter(|_| !text.text().is_empty()) {
                let needed = (crate::editing::width(text.text()) as f32 * SHARE).ceil() as usize;
                *room = if needed + 2 > *room { needed + SLACK } else { *room };
                self.notes.insert(line - 1, Note { text, steps, heat: (runs as f32).ln() / (most.max(2) as f32).ln() });
            }
        }
    }
}

/// By line from 1.
fn shown_steps(moment: &Moment, file: &SourceFile) -> BTreeMap<usize, Vec<usize>> {
    let (trace, steps) = (&*moment.trace, &moment.trace.steps);
    let mut lines = trace.by_line(&file.path, moment.last_shown());
    for shown in lines.values_mut() {
        // A call stands in for a value, so that its line can be clicked too.
        let call = shown.iter().copied().rfind(|&step| steps[step].site.kind == Kind::Call);
        shown.retain(|&step| steps[step].value.is_some());
        shown.extend(call.filter(|_| shown.is_empty()));
        // A `for`'s counter is given as it was when the turn began.
        if let Some(&turn) = shown.iter().find(|&&step| steps[step].site.kind == Kind::Turn) {
            let (head, is_counter) = (&steps[turn], |step: usize| steps[step].site.within != steps[turn].site.within);
            let as_then = |declared: usize| {
                let is_same =
                    |&index: &usize| (&steps[index].name, steps[index].caller) == (&steps[declared].name, head.caller);
                (declared..turn).rfind(is_same).unwrap_or(declared)
            };
            let counters: Vec<_> = shown.iter().filter(|&&step| is_counter(step)).map(|&step| as_then(step)).collect();
            shown.retain(|&step| {
                !is_counter(step) && counters.iter().all(|&counter| steps[counter].name != steps[step].name)
            });
            shown.extend(counters);
        }
    }
    lines
}

fn write_step(text: &mut ValueText, trace: &Trace, step: usize, has_company: bool, language: Language) {
    let step = &trace.steps[step];
    text.space();
    let Some(value) = &step.value else { return text.write_weak(language.pick("call", "호출")) };
    if let Some(turn) = step.turn_number() {
        return text.write_weak(&language.pick(format!("turn {}", turn + 1), format!("{}번째", turn + 1)));
    }
    let is_computed = step.name.contains('[');
    if has_company || is_computed || matches!(step.site.kind, Kind::Parameter | Kind::Update) {
        text.write_weak(&format!("{} ", step.name));
    }
    text.write_value(if step.site.kind == Kind::Return { &step.site.function } else { &step.name }, value);
}
