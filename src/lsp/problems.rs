//! Publishes the problems of the open files, apart from the requests, and again when a file that they use changes.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use gen_lsp_types::{DiagnosticSeverity, Position, PublishDiagnosticsParams, Range, Uri};
use lsp_server::Notification;

use super::documents::{Document, Documents};
use super::{explain, transport};
use crate::analysis::{Analysis, Includers};
use crate::course::lesson::Language;
use crate::diagnostic::{Diagnostic, Span};
use crate::jobs::{self, Turn};
use crate::sources::{MAX_TEXT_BYTES, Overlay, Reader};
use crate::watch::Job;

/// Half a word is no mistake, and a window that is showing a save goes first.
const PAUSE: Duration = Duration::from_millis(100);

pub struct Request {
    pub documents: Documents,
    pub includers: Arc<Includers>,
    pub language: Language,
    pub turn: Turn,
}

/// With the version of the text that they are about, if it is open.
type Published = HashMap<Uri, (Option<i32>, Vec<gen_lsp_types::Diagnostic>)>;

#[derive(Default)]
pub struct Publisher {
    /// What each open file's check read, and what it found with these includers.
    checks: HashMap<Arc<Path>, (Reader, Vec<Diagnostic>)>,
    includers: Arc<Includers>,
    published: Published,
}

impl Publisher {
    /// Only if something that it read has changed.
    fn check(&mut self, request: &Request, document: &Document, reader: &mut Reader) -> Vec<Diagnostic> {
        let path = &document.file.path;
        if document.is_too_large() {
            return vec![Diagnostic::error(format!(
                "the file is larger than the limit of {} MiB",
                MAX_TEXT_BYTES >> 20
            ))];
        }
        if let Some((_, problems)) = self.checks.get(path).filter(|(read, _)| reader.repeat(read)) {
            return problems.clone();
        }
        let mut read = reader.afresh();
        let (includers, language) = (&*request.includers, request.language);
        let mut analysis = Analysis { reader: &mut read, includers, language, main: None };
        let problems =
            jobs::on_compiler_stack(|| Ok(analysis.diagnostics(path))).unwrap_or_else(|problem| vec![problem]);
        reader.repeat(&read);
        self.checks.insert(path.clone(), (read, problems.clone()));
        problems
    }
}

impl Job for Publisher {
    type Request = Request;
    /// None once the text has changed again.
    type Output = Option<Published>;

    fn overlay(request: &Request) -> Overlay {
        request.documents.overlay()
    }

    fn run(&mut self, request: &Request, reader: &mut Reader) -> Self::Output {
        jobs::sleep(PAUSE);
        let Request { documents, includers, turn, .. } = request;
        let is_same_course = Arc::ptr_eq(&std::mem::replace(&mut self.includers, includers.clone()), includers);
        self.checks.retain(|path, _| is_same_course && documents.at(path).is_some());
        let mut all: Published = documents
            .open
            .iter()
            .map(|document| (document.uri.clone(), (Some(document.version), Vec::new())))
            .collect();
        for document in documents.open.iter().rev().take_while(|_| turn.is_current()) {
            for problem in self.check(request, document, reader).into_iter().flat_map(Diagnostic::into_all) {
                let path = problem.file.as_deref().unwrap_or(&document.file.path);
                let Some(uri) = documents.uri(path) else { continue };
                let severity = if problem.is_error() { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning };
                let converted = gen_lsp_types::Diagnostic {
                    range: problem.span.as_ref().map(|span| range(documents, reader, path, span)).unwrap_or_default(),
                    severity: Some(severity),
                    source: Some("sward".into()),
                    message: explain(request.language, &problem).into(),
                    ..Default::default()
                };
                // A mistake in an include shows in every file that is open around it.
                let (_, known) = all.entry(uri).or_default();
                known.extend((!known.contains(&converted)).then_some(converted));
            }
        }
        turn.is_current().then_some(all)
    }

    fn failed(_: &Self::Output) -> bool {
        false
    }

    fn deliver(&mut self, output: Self::Output, _: &Reader) {
        let Some(all) = output else { return };
        let before = std::mem::replace(&mut self.published, all);
        let gone = before.keys().filter(|uri| !self.published.contains_key(uri)).map(|uri| (uri, Default::default()));
        let changed = self.published.iter().filter(|(uri, now)| before.get(uri) != Some(now));
        for (uri, (version, diagnostics)) in gone.chain(changed.map(|(uri, now)| (uri, now.clone()))) {
            let published = PublishDiagnosticsParams { uri: uri.clone(), version, diagnostics };
            transport::send(Notification::new("textDocument/publishDiagnostics".into(), published));
        }
    }
}

fn range(documents: &Documents, reader: &mut Reader, path: &Path, span: &Span) -> Range {
    let Ok(file) = reader.text(path) else {
        let start = Position { line: span.line as u32 - 1, character: 0 };
        return Range { start, end: start };
    };
    let line: usize = file.text.split_inclusive('\n').take(span.line - 1).map(str::len).sum();
    let own = file.text[line..].lines().next().unwrap_or_default();
    let after = |characters| line + own.chars().take(characters).map(char::len_utf8).sum::<usize>();
    documents.lines(&file).range(after(span.column - 1)..after(span.column - 1 + span.length))
}
