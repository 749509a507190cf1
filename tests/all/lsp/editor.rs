//! An editor that speaks to the real `sward lsp`.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::Sandbox;

pub struct Editor {
    pub process: Child,
    messages: Receiver<Value>,
    /// Notifications that came while an answer was awaited.
    held: Vec<Value>,
    pub description: Value,
    count: i32,
}

pub fn uri(sandbox: &Sandbox, name: &str) -> String {
    url::Url::from_file_path(sandbox.path(name)).unwrap().into()
}

impl Editor {
    /// Before `initialize`.
    pub fn spawn(sandbox: &Sandbox, args: &[&str]) -> Self {
        let mut command = sandbox.command(&[&["lsp"], args].concat());
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 && output.read_line(&mut header).unwrap() > 0 {
                let mut body = vec![0; header.strip_prefix("Content-Length: ").unwrap().trim().parse().unwrap()];
                output.read_exact(&mut body).unwrap();
                _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        Self { process, messages, held: Vec::new(), description: Value::Null, count: 0 }
    }

    pub fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        Self::spawn(sandbox, args).initialize(json!({"capabilities": {}, "locale": "en"}))
    }

    pub fn initialize(mut self, parameters: Value) -> Self {
        self.description = self.request("initialize", parameters)["result"].take();
        self.notify("initialized", json!({}));
        self
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.process.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: &[u8]) {
        self.write(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": parameters}).to_string().as_bytes());
    }

    /// The first that fits, of those that have not been taken.
    pub fn receive(&mut self, fits: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.held.iter().position(&fits) {
                return self.held.remove(index);
            }
            let next = self.messages.recv_timeout(Duration::from_secs(120));
            self.held.push(next.unwrap_or_else(|_| panic!("nothing fitting came, only {:#?}", self.held)));
        }
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.count += 1;
        let id = self.count;
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": parameters}).to_string().as_bytes());
        self.receive(|message| message["id"] == id)
    }

    /// The result of a request about a place.
    pub fn ask(&mut self, method: &str, uri: &str, [line, character]: [usize; 2]) -> Value {
        let place = json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}});
        let mut response = self.request(&format!("textDocument/{method}"), place);
        assert_eq!(response["error"], Value::Null);
        response["result"].take()
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        let document = json!({"uri": uri, "languageId": "wgsl", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn change(&mut self, uri: &str, change: Value) {
        self.count += 1;
        let document = json!({"uri": uri, "version": self.count});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [change]}));
    }

    pub fn replace(&mut self, uri: &str, text: &str) {
        self.change(uri, json!({"text": text}));
    }

    pub fn tell(&mut self, event: &str, uri: &str) {
        self.notify(&format!("textDocument/{event}"), json!({"textDocument": {"uri": uri}}));
    }

    /// The next that are published for a file, and are so many.
    pub fn diagnostics(&mut self, uri: &str, count: usize) -> Vec<Value> {
        let list = |message: &Value| message["params"]["diagnostics"].as_array().cloned();
        let fits =
            |message: &Value| message["params"]["uri"] == uri && list(message).is_some_and(|all| all.len() == count);
        list(&self.receive(fits)).unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
