//! The pages' HTML. All that an author wrote goes through [`escaped`] or [`Prose`].

use std::fmt::Write;
use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::pictures::Figure;
use super::prose::{Prose, escaped, highlighted, title};
use super::{INDEX, PICTURES};
use crate::course::SceneRef;
use crate::course::excerpt::{Excerpt, excerpts};
use crate::course::lesson::{Language, Lesson, Step};
use crate::course::media::Media;
use crate::editing::files::short_name;
use crate::scene::Scene;

/// In every page that may be replaced.
pub const GENERATOR: &str = r#"<meta name="generator" content="Sward" />"#;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// One lesson, for readers of one language.
pub struct Chapter {
    pub place: SceneRef,
    pub scene: Option<Arc<Scene>>,
    pub language: Language,
    pub lesson: Lesson,
    pub media: Media,
    /// For each step.
    pub figures: Vec<Vec<Figure>>,
}

impl Chapter {
    fn title(&self) -> &str {
        if self.lesson.title.is_empty() { &self.place.name } else { &self.lesson.title }
    }

    fn link(&self, label: &str) -> String {
        let (address, language) = (encoded(&file_name(&self.place, self.language)), self.language.code());
        format!(r#"<a href="{address}" lang="{language}">{label}</a>"#)
    }
}

pub fn file_name(place: &SceneRef, language: Language) -> String {
    format!("{}.{}.html", place.name, language.code())
}

/// `chapters` holds each lesson's languages together.
pub fn index(chapters: &[Chapter]) -> String {
    let mut items = String::new();
    for lesson in chapters.chunks(Language::ALL.len()) {
        let picture = lesson[0].figures.iter().flatten().next().map(|figure| image(figure, "")).unwrap_or_default();
        let links: String = lesson.iter().map(|chapter| chapter.link(&title(chapter.title()))).collect();
        _ = writeln!(items, "<li>{picture}<div>{links}</div></li>");
    }
    let body = format!(
        r#"<nav><a href="../index.html">Open the app · <span lang="ko">앱 열기</span></a></nav>
<main><h1>Lessons · <span lang="ko">수업 자료</span></h1>
<ol class="lessons">
{items}</ol></main>"#
    );
    document(Language::English, "Lessons · 수업 자료", &body)
}

pub fn lesson(chapter: &Chapter, chapters: &[Chapter]) -> String {
    let language = chapter.language;
    let twins = chapters.iter().filter(|other| other.place == chapter.place && other.language != language);
    let twins: String = twins.map(|twin| twin.link(twin.language.pick("English", "한국어"))).collect();
    let all = language.pick("All lessons", "전체 목차");
    let mut body =
        format!("<nav><a href=\"{INDEX}\">{all}</a>{twins}</nav>\n<main><h1>{}</h1>\n", title(chapter.title()));
    body += &Prose(&chapter.media).outlines();
    for (index, (step, figures)) in chapter.lesson.steps.iter().zip(&chapter.figures).enumerate() {
        body += &section(chapter, index + 1, step, figures);
    }
    let alike: Vec<_> = chapters.iter().filter(|other| other.language == language).collect();
    let at = alike.iter().position(|other| other.place == chapter.place).unwrap_or(0);
    let previous = alike[..at].last().map(|other| other.link(&format!("← {}", title(other.title()))));
    let next = alike.get(at + 1).map(|other| other.link(&format!("{} →", title(other.title()))));
    let [previous, next] = [previous, next].map(|link| link.unwrap_or_else(|| "<span></span>".into()));
    document(language, chapter.title(), &format!("{body}</main><nav>{previous}{next}</nav>"))
}

fn section(chapter: &Chapter, number: usize, step: &Step, figures: &[Figure]) -> String {
    let say = |english, korean| chapter.language.pick(english, korean);
    let prose = Prose(&chapter.media);
    let (heading, scene, open) =
        (prose.heading(&step.title), encoded(&chapter.place.name), say("Open in the app", "앱에서 열기"));
    let mut html = format!(
        r#"<section id="step-{number}"><header><h2><span>{number}</span> {heading}</h2>
<a href="../index.html#scene={scene}&amp;step={number}">{open}</a></header>
<div class="step"><div class="figures">"#
    );
    for figure in figures {
        let caption = Some(&figure.caption).filter(|caption| !caption.is_empty());
        let picture = image(figure, caption.unwrap_or(&step.title));
        let caption = caption.map(|caption| format!("<figcaption>{}</figcaption>", escaped(caption)));
        _ = write!(html, "<figure>{picture}{}</figure>", caption.unwrap_or_default());
    }
    _ = write!(html, "</div>\n<div class=\"text\">{}", prose.blocks(&step.text));
    if !step.exercise.is_empty() || !step.solution.is_empty() || step.task.is_some() {
        let kind = if step.task.is_some() { say("Task", "과제") } else { say("Try it", "해 보기") };
        _ = write!(html, "<aside><h3>{kind}</h3>{}", prose.blocks(&step.exercise));
        html.extend(step.task.iter().map(|task| format!("<pre>{}</pre>", highlighted(task.starter.trim_end()))));
        let hints =
            step.hints.iter().zip(1..).map(|(hint, number)| (format!("{} {number}", say("Hint", "힌트")), hint));
        for (name, text) in
            hints.chain([(say("Solution", "풀이").into(), &step.solution)]).filter(|(_, text)| !text.is_empty())
        {
            _ = write!(html, "<details><summary>{name}</summary>{}</details>", prose.blocks(text));
        }
        html += "</aside>";
    }
    html += "</div></div>\n";
    for Excerpt { path, function, lines } in chapter.scene.iter().flat_map(|scene| excerpts(scene, step)) {
        let place: Vec<_> = std::iter::once(short_name(&chapter.place, &path)).chain(function).collect();
        let (numbers, lines): (Vec<_>, Vec<_>) = lines.into_iter().unzip();
        let code = highlighted(&lines.join("\n"));
        let row = |(number, line)| format!("<span data-line=\"{number}\">{line}\n</span>");
        let rows: String = numbers.into_iter().zip(code.lines()).map(row).collect();
        let place = escaped(&place.join(" · "));
        _ = writeln!(html, "<figure class=\"code\"><figcaption>{place}</figcaption><pre>{rows}</pre></figure>");
    }
    html + "</section>\n"
}

fn document(language: Language, title: &str, body: &str) -> String {
    let (language, title, style) = (language.code(), escaped(title), include_str!("style.css"));
    format!(
        r#"<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{GENERATOR}
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
{style}</style>
{body}
</html>
"#
    )
}

fn image(Figure { file, size: [width, height], .. }: &Figure, description: &str) -> String {
    format!(r#"<img src="{PICTURES}/{file}" width="{width}" height="{height}" alt="{}">"#, escaped(description))
}

fn encoded(name: &str) -> String {
    utf8_percent_encode(name, RESERVED).to_string()
}
