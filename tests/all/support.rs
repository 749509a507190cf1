//! A folder to work in, the real binary, and the library without a window.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use image::RgbImage;
use sward::course::SceneRef;
use sward::gpu::{BuildOptions, Gpu, GpuOptions, Pace, Program, Readback, Texels};
use sward::params::{Camera, Inputs, Values};
use sward::player::Player;
use sward::runtime::{Options, Runtime};

/// Far beyond what any test needs, so that only a hang reaches it.
const PATIENCE: Duration = Duration::from_secs(120);

pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless(&GpuOptions::default()).unwrap());
    &GPU
}

pub fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !done() {
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// A shader that fills the picture with one colour.
pub fn flat([r, g, b]: [u8; 3]) -> String {
    format!("@fragment fn paint() -> @location(0) vec4f {{ return vec4f(vec3f({r}.0, {g}.0, {b}.0) / 255.0, 1.0); }}\n")
}

/// A temporary folder.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        dunce::canonicalize(self.0.path()).unwrap().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary, to be run in this folder with its own state.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sward"));
        command.args(args).current_dir(self.path("")).env("SWARD_STATE_DIR", self.path(".state"));
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.command(args).output().unwrap()
    }

    /// Standard output of a command that must succeed.
    pub fn succeed(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Standard error of a command that must exit with 1.
    pub fn fail(&self, args: &[&str]) -> String {
        let output = self.run(args);
        let errors = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{args:?}: {errors}");
        errors
    }

    /// `sward render` with these arguments.
    pub fn render(&self, args: &[&str]) -> RgbImage {
        self.succeed(&[&["render", "--out", "out.png"], args].concat());
        image::open(self.path("out.png")).unwrap().into_rgb8()
    }

    /// A playground that keeps its state in this folder, and has yet to build.
    pub fn open(&self, scene: SceneRef) -> Runtime {
        let options = Options { state_folder: Some(self.path(".state")), ..Options::default() };
        Runtime::new(gpu().clone(), scene, &options, Arc::new(|| ()))
    }

    /// A playground whose first build has ended, well or not.
    pub fn playground(&self, shader: &str) -> Runtime {
        let mut playground = self.open(SceneRef::of_file(&self.path(shader)));
        drive(&mut playground, "it opens", |playground| !playground.is_opening() && playground.is_checked());
        playground
    }
}

/// Draws one picture to its end, if one is due. A frame that fails is drawn again with what the player falls back on.
pub fn draw(playground: &mut Runtime, room: [u32; 2]) {
    for _ in 0..3 {
        let frames = playground.frames();
        playground.render(room);
        finish_frame(playground, room);
        if playground.frames() != frames || !playground.needs_frame() {
            return;
        }
    }
}

pub fn finish_frame(playground: &mut Runtime, room: [u32; 2]) {
    let started = Instant::now();
    while playground.is_busy() {
        assert!(started.elapsed() < PATIENCE, "the frame never ends");
        playground.gpu().wait_at_most(Duration::from_millis(1));
        playground.render(room);
    }
}

/// Updates and draws, as a front end would, until something holds.
pub fn drive(playground: &mut Runtime, what: &str, mut done: impl FnMut(&Runtime) -> bool) {
    wait_until(what, || {
        playground.update();
        draw(playground, [16, 16]);
        done(playground)
    });
}

pub fn read_picture(gpu: &Gpu, picture: &wgpu::TextureView) -> RgbImage {
    Readback::texture(gpu, picture.texture()).wait().unwrap().into_image().unwrap().into_rgb8()
}

/// The bytes of a picture of 4 by 1 pixels, at time 0 and with the defaults.
pub fn row_of_four(gpu: &Gpu, program: &Arc<Program>) -> Result<Vec<u8>, sward::diagnostic::Diagnostic> {
    let mut player = Player::new(gpu.clone(), Pace::Exact);
    player.use_only(program.clone());
    player.draw(Inputs::still(&Values::new(), program.scene.plan.camera, 0.0, [4, 1]))?;
    Ok(Readback::texture(gpu, player.picture().unwrap().texture()).wait()?.bytes)
}

/// As `--camera` takes it.
pub fn camera(text: &str) -> Camera {
    let numbers: Vec<_> = text.split(',').map(|number| number.parse().unwrap()).collect();
    sward::params::PartialCamera::from_numbers(&numbers).unwrap().over(Camera::default())
}

/// The top left pixel of a playground's picture.
pub fn colour(playground: &Runtime) -> Option<[u8; 3]> {
    playground.picture().map(|picture| read_picture(playground.gpu(), picture)[(0, 0)].0)
}

/// One instance of a scene, drawn at whatever times a test chooses.
pub struct Rig {
    pub program: Arc<Program>,
    pub values: Values,
    pub size: [u32; 2],
    /// None is the scene's own.
    pub camera: Option<Camera>,
    pub player: Player,
}

impl Rig {
    pub fn new(shader: &Path) -> Self {
        Self::on(gpu(), shader)
    }

    pub fn on(gpu: &Gpu, shader: &Path) -> Self {
        Self {
            program: build(gpu, shader),
            values: Values::new(),
            size: [16, 16],
            camera: None,
            player: Player::new(gpu.clone(), Pace::Exact),
        }
    }

    /// Builds the files anew, and keeps the instance.
    pub fn reload(&mut self) {
        self.program = build(self.player.gpu(), &self.program.scene.shader.source.files[0].path);
    }

    /// Forgets all that was simulated.
    pub fn restart(&mut self) {
        self.player.close_scene();
    }

    pub fn set(&mut self, path: &str, numbers: &[f64]) {
        self.values.extend(self.program.scene.fields.assign(path, numbers).unwrap());
    }

    pub fn draw(&mut self, time: f64) -> RgbImage {
        let camera = self.camera.unwrap_or(self.program.scene.plan.camera);
        let inputs = Inputs::still(&self.values, camera, time, self.size);
        self.player.use_only(self.program.clone());
        self.player.draw(inputs).unwrap();
        read_picture(self.player.gpu(), self.player.picture().unwrap())
    }

    pub fn buffer<T: bytemuck::Pod>(&self, name: &str) -> Vec<T> {
        let buffer = self.player.instance().resource(name).unwrap().buffer().unwrap();
        let bytes = Readback::buffer(gpu(), buffer, 0..buffer.size()).wait().unwrap().bytes;
        bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
    }

    pub fn texture(&self, name: &str) -> Texels {
        Readback::texture(gpu(), self.player.instance().resource(name).unwrap().texture().unwrap().texture())
            .wait()
            .unwrap()
    }
}

fn build(gpu: &Gpu, shader: &Path) -> Arc<Program> {
    let scene = SceneRef::of_file(shader).load().unwrap_or_else(|problem| panic!("{problem}"));
    Program::build(gpu, Arc::new(scene), BuildOptions::default()).unwrap_or_else(|problem| panic!("{problem}"))
}
