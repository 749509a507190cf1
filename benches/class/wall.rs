//! The wall of 200: what it takes of the bandwidth, and of the frame in the teacher's window.

use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use sward::app::class_panel::Teaching;
use sward::class::{Class, Options};
use sward::course::SceneRef;
use sward::gpu::{Gpu, cover};
use sward::player::POLL_INTERVAL;
use sward::playground::Command;
use sward::runtime::Runtime;
use sward::ui::{Textures, Workbench, theme};

use crate::crowd::{self, Crowd};
use crate::teacher::Teacher;
use crate::{percentile, seconds};

const STUDENTS: usize = 200;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const FRAME: Duration = Duration::from_micros(16_667);

/// The dearest case: the wall is on the remote, so each thumbnail crosses the network twice, and all take the video.
pub fn bandwidth(teacher: &Teacher) {
    let students = Crowd::working(&teacher.links.student, STUDENTS, true);
    sleep(seconds(2.0));
    let unasked: usize = students.take().iter().map(|tally| tally.thumbnails).sum();
    let remote = Crowd::wall(&teacher.links.teacher);
    sleep(seconds(2.0));
    _ = (students.take(), remote.take());
    let started = Instant::now();
    sleep(seconds(10.0));
    let (students, remote, took) = (students.take(), remote.take(), started.elapsed().as_secs_f64());
    let sent: usize = students.iter().map(|tally| tally.sent_bytes).sum();
    let [wall, all] =
        [sent + remote[0].bytes, sent + remote[0].bytes + students.iter().map(|tally| tally.bytes).sum::<usize>()]
            .map(|bytes| bytes as f64 * 8e-6 / took);
    let (round, frames) = (took * STUDENTS as f64 / remote[0].thumbnails as f64, crowd::slowest(&students) / took);
    println!("  a wall of {STUDENTS} on the remote: {wall:.1} Mbit/s, each thumbnail new every {round:.1} s");
    println!("    with their video at {frames:.1} frames/s for the slowest: {all:.1} Mbit/s in all");
    println!("    asked for while no wall was open: {unasked}");
}

/// In turns, so that a drift of the machine falls on both alike.
pub fn frame_time(gpu: &Gpu, scene: SceneRef, size: [u32; 2]) -> anyhow::Result<()> {
    let mut window = Window::open(gpu, scene, size)?;
    let _students = Crowd::working(&window.link, STUDENTS, false);
    let mut times = [Vec::new(), Vec::new()];
    for side in [0, 1].repeat(3) {
        window.set_wall(side == 1);
        // Until every tile has its thumbnail.
        window.run_for(seconds(if side == 1 { 3.0 } else { 1.0 }));
        times[side].extend(window.run_for(seconds(2.5)));
    }
    let [closed, open] = times.map(|times| percentile(times, 0.5));
    let growth = (open / closed - 1.0) * 100.0;
    println!("  the window's median frame: {closed:.2} ms with its panes, {open:.2} ms with the wall ({growth:+.1}%)");
    Ok(())
}

/// The window's frame without a screen: the picture, and the interface laid out and painted anew each time.
struct Window {
    link: String,
    workbench: Workbench,
    runtime: Runtime,
    textures: Textures,
    ctx: egui::Context,
    target: wgpu::TextureView,
    started: Instant,
}

impl Window {
    fn open(gpu: &Gpu, scene: SceneRef, picture: [u32; 2]) -> anyhow::Result<Self> {
        let mut runtime = Runtime::new(gpu.clone(), scene, &Default::default(), Arc::new(|| ()));
        runtime.apply(Command::Samples(if gpu.is_software() { 1 } else { 4 }))?;
        runtime.apply(Command::Frame(sward::playground::Framing::Size(picture)))?;
        let class = Class::start(&Options { port: 0, ..Options::default() }, Arc::new(|| ()))?;
        let (link, mut teaching, ctx) = (class.links().student.clone(), Teaching::default(), egui::Context::default());
        teaching.class = Some(class);
        theme::install(&ctx);
        let (textures, target) = (Textures::new(gpu, FORMAT), cover::target(&gpu.device, [1280, 720], FORMAT));
        let workbench = Workbench::new(teaching);
        let mut window = Self { link, workbench, runtime, textures, ctx, target, started: Instant::now() };
        while window.runtime.is_opening() {
            window.run_for(seconds(0.1));
        }
        Ok(window)
    }

    fn set_wall(&mut self, is_open: bool) {
        let panel: &mut dyn std::any::Any = &mut *self.workbench.class;
        panel.downcast_mut::<Teaching>().unwrap().screens.set_wall_open(is_open);
    }

    /// Returns each frame's milliseconds.
    fn run_for(&mut self, duration: Duration) -> Vec<f64> {
        let (end, mut times) = (Instant::now() + duration, Vec::new());
        while Instant::now() < end {
            let started = Instant::now();
            self.frame();
            times.push(started.elapsed().as_secs_f64() * 1e3);
            sleep(FRAME.saturating_sub(started.elapsed()));
        }
        times
    }

    fn frame(&mut self) {
        let Self { workbench, runtime, textures, ctx, target, started, .. } = self;
        let (gpu, size_in_pixels) = (runtime.gpu().clone(), sward::gpu::size_of(target));
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size_in_pixels.map(|n| n as f32).into()));
        let input = egui::RawInput { screen_rect, time: Some(started.elapsed().as_secs_f64()), ..Default::default() };
        workbench.update(runtime);
        let mut output = ctx.run_ui(input, |ui| {
            workbench.show(ui, runtime, textures);
            if let Some(picture) = runtime.picture().filter(|_| workbench.area().is_positive()) {
                let texture = textures.id(picture, wgpu::FilterMode::Linear);
                egui::Image::new((texture, workbench.area().size())).paint_at(ui, workbench.area());
            }
        });
        let primitives = ctx.tessellate(output.shapes, 1.0);
        workbench.render(runtime, Duration::ZERO);
        while runtime.is_busy() {
            gpu.wait_at_most(POLL_INTERVAL);
            workbench.render(runtime, Duration::ZERO);
        }

        let (mut renderer, mut encoder) = (textures.renderer(), gpu.device.create_command_encoder(&Default::default()));
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| renderer.update_texture(&gpu.device, &gpu.queue, id, delta));
        }
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: 1.0 };
        let uploads = renderer.update_buffers(&gpu.device, &gpu.queue, &mut encoder, &primitives, &screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &primitives, &screen);
        gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        gpu.wait();
        output.textures_delta.free.drain().for_each(|id| renderer.free_texture(&id));
    }
}
