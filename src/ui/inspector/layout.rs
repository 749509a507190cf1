//! A uniform's members with their offsets in WGSL and in HLSL.

use std::sync::Arc;

use egui::{Color32, RichText, ScrollArea, Ui};

use super::row::{self, Cell};
use super::{byte_map, controls};
use crate::params::Fields;
use crate::params::layout::{Layout, Member};
use crate::scene::Scene;
use crate::scene::plan::Asset;
use crate::ui::Cx;
use crate::ui::theme::palette;

const NUMBER_WIDTH: f32 = 42.0;
const LEAST_TABLE_WIDTH: f32 = 310.0;

#[derive(Default)]
pub struct LayoutView {
    /// Names of variables or of their types; the first uniform that has one is shown.
    pub wanted: Vec<String>,
    layouts: Option<(Asset<Scene>, Vec<Layout>)>,
    /// The node that the pointer was on, in the table or the map.
    pointed: Option<usize>,
    /// The uniform whose first difference has been brought into sight.
    scrolled_for: Option<usize>,
}

enum Line<'a> {
    Member(&'a Member),
    PaddingAfter(&'a Member),
}

impl LayoutView {
    pub fn show(&mut self, ui: &mut Ui, cx: &Cx, scene: &Arc<Scene>) {
        let fields = &scene.fields;
        self.layouts.take_if(|(of, _)| !Arc::ptr_eq(&of.0, scene));
        let (_, layouts) = self.layouts.get_or_insert_with(|| {
            (Asset(scene.clone()), fields.blocks.iter().map(|block| Layout::of(fields, block)).collect())
        });
        let roots: Vec<_> = fields.blocks.iter().map(|block| &fields.nodes[block.node]).collect();
        let named = |name: &String| roots.iter().position(|root| root.name == *name || *root.type_name == **name);
        let current = self.wanted.iter().find_map(named).unwrap_or(0);
        let Some(layout) = layouts.get(current) else {
            return controls::note(ui, cx.tr("This shader has no uniforms.", "이 셰이더에는 유니폼이 없습니다."));
        };
        controls::strip(ui, |ui| {
            let names: Vec<_> = roots.iter().map(|root| format!("{}: {}", root.name, root.type_name)).collect();
            if let Some(index) = controls::choose(ui, cx.tr("Uniform", "유니폼"), &names, current) {
                self.wanted = vec![roots[index].name.clone()];
            }
            verdict(ui, cx, fields, layout);
        });
        let is_new = self.scrolled_for.replace(current) != Some(current);
        let has_map = ui.available_width() > byte_map::WIDTH + LEAST_TABLE_WIDTH;
        let (left, right) = controls::split(
            ui,
            (ui.available_width() - if has_map { byte_map::WIDTH + controls::GAP } else { 0.0 }).min(560.0),
        );
        let mut pointed = controls::within(ui, left, |ui| table(ui, cx, fields, layout, self.pointed, is_new));
        if has_map {
            pointed = pointed.or(controls::within(ui, right, |ui| byte_map::show(ui, fields, layout, self.pointed)));
        }
        if std::mem::replace(&mut self.pointed, pointed) != pointed {
            ui.ctx().request_repaint();
        }
    }
}

fn verdict(ui: &mut Ui, cx: &Cx, fields: &Fields, layout: &Layout) {
    let bytes = layout.members[0].wgsl.end;
    controls::note(ui, &format!("{bytes}{}", cx.tr(" bytes", "바이트")));
    let moved = layout.leaves(fields).filter(|member| member.differs()).count();
    if moved == 0 {
        return controls::note(ui, cx.tr("· the same offsets in HLSL", "· HLSL에서도 오프셋이 같습니다"));
    }
    let text = format!("· {} {moved}", cx.tr("offsets that differ in HLSL:", "HLSL에서 달라지는 오프셋:"));
    ui.label(RichText::new(text).color(palette(ui).warning));
}

/// Returns the node under the pointer.
fn table(
    ui: &mut Ui,
    cx: &Cx,
    fields: &Fields,
    layout: &Layout,
    pointed: Option<usize>,
    is_new: bool,
) -> Option<usize> {
    let lines = lines(layout);
    let words_width = ui.available_width() - 3.0 * NUMBER_WIDTH - 6.0;
    let types = layout.members.iter().skip(1).filter(|member| !member.repeats);
    let longest = types.map(|member| short_type(&fields.nodes[member.node].type_name).chars().count()).max();
    let type_width = row::width_of(ui, longest.unwrap_or(8)).max(36.0).min(0.42 * words_width);
    let name_width = words_width - type_width;
    ui.spacing_mut().item_spacing.y = 0.0;
    let words = [Cell::left(name_width, cx.tr("Member", "멤버")), Cell::left(type_width, cx.tr("Type", "타입"))];
    let numbers = [cx.tr("Size", "크기"), "WGSL", "HLSL"].map(|title| Cell::right(NUMBER_WIDTH, title));
    row::header(ui, words.into_iter().chain(numbers).map(Cell::prose));

    let (palette, mut under) = (palette(ui), None);
    let number = |number: u32| Cell::right(NUMBER_WIDTH, number.to_string());
    let indent = |member: &Member| 12.0 * member.depth.max(1) as f32;
    let mut area = ScrollArea::vertical().id_salt("members").auto_shrink(false);
    if is_new {
        let first = lines.iter().position(|line| matches!(line, Line::Member(member) if member.differs()));
        area = area.vertical_scroll_offset(
            (first.unwrap_or(0) as f32 + 2.0).mul_add(row::HEIGHT, -ui.available_height()).max(0.0),
        );
    }
    area.show_rows(ui, row::HEIGHT, lines.len(), |ui, shown| {
        for line in &lines[shown] {
            match line {
                Line::Member(member) => {
                    let node = &fields.nodes[member.node];
                    let mark = if member.differs() { palette.warning } else { palette.text };
                    let cells = [
                        Cell::left(name_width, &node.name).indent(indent(member)),
                        Cell::left(type_width, short_type(&node.type_name)).colour(palette.weak),
                        number(member.wgsl.end - member.wgsl.start).colour(palette.weak),
                        number(member.wgsl.start).colour(mark),
                        number(member.hlsl.start).colour(mark),
                    ];
                    let fill = match member.differs() {
                        _ if pointed == Some(member.node) => palette.control_hovered,
                        true => palette.warning.gamma_multiply(0.13),
                        false => Color32::TRANSPARENT,
                    };
                    let response = row::show(ui, fill, &cells);
                    if node.children.is_empty() {
                        let dot = response.rect.left_center() + egui::vec2(indent(member) - 5.0, 0.0);
                        ui.painter().circle_filled(dot, 4.0, controls::series_colour(ui, node.fields.start));
                    }
                    under = under.or(response.hovered().then_some(member.node));
                }
                Line::PaddingAfter(member) => {
                    let name = Cell::left(name_width + type_width, cx.tr("padding", "패딩")).indent(indent(member));
                    let cells = [name.prose(), number(member.padding), number(member.wgsl.end)];
                    row::show(ui, Color32::TRANSPARENT, &cells.map(|cell| cell.colour(palette.weak)));
                }
            }
        }
    });
    under
}

/// `vec3f` for `vec3<f32>`.
fn short_type(name: &str) -> String {
    name.replace("<f32>", "f").replace("<f16>", "h").replace("<i32>", "i").replace("<u32>", "u")
}

/// The members, with a line of padding after the last part of each that has some.
fn lines(layout: &Layout) -> Vec<Line<'_>> {
    let (mut lines, mut open) = (Vec::new(), Vec::<&Member>::new());
    let own_line = usize::from(layout.members.len() > 1);
    for next in layout.members[own_line..].iter().filter(|member| !member.repeats).map(Some).chain([None]) {
        while let Some(ended) = open.pop_if(|member| next.is_none_or(|next| next.depth <= member.depth)) {
            lines.extend((ended.padding > 0).then_some(Line::PaddingAfter(ended)));
        }
        lines.extend(next.map(Line::Member));
        open.extend(next);
    }
    lines
}
