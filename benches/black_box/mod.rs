//! A real program on a private X server, watched from outside. Needs Xvfb.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt, ImageFormat, InputFocus, Window};
use x11rb::rust_connection::RustConnection;

pub const SCREEN: [u32; 2] = [1280, 720];
const POLL: Duration = Duration::from_millis(1);
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Subject {
    /// The binary to measure
    #[arg(long, value_name = "FILE", default_value = env!("CARGO_BIN_EXE_sward"))]
    pub sward: PathBuf,
    /// How many times each figure is measured
    #[arg(short = 'n', long, default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..))]
    pub repeats: u32,
    /// `cargo bench` passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// Part of the screen: left, top, width and height.
#[derive(Clone, Copy)]
pub struct Area(pub i16, pub i16, pub u16, pub u16);

/// Red, green and blue.
pub type Pixel = [u8; 3];

/// Is killed when dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Ends by itself, and removes its socket, once its last client has gone.
struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.wait();
    }
}

/// The fields are dropped in this order.
pub struct Running {
    pub program: Process,
    pub display: String,
    pub launched: Instant,
    connection: RustConnection,
    _server: Server,
    /// The program's state and output.
    folder: TempDir,
}

impl Running {
    pub fn start(command: &mut Command) -> Result<Self> {
        let screen = format!("{}x{}x24", SCREEN[0], SCREEN[1]);
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-nocursor", "-terminate", "-screen", "0", &screen]);
        let mut server = xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().context("cannot start Xvfb")?;
        let number = server.stdout.take().and_then(|output| BufReader::new(output).lines().next());
        let display = format!(":{}", number.context("Xvfb did not start")??);
        let (connection, _) = RustConnection::connect(Some(&display)).inspect_err(|_| _ = server.kill())?;

        let folder = tempfile::tempdir()?;
        let log = File::create(folder.path().join("log"))?;
        command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").env("WINIT_X11_SCALE_FACTOR", "1");
        command.env("SWARD_STATE_DIR", folder.path()).stdout(log.try_clone()?).stderr(log);
        let launched = Instant::now();
        let program = Process(command.spawn().with_context(|| cannot_run(command.get_program().as_ref()))?);
        Ok(Self { program, display, launched, connection, _server: Server(server), folder })
    }

    pub fn state_folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn pixels(&self, Area(left, top, width, height): Area) -> Result<Vec<Pixel>> {
        let request = self.connection.get_image(ImageFormat::Z_PIXMAP, self.root(), left, top, width, height, !0)?;
        Ok(request.reply()?.data.as_chunks().0.iter().map(|&[blue, green, red, _]| [red, green, blue]).collect())
    }

    /// Polls an area, and returns the moment when it first looks as wanted.
    pub fn wait_for(&mut self, what: &str, area: Area, mut is_wanted: impl FnMut(&[Pixel]) -> bool) -> Result<Instant> {
        let started = Instant::now();
        while !is_wanted(&self.pixels(area)?) {
            if started.elapsed() > PATIENCE || self.program.0.try_wait()?.is_some() {
                bail!("{what} did not show\n{}", std::fs::read_to_string(self.folder.path().join("log"))?);
            }
            std::thread::sleep(POLL);
        }
        Ok(Instant::now())
    }

    /// Does a window manager's job: puts the program's window in the corner at this size, and gives it the keyboard.
    pub fn arrange(&self, [width, height]: [u32; 2]) -> Result<()> {
        let window = self.connection.translate_coordinates(self.root(), self.root(), 100, 100)?.reply()?.child;
        let place = ConfigureWindowAux::new().x(0).y(0).width(width).height(height);
        self.connection.configure_window(window, &place)?.check()?;
        Ok(self.connection.set_input_focus(InputFocus::PARENT, window, x11rb::CURRENT_TIME)?.check()?)
    }

    fn root(&self) -> Window {
        self.connection.setup().roots[0].root
    }
}

pub fn cannot_run(program: &Path) -> String {
    format!("cannot run {}", program.display())
}

/// Rests for a random time, so that what follows does not fall into step with the program's frames.
pub fn pause(least: Duration) {
    std::thread::sleep(least.mul_f64(1.0 + 0.5 * fastrand::f64()));
}

/// In milliseconds.
pub struct Spread {
    pub median: f64,
    pub worst: f64,
}

impl Spread {
    pub fn of(mut times: Vec<Duration>) -> Self {
        times.sort();
        let at = |index: usize| times[index].as_secs_f64() * 1e3;
        let last = times.len() - 1;
        Self { median: at(last / 2).midpoint(at(times.len() / 2)), worst: at(last) }
    }
}

impl std::fmt::Display for Spread {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(&format!("{:.1} ({:.0})", self.median, self.worst))
    }
}
