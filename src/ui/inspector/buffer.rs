//! A buffer as a table. Only the rows in sight are read back.

use std::ops::Range;

use egui::{RichText, ScrollArea, Sense, Slider, Ui};

use super::controls::{self, brief, grouped};
use super::probe;
use super::row::{self, Cell};
use super::writer::Writer;
use crate::gpu::Readback;
use crate::jobs::Latest;
use crate::params::Shape;
use crate::scene::table::{Column, Table};
use crate::trace::Target;
use crate::ui::theme::palette;
use crate::ui::{Cx, debugger};

/// A buffer, the table and rows wanted of it, and the playground's frame.
type Question = (wgpu::Buffer, Table, Range<u64>, u64);

#[derive(Default)]
pub struct BufferView {
    table: usize,
    /// The first row in sight. A scroll area's offset is too coarse for millions of rows.
    top: f64,
    bytes: Latest<Question, Option<Vec<u8>>>,
}

impl BufferView {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        tables: &[Table],
        buffer: &wgpu::Buffer,
        writer: Option<Writer>,
        chooser: impl FnOnce(&mut Ui),
    ) {
        self.table = self.table.min(tables.len().saturating_sub(1));
        let Some(table) = tables.get(self.table) else {
            ui.horizontal(chooser);
            return controls::note(ui, cx.tr("64-bit numbers cannot be shown.", "64비트 수는 표시할 수 없습니다."));
        };
        let count = table.rows(buffer.size());
        let thread_of = writer.filter(|_| table.is_array).and_then(|writer| writer.of_rows(cx));
        controls::strip(ui, |ui| {
            chooser(ui);
            self.heading(ui, cx, tables, count);
            if let Some(pass) = writer.filter(|_| thread_of.is_some()).map(Writer::name) {
                let [english, korean] =
                    [format!("Click a row to trace it in {pass}."), format!("행을 누르면 {pass}에서 추적합니다.")];
                controls::note(ui, &cx.playground.language().pick(english, korean));
            }
        });
        // The header and the scroll bar take a row's height each.
        let in_sight = ((ui.available_height() / row::HEIGHT - 1.4) as u64).max(1).min(count);
        if ui.rect_contains_pointer(ui.available_rect_before_wrap()) {
            self.top -= f64::from(ui.input(|input| input.smooth_scroll_delta().y) / row::HEIGHT);
        }
        self.top = self.top.clamp(0.0, count.saturating_sub(1) as f64);
        let first = (self.top as u64).min(count - in_sight);
        let wanted = first..first + in_sight;
        if wanted.is_empty() {
            return;
        }
        self.bytes.ask((buffer.clone(), table.clone(), wanted.clone(), cx.runtime.frames()), || {
            controls::read_back(Readback::buffer(cx.runtime.gpu(), buffer, table.bytes(&wanted)), |read| read.bytes)
        });
        controls::poll_again(ui, self.bytes.is_busy());
        // Rows are shown with the numbers that they were read under, so that none is ever blank or wrong.
        if let Some(((_, table, rows, _), Some(bytes))) = self.bytes.get() {
            ui.spacing_mut().item_spacing.y = 0.0;
            let cell = |row, column: &Column| table.cell(rows, bytes, row, column).unwrap_or_default();
            if table.is_array {
                elements(ui, cx, table, rows.clone(), thread_of, cell)
            } else {
                members(ui, table, cell)
            }
        }
    }

    fn heading(&mut self, ui: &mut Ui, cx: &Cx, tables: &[Table], count: u64) {
        let table = &tables[self.table];
        let names: Vec<_> =
            tables.iter().map(|table| if table.path.is_empty() { &table.type_name } else { &table.path }).collect();
        if tables.len() > 1
            && let Some(index) = controls::choose(ui, cx.tr("Part of the buffer", "버퍼의 부분"), &names, self.table)
        {
            (self.table, self.top) = (index, 0.0);
        }
        if table.is_array {
            controls::note(ui, &format!("{} × {}", table.type_name, grouped(count)));
            let mut first = self.top as u64;
            let slider = Slider::new(&mut first, 0..=count.saturating_sub(1));
            if ui.add(slider.text(cx.tr("First row", "첫 행"))).changed() {
                self.top = first as f64;
            }
        } else if tables.len() == 1 {
            controls::note(ui, &table.type_name);
        }
        if table.is_cut {
            controls::note(ui, cx.tr("Later columns are left out.", "뒤쪽 열은 생략했습니다."));
        }
    }
}

/// A row for each element, and a column for each number in it.
fn elements(
    ui: &mut Ui,
    cx: &mut Cx,
    table: &Table,
    rows: Range<u64>,
    thread_of: Option<impl Fn(u64) -> Target>,
    cell: impl Fn(u64, &Column) -> Vec<f64>,
) {
    let titles = |column: &Column| -> Vec<_> {
        let title = |index| format!("{}{}", column.path, component(column.shape, index));
        (0..column.shape.count()).map(|index| title(index).trim_start_matches('.').to_owned()).collect()
    };
    let titles: Vec<_> = table.columns.iter().flat_map(titles).collect();
    let widths: Vec<_> = titles.iter().map(|title| row::width_of(ui, title.chars().count().max(10))).collect();
    let (index_width, weak) = (row::width_of(ui, rows.end.to_string().len().max(3)), palette(ui).weak);
    ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        let header = titles.iter().zip(&widths).map(|(title, &width)| Cell::right(width, title));
        row::header(ui, std::iter::once(Cell::right(index_width, "#")).chain(header));
        for index in rows {
            let numbers = table
                .columns
                .iter()
                .flat_map(|column| cell(index, column).into_iter().map(move |number| (column, number)));
            let numbers: Vec<_> = numbers.collect();
            let mut cells = vec![Cell::right(index_width, index.to_string()).colour(weak)];
            cells.extend(numbers.iter().zip(&widths).map(|(&(column, number), &width)| {
                let cell =
                    Cell::right(width, if column.shape.scalar.is_float() { brief(number) } else { number.to_string() });
                if number.is_finite() { cell } else { cell.colour(palette(ui).error) }
            }));
            let thread = thread_of.as_ref().map(|thread_of| thread_of(index));
            let is_traced = thread.is_some() && thread.as_ref() == cx.playground.traced();
            let response =
                row::show(ui, if is_traced { palette(ui).accent_wash } else { row::stripe(ui, index) }, &cells);
            let response = if thread.is_some() { response.interact(Sense::CLICK) } else { response };
            thread.filter(|_| response.clicked()).into_iter().for_each(|thread| debugger::pick(cx, thread));
            let Some(pointer) = response.hover_pos() else { continue };
            let mut right = response.rect.left() + index_width;
            let under = widths.iter().position(|width| {
                right += width;
                right > pointer.x
            });
            if let Some((title, &(column, number))) = under.and_then(|at| titles.get(at).zip(numbers.get(at))) {
                probe::beside(ui, pointer, |ui| {
                    ui.label(RichText::new(format!("[{index}] {title}")).monospace().weak());
                    ui.label(RichText::new(column.shape.scalar.format(number)).monospace().size(15.0).strong());
                });
            }
        }
    });
}

/// A row for each member.
fn members(ui: &mut Ui, table: &Table, cell: impl Fn(u64, &Column) -> Vec<f64>) {
    let describe = |column: &Column| {
        let numbers: Vec<_> = cell(0, column).into_iter().map(|number| column.shape.scalar.format(number)).collect();
        [column.path.trim_start_matches('.').to_owned(), column.type_name.clone(), numbers.join(", ")]
    };
    let lines: Vec<_> = table.columns.iter().map(describe).collect();
    let longest = |part: usize| lines.iter().map(|line| line[part].chars().count() + 2).max().unwrap_or(0);
    let widths = [0, 1, 2].map(|part| row::width_of(ui, longest(part)));
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        for ([name, ty, value], index) in lines.iter().zip(0..) {
            let value = Cell::left(widths[2].max(ui.clip_rect().width() - widths[0] - widths[1] - 8.0), value);
            let cells = [Cell::left(widths[0], name), Cell::left(widths[1], ty).colour(palette(ui).weak), value];
            row::show(ui, row::stripe(ui, index), &cells);
        }
    });
}

/// `.y` or `[2].x`; nothing for a scalar.
fn component(shape: Shape, index: usize) -> String {
    let axis = ["x", "y", "z", "w"][index % shape.rows];
    match (shape.rows, shape.columns) {
        (1, _) => String::new(),
        (_, 1) => format!(".{axis}"),
        _ => format!("[{}].{axis}", index / shape.rows),
    }
}
