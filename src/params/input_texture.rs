//! The textures that the app fills.

use wgpu::TextureFormat;

use super::{Controls, Feed, Inputs};
use crate::manifest::InputTexture;
use crate::names::plain_name;
use crate::sound::{BINS, TEXTURE_WIDTH};

impl InputTexture {
    /// What a texture of this name gets where nothing is bound to it.
    pub fn named(name: &str) -> Option<Self> {
        match plain_name(name).as_str() {
            "keys" | "keyboard" | "ikeyboard" | "ukeyboard" | "keystexture" | "keyboardtexture" => Some(Self::Keys),
            "sound" | "soundtexture" | "audio" | "audiotexture" => Some(Self::Sound),
            "spectrum" | "audiospectrum" => Some(Self::Spectrum),
            "smoothedspectrum" => Some(Self::SmoothedSpectrum),
            "integratedspectrum" => Some(Self::IntegratedSpectrum),
            "waveform" | "audiowaveform" => Some(Self::Waveform),
            _ => None,
        }
    }

    pub fn size(self) -> [u32; 2] {
        match self {
            Self::Keys => [256, 3],
            Self::Sound => [TEXTURE_WIDTH as u32, 2],
            Self::Spectrum | Self::Waveform | Self::SmoothedSpectrum | Self::IntegratedSpectrum => [BINS as u32, 1],
        }
    }

    pub fn format(self) -> TextureFormat {
        match self {
            Self::Keys | Self::Sound => TextureFormat::R8Unorm,
            Self::Spectrum | Self::Waveform | Self::SmoothedSpectrum => TextureFormat::R16Float,
            // It grows by small steps to a large number.
            Self::IntegratedSpectrum => TextureFormat::R32Float,
        }
    }

    /// A feed that changes when it does.
    pub fn feed(self) -> Feed {
        if self == Self::Keys { Feed::Wasd } else { Feed::Audio }
    }

    /// Row by row, in its format.
    pub fn texels(self, inputs: &Inputs) -> Vec<u8> {
        let Inputs { sound, time, .. } = *inputs;
        let halves =
            |row: Vec<f32>| row.into_iter().flat_map(|value| half::f16::from_f32(value).to_le_bytes()).collect();
        match self {
            Self::Keys => {
                let Controls { keys, changes, toggled, .. } = inputs.controls;
                let row = |keys: super::KeySet| (0..=u8::MAX).map(move |code| u8::MAX * u8::from(keys.contains(code)));
                [keys, changes.pressed, toggled].into_iter().flat_map(row).collect()
            }
            Self::Sound => sound.texture(time).into_iter().map(|value| (255.0 * value).round() as u8).collect(),
            Self::Spectrum => halves(sound.spectrum(time)),
            Self::Waveform => halves(sound.waveform(time)),
            Self::SmoothedSpectrum => halves(sound.smoothed_spectrum(time)),
            Self::IntegratedSpectrum => bytemuck::cast_slice(&sound.integrated_spectrum(time)).to_vec(),
        }
    }
}
