//! The text that glslang compiles. It reports lines but no columns, so each token has a line to itself.

use std::fmt::Write;

use super::code::Code;
use super::outline::Outline;
use crate::shader::glsl::lexer::Token;
use crate::shader::glsl::problem::{Outcome, Problem};
use crate::shader::tokens::{Kind, tokens};
use crate::shader::{Composed, limits};
use crate::sources::SourceFile;

/// The entry point that glslang is given. It puts the initializers of `static` variables there.
pub const START: &str = "sward_start";
/// Does nothing. Calls of it carry the places of branches and loops through naga, which drops them.
pub const MARK: &str = "sward_mark";
/// Stores each `numthreads` argument, and then each of [`Outline::constants`], for glslang to work out.
pub const PROBE: &str = "sward_probe";

/// A pixel stage has no barriers, so each is an empty function until there is IR.
pub const BARRIERS: [&str; 6] = [
    "GroupMemoryBarrier",
    "GroupMemoryBarrierWithGroupSync",
    "DeviceMemoryBarrier",
    "DeviceMemoryBarrierWithGroupSync",
    "AllMemoryBarrier",
    "AllMemoryBarrierWithGroupSync",
];

/// Intrinsics that naga does not read as glslang writes them, for each vector type `T`.
const REPLACED: [(&str, &str); 3] = [
    ("modf", "(T x, out T whole) { whole = trunc(x); return x - whole; }"),
    ("ldexp", "(T x, T power) { return x * exp2(power); }"),
    ("frexp", "(T x, out T power) { power = x == 0 ? 0 : floor(log2(abs(x))) + 1; return x * exp2(-power); }"),
];

/// A pragma and the supplied functions come first.
const FIRST_LINE: usize = 3;

pub fn token_on(line: usize, code: &Code) -> Option<usize> {
    line.checked_sub(FIRST_LINE).filter(|&at| at < code.tokens.len())
}

pub fn write(code: &Code, outline: &Outline, source: &Composed) -> Outcome<String> {
    let is_own = |name: &str| outline.functions.iter().any(|function| function.head.name.is(name));
    let replaced: Vec<_> = REPLACED.iter().filter(|(name, _)| outline.called.contains(name) && !is_own(name)).collect();
    let mut text = String::from(if packs_by_rows(source) { "#pragma pack_matrix(row_major)\n" } else { "\n" });
    for name in BARRIERS.iter().filter(|&name| outline.called.contains(name)).chain(&[START, MARK]) {
        _ = write!(text, "void {name}() {{}} ");
    }
    for (name, code) in &replaced {
        for ty in ["float", "float2", "float3", "float4"] {
            _ = write!(text, "{ty} sward_{name}{} ", code.replace('T', ty));
        }
    }
    text.push('\n');
    // glslang counts a call in a `static`'s initializer as made by the function above it, which may be the one called.
    let calls = |at: usize| code.statement(at).any(|own| code.is(own, &["("]));
    let mut statics = code.outermost(0..code.tokens.len()).filter(|&at| code.is(at, &["static"])).peekable();
    for (at, token) in code.tokens.iter().enumerate() {
        if statics.next_if_eq(&at).is_some()
            && code.statement(at).start == at
            && calls(at)
            && outline.function_at(at).is_none()
        {
            _ = write!(text, "void sward_before{at}() {{}} ");
        }
        let precedes = |sign| code.is(at + 1, &[sign]);
        match &*token.text {
            // Either would be read by glslang's own preprocessor.
            "#" | "##" | "\\" => return Err(token.problem(format!("`{}` cannot stand here", token.text))),
            name if precedes("(") && replaced.iter().any(|(own, _)| *own == name) => _ = write!(text, "sward_{name}"),
            name @ ("tex1D" | "tex2D" | "tex2Dlod" | "tex3D" | "texCUBE") if precedes("(") && !is_own(name) => {
                let problem = token.problem(format!("`{name}` is from Direct3D 9"));
                return Err(problem.hint("declare a `Texture2D` and a `SamplerState`, and call `Sample`"));
            }
            name if !name.is_ascii() && !name.starts_with('"') => {
                return Err(token.problem("outside comments, HLSL is written in ASCII"));
            }
            // WebGPU has no buffers of texels.
            name @ ("Buffer" | "RWBuffer") if precedes("<") => {
                text.push_str(&name.replace("Buffer", "StructuredBuffer"))
            }
            ":" if precedes(":") => text.push_str("::"),
            ":" if code.is(at.wrapping_sub(1), &[":"]) => {}
            _ => text.push_str(&spelling(token)),
        }
        text.push('\n');
    }
    let threads = outline.functions.iter().flat_map(|function| function.threads.iter().copied());
    _ = write!(text, "void {PROBE}() {{ uint sward_uint; int sward_int; float sward_float;");
    for count in threads {
        _ = write!(text, " sward_uint = {};", count.iter().map(|token| &*token.text).collect::<Vec<_>>().join(" "));
    }
    for (constant, ty) in outline.constants() {
        _ = write!(text, " sward_{ty} = {};", constant.name.text);
    }
    text.push_str(" }\n");
    check_limits(&text, code).map(|()| text)
}

/// glslang takes the swizzle in `1.xxx` for part of the number.
fn spelling(token: &Token) -> String {
    match token.text.split_once('.') {
        Some((whole, rest)) if !whole.is_empty() && !rest.is_empty() && rest.chars().all(|c| "xr".contains(c)) => {
            format!("{whole} .{rest}")
        }
        _ => token.text.to_string(),
    }
}

fn packs_by_rows(source: &Composed) -> bool {
    let pragmas = tokens(&source.text).filter(|token| token.kind == Kind::Directive);
    pragmas
        .filter(|pragma| pragma.text.contains("pack_matrix"))
        .last()
        .is_some_and(|last| last.text.contains("row_major"))
}

/// The limits of WGSL hold for the code as macros have made it.
fn check_limits(text: &str, code: &Code) -> Outcome<()> {
    let mut listing = Composed::default();
    listing.files.push(SourceFile::new("", text));
    listing.push_for(text, Some((0, 0)));
    limits::check_text(&listing).map_err(|problem| {
        let token = problem.span.and_then(|span| token_on(span.line, code));
        Problem::new(token.map(|at| code.tokens[at].site).unwrap_or_default(), problem.message)
    })
}
