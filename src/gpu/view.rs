//! The picture, and the targets behind it.

use wgpu::{DeviceType, StoreOp, TextureFormat, TextureUsages};

use super::encode::color;
use super::{Gpu, Program};
use crate::diagnostic::Diagnostic;

/// As fine as a float where a perspective puts its depths, near 1, and quicker to clear and test on some adapters.
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth24Plus;

/// An 8K picture with room to spare.
const MAX_PIXELS: u64 = 1 << 26;

/// Empty until something is rendered into it; follows the size and the program it is used with.
#[derive(Default)]
pub struct View {
    /// Set it before rendering, to read the depth afterwards.
    pub keeps_depth: bool,
    /// Only ever a whole frame.
    picture: Option<wgpu::TextureView>,
    targets: Option<Targets>,
}

struct Targets {
    description: Description,
    /// For a frame that must not be seen until it is done.
    draft: Option<wgpu::TextureView>,
    multisampled: Option<wgpu::TextureView>,
    depth: Option<wgpu::TextureView>,
}

#[derive(Clone, Copy, PartialEq)]
struct Description {
    size: [u32; 2],
    format: TextureFormat,
    samples: u32,
    has_depth: bool,
    keeps_depth: bool,
}

/// What the passes that draw to the screen draw to.
#[derive(Clone)]
pub(super) struct Screen {
    pub picture: wgpu::TextureView,
    pub multisampled: Option<wgpu::TextureView>,
    pub depth: Option<wgpu::TextureView>,
    pub keeps_depth: bool,
    /// Whether keeping the last frame is cheaper than clearing it. A GPU that draws in tiles clears for nothing.
    pub keeps_colours: bool,
}

impl View {
    /// The last picture. It is a new object after the size or format has changed.
    pub fn picture(&self) -> Option<&wgpu::TextureView> {
        self.picture.as_ref()
    }

    pub fn depth(&self) -> Option<&wgpu::TextureView> {
        self.targets.as_ref().filter(|targets| targets.description.keeps_depth)?.depth.as_ref()
    }

    pub(super) fn prepare(&mut self, gpu: &Gpu, program: &Program, size: [u32; 2]) -> Result<(), Diagnostic> {
        let description = Description {
            size,
            format: program.options.format,
            samples: program.samples(),
            has_depth: program.options.has_depth(&program.scene),
            // No shader can read a multisampled texture in WebGL2.
            keeps_depth: self.keeps_depth && !(gpu.is_webgl() && program.samples() > 1),
        };
        check_picture_size(size, gpu.device.limits().max_texture_dimension_2d)
            .map_err(|cause| Diagnostic::error(format!("cannot draw {cause}")))?;
        self.targets.take_if(|targets| targets.description != description);
        self.targets.get_or_insert_with(|| Targets::new(gpu, description));
        Ok(())
    }

    pub(super) fn screen(&mut self, gpu: &Gpu, is_draft: bool) -> Option<Screen> {
        let Targets { description, draft, multisampled, depth } = self.targets.as_mut()?;
        let picture = if is_draft { draft } else { &mut self.picture };
        picture.take_if(|picture| !description.fits(picture));
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        let create = || opaque(gpu, create_target(&gpu.device, description.size, description.format, 1, usage));
        Some(Screen {
            picture: picture.get_or_insert_with(create).clone(),
            multisampled: multisampled.clone(),
            depth: depth.clone(),
            keeps_depth: description.keeps_depth,
            keeps_colours: matches!(gpu.info.device_type, DeviceType::DiscreteGpu | DeviceType::Cpu),
        })
    }

    /// Makes the draft the picture. A copy, so that whoever holds the picture never finds half a frame in it.
    pub(super) fn publish(&mut self, gpu: &Gpu) {
        let Some(Targets { description, draft, .. }) = &mut self.targets else { return };
        match (self.picture.as_ref().filter(|picture| description.fits(picture)), &*draft) {
            (Some(picture), Some(draft)) => {
                let (from, to) = (draft.texture(), picture.texture());
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
                gpu.queue.submit([encoder.finish()]);
            }
            _ => self.picture = draft.take(),
        }
    }
}

impl Description {
    fn fits(&self, picture: &wgpu::TextureView) -> bool {
        let texture = picture.texture();
        ([texture.width(), texture.height()], texture.format()) == (self.size, self.format)
    }
}

impl Targets {
    fn new(gpu: &Gpu, description: Description) -> Self {
        let Description { size, format, samples, has_depth, keeps_depth } = description;
        let depth_usage = if keeps_depth { TextureUsages::TEXTURE_BINDING } else { TextureUsages::empty() };
        let target = |format, usage| create_target(&gpu.device, size, format, samples, usage);
        Self {
            description,
            draft: None,
            multisampled: (samples > 1).then(|| opaque(gpu, target(format, TextureUsages::empty()))),
            depth: has_depth.then(|| target(DEPTH_FORMAT, depth_usage)),
        }
    }
}

/// No pass writes the picture's alpha, and a frame may leave out the clearing that does.
fn opaque(gpu: &Gpu, target: wgpu::TextureView) -> wgpu::TextureView {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let color_attachments = &[Some(color(&target, None, Some([0.0, 0.0, 0.0, 1.0]), StoreOp::Store))];
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
    gpu.queue.submit([encoder.finish()]);
    target
}

/// The error names the size and the limits.
pub fn check_picture_size([width, height]: [u32; 2], side: u32) -> Result<(), String> {
    if width.min(height) == 0 || width.max(height) > side || u64::from(width) * u64::from(height) > MAX_PIXELS {
        let limits = format!("each side must be 1 to {side}, with at most {MAX_PIXELS} pixels in all");
        return Err(format!("a picture of {width}x{height}: {limits}"));
    }
    Ok(())
}

pub(super) fn create_target(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("screen"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | usage,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
