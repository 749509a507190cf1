//! A checked scene as plain data: all that `gpu` needs in order to run it.

use std::sync::Arc;

use wgpu::TextureFormat;

use super::count::Count;
use super::image::Image;
use super::mesh::Mesh;
use super::repeat::Repeat;
use super::sampler::Sampling;
use super::selection::Selection;
use crate::diagnostic::Diagnostic;
use crate::manifest::{Blend, Cull, Depth, DepthBias, InputTexture, Topology, When};
use crate::params::Camera;

pub const MAX_PASSES: usize = 128;

#[derive(Debug)]
pub struct Plan {
    pub resources: Vec<Resource>,
    /// Each once, however often it runs.
    pub passes: Vec<Pass>,
    /// Each before those inside it.
    pub repeats: Vec<Repeat>,
    pub camera: Camera,
    pub background: [f64; 3],
    /// The scene promises that its background never shows.
    pub paints_every_pixel: bool,
    /// Where there is feedback, `frame` is the number of frames that have gone into it, and not the tick.
    pub counts_frames: bool,
    /// Seconds of ticks that decide the state; all of them if absent.
    pub history: Option<Count>,
    pub output: Option<Output>,
}

/// The texture that the last pass only puts on the screen.
#[derive(Clone, Copy, Debug)]
pub struct Output {
    pub resource: usize,
    /// It is fitted inside the screen, and not stretched.
    pub keeps_shape: bool,
}

#[derive(Debug)]
pub struct Resource {
    pub name: String,
    pub kind: ResourceKind,
    /// Elements of a buffer, or texels along each axis. The layers of a `Texture` are its third.
    pub size: Count,
    /// Whether it is read as it was before the tick or frame.
    pub keeps_previous: bool,
    /// One for each depth of `Repeat`, down to the deepest that reads its last turn.
    pub turn_copies: usize,
    /// Where it is declared, for problems that show only when it is allocated.
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ResourceKind {
    /// `head` bytes, then `stride` for each element.
    Buffer {
        head: u64,
        stride: u64,
        clear: bool,
    },
    Texture {
        format: TextureFormat,
        view: wgpu::TextureViewDimension,
        usage: wgpu::TextureUsages,
        clear: Option<[f64; 4]>,
        /// At most; a small one has fewer.
        levels: u32,
        makes_mipmaps: bool,
        /// Its floats are 32-bit ones, which a linear sampler may read all the same.
        is_filtered: bool,
    },
    Image(Asset<Image>),
    /// The app fills it before each tick or frame that reads it.
    Input {
        texture: InputTexture,
        view: wgpu::TextureViewDimension,
    },
    Mesh(Asset<Mesh>),
    Sampler(Sampling),
    /// A uniform buffer that never changes.
    Constants(Arc<[u8]>),
}

impl ResourceKind {
    /// Equality, but for how it is cleared.
    pub fn same_storage(&self, other: &Self) -> bool {
        let uncleared = |kind: &Self| {
            let mut kind = kind.clone();
            match &mut kind {
                Self::Buffer { clear, .. } => *clear = false,
                Self::Texture { clear, .. } => *clear = None,
                _ => {}
            }
            kind
        };
        uncleared(self) == uncleared(other)
    }

    pub fn format(&self) -> Option<TextureFormat> {
        match self {
            Self::Texture { format, .. } => Some(*format),
            Self::Image(image) => Some(image.0.format),
            Self::Input { texture, .. } => Some(texture.format()),
            _ => None,
        }
    }
}

/// A decoded file. A reload reuses it while the file stays the same, so identity is equality.
#[derive(Debug)]
pub struct Asset<T>(pub Arc<T>);

impl<T> Clone for Asset<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Asset<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Debug)]
pub struct Pass {
    /// After its entry points; unique in the plan.
    pub name: String,
    pub when: When,
    pub enabled: Option<Count>,
    pub work: Work,
    /// Indices into the module's entry points.
    pub entry_points: Vec<usize>,
    /// In the order of their binding numbers, all in group 0.
    pub bindings: Vec<Binding>,
    /// One for each of its [attachments](Self::attachments), and then those that its bindings refer to.
    pub selections: Vec<Selection>,
    /// By name: what it has in place of the fields' values.
    pub overrides: Vec<(String, f64)>,
    /// The fields that its code and its counts read, sorted.
    pub fields: Vec<usize>,
    /// The innermost that it lies in.
    pub repeat: Option<usize>,
    /// Whether what is bound differs from turn to turn.
    pub follows_turn: bool,
    pub place: Place,
}

#[derive(Debug)]
pub enum Work {
    Compute(Dispatch),
    Raster(Box<Raster>),
}

#[derive(Debug)]
pub enum Dispatch {
    /// Rounded up to whole workgroups.
    Threads(Count),
    Workgroups(Count),
    Indirect(Indirect),
}

#[derive(Clone, Copy, Debug)]
pub struct Indirect {
    pub buffer: usize,
    pub offset: u64,
}

#[derive(Debug)]
pub struct Raster {
    /// WGSL for a vertex stage, where the shader supplies none.
    pub generated_vertex: Option<String>,
    pub vertices: Count,
    pub instances: Count,
    pub indirect: Option<Indirect>,
    pub mesh: Option<usize>,
    pub attributes: Vec<wgpu::VertexAttribute>,
    pub targets: Vec<usize>,
    pub depth_target: Option<usize>,
    pub depth: Depth,
    pub depth_bias: DepthBias,
    pub returns_depth: bool,
    pub smoothing: Smoothing,
    pub blend: Blend,
    pub topology: Topology,
    pub cull: Cull,
}

/// When a pass that draws to textures is multisampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Smoothing {
    #[default]
    Never,
    /// Only with the setting at 4.
    IfSet,
    /// Unless the setting is 1.
    Usual,
}

impl Raster {
    pub fn draws_to_screen(&self) -> bool {
        self.targets.is_empty() && self.depth_target.is_none()
    }
}

#[derive(Debug)]
pub struct Binding {
    pub variable: naga::Handle<naga::GlobalVariable>,
    pub source: Source,
    /// Among the pass's selections, if it names a level or a layer.
    pub selection: Option<usize>,
    /// What takes the source's place for each material of the pass's mesh, if it comes from those.
    pub by_material: Vec<usize>,
    pub layout: wgpu::BindingType,
    pub stages: wgpu::ShaderStages,
    pub writes: bool,
    pub reads: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// An index into the fields' blocks.
    Uniform(usize),
    Current(usize),
    Previous(usize),
    /// As it was when the turn began, of the `Repeat` that lies inside `depth` others.
    LastTurn {
        resource: usize,
        depth: usize,
    },
}

/// A place in a file, kept for a problem that may come later.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: crate::sources::SourceFile,
    pub bytes: Option<std::ops::Range<usize>>,
}

impl Place {
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.locate(Diagnostic::error(message))
    }

    pub fn locate(&self, problem: Diagnostic) -> Diagnostic {
        match &self.bytes {
            Some(bytes) => problem.at(&self.file.path, &self.file.text, bytes.clone()),
            None => problem.in_file(&self.file.path),
        }
    }
}

impl Pass {
    pub fn raster(&self) -> Option<&Raster> {
        match &self.work {
            Work::Raster(raster) => Some(raster),
            Work::Compute(_) => None,
        }
    }

    pub fn indirect(&self) -> Option<Indirect> {
        match &self.work {
            Work::Compute(Dispatch::Indirect(indirect)) => Some(*indirect),
            Work::Compute(_) => None,
            Work::Raster(raster) => raster.indirect,
        }
    }

    pub fn draws_to_screen(&self) -> bool {
        self.raster().is_some_and(Raster::draws_to_screen)
    }

    /// All its arithmetic.
    pub fn counts(&self) -> impl Iterator<Item = &Count> {
        let own = match &self.work {
            Work::Compute(Dispatch::Threads(count) | Dispatch::Workgroups(count)) => [Some(count), None],
            Work::Compute(Dispatch::Indirect(_)) => [None, None],
            Work::Raster(raster) => [Some(&raster.vertices), Some(&raster.instances)],
        };
        own.into_iter().flatten().chain(&self.enabled).chain(self.selections.iter().flat_map(Selection::counts))
    }

    /// The textures that it draws to.
    pub fn attachments(&self) -> impl Iterator<Item = usize> {
        self.raster().into_iter().flat_map(|raster| raster.targets.iter().copied().chain(raster.depth_target))
    }

    /// The resources that it changes.
    pub fn writes(&self) -> impl Iterator<Item = usize> {
        self.bindings.iter().filter(|binding| binding.writes).filter_map(Binding::resource).chain(self.attachments())
    }

    /// Whether it reads or changes a resource's contents, and does not just ask for its size.
    pub fn touches(&self, resource: usize) -> bool {
        let read = self.bindings.iter().filter(|binding| binding.reads).filter_map(Binding::resource);
        read.chain(self.writes()).chain(self.indirect().map(|indirect| indirect.buffer)).any(|used| used == resource)
    }

    /// Every resource that it reads or changes.
    pub fn uses(&self) -> impl Iterator<Item = usize> {
        (self.bindings.iter().filter_map(Binding::resource))
            .chain(self.attachments())
            .chain(self.indirect().map(|indirect| indirect.buffer))
            .chain(self.raster().and_then(|raster| raster.mesh))
    }
}

impl Binding {
    pub fn resource(&self) -> Option<usize> {
        self.source.resource()
    }
}

impl Source {
    pub fn resource(self) -> Option<usize> {
        match self {
            Self::Current(resource) | Self::Previous(resource) | Self::LastTurn { resource, .. } => Some(resource),
            Self::Uniform(_) => None,
        }
    }
}

impl Plan {
    /// In which the kinds of pass run.
    pub const ORDER: [When; 3] = [When::Once, When::Tick, When::Frame];

    /// A pass, and all that run after it before the picture is done.
    pub fn later_passes(&self, pass: usize) -> impl Iterator<Item = &Pass> {
        let all = Self::ORDER.into_iter().flat_map(|when| self.passes_run(when));
        all.skip_while(move |&(index, _)| index != pass).map(|(_, pass)| pass)
    }

    pub fn passes_run(&self, when: When) -> impl Iterator<Item = (usize, &Pass)> {
        self.passes.iter().enumerate().filter(move |(_, pass)| pass.when == when)
    }

    pub fn is_written(&self, resource: usize, when: When) -> bool {
        self.passes_run(when).any(|(_, pass)| pass.writes().any(|written| written == resource))
    }

    /// The kind of run before which a resource's `_previous` is copied.
    pub fn previous_taken_at(&self, resource: usize) -> When {
        if self.is_written(resource, When::Tick) { When::Tick } else { When::Frame }
    }

    pub fn has_ticks(&self) -> bool {
        self.passes_run(When::Tick).next().is_some()
    }

    /// Whether anything on the screen has edges that multisampling would smooth.
    pub fn has_edges(&self) -> bool {
        let covers_screen = |raster: &Raster| raster.generated_vertex.is_some();
        self.passes.iter().filter_map(Pass::raster).any(|raster| raster.draws_to_screen() && !covers_screen(raster))
    }

    pub fn screen_has_depth(&self) -> bool {
        self.passes
            .iter()
            .filter_map(Pass::raster)
            .any(|raster| raster.draws_to_screen() && (raster.depth != Depth::Off || raster.returns_depth))
    }

    pub fn mesh_of(&self, pass: &Pass) -> Option<&Asset<Mesh>> {
        if let ResourceKind::Mesh(mesh) = &self.resources[pass.raster()?.mesh?].kind { Some(mesh) } else { None }
    }

    pub fn resource_named(&self, name: &str) -> Option<usize> {
        self.resources.iter().position(|resource| resource.name == name)
    }
}
