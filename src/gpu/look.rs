//! How a [`super::Preview`] turns numbers into a picture, and what it finds among them.

use super::preview::texel_scalar;

/// A value is extreme if it is this many times larger than three quarters of the others that are not 0.
const EXTREME: f32 = 8.0;
/// As in preview.wgsl.
const SHARES: u32 = 64;
pub(super) const SURVEY_SIZE: [u32; 2] = [SHARES, 3 * SHARES + 32 * 32 / SHARES];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub channels: Channels,
    /// For each channel, the values that become black and white.
    pub ranges: [[f32; 2]; 4],
    /// Of a 3D texture.
    pub slice: u32,
}

impl Default for Look {
    fn default() -> Self {
        Self { channels: Channels::Colour, ranges: [[0.0, 1.0]; 4], slice: 0 }
    }
}

impl Look {
    /// The low ends and the high ends. A range without width would divide by zero, so its one value becomes black.
    pub(super) fn ends(self) -> [[f32; 4]; 2] {
        let high = |[low, high]: [f32; 2]| if low == high { low + low.abs().max(1.0) } else { high };
        [self.ranges.map(|[low, _]| low), self.ranges.map(high)]
    }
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
