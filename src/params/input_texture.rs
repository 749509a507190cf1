//! The textures that the app fills.

use wgpu::TextureFormat;

use super::{Controls, Feed, Inputs};
use crate::manifest::InputTexture;
use crate::names::plain_name;

impl InputTexture {
    /// What a texture of this name gets where nothing is bound to it.
    pub fn named(name: &str) -> Option<Self> {
        match plain_name(name).as_str() {
            "keys" | "keyboard" | "ikeyboard" | "ukeyboard" | "keystexture" | "keyboardtexture" => Some(Self::Keys),
            _ => None,
        }
    }

    pub fn size(self) -> [u32; 2] {
        match self {
            Self::Keys => [256, 3],
            Self::Sound => [512, 2],
            Self::Spectrum | Self::Waveform | Self::SmoothedSpectrum | Self::IntegratedSpectrum => [1024, 1],
        }
    }

    pub fn format(self) -> TextureFormat {
        TextureFormat::R8Unorm
    }

    /// A feed that changes when it does.
    pub fn feed(self) -> Feed {
        if self == Self::Keys { Feed::Wasd } else { Feed::Time }
    }

    /// Row by row, in its format.
    pub fn texels(self, inputs: &Inputs) -> Vec<u8> {
        match self {
            Self::Keys => {
                let Controls { keys, changes, toggled, .. } = inputs.controls;
                let row = |keys: super::KeySet| (0..=u8::MAX).map(move |code| u8::MAX * u8::from(keys.contains(code)));
                [keys, changes.pressed, toggled].into_iter().flat_map(row).collect()
            }
            _ => vec![0; self.size().iter().product::<u32>() as usize],
        }
    }
}
