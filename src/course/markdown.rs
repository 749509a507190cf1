//! What a lesson's Markdown may show: as events for a page, and as a flat list of blocks ready to be laid out.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::tex::{self, Tex};

/// Invisible, and to Markdown neither a space nor punctuation.
const JOINER: char = '\u{2060}';
/// On both sides of a formula's number.
const OBJECT: char = '\u{FFFC}';

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Span {
    pub text: String,
    pub is_strong: bool,
    pub is_emphasised: bool,
    pub is_code: bool,
    /// Only a web address.
    pub link: Option<String>,
    /// Its text is then the formula's source.
    pub formula: Option<Tex>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Paragraph(Vec<Span>),
    Heading(Vec<Span>),
    Code(String),
    /// Rows of cells, the first row being the head.
    Table(Vec<Vec<Vec<Span>>>),
    Rule,
    Formula(Tex),
    Image {
        address: String,
        description: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub content: Content,
    /// How many lists it is in.
    pub depth: usize,
    /// The bullet or number of the item that it starts.
    pub marker: Option<String>,
    pub is_quoted: bool,
}

/// It can do nothing but be read.
#[derive(Debug)]
pub enum Piece {
    Event(Event<'static>),
    Formula(Tex),
    Image { address: String, description: String },
}

/// CommonMark with tables and formulas, in which `**높이(t)**는` is bold too: by the standard, stars between a bracket and
/// a Korean particle close nothing.
///
/// HTML becomes text, and a link to anything but the web its label.
pub fn pieces(markdown: &str) -> Vec<Piece> {
    let formulas = tex::formulas(markdown);
    let text = prepared(markdown, &formulas);
    let (mut pieces, mut links, mut open_images) = (Vec::new(), Vec::new(), 0);
    for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
        let mut found = Vec::new();
        match event.into_static() {
            // `array<f32>` reads as a tag, and is meant as text.
            Event::Text(text) | Event::InlineHtml(text) | Event::Html(text) => {
                found.extend(text.replace(JOINER, "").split(OBJECT).enumerate().map(|(index, part)| {
                    let formula = part.parse().ok().filter(|_| index % 2 == 1).and_then(|at: usize| formulas.get(at));
                    let text = || Piece::Event(Event::Text(part.to_owned().into()));
                    formula.map_or_else(text, |(_, tex)| Piece::Formula(tex.clone()))
                }))
            }
            Event::Code(text) => found.push(Piece::Event(Event::Code(text.replace(JOINER, "").into()))),
            Event::Start(Tag::Image { dest_url, .. }) => {
                let image = Piece::Image { address: dest_url.to_string(), description: String::new() };
                pieces.extend((open_images == 0).then_some(image));
                open_images += 1;
            }
            Event::End(TagEnd::Image) => open_images -= 1,
            Event::Start(link @ Tag::Link { .. }) => {
                links.push(matches!(&link, Tag::Link { dest_url, .. } if is_web(dest_url)));
                found.extend(links.ends_with(&[true]).then_some(Piece::Event(Event::Start(link))));
            }
            end @ Event::End(TagEnd::Link) => found.extend((links.pop() == Some(true)).then_some(Piece::Event(end))),
            other => found.push(Piece::Event(other)),
        }
        match pieces.last_mut().filter(|_| open_images > 0) {
            Some(Piece::Image { description, .. }) => description.extend(found.iter().map(Piece::words)),
            _ => pieces.extend(found),
        }
    }
    pieces
}

/// With each formula's number in its place, so that the rest is read just as it is without any.
fn prepared(markdown: &str, formulas: &[(Range<usize>, Tex)]) -> String {
    let (mut text, mut from) = (String::new(), 0);
    let ends = formulas.iter().map(|(bytes, _)| Some(bytes)).chain([None]);
    for (index, formula) in ends.enumerate() {
        let part = &markdown[from..formula.map_or(markdown.len(), |bytes| bytes.start)];
        for (at, c) in part.char_indices().filter(|(_, c)| *c != OBJECT) {
            let is_before_hangul = || part[at..].trim_start_matches('*').starts_with(|c| ('가'..='힣').contains(&c));
            let marks = [')', ']', '`', '”', '’', '"', '%', '°', '.', '?', '!', OBJECT];
            if c == '*' && text.ends_with(marks) && is_before_hangul() {
                text.push(JOINER);
            }
            text.push(c);
        }
        if let Some(bytes) = formula {
            text += &format!("{OBJECT}{index}{OBJECT}");
            from = bytes.end;
        }
    }
    text
}

impl Piece {
    fn words(&self) -> &str {
        match self {
            Self::Event(Event::Text(text) | Event::Code(text)) => text,
            Self::Event(Event::SoftBreak | Event::HardBreak) => " ",
            Self::Event(_) => "",
            Self::Formula(tex) => tex.source(),
            Self::Image { description, .. } => description,
        }
    }

    /// Where only text can stand: a formula as code, and an image as its description.
    pub fn into_plain(self) -> Event<'static> {
        match self {
            Self::Event(event) => event,
            Self::Formula(tex) => Event::Code(tex.source().to_owned().into()),
            Self::Image { description, .. } => Event::Text(description.into()),
        }
    }
}

/// The [`pieces`], all [plain](Piece::into_plain).
pub fn events(markdown: &str) -> Vec<Event<'static>> {
    pieces(markdown).into_iter().map(Piece::into_plain).collect()
}

/// The bytes and the address of each.
pub fn images(markdown: &str) -> Vec<(Range<usize>, String)> {
    let image = |(event, bytes)| match event {
        Event::Start(Tag::Image { dest_url, .. }) => Some((bytes, dest_url.to_string())),
        _ => None,
    };
    Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter().filter_map(image).collect()
}

pub fn is_web(address: &str) -> bool {
    address
        .split_once("://")
        .is_some_and(|(scheme, _)| ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web)))
}

pub fn blocks(markdown: &str) -> Vec<Block> {
    let mut builder = Builder::default();
    pieces(markdown).into_iter().for_each(|piece| builder.take_piece(piece));
    builder.end_paragraph();
    builder.blocks
}

#[derive(Default)]
struct Builder {
    blocks: Vec<Block>,
    spans: Vec<Span>,
    /// The style of the next span.
    style: Span,
    /// For each open list, its next number if it has numbers.
    lists: Vec<Option<u64>>,
    marker: Option<String>,
    quotes: usize,
    table: Vec<Vec<Vec<Span>>>,
    /// In a heading or a cell, which hold no blocks.
    is_in_line: bool,
}

impl Builder {
    fn take_piece(&mut self, piece: Piece) {
        match piece {
            Piece::Formula(tex) if tex.is_displayed() && !self.is_in_line => self.interrupt(Content::Formula(tex)),
            Piece::Formula(tex) => {
                self.spans.push(Span { text: tex.source().to_owned(), formula: Some(tex), ..self.style.clone() })
            }
            Piece::Image { address, description } if !self.is_in_line && !is_web(&address) => {
                self.interrupt(Content::Image { address, description })
            }
            other => self.take(other.into_plain()),
        }
    }

    /// The paragraph goes on under it.
    fn interrupt(&mut self, content: Content) {
        self.end_paragraph();
        self.push(content);
    }

    fn take(&mut self, event: Event) {
        match event {
            Event::Text(text) => self.write(&text, false),
            Event::Code(text) => self.write(&text, true),
            Event::SoftBreak => self.write(" ", false),
            Event::HardBreak => self.write("\n", false),
            Event::Rule => self.push(Content::Rule),
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Strong => self.style.is_strong = true,
            Tag::Emphasis => self.style.is_emphasised = true,
            Tag::Link { dest_url, .. } => self.style.link = Some(dest_url.to_string()),
            Tag::TableHead | Tag::TableRow => self.table.push(Vec::new()),
            Tag::Item => {
                let number =
                    self.lists.last_mut().and_then(Option::as_mut).map(|next| std::mem::replace(next, *next + 1));
                self.marker = Some(number.map_or("•".into(), |number| format!("{number}.")));
            }
            // The text of a tight list's item has no paragraph around it.
            block => {
                self.end_paragraph();
                match block {
                    Tag::List(first) => self.lists.push(first),
                    Tag::BlockQuote(_) => self.quotes += 1,
                    Tag::Heading { .. } | Tag::TableCell => self.is_in_line = true,
                    _ => {}
                }
            }
        }
    }

    fn end(&mut self, tag: TagEnd) {
        self.is_in_line &= !matches!(tag, TagEnd::Heading(_) | TagEnd::TableCell);
        match tag {
            TagEnd::Strong => self.style.is_strong = false,
            TagEnd::Emphasis => self.style.is_emphasised = false,
            TagEnd::Link => self.style.link = None,
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::TableCell => {
                let cell = std::mem::take(&mut self.spans);
                self.table.last_mut().into_iter().for_each(|row| row.push(cell.clone()));
            }
            TagEnd::Table => {
                let rows = std::mem::take(&mut self.table);
                self.push(Content::Table(rows));
            }
            TagEnd::Heading(_) => {
                let spans = std::mem::take(&mut self.spans);
                self.push(Content::Heading(spans));
            }
            TagEnd::CodeBlock => {
                let code: String = self.spans.drain(..).map(|span| span.text).collect();
                self.push(Content::Code(code.trim_end().to_owned()));
            }
            _ => self.end_paragraph(),
        }
    }

    fn write(&mut self, text: &str, is_code: bool) {
        self.spans.push(Span { text: text.to_owned(), is_code, ..self.style.clone() });
    }

    fn end_paragraph(&mut self) {
        let mut spans = std::mem::take(&mut self.spans);
        // What parted it from an image or a formula before it.
        spans.drain(..spans.iter().take_while(|span| !span.is_code && span.text.trim().is_empty()).count());
        if let Some(first) = spans.first_mut() {
            first.text = first.text.trim_start().to_owned();
            self.push(Content::Paragraph(spans));
        }
    }

    fn push(&mut self, content: Content) {
        let (depth, marker) = (self.lists.len(), self.marker.take());
        self.blocks.push(Block { content, depth, marker, is_quoted: self.quotes > 0 });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spans(block: &Block) -> &[Span] {
        let Content::Paragraph(spans) = &block.content else { panic!("{block:?}") };
        spans
    }

    #[test]
    fn bold_may_end_in_a_bracket_before_a_particle() {
        let blocks = blocks("**높이(t)**는 0~1, **`wind`**도 0~3 `(a)*바람`");
        let strong: Vec<_> = spans(&blocks[0]).iter().filter(|span| span.is_strong).map(|span| &*span.text).collect();
        assert_eq!(strong.concat(), "높이(t)wind");
        let text: String = spans(&blocks[0]).iter().map(|span| &*span.text).collect();
        assert_eq!(text, "높이(t)는 0~1, wind도 0~3 (a)*바람");
    }

    #[test]
    fn lists_nest_and_count() {
        let blocks = blocks("3. a\n   - b\n4. c\n\n> d");
        let shape: Vec<_> =
            blocks.iter().map(|b| (&*spans(b)[0].text, b.depth, b.marker.as_deref(), b.is_quoted)).collect();
        let expected = [
            ("a", 1, Some("3."), false),
            ("b", 2, Some("•"), false),
            ("c", 1, Some("4."), false),
            ("d", 0, None, true),
        ];
        assert_eq!(shape, expected);
    }

    #[test]
    fn only_web_addresses_are_links() {
        let blocks = blocks("[a](https://example.org)[b](file:///a.txt)");
        let links: Vec<_> = spans(&blocks[0]).iter().map(|span| span.link.as_deref()).collect();
        assert_eq!(links, [Some("https://example.org"), None]);
    }
}
