//! Runs glslang, and puts its complaint in plain words at the token that it is about.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use naga::Span;

use super::code::Code;
use super::listing::{START, token_on};
use crate::host::{Ended, Folder, host};
use crate::shader::glsl::problem::{Outcome, Problem};

const PROGRAM: &str = "glslangValidator";
/// Unoptimised and with lines, so that the author's variables and places are kept.
const OPTIONS: [&str; 11] = ["--stdin", "-D", "-V", "-S", "frag", "-e", START, "--keep-uncalled", "-Od", "-g", "-o"];
const PATIENCE: Duration = Duration::from_secs(20);

/// SPIR-V for a [listing](super::listing).
pub fn compile(listing: &str, code: &Code) -> Outcome<Vec<u32>> {
    let cannot_run = |error: io::Error| Problem::new(Span::UNDEFINED, format!("cannot run `{PROGRAM}`: {error}"));
    let folder = host().folder(Folder::Temporary).unwrap_or_default();
    let (output, _) = host().create_beside(&folder.join("sward.spv")).map_err(cannot_run)?;
    let (ended, bytes) = (run(listing, &output), host().read(&output));
    _ = host().remove_file(&output);
    match ended {
        Ok(Ended { failure: None, .. }) => Ok(bytemuck::pod_collect_to_vec(&bytes.map_err(cannot_run)?)),
        Ok(Ended { failure: Some(failure), printed }) => Err(explain(&printed, &failure, code)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(not_installed()),
        Err(error) => Err(cannot_run(error)),
    }
}

fn run(listing: &str, output: &Path) -> io::Result<Ended> {
    let arguments: Vec<OsString> = OPTIONS.iter().map(OsString::from).chain([output.into()]).collect();
    let mut compiler = host().start(PROGRAM, &arguments)?;
    // If it stops reading, how it ended says why.
    _ = compiler.write_all(listing.as_bytes());
    compiler.finish_within(PATIENCE)
}

fn not_installed() -> Problem {
    Problem::new(Span::UNDEFINED, format!("HLSL is compiled by glslang, and `{PROGRAM}` is not on the PATH"))
        .hint("Debian and Ubuntu: `sudo apt install glslang-tools`")
        .hint("macOS: `brew install glslang`")
        .hint("Windows: `winget install KhronosGroup.VulkanSDK`, then start Sward again")
}

/// Of lines such as `ERROR: stdin:7: 'name' : unknown variable`, the first. The others follow from it.
fn explain(printed: &str, failure: &str, code: &Code) -> Problem {
    let Some((_, report)) = printed.split_once("ERROR: ") else {
        return Problem::new(Span::UNDEFINED, format!("glslang failed on this code ({failure})"));
    };
    let (first, rest) = report.split_once('\n').unwrap_or((report, ""));
    let parts = || {
        let (line, rest) = first.strip_prefix("stdin:")?.split_once(": '")?;
        let (subject, complaint) = rest.split_once("' :")?;
        Some((token_on(line.parse().ok()?, code), subject, complaint.trim()))
    };
    let Some((at, subject, complaint)) = parts() else { return explain_linking(first.trim(), rest, code) };
    // glslang has often read a token or two past the name that it speaks of.
    let named = at.and_then(|at| (at.saturating_sub(2)..=at).rfind(|&at| code.is(at, &[subject])));
    let problem = |at: Option<usize>, message: String| {
        Problem::new(at.map(|at| code.tokens[at].written).unwrap_or_default(), message)
    };
    let unknown = |message| {
        let mut known: Vec<_> = code.declared_names().filter(|name| *name != subject).collect();
        known.sort_unstable();
        problem(named.or(at), message).suggest(subject, known)
    };
    match complaint {
        "Expected" if subject == ";" => problem(at.map(|at| at.saturating_sub(1)), "expected `;` after this".into()),
        "Expected" if subject.len() == 1 => problem(at, format!("expected `{subject}` here")),
        "Expected" => problem(at, format!("expected {subject} here")),
        "unknown variable" => unknown(format!("`{subject}` is not declared")),
        _ if complaint.starts_with("no such field") => unknown(format!("this struct has no member `{subject}`")),
        _ if complaint.starts_with("no matching overloaded") => {
            unknown(format!("no function `{subject}` takes these arguments"))
        }
        _ if subject.is_empty() => problem(at, in_hlsl_words(complaint)),
        _ => problem(named.or(at), format!("`{subject}`: {}", in_hlsl_words(complaint))),
    }
}

/// Such a report has no line, but its second line starts with a function's name.
fn explain_linking(first: &str, rest: &str, code: &Code) -> Problem {
    let name = rest.trim_start().split('(').next().unwrap_or_default();
    let span = code.tokens.iter().find(|token| token.is(name)).map(|token| token.written).unwrap_or_default();
    match first.trim_start_matches("Linking fragment stage: ").trim_end_matches(':') {
        "Recursion detected" => Problem::new(span, format!("`{name}` calls itself, which no shader may")),
        other => Problem::new(span, other),
    }
}

/// `' temp 3-component vector of float'` becomes `` `float3` ``.
fn in_hlsl_words(complaint: &str) -> String {
    let rewrite = |(index, text): (usize, &str)| {
        let words: Vec<_> = text.split_whitespace().collect();
        match words[..] {
            _ if index % 2 == 0 || text.contains('{') => text.to_owned(),
            [.., size, "vector", "of", scalar] => format!("`{scalar}{}`", size.trim_end_matches("-component")),
            [.., size, "matrix", "of", scalar] => format!("`{scalar}{}`", size.to_lowercase()),
            [.., scalar] if !text.contains("array") => format!("`{scalar}`"),
            _ => format!("`{}`", text.trim()),
        }
    };
    complaint.split('\'').enumerate().map(rewrite).collect()
}
