//! What the editor says that it can take, and text in that form.

use gen_lsp_types::{MarkupContent, MarkupKind};
use serde_json::Value;

use super::positions::Encoding;
use crate::course::lesson::Language;

pub struct Client {
    pub language: Language,
    pub encoding: Encoding,
    pub takes_markdown: bool,
    pub takes_snippets: bool,
    /// For a signature's parameters, in place of their text.
    pub takes_offsets: bool,
}

impl Client {
    /// Key by key, so that an oddity elsewhere in the parameters of `initialize` does no harm.
    pub fn new(parameters: &Value) -> Self {
        let (all, text) = (&parameters["capabilities"], &parameters["capabilities"]["textDocument"]);
        let lists = |list: &Value, item: &str| list.as_array().is_some_and(|list| list.iter().any(|own| own == item));
        let of_locale = |locale: &str| match locale.split(['-', '_']).next() {
            Some(code) if code.eq_ignore_ascii_case("ko") => Language::Korean,
            _ => Language::English,
        };
        let is_utf8 = lists(&all["general"]["positionEncodings"], Encoding::Utf8.name());
        Self {
            language: parameters["locale"].as_str().map_or_else(Language::of_system, of_locale),
            encoding: if is_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            takes_markdown: lists(&text["hover"]["contentFormat"], "markdown"),
            takes_snippets: text["completion"]["completionItem"]["snippetSupport"] == true,
            takes_offsets: text["signatureHelp"]["signatureInformation"]["parameterInformation"]["labelOffsetSupport"]
                == true,
        }
    }

    /// Paragraphs, of which the empty ones are left out.
    pub fn markup(&self, paragraphs: impl IntoIterator<Item = String>) -> MarkupContent {
        let paragraphs: Vec<_> = paragraphs.into_iter().filter(|paragraph| !paragraph.is_empty()).collect();
        let kind = if self.takes_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
        MarkupContent { kind, value: paragraphs.join("\n\n") }
    }

    pub fn code(&self, language: &str, code: &str) -> String {
        let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        if self.takes_markdown && !code.is_empty() {
            format!("{fence}{language}\n{code}\n{fence}")
        } else {
            code.into()
        }
    }

    /// Only its backticks are markup: `a * b * c` and `vec3<f32>` stay as they are.
    pub fn prose(&self, text: &str) -> String {
        let (mut escaped, mut is_code) = (String::new(), false);
        for c in text.chars() {
            is_code ^= c == '`';
            escaped.extend((self.takes_markdown && !is_code && "\\*<[".contains(c)).then_some('\\'));
            escaped.push(c);
        }
        escaped
    }
}
