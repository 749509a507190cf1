//! A plan's resources on the device.

use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

use super::Gpu;
use crate::scene::image::Image;
use crate::scene::plan::{Resource, ResourceKind};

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
    /// Where there are no storage textures: its size, which a pass that is drawn to it reads in their place.
    extent: Option<wgpu::Buffer>,
    /// Nothing has run on it yet.
    pub fresh: bool,
}

impl Allocated {
    pub fn new(gpu: &Gpu, resource: &Resource, size: [u32; 3]) -> Self {
        let Resource { name, kind, .. } = resource;
        let current = create(gpu, resource, size);
        let extent = (gpu.is_webgl() && kind.format().is_some())
            .then(|| gpu.uniform_buffer(bytemuck::cast_slice(&[size[0], size[1], size[2], 0])));
        Self { name: name.clone(), kind: kind.clone(), size, current, previous: None, extent, fresh: true }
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
        self.copy_to(&copy, encoder);
        Self { fresh: false, ..copy }
    }

    /// To another that is like it.
    pub fn copy_to(&self, to: &Self, encoder: &mut wgpu::CommandEncoder) {
        self.current.copy_to(&to.current, encoder);
        if let (Some(from), Some(to)) = (&self.previous, &to.previous) {
            from.copy_to(to, encoder);
        }
    }

    pub fn binding(&self, ty: wgpu::BindingType) -> wgpu::BindingResource<'_> {
        match (ty, &self.extent) {
            (wgpu::BindingType::StorageTexture { .. }, Some(extent)) => extent.as_entire_binding(),
            _ => self.current.binding(),
        }
    }

    /// Adds or drops last tick's copy.
    pub fn follow(mut self, gpu: &Gpu, resource: &Resource) -> Self {
        let previous = self.previous.take();
        self.previous = resource.keeps_previous.then(|| previous.unwrap_or_else(|| create(gpu, resource, self.size)));
        self
    }

    /// From now on a frame that is drawn again starts from what it first did, though the shader asks for no copy.
    pub fn make_repeatable(&mut self, gpu: &Gpu, resource: &Resource) {
        if self.previous.is_none() {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            self.current.copy_to(self.previous.insert(create(gpu, resource, self.size)), &mut encoder);
            gpu.queue.submit([encoder.finish()]);
        }
    }
}

impl Object {
    /// To another of the same description.
    pub(super) fn copy_to(&self, to: &Self, encoder: &mut wgpu::CommandEncoder) {
        match (self, to) {
            (Self::Buffer(from), Self::Buffer(to)) => encoder.copy_buffer_to_buffer(from, 0, to, 0, None),
            (Self::Texture(from), Self::Texture(to)) => {
                let (from, to) = (from.texture(), to.texture());
                encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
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

    pub fn buffer(&self) -> Option<&wgpu::Buffer> {
        if let Self::Buffer(buffer) = self { Some(buffer) } else { None }
    }

    pub fn texture(&self) -> Option<&wgpu::TextureView> {
        if let Self::Texture(view) = self { Some(view) } else { None }
    }
}

fn create(gpu: &Gpu, resource: &Resource, size: [u32; 3]) -> Object {
    let (device, label) = (&gpu.device, Some(resource.name.as_str()));
    let [width, height, depth_or_array_layers] = size;
    let texture = |format, dimension, usage, mip_level_count| wgpu::TextureDescriptor {
        label,
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count,
        sample_count: 1,
        dimension,
        format,
        usage,
        view_formats: &[],
    };
    let view = |texture: wgpu::Texture| Object::Texture(texture.create_view(&Default::default()));
    match &resource.kind {
        kind @ ResourceKind::Buffer { .. } => Object::Buffer(device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: kind.bytes(size),
            usage: BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })),
        &ResourceKind::Texture { format, dimension, mut usage, .. } => {
            if gpu.is_webgl() && usage.contains(wgpu::TextureUsages::STORAGE_BINDING) {
                usage.toggle(wgpu::TextureUsages::STORAGE_BINDING);
                usage |= wgpu::TextureUsages::RENDER_ATTACHMENT;
            }
            view(device.create_texture(&texture(format, dimension, usage, 1)))
        }
        ResourceKind::Image(image) => {
            let Image { levels, layers, view, .. } = &*image.0;
            let (format, texels) = image.0.texels_for(device.features());
            let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
            let mut descriptor = texture(format, view.compatible_texture_dimension(), usage, *levels);
            descriptor.size.depth_or_array_layers = *layers;
            let texture = device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &texels);
            let view = wgpu::TextureViewDescriptor { dimension: Some(*view), ..Default::default() };
            Object::Texture(texture.create_view(&view))
        }
        ResourceKind::Input { texture: input, view: dimension } => {
            use wgpu::TextureUsages as Usages;
            let usage = Usages::TEXTURE_BINDING | Usages::COPY_SRC | Usages::COPY_DST;
            view(device.create_texture(&texture(input.format(), dimension.compatible_texture_dimension(), usage, 1)))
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
        ResourceKind::Sampler(sampling) => Object::Sampler(device.create_sampler(&sampling.descriptor())),
    }
}
