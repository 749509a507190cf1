//! How a [`super::Preview`] turns numbers into a picture, and what it finds among them.

use super::preview::texel_scalar;

/// A value is extreme if it is this many times larger than three quarters of the others that are not 0.
const EXTREME: f32 = 8.0;
/// Values that stray no further than this from 0..1 are taken to be colours or weights.
const ABOUT_UNIT: [f32; 2] = [-0.25, 1.5];
/// As in preview.wgsl.
const SHARES: u32 = 64;
pub(super) const SURVEY_SIZE: [u32; 2] = [SHARES, 3 * SHARES + 32 * 32 / SHARES];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub channels: Channels,
    /// For each channel, the values that become black and white.
    pub ranges: [[f32; 2]; 4],
    /// Of a 3D texture; or a layer, or a face.
    pub slice: u32,
    pub level: u32,
}

impl Default for Look {
    fn default() -> Self {
        Self { channels: Channels::Colour, ranges: [[0.0, 1.0]; 4], slice: 0, level: 0 }
    }
}

impl Look {
    /// Makes room for the usual values of so many channels. Unrelated ones widen apart.
    pub fn widen(&mut self, survey: &Survey, channels: u8, are_unrelated: bool) {
        let together = survey.usual_range(Channels::Colour.mask(channels));
        for (channel, range) in self.ranges.iter_mut().enumerate() {
            let is_apart = (are_unrelated && !survey.has_highlights()) || channel == 3;
            if let Some(found) = if is_apart { survey.usual[channel] } else { together } {
                *range = widened(*range, found);
            }
        }
    }

    /// The low ends and the high ends. A range without width would divide by zero, so its one value becomes black.
    pub(super) fn ends(self) -> [[f32; 4]; 2] {
        let high = |[low, high]: [f32; 2]| if low == high { low + low.abs().max(1.0) } else { high };
        [self.ranges.map(|[low, _]| low), self.ranges.map(high)]
    }
}

/// A signed range has 0 in its middle, so that it is grey.
fn widened(range: [f32; 2], [low, high]: [f32; 2]) -> [f32; 2] {
    let is_unit = range == Look::default().ranges[0];
    let [least, most] = if is_unit { ABOUT_UNIT } else { [range[0].min(ABOUT_UNIT[0]), range[1]] };
    if low >= least && high <= most {
        return range;
    }
    // Rounding errors must not take 1 to 2.
    let needed = high.max(-low).max(range[1]) * 0.999;
    let end = (round_up(needed.into()) as f32).min(f32::MAX / 2.0);
    [if low < ABOUT_UNIT[0] || range[0] < 0.0 { -end } else { 0.0 }, end]
}

/// The next of 1, 2, 5, 10, 20 and so on, for a number above 0.
pub fn round_up(number: f64) -> f64 {
    let decade = 10f64.powf(number.log10().floor());
    decade * [1.0, 2.0, 5.0].into_iter().find(|step| step * decade >= number).unwrap_or(10.0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channels {
    /// The first three as red, green and blue; grey if there is only one.
    Colour,
    /// One, as grey.
    Only(u8),
}

impl Channels {
    /// Which are shown, of a texture with so many.
    pub fn mask(self, count: u8) -> [bool; 4] {
        [0, 1, 2, 3].map(|channel| match self {
            Self::Only(only) if only < count => channel == only,
            _ => channel < count.min(3),
        })
    }
}

/// Part of a texture, in texels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crop {
    pub origin: [f32; 2],
    pub size: [f32; 2],
}

impl Crop {
    pub fn whole(texture: &wgpu::Texture) -> Self {
        Self { origin: [0.0; 2], size: [texture.width() as f32, texture.height() as f32] }
    }
}

/// What one slice of a texture holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Survey {
    /// The lowest and highest finite value of each channel, if it has any.
    pub ranges: [Option<[f32; 2]>; 4],
    /// The same without the extremes, such as the sun in a sky.
    pub usual: [Option<[f32; 2]>; 4],
    /// Texels with one in any channel.
    pub nans: u32,
    pub infinities: u32,
}

impl Survey {
    pub fn read(findings: &[u8]) -> Self {
        let pixels: Vec<[u32; 4]> = findings.as_chunks::<16>().0.iter().map(|pixel| bytemuck::cast(*pixel)).collect();
        let square = |index: usize| pixels.chunks((SHARES * SHARES) as usize).nth(index).unwrap_or_default().iter();
        let highest = |index| [0, 1, 2, 3].map(|channel| square(index).map(|pixel| pixel[channel]).max().unwrap_or(0));
        let (low, high) = (highest(0), highest(1));
        let [nans, infinities] = [0, 1].map(|count| square(2).map(|pixel| pixel[count]).sum::<u32>());
        let float = |key: u32| f32::from_bits(if key >> 31 == 1 { key & !(1 << 31) } else { !key });
        let range = |channel: usize| (high[channel] != 0).then(|| [float(!low[channel]), float(high[channel])]);
        let usual =
            |channel| Some(without_extremes(range(channel)?, square(3).map(|texel| f32::from_bits(texel[channel]))));
        Self { ranges: std::array::from_fn(range), usual: std::array::from_fn(usual), nans, infinities }
    }

    /// The range that holds all the channels of a mask.
    pub fn range(&self, mask: [bool; 4]) -> Option<[f32; 2]> {
        joined(self.ranges, mask)
    }

    pub fn usual_range(&self, mask: [bool; 4]) -> Option<[f32; 2]> {
        joined(self.usual, mask)
    }

    /// Whether red, green and blue all have extremes, as a picture of a light source does.
    pub fn has_highlights(&self) -> bool {
        (0..3).all(|channel| self.usual[channel] != self.ranges[channel])
    }
}

fn joined(ranges: [Option<[f32; 2]>; 4], mask: [bool; 4]) -> Option<[f32; 2]> {
    let shown = ranges.into_iter().zip(mask).filter_map(|(range, shown)| range.filter(|_| shown));
    shown.reduce(|[low, high], [other_low, other_high]| [low.min(other_low), high.max(other_high)])
}

/// Zeros are left out of the count, or all that a nearly empty texture holds would be extreme.
fn without_extremes(range: [f32; 2], samples: impl Iterator<Item = f32>) -> [f32; 2] {
    let mut sizes: Vec<_> = samples.filter(|value| value.is_normal()).map(f32::abs).collect();
    sizes.sort_by(f32::total_cmp);
    match sizes.get(sizes.len() * 3 / 4).map(|size| size * EXTREME) {
        Some(limit) if range.iter().any(|end| end.abs() > limit) => {
            // Short of the limit, since a glow leads up to it.
            let reach = sizes[sizes.partition_point(|&size| size <= limit) * 9 / 10];
            range.map(|end| end.clamp(-reach, reach))
        }
        _ => range,
    }
}

/// A probed texel: a number for each channel of its format.
pub fn texel_value(findings: &[u8], format: wgpu::TextureFormat) -> Vec<f64> {
    findings.chunks(4).take(format.components().into()).map(|bits| texel_scalar(format).read(bits)).collect()
}

#[cfg(test)]
mod tests {
    use super::widened;

    #[test]
    fn a_range_widens_to_round_numbers_and_never_narrows() {
        for (range, found, expected) in [
            ([0.0, 1.0], [-0.1, 1.2], [0.0, 1.0]),
            ([0.0, 1.0], [-1.000_000_1, 0.25], [-1.0, 1.0]),
            ([0.0, 1.0], [0.0, 34.0], [0.0, 50.0]),
            ([0.0, 50.0], [0.0, 3.0], [0.0, 50.0]),
            ([0.0, 50.0], [-3.0, 3.0], [-50.0, 50.0]),
            ([-1.0, 1.0], [0.0, 1.7], [-2.0, 2.0]),
            ([0.0, 1.0], [f32::MIN, f32::MAX], [f32::MIN / 2.0, f32::MAX / 2.0]),
        ] {
            assert_eq!(widened(range, found), expected);
            assert_eq!(widened(expected, found), expected, "it comes to rest");
        }
    }
}
