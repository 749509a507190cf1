//! Every message in the source has its line in the Korean catalogue.

use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use sward::ui::korean::{self, LIBRARIES, OWN};

/// What these say goes to the terminal or over HTTP, or is no message.
const UNSEEN_FILES: &[&str] = &[
    "cli",
    "lsp",
    "export/handout",
    "class/server",
    "class/video",
    "protocol/mod.rs",
    "site/app.rs",
    "app/mod.rs",
    "app/screen.rs",
    "shader/highlight.rs",
];
/// Text given to one of these is logged, matched or a name.
const UNSEEN_CALLS: &[&str] = &[
    "trace",
    "debug",
    "info",
    "warn",
    "eprintln",
    "expect",
    "unreachable",
    "assert",
    "debug_assert",
    "contains",
    "starts_with",
    "ends_with",
    "strip_prefix",
    "strip_suffix",
    "split_once",
    "unique",
    "id_salt",
    "left",
    "top",
    "request_discard",
];
/// The starts of other texts that no panel shows.
const UNSEEN_TEXTS: &[&str] = &[
    "(yaw: ",
    "the graphics driver failed to start",
    "it lies outside the course",
    "unsaved t",
    "the page has no body",
    "there is no graphics device",
    "sward ",
    "draws, as the likeliest",
    "shows a test image",
    "no type is larger",
];

/// Korean text, or a macro's arguments that start with some.
fn is_korean(tree: &TokenTree) -> bool {
    let first = if let TokenTree::Group(group) = tree { group.stream().into_iter().next() } else { Some(tree.clone()) };
    matches!(first, Some(TokenTree::Literal(text)) if text.to_string().contains(|c| ('가'..='힣').contains(&c)))
}

/// The string literals, but for those in tests and those that stand beside their Korean.
fn literals(code: TokenStream, found: &mut Vec<String>) {
    let mut name = String::new();
    for tree in code {
        match tree {
            TokenTree::Ident(ident) => name = ident.to_string(),
            TokenTree::Group(group) => {
                let is_list = group.delimiter() != Delimiter::Brace;
                let is_doc = group.stream().into_iter().next().is_some_and(|first| first.to_string() == "doc");
                let is_paired = group.stream().into_iter().any(|tree| is_korean(&tree));
                if name != "tests" && !(is_list && (is_doc || is_paired || UNSEEN_CALLS.contains(&name.as_str()))) {
                    literals(group.stream(), found);
                }
                name.clear();
            }
            TokenTree::Literal(text) => {
                found.extend(text.to_string().strip_prefix('"').and_then(|text| text.strip_suffix('"')).map(template));
            }
            TokenTree::Punct(_) => {}
        }
    }
}

/// As the catalogue writes it: without escapes, and with `{}` for whatever is formatted in.
fn template(literal: &str) -> String {
    let joined: String = literal
        .split("\\\n")
        .enumerate()
        .map(|(index, line)| if index > 0 { line.trim_start() } else { line })
        .collect();
    let (mut text, mut rest) = (String::new(), joined.as_str());
    while let Some(first) = rest.chars().next() {
        let gap = rest.find('}').filter(|&end| first == '{' && !rest[1..end].contains([' ', '`', '{']));
        let (written, length) = match gap {
            _ if rest.starts_with("{{") || rest.starts_with("}}") => (&rest[..1], 2),
            _ if rest.starts_with("\\\"") || rest.starts_with("\\\\") => (&rest[1..2], 2),
            Some(end) => ("{}", end + 1),
            None => (&rest[..first.len_utf8()], first.len_utf8()),
        };
        text.push_str(written);
        rest = &rest[length..];
    }
    text
}

/// A sentence, rather than a name, a list of keywords or shader code.
fn is_message(text: &str) -> bool {
    let plain = text.split('`').step_by(2).collect::<Vec<_>>().join("_");
    let words = plain
        .split([' ', ',', ':'])
        .filter(|word| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase()));
    let is_code = plain.contains(['\n', '<']) || [" = ", "\\n", ") {", "; }"].iter().any(|mark| plain.contains(mark));
    let is_small =
        |word| "a an the this it its is are was has no not to of in with".split(' ').any(|small| small == word);
    let is_sentence = text.contains(['`', '{']) || text.split(' ').any(is_small);
    is_sentence && words.count() >= 2 && !is_code && !plain.trim_end().ends_with([';', '{'])
}

fn messages(root: &Path, path: &Path, found: &mut Vec<(String, String)>) {
    let inside = path.strip_prefix(root).unwrap();
    // The linters install `node_modules`, in which some packages have Rust too.
    let is_skipped = ["tests", "node_modules"].iter().any(|name| path.file_stem().unwrap() == *name);
    if is_skipped || UNSEEN_FILES.iter().any(|unseen| inside.starts_with(unseen)) {
        return;
    }
    if path.is_dir() {
        path.read_dir().unwrap().for_each(|entry| messages(root, &entry.unwrap().path(), found));
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        let mut texts = Vec::new();
        literals(std::fs::read_to_string(path).unwrap().replace('\r', "").parse().unwrap(), &mut texts);
        found
            .extend(texts.into_iter().filter(|text| is_message(text)).map(|text| (inside.display().to_string(), text)));
    }
}

#[test]
fn the_catalogue_has_every_message_in_the_source() {
    let (root, mut found) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new());
    messages(&root, &root, &mut found);
    assert!(found.iter().any(|(_, text)| text == "there is no preset `{}`"), "the scan finds nothing");
    let known: Vec<_> =
        [OWN, LIBRARIES].into_iter().flat_map(korean::entries).map(|entry| entry.english.join("{}")).collect();
    // A message may be put together from parts.
    let is_known = |text: &str| {
        known.iter().any(|line| line.contains(text))
            || korean::translate(text).is_some_and(|said| !korean::is_prose(&said))
    };
    found.retain(|(_, text)| !is_known(text) && !UNSEEN_TEXTS.iter().any(|start| text.starts_with(start)));
    let lacking: Vec<_> = found.iter().map(|(file, text)| format!("{file}: {text}")).collect();
    assert!(lacking.is_empty(), "add these to src/ui/korean/sward.txt:\n{}", lacking.join("\n"));
}
