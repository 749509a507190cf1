//! What the debugger paints in the editor: values beside lines, dimmed lines, and the line that was stepped to.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use egui::{Align2, Color32, CursorIcon, Rect, RichText, Sense, Ui, WidgetInfo, pos2, vec2};

use super::listing::{Listing, Note};
use super::moment::Moment;
use crate::editing::Buffer;
use crate::playground::Playground;
use crate::scene::functions_in;
use crate::sources::SourceFile;
use crate::trace::{Kind, Site, Step};
use crate::ui::code::{Grid, LaidRow};
use crate::ui::inspector::controls;
use crate::ui::theme::palette;
use crate::ui::{Cx, touch};

/// Clear of the scroll bar.
const RIGHT_MARGIN: f32 = 12.0;
const PADDING: f32 = 4.0;

#[derive(Default)]
pub struct LineValues {
    moment: Option<Arc<Moment>>,
    /// Whether the scene's files have changed since it was traced.
    is_behind: bool,
    listing: Option<Listing>,
    edit: Edit,
    wanted: Option<Arc<Site>>,
    clicked: Option<usize>,
}

/// How the lines of the editor's text stand to those that were traced.
#[derive(Default)]
struct Edit {
    /// The buffer's.
    version: u64,
    /// How many are the same from the top, and how many of the rest from the bottom.
    same: [usize; 2],
    lines: usize,
    traced_lines: usize,
    /// Those of a task's functions, which the editor or the scene has blanked out.
    withheld: Vec<RangeInclusive<usize>>,
}

impl Edit {
    fn new(playground: &Playground, buffer: &Buffer, traced: &SourceFile) -> Self {
        let mut functions = playground.hidden_functions(&traced.path);
        let mut old = &*traced.text;
        if let Some(answer) = playground.answer().filter(|answer| answer.file.path != traced.path) {
            functions.extend(answer.functions.iter().cloned());
            old = answer.without_include(old);
        }
        let withheld = if functions.is_empty() { Vec::new() } else { functions_in(buffer.text(), &functions) };
        let withheld: Vec<_> =
            withheld.iter().map(|bytes| buffer.line_of(bytes.start)..=buffer.line_of(bytes.end)).collect();
        let [new, old] = [buffer.text(), old].map(|text| text.split('\n').map(str::trim_end).collect::<Vec<_>>());
        let is_same = |&((line, new), old): &((usize, &&str), &&str)| {
            new == old || withheld.iter().any(|lines| lines.contains(&line))
        };
        let top = new.iter().enumerate().zip(&old).take_while(is_same).count();
        let bottom = new.iter().enumerate().skip(top).rev().zip(old[top..].iter().rev()).take_while(is_same).count();
        Self { version: buffer.version(), same: [top, bottom], lines: new.len(), traced_lines: old.len(), withheld }
    }

    fn is_none(&self) -> bool {
        self.same[0] == self.lines && self.lines == self.traced_lines
    }

    /// None for a line that is withheld, has been edited, or lies between two that have.
    fn traced_line(&self, line: usize) -> Option<usize> {
        let from_bottom =
            self.lines.checked_sub(line).filter(|_| !self.withheld.iter().any(|lines| lines.contains(&line)))?;
        (line < self.same[0]).then_some(line).or((from_bottom <= self.same[1]).then(|| self.traced_lines - from_bottom))
    }
}

impl LineValues {
    pub(super) fn follow(&mut self, moment: Option<Arc<Moment>>, is_behind: bool) {
        (self.moment, self.is_behind) = (moment, is_behind);
    }

    pub(super) fn reveal(&mut self, step: &Step) {
        self.wanted = Some(step.site.clone());
    }

    pub(super) fn take_click(&mut self) -> Option<(Arc<Moment>, usize)> {
        let step = self.clicked.take()?;
        Some((self.moment.clone()?, step))
    }

    /// A place for the editor to turn to, and whether a function starts there.
    pub fn take_wanted(&mut self) -> Option<(Arc<Site>, bool)> {
        self.wanted.take().map(|site| (site.clone(), site.kind == Kind::Parameter))
    }

    /// How many columns each line needs after it. It is empty while nothing is traced.
    pub fn room(&mut self, ui: &Ui, cx: &Cx, path: &Path, buffer: &Buffer) -> Vec<usize> {
        // The room is kept while a pixel shows nothing for a moment.
        let traced = self.moment.iter().flat_map(|moment| moment.trace.scene.files()).find(|file| *file.path == *path);
        self.listing.take_if(|listing| *listing.file.path != *path);
        let before = self.listing.take_if(|listing| traced.is_some_and(|file| *file != listing.file));
        if let Some((moment, file)) = self.moment.as_ref().zip(traced) {
            let listing = self.listing.get_or_insert_with(|| {
                self.edit = Edit::default();
                Listing::new(file, before)
            });
            listing.follow(ui, moment, cx.playground.language());
        }
        self.follow_text(cx, buffer);
        let Some(listing) = &self.listing else { return Vec::new() };
        // An edited line keeps its room too, so that dragging a number moves nothing.
        let kept = |line| Some(line).filter(|_| !self.edit.is_none());
        let room = |line| {
            self.edit.traced_line(line).or(kept(line)).and_then(|line| listing.room.get(line)).map_or(0, |room| *room)
        };
        (0..self.edit.lines).map(room).collect()
    }

    fn follow_text(&mut self, cx: &Cx, buffer: &Buffer) {
        if let Some(listing) = self.listing.as_ref().filter(|_| self.edit.version != buffer.version()) {
            self.edit = Edit::new(cx.playground, buffer, &listing.file);
        }
    }

    /// Over the rows in sight, which lie in `view`. It goes by the last call of [`Self::room`].
    pub fn paint(&mut self, ui: &mut Ui, cx: &Cx, view: Rect, buffer: &Buffer, grid: &Grid, rows: &[LaidRow]) {
        self.follow_text(cx, buffer);
        let Some((moment, listing)) = self.moment.as_ref().zip(self.listing.as_ref()) else { return };
        let (palette, is_old) = (palette(ui), self.is_behind || !self.edit.is_none());
        let cursor =
            moment.cursor.map(|step| &moment.trace.steps[step].site).filter(|site| site.file == listing.file.path);
        for (index, row) in rows.iter().enumerate() {
            let Some(line) = self.edit.traced_line(row.row.line) else { continue };
            let band = Rect::from_x_y_ranges(view.x_range(), row.rect.y_range());
            if listing.is_idle.get(line) == Some(&true) && !is_old {
                ui.painter().rect_filled(band, 0, palette.well.gamma_multiply(0.6));
            }
            if cursor.is_some_and(|site| site.line == line + 1) {
                ui.painter().rect_filled(band, 0, palette.accent.gamma_multiply(0.16));
                ui.painter().rect_filled(band.with_max_x(band.left() + 3.0), 0, palette.accent);
            }
            let Some(note) = listing.notes.get(&line) else { continue };
            if row.row.indent == 0 && note.heat > 0.0 && !is_old {
                let right = view.left() + grid.gutter - grid.column_width / 2.0;
                let bar = Rect::from_x_y_ranges(egui::lerp(right..=view.left(), note.heat)..=right, band.y_range());
                ui.painter().rect_filled(bar.shrink2(vec2(0.0, 1.0)), 2, palette.warning.gamma_multiply(0.22));
            }
            if rows.get(index + 1).is_none_or(|next| next.row.line != row.row.line) {
                let left = row.rect.right() + if row.row.is_blank() { 0.0 } else { grid.column_width };
                let place = band.with_min_x(left).with_max_x(view.right() - RIGHT_MARGIN);
                if show_note(ui, cx, moment, note, place, row.row.line + 1, is_old) {
                    self.clicked = note.steps.last().copied().or(self.clicked);
                }
            }
        }
        if is_old {
            controls::badge(ui, view, Align2::RIGHT_BOTTOM, |ui| {
                let text = cx.tr("Values from before the edit", "고치기 전의 값입니다");
                ui.label(RichText::new(text).small().color(palette.warning));
            });
        }
    }
}

/// Returns whether it was clicked.
fn show_note(ui: &Ui, cx: &Cx, moment: &Moment, note: &Note, place: Rect, line: usize, is_old: bool) -> bool {
    let galley = note.text.lay_out(ui, place.width() - 2.0 * PADDING);
    let rect = place.with_max_x(place.left() + galley.size().x + 2.0 * PADDING).shrink2(vec2(0.0, 1.0));
    let is_live = !is_old && !note.steps.is_empty();
    let sense = if is_live { Sense::CLICK | Sense::DRAG } else { Sense::hover() };
    let response = ui.interact(rect, ui.make_persistent_id(("value", line)), sense);
    response.widget_info(|| {
        let label = format!("{} {line}: {}", cx.tr("Line", "줄"), note.text.text());
        WidgetInfo::labeled(egui::Role::Button, is_live, label)
    });
    let mut painter = ui.painter().clone();
    painter.multiply_opacity(if is_old { 0.35 } else { 1.0 });
    painter.rect_filled(rect, 4, if is_live && response.hovered() { palette(ui).control } else { palette(ui).card });
    painter.galley(pos2(rect.left() + PADDING, rect.center().y - galley.size().y / 2.0), galley, Color32::PLACEHOLDER);
    if response.dragged() {
        touch::scrolls_instead(ui, &response);
    }
    let exactly = |ui: &mut Ui| {
        ui.set_max_width(ui.spacing().tooltip_width);
        for step in note.steps.iter().map(|&step| &moment.trace.steps[step]) {
            let (Some(value), None) = (&step.value, step.turn_number()) else { continue };
            ui.label(RichText::new(format!("{}: {}", step.name, step.site.type_name)).monospace().weak());
            ui.label(RichText::new(value.to_string()).monospace().strong());
        }
        let hint = match note.steps.last().map(|&step| (moment.is_on_line_of(step), moment.trace.call_end(step))) {
            Some((true, Some(_))) => cx.tr("Click to see inside the call", "누르면 호출 안을 봅니다"),
            Some((false, Some(_))) => cx.tr(
                "Click to go to this line, and again to see inside the call",
                "누르면 이 줄로 가고, 한 번 더 누르면 호출 안을 봅니다",
            ),
            _ => cx.tr("Click to go to this line", "누르면 이 줄로 갑니다"),
        };
        ui.label(RichText::new(hint).small().weak());
    };
    is_live && response.on_hover_cursor(CursorIcon::PointingHand).on_hover_ui(exactly).clicked()
}
