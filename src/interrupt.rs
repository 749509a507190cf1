//! An orderly end on Ctrl+C or SIGTERM.

use std::time::Duration;

use crate::diagnostic::Diagnostic;

const INTERRUPTED: i32 = 130;

/// Calls `stop` on another thread. The process ends `grace` later at the latest, even if the GPU never answers.
pub fn on_interrupt(grace: Duration, stop: impl Fn() + Send + 'static) -> Result<(), Diagnostic> {
    let handler = move || {
        stop();
        std::thread::sleep(grace);
        exit(INTERRUPTED);
    };
    ctrlc::set_handler(handler).map_err(|error| Diagnostic::error(error.to_string()))?;
    #[cfg(unix)]
    handle_sigterm_as_ctrl_c();
    Ok(())
}

/// Ends the process without running the C libraries' destructors. A job may still be inside the graphics driver,
/// which crashes when its globals are destroyed under it.
pub fn exit(code: i32) -> ! {
    _ = std::io::Write::flush(&mut std::io::stdout());
    // SAFETY: `_exit` touches no memory.
    #[cfg(unix)]
    unsafe {
        libc::_exit(code)
    }
    #[cfg(not(unix))]
    std::process::exit(code)
}

/// `ctrlc`'s own feature for this also takes SIGHUP, which would undo `nohup`.
#[cfg(unix)]
fn handle_sigterm_as_ctrl_c() {
    // SAFETY: all zeroes is a valid `sigaction`, and `ctrlc`'s handler does not look at the signal's number.
    unsafe {
        let mut action = std::mem::zeroed();
        libc::sigaction(libc::SIGINT, std::ptr::null(), &mut action);
        libc::sigaction(libc::SIGTERM, &action, std::ptr::null_mut());
    }
}
