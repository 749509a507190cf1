//! `sward lsp`: [`crate::analysis`] over the Language Server Protocol, and the [`link`] to running windows.

mod answers;
mod client;
mod documents;
pub mod link;
mod positions;
mod problems;
mod transport;

use std::sync::Arc;

use gen_lsp_types::{
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, DidSaveTextDocumentParams, TextDocumentPositionParams,
};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use self::answers::Question;
use self::client::Client;
use self::documents::Documents;
use self::link::Windows;
use self::problems::Publisher;
use crate::analysis::{Analysis, Includers};
use crate::course::lesson::Language;
use crate::diagnostic::Diagnostic;
use crate::host::{Folder, host};
use crate::jobs::{Turn, on_compiler_stack};
use crate::sources::Reader;
use crate::ui::korean::say;
use crate::watch::Watched;

type Refusal = (ErrorCode, String);

struct Server {
    client: Client,
    documents: Documents,
    includers: Arc<Includers>,
    publisher: Watched<Publisher>,
    turn: Turn,
    windows: Windows,
    shows_unsaved: bool,
}

/// Returns when the editor says so, or has gone.
pub fn serve(shows_unsaved: bool) -> Result<(), Diagnostic> {
    let (input, mut server, mut is_shut_down) = (&mut std::io::stdin().lock(), None::<Server>, false);
    while let Some(message) = transport::receive(input) {
        match (message, &mut server) {
            (Message::Notification(Notification { method, .. }), _) if method == "exit" => {
                return is_shut_down.then_some(()).ok_or_else(|| Diagnostic::error("`exit` came without `shutdown`"));
            }
            (Message::Notification(Notification { method, params }), Some(server)) => {
                server.take(&method, params).unwrap_or_else(|error| log::warn!("{method}: {error}"));
            }
            (Message::Request(Request { id, method, params }), server) => {
                let answer = match (method.as_str(), &*server) {
                    _ if is_shut_down => Err((ErrorCode::InvalidRequest, "this comes after `shutdown`".into())),
                    ("initialize", None) => Ok(server.insert(Server::new(&params, shows_unsaved)).description()),
                    ("initialize", Some(_)) => Err((ErrorCode::InvalidRequest, "`initialize` comes only once".into())),
                    (_, None) => Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".into())),
                    ("shutdown", _) => {
                        (*server, is_shut_down) = (None, true);
                        Ok(Value::Null)
                    }
                    (_, Some(server)) => server.answer(&method, &params),
                };
                transport::send(match answer {
                    Ok(result) => Response::new_ok(id, result),
                    Err((code, cause)) => Response::new_err(id, code as i32, cause),
                });
            }
            _ => {}
        }
    }
    Ok(())
}

impl Server {
    fn new(parameters: &Value, shows_unsaved: bool) -> Self {
        let client = Client::new(parameters);
        Self {
            documents: Documents { open: Vec::new(), encoding: client.encoding },
            client,
            includers: Arc::default(),
            publisher: Watched::spawn(Publisher::default()),
            turn: Turn::default(),
            windows: Windows::open(host().folder(Folder::State).as_deref()),
            shows_unsaved,
        }
    }

    fn description(&self) -> Value {
        json!({
            "serverInfo": {"name": "sward", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": self.client.encoding.name(),
                // Changes come in parts: VS Code holds whole texts back for 200 ms.
                "textDocumentSync": {"openClose": true, "change": 2, "save": {"includeText": false}},
                "completionProvider": {"triggerCharacters": [".", "@", "\"", "/"]},
                "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "renameProvider": {"prepareProvider": true},
            },
        })
    }

    fn take(&mut self, method: &str, parameters: Value) -> serde_json::Result<()> {
        let documents = &mut self.documents;
        match method {
            "textDocument/didChange" => documents.change(from_value(parameters)?),
            "textDocument/didOpen" => {
                documents.open(from_value::<DidOpenTextDocumentParams>(parameters)?.text_document)
            }
            "textDocument/didSave" => {
                documents.save(&from_value::<DidSaveTextDocumentParams>(parameters)?.text_document.uri)
            }
            "textDocument/didClose" => {
                documents.close(&from_value::<DidCloseTextDocumentParams>(parameters)?.text_document.uri);
            }
            _ => return Ok(()),
        }
        self.windows.set_typed(documents.typed(self.shows_unsaved));
        if method != "textDocument/didChange" {
            self.includers = Arc::default();
        }
        self.turn = self.turn.next();
        let (documents, includers, turn) = (documents.clone(), self.includers.clone(), self.turn.clone());
        self.publisher.request(problems::Request { documents, includers, language: self.client.language, turn });
        Ok(())
    }

    fn answer(&self, method: &str, parameters: &Value) -> Result<Value, Refusal> {
        let invalid = |error: serde_json::Error| (ErrorCode::InvalidParams, error.to_string());
        let ask = |work: &(dyn Fn(&mut Question) -> Result<Value, Diagnostic> + Sync)| {
            let place = TextDocumentPositionParams::deserialize(parameters).map_err(invalid)?;
            let Some(file) = self.documents.file(&place.text_document.uri) else { return Ok(Value::Null) };
            let (lines, language) = (self.documents.lines(&file), self.client.language);
            let reader = &mut Reader::with_overlay(self.documents.overlay());
            // A rename that missed a scene would break it, so it trusts nothing that was read before.
            let includers = if method == "textDocument/rename" { &Includers::default() } else { &*self.includers };
            let analysis = Analysis { reader, includers, language, main: None };
            let mut question = Question { server: self, analysis, offset: lines.offset(place.position), file, lines };
            on_compiler_stack(|| work(&mut question))
                .map_err(|problem| (ErrorCode::RequestFailed, explain(language, &problem)))
        };
        match method {
            "textDocument/completion" => ask(&|question| Ok(json!(question.complete()))),
            "textDocument/signatureHelp" => ask(&|question| Ok(json!(question.signatures()))),
            "textDocument/hover" => ask(&|question| Ok(json!(question.hover()))),
            "textDocument/definition" => ask(&|question| Ok(json!(question.definition()))),
            "textDocument/references" => {
                ask(&|question| Ok(json!(question.references(parameters["context"]["includeDeclaration"] != false))))
            }
            "textDocument/prepareRename" => ask(&|question| Ok(json!(question.renamed_range()))),
            "textDocument/rename" => {
                let name = String::deserialize(&parameters["newName"]).map_err(invalid)?;
                ask(&|question| Ok(json!(question.rename(&name)?)))
            }
            _ => Err((ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
        }
    }
}

/// The message, then a line for each hint.
fn explain(language: Language, problem: &Diagnostic) -> String {
    let lines = [&problem.message].into_iter().chain(&problem.hints);
    lines.map(|line| say(language, line)).collect::<Vec<_>>().join("\n")
}
