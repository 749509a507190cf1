//! Checks an SVG file, and gives its text a size and a colour.
//!
//! Nothing that draws it would run a script or follow a reference. They are refused so that the author is told, and so
//! that such a file is never passed on.

use std::collections::HashMap;
use std::ops::Range;

use roxmltree::{Document, Node, NodeId, ParsingOptions};

use crate::diagnostic::Diagnostic;
use crate::sources::SourceFile;

const NAMESPACE: &str = "http://www.w3.org/2000/svg";
/// Each counts as often as it is referred to.
const MAX_ELEMENTS: usize = 100_000;
const MAX_DEPTH: usize = 64;
/// How an address starts that leads to nothing outside the file.
const EMBEDDED: [&str; 6] =
    ["#", "data:font/", "data:image/png", "data:image/jpeg", "data:image/jpg", "data:image/gif"];
/// With their pixels.
const UNITS: [(&str, f32); 8] = [
    ("px", 1.0),
    ("pt", 96.0 / 72.0),
    ("pc", 16.0),
    ("em", 16.0),
    ("in", 96.0),
    ("cm", 96.0 / 2.54),
    ("mm", 96.0 / 25.4),
    ("", 1.0),
];

pub struct Svg {
    /// Up to the root's first attribute, and from there on. The root has no size.
    halves: [String; 2],
    pub(super) size: [f32; 2],
    pub(super) follows_theme: bool,
    has_colour: bool,
}

impl Svg {
    pub(super) fn parse(file: &SourceFile) -> Result<Self, Diagnostic> {
        let options = ParsingOptions { allow_dtd: true, nodes_limit: 3 * MAX_ELEMENTS as u32, ..Default::default() };
        let document = Document::parse_with_options(&file.text, options).map_err(|error| {
            let lines = file.text.split_inclusive('\n').take((error.pos().row as usize).saturating_sub(1));
            let line: usize = lines.map(str::len).sum();
            let columns = file.text[line..].chars().take((error.pos().col as usize).saturating_sub(1));
            let at = line + columns.map(char::len_utf8).sum::<usize>();
            file.error(at..at, format!("its XML is broken: {error}"))
        })?;
        let root = document.root_element();
        if !root.has_tag_name((NAMESPACE, "svg")) {
            return Err(file.error(root.range(), format!("it does not start with `<svg xmlns=\"{NAMESPACE}\"`")));
        }
        let mut cuts = check(file, &document)?;
        let ids = document.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
        weigh(root, &ids, &mut HashMap::new(), 0).ok_or_else(|| {
            file.error(root.range(), format!("it passes the limit of {MAX_ELEMENTS} elements, {MAX_DEPTH} deep"))
        })?;
        let size = size(root).ok_or_else(|| file.error(root.range(), "it has neither a `viewBox` nor a size"))?;

        // The declaration may name an encoding that the text no longer has.
        cuts.extend(file.text.find("?>").filter(|_| file.text.starts_with("<?xml ")).map(|end| 0..end + 2));
        cuts.extend(["width", "height"].into_iter().filter_map(|name| Some(root.attribute_node(name)?.range())));
        cuts.sort_by_key(|cut| cut.start);
        let less_cuts = |Range { mut start, end }| {
            let mut text = String::new();
            for cut in cuts.iter().filter(|cut| cut.start < end) {
                text += &file.text[start..cut.start.max(start)];
                start = start.max(cut.end).min(end);
            }
            text + &file.text[start..end]
        };
        let start = root.range().start;
        let split = start + file.text[start..].find(char::is_whitespace).unwrap_or(0);
        let mut halves = [0..split, split..file.text.len()].map(less_cuts);
        let view = format!("0 0 {} {}", size[0], size[1]);
        for (name, usual) in [("viewBox", &*view), ("fill", "currentColor"), ("font-family", "sans-serif")] {
            halves[0].extend((!root.has_attribute(name)).then(|| format!(r#" {name}="{usual}""#)));
        }
        let has_colour = root.has_attribute("color");
        let follows_theme = !has_colour && file.text.contains("currentColor");
        Ok(Self { halves, size, follows_theme, has_colour })
    }

    /// Of this many pixels, with `ink` as its `currentColor` if it follows the theme.
    pub fn text(&self, [width, height]: [u32; 2], ink: &str) -> String {
        let [before, after] = &self.halves;
        let ink = if self.follows_theme { ink } else { "#000" };
        let colour = if self.has_colour { String::new() } else { format!(r#" color="{ink}""#) };
        format!(r#"{before} width="{width}" height="{height}"{colour}{after}"#)
    }
}

/// Returns the bytes of the HTML that only a browser would draw, in place of the plain text beside it.
fn check(file: &SourceFile, document: &Document) -> Result<Vec<Range<usize>>, Diagnostic> {
    let runs = |bytes| Err(file.error(bytes, "an SVG may not hold a script"));
    let fetches = |bytes| Err(file.error(bytes, "an SVG may not refer to another file or an address"));
    let mut cuts = Vec::new();
    for node in document.descendants() {
        let name = node.tag_name().name();
        let style: String = node.children().filter(|_| name == "style").filter_map(|child| child.text()).collect();
        match name {
            "script" | "iframe" | "embed" | "object" => return runs(node.range()),
            "foreignObject" if node.parent().is_some_and(|parent| parent.has_tag_name("switch")) => {
                cuts.push(node.range())
            }
            "foreignObject" => return Err(file.error(node.range(), "`foreignObject` is not drawn; use `text`")),
            _ if style.contains("@import") || !urls(&style).all(is_embedded) => return fetches(node.range()),
            _ if node.pi().is_some_and(|pi| pi.target == "xml-stylesheet") => return fetches(node.range()),
            _ => {}
        }
        for attribute in node.attributes() {
            let value = attribute.value().trim();
            let is_web_link = name == "a" && crate::course::markdown::is_web(value);
            match attribute.name() {
                event if event.starts_with("on") && attribute.namespace().is_none() => return runs(attribute.range()),
                "href" | "src" if !is_embedded(value) && !is_web_link => return fetches(attribute.range()),
                "attributeName" if value.ends_with("href") => return fetches(attribute.range()),
                _ if !urls(value).all(is_embedded) => return fetches(attribute.range()),
                _ => {}
            }
        }
    }
    Ok(cuts)
}

fn is_embedded(address: &str) -> bool {
    EMBEDDED.iter().any(|start| address.starts_with(start))
}

fn urls(css: &str) -> impl Iterator<Item = &str> {
    css.split("url(").skip(1).filter_map(|rest| Some(rest.split(')').next()?.trim().trim_matches(['"', '\''])))
}

/// How many elements drawing it takes; none past the limits, as when it refers to itself.
fn weigh(node: Node, ids: &HashMap<&str, Node>, known: &mut HashMap<NodeId, usize>, depth: usize) -> Option<usize> {
    if depth > MAX_DEPTH {
        return None;
    } else if let Some(&weight) = known.get(&node.id()) {
        return Some(weight);
    }
    let addresses = node.attributes().filter(|_| !node.has_tag_name("a")).flat_map(|attribute| {
        urls(attribute.value()).chain(Some(attribute.value().trim()).filter(|_| attribute.name() == "href"))
    });
    let mut weight = 1;
    for address in addresses {
        let referred = address.strip_prefix('#').and_then(|id| ids.get(id));
        weight += referred.map_or(Some(0), |referred| weigh(*referred, ids, known, depth + 1))?;
    }
    for child in node.children().filter(Node::is_element) {
        weight += weigh(child, ids, known, depth + 1)?;
    }
    known.insert(node.id(), weight);
    (weight <= MAX_ELEMENTS).then_some(weight)
}

fn size(root: Node) -> Option<[f32; 2]> {
    let length = |name| {
        let text = root.attribute(name)?.trim();
        UNITS.iter().find_map(|(unit, pixels)| Some(text.strip_suffix(unit)?.parse::<f32>().ok()? * pixels))
    };
    let view = root.attribute("viewBox").unwrap_or_default().split(|c: char| c == ',' || c.is_whitespace());
    let view: Vec<f32> = view.filter_map(|number| number.parse().ok()).collect();
    let size = match (length("width"), length("height"), &view[..]) {
        (Some(width), Some(height), _) => [width, height],
        (Some(width), None, &[_, _, across, down]) => [width, width * down / across],
        (None, Some(height), &[_, _, across, down]) => [height * across / down, height],
        (None, None, &[_, _, across, down]) => [across, down],
        _ => return None,
    };
    size.iter().all(|side| side.is_normal() && *side > 0.0).then_some(size)
}
