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
}

#[derive(Default)]
pub struct Capture(Shrinker);

impl Capture {
    pub fn read(&mut self, picture: &Picture, size: [u32; 2]) -> Result<Texels, Diagnostic> {
        self.0.read(&picture.gpu, &picture.view, size)?.wait()
    }
}
