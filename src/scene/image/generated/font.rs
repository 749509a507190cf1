//! Sixteen rows of sixteen characters in the editor's font, laid out as Shadertoy's are.
//!
//! Red is the character, alpha is 0.5 plus the distance to its edge in cells, and green and blue are that one's slope.

use egui::epaint::text::{FontDefinitions, Fonts, TextOptions};
use egui::{Color32, FontId};
use glam::{IVec2, Vec2};
use image::{Rgba, RgbaImage};

/// In place of Latin-1's two runs of control characters.
const SYMBOLS: &str = "«‹◂●■▸‖›»♩♪♬♫♭♮♯←↑→↓↔↕↖↗↘↙↺↻★☺◁◀αβγδεθλμξπρστφψωΓΔΘΛΠΣΦΨΩ∞ƒ∘∫∂∇√";

pub fn sheet(cell: u32) -> RgbaImage {
    let mut fonts = Fonts::new(TextOptions::default(), FontDefinitions::default());
    let font = FontId::monospace(0.78 * cell as f32);
    let mut symbols = SYMBOLS.chars();
    let glyphs: Vec<_> = (0..=255)
        .map(|code| {
            let character = if code & 0x60 == 0 { symbols.next()? } else { char::from(code) };
            let view = &mut fonts.with_pixels_per_point(1.0);
            let text = (!character.is_control() && view.has_glyph(&font, character)).then(|| character.to_string())?;
            view.layout_no_wrap(text, font.clone(), Color32::WHITE).rows.first()?.glyphs.first().copied()
        })
        .collect();
    let (atlas, side) = (fonts.image(), cell as i32);
    let mut sheet = RgbaImage::new(16 * cell, 16 * cell);
    for (code, glyph) in (0..).zip(glyphs) {
        let cover = |at: IVec2| {
            let (rect, width) = glyph.as_ref().map(|glyph| (glyph.uv_rect, glyph.advance_width))?;
            let corner = Vec2::new((cell as f32 - width) / 2.0 + rect.offset.x, 0.78 * cell as f32 + rect.offset.y);
            let inside = at - corner.round().as_ivec2();
            let along = |axis: usize| {
                let texel = usize::from(rect.min[axis]) + usize::try_from(inside[axis]).ok()?;
                (texel < rect.max[axis].into()).then_some(texel)
            };
            Some(atlas[(along(0)?, along(1)?)].a())
        };
        let places = (0..side * side).map(|at| IVec2::new(at % side, at / side));
        let covers: Vec<_> = places.clone().map(|at| cover(at).unwrap_or(0)).collect();
        for ((at, &cover), edge) in places.zip(&covers).zip(nearest_edges(&covers, side)) {
            let away = (at - edge).as_vec2() * if cover > 127 { -1.0 } else { 1.0 };
            let distance = match cover {
                0 => away.length() - 0.5,
                255 => -away.length() - 0.5,
                _ => 0.5 - f32::from(cover) / 255.0,
            };
            let slope = away.normalize_or_zero();
            let [x, y, distance] =
                [slope.x / 2.0, slope.y / 2.0, distance / cell as f32].map(|value| (128.0 + 255.0 * value) as u8);
            sheet[(code % 16 * cell + at.x as u32, code / 16 * cell + at.y as u32)] = Rgba([cover, x, y, distance]);
        }
    }
    sheet
}

/// For each texel, the nearest that is just inside the shape. One sweep carries them down and another up.
fn nearest_edges(covers: &[u8], side: i32) -> Vec<IVec2> {
    let index = |x: i32, y: i32| (y.clamp(0, side - 1) * side + x.clamp(0, side - 1)) as usize;
    let is_inside = |x, y| covers[index(x, y)] > 127;
    let is_edge =
        |x, y| is_inside(x, y) && [(1, 0), (-1, 0), (0, 1), (0, -1)].iter().any(|(a, b)| !is_inside(x + a, y + b));
    let start =
        |at| if is_edge(at % side, at / side) { IVec2::new(at % side, at / side) } else { IVec2::splat(-2 * side) };
    let mut nearest: Vec<_> = (0..side * side).map(start).collect();
    for step in [-1, 1] {
        for at in (0..side * side).map(|at| if step < 0 { at } else { side * side - 1 - at }) {
            let (x, y) = (at % side, at / side);
            let distance = |edge: IVec2| (edge.x - x).pow(2) + (edge.y - y).pow(2);
            for (right, down) in [(step, 0), (-1, step), (0, step), (1, step)] {
                let other = nearest[index(x + right, y + down)];
                if distance(other) < distance(nearest[at as usize]) {
                    nearest[at as usize] = other;
                }
            }
        }
    }
    nearest
}
