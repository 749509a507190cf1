//! An author's text as HTML that can do nothing but be read.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use pulldown_cmark::{Event, Tag, TagEnd};

use super::PICTURES;
use super::pictures::file_name;
use crate::course::markdown::{self, Piece};
use crate::course::media::{Artwork, Formula, Image, Media};
use crate::course::tex::Tex;
use crate::shader::highlight::{Class, highlight};

/// The style sheet's `--text`, on a light page and on a dark one.
const INKS: [&str; 2] = ["#1b241d", "#dfe7e0"];

/// With the lesson's images and formulas.
pub struct Prose<'a>(pub &'a Media);

impl Prose<'_> {
    /// Once in a page, for its formulas.
    pub fn outlines(&self) -> String {
        let outlines = Some(self.0.formulas.outlines()).filter(|outlines| !outlines.is_empty());
        outlines
            .map(|all| format!(r#"<svg class="outlines" aria-hidden="true"><defs>{all}</defs></svg>"#))
            .unwrap_or_default()
    }

    pub fn blocks(&self, text: &str) -> String {
        let mut code = None::<String>;
        to_html(markdown::pieces(text).into_iter().filter_map(|piece| match (self.event(piece), code.as_mut()) {
            (Event::Start(Tag::CodeBlock(_)), _) => {
                code = Some(String::new());
                None
            }
            (Event::End(TagEnd::CodeBlock), _) => {
                Some(Event::Html(format!("<pre>{}</pre>\n", highlighted(code.take()?.trim_end())).into()))
            }
            (Event::Text(text), Some(code)) => {
                code.push_str(&text);
                None
            }
            (event, _) => Some(event),
        }))
    }

    pub fn heading(&self, text: &str) -> String {
        let events = markdown::pieces(&format!("# {text}")).into_iter().map(|piece| match piece {
            Piece::Formula(_) => self.event(piece),
            _ => piece.into_plain(),
        });
        to_html(events.filter(|event| matches!(event, Event::Text(_) | Event::Code(_) | Event::InlineHtml(_))))
    }

    fn event(&self, piece: Piece) -> Event<'static> {
        let html = match &piece {
            Piece::Formula(tex) => self.0.formulas.get(tex).and_then(|set| Some(formula(tex, set.as_ref().ok()?))),
            Piece::Image { address, description } => {
                self.0.images.get(address).and_then(|read| Some(image(read.as_ref().ok()?, description)))
            }
            Piece::Event(_) => None,
        };
        html.map_or_else(|| piece.into_plain(), |html| Event::InlineHtml(html.into()))
    }
}

fn formula(tex: &Tex, Formula { width, ascent, depth, marks, .. }: &Formula) -> String {
    let (class, label) =
        (if tex.is_displayed() { "formula displayed" } else { "formula" }, escaped(tex.source().trim()));
    let view = [0.0, -ascent, *width, ascent + depth].map(|ems| format!("{:.0}", ems * 1000.0)).join(" ");
    let style = format!("width:{width:.3}em;vertical-align:-{depth:.3}em");
    format!(r#"<svg class="{class}" role="img" aria-label="{label}" viewBox="{view}" style="{style}">{marks}</svg>"#)
}

/// An SVG goes into the page as an image's address. As a file of the site, it could be opened as one of its pages.
fn image(image: &Image, description: &str) -> String {
    let [width, height] = image.size.map(|side| side.ceil() as u32);
    let address = |ink| match &image.artwork {
        Artwork::Svg(svg) => {
            format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(svg.text([width, height], ink)))
        }
        Artwork::Raster => format!("{PICTURES}/{}", file_name(image)),
    };
    let dark = r#"<source media="screen and (prefers-color-scheme: dark)""#;
    let (class, dark) = match image.follows_theme() {
        true => ("diagram", format!(r#"{dark} srcset="{}">"#, address(INKS[1]))),
        false => ("diagram paper", String::new()),
    };
    let (light, description) = (address(INKS[0]), escaped(description));
    format!(
        r#"<picture>{dark}<img class="{class}" src="{light}" width="{width}" height="{height}" alt="{description}"></picture>"#
    )
}

/// A title may hold code, and goes inside links.
pub fn title(text: &str) -> String {
    Prose(&Media::default()).heading(text)
}

fn to_html<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// No element reaches from one line into the next.
pub fn highlighted(code: &str) -> String {
    let run = |(class, bytes): (Class, std::ops::Range<usize>)| {
        let name = format!("{class:?}").to_lowercase();
        let line = |line| match class {
            Class::Plain => escaped(line),
            _ => format!(r#"<span class="{name}">{}</span>"#, escaped(line)),
        };
        code[bytes].split('\n').map(line).collect::<Vec<_>>().join("\n")
    };
    highlight(code).into_iter().map(run).collect()
}

pub fn escaped(text: &str) -> String {
    let mut html = String::new();
    _ = pulldown_cmark_escape::escape_html(&mut html, text);
    html
}
