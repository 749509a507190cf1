//! Sets LaTeX with RaTeX, in KaTeX's fonts.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::sync::Arc;

use parking_lot::Mutex;
use ratex_font::FontId;
use ratex_layout::LayoutOptions;
use ratex_types::color::Color;
use ratex_types::display_item::{DisplayItem, DisplayList};
use ratex_types::math_style::MathStyle;
use ratex_types::path_command::PathCommand;
use skrifa::MetadataProvider;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::SvgPen;

use super::formula::{Formula, Formulas, Mistake};
use crate::course::tex::Tex;
use crate::jobs::catch_panic;

const MAX_FORMULAS: usize = 2000;
const MAX_CHARACTERS: usize = 2000;
/// In ems.
const MAX_SIDE: f64 = 200.0;
/// The fonts' letters are small for their em, beside the text's.
const ENLARGEMENT: f64 = 1.15;

/// A lesson is read again at every save of its shader, and at every key that is typed into it.
static KNOWN: Mutex<Formulas> = Mutex::new(Formulas { all: BTreeMap::new(), outlines: BTreeMap::new() });

pub fn all(wanted: BTreeSet<Tex>) -> Formulas {
    let (mut formulas, known) = (Formulas::default(), &mut *KNOWN.lock());
    if known.all.len() > 4 * MAX_FORMULAS {
        known.all.clear();
    }
    for tex in wanted {
        if formulas.all.len() == MAX_FORMULAS {
            formulas.all.insert(tex, Err(mistake(format!("a lesson is limited to {MAX_FORMULAS} formulas"))));
            break;
        }
        let formula = known.all.entry(tex.clone()).or_insert_with(|| one(&tex, &mut known.outlines)).clone();
        let glyphs = formula.iter().flat_map(|formula| &formula.glyphs);
        formulas.outlines.extend(glyphs.filter_map(|id| Some((id.clone(), known.outlines.get(id)?.clone()))));
        formulas.all.insert(tex, formula);
    }
    formulas
}

fn mistake(message: impl Into<String>) -> Mistake {
    Mistake { message: message.into(), at: None }
}

fn one(tex: &Tex, outlines: &mut BTreeMap<String, Arc<str>>) -> Result<Arc<Formula>, Mistake> {
    if tex.source().chars().count() > MAX_CHARACTERS {
        return Err(mistake(format!("it has more than {MAX_CHARACTERS} characters")));
    }
    let list = catch_panic(|| lay_out(tex)).unwrap_or_else(|_| Err(mistake("the typesetter failed on it")))?;
    let sides = [list.width, list.height, list.depth];
    if list.items.len() > MAX_CHARACTERS || !sides.iter().all(|side| side.abs() <= MAX_SIDE) {
        return Err(mistake("it is too large to show"));
    }
    let (mut marks, mut glyphs) = (String::new(), BTreeSet::new());
    for item in &list.items {
        glyphs.extend(write_mark(&mut marks, item, outlines));
    }
    // The outline is for a projector, which thins hairlines away.
    let marks = format!(
        r#"<g transform="scale({ENLARGEMENT}) translate(0 {})" stroke-width="10" stroke-linejoin="round" {}>{marks}</g>"#,
        units(-list.height),
        r#"fill="currentColor" stroke="currentColor""#,
    );
    let [width, ascent, depth] = sides.map(|side| (side.max(0.0) * ENLARGEMENT) as f32);
    Ok(Arc::new(Formula { width, ascent, depth, marks, glyphs }))
}

fn lay_out(tex: &Tex) -> Result<DisplayList, Mistake> {
    let dollars = (tex.written().len() - tex.source().len()) / 2;
    let nodes = ratex_parser::Parser::new(tex.source()).parse().map_err(|error| {
        // A place inside a macro is one in that macro's own text.
        let at = error.loc.filter(|at| tex.source().get(at.start..at.end).is_some());
        Mistake { message: error.message, at: at.map(|at| dollars + at.start..dollars + at.end) }
    })?;
    let style = if tex.is_displayed() { MathStyle::Display } else { MathStyle::Text };
    let boxes = ratex_layout::layout(&nodes, &LayoutOptions::default().with_style(style));
    ratex_layout::validate_layout(&boxes).map_err(mistake)?;
    Ok(ratex_layout::to_display_list(&boxes))
}

fn units(ems: f64) -> i32 {
    (ems * 1000.0).round() as i32
}

/// Returns the id of the outline that it uses, if any.
fn write_mark(svg: &mut String, item: &DisplayItem, outlines: &mut BTreeMap<String, Arc<str>>) -> Option<String> {
    let mut rectangle = |x, y, width, height, colour| {
        let ([x, y, width, height], paint) = ([x, y, width, height].map(units), paint(colour));
        _ = write!(svg, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}"{paint}/>"#);
    };
    match *item {
        DisplayItem::Rect { x, y, width, height, color } => rectangle(x, y, width, height, color),
        DisplayItem::Line { x, y, width, thickness, color, dashed: false } => {
            rectangle(x, y - thickness / 2.0, width, thickness, color)
        }
        DisplayItem::Line { x, y, width, thickness, color, dashed: true } => {
            let ([x, y, width, thickness], paint) = ([x, y, width, thickness].map(units), paint(color));
            _ = write!(svg, r#"<path d="M{x} {y}h{width}" stroke-width="{thickness}" stroke-dasharray="160"{paint}/>"#);
        }
        DisplayItem::Path { x, y, ref commands, fill, color } => {
            let style = if fill { "" } else { r#" fill="none" stroke-width="40""# };
            // Parts that overlap may wind either way, so each is filled by itself.
            for part in commands.chunk_by(|_, next| !matches!(next, PathCommand::MoveTo { .. })) {
                _ = write!(svg, r#"<path d="{}"{style}{}/>"#, path(x, y, part), paint(color));
            }
        }
        DisplayItem::GlyphPath { x, y, scale, ref font, char_code, color } => {
            let (id, paint) = (format!("{font}-{char_code}"), paint(color));
            let place = format!(r#"transform="translate({} {}) scale({scale:.3})"{paint}"#, units(x), units(y));
            if !outlines.contains_key(&id) {
                outlines.insert(id.clone(), outline(&id, font, char_code)?.into());
            }
            _ = write!(svg, r##"<use href="#{id}" {place}/>"##);
            return Some(id);
        }
    }
    None
}

/// An attribute, unless it is the text's colour.
fn paint(colour: Color) -> String {
    let [r, g, b] = [colour.r, colour.g, colour.b].map(|part| (part * 255.0).round() as u8);
    match colour == Color::BLACK {
        true => String::new(),
        false => format!(r##" color="#{r:02x}{g:02x}{b:02x}" opacity="{}""##, colour.a),
    }
}

fn path(left: f64, top: f64, commands: &[PathCommand]) -> String {
    let at = |x, y| format!("{} {}", units(left + x), units(top + y));
    let command = |command: &PathCommand| match *command {
        PathCommand::MoveTo { x, y } => format!("M{}", at(x, y)),
        PathCommand::LineTo { x, y } => format!("L{}", at(x, y)),
        PathCommand::QuadTo { x1, y1, x, y } => format!("Q{} {}", at(x1, y1), at(x, y)),
        PathCommand::CubicTo { x1, y1, x2, y2, x, y } => format!("C{} {} {}", at(x1, y1), at(x2, y2), at(x, y)),
        PathCommand::Close => "Z".into(),
    };
    commands.iter().map(command).collect()
}

/// What the fonts lack, such as Hangul, is left to the reader's system.
fn outline(id: &str, font: &str, code: u32) -> Option<String> {
    let from_font = || {
        let bytes = ratex_katex_fonts::ttf_bytes(&format!("KaTeX_{font}.ttf"))?;
        let (face, mut pen) = (skrifa::FontRef::new(&bytes).ok()?, SvgPen::with_precision(0));
        let glyph = face.charmap().map(ratex_font::katex_ttf_glyph_char(FontId::parse(font)?, code))?;
        face.outline_glyphs().get(glyph)?.draw((Size::new(1000.0), LocationRef::default()), &mut pen).ok()?;
        Some(format!(r#"<path id="{id}" transform="scale(1 -1)" d="{pen}"/>"#))
    };
    from_font().or_else(|| {
        char::from_u32(code).filter(|c| !c.is_control())?;
        Some(format!(r#"<text id="{id}" font-family="sans-serif" font-size="900" stroke="none">&#{code};</text>"#))
    })
}
