//! The current lesson step, as HTML that can do nothing but be read.

use serde_json::{Value, json};

use crate::course::lesson::{Direction, Language, Step};
use crate::course::markdown;
use crate::playground::Playground;
use crate::protocol::names::Names;
use crate::shader::outline;

/// Titles and text by language, and the fields and code that the step points at.
pub fn describe(playground: &Playground, names: &Names, has_solution: bool) -> Value {
    let current = playground.step();
    let mut lesson = json!({});
    for language in Language::ALL {
        let Some(text) = playground.catalog().lesson(language) else { return Value::Null };
        let step = current.and_then(|(index, _)| text.steps.get(index));
        let html = |part: fn(&Step) -> &str| step.map(|step| to_html(part(step))).unwrap_or_default();
        lesson[language.code()] = json!({
            "title": text.title,
            "steps": text.steps.iter().map(|step| &step.title).collect::<Vec<_>>(),
            "text": html(|step| &step.text),
            "exercise": html(|step| &step.exercise),
            "solution": if has_solution { html(|step| &step.solution) } else { String::new() },
        });
    }
    let (mut fields, mut code) = (Vec::new(), Vec::new());
    for (direction, scene) in
        current.iter().flat_map(|(_, step)| step.directions()).zip(playground.scene().iter().cycle())
    {
        match direction {
            Direction::Field(tail) => fields.extend(scene.fields.find(tail).map(|node| node.path.clone())),
            Direction::Code(name) => code.extend(outline::find(&scene.shader.source, name).map(|(file, bytes)| {
                let line = file.text[..bytes.start].matches('\n').count() + 1;
                let lines = file.text.get(bytes).map_or(1, |text| text.lines().count());
                json!({ "file": names.name(&file.path), "line": line, "lines": lines })
            })),
            _ => {}
        }
    }
    (lesson["fields"], lesson["code"]) = (json!(fields), json!(code));
    lesson
}

fn to_html(markdown: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, markdown::events(markdown).into_iter());
    html
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_unsafe_links_stay_text() {
        assert_eq!(
            to_html("**a** [b](https://example.org/)"),
            "<p><strong>a</strong> <a href=\"https://example.org/\">b</a></p>\n"
        );
        assert_eq!(to_html("[a]( JavaScript:x) <javascript:x> ![b](/c.png)"), "<p>a javascript:x b</p>\n");
        assert_eq!(to_html("<script>x</script>"), "&lt;script&gt;x&lt;/script&gt;");
    }

    #[test]
    fn no_mix_of_markdown_makes_an_active_element() {
        let mut random = fastrand::Rng::with_seed(5);
        let pieces =
            ["<", ">", "img src=x", "script", "[", "](", ")", "javascript:x", "!", "`", "```", "\n", "\"", " "];
        for _ in 0..3000 {
            let markdown: String = (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let html = to_html(&markdown);
            assert!(!["<img", "<script", "<a "].iter().any(|tag| html.contains(tag)), "{markdown:?}: {html}");
        }
    }
}
