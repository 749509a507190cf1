//! The requests about a place in a file: each asks `analysis`, and puts its answer into the protocol's terms.

use std::collections::HashMap;

use gen_lsp_types::{
    ActiveParameter, CompletionItem, CompletionItemKind, CompletionList, Hover, InsertTextFormat, Location,
    ParameterInformation, ParameterInformationLabel, Range, SignatureHelp, SignatureInformation, TextEdit,
    WorkspaceEdit,
};

use super::Server;
use super::positions::Lines;
use crate::analysis::shader::Syntax;
use crate::analysis::{Analysis, Completion, Kind, Signature};
use crate::diagnostic::Diagnostic;
use crate::host::host;
use crate::sources::SourceFile;

pub struct Question<'a> {
    pub server: &'a Server,
    pub analysis: Analysis<'a>,
    pub file: SourceFile,
    pub lines: Lines,
    pub offset: usize,
}

impl Question<'_> {
    pub fn complete(&mut self) -> CompletionList {
        let found = self.analysis.complete(&self.file.path, self.offset).unwrap_or_default();
        let (client, range) = (&self.server.client, self.lines.range(found.bytes));
        let item = |(index, Completion { label, kind, detail, doc, insert, caret }): (usize, Completion)| {
            let is_snippet = client.takes_snippets && caret < insert.len();
            let escaped = |text: &str| text.replace('\\', "\\\\").replace('$', "\\$");
            let new_text =
                if is_snippet { [&insert[..caret], &insert[caret..]].map(escaped).join("$0") } else { insert };
            CompletionItem {
                label,
                kind: Some(item_kind(kind)),
                detail: Some(detail).filter(|detail| !detail.is_empty()),
                documentation: (!doc.is_empty()).then(|| client.markup([client.prose(&doc)]).into()),
                sort_text: Some(format!("{index:04}")),
                insert_text_format: is_snippet.then_some(InsertTextFormat::Snippet),
                text_edit: Some(TextEdit { range, new_text }.into()),
                ..Default::default()
            }
        };
        // The list holds only the best matches of what has been typed.
        let items = found.items.into_iter().enumerate().map(item).collect();
        CompletionList { is_incomplete: true, items, ..Default::default() }
    }

    pub fn signatures(&mut self) -> Option<SignatureHelp> {
        let (call, client) = (self.analysis.call(&self.file.path, self.offset)?, &self.server.client);
        let signature = |Signature { label, parameters }| {
            let at = |offset| client.encoding.length(&label[..offset]) as u32;
            let parameter = |bytes: std::ops::Range<usize>| ParameterInformation {
                label: match client.takes_offsets {
                    true => ParameterInformationLabel::Tuple((at(bytes.start), at(bytes.end))),
                    false => ParameterInformationLabel::String(label[bytes].into()),
                },
                documentation: None,
            };
            SignatureInformation {
                parameters: Some(parameters.into_iter().map(parameter).collect()),
                documentation: (!call.doc.is_empty()).then(|| client.markup([client.prose(&call.doc)]).into()),
                label,
                active_parameter: None,
            }
        };
        Some(SignatureHelp {
            signatures: call.signatures.into_iter().map(signature).collect(),
            active_signature: Some(call.active as u32),
            active_parameter: Some(ActiveParameter::Int(call.argument as u32)),
        })
    }

    pub fn hover(&mut self) -> Option<Hover> {
        let (hover, client) = (self.analysis.hover(&self.file.path, self.offset)?, &self.server.client);
        let language = Syntax::of(&self.file.path).name();
        let mut paragraphs = vec![client.code(language, &hover.code), client.prose(&hover.doc)];
        if let Some(field) = &hover.field {
            let declared = self.analysis.definition(&self.file.path, self.offset).map(|at| at.file.path);
            let file = host().real_path(declared.as_deref().unwrap_or(&self.file.path));
            for value in self.server.windows.values(&file, field) {
                let scene = &value.scene;
                let heading = client.language.pick(format!("Now, in `{scene}`:"), format!("`{scene}`의 현재 값:"));
                paragraphs.extend([client.prose(&heading), client.code(language, &value.text)]);
            }
        }
        Some(Hover { contents: client.markup(paragraphs).into(), range: Some(self.lines.range(hover.bytes)) })
    }

    pub fn definition(&mut self) -> Option<Location> {
        self.server.documents.locator()(&self.analysis.definition(&self.file.path, self.offset)?)
    }

    pub fn references(&mut self, with_declaration: bool) -> Vec<Location> {
        let left_out = (!with_declaration).then(|| self.analysis.definition(&self.file.path, self.offset)).flatten();
        let places = self.analysis.references(&self.file.path, self.offset);
        let places = places.iter().filter(|place| left_out.as_ref() != Some(place));
        places.filter_map(self.server.documents.locator()).collect()
    }

    /// The name here, if it can be renamed.
    pub fn renamed_range(&mut self) -> Option<Range> {
        let mut places = self.analysis.references(&self.file.path, self.offset).into_iter();
        let here =
            places.find(|at| at.file.path == self.file.path && (at.bytes.start..=at.bytes.end).contains(&self.offset));
        here.map(|at| self.lines.range(at.bytes))
    }

    pub fn rename(&mut self, name: &str) -> Result<WorkspaceEdit, Diagnostic> {
        let (mut changes, mut locate) = (HashMap::<_, Vec<_>>::new(), self.server.documents.locator());
        for edit in self.analysis.rename(&self.file.path, self.offset, name)? {
            if let Some(Location { uri, range }) = locate(&edit.at) {
                changes.entry(uri).or_default().push(TextEdit { range, new_text: edit.text });
            }
        }
        Ok(WorkspaceEdit { changes: Some(changes), ..Default::default() })
    }
}

fn item_kind(kind: Kind) -> CompletionItemKind {
    match kind {
        Kind::Local | Kind::Parameter | Kind::Variable => CompletionItemKind::Variable,
        Kind::Constant => CompletionItemKind::Constant,
        Kind::Member => CompletionItemKind::Field,
        Kind::Function => CompletionItemKind::Function,
        Kind::Type => CompletionItemKind::Struct,
        Kind::Keyword => CompletionItemKind::Keyword,
        Kind::Attribute => CompletionItemKind::Property,
        Kind::Value => CompletionItemKind::EnumMember,
        Kind::File => CompletionItemKind::File,
        Kind::Folder => CompletionItemKind::Folder,
    }
}
