//! Whether a picture is the solution's, but for rounding.
//!
//! Rounding moves edges by a small part of a pixel, which flips a few scattered pixels. So what is allowed grows with
//! the edges in the part of the picture that the functions decide, and is never much of what they decide.

use image::RgbImage;

/// Levels of 255 by which a pixel may differ and count as the same.
const SAME: u8 = 2;
/// So many pixels may flip in any picture.
const FLIPS: usize = 3;
/// Of the contrast at edges, where the solution differs from the starter; and of that in the whole picture.
const OF_EDGES: f64 = 0.035;
const OF_ALL_EDGES: f64 = 0.0003;
/// Of the difference between the solution and the starter.
const OF_EFFECT: f64 = 0.07;
/// However small in the picture, a square of this side is wrong if half its pixels differ, by this much of its contrast.
const PATCH: usize = 8;
const OF_PATCH_EDGES: f64 = 0.2;

pub struct Target {
    picture: RgbImage,
    /// For each pixel, how far it is from the least like of its four neighbours.
    contrast: Vec<u8>,
    /// The sum of differences that passes.
    allowed: f64,
}

impl Target {
    /// Without the starter's picture, the functions are taken to decide all of it.
    pub fn new(picture: RgbImage, starter: Option<&RgbImage>) -> Self {
        let (width, height) = picture.dimensions();
        let contrast_at = |(x, y, pixel): (u32, u32, &image::Rgb<u8>)| {
            let around =
                [(x.max(1) - 1, y), ((x + 1).min(width - 1), y), (x, y.max(1) - 1), (x, (y + 1).min(height - 1))];
            around.into_iter().map(|place| gap(pixel.0, picture[place].0)).max().unwrap_or(0)
        };
        let contrast: Vec<_> = picture.enumerate_pixels().map(contrast_at).collect();
        let effect = starter.map_or_else(|| vec![u8::MAX; contrast.len()], |starter| gaps(&picture, starter));
        let edges = sum(contrast.iter().zip(&effect).filter(|(_, effect)| **effect > 0).map(|(contrast, _)| contrast));
        let allowed = (OF_EDGES * edges).min(OF_EFFECT * sum(&effect)) + OF_ALL_EDGES * sum(&contrast);
        Self { picture, contrast, allowed }
    }

    /// How wrong a picture is. Up to 1, it passes.
    pub fn error(&self, picture: &RgbImage) -> f64 {
        if picture.dimensions() != self.picture.dimensions() {
            return f64::INFINITY;
        }
        let (width, height) = (picture.width() as usize, picture.height() as usize);
        let all = gaps(&self.picture, picture);
        let is_counted = |&(index, &gap): &(usize, &u8)| gap > 0 && !is_on_diagonal(&all, index, width);
        let mut counted: Vec<_> = all.iter().enumerate().filter(is_counted).map(|(_, gap)| *gap).collect();
        counted.sort_unstable();
        let total = sum(&counted[..counted.len().saturating_sub(FLIPS)]);
        let starts = |side: usize| (0..(side + 1).saturating_sub(PATCH)).step_by(PATCH / 2);
        let patches = starts(height).flat_map(|y| starts(width).map(move |x| y * width + x)).map(|corner| {
            let pixels = || (0..PATCH * PATCH).map(move |at| corner + at / PATCH * width + at % PATCH);
            if total == 0.0 || 2 * pixels().filter(|&at| all[at] > 0).count() < PATCH * PATCH {
                return 0.0;
            }
            sum(pixels().map(|at| &all[at])) / (OF_PATCH_EDGES * sum(pixels().map(|at| &self.contrast[at]))).max(1.0)
        });
        patches.fold(total / self.allowed.max(1.0), f64::max)
    }
}

/// An edge at 45 degrees can pass exactly through the centres of pixels, and rounding then decides all along it.
fn is_on_diagonal(gaps: &[u8], index: usize, width: usize) -> bool {
    let differs =
        |offset: isize| index.checked_add_signed(offset).and_then(|at| gaps.get(at)).is_some_and(|gap| *gap > 0);
    let (row, reach) = (width as isize, PATCH as isize);
    let along = |step: isize, aside: isize| (-reach..=reach).filter(|far| differs(far * step + aside)).count();
    // Beside it there is only what another such edge adds at a corner.
    [row - 1, row + 1].into_iter().any(|step| along(step, 0) >= 4 && along(step, -1) + along(step, 1) <= 2)
}

fn gap(a: [u8; 3], b: [u8; 3]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

fn gaps(a: &RgbImage, b: &RgbImage) -> Vec<u8> {
    a.pixels().zip(b.pixels()).map(|(a, b)| gap(a.0, b.0)).map(|gap| if gap > SAME { gap } else { 0 }).collect()
}

fn sum<'a>(levels: impl IntoIterator<Item = &'a u8>) -> f64 {
    levels.into_iter().map(|level| f64::from(*level)).sum()
}
