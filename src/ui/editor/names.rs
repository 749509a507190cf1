//! From a name to its declaration and back, to its uses, and to a new name.

use std::path::PathBuf;

use egui::{Button, Key, KeyboardShortcut, Modifiers, Panel, RichText, ScrollArea, Sides, Ui};

use super::actions::Action;
use super::assist::{self, Request};
use super::{Editor, find};
use crate::analysis::{Analysis, Edit, Includers, Kind, Location};
use crate::diagnostic::{Diagnostic, Span};
use crate::editing::files;
use crate::file_kind::FileKind;
use crate::sources::SourceFile;
use crate::ui::icons::Icon;
use crate::ui::problems::with_code;
use crate::ui::theme::palette;
use crate::ui::widgets::{self, Answer};
use crate::ui::{Cx, code};

/// A longer list is for reading in the files themselves.
const MAX_LISTED: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NameAction {
    Explain,
    GoToDefinition,
    GoBack,
    FindUses,
    Rename,
}

#[derive(Default)]
pub struct Names {
    /// Where each jump started: a file, and a line and a column from 1.
    trail: Vec<(PathBuf, usize, usize)>,
    uses: Option<UseList>,
    renaming: Option<Renaming>,
}

struct UseList {
    name: String,
    count: usize,
    places: Vec<(PathBuf, Span)>,
}

struct Renaming {
    old: String,
    new: String,
    /// It means nothing outside its function.
    is_local: bool,
    is_fresh: bool,
    refusal: Option<Diagnostic>,
}

impl NameAction {
    fn keys(self, ui: &Ui) -> KeyboardShortcut {
        let (modifiers, key) = match self {
            Self::Explain => (Modifiers::COMMAND, Key::I),
            Self::GoToDefinition => (Modifiers::NONE, Key::F12),
            // Alt alone moves by words there.
            Self::GoBack if ui.ctx().os().is_mac() => (Modifiers::COMMAND | Modifiers::ALT, Key::ArrowLeft),
            Self::GoBack => (Modifiers::ALT, Key::ArrowLeft),
            Self::FindUses => (Modifiers::SHIFT, Key::F12),
            Self::Rename => (Modifiers::NONE, Key::F2),
        };
        KeyboardShortcut::new(modifiers, key)
    }

    pub fn pressed(ui: &Ui) -> Option<Self> {
        let is_pressed = |action: &Self| {
            let keys = action.keys(ui);
            ui.input_mut(|input| input.consume_shortcut(&keys))
        };
        let goes_back = ui.input(|input| input.pointer.button_pressed(egui::PointerButton::Extra1));
        // A key with Shift would also pass for the key alone.
        let keyed = [Self::FindUses, Self::GoToDefinition, Self::Rename, Self::GoBack];
        keyed.into_iter().find(is_pressed).or(goes_back.then_some(Self::GoBack))
    }

    pub fn label(self, cx: &Cx) -> &'static str {
        match self {
            Self::Explain => cx.tr("Explain this name", "이 이름 설명 보기"),
            Self::GoToDefinition => cx.tr("Go to its definition", "정의로 이동"),
            Self::GoBack => cx.tr("Back to where I was", "있던 곳으로 돌아가기"),
            Self::FindUses => cx.tr("Find its uses", "쓰인 곳 찾기"),
            Self::Rename => cx.tr("Rename it everywhere", "모든 곳에서 이름 바꾸기"),
        }
    }

    /// What can be done with the name at the caret.
    pub fn menu(ui: &mut Ui, cx: &Cx) -> Option<Action> {
        let mut chosen = None;
        for action in [Self::Explain, Self::GoToDefinition, Self::FindUses, Self::Rename] {
            let keys = ui.ctx().format_shortcut(&action.keys(ui));
            if ui.add(Button::new(action.label(cx)).shortcut_text(keys)).accessible_name(action.label(cx)).clicked() {
                chosen = Some(Action::Name(action));
            }
        }
        chosen
    }
}

impl Names {
    pub fn can_go_back(&self) -> bool {
        !self.trail.is_empty()
    }

    /// Under the text.
    pub fn show_uses(&mut self, ui: &mut Ui, cx: &Cx) -> Option<Action> {
        let UseList { name, count, places } = self.uses.as_ref()?;
        let (mut action, mut closes, palette) = (None, false, palette(ui));
        let row_height = ui.spacing().interact_size.y;
        let height = (row_height * places.len().min(6) as f32).min(ui.available_height() * 0.35);
        let frame = egui::Frame::new().inner_margin(egui::Margin { top: 4, ..egui::Margin::ZERO });
        let panel = Panel::bottom("editor uses").frame(frame).show_separator_line(false).resizable(false);
        panel.exact_size(height + row_height + 16.0).show(ui, |ui| {
            let title =
                cx.playground.language().pick(format!("`{name}`: {count} in all"), format!("`{name}`: 모두 {count}곳"));
            let close =
                |ui: &mut Ui| widgets::icon_button(ui, Icon::Close, cx.tr("Close the uses", "쓰인 곳 닫기")).clicked();
            closes = Sides::new().shrink_left().show(ui, |ui| ui.label(with_code(ui, &title, palette.text)), close).1;
            ui.spacing_mut().item_spacing.y = 0.0;
            let rows = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height);
            rows.show_rows(ui, row_height, places.len(), |ui, shown| {
                for (path, span) in &places[shown] {
                    let place = format!("{}:{}", files::short_name(cx.playground.place(), path), span.line);
                    let line = span.excerpt.trim();
                    let button = Button::new(code::coloured(ui, line)).frame_when_inactive(false).truncate();
                    let button = button.right_text(RichText::new(&place).small().color(palette.weak));
                    let button = button.min_size(egui::vec2(ui.available_width(), row_height));
                    if ui.add(button).accessible_name(format!("{place}:{}", span.column)).clicked() {
                        action = Some(Action::GoTo(path.clone(), span.line, span.column));
                    }
                }
            });
        });
        self.uses.take_if(|_| closes);
        action
    }
}

impl Editor {
    /// About the caret's place. Who includes what is searched anew, since a rename must miss nobody.
    fn ask<T>(&mut self, cx: &Cx, question: impl FnOnce(&mut Analysis, &std::path::Path, usize) -> T) -> T {
        let (path, buffer) = (&self.current, &self.workspace.document(&self.current).buffer);
        let file = SourceFile::new(path, buffer.text());
        assist::ask(cx, &Includers::default(), file, |analysis| question(analysis, path, buffer.selection().caret))
    }

    pub(super) fn act_on_name(&mut self, cx: &mut Cx, action: NameAction) {
        let area = self.areas.entry(self.current.clone()).or_default();
        if action != NameAction::Rename {
            area.take_focus();
        }
        let name = |place: &Location| place.file.text[place.bytes.clone()].to_owned();
        let done = match action {
            NameAction::Explain => return area.assist.request(Request::Explain),
            NameAction::GoBack => {
                if let Some((path, line, column)) = self.names.trail.pop() {
                    self.go_to(path, line, column).take_focus();
                }
                return;
            }
            NameAction::GoToDefinition => {
                self.ask(cx, |analysis, path, at| analysis.definition(path, at)).map(|place| {
                    let span = Span::new(&place.file.text, place.bytes);
                    self.jump(place.file.path.to_path_buf(), span.line, span.column);
                })
            }
            NameAction::FindUses => {
                let mut all = self.ask(cx, |analysis, path, at| analysis.references(path, at));
                all.retain(|place| !is_hidden(cx, place));
                let listed = |place: &Location| {
                    (place.file.path.to_path_buf(), Span::new(&place.file.text, place.bytes.clone()))
                };
                let places = all.iter().take(MAX_LISTED).map(listed).collect();
                all.first().map(|first| self.names.uses = Some(UseList { name: name(first), count: all.len(), places }))
            }
            NameAction::Rename => self.ask(cx, |analysis, path, at| analysis.uses(path, at)).map(|uses| {
                let (is_local, old) = (matches!(uses.symbol.kind, Kind::Local | Kind::Parameter), uses.symbol.name);
                self.names.renaming = Some(Renaming { new: old.clone(), old, is_local, is_fresh: true, refusal: None });
            }),
        };
        if done.is_none() {
            cx.notify(Err(Diagnostic::error("the caret is not on a name that this scene declares")));
        }
    }

    /// So that the way back is known.
    pub(super) fn jump(&mut self, path: PathBuf, line: usize, column: usize) {
        let (from_line, from_column) = self.workspace.document(&self.current).buffer.caret_place();
        let from = (self.current.clone(), from_line, from_column);
        self.names.trail.extend((from != (path.clone(), line, column)).then_some(from));
        self.go_to(path, line, column).take_focus();
    }

    /// An answer changes no other file, and a name cannot be followed into code that is hidden.
    fn apart_from_tasks(&mut self, cx: &Cx, mut edits: Vec<Edit>, is_local: bool) -> Result<Vec<Edit>, Diagnostic> {
        let is_answer = self.workspace.document(&self.current).is_answer();
        if is_local {
            // What a lesson says of a task's locals is about the solution's.
            edits.retain(|edit| !is_answer || *edit.at.file.path == self.current);
            return Ok(edits);
        }
        let reaches_task = |Edit { at: Location { file, .. }, .. }: &Edit| match is_answer {
            true => *file.path != self.current,
            false => !crate::scene::functions_in(&file.text, &cx.playground.hidden_functions(&file.path)).is_empty(),
        };
        let refusal = || Diagnostic::error("a rename cannot reach into or out of a task's code");
        if edits.iter().any(reaches_task) { Err(refusal()) } else { Ok(edits) }
    }

    pub(super) fn show_renaming(&mut self, ui: &Ui, cx: &mut Cx) {
        let Some(mut renaming) = self.names.renaming.take() else { return };
        let answer = widgets::dialog(ui, cx.tr("Rename", "이름 바꾸기"), |ui| renaming.show(ui, cx));
        if answer == Some(Answer::Yes) {
            ui.ctx().request_repaint();
            let edits = self.ask(cx, |analysis, path, at| analysis.rename(path, at, renaming.new.trim()));
            let edits = edits.and_then(|edits| self.apart_from_tasks(cx, edits, renaming.is_local));
            match edits.and_then(|edits| Ok((edits.len(), self.workspace.apply(&edits)?))) {
                Ok((_, 1)) => {}
                Ok((places, files)) => cx.notify(Ok(cx.playground.language().pick(
                    format!("Renamed {places} places in {files} files. Saving one saves them all."),
                    format!("파일 {files}개에서 {places}곳을 바꿨습니다. 하나를 저장하면 모두 저장됩니다."),
                ))),
                Err(refusal) => {
                    return self.names.renaming = Some(Renaming { refusal: Some(refusal), is_fresh: true, ..renaming });
                }
            }
            self.names.uses = None;
        }
        if answer.is_some() {
            self.areas.entry(self.current.clone()).or_default().take_focus();
            ui.ctx().request_repaint();
        } else {
            self.names.renaming = Some(renaming);
        }
    }
}

impl Renaming {
    fn show(&mut self, ui: &mut Ui, cx: &Cx) -> Option<Answer> {
        let id = egui::Id::unique("editor new name");
        if std::mem::take(&mut self.is_fresh) {
            find::focus_and_select(ui, id, &self.new);
        }
        let typed = find::text_box(ui, &mut self.new, id, cx.tr("New name", "새 이름"));
        let is_entered = typed.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if !is_entered && ui.memory(|memory| memory.focused().is_none()) {
            typed.request_focus();
        }
        if let Some(refusal) = &self.refusal {
            ui.label(with_code(ui, &cx.explain(refusal), palette(ui).error));
            if let (Some(path), Some(span)) = (&refusal.file, &refusal.span) {
                let place = format!("{}:{}", files::short_name(cx.playground.place(), path), span.line);
                ui.label(RichText::new(format!("{place}  {}", span.excerpt.trim())).monospace().weak());
            }
        }
        widgets::dialog_buttons(ui, cx, cx.tr("Rename all", "모두 바꾸기"), self.new.trim() != self.old, is_entered)
    }
}

/// The lines of a task's solution are not to be read before it is offered.
fn is_hidden(cx: &Cx, place: &Location) -> bool {
    let hidden = cx.playground.hidden_functions(&place.file.path);
    let is_withheld = FileKind::Lesson.matches(&place.file.path) && !cx.playground.offers_solutions();
    is_withheld
        || !hidden.is_empty()
            && crate::scene::functions_in(&place.file.text, &hidden)
                .iter()
                .any(|bytes| bytes.contains(&place.bytes.start))
}
