//! Choosing an adapter and opening it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;
use wgpu::util::DeviceExt;
use wgpu::{Backends, ErrorFilter, Features};

use super::cache::PipelineCache;
use crate::diagnostic::Diagnostic;
use crate::jobs;

/// Beyond core WebGPU, and switched on where the adapter has them so that a shader can ask for them.
const OPTIONAL_FEATURES: Features = Features::TIMESTAMP_QUERY
    .union(Features::SHADER_F16)
    .union(Features::SUBGROUP)
    .union(Features::CLIP_DISTANCES)
    .union(Features::PRIMITIVE_INDEX)
    .union(Features::INDIRECT_FIRST_INSTANCE)
    .union(Features::VERTEX_WRITABLE_STORAGE)
    .union(Features::SHADER_EARLY_DEPTH_TEST)
    .union(Features::BGRA8UNORM_STORAGE)
    .union(Features::TEXTURE_FORMAT_16BIT_NORM)
    .union(Features::FLOAT32_FILTERABLE)
    .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);

#[derive(Clone, Debug, Default)]
pub struct GpuOptions {
    /// Part of the adapter's name.
    pub adapter: Option<String>,
    pub backends: Option<Backends>,
    /// Keeps to what a browser with only WebGL2 is sure to have.
    pub webgl2: bool,
}

/// An open device. Cheap to clone, and usable from any thread.
#[derive(Clone)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: Arc<wgpu::AdapterInfo>,
    pub(super) pipelines: Arc<PipelineCache>,
    lost: Arc<AtomicBool>,
    is_webgl: bool,
    late_error: Arc<Mutex<Option<String>>>,
}

impl GpuOptions {
    /// Completes a descriptor, which says whether there is a display.
    pub fn instance(&self, mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
        // GL is slow to start and lacks too much, so it is there only when asked for.
        descriptor.backends = self.backends.unwrap_or(Backends::PRIMARY);
        descriptor.flags = wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
        wgpu::Instance::new(descriptor.with_env())
    }
}

impl Gpu {
    pub fn headless(options: &GpuOptions) -> Result<Self, Diagnostic> {
        Self::new(options.instance(wgpu::InstanceDescriptor::new_without_display_handle()), options, None)
    }

    pub fn new(
        instance: wgpu::Instance,
        options: &GpuOptions,
        surface: Option<&wgpu::Surface>,
    ) -> Result<Self, Diagnostic> {
        let adapter = match &options.adapter {
            Some(wanted) => named_adapter(&instance, wanted)?,
            None => pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions {
                power_preference: wgpu::PowerPreference::HighPerformance,
                compatible_surface: surface,
                ..Default::default()
            }))
            .map_err(|_| no_adapter())?,
        };
        Self::open(instance, adapter, options.webgl2)
    }

    /// Another device on the same adapter.
    pub fn reopen(&self) -> Result<Self, Diagnostic> {
        Self::open(self.instance.clone(), self.adapter.clone(), self.previews_webgl())
    }

    fn open(instance: wgpu::Instance, adapter: wgpu::Adapter, webgl2: bool) -> Result<Self, Diagnostic> {
        let mut descriptor = Self::descriptor(&adapter);
        if webgl2 {
            descriptor.required_features = Features::empty();
            descriptor.required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        }
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(|error| {
            let info = adapter.get_info();
            Diagnostic::error(format!("cannot open {} through {:?}: {error}", info.name, info.backend))
                .hint("try another `--backend` or `--adapter`, or update the graphics driver")
        })?;
        Ok(Self::adopt(instance, adapter, device, queue))
    }

    /// What to ask of an adapter.
    pub fn descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        let required_features = adapter.features() & OPTIONAL_FEATURES;
        wgpu::DeviceDescriptor { required_features, required_limits: adapter.limits(), ..Default::default() }
    }

    /// For a device that was opened with [`Self::descriptor`].
    pub fn adopt(instance: wgpu::Instance, adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let (info, late_error) = (Arc::new(adapter.get_info()), Arc::new(Mutex::new(None)));
        let first_error = reports_late(&info).then(|| late_error.clone());
        // wgpu's own handler panics.
        device.on_uncaptured_error(Arc::new(move |error| {
            log::error!("{error}");
            first_error.iter().for_each(|first| _ = first.lock().get_or_insert_with(|| error.to_string()));
        }));
        let lost = Arc::new(AtomicBool::new(false));
        let flag = lost.clone();
        device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        let is_webgl = device.limits().max_storage_buffers_per_shader_stage == 0;
        Self { instance, adapter, device, queue, info, pipelines: Arc::default(), is_webgl, lost, late_error }
    }

    pub fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    /// Whether it has neither storage nor compute stages, as under WebGL2.
    pub fn is_webgl(&self) -> bool {
        self.is_webgl
    }

    /// Whether it runs through OpenGL, as WebGL2 does too.
    pub(super) fn is_gl(&self) -> bool {
        self.info.backend == wgpu::Backend::Gl
    }

    /// Whether it is like WebGL2's only because that was asked for.
    pub(super) fn previews_webgl(&self) -> bool {
        self.is_webgl && self.adapter.limits().max_storage_buffers_per_shader_stage > 0
    }

    /// Mesa's software rasteriser, known as lavapipe under Vulkan.
    pub(super) fn is_llvmpipe(&self) -> bool {
        self.info.name.contains("llvmpipe")
    }

    /// How many of the scenes' pipelines this device has compiled.
    pub fn compiles(&self) -> u64 {
        self.pipelines.compiles()
    }

    /// Such as `llvmpipe (LLVM 15.0.6, 256 bits), Vulkan`.
    pub fn describe(&self) -> String {
        format!("{}, {:?}", self.info.name, self.info.backend)
    }

    /// Runs the callbacks of what has been done, and never blocks. A failure shows in [`Self::is_lost`], here and in
    /// the waits.
    pub fn poll(&self) {
        self.poll_with(wgpu::PollType::Poll);
    }

    /// Blocks until everything submitted has run.
    pub fn wait(&self) {
        self.poll_with(wgpu::PollType::wait_indefinitely());
    }

    /// The same, but for not much longer than this.
    pub fn wait_at_most(&self, limit: Duration) {
        // wgpu's own wait with a timeout fails an assertion when another thread polls, and holds a lock meanwhile.
        let started = Instant::now();
        while !self.poll_with(wgpu::PollType::Poll) && started.elapsed() < limit {
            jobs::sleep(limit / 4);
        }
    }

    /// Returns whether nothing is left to run.
    fn poll_with(&self, how: wgpu::PollType) -> bool {
        // wgpu panics where it finds the device lost.
        jobs::catch_panic(|| self.device.poll(how).is_ok_and(|status| status.is_queue_empty())).unwrap_or(true)
    }

    /// None if the device was lost meanwhile. wgpu and egui panic in many places then, and that is not passed on.
    pub fn unless_lost<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let outcome = jobs::catch_panic(work).inspect_err(|_| self.wait());
        match outcome {
            Err(report) if !self.is_lost() => panic!("{report}"),
            outcome => outcome.ok(),
        }
    }

    pub(super) fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    /// For what the host writes and shaders only read.
    pub(super) fn uniform_buffer(&self, contents: &[u8]) -> wgpu::Buffer {
        let mut usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        usage.set(wgpu::BufferUsages::STORAGE, !self.is_webgl);
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    /// With binding numbers from 0.
    pub(super) fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: &Vec<_> = &(0..).zip(resources).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    /// The first error that came too late for [`Self::catch`].
    pub(super) fn take_late_error(&self) -> Option<String> {
        self.late_error.lock().take()
    }

    /// Runs `work`, and turns the first error that wgpu raises on this thread into a message.
    pub fn catch<T>(&self, work: impl FnOnce() -> T) -> Result<T, String> {
        if reports_late(&self.info) {
            return Ok(work());
        }
        let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let result = self.unless_lost(work);
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        match errors.first() {
            None => result.ok_or_else(|| "the graphics device was lost".into()),
            Some(wgpu::Error::OutOfMemory { .. }) => Err("the GPU is out of memory".into()),
            // The lines before these only name the call.
            Some(error) => Err(error.to_string().lines().skip(4).map(str::trim).collect::<Vec<_>>().join(": "))
                .map_err(|cause: String| if cause.is_empty() { error.to_string() } else { cause }),
        }
    }
}

/// A browser's WebGPU tells of an error only after the page has given way, so waiting for one would never end.
fn reports_late(info: &wgpu::AdapterInfo) -> bool {
    info.backend == wgpu::Backend::BrowserWebGpu
}

fn named_adapter(instance: &wgpu::Instance, wanted: &str) -> Result<wgpu::Adapter, Diagnostic> {
    let adapters = pollster::block_on(instance.enumerate_adapters(Backends::all()));
    let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    match names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())) {
        Some(index) => Ok(adapters[index].clone()),
        None if names.is_empty() => Err(no_adapter()),
        None => Err(Diagnostic::error(format!("no adapter's name contains `{wanted}`")).suggest(wanted, names)),
    }
}

fn no_adapter() -> Diagnostic {
    Diagnostic::error("no graphics adapter was found").hint(match std::env::consts::OS {
        "linux" => "install a Vulkan driver; on Debian or Ubuntu: sudo apt install mesa-vulkan-drivers libvulkan1",
        _ => "update the graphics driver, or try `--backend gl`",
    })
}
