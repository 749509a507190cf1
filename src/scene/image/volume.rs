//! Images in three dimensions, and Shadertoy's `.bin` files that hold them.

use wgpu::{TextureFormat, TextureViewDimension};

use super::Image;

const MAX_SIDE: u32 = 256;

impl Image {
    /// After a signature come three sides of 32 bits, the number of channels, a layout, and a format of 16 bits.
    pub fn decode_volume(bytes: &[u8]) -> Result<Self, String> {
        let Some((header @ [b'B', b'I', b'N', .., channels @ 1..=4, _, 0, 0], stored)) =
            bytes.split_first_chunk::<20>()
        else {
            return Err("this is not one of Shadertoy's volumes, with a byte for each channel".into());
        };
        let size = [1, 2, 3].map(|word| u32::from_le_bytes(header.as_chunks().0[word]));
        if size.iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
            return Err(format!("it is {size:?} texels, and a volume has 1 to {MAX_SIDE} a side"));
        }
        let channels = usize::from(*channels);
        let stored = stored.get(..size.iter().product::<u32>() as usize * channels).ok_or("the volume is cut short")?;
        let widened =
            |texel: &[u8]| [0, 1, 2, 3].map(|channel| *texel.get(channel).unwrap_or(&[0, 0, 0, 255][channel]));
        Ok(Self::volume(size, stored.chunks(channels).flat_map(widened).collect()))
    }

    /// `texels` are the first level's, in RGBA.
    pub(super) fn volume([width, height, layers]: [u32; 3], mut texels: Vec<u8>) -> Self {
        let (mut size, mut start, mut levels) = ([width, height, layers].map(|side| side as usize), 0, 1);
        while size != [1; 3] {
            let (half, end) = (size.map(|side| (side / 2).max(1)), texels.len());
            for at in 0..4 * half.iter().product::<usize>() {
                let place = [at / 4 % half[0], at / 4 / half[0] % half[1], at / 4 / half[0] / half[1]];
                let corner = |corner: usize| {
                    let [x, y, z] = [0, 1, 2].map(|axis| (2 * place[axis] + (corner >> axis & 1)).min(size[axis] - 1));
                    u32::from(texels[start + 4 * ((z * size[1] + y) * size[0] + x) + at % 4])
                };
                texels.push((((0..8).map(corner).sum::<u32>() + 4) / 8) as u8);
            }
            (size, start, levels) = (half, end, levels + 1);
        }
        let (view, format) = (TextureViewDimension::D3, TextureFormat::Rgba8Unorm);
        Self { width, height, layers, view, format, is_srgb: false, levels, texels }
    }
}
