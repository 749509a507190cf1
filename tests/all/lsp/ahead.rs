//! What a window does with text that a linked editor has not saved.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};
use sward::course::SceneRef;
use sward::lsp::link::{Editors, Windows};
use sward::playground::Command;
use sward::runtime::{Runtime, Typed};

use super::editor::{Editor, uri};
use crate::support::{Sandbox, colour, draw, gpu, wait_until};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// Each colour takes other code, and not just other numbers.
fn tint(colour: [u8; 3]) -> String {
    let lanes = colour.map(|level| if level > 0 { 'x' } else { 'y' });
    format!("// 색\nfn tint(on: f32) -> vec3f {{\n    return vec2f(on, on - on).{};\n}}\n", String::from_iter(lanes))
}

const MAIN: &str = "#include \"tint.wgsl\"
struct Params {
    /// @default(1)
    on: f32,
}
@group(0) @binding(0) var<uniform> params: Params;
@fragment fn paint() -> @location(0) vec4f {
    return vec4f(tint(params.on), 1.0);
}
";

fn sandbox() -> Sandbox {
    Sandbox::with(&[("a.wgsl", MAIN), ("tint.wgsl", &tint(RED))])
}

/// On a device of its own, whose compiles no other test adds to.
struct Window {
    runtime: Runtime,
    editors: Editors,
    /// How many there had been when it last had nothing to do.
    compiles: u64,
}

impl Window {
    fn open(sandbox: &Sandbox) -> Self {
        let scene = SceneRef::of_file(&sandbox.path("a.wgsl"));
        let runtime = Runtime::new(gpu().reopen().unwrap(), scene, &Default::default(), Arc::new(|| ()));
        let mut window =
            Self { runtime, editors: Editors::open(Some(&sandbox.path(".state")), Arc::new(|| ())), compiles: 0 };
        window.until("it opens", Runtime::is_prepared);
        window
    }

    fn until(&mut self, what: &str, done: impl Fn(&Runtime) -> bool) {
        wait_until(what, || {
            self.editors.exchange(&mut self.runtime);
            self.runtime.update();
            draw(&mut self.runtime, [8, 8]);
            done(&self.runtime)
        });
        self.compiles = self.runtime.gpu().compiles();
    }

    fn builds_ahead(&mut self, count: u64) {
        let wanted = self.compiles + count;
        self.until("it builds ahead", |runtime| runtime.gpu().compiles() >= wanted && !runtime.is_building_ahead());
    }

    /// Returns how many pipelines the save compiled, apart from the stand-in that follows any.
    fn shows_save(&mut self, wanted: [u8; 3]) -> u64 {
        let before = self.compiles;
        self.until("the save shows", |runtime| colour(runtime) == Some(wanted) && runtime.is_prepared());
        (self.compiles - before).saturating_sub(1)
    }
}

fn typing(sandbox: &Sandbox, args: &[&str], name: &str, text: &str) -> Editor {
    let mut editor = Editor::start(sandbox, args);
    editor.open(&uri(sandbox, name), &sandbox.read(name));
    editor.replace(&uri(sandbox, name), text);
    editor
}

#[test]
fn typed_text_is_built_unseen_and_its_save_compiles_nothing() {
    let sandbox = sandbox();
    let mut window = Window::open(&sandbox);
    let (revision, _editor) = (window.runtime.revision(), typing(&sandbox, &[], "tint.wgsl", &tint(GREEN)));
    window.builds_ahead(1);
    assert_eq!((colour(&window.runtime), window.runtime.revision()), (Some(RED), revision));
    assert!(window.runtime.overlay().is_empty());
    sandbox.write("tint.wgsl", tint(GREEN));
    assert_eq!(window.shows_save(GREEN), 0);
    assert!(window.runtime.build_inputs().iter().any(|(path, _)| path.ends_with("tint.wgsl")));

    // The files are still watched, and a save of other text than was typed shows that text.
    sandbox.write("tint.wgsl", tint(BLUE));
    assert_eq!(window.shows_save(BLUE), 1);
}

#[test]
fn a_save_with_crlf_or_a_byte_order_mark_still_hits() {
    let sandbox = sandbox();
    let mut window = Window::open(&sandbox);
    let mut editor = typing(&sandbox, &[], "tint.wgsl", &tint(GREEN));
    window.builds_ahead(1);
    sandbox.write("tint.wgsl", format!("\u{feff}{}", tint(GREEN).replace('\n', "\r\n")));
    assert_eq!(window.shows_save(GREEN), 0);

    editor.replace(&uri(&sandbox, "tint.wgsl"), &format!("\u{feff}{}", tint(BLUE).replace('\n', "\r\n")));
    window.builds_ahead(1);
    sandbox.write("tint.wgsl", tint(BLUE));
    assert_eq!(window.shows_save(BLUE), 0);
}

#[test]
fn a_save_of_one_file_or_of_all_hits_across_editors_and_windows() {
    let sandbox = sandbox();
    let mut windows = [Window::open(&sandbox), Window::open(&sandbox)];
    let _first = typing(&sandbox, &[], "tint.wgsl", &tint(GREEN));
    windows.iter_mut().for_each(|window| window.builds_ahead(1));
    let swapped = MAIN.replace("tint(params.on)", "tint(params.on).yzx");
    let _second = typing(&sandbox, &[], "a.wgsl", &swapped);
    windows.iter_mut().for_each(|window| window.builds_ahead(2));
    sandbox.write("a.wgsl", &swapped);
    assert_eq!(windows.each_mut().map(|window| window.shows_save(BLUE)), [0, 0]);
    sandbox.write("tint.wgsl", tint(GREEN));
    assert_eq!(windows.each_mut().map(|window| window.shows_save(RED)), [0, 0]);
}

#[test]
fn the_link_outlives_a_restart_of_either_side() {
    let sandbox = sandbox();
    let editor = typing(&sandbox, &["--show-unsaved"], "tint.wgsl", &tint(GREEN));
    Window::open(&sandbox).until("the first shows it", |runtime| colour(runtime) == Some(GREEN));
    let mut window = Window::open(&sandbox);
    window.until("the second shows it", |runtime| colour(runtime) == Some(GREEN));
    drop(editor);
    window.until("the text goes with its editor", |runtime| colour(runtime) == Some(RED));

    // This one comes back with text that it had not saved.
    let mut editor = Editor::start(&sandbox, &["--show-unsaved"]);
    editor.open(&uri(&sandbox, "tint.wgsl"), &tint(BLUE));
    window.until("the new editor's shows", |runtime| colour(runtime) == Some(BLUE));
    editor.tell("didClose", &uri(&sandbox, "tint.wgsl"));
    window.until("it goes with its file", |runtime| colour(runtime) == Some(RED));
    assert_eq!(sandbox.read("tint.wgsl"), tint(RED));
}

#[test]
fn broken_text_and_an_endless_loop_do_no_harm() {
    let sandbox = sandbox();
    let mut window = Window::open(&sandbox);
    let mut editor = typing(&sandbox, &[], "tint.wgsl", "fn tint(");
    let endless = "fn tint(on: f32) -> vec3f { var x = on; while x > -1.0 { x = abs(x); } return vec3f(x); }";
    editor.replace(&uri(&sandbox, "tint.wgsl"), endless);
    window.builds_ahead(1);
    window.runtime.apply(Command::Set("on".into(), vec![0.0])).unwrap();
    window.until("the picture goes on", |runtime| colour(runtime) == Some([0; 3]));
    assert_eq!(window.runtime.diagnostics(), []);

    sandbox.write("tint.wgsl", endless);
    window.until("the save is refused", |runtime| runtime.diagnostics().iter().any(|problem| problem.is_error()));
}

#[test]
fn a_class_gets_nothing_of_text_that_was_being_shown() {
    let sandbox = sandbox();
    let mut window = Window::open(&sandbox);
    let mut editor = typing(&sandbox, &["--show-unsaved"], "tint.wgsl", &tint(GREEN));
    window.until("it shows", |runtime| colour(runtime) == Some(GREEN) && runtime.is_prepared());
    let class = Arc::new(());
    assert!(!window.runtime.keep_to_saved_text(&class));
    wait_until("the class may look", || {
        window.runtime.update();
        window.runtime.keep_to_saved_text(&class)
    });
    assert_ne!(colour(&window.runtime), Some(GREEN));
    assert!(window.runtime.scene().unwrap().files().any(|file| *file.text == tint(RED)));
    window.until("the saved text is drawn", |runtime| colour(runtime) == Some(RED) && runtime.is_prepared());

    editor.replace(&uri(&sandbox, "tint.wgsl"), &tint(BLUE));
    window.builds_ahead(1);
    assert_eq!(colour(&window.runtime), Some(RED));
}

#[test]
fn serve_builds_ahead_and_shows_the_class_none_of_it() {
    let (sandbox, log) = (sandbox(), "serve.log");
    let mut command = sandbox.command(&["serve", "a.wgsl", "--port", "0", "--size", "16x16"]);
    command.env("SWARD_LOG", "sward::runtime=debug").stderr(std::fs::File::create(sandbox.path(log)).unwrap());
    let mut server = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    let _editor = typing(&sandbox, &["--show-unsaved"], "tint.wgsl", &tint(GREEN));
    let waited = std::panic::catch_unwind(|| wait_until("it builds", || sandbox.read(log).contains("built ahead")));
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(waited.is_ok());
    assert_eq!(sandbox.read(log).matches("built a in").count(), 1);

    // It was killed, so its address is left for an editor to clear away.
    let _editor = Editor::start(&sandbox, &[]);
    wait_until("the address is gone", || addresses(&sandbox).is_empty());
}

#[cfg(unix)]
#[test]
fn a_file_that_is_reached_through_a_link_is_the_same_file() {
    let sandbox = Sandbox::with(&[("a.wgsl", MAIN), ("다른 곳/real.wgsl", &tint(RED))]);
    std::os::unix::fs::symlink(sandbox.path("다른 곳/real.wgsl"), sandbox.path("tint.wgsl")).unwrap();
    let mut window = Window::open(&sandbox);
    let _editor = typing(&sandbox, &[], "다른 곳/real.wgsl", &tint(GREEN));
    window.builds_ahead(1);
    sandbox.write("다른 곳/real.wgsl", tint(GREEN));
    assert_eq!(window.shows_save(GREEN), 0);
}

fn addresses(sandbox: &Sandbox) -> Vec<PathBuf> {
    sandbox.path(".state/links").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_caller_without_the_secret_is_not_heard() {
    let sandbox = sandbox();
    let _window = Window::open(&sandbox);
    let file = addresses(&sandbox).remove(0);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o077, 0);
    let address: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, address["port"].as_u64().unwrap() as u16)).unwrap();
    stream.write_all(&[0; 16]).unwrap();
    assert_eq!(stream.read(&mut [0; 16]).unwrap_or(0), 0);
}

#[test]
fn a_listener_without_the_secret_gets_no_text() {
    let (sandbox, listener) = (sandbox(), TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
    std::fs::create_dir_all(sandbox.path(".state/links")).unwrap();
    let mut file = tempfile::NamedTempFile::new_in(sandbox.path(".state/links")).unwrap();
    let address = json!({"port": listener.local_addr().unwrap().port(), "editor": vec![1; 16], "window": vec![2; 16]});
    file.write_all(address.to_string().as_bytes()).unwrap();
    let windows = Windows::open(Some(&sandbox.path(".state")));
    windows.set_typed(vec![Typed { path: sandbox.path("a.wgsl"), text: MAIN.into(), is_shown: false }]);
    let (mut stream, mut heard) = (listener.accept().unwrap().0, Vec::new());
    stream.write_all(&[1; 16]).unwrap();
    stream.read_to_end(&mut heard).unwrap();
    assert_eq!(heard, [1; 16]);
}

#[test]
fn a_hover_gives_the_value_in_each_window_that_has_the_field() {
    let sandbox = sandbox();
    sandbox.write("b.wgsl", MAIN);
    let mut window = Window::open(&sandbox);
    window.runtime.apply(Command::Set("on".into(), vec![0.25])).unwrap();
    window.until("it is passed on", |_| true);
    let mut editor = Editor::start(&sandbox, &[]);
    let mut hover = |name| editor.ask("hover", &uri(&sandbox, name), [7, 30])["contents"]["value"].to_string();
    wait_until("the value shows", || hover("a.wgsl").contains("params.on = 0.25"));
    let elsewhere = hover("b.wgsl");
    assert!(elsewhere.contains("f32") && !elsewhere.contains("0.25"), "{elsewhere}");
    drop(window);
    wait_until("the value goes", || !hover("a.wgsl").contains("0.25"));
}

#[test]
fn a_tweak_follows_a_field_that_another_editor_renames() {
    let sandbox = sandbox();
    let mut window = Window::open(&sandbox);
    // By two names, so that they are not one drag.
    for (name, level) in [("on", 0.5), ("params.on", 0.0)] {
        window.runtime.apply(Command::Set(name.into(), vec![level])).unwrap();
    }
    let save = |window: &mut Window, text: String, path: &str| {
        sandbox.write("a.wgsl", text);
        window.until("it builds", |runtime| runtime.scene().unwrap().fields.get(path).is_some());
        window.runtime.settings().values.get(path).cloned()
    };
    let renamed = MAIN.replace("on:", "밝기:").replace(".on", ".밝기");
    assert_eq!(save(&mut window, renamed.clone(), "params.밝기"), Some(vec![0.0]));
    assert_eq!(save(&mut window, renamed.replace("params", "u"), "u.밝기"), Some(vec![0.0]));
    window.runtime.apply(Command::Undo).unwrap();
    assert_eq!(window.runtime.settings().values["u.밝기"], [0.5]);

    // This is another field in the same place.
    assert_eq!(save(&mut window, MAIN.replace("params", "v").replace("(1)", "(2)"), "v.on"), None);
    assert_eq!(save(&mut window, MAIN.into(), "params.on"), Some(vec![0.5]));
}
