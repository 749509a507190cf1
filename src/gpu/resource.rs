//! A plan's resources on the device.

use std::sync::{Arc, OnceLock};

use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureViewDimension};

use super::Gpu;
use super::mipmaps::Mipmaps;
use crate::scene::image::Image;
use crate::scene::plan::{Resource, ResourceKind, Source};

#[derive(Clone)]
pub enum Object {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
    Mesh { vertices: wgpu::Buffer, indices: wgpu::Buffer },
}

#[derive(Clone)]
pub(super) struct Allocated {
    pub name: String,
    kind: ResourceKind,
    size: [u32; 3],
    pub current: Object,
    pub previous: Option<Object>,
    /// By the depth of their `Repeat`.
    pub last_turns: Vec<Object>,
    mipmaps: Arc<OnceLock<Mipmaps>>,
    /// Nothing has run on it yet.
    pub fresh: bool,
}

impl Allocated {
    pub fn new(gpu: &Gpu, resource: &Resource, size: [u32; 3]) -> Self {
        let Resource { name, kind, .. } = resource;
        let current = create(gpu, resource, size);
        let (previous, last_turns, mipmaps) = Default::default();
        Self { name: name.clone(), kind: kind.clone(), size, current, previous, last_turns, mipmaps, fresh: true }
    }

    /// Whether its contents still mean the same under this description.
    pub fn fits(&self, resource: &Resource, size: [u32; 3]) -> bool {
        self.name == resource.name && self.size == size && self.kind.same_storage(&resource.kind)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.name == other.name && self.size == other.size && self.kind.same_storage(&other.kind)
    }

    /// A copy, with last tick's if the shader reads that. One of the `spare` ones holds it, if any is like it.
    pub fn copy(
        &self,
        gpu: &Gpu,
        resource: &Resource,
        spare: &mut Vec<Self>,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Self {
        let reused = spare.iter().position(|spare| spare.is_like(self)).map(|index| spare.swap_remove(index));
        let copy = reused.unwrap_or_else(|| Self::new(gpu, resource, self.size)).follow(gpu, resource);
        self.copy_to(gpu, &copy, encoder);
        Self { fresh: false, ..copy }
    }

    /// To another that is like it.
    pub fn copy_to(&self, gpu: &Gpu, to: &Self, encoder: &mut wgpu::CommandEncoder) {
        self.current.copy_to(gpu, &to.current, encoder);
        let copies = self.previous.iter().zip(&to.previous).chain(self.last_turns.iter().zip(&to.last_turns));
        copies.for_each(|(from, to)| from.copy_to(gpu, to, encoder));
    }

    pub fn object(&self, source: Source) -> &Object {
        let copy = match source {
            Source::Previous(_) => self.previous.as_ref(),
            Source::LastTurn { depth, .. } => self.last_turns.get(depth),
            _ => None,
        };
        copy.unwrap_or(&self.current)
    }

    /// Adds or drops its copies.
    pub fn follow(mut self, gpu: &Gpu, resource: &Resource) -> Self {
        let (previous, new) = (self.previous.take(), || create(gpu, resource, self.size));
        self.previous = resource.keeps_previous.then(|| previous.unwrap_or_else(new));
        self.last_turns.resize_with(resource.turn_copies, new);
        self
    }

    pub fn make_mipmaps(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        if let Some(view) = self.current.texture() {
            self.mipmaps.get_or_init(|| Mipmaps::new(gpu, view.texture())).make(encoder);
        }
    }

    /// From now on a frame that is drawn again starts from what it first did, though the shader asks for no copy.
    pub fn make_repeatable(&mut self, gpu: &Gpu, resource: &Resource) {
        if self.previous.is_none() {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            self.current.copy_to(gpu, self.previous.insert(create(gpu, resource, self.size)), &mut encoder);
            gpu.queue.submit([encoder.finish()]);
        }
    }
}

impl Object {
    /// To another of the same description.
    pub(super) fn copy_to(&self, gpu: &Gpu, to: &Self, encoder: &mut wgpu::CommandEncoder) {
        match (self, to) {
            (Self::Buffer(from), Self::Buffer(to)) => encoder.copy_buffer_to_buffer(from, 0, to, 0, None),
            (Self::Texture(from), Self::Texture(to)) => {
                let (from, to) = (from.texture(), to.texture());
                if super::mipmaps::draw_copy(gpu, from, to, encoder) {
                    return;
                }
                for mip_level in 0..from.mip_level_count() {
                    let level = |whole| wgpu::TexelCopyTextureInfo { mip_level, ..whole };
                    let size = from.size().mip_level_size(mip_level, from.dimension());
                    encoder.copy_texture_to_texture(level(from.as_image_copy()), level(to.as_image_copy()), size);
                }
            }
            _ => {}
        }
    }

    pub(super) fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) | Self::Mesh { vertices: buffer, .. } => buffer.as_entire_binding(),
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }

    /// As a variable of this type sees it: with one level if that is given or it is storage, and from a layer on.
    pub(super) fn seen_as(&self, ty: wgpu::BindingType, level: Option<u32>, layer: u32) -> Self {
        match (self, ty) {
            (Self::Texture(view), wgpu::BindingType::Texture { view_dimension, .. }) => {
                Self::Texture(view_of(view.texture(), view_dimension, level, layer))
            }
            (Self::Texture(view), wgpu::BindingType::StorageTexture { view_dimension, .. }) => {
                Self::Texture(view_of(view.texture(), view_dimension, level.or(Some(0)), layer))
            }
            _ => self.clone(),
        }
    }

    pub fn buffer(&self) -> Option<&wgpu::Buffer> {
        if let Self::Buffer(buffer) = self { Some(buffer) } else { None }
    }

    pub fn texture(&self) -> Option<&wgpu::TextureView> {
        if let Self::Texture(view) = self { Some(view) } else { None }
    }
}

/// All levels, unless one is given.
pub(super) fn view_of(
    texture: &wgpu::Texture,
    dimension: TextureViewDimension,
    level: Option<u32>,
    first_layer: u32,
) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(dimension),
        base_mip_level: level.unwrap_or(0),
        mip_level_count: level.map(|_| 1),
        base_array_layer: first_layer,
        ..Default::default()
    })
}

fn create(gpu: &Gpu, resource: &Resource, size: [u32; 3]) -> Object {
    let (device, label, kind) = (&gpu.device, Some(resource.name.as_str()), &resource.kind);
    let [width, height, depth] = size;
    let texture = |format, view: TextureViewDimension, usage, layers: u32| {
        // Through GL, wgpu goes by the size alone, and would make such an array a plain texture or a cube.
        let is_ambiguous = layers == 1 || (layers.is_multiple_of(6) && width == height);
        let spare = u32::from(gpu.is_gl() && view == TextureViewDimension::D2Array && is_ambiguous);
        wgpu::TextureDescriptor {
            label,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: layers + spare },
            mip_level_count: kind.levels(size),
            sample_count: 1,
            dimension: view.compatible_texture_dimension(),
            format,
            usage,
            view_formats: &[],
        }
    };
    match kind {
        ResourceKind::Buffer { .. } => Object::Buffer(device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: kind.bytes(size),
            usage: BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })),
        &ResourceKind::Texture { format, view, mut usage, .. } => {
            if gpu.is_webgl() && usage.contains(wgpu::TextureUsages::STORAGE_BINDING) {
                usage.toggle(wgpu::TextureUsages::STORAGE_BINDING);
                usage |= wgpu::TextureUsages::RENDER_ATTACHMENT;
            }
            let format = kind.format_on(device.features()).unwrap_or(format);
            Object::Texture(view_of(&device.create_texture(&texture(format, view, usage, depth)), view, None, 0))
        }
        ResourceKind::Image(image) => {
            let Image { layers, view, .. } = *image.0;
            let (format, mut texels) = image.0.texels_for(device.features());
            let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
            let descriptor = texture(format, view, usage, layers);
            if descriptor.size.depth_or_array_layers > layers {
                let last_layer = texels.len() - texels.len() / layers as usize;
                texels.to_mut().extend_from_within(last_layer..);
            }
            let texture = device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &texels);
            Object::Texture(view_of(&texture, view, None, 0))
        }
        &ResourceKind::Input { texture: input, view } => {
            use wgpu::TextureUsages as Usages;
            let usage = Usages::TEXTURE_BINDING | Usages::COPY_SRC | Usages::COPY_DST;
            Object::Texture(view_of(&device.create_texture(&texture(input.format(), view, usage, 1)), view, None, 0))
        }
        ResourceKind::Mesh(mesh) => {
            let buffer = |contents, usage| {
                device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label, contents, usage })
            };
            Object::Mesh {
                vertices: buffer(bytemuck::cast_slice(&mesh.0.vertices), BufferUsages::VERTEX),
                indices: buffer(bytemuck::cast_slice(&mesh.0.indices), BufferUsages::INDEX),
            }
        }
        ResourceKind::Constants(bytes) => Object::Buffer(gpu.uniform_buffer(bytes)),
        ResourceKind::Sampler(sampling) => Object::Sampler(device.create_sampler(&sampling.descriptor())),
    }
}
