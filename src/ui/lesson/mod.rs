//! The lesson pane, and the keys that walk the course.

mod buttons;
mod contents;
mod excerpt;
mod exercise;
mod page;

use egui::{Event, Frame, Key, Margin, Modifiers, Panel, Popup, ScrollArea, Ui, UiBuilder, vec2};

use self::buttons::WalkButtons;
use self::page::Page;
use super::Cx;
use crate::playground::Command;

/// In a pane less tall than this, the buttons join the title to leave the step more room.
const TALL: f32 = 520.0;
const BAR_ROOM: i8 = 9;

#[derive(Default)]
pub struct LessonPane {
    page: Option<Page>,
    /// How far the step could scroll up and down when it was last shown, and how far it is to.
    room: [f32; 2],
    scroll: f32,
}

impl LessonPane {
    /// Arrow keys and a presenter's clicker. Call it before any pane is shown, whether or not this one is.
    pub fn take_keys(&mut self, ui: &Ui, cx: &mut Cx) {
        let [above, below] = std::mem::take(&mut self.room);
        let is_teaching = cx.playground.step().is_some() || (cx.panes.lesson && cx.playground.lesson().is_some());
        let is_busy = Popup::is_any_open(ui.ctx()) || ui.memory(|memory| memory.top_modal_layer().is_some());
        if !is_teaching || is_busy || ui.ctx().text_edit_focused() {
            return;
        }
        // A slider that has the focus has the arrows too.
        let has_arrows = ui.memory(|memory| memory.focused().is_none());
        let mut take = |key, is_repeat: bool| {
            match key {
                Key::ArrowDown if has_arrows && below > 1.0 => self.scroll = below,
                Key::ArrowUp if has_arrows && above > 1.0 => self.scroll = -above,
                Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown if !has_arrows => return false,
                // A button held a moment too long must not skip steps.
                _ if is_repeat => {}
                Key::PageDown | Key::ArrowRight | Key::ArrowDown => cx.send(Command::NextStep),
                _ => cx.send(Command::PreviousStep),
            }
            true
        };
        let keys = [Key::PageUp, Key::PageDown, Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown];
        ui.input_mut(|input| {
            input.events.retain(|event| match *event {
                Event::Key { key, pressed: true, repeat, modifiers: Modifiers::NONE, .. } if keys.contains(&key) => {
                    !take(key, repeat)
                }
                _ => true,
            })
        });
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let playground = cx.playground;
        let Some(lesson) = playground.lesson() else { return };
        let Some((index, step)) = playground.step() else { return contents::cover(ui, cx, lesson) };
        let buttons = WalkButtons::new(cx, index);
        if ui.available_height() < TALL {
            contents::header(ui, cx, lesson, index, |ui, cx| buttons.show_small(ui, cx));
        } else {
            contents::header(ui, cx, lesson, index, |_, _| {});
            let frame = Frame::new().inner_margin(Margin { top: 8, ..Margin::ZERO });
            let footer = Panel::bottom("lesson footer").frame(frame).show_separator_line(false);
            footer.show(ui, |ui| buttons.show(ui, cx));
        }
        let page = Page::refreshed(self.page.take(), playground, step);
        let page = self.page.insert(page);
        let most = ui.available_height() * 0.8;
        // Each step starts at its top.
        let area = ScrollArea::vertical().id_salt(("step", playground.steps_started())).auto_shrink(false);
        // The scroll bar goes in the pane's margin, clear of the text.
        let room = ui.available_rect_before_wrap();
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(room.with_max_x(room.right() + f32::from(BAR_ROOM))));
        let area = area.content_margin(Margin { right: BAR_ROOM, ..Margin::ZERO }).min_scrolled_height(0.0);
        let shown = area.show(ui, |ui| {
            if self.scroll != 0.0 {
                ui.scroll_with_delta(vec2(0.0, -std::mem::take(&mut self.scroll).clamp(-most, most)));
            }
            page.show(ui, cx);
        });
        let above = shown.state.clamped_offset().y;
        self.room = [above, shown.content_size.y - shown.inner_rect.height() - above];
    }
}
