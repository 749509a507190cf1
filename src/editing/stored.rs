//! A text file as the disk holds it.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::shader::frontend;
use crate::sources::{Decoded, MAX_TEXT_BYTES, Reader, SourceFile};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16LittleEndian,
    Utf16BigEndian,
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = "\u{FEFF}".encode_utf16().chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithBom => ["\u{FEFF}", text].concat().into(),
            Self::Utf16LittleEndian => units.flat_map(u16::to_le_bytes).collect(),
            Self::Utf16BigEndian => units.flat_map(u16::to_be_bytes).collect(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Utf8WithBom => "UTF-8 BOM",
            Self::Utf16LittleEndian => "UTF-16 LE",
            Self::Utf16BigEndian => "UTF-16 BE",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    pub text: Arc<str>,
    pub encoding: Encoding,
    /// Whether every line ends in a bare CR on disk, where the text has LF.
    pub ends_lines_in_cr: bool,
}

impl Stored {
    pub fn read(reader: &mut Reader, path: &Path) -> Result<Self, Diagnostic> {
        let bytes = reader.file(path, MAX_TEXT_BYTES);
        if bytes.is_err()
            && let Some(code) = frontend::exported_code(reader, path)
        {
            return Ok(Self { text: code.into(), ..Self::default() });
        }
        let bytes = bytes?;
        let Decoded { file: SourceFile { text, .. }, encoding, ends_lines_in_cr } = Decoded::new(path, &bytes)?;
        let encoding = match encoding {
            _ if encoding == encoding_rs::UTF_16LE => Encoding::Utf16LittleEndian,
            _ if encoding == encoding_rs::UTF_16BE => Encoding::Utf16BigEndian,
            _ if text.len() < bytes.len() => Encoding::Utf8WithBom,
            _ => Encoding::Utf8,
        };
        Ok(Self { text, encoding, ends_lines_in_cr })
    }

    /// A text in this file's form.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        if self.ends_lines_in_cr { self.encoding.encode(&text.replace('\n', "\r")) } else { self.encoding.encode(text) }
    }
}
