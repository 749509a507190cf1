//! Each request, through the real `sward lsp`.

use serde_json::{Value, json};

use super::editor::{Editor, uri};
use crate::support::Sandbox;

const MAIN: &str = "풀 밭/main.wgsl";
const LIBRARY: &str = "풀 밭/#1 50%.wgsl";
const SHADER: &str = "/* 풀🌱 */ const 높이 = 2.0; const TALL = 높이;
#include \"#1 50%.wgsl\"
struct Params {
    /// Of the `gust`: a * b.
    wind: f32,
}
@group(0) @binding(0) var<uniform> params: Params;
@fragment fn paint() -> @location(0) vec4f {
    /* 바람🌬 */ let lean = bend(params.wind, 높이);
    return vec4f(lean);
}
";

fn sandbox() -> Sandbox {
    Sandbox::with(&[
        (MAIN, SHADER),
        (LIBRARY, "\u{feff}/* 휨 */ fn bend(by: f32, 길이: f32) -> f32 {\r\n    return by * 길이;\r\n}\r\n"),
        ("풀 밭/presets/main/강풍.ron", "// wind\r\n(note: \"🌬\", values: { \"wind\": 2.0 })\r\n"),
    ])
}

/// Of the start of the last `word`, as an editor counts.
fn place(text: &str, word: &str, encoding: &str) -> [usize; 2] {
    let before = &text[..text.rfind(word).unwrap()];
    let line = before.rsplit(['\n', '\r']).next().unwrap();
    let breaks = before.replace("\r\n", "\n").matches(['\n', '\r']).count();
    [breaks, if encoding == "utf-8" { line.len() } else { line.encode_utf16().count() }]
}

fn start(range: &Value) -> [usize; 2] {
    ["line", "character"].map(|key| range["start"][key].as_u64().unwrap() as usize)
}

#[test]
fn positions_count_as_the_editor_does() {
    let sandbox = sandbox();
    for encoding in ["utf-16", "utf-8"] {
        let capabilities = json!({"general": {"positionEncodings": [encoding]}});
        let mut editor = Editor::spawn(&sandbox, &[]).initialize(json!({"capabilities": capabilities, "locale": "en"}));
        assert_eq!(editor.description["capabilities"]["positionEncoding"], encoding);
        let uri = uri(&sandbox, MAIN);
        for text in [SHADER.into(), format!("\u{feff}{}", SHADER.replace('\n', "\r\n")), SHADER.replace('\n', "\r")] {
            editor.open(&uri, &text);
            let at = |word| place(&text, word, encoding);
            assert_eq!(start(&editor.ask("definition", &uri, at("높이)"))["range"]), at("높이 ="));
            assert_eq!(start(&editor.ask("hover", &uri, at("높이;"))["range"]), at("높이;"));
            // The mark of a file that is not open is no character.
            let bend = editor.ask("definition", &uri, at("bend"));
            assert_eq!(bend["uri"], super::editor::uri(&sandbox, LIBRARY));
            assert_eq!(start(&bend["range"]), place("/* 휨 */ fn bend", "bend", encoding));

            let [line, character] = at("wind,");
            let range = [character, character + 4].map(|character| json!({"line": line, "character": character}));
            editor.change(&uri, json!({"range": {"start": range[0], "end": range[1]}, "text": "wnd"}));
            let problem = editor.diagnostics(&uri, 1).remove(0);
            assert_eq!((start(&problem["range"]), &problem["severity"]), ([line, character], &json!(1)), "{problem}");
            editor.tell("didClose", &uri);
            editor.diagnostics(&uri, 0);
        }
    }
}

#[test]
fn a_file_keeps_the_name_that_the_editor_gave_it() {
    let sandbox = sandbox();
    let mut editor = Editor::start(&sandbox, &[]);
    let lone = "const A = 1.0;\n@fragment fn paint() -> @location(0) vec4f { return vec4f(A, b); }";
    let unescaped = format!("{}{MAIN}", uri(&sandbox, ""));
    let lower_case = uri(&sandbox, "풀.wgsl").replace("%ED%92%80", "%ed%92%80");
    let windows = ["file:///c%3A/Users/%ED%92%80/a.wgsl", "file:///C:/b.WGSL"];
    for uri in [&unescaped, &lower_case, windows[0], windows[1], "untitled:Untitled-1"] {
        editor.open(uri, lone);
        assert_eq!(start(&editor.diagnostics(uri, 1)[0]["range"]), place(lone, "b)", "utf-16"));
        assert_eq!(editor.ask("definition", uri, place(lone, "A,", "utf-16"))["uri"], uri);
    }
}

#[cfg(unix)]
#[test]
fn a_folder_that_was_opened_through_a_link_keeps_that_name() {
    let sandbox = sandbox();
    std::os::unix::fs::symlink(sandbox.path("풀 밭"), sandbox.path("link")).unwrap();
    let (mut editor, main) = (Editor::start(&sandbox, &[]), uri(&sandbox, "link/main.wgsl"));
    editor.open(&main, SHADER);
    let bend = editor.ask("definition", &main, place(SHADER, "bend", "utf-16"));
    assert_eq!(bend["uri"], uri(&sandbox, "link/#1 50%.wgsl"));
}

#[test]
fn problems_follow_the_files_that_a_shader_uses_and_the_editors_language() {
    let sandbox = sandbox();
    let mut editor = Editor::spawn(&sandbox, &[]).initialize(json!({"capabilities": {}, "locale": "ko-KR"}));
    let (main, library) = (uri(&sandbox, MAIN), uri(&sandbox, LIBRARY));
    editor.open(&main, SHADER);
    editor.diagnostics(&main, 0);
    let saved = sandbox.read(LIBRARY);
    sandbox.write(LIBRARY, saved.replace("return by", "return bi"));
    let message = editor.diagnostics(&library, 1)[0]["message"].to_string();
    assert!(message.contains("`bi`") && message.contains(|c| ('가'..='힣').contains(&c)), "{message}");
    editor.open(&library, &saved);
    editor.diagnostics(&library, 0);

    // These only have the names of Sward's files.
    for name in ["README.ko.md", "notes.md", "config.ron", "game/scene.ron"] {
        editor.open(&uri(&sandbox, name), "@someone (");
        editor.diagnostics(&uri(&sandbox, name), 0);
    }
    editor.replace(&main, &" ".repeat(5 << 20));
    assert!(editor.diagnostics(&main, 1)[0]["message"].to_string().contains("4 MiB"));
}

#[test]
fn completions_signatures_and_hovers_come_in_the_form_that_the_editor_takes() {
    let sandbox = sandbox();
    let text_document = json!({
        "hover": {"contentFormat": ["markdown"]},
        "completion": {"completionItem": {"snippetSupport": true}},
        "signatureHelp": {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": true}}},
    });
    let mut rich = Editor::spawn(&sandbox, &[]).initialize(json!({"capabilities": {"textDocument": text_document}}));
    let (mut plain, main) = (Editor::start(&sandbox, &[]), uri(&sandbox, MAIN));
    let at = |word| place(SHADER, word, "utf-16");
    let [rich_hover, plain_hover] = [&mut rich, &mut plain].map(|editor| {
        editor.open(&main, SHADER);
        editor.ask("hover", &main, at("wind,"))["contents"]["value"].as_str().unwrap().to_owned()
    });
    assert!(rich_hover.starts_with("```wgsl\n") && rich_hover.contains(r"Of the `gust`: a \* b."), "{rich_hover}");
    assert!(!plain_hover.contains("```") && plain_hover.contains("Of the `gust`: a * b."), "{plain_hover}");

    let member = &plain.ask("completion", &main, at("wind,"))["items"][0];
    assert_eq!((&member["textEdit"]["newText"], start(&member["textEdit"]["range"])), (&json!("wind"), at("wind,")));

    let help = plain.ask("signatureHelp", &main, at("높이)"));
    assert_eq!(
        (&help["activeParameter"], &help["signatures"][0]["parameters"][1]["label"]),
        (&json!(1), &json!("길이: f32"))
    );
    let signature = &rich.ask("signatureHelp", &main, at("높이)"))["signatures"][0];
    let [_, first] = place(signature["label"].as_str().unwrap(), "길이", "utf-16");
    assert_eq!(signature["parameters"][1]["label"], json!([first, first + 7]));

    let lesson = uri(&sandbox, "풀 밭/lesson.ko.md");
    let [snippet, text] = [&mut rich, &mut plain].map(|editor| {
        editor.open(&lesson, "@pre");
        editor.ask("completion", &lesson, [0, 4])["items"][0]["textEdit"]["newText"].clone()
    });
    assert_eq!((snippet, text), (json!("preset($0)"), json!("preset()")));
}

#[test]
fn references_and_a_rename_reach_files_that_are_not_open() {
    let sandbox = sandbox();
    let (mut editor, main) = (Editor::start(&sandbox, &[]), uri(&sandbox, MAIN));
    editor.open(&main, SHADER);
    let [line, character] = place(SHADER, "wind,", "utf-16");
    assert_eq!(start(&editor.ask("prepareRename", &main, [line, character + 2])), [line, character]);
    assert_eq!(editor.ask("prepareRename", &main, place(SHADER, "vec4f", "utf-16")), Value::Null);
    let mut request = |method: &str, key: &str, value: Value| {
        let position = json!({"line": line, "character": character});
        editor.request(
            &format!("textDocument/{method}"),
            json!({"textDocument": {"uri": main}, "position": position, key: value}),
        )
    };
    for (includes, count) in [(true, 3), (false, 2)] {
        let places = request("references", "context", json!({"includeDeclaration": includes}));
        assert_eq!(places["result"].as_array().unwrap().len(), count, "{places}");
    }
    let changes = &request("rename", "newName", json!("바람"))["result"]["changes"];
    assert_eq!(changes[&main].as_array().unwrap().len(), 2);
    let in_preset = &changes[uri(&sandbox, "풀 밭/presets/main/강풍.ron")];
    let range = json!({"start": {"line": 1, "character": 24}, "end": {"line": 1, "character": 28}});
    assert_eq!(*in_preset, json!([{"range": range, "newText": "바람"}]));
    assert_eq!(request("rename", "newName", json!("two words"))["error"]["code"], -32803);
}
