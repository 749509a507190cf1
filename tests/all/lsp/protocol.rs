//! The protocol's own parts: its order, bad messages, positions and names of files.

use serde_json::{Value, json};

use super::editor::Editor;
use crate::support::Sandbox;

fn code(response: &Value) -> Option<i64> {
    response["error"]["code"].as_i64()
}

#[test]
fn it_starts_and_ends_in_order() {
    let sandbox = Sandbox::with(&[]);
    let mut editor = Editor::spawn(&sandbox, &["--stdio"]);
    assert_eq!(code(&editor.request("textDocument/hover", json!({}))), Some(-32002));
    let mut editor = editor.initialize(Value::Null);
    assert_eq!(editor.description["capabilities"]["positionEncoding"], "utf-16");
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(code(&editor.request("textDocument/hover", json!({}))), Some(-32600));
    editor.notify("exit", Value::Null);
    assert!(editor.process.wait().unwrap().success());

    let mut editor = Editor::start(&sandbox, &[]);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.process.wait().unwrap().code(), Some(1));

    let mut editor = Editor::start(&sandbox, &[]);
    editor.write(b"Content-Length: 100\r\n\r\n{");
    // This closes its input.
    assert!(editor.process.wait().unwrap().success());
}

#[test]
fn bad_messages_never_end_it() {
    let sandbox = Sandbox::with(&[]);
    let mut editor = Editor::start(&sandbox, &[]);
    let deep = "[".repeat(100_000);
    let bodies: [(&[u8], i64); 7] = [
        (b"{", -32700),
        (b"", -32700),
        (b"\"\xff\"", -32700),
        (deep.as_bytes(), -32700),
        (b"[]", -32600),
        (b"{\"id\": 90, \"method\": 3}", -32600),
        (b"{\"id\": 1e30, \"method\": \"shutdown\"}", -32600),
    ];
    for (body, expected) in bodies {
        editor.send(body);
        assert_eq!(code(&editor.receive(|message| code(message).is_some())), Some(expected));
    }
    let frames: [&[u8]; 5] = [
        b"hello\n",
        b"Content-Length: many\r\n\r\n{}",
        b"Content-Length: 99999999999999999\r\n\r\n{}",
        b"Content-Length: 1\r\n\r\n{\"a\": 1}",
        b"Content-Type: text\r\n\r\n\xff\xfe",
    ];
    for frame in frames {
        editor.write(frame);
        assert_eq!(code(&editor.request("nothing", json!([]))), Some(-32601));
    }
    assert_eq!(code(&editor.request("textDocument/hover", json!({"position": -1}))), Some(-32602));
    editor.notify("textDocument/didOpen", json!(7));
    editor.replace("file:///never/opened.wgsl", "fn");
    for uri in ["", "file://", "file:///", "file:///%00.wgsl", "file://host/a.wgsl", "what:ever", "file:///%ff.wgsl"] {
        editor.open(uri, "fn \0 😀");
        let at = |line: u32| json!({"line": line, "character": u32::MAX});
        editor.change(uri, json!({"range": {"start": at(9), "end": at(0)}, "text": "한"}));
        for method in ["hover", "completion", "definition", "references", "signatureHelp", "prepareRename"] {
            editor.ask(method, uri, [0, 6]);
            editor.ask(method, uri, [4_000_000_000, 9]);
        }
    }
}
