//! One run of a shader's code for each pixel: what it reads, and what it draws to.

use naga::Span;

use crate::manifest::{Address, InputTexture, SHOW_OUTPUT};
use crate::shader::glsl::lexer::{Token, generated};
use crate::shader::glsl::preprocess::Code;
use crate::shader::glsl::types::Sampler;

#[derive(Clone, Default)]
pub struct Pass {
    /// The name of its entry point.
    pub entry: String,
    pub code: Code,
    /// Made for a shader that uses the name, in place of any host's usual one.
    pub declarations: Vec<(String, String)>,
    pub channels: Vec<Channel>,
    /// None is the screen.
    pub target: Option<Target>,
    /// Which side of a cube it draws, in the order +x, -x, +y, -y, +z, -z.
    pub face: Option<usize>,
}

#[derive(Clone)]
pub struct Target {
    pub name: String,
    pub format: &'static str,
    pub size: Size,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Screen,
    /// So many times the screen's.
    Scaled(f32),
    Fixed([u32; 2]),
}

/// What a sampler uniform reads, and how.
#[derive(Clone)]
pub struct Channel {
    pub uniform: String,
    pub source: Source,
    pub kind: Sampler,
    pub filter: Filter,
    pub address: Address,
    /// Whether y runs up the picture. If not, it counts the rows as they are stored, from the top.
    pub is_upright: bool,
}

#[derive(Clone, PartialEq)]
pub enum Source {
    /// As it was last drawn: in this frame by an earlier pass, or else in the frame before.
    Target(String),
    /// One file or a cube's six, as `scene.ron` would name them beside the opened file.
    Image {
        files: Vec<String>,
        is_srgb: bool,
    },
    Input(InputTexture),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filter {
    Nearest,
    Linear,
    Mipmap,
}

impl Pass {
    pub fn new(entry: &str, code: Code) -> Self {
        Self { entry: entry.into(), code, ..Self::default() }
    }

    /// Copies a texture to the screen. The manifest's `output` runs it.
    pub fn showing(texture: &str) -> Self {
        let text = "uniform sampler2D shown; void main() { gl_FragColor = texelFetch(shown, ivec2(gl_FragCoord), 0); }";
        let code = Code { tokens: generated(text, Span::UNDEFINED), ..Code::default() };
        let channels = vec![Channel::new("shown", Source::Target(texture.into()))];
        Self { channels, ..Self::new(SHOW_OUTPUT, code) }
    }

    /// Where its code first has a name.
    pub fn mention(&self, name: &str) -> Option<&Token> {
        self.code.tokens.iter().find(|token| token.is(name))
    }

    /// Whether it is all that a lone shader needs, so that the scene can be inferred.
    pub fn is_plain(&self) -> bool {
        self.channels.is_empty() && self.target.is_none()
    }

    pub fn draws_to(&self, source: &Source) -> bool {
        matches!((source, &self.target), (Source::Target(read), Some(target)) if *read == target.name)
    }
}

impl Target {
    /// As large as the screen.
    pub fn of_floats(name: &str) -> Self {
        Self { name: name.into(), format: "rgba32float", size: Size::Screen }
    }
}

impl Channel {
    /// Read as most hosts do unasked.
    pub fn new(uniform: &str, source: Source) -> Self {
        let (filter, address, is_upright) = match source {
            Source::Target(_) => (Filter::Linear, Address::Clamp, true),
            Source::Image { .. } => (Filter::Mipmap, Address::Repeat, true),
            Source::Input(InputTexture::Keys) => (Filter::Nearest, Address::Clamp, false),
            Source::Input(_) => (Filter::Linear, Address::Clamp, false),
        };
        Self { uniform: uniform.into(), source, kind: Sampler::Flat, filter, address, is_upright }
    }

    /// A cube or a volume is read as it is stored.
    pub fn of_kind(self, kind: Sampler) -> Self {
        Self { kind, is_upright: self.is_upright && kind == Sampler::Flat, ..self }
    }
}

impl Source {
    pub fn image(file: impl Into<String>) -> Self {
        Self::Image { files: vec![file.into()], is_srgb: false }
    }
}
