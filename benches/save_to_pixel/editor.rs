//! An editor that types through the real `sward lsp`.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::black_box::Process;

pub struct Editor {
    server: Process,
    uri: String,
    version: u32,
}

impl Editor {
    /// Links to the windows that have this state folder.
    pub fn open(sward: &Path, state_folder: &Path, file: &Path) -> Result<Self> {
        let mut command = Command::new(sward);
        command.arg("lsp").env("SWARD_STATE_DIR", state_folder).stdin(Stdio::piped()).stdout(Stdio::null());
        let uri = url::Url::from_file_path(file).map_err(|()| anyhow!("the shader has no URI"))?.into();
        let mut editor = Self { server: Process(command.spawn()?), uri, version: 0 };
        editor.send(Request::new(0.into(), "initialize".into(), json!({"capabilities": {}})).into())?;
        let text = std::fs::read_to_string(file)?;
        let document = json!({"uri": editor.uri, "languageId": "wgsl", "version": 0, "text": text});
        editor.notify("didOpen", json!({"textDocument": document}))?;
        Ok(editor)
    }

    pub fn replace_text(&mut self, text: &str) -> Result<()> {
        self.version += 1;
        let document = json!({"uri": self.uri, "version": self.version});
        self.notify("didChange", json!({"textDocument": document, "contentChanges": [{"text": text}]}))
    }

    pub fn has_saved(&mut self) -> Result<()> {
        self.notify("didSave", json!({"textDocument": {"uri": self.uri}}))
    }

    fn notify(&mut self, event: &str, parameters: Value) -> Result<()> {
        self.send(Notification::new(format!("textDocument/{event}"), parameters).into())
    }

    fn send(&mut self, message: Message) -> Result<()> {
        Ok(message.write(self.server.0.stdin.as_mut().context("the server has no input")?)?)
    }
}
