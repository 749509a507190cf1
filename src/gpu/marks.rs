//! How the loop guard reports where no stage can write storage.
//!
//! Before a draw, its [checks](crate::shader::rewrite::budget) draw marks on a sheet, and those are gathered into one
//! texel, the *verdict*. That stands in for the clock: once it is set, no invocation gets fuel. An occlusion query would
//! not do, as wgpu asks WebGL2 for its result before there can be one.

use std::ops::Range;

use parking_lot::Mutex;
use wgpu::{TextureFormat, TextureUsages};

use super::cover::begin;
use super::raster_state::mark_target;
use super::view::create_target;
use super::{Gpu, Pace};
use crate::manifest::When;
use crate::params::{Inputs, Values};
use crate::shader::rewrite::budget;

pub const SHEET_FORMAT: TextureFormat = TextureFormat::R8Unorm;
const VERDICT_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// As in marks.wgsl.
const SQUARE: u32 = 16;
/// Checking every pixel doubles a pass's cost, so a moving picture is checked in so many bands, one in each frame.
const BANDS: u32 = 16;

pub(super) struct Marks {
    gpu: Gpu,
    pub verdict: wgpu::TextureView,
    /// One of each size, until the picture's changes.
    sheets: Mutex<Vec<Sheet>>,
    /// The last frame's values, size and time.
    last: Option<(Values, [u32; 2], f64)>,
    frames: u32,
    is_moving: bool,
}

#[derive(Clone)]
struct Sheet {
    size: [u32; 2],
    view: wgpu::TextureView,
    bind_group: wgpu::BindGroup,
}

impl Marks {
    pub fn new(gpu: &Gpu) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        let verdict = create_target(&gpu.device, [1, 1], VERDICT_FORMAT, 1, usage);
        Self { gpu: gpu.clone(), verdict, sheets: Mutex::default(), last: None, frames: 0, is_moving: false }
    }

    /// Before each frame.
    pub fn follow_inputs(&mut self, inputs: &Inputs, pace: Pace) {
        let last = self.last.replace((inputs.values.clone(), inputs.size, inputs.time));
        let last = last.filter(|(values, size, _)| values == inputs.values && *size == inputs.size);
        if last.is_none() {
            self.sheets.get_mut().clear();
        }
        self.is_moving = pace != Pace::Exact && last.is_some_and(|(.., time)| time != inputs.time);
        self.frames = self.frames.wrapping_add(1);
    }

    pub fn clear(&self) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        drop(begin(&mut encoder, &self.verdict, Some([0.0; 4])));
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// The rows to check in this frame, of a pass with a target of this height.
    pub fn rows(&self, when: When, height: u32) -> Range<u32> {
        if !self.is_moving || when != When::Frame {
            return 0..height;
        }
        let band = self.frames % BANDS;
        height * band / BANDS..height * (band + 1) / BANDS
    }

    /// `draw` leaves its marks in these rows of a sheet of this size.
    pub fn check(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipeline: usize,
        (size, rows): ([u32; 2], &Range<u32>),
        draw: impl FnOnce(&mut wgpu::RenderPass),
    ) {
        let sheet = self.sheet(size);
        draw(&mut begin(encoder, &sheet.view, Some([0.0; 4])));
        let mut pass = begin(encoder, &self.verdict, None);
        pass.set_pipeline(self.gatherer());
        pass.set_bind_group(0, &sheet.bind_group, &[]);
        let (columns, pipeline) = (size[0].div_ceil(SQUARE), pipeline as u32);
        pass.draw(rows.start / SQUARE * columns..rows.end.div_ceil(SQUARE) * columns, pipeline..pipeline + 1);
    }

    /// Copies the four bytes that [`Self::read`] takes.
    pub fn copy_verdict(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) {
        let (verdict, to) = (self.verdict.texture(), wgpu::TexelCopyBufferInfo { buffer, layout: Default::default() });
        encoder.copy_texture_to_buffer(verdict.as_image_copy(), to, verdict.size());
    }

    /// The pipeline and the loop that ran away.
    pub fn read(&mut self, verdict: &[u8]) -> Option<(usize, usize)> {
        let culprit = budget::read_mark(verdict[0])?;
        // The next frame is checked whole, or another band would pass for a recovery.
        self.last = None;
        Some((verdict[1].into(), culprit))
    }

    fn sheet(&self, size: [u32; 2]) -> Sheet {
        let mut sheets = self.sheets.lock();
        if let Some(sheet) = sheets.iter().find(|sheet| sheet.size == size) {
            return sheet.clone();
        }
        let view = create_target(&self.gpu.device, size, SHEET_FORMAT, 1, TextureUsages::TEXTURE_BINDING);
        let bind_group =
            self.gpu.bind(&self.gatherer().get_bind_group_layout(0), [wgpu::BindingResource::TextureView(&view)]);
        let sheet = Sheet { size, view, bind_group };
        sheets.push(sheet.clone());
        sheet
    }

    fn gatherer(&self) -> &wgpu::RenderPipeline {
        self.gpu.pipelines.gatherer.get_or_init(|| {
            let module = self.gpu.device.create_shader_module(wgpu::include_wgsl!("marks.wgsl"));
            let points = wgpu::PrimitiveTopology::PointList;
            super::cover::pipeline_of(&self.gpu.device, (&module, None), None, mark_target(VERDICT_FORMAT), points)
        })
    }
}
