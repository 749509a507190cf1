//! Files that came from elsewhere, mended in the editor.

use egui::{Key, Modifiers, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::headless_ui::{HeadlessUi, headless_ui, settle, until};
use crate::support::{Sandbox, colour, flat};

const GREEN: [u8; 3] = [0, 255, 0];

fn editing(bytes: &[u8]) -> (Sandbox, Harness<'static, HeadlessUi>) {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("a.wgsl", bytes);
    let mut harness = headless_ui(sandbox.playground("a.wgsl"));
    harness.state_mut().workbench.panes.editor = true;
    settle(&mut harness);
    (sandbox, harness)
}

fn click(harness: &mut Harness<HeadlessUi>, label: &str) {
    harness.get_by_label(label).click();
    settle(harness);
}

fn text(harness: &Harness<HeadlessUi>) -> String {
    harness.get_by_role_and_label(Role::MultilineTextInput, "Code").value().unwrap()
}

fn until_green(harness: &mut Harness<HeadlessUi>) {
    until(harness, "it draws", |harness| colour(&harness.state().playground) == Some(GREEN));
}

#[test]
fn a_cp949_comment_among_utf8_ones_is_read_and_saved_with_a_backup() {
    let bytes = ["// 풀밭\r\n".as_bytes(), b"// \xB9\xD9\xB6\xF7 \x8C\x63\r\n", flat(GREEN).as_bytes()].concat();
    let (sandbox, mut harness) = editing(&bytes);
    assert!(harness.state().playground.diagnostics()[0].is_error());
    click(&mut harness, "Korean (CP949)");
    let mended = format!("// 풀밭\r\n// 바람 똠\r\n{}", flat(GREEN));
    assert_eq!(text(&harness), mended);
    until_green(&mut harness);
    assert_eq!(std::fs::read(sandbox.path("a.wgsl")).unwrap(), bytes);

    click(&mut harness, "Save as UTF-8");
    assert_eq!(sandbox.read("a.wgsl"), mended);
    assert_eq!(std::fs::read(sandbox.path("a.wgsl.bak")).unwrap(), bytes);
    assert!(harness.query_by_label("Another encoding").is_none());
}

#[test]
fn a_cp949_comment_that_is_valid_utf8_too_is_read_as_korean() {
    let written = format!("// 바람\n// 풀\n{}", flat(GREEN));
    let (_sandbox, mut harness) = editing(&encoding_rs::EUC_KR.encode(&written).0);
    click(&mut harness, "Korean (CP949)");
    assert_eq!(text(&harness), written);
}

#[test]
fn other_encodings_can_be_tried_in_turn() {
    let utf16: Vec<_> = format!("// café\n{}", flat(GREEN)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let western = [b"// caf\xE9\n", flat(GREEN).as_bytes()].concat();
    for (bytes, encoding) in [(utf16, "UTF-16"), (western, "Western (Windows-1252)")] {
        let (_sandbox, mut harness) = editing(&bytes);
        click(&mut harness, "Korean (CP949)");
        assert!(text(&harness).contains('\u{FFFD}'));
        click(&mut harness, "Another encoding");
        click(&mut harness, encoding);
        assert_eq!(text(&harness), format!("// café\n{}", flat(GREEN)));
    }
}

#[test]
fn pasted_spaces_and_signs_are_replaced_as_one_undo_step() {
    let plain = format!("// ‘풀’\u{a0}stays\n  {}", flat(GREEN));
    let pasted = plain.replace("  @", "\u{a0}\u{3000}＠").replace("->", "\u{2212}>\u{200b}").replace(';', "；");
    let (_sandbox, mut harness) = editing(pasted.as_bytes());
    harness.get_by_label("Spaces, quotes or signs that only look like ASCII: 6");
    click(&mut harness, "Replace with plain ones");
    assert_eq!(text(&harness), plain);
    assert!(harness.query_by_label("Replace with plain ones").is_none());
    until_green(&mut harness);
    harness.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    settle(&mut harness);
    assert_eq!(text(&harness), pasted);
}
