//! The debugger: what one pixel, vertex or thread computed. `docs/debugger.md` describes it.

mod dimming;
mod line_values;
mod listing;
mod loops;
mod moment;
mod picking;
mod plot;
mod steps;
mod target;
mod value_text;
mod variables;

use std::sync::Arc;

use egui::{Align, Layout, Response, RichText, ScrollArea, Ui};

pub use self::line_values::LineValues;
pub use self::moment::MOVES;
use self::moment::Moment;
pub use self::picking::paint_mark;
use self::plot::History;
use self::steps::Corners;
use self::variables::VariableList;
use super::icons::Icon;
use super::inspector::controls;
use super::theme::palette;
use super::{Cx, widgets};
use crate::diagnostic::Diagnostic;
use crate::params::Feed;
use crate::playground::{Command, Debugging};
use crate::trace::{Bookmark, Fate, Invocation, Move, Subject, Target, Trace};

/// With this much room, the variables stand beside the plot.
const TWO_COLUMNS: f32 = 490.0;
/// In a single column.
const PLOT_HEIGHT: f32 = 116.0;

/// All of it goes when the debugger closes.
#[derive(Default)]
pub struct Debugger {
    pub values: LineValues,
    /// Whether a click on the picture picks, and is kept from the shader.
    is_picking: bool,
    moment: Option<Arc<Moment>>,
    variables: VariableList,
    history: History,
    corners: Option<Corners>,
    /// The last line that was stepped to, and the last pick with the entry point that it led to.
    place_seen: Option<Bookmark>,
    pick_seen: Option<(Target, Arc<str>)>,
    /// None while it is closed.
    opened: Option<Opened>,
    steps_seen: u64,
}

/// What opening it did to the other panes, for closing to undo.
struct Opened {
    is_for_step: bool,
    opened_editor: bool,
    hid_lesson: bool,
}

impl Debugger {
    /// Once a frame, before whatever else a new step may open.
    pub fn close_if_over(&mut self, cx: &mut Cx) {
        let is_over = cx.playground.debugging().is_none() || self.steps_seen != cx.playground.steps_started();
        let Some(Opened { is_for_step, opened_editor, hid_lesson }) = self.opened.take_if(|_| is_over) else { return };
        cx.panes.editor &= !(is_for_step && opened_editor);
        cx.panes.lesson |= hid_lesson;
        *self = Self { steps_seen: self.steps_seen, ..Self::default() };
    }

    /// Once a frame, just before the panes. `has_one_pane` keeps it from opening the editor.
    pub fn prepare(&mut self, cx: &mut Cx, has_one_pane: bool) {
        let playground = cx.playground;
        let is_new_step = std::mem::replace(&mut self.steps_seen, playground.steps_started()) != self.steps_seen;
        let Some(debugging) = playground.debugging() else { return };
        if self.opened.is_none() {
            self.open(cx, debugging, is_new_step, has_one_pane);
        }
        let trace = cx.runtime.player().trace().and_then(|trace| trace.as_ref().ok());
        let trace = trace.filter(|trace| debugging.target.is_some() && !trace.steps.is_empty());
        let is_current = |moment: &Arc<Moment>| trace.is_some_and(|trace| moment.is_of(trace, debugging));
        if !self.moment.as_ref().is_some_and(is_current) {
            self.moment = trace.map(|trace| Arc::new(Moment::new(trace, debugging)));
            if let Some(moment) = self.moment.clone() {
                self.history.add(&moment, playground.clock().time);
                self.corners = Corners::of(&moment.trace, self.corners.take());
                self.turn_editor(cx, &moment, debugging);
            }
        }
        let is_broken = playground.diagnostics().first().is_some_and(Diagnostic::is_error);
        let is_of_old_code = trace.zip(playground.scene()).is_some_and(|(trace, new)| !Arc::ptr_eq(&trace.scene, new));
        self.values.follow(self.moment.clone(), is_broken || is_of_old_code || playground.is_building());
    }

    /// Once a frame, after the panes.
    pub fn finish(&mut self, cx: &mut Cx) {
        let Some((moment, step)) = self.values.take_click() else { return };
        if let Some(end) = moment.trace.call_end(step).filter(|_| moment.is_on_line_of(step)) {
            return go_to(cx, &moment.trace, end);
        }
        let place = Some(moment.trace.bookmark(moment.trace.line_start(step)));
        // The line is under the pointer, and must not scroll away.
        self.place_seen.clone_from(&place);
        let plotted = moment.plottable(step);
        change(cx, |debugging| (debugging.place, debugging.plotted) = (place, plotted.or(debugging.plotted.take())));
    }

    fn open(&mut self, cx: &mut Cx, debugging: &Debugging, is_for_step: bool, has_one_pane: bool) {
        self.is_picking =
            debugging.target.as_ref().is_none_or(|target| matches!(target.invocation, Invocation::Pixel(_)));
        // Now and not at the first pick, when it would move the picture from under the mark.
        let opened_editor = !has_one_pane && !std::mem::replace(&mut cx.panes.editor, true);
        // A lesson that has not been started would only take the code's room.
        let hid_lesson = !has_one_pane && cx.playground.step().is_none() && std::mem::take(&mut cx.panes.lesson);
        self.opened = Some(Opened { is_for_step, opened_editor, hid_lesson });
    }

    /// To the line that was stepped to, or to where a pick leads if that is other code. Never for new values alone,
    /// though another pass may have won the pixel.
    fn turn_editor(&mut self, cx: &Cx, moment: &Moment, debugging: &Debugging) {
        let Trace { target, steps, .. } = &*moment.trace;
        let has_stepped = std::mem::replace(&mut self.place_seen, debugging.place.clone()) != debugging.place;
        let mut is_other_code = false;
        if self.pick_seen.as_ref().is_none_or(|(seen, _)| seen != target) {
            let entry = &steps[0].site.function;
            is_other_code = match self.pick_seen.replace((target.clone(), entry.clone())) {
                Some((_, before)) => before != *entry,
                // A step that points at code has turned the editor there.
                None => {
                    !self.opened.as_ref().is_some_and(|opened| opened.is_for_step)
                        || cx.playground.step_view().pointed_at.is_empty()
                }
            };
        }
        let plotted = moment.curve.as_ref().filter(|_| debugging.plotted.is_some()).map(|curve| curve.step);
        let answer = cx.playground.answer().map(|answer| &answer.file.path);
        let in_answer = || steps.iter().position(|step| Some(&step.site.file) == answer);
        let start = is_other_code.then(|| moment.cursor.or(plotted).or_else(in_answer).unwrap_or(0));
        if let Some(step) = moment.cursor.filter(|_| has_stepped).or(start) {
            self.values.reveal(&steps[step]);
        }
    }

    pub fn toggle(cx: &mut Cx) {
        cx.send(Command::Debug(cx.playground.debugging().is_none().then(Debugging::default)));
    }

    pub fn step(&self, cx: &mut Cx, how: Move) {
        if let Some((moment, to)) = self.moment.as_ref().and_then(|moment| Some((moment, moment.after(how)?))) {
            go_to(cx, &moment.trace, to);
        }
    }

    pub fn holds_pointer(&self, cx: &Cx) -> bool {
        self.is_picking && !cx.runtime.gpu().is_webgl()
    }

    pub fn over_picture(&self, ui: &mut Ui, cx: &mut Cx, picture: &Response) {
        if self.opened.is_some() && !cx.runtime.gpu().is_webgl() {
            picking::show(ui, cx, picture, self.is_picking, self.moment.as_ref().map(|moment| &*moment.trace));
        }
    }

    /// The buttons alone, for where the pane is out of sight.
    pub fn show_steps(&self, ui: &mut Ui, cx: &mut Cx) {
        if let Some(moment) = &self.moment {
            ui.horizontal(|ui| steps::buttons(ui, cx, moment));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let moment = self.moment.clone();
        let is_wide = ui.available_width() >= TWO_COLUMNS;
        self.header(ui, cx, moment.as_deref().filter(|_| is_wide));
        let Some(moment) = moment else { return explain_lack(ui, cx) };
        if !is_wide || self.corners.is_some() || moment.first_non_finite.is_some() {
            ui.horizontal_wrapped(|ui| {
                if !is_wide {
                    steps::buttons(ui, cx, &moment);
                }
                self.corners.iter().for_each(|corners| corners.show(ui, cx, &moment.trace));
                steps::non_finite(ui, cx, &moment);
            });
        }
        self.remarks(ui, cx, &moment.trace);
        let has_loops = !moment.loops.is_empty() || moment.curve.is_some();
        let (left, right) = controls::split(ui, ui.available_width() * 0.52);
        let is_split = is_wide && has_loops;
        if is_split {
            controls::within(ui, right, |ui| {
                loops::sliders(ui, cx, &moment);
                plot::show(ui, cx, &moment, &self.history, ui.available_height());
            });
        }
        controls::within(ui, if is_split { left } else { left.union(right) }, |ui| {
            ScrollArea::vertical().id_salt("trace").auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
                // Clear of the scroll bar.
                ui.set_max_width(ui.available_width() - 10.0);
                if !is_split {
                    loops::sliders(ui, cx, &moment);
                    plot::show(ui, cx, &moment, &self.history, PLOT_HEIGHT);
                }
                steps::stack(ui, cx, &moment);
                self.variables.show(ui, cx, &moment);
            })
        });
    }

    fn header(&mut self, ui: &mut Ui, cx: &mut Cx, stepped: Option<&Moment>) {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if widgets::icon_button(ui, Icon::Close, cx.tr("Close the debugger", "디버거 닫기")).clicked() {
                    cx.send(Command::Debug(None));
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add_enabled_ui(!cx.runtime.gpu().is_webgl(), |ui| self.tools(ui, cx, stepped))
                });
            });
        });
    }

    fn tools(&mut self, ui: &mut Ui, cx: &mut Cx, stepped: Option<&Moment>) {
        let name = cx.tr("Pick pixels", "픽셀 고르기");
        self.is_picking ^= widgets::icon_toggle(ui, Icon::Pick, name, self.is_picking).clicked();
        if let Some(moment) = stepped {
            steps::buttons(ui, cx, moment);
        }
        target::menu(ui, cx, self.moment.as_ref().map(|moment| &*moment.trace));
    }

    /// All that would make the values mislead if it were not said.
    fn remarks(&self, ui: &mut Ui, cx: &Cx, trace: &Trace) {
        let fate = if let Subject::Fragment(fragment) = &trace.subject { fragment.fate } else { Fate::Drawn };
        let values = &cx.playground.settings().values;
        let count = controls::grouped(trace.steps.len() as u64);
        let overflow = cx.playground.language().pick(
            format!("The trace is full after {count} steps. The shader went on, but the rest is not here."),
            format!("{count}단계에서 기록 공간이 다 찼습니다. 셰이더는 계속 실행됐지만 그 뒤는 기록에 없습니다."),
        );
        let warnings = [
            (trace.has_overflowed, overflow.as_str()),
            (fate == Fate::Discarded, cx.tr("This fragment was discarded.", "이 프래그먼트는 버려졌습니다(discard).")),
            (
                fate == Fate::Unseen,
                cx.tr("This fragment is hidden or transparent.", "이 프래그먼트는 가려졌거나 투명합니다."),
            ),
        ];
        let notes = [
            (trace.is_ahead, cx.tr("This is what it will do next, once you play.", "재생하면 다음에 계산할 값입니다.")),
            (
                self.is_picking && trace.scene.is_fed(values, Feed::follows_pointer),
                cx.tr(
                    "While you pick, the shader's pointer stays put.",
                    "고르는 동안 셰이더의 포인터는 멈춰 있습니다.",
                ),
            ),
        ];
        for (remarks, colour) in [(&warnings[..], palette(ui).warning), (&notes[..], palette(ui).weak)] {
            for (_, text) in remarks.iter().filter(|(holds, _)| *holds) {
                ui.label(RichText::new(*text).small().color(colour));
            }
        }
    }
}

fn explain_lack(ui: &mut Ui, cx: &Cx) {
    let text = match cx.runtime.player().trace() {
        _ if cx.runtime.gpu().is_webgl() => cx.tr(
            "The debugger needs WebGPU: under WebGL2, a shader cannot write down what it does. Use the Sward app, or \
             a browser with WebGPU at an https address. The inspector's Variables work here too.",
            "디버거에는 WebGPU가 필요합니다. WebGL2에서는 셰이더가 한 일을 기록할 수 없습니다. Sward 앱을 쓰거나, WebGPU를 \
             지원하는 브라우저에서 https 주소로 여세요. 인스펙터의 변수 보기는 여기서도 됩니다.",
        ),
        _ if !cx.playground.is_running() => cx.tr("The scene has not built yet.", "장면이 아직 빌드되지 않았습니다."),
        _ if cx.playground.traced().is_none() => cx.tr(
            "Click or tap the picture, and the editor shows what each line computed for that pixel. For a thread, \
             click a texel or a buffer's row in the inspector.",
            "화면을 누르면 그 픽셀에서 각 줄이 계산한 값이 편집기에 나타납니다. 스레드를 보려면 인스펙터에서 텍셀이나 버퍼의 \
             행을 누르세요.",
        ),
        None => cx.tr("Building the code that records. Only the first pick waits for this.", "기록할 코드를 빌드하는 중입니다. 처음 고를 때만 기다리면 됩니다."),
        Some(Ok(_)) => cx.tr("This code has no values to show.", "이 코드에는 보여 줄 값이 없습니다."),
        Some(Err(problem)) => {
            ui.label(super::problems::with_code(ui, &cx.explain(problem), palette(ui).warning));
            return;
        }
    };
    controls::note(ui, text);
}

/// Asks for the debugger as it is, but for this.
fn change(cx: &mut Cx, edit: impl FnOnce(&mut Debugging)) {
    let mut debugging = cx.playground.debugging().cloned().unwrap_or_default();
    edit(&mut debugging);
    if cx.playground.debugging() != Some(&debugging) {
        cx.send(Command::Debug(Some(debugging)));
    }
}

fn go_to(cx: &mut Cx, trace: &Trace, step: usize) {
    change(cx, |debugging| debugging.place = Some(trace.bookmark(step)));
}

/// The line and the plot are kept for another invocation of the same code, so that two can be compared.
pub fn pick(cx: &mut Cx, target: Target) {
    change(cx, |debugging| {
        let kind = |target: &Target| (std::mem::discriminant(&target.invocation), target.pass.clone());
        if debugging.target.as_ref().map(kind) != Some(kind(&target)) {
            *debugging = Debugging::default();
        }
        debugging.target = Some(target);
    });
}
