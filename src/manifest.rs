//! `scene.ron` as it is written. `docs/scenes.md` is its reference.

use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::camera::Camera;
use crate::ron_file::{Entries, Located};

pub type Name = Located<String>;

/// The entry point that puts `output` on the screen. A shader that has none gets one.
pub const SHOW_OUTPUT: &str = "show_output";

#[derive(Debug, Default, Deserialize)]
#[serde(rename = "Scene", deny_unknown_fields)]
pub struct Manifest {
    pub passes: Option<Vec<PassEntry>>,
    #[serde(default)]
    pub resources: Entries<ResourceEntry>,
    pub camera: Option<Located<Camera>>,
    #[serde(default)]
    pub background: [f64; 3],
    #[serde(default)]
    pub paints_every_pixel: bool,
    /// Each frame builds on the last from an empty start, and `frame` counts them.
    #[serde(default)]
    pub counts_frames: bool,
    pub history: Option<Located<Formula>>,
    pub output: Option<Name>,
    /// A file that plays with the clock, unless the user chooses another.
    pub sound: Option<Name>,
    /// Without any sound, the shader hears a made-up beat instead of silence.
    #[serde(default)]
    pub test_sound: bool,
    /// Fits the output inside the screen instead of stretching it.
    #[serde(skip)]
    pub output_keeps_shape: bool,
}

impl Manifest {
    /// Takes what it leaves open from the manifest of the host that a shader was written for.
    pub fn fill_from(&mut self, host: Self) {
        for (name, entry) in host.resources.0 {
            if !self.declares(&name.value) {
                self.resources.0.push((name, entry));
            }
        }
        self.sound = self.sound.take().or(host.sound);
        self.camera = self.camera.take().or(host.camera);
        self.test_sound |= host.test_sound;
        if self.passes.is_none() {
            self.passes = host.passes;
            self.counts_frames |= host.counts_frames;
            self.output = self.output.take().or(host.output);
        }
    }

    pub fn declares(&self, resource: &str) -> bool {
        self.resources.0.iter().any(|(declared, _)| declared.value == resource)
    }

    pub fn is_material(&self, name: &str) -> bool {
        self.resources.0.iter().any(|(own, entry)| own.value == name && matches!(entry, ResourceEntry::Material))
    }

    /// With those inside each `Repeat`, which come after it.
    pub fn all_passes(&self) -> Vec<&PassEntry> {
        fn add<'a>(passes: &'a [PassEntry], all: &mut Vec<&'a PassEntry>) {
            for pass in passes {
                all.push(pass);
                if let PassEntry::Repeat(repeat) = pass {
                    add(&repeat.passes, all);
                }
            }
        }
        let mut all = Vec::new();
        add(self.passes.as_deref().unwrap_or_default(), &mut all);
        all
    }
}

#[derive(Debug, Deserialize)]
pub enum PassEntry {
    Compute(ComputeEntry),
    Screen(RasterEntry),
    Draw(RasterEntry),
    Repeat(RepeatEntry),
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename = "Repeat", deny_unknown_fields)]
pub struct RepeatEntry {
    pub times: Located<Formula>,
    pub passes: Vec<PassEntry>,
    /// That of its passes if absent.
    pub when: Option<When>,
    pub enabled: Option<Located<Formula>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename = "Compute", deny_unknown_fields)]
pub struct ComputeEntry {
    pub entry: Name,
    #[serde(default)]
    pub when: When,
    pub enabled: Option<Located<Formula>>,
    pub threads: Option<Located<Formula>>,
    pub workgroups: Option<Located<Formula>>,
    pub indirect: Option<Located<IndirectEntry>>,
    /// By variable: a resource, or a part of one as in `bloom.level(turn)`.
    #[serde(default)]
    pub bind: Entries<Name>,
    #[serde(default)]
    pub overrides: Entries<Located<Formula>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RasterEntry {
    pub vertex: Option<Name>,
    pub fragment: Option<Name>,
    pub when: When,
    pub enabled: Option<Located<Formula>>,
    pub vertices: Option<Located<Formula>>,
    pub instances: Option<Located<Formula>>,
    pub mesh: Option<Name>,
    pub indirect: Option<Located<IndirectEntry>>,
    pub bind: Entries<Name>,
    pub overrides: Entries<Located<Formula>>,
    pub targets: Vec<Name>,
    pub depth_target: Option<Name>,
    pub depth: Option<Depth>,
    pub depth_bias: DepthBias,
    pub blend: Blend,
    pub topology: Topology,
    pub cull: Cull,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DepthBias {
    /// In the least steps of the depth's format.
    pub constant: i32,
    pub slope: f32,
    /// The most that it comes to, unless 0.
    pub clamp: f32,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a buffer's name, or its name and an offset in bytes")]
pub enum IndirectEntry {
    Start(String),
    Offset(String, u32),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum ResourceEntry {
    Buffer {
        count: Option<Located<Formula>>,
        #[serde(default)]
        clear: bool,
    },
    Texture(TextureEntry),
    Image(ImageEntry),
    Sampler(SamplerEntry),
    /// A uniform that is filled from the material of what a pass draws.
    Material,
    Input(InputTexture),
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename = "Texture", default, deny_unknown_fields)]
pub struct TextureEntry {
    pub size: Option<Located<Formula>>,
    pub format: Option<Name>,
    pub clear: Option<[f64; 4]>,
    /// Of an array; or, of an array of cubes, the cubes.
    pub layers: Option<Located<Formula>>,
    pub cube: bool,
    pub levels: Option<Located<Formula>>,
    /// The levels below the first are made from it.
    pub mipmaps: bool,
    /// Lets a linear sampler read 32-bit floats. They are 16-bit on a device that cannot filter them.
    pub filterable: bool,
    pub samples: Option<u32>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename = "Image", default, deny_unknown_fields)]
pub struct ImageEntry {
    pub file: Option<Name>,
    /// In place of `file`: an array's layers, or a cube's faces.
    pub files: Vec<Name>,
    pub srgb: bool,
    pub cube: bool,
}

/// Declares a set of plain choices whose first is the default.
macro_rules! choices {
    ($($name:ident: $first:ident $(, $other:ident)*;)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum $name {
            #[default]
            $first,
            $($other,)*
        }
    )*};
}

choices! {
    When: Frame, Tick, Once;
    Depth: Off, Test, Write;
    Blend: Replace, Alpha, Premultiplied, Add, Multiply, Max, Min;
    Topology: Triangles, TriangleStrip, Lines, LineStrip, Points;
    Cull: Off, Back, Front;
    Filter: Linear, Nearest;
    Address: Clamp, Repeat, Mirror;
    Compare: LessEqual, Less, GreaterEqual, Greater, Equal, NotEqual;
    InputTexture: Keys, Sound, Spectrum, Waveform, SmoothedSpectrum, IntegratedSpectrum;
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename = "Sampler", default, deny_unknown_fields)]
pub struct SamplerEntry {
    pub filter: Filter,
    pub address: Address,
    pub compare: Option<Compare>,
    pub anisotropy: Option<u16>,
    /// The last mip level that it reads.
    pub max_level: Option<u16>,
}

/// A count or a size: the arithmetic for each of its parts.
#[derive(Clone, Debug, Default)]
pub struct Formula(pub Vec<String>);

impl Formula {
    pub fn located(text: impl ToString) -> Located<Self> {
        Self(vec![text.to_string()]).into()
    }
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Parts;

        impl<'de> Visitor<'de> for Parts {
            type Value = Formula;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a number, arithmetic in quotes, or a tuple of those")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Formula, E> {
                Ok(Formula(vec![text.to_owned()]))
            }

            fn visit_f64<E: Error>(self, number: f64) -> Result<Formula, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_u64<E: Error>(self, number: u64) -> Result<Formula, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_i64<E: Error>(self, number: i64) -> Result<Formula, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_bool<E: Error>(self, is_on: bool) -> Result<Formula, E> {
                self.visit_u64(is_on.into())
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Formula, A::Error> {
                let mut parts = Vec::new();
                while let Some(Formula(more)) = items.next_element()? {
                    parts.extend(more);
                }
                Ok(Formula(parts))
            }
        }

        deserializer.deserialize_any(Parts)
    }
}
