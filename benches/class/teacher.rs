//! The loop of `sward serve` on a thread, with a stopwatch on its frames.

use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sward::class::{Class, Headless, Links, Options};
use sward::course::SceneRef;
use sward::diagnostic::Diagnostic;
use sward::gpu::Gpu;
use sward::playground::Command;
use sward::runtime::Runtime;

#[derive(Default)]
pub struct Frames {
    /// From the start of the turn until the GPU has finished.
    pub milliseconds: Vec<f64>,
    pub encoded: u64,
}

#[derive(Default)]
struct Shared {
    timing: Option<Frames>,
    is_over: bool,
}

pub struct Teacher {
    pub links: Links,
    pub agent: ureq::Agent,
    shared: Arc<Mutex<Shared>>,
    thread: Option<JoinHandle<Result<(), Diagnostic>>>,
}

impl Teacher {
    pub fn start(gpu: &Gpu, scene: SceneRef, size: [u32; 2]) -> anyhow::Result<Self> {
        let (gpu, shared, (announce, announced)) = (gpu.clone(), Arc::<Mutex<Shared>>::default(), mpsc::channel());
        let state = shared.clone();
        let thread = std::thread::spawn(move || {
            let mut playground = Runtime::new(gpu.clone(), scene, &Default::default(), Headless::waker());
            playground.apply(Command::Samples(if gpu.is_software() { 1 } else { 4 }))?;
            let class = Class::start(&Options { port: 0, ..Options::default() }, Headless::waker())?;
            _ = announce.send(class.links().clone());
            let (mut server, mut encoded) = (Headless::new(playground, class, size), 0);
            while !state.lock().is_over {
                let started = Instant::now();
                let mut drew = server.turn()?;
                while server.runtime.is_busy() && state.lock().timing.is_some() {
                    // On a machine that is behind, the next turn would go straight on to another frame.
                    if drew {
                        gpu.wait();
                        break;
                    }
                    gpu.wait_at_most(sward::player::POLL_INTERVAL);
                    drew = server.turn()?;
                }
                let before = std::mem::replace(&mut encoded, server.class.frames_encoded());
                if let Some(frames) = &mut state.lock().timing {
                    frames.milliseconds.extend(drew.then(|| started.elapsed().as_secs_f64() * 1e3));
                    frames.encoded += encoded - before;
                }
                server.rest();
            }
            Ok(())
        });
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        let teacher = Self { links: announced.recv()?, agent, shared, thread: Some(thread) };
        // This returns once the scene has built.
        teacher.put("clock", serde_json::json!({"playing": true}));
        Ok(teacher)
    }

    pub fn put(&self, what: &str, body: serde_json::Value) {
        let request = self.agent.put(format!("{}/api/{what}", self.links.url));
        let answer = request.header("Authorization", format!("Bearer {}", self.links.token)).send_json(body);
        answer.unwrap().body_mut().read_to_vec().unwrap();
    }

    pub fn time_frames(&self, duration: Duration) -> Frames {
        self.shared.lock().timing = Some(Frames::default());
        std::thread::sleep(duration);
        self.shared.lock().timing.take().unwrap_or_default()
    }
}

impl Drop for Teacher {
    fn drop(&mut self) {
        self.shared.lock().is_over = true;
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            thread.join().unwrap().unwrap();
        }
    }
}
