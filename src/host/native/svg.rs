//! Draws SVG with resvg, which is given no way to a file but the system's fonts.

use std::sync::{Arc, LazyLock};

use egui::ColorImage;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Family, Query};
use resvg::usvg::{FontResolver, ImageHrefResolver, ImageKind, Options, Tree};

/// Of an image that is embedded in it.
const MAX_SIDE: u32 = 8192;
/// Those that browsers choose, so that labels take the same room in both.
const SANS: [&str; 5] = ["Arial", "Helvetica", "Liberation Sans", "Noto Sans", "DejaVu Sans"];
const SERIF: [&str; 5] = ["Times New Roman", "Times", "Liberation Serif", "Noto Serif", "DejaVu Serif"];
const MONOSPACE: [&str; 5] = ["Consolas", "Menlo", "Liberation Mono", "Noto Sans Mono", "DejaVu Sans Mono"];
const HANGUL: [&str; 5] = ["Malgun Gothic", "Apple SD Gothic Neo", "Noto Sans CJK KR", "Noto Sans KR", "NanumGothic"];

static FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    let installed: Vec<_> = fonts.faces().filter_map(|face| Some(face.families.first()?.0.clone())).collect();
    let first_of = |wanted: [&str; 5]| {
        let found = wanted.into_iter().find_map(|name| installed.iter().find(|family| *family == name));
        found.or(installed.first()).cloned().unwrap_or_default()
    };
    fonts.set_sans_serif_family(first_of(SANS));
    fonts.set_serif_family(first_of(SERIF));
    fonts.set_monospace_family(first_of(MONOSPACE));
    Arc::new(fonts)
});

pub fn draw(svg: &str, [width, height]: [u32; 2]) -> Option<ColorImage> {
    let options = Options {
        font_size: 16.0,
        // Finding the fonts takes a while, and most formulas need none.
        fontdb: if svg.contains("text") { FONTS.clone() } else { Arc::default() },
        font_resolver: font_resolver(),
        image_href_resolver: ImageHrefResolver {
            resolve_data: Box::new(|_, bytes, _| embedded(bytes)),
            resolve_string: Box::new(|_, _| None),
        },
        ..Options::default()
    };
    let (tree, mut pixmap) = (Tree::from_str(svg, &options).ok()?, Pixmap::new(width, height)?);
    let fit = Transform::from_scale(width as f32 / tree.size().width(), height as f32 / tree.size().height());
    resvg::render(&tree, fit, &mut pixmap.as_mut());
    Some(ColorImage::from_rgba_premultiplied([width as usize, height as usize], pixmap.data()))
}

/// Left to itself, it takes Hangul from whichever font it finds first, in any style and weight.
fn font_resolver() -> FontResolver<'static> {
    let usual = FontResolver::default_fallback_selector();
    FontResolver {
        select_fallback: Box::new(move |c, tried, fonts| {
            let weight = fonts.face(*tried.first()?)?.weight;
            let hangul = fonts.query(&Query { families: &HANGUL.map(Family::Name), weight, ..Query::default() });
            hangul.filter(|id| ('가'..='힣').contains(&c) && !tried.contains(id)).or_else(|| usual(c, tried, fonts))
        }),
        ..FontResolver::default()
    }
}

fn embedded(bytes: Arc<Vec<u8>>) -> Option<ImageKind> {
    let reader = image::ImageReader::new(std::io::Cursor::new(&bytes[..])).with_guessed_format().ok()?;
    let kind = match reader.format()? {
        image::ImageFormat::Png => ImageKind::PNG,
        image::ImageFormat::Jpeg => ImageKind::JPEG,
        image::ImageFormat::Gif => ImageKind::GIF,
        _ => return None,
    };
    let (width, height) = reader.into_dimensions().ok()?;
    (width.max(height) <= MAX_SIDE).then(|| kind(bytes))
}
