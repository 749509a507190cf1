//! Another program, fed through its standard input.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::host::{Ended, Process};

pub struct Running {
    child: Child,
    /// What it prints. A pipe that nobody reads would fill up and stop it.
    log: File,
}

impl Running {
    pub fn start(program: &str, arguments: &[OsString]) -> io::Result<Self> {
        // Only a missing program may be `NotFound`.
        let log = tempfile::tempfile().map_err(io::Error::other)?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(log.try_clone()?).stderr(log.try_clone()?);
        #[cfg(windows)]
        {
            // After a double click Sward has no console, and the program would open one.
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        Ok(Self { child: command.spawn()?, log })
    }
}

impl Write for Running {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Process for Running {
    fn finish(&mut self) -> io::Result<Ended> {
        let (status, mut printed) = (self.child.wait()?, Vec::new());
        self.log.rewind()?;
        self.log.read_to_end(&mut printed)?;
        let failure = (!status.success()).then(|| status.to_string());
        Ok(Ended { failure, printed: String::from_utf8_lossy(&printed).into_owned() })
    }

    fn finish_within(&mut self, patience: Duration) -> io::Result<Ended> {
        drop(self.child.stdin.take());
        let started = Instant::now();
        while self.child.try_wait()?.is_none() {
            if started.elapsed() > patience {
                return Err(io::Error::new(io::ErrorKind::TimedOut, format!("it took over {} s", patience.as_secs())));
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        self.finish()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
