//! Random pictures that are the same on every machine, and tile.

use image::{Rgba, RgbaImage};

const BLUE_SIDE: usize = 64;

pub fn hash(index: u32) -> u32 {
    let mix = |bits: u32, factor: u32| (bits ^ bits >> 16).wrapping_mul(factor);
    let bits = mix(mix(index.wrapping_add(0x9e37_79b9), 0x85eb_ca6b), 0xc2b2_ae35);
    bits ^ bits >> 16
}

/// In red alone, as a texture of one channel reads.
pub fn grey(index: u32) -> [u8; 4] {
    [hash(index) as u8, 0, 0, 255]
}

/// Green and alpha are red and blue moved by (37, 17), as on Shadertoy, where shaders get two slices of a volume from
/// one lookup that way.
pub fn coloured(width: u32, height: u32) -> RgbaImage {
    let at = |x: u32, y: u32| hash(y % height * width + x % width).to_le_bytes();
    RgbaImage::from_fn(width, height, |x, y| {
        let (here, moved) = (at(x, y), at(x + 37 * (width - 1), y + 17 * (height - 1)));
        Rgba([here[0], moved[0], here[1], moved[1]])
    })
}

/// White noise that loses its low frequencies and is spread evenly again, a few times over.
pub fn blue() -> RgbaImage {
    let count = BLUE_SIDE * BLUE_SIDE;
    let channels = [0, 1, 2, 3].map(|channel| {
        let mut values: Vec<_> = (0..count).map(|at| hash((channel * count + at) as u32) as usize % count).collect();
        for _ in 0..6 {
            let sharpened = |at: usize| {
                let near = |step: usize| {
                    let [x, y] =
                        [at + step % 3, at / BLUE_SIDE + step / 3].map(|side| (side + BLUE_SIDE - 1) % BLUE_SIDE);
                    values[y * BLUE_SIDE + x] * [1, 2, 1][step % 3] * [1, 2, 1][step / 3]
                };
                // The texel's place is kept in the low digits.
                (16 * (values[at] + count) - (0..9).map(near).sum::<usize>()) * count + at
            };
            let mut ranked: Vec<_> = (0..count).map(sharpened).collect();
            ranked.sort_unstable();
            ranked.into_iter().enumerate().for_each(|(rank, key)| values[key % count] = rank);
        }
        values
    });
    let texel =
        |x, y| channels.each_ref().map(|ranks| (ranks[y as usize * BLUE_SIDE + x as usize] * 256 / count) as u8);
    RgbaImage::from_fn(BLUE_SIDE as u32, BLUE_SIDE as u32, |x, y| Rgba(texel(x, y)))
}

/// Noise with detail of every size, about 0 and mostly within 1 of it. Each size is laid over the one of half as many
/// texels.
pub fn clouds(width: u32, height: u32) -> Vec<f32> {
    if width.max(height) < 8 {
        return vec![0.0; (width * height) as usize];
    }
    let (across, down) = (width.div_ceil(2), height.div_ceil(2));
    let (coarse, strength) = (clouds(across, down), 2.8 / (width.max(height) as f32).sqrt());
    // The coarse texel that a fine one lies in, and the one that it is next nearest to.
    let under = |at: u32, side: u32| [at / 2, (at / 2 + if at % 2 == 1 { 1 } else { side - 1 }) % side];
    let mut values = Vec::with_capacity((width * height) as usize);
    for y in 0..height {
        let [near, far] = under(y, down);
        for x in 0..width {
            let [own, next] = under(x, across);
            let row = |y: u32| 0.75 * coarse[(y * across + own) as usize] + 0.25 * coarse[(y * across + next) as usize];
            let detail = f32::from(hash(width << 20 | (y * width + x)) as i8) / 128.0;
            values.push(0.75 * row(near) + 0.25 * row(far) + strength * detail);
        }
    }
    values
}

/// Like stone of about this colour.
pub fn pattern(width: u32, height: u32, colour: [u8; 3]) -> RgbaImage {
    let clouds = clouds(width, height);
    let mean = clouds.iter().sum::<f32>() / clouds.len() as f32;
    RgbaImage::from_fn(width, height, |x, y| {
        let light = 1.0 + 0.55 * (clouds[(y * width + x) as usize] - mean);
        let [red, green, blue] = colour.map(|channel| (f32::from(channel) * light) as u8);
        Rgba([red, green, blue, 255])
    })
}
