//! A picture that any thread can read back.

use crate::diagnostic::Diagnostic;
use crate::gpu::{Gpu, Shrinker, Texels, size_of};
use crate::runtime::Runtime;

/// Any thread that copies from this finds a whole frame.
#[derive(Clone)]
pub struct Picture {
    pub gpu: Gpu,
    pub view: wgpu::TextureView,
}

impl Picture {
    pub fn of(runtime: &Runtime) -> Option<Self> {
        Some(Self { gpu: runtime.gpu().clone(), view: runtime.picture()?.clone() })
    }

    pub fn size(&self) -> [u32; 2] {
        size_of(&self.view)
    }

    /// At another size. A `shrinker` that is used again keeps its textures.
    pub fn read(&self, shrinker: &mut Shrinker, size: [u32; 2]) -> Result<Texels, Diagnostic> {
        shrinker.read(&self.gpu, &self.view, size)?.wait()
    }
}
