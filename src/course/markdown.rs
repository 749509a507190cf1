//! What a lesson's Markdown may show: as events for a page, and as a flat list of blocks ready to be laid out.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// Invisible, and to Markdown neither a space nor punctuation.
const JOINER: char = '\u{2060}';

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Span {
    pub text: String,
    pub is_strong: bool,
    pub is_emphasised: bool,
    pub is_code: bool,
    /// Only a web address.
    pub link: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Paragraph(Vec<Span>),
    Heading(Vec<Span>),
    Code(String),
    /// Rows of cells, the first row being the head.
    Table(Vec<Vec<Vec<Span>>>),
    Rule,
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

/// CommonMark with tables, in which `**높이(t)**는` is bold too: by the standard, stars between a bracket and a Korean
/// particle close nothing.
///
/// It can do nothing but be read: HTML becomes text, an image its description, and a link to anything but the web its
/// label.
pub fn events(markdown: &str) -> Vec<Event<'static>> {
    let mut text = String::new();
    for (at, c) in markdown.char_indices() {
        let is_before_hangul = || markdown[at..].trim_start_matches('*').starts_with(|c| ('가'..='힣').contains(&c));
        if c == '*' && text.ends_with([')', ']', '`', '”', '’', '"', '%', '°', '.', '?', '!']) && is_before_hangul()
        {
            text.push(JOINER);
        }
        text.push(c);
    }
    let mut links = Vec::new();
    let shown = |event: Event| match event.into_static() {
        // `array<f32>` reads as a tag, and is meant as text.
        Event::Text(text) | Event::InlineHtml(text) | Event::Html(text) => {
            Some(Event::Text(text.replace(JOINER, "").into()))
        }
        Event::Code(text) => Some(Event::Code(text.replace(JOINER, "").into())),
        Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
        Event::Start(link @ Tag::Link { .. }) => {
            links.push(matches!(&link, Tag::Link { dest_url, .. } if is_web(dest_url)));
            links.last()?.then_some(Event::Start(link))
        }
        end @ Event::End(TagEnd::Link) => links.pop()?.then_some(end),
        other => Some(other),
    };
    Parser::new_ext(&text, Options::ENABLE_TABLES).filter_map(shown).collect()
}

fn is_web(address: &str) -> bool {
    address
        .split_once("://")
        .is_some_and(|(scheme, _)| ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web)))
}

pub fn blocks(markdown: &str) -> Vec<Block> {
    let mut builder = Builder::default();
    events(markdown).into_iter().for_each(|event| builder.take(event));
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
}

impl Builder {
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
                    _ => {}
                }
            }
        }
    }

    fn end(&mut self, tag: TagEnd) {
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
        if !self.spans.is_empty() {
            let spans = std::mem::take(&mut self.spans);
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
