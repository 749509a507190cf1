//! What a key or a button can ask of the window.
//!
//! egui names a key by its letter, or by its place on the keyboard where the layout gives no Latin letter. So
//! shortcuts work while a Korean keyboard is active.

use egui::{Event, Key, KeyboardShortcut, Modifiers, Response, Ui};

use super::icons::Icon;
use super::{Cx, widgets};
use crate::host::IS_DESKTOP;
use crate::trace::Move;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    PlayOrPause,
    StepBack,
    StepForward,
    Restart,
    ResetCamera,
    Fly,
    GiveKeys,
    Screenshot,
    Export,
    Undo,
    Redo,
    Search,
    SavePreset,
    SavePresetAs,
    PreviousPreset,
    NextPreset,
    OpenFile,
    OpenFolder,
    Lesson,
    Editor,
    Debugger,
    Step(Move),
    Inspector,
    Fields,
    Bare,
    Present,
    Pen,
    Pointer,
    Erase,
    FullScreen,
    Theme,
    Language,
    Larger,
    Smaller,
    UsualSize,
    Help,
}

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::SHIFT, key)
}

const fn command(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn command_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

/// The first that matches a key press wins, and an action's first is the one that is shown.
const KEYS: &[(KeyboardShortcut, Action)] = &[
    (plain(Key::Space), Action::PlayOrPause),
    (plain(Key::Comma), Action::StepBack),
    (plain(Key::Period), Action::StepForward),
    (plain(Key::R), Action::Restart),
    (plain(Key::C), Action::ResetCamera),
    (plain(Key::V), Action::Fly),
    (plain(Key::G), Action::GiveKeys),
    (plain(Key::S), Action::Screenshot),
    (command(Key::E), Action::Export),
    (command_shift(Key::Z), Action::Redo),
    (command(Key::Y), Action::Redo),
    (command(Key::Z), Action::Undo),
    (plain(Key::Slash), Action::Search),
    (command_shift(Key::S), Action::SavePresetAs),
    (command(Key::S), Action::SavePreset),
    (plain(Key::OpenBracket), Action::PreviousPreset),
    (plain(Key::CloseBracket), Action::NextPreset),
    (command_shift(Key::O), Action::OpenFolder),
    (command(Key::O), Action::OpenFile),
    (plain(Key::L), Action::Lesson),
    (plain(Key::E), Action::Editor),
    (plain(Key::D), Action::Debugger),
    (shift(Key::N), Action::Step(Move::BackOver)),
    (plain(Key::N), Action::Step(Move::Over)),
    (shift(Key::J), Action::Step(Move::BackInto)),
    (plain(Key::J), Action::Step(Move::Into)),
    (plain(Key::U), Action::Step(Move::Out)),
    (plain(Key::I), Action::Inspector),
    (plain(Key::F), Action::Fields),
    (plain(Key::B), Action::Bare),
    (plain(Key::P), Action::Present),
    (plain(Key::F5), Action::Present),
    (plain(Key::W), Action::Pen),
    (plain(Key::Q), Action::Pointer),
    (plain(Key::X), Action::Erase),
    (plain(Key::F11), Action::FullScreen),
    (plain(Key::T), Action::Theme),
    (plain(Key::K), Action::Language),
    (command(Key::Plus), Action::Larger),
    (command(Key::Equals), Action::Larger),
    (command(Key::Minus), Action::Smaller),
    (command(Key::Num0), Action::UsualSize),
    (plain(Key::F1), Action::Help),
    (plain(Key::Questionmark), Action::Help),
];

impl Action {
    /// Whether it can be done where Sward runs.
    pub fn is_offered(self) -> bool {
        IS_DESKTOP || !matches!(self, Self::Export | Self::OpenFile | Self::OpenFolder)
    }

    /// Whether the keys that follow this one may go to the shader or the camera.
    pub fn gives_keyboard(key: Key) -> bool {
        KEYS.iter().any(|(keys, action)| keys.logical_key == key && matches!(action, Self::Fly | Self::GiveKeys))
    }

    /// Those whose keys were pressed and that no panel has consumed.
    pub fn pressed(ui: &Ui, is_typing: bool) -> Vec<Self> {
        let has_focus = ui.memory(|memory| memory.focused().is_some());
        let action = |event: &Event| {
            let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return None };
            let matches =
                |keys: &KeyboardShortcut| keys.logical_key == key && modifiers.matches_logically(keys.modifiers);
            let &(_, action) = KEYS.iter().find(|(keys, _)| matches(keys))?;
            let edits_text = matches!(action, Self::Undo | Self::Redo)
                || !(modifiers.command || matches!(key, Key::F1 | Key::F5 | Key::F11));
            let is_taken = (is_typing && edits_text) || (has_focus && key == Key::Space);
            let repeats =
                matches!(action, Self::StepBack | Self::StepForward | Self::Step(_) | Self::Undo | Self::Redo);
            (action.is_offered() && !is_taken && (repeats || !repeat)).then_some(action)
        };
        ui.input(|input| input.events.iter().filter_map(action).collect())
    }

    pub fn keys(self, ui: &Ui) -> String {
        let keys = KEYS.iter().find(|(_, action)| *action == self).map(|(keys, _)| keys);
        keys.map_or_else(String::new, |keys| {
            let modifiers = egui::ModifierNames::NAMES.format(&keys.modifiers, ui.ctx().os().is_mac());
            let key = keys.logical_key.symbol_or_name();
            if modifiers.is_empty() { key.to_owned() } else { format!("{modifiers}+{key}") }
        })
    }

    pub fn name(self, cx: &Cx) -> &'static str {
        match self {
            Self::PlayOrPause if cx.playground.clock().playing => cx.tr("Pause", "일시 정지"),
            Self::PlayOrPause => cx.tr("Play", "재생"),
            Self::StepBack => cx.tr("One tick back", "한 틱 뒤로"),
            Self::StepForward => cx.tr("One tick forward", "한 틱 앞으로"),
            Self::Restart => cx.tr("Restart", "처음부터"),
            Self::ResetCamera => cx.tr("Reset the camera", "카메라 되돌리기"),
            Self::Fly => cx.tr("Fly the camera", "카메라 비행"),
            Self::GiveKeys => cx.tr("Give the shader the keyboard", "셰이더에 키보드 넘기기"),
            Self::Screenshot => cx.tr("Screenshot", "스크린샷"),
            Self::Export => cx.tr("Export", "내보내기"),
            Self::Undo => cx.tr("Undo", "실행 취소"),
            Self::Redo => cx.tr("Redo", "다시 실행"),
            Self::Search => cx.tr("Search fields", "필드 검색"),
            Self::SavePreset => cx.tr("Save preset", "프리셋 저장"),
            Self::SavePresetAs => cx.tr("Save as a new preset", "새 프리셋으로 저장"),
            Self::PreviousPreset => cx.tr("Previous preset", "이전 프리셋"),
            Self::NextPreset => cx.tr("Next preset", "다음 프리셋"),
            Self::OpenFile => cx.tr("Open a file", "파일 열기"),
            Self::OpenFolder => cx.tr("Open a course", "코스 열기"),
            Self::Lesson => cx.tr("Lesson", "수업"),
            Self::Editor => cx.tr("Editor", "편집기"),
            Self::Debugger => cx.tr("Debugger", "디버거"),
            Self::Step(Move::Over) => cx.tr("Next line", "다음 줄"),
            Self::Step(Move::BackOver) => cx.tr("Previous line", "이전 줄"),
            Self::Step(Move::Into) => cx.tr("Into the call", "호출 안으로"),
            Self::Step(Move::BackInto) => cx.tr("Back, into calls too", "호출 안까지 거꾸로"),
            Self::Step(Move::Out) => cx.tr("Out of the function", "함수 밖으로"),
            Self::Inspector => cx.tr("Inspector", "인스펙터"),
            Self::Fields => cx.tr("Fields", "필드"),
            Self::Bare => cx.tr("Only the picture", "화면만 보기"),
            Self::Present => cx.tr("Presentation mode", "발표 모드"),
            Self::Pen => cx.tr("Pen", "펜"),
            Self::Pointer => cx.tr("Pointer", "포인터"),
            Self::Erase => cx.tr("Erase the pen's strokes", "펜 자국 모두 지우기"),
            Self::FullScreen => cx.tr("Full screen", "전체 화면"),
            Self::Theme => cx.tr("Light or dark", "밝게 / 어둡게"),
            Self::Language => cx.tr("Korean or English", "한국어 / 영어"),
            Self::Larger => cx.tr("Larger type", "글자 크게"),
            Self::Smaller => cx.tr("Smaller type", "글자 작게"),
            Self::UsualSize => cx.tr("Usual type size", "기본 글자 크기"),
            Self::Help => cx.tr("Help", "도움말"),
        }
    }

    pub fn button(self, ui: &mut Ui, cx: &mut Cx, icon: Icon) {
        self.toggle(ui, cx, icon, false);
    }

    pub fn toggle(self, ui: &mut Ui, cx: &mut Cx, icon: Icon, is_on: bool) {
        let response = widgets::silent_icon_toggle(ui, icon, self.name(cx), is_on);
        self.attach(response, cx);
    }

    pub fn menu_item(self, ui: &mut Ui, cx: &mut Cx) {
        if self.is_offered() && ui.add(egui::Button::new(self.name(cx)).shortcut_text(self.keys(ui))).clicked() {
            cx.actions.push(self);
        }
    }

    /// Makes any button do this, with the keys in its tooltip.
    pub fn attach(self, response: Response, cx: &mut Cx) {
        let tooltip = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                (ui.add(egui::Label::new(self.name(cx)).extend()), widgets::key_cap(ui, &self.keys(ui)))
            });
        };
        if response.on_hover_ui(tooltip).clicked() {
            cx.actions.push(self);
        }
    }
}
