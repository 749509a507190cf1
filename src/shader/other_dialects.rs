//! Dialects that Sward does not read. A shader that fails in one of them is told so, in place of a syntax error.

use std::path::Path;

use super::tokens::{Token, tokens};
use crate::diagnostic::Diagnostic;
use crate::sources::{self, Reader};

pub struct Dialect {
    name: &'static str,
    /// How to get from it to something that opens.
    way_out: &'static str,
}

pub const SLANG: Dialect = Dialect { name: "Slang", way_out: "`slangc -target wgsl` turns it into WGSL" };
const WESL: Dialect = Dialect { name: "WESL", way_out: "`wesl compile` turns it into WGSL" };
const NAGA_OIL: Dialect = Dialect {
    name: "naga_oil (Bevy)",
    way_out: "write `#include` with a file for each `#import`, and keep one branch of each `#ifdef`",
};
const ISF: Dialect = Dialect {
    name: "ISF",
    way_out: "declare its `INPUTS` as uniforms, and write `u_time` and `u_resolution` for `TIME` and `RENDERSIZE`",
};

impl Dialect {
    pub fn refuse(&self, path: &Path) -> Diagnostic {
        Diagnostic::error(format!("this is {}, which Sward does not read", self.name)).in_file(path).hint(self.way_out)
    }
}

/// For a shader that does not parse. The error is at the first sign of its dialect.
pub fn name(reader: &mut Reader, path: &Path) -> Option<Diagnostic> {
    let (file, extension) = (reader.text(path).ok()?, sources::extension(path));
    let is_wgsl = match extension.as_str() {
        "slang" => return Some(SLANG.refuse(path)),
        "json" => return None,
        other => matches!(other, "wgsl" | "wesl"),
    };
    let all: Vec<_> = tokens(&file.text).collect();
    let (dialect, token) = (0..all.len()).find_map(|at| Some((sign(&all[at..], is_wgsl)?, &all[at])))?;
    Some(dialect.refuse(path).at(&file.path, &file.text, token.range()))
}

/// The dialect that the first few tokens give away.
fn sign(tokens: &[Token], is_wgsl: bool) -> Option<&'static Dialect> {
    let is_naga_oil = |line: &str| ["#import", "#define_import_path", "#{"].iter().any(|mark| line.starts_with(mark));
    // A comment that holds a JSON object.
    let is_isf_header = |comment: &str| {
        let header = comment.strip_prefix("/*").filter(|rest| rest.trim_start().starts_with('{'));
        header.is_some_and(|header| ["ISFVSN", "INPUTS", "CATEGORIES", "CREDIT"].iter().any(|key| header.contains(key)))
    };
    Some(match [0, 1, 2].map(|at| tokens.get(at).map_or("", |token| token.text)) {
        [line, ..] if is_wgsl && is_naga_oil(line) => &NAGA_OIL,
        ["import", _, ":"] | ["import", "{", _] | ["@", "if", "("] | ["package", ":", ":"] if is_wgsl => &WESL,
        ["import" | "module" | "implementing", _, ";"] | ["__generic" | "ParameterBlock", "<", _] => &SLANG,
        [first, ..] if !is_wgsl && (is_isf_header(first) || first == "isf_FragNormCoord") => &ISF,
        _ => return None,
    })
}
