//! `#iKeyboard`: functions that ask about a key, and the keys' names.

use crate::manifest::InputTexture;
use crate::shader::glsl::host::pass::{Channel, Pass, Source};
use crate::shader::glsl::host::project::Project;

/// Runs of keys, each from JavaScript's code for its first.
const KEYS: [(usize, &str); 14] = [
    (8, "Backspace Tab"),
    (13, "Enter"),
    (16, "Shift Ctrl Alt Pause Caps"),
    (27, "Escape"),
    (32, "Space PageUp PageDown End Home LeftArrow UpArrow RightArrow DownArrow"),
    (45, "Insert Delete"),
    (48, "0 1 2 3 4 5 6 7 8 9"),
    (65, "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z LeftWindow RightWindows Select"),
    (96, "Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumpadMultiply NumpadAdd"),
    (109, "NumpadSubtract NumpadPeriod NumpadDivide F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"),
    (144, "NumLock ScrollLock"),
    (186, "SemiColon Equal Comma Dash Period ForwardSlash GraveAccent"),
    (219, "OpenBracket BackSlash CloseBraket SingleQuote"),
    (221, "CloseBracket"),
];
/// By the row of the texture that each reads. It has none for the last, which so reads 0.
const QUESTIONS: [&str; 4] = ["isKeyDown", "isKeyPressed", "isKeyToggled", "isKeyReleased"];
const TEXTURE: &str = "iKeyboard";

pub fn declare(project: &mut Project, pass: &mut Pass) {
    if pass.channels.iter().any(|channel| channel.uniform == TEXTURE) {
        return;
    }
    pass.channels.push(Channel::new(TEXTURE, Source::Input(InputTexture::Keys)));
    let texture = format!("uniform sampler2D {TEXTURE};");
    for (row, name) in QUESTIONS.into_iter().enumerate() {
        let body = format!("return texelFetch({TEXTURE}, ivec2(key, {row}), 0).r > 0.0;");
        pass.declarations.push((name.into(), format!("{texture} bool {name}(int key) {{ {body} }}")));
    }
    pass.declarations.push((TEXTURE.into(), texture));
    for (first, names) in KEYS {
        let each = names.split(' ').zip(first..);
        pass.declarations
            .extend(each.map(|(name, code)| (format!("Key_{name}"), format!("const int Key_{name} = {code};"))));
    }
    if let Some(call) = pass.mention("isKeyReleased") {
        project.warn(call.problem("Sward does not tell when a key is released, so this is always false"));
    }
}
