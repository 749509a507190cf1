//! egui's renderer, and the app's textures that are lent to it.

use std::ops::DerefMut;
use std::sync::Arc;

use egui::mutex::RwLock;
use egui_wgpu::Renderer;

use super::drawings::Drawings;
use crate::gpu::Gpu;

pub struct Textures {
    device: wgpu::Device,
    format: wgpu::TextureFormat,
    /// Made on first use: a bare window without errors never needs it.
    renderer: Option<Arc<RwLock<Renderer>>>,
    lent: Vec<Lent>,
    /// Here, since they are lost with the renderer.
    pub(super) drawings: Drawings,
}

struct Lent {
    view: wgpu::TextureView,
    filter: wgpu::FilterMode,
    id: egui::TextureId,
    is_used: bool,
}

impl Textures {
    /// `format` is that of the target that the interface is painted to.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self { device: gpu.device.clone(), format, renderer: None, lent: Vec::new(), drawings: Drawings::default() }
    }

    /// For a front end that brings its own.
    pub fn with_renderer(gpu: &Gpu, format: wgpu::TextureFormat, renderer: Arc<RwLock<Renderer>>) -> Self {
        Self { renderer: Some(renderer), ..Self::new(gpu, format) }
    }

    pub fn renderer(&mut self) -> impl DerefMut<Target = Renderer> {
        // Dithering would change the colours of lent textures.
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        self.renderer
            .get_or_insert_with(|| Arc::new(RwLock::new(Renderer::new(&self.device, self.format, options))))
            .write()
    }

    pub fn id(&mut self, view: &wgpu::TextureView, filter: wgpu::FilterMode) -> egui::TextureId {
        if let Some(lent) = self.lent.iter_mut().find(|lent| lent.view == *view && lent.filter == filter) {
            lent.is_used = true;
            return lent.id;
        }
        let device = self.device.clone();
        let id = self.renderer().register_native_texture(&device, view, filter);
        self.lent.push(Lent { view: view.clone(), filter, id, is_used: true });
        id
    }

    /// Lets go of those that were not asked for since the last call.
    pub(super) fn forget_unused(&mut self) {
        self.drawings.forget_unused();
        let Some(renderer) = &self.renderer else { return };
        for lent in self.lent.extract_if(.., |lent| !std::mem::take(&mut lent.is_used)) {
            renderer.write().free_texture(&lent.id);
        }
    }
}
