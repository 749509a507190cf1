//! Many keys in one frame, in the orders in which the systems' input methods send them.

use egui::{Event, ImeEvent, Key, Modifiers, PointerButton, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::headless_ui::{HeadlessUi, headless_ui, settle};
use crate::support::{Sandbox, flat};

/// 안녕 하 as winit passes it on. A word is a syllable being formed, `-` is an empty one, `!` commits, and `=` is a key.
const ORDERS: [(&str, &str); 5] = [
    ("X11, in a window of its own", "- !안 - !녕 =_ - !하"),
    ("X11, in place", "- ㅇ 아 안 - !안 - - ㄴ 녀 녕 - !녕 - =_ - ㅎ 하 - !하 -"),
    ("Wayland", "- ㅇ - 아 - 안 - !안 ㄴ - 녀 - 녕 - !녕 =_ - ㅎ - 하 - !하 -"),
    ("Windows", "ㅇ 아 안 - !안 ㄴ 녀 녕 - !녕 =_ ㅎ 하 - !하"),
    ("macOS", "ㅇ 아 안 안 - !안 ㄴ 녀 녕 녕_ - !녕_ ㅎ 하 하 - !하"),
];

fn typed(order: &str) -> Vec<Event> {
    let event = |word: String| match word.split_at_checked(1) {
        Some(("!", text)) => Event::Ime(ImeEvent::Commit(text.into())),
        Some(("=", text)) => Event::Text(text.into()),
        _ => Event::Ime(ImeEvent::Preedit { text: word.replace('-', ""), active_range_chars: None }),
    };
    order.split(' ').map(|word| event(word.replace('_', " "))).collect()
}

fn press(modifiers: Modifiers, key: Key) -> Vec<Event> {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }).into()
}

fn in_one_frame(harness: &mut Harness<HeadlessUi>, events: &[Vec<Event>]) {
    harness.input_mut().events.extend(events.concat());
    harness.run_steps(12);
}

fn editing() -> (Sandbox, Harness<'static, HeadlessUi>) {
    let sandbox = Sandbox::with(&[("a.wgsl", &format!("//\n{}//", flat([0; 3])))]);
    let mut harness = headless_ui(sandbox.playground("a.wgsl"));
    harness.state_mut().workbench.panes.editor = true;
    settle(&mut harness);
    harness.get_by_role_and_label(Role::MultilineTextInput, "Code").focus();
    settle(&mut harness);
    in_one_frame(&mut harness, &[press(Modifiers::NONE, Key::End)]);
    (sandbox, harness)
}

fn code(harness: &Harness<HeadlessUi>) -> String {
    harness.get_by_role_and_label(Role::MultilineTextInput, "Code").value().unwrap()
}

#[test]
fn text_before_and_after_a_shortcut_goes_to_its_own_box() {
    for (system, order) in ORDERS {
        let (_sandbox, mut harness) = editing();
        in_one_frame(&mut harness, &[typed(order), press(Modifiers::COMMAND, Key::F), typed(order)]);
        assert_eq!(code(&harness).lines().next(), Some("//안녕 하"), "{system}");
        assert_eq!(harness.get_by_role_and_label(Role::TextInput, "Find").value().unwrap(), "안녕 하", "{system}");
    }
}

#[test]
fn text_after_a_click_goes_where_the_click_was() {
    let (_sandbox, mut harness) = editing();
    let pos = harness.get_by_role_and_label(Role::MultilineTextInput, "Code").rect().center();
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    let click = vec![Event::PointerMoved(pos), button(true), button(false)];
    in_one_frame(&mut harness, &[typed("!위"), click, typed("!아 !래")]);
    assert_eq!(code(&harness), format!("//위\n{}//아래", flat([0; 3])));
}

#[test]
fn a_preset_is_named_before_its_dialog_has_been_drawn() {
    for (system, order) in ORDERS {
        let sandbox = Sandbox::with(&[("a.wgsl", &flat([0; 3]))]);
        let mut harness = headless_ui(sandbox.playground("a.wgsl"));
        settle(&mut harness);
        let save_as = press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        in_one_frame(&mut harness, &[save_as, typed(order), press(Modifiers::NONE, Key::Enter)]);
        assert!(sandbox.path("presets/a/안녕 하.ron").exists(), "{system}");
    }
}

#[test]
fn text_in_the_frame_after_a_shortcut_waits_for_its_box() {
    let sandbox = Sandbox::with(&[("a.wgsl", &flat([0; 3]))]);
    let mut harness = headless_ui(sandbox.playground("a.wgsl"));
    settle(&mut harness);
    harness.input_mut().events.extend(press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S));
    harness.step();
    in_one_frame(&mut harness, &[typed("=a =b"), press(Modifiers::NONE, Key::Enter)]);
    assert!(sandbox.path("presets/a/ab.ron").exists());
}
