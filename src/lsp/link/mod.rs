//! The link from `sward lsp` to every running window and `sward serve` of the same user.
//!
//! A window listens on loopback, and leaves its [`Address`] in a file that only this user can read. Each side proves
//! that it knows the file before any text is sent, since another user's program may have the port of a window that has
//! crashed. After that, each line is one JSON value.

mod editors;
mod windows;

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

pub use self::editors::Editors;
pub use self::windows::Windows;
use crate::runtime::Typed;

/// In the state folder.
const FOLDER: &str = "links";

type Secret = [u8; 16];

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Address {
    port: u16,
    /// What the editor sends first, and what the window answers.
    editor: Secret,
    window: Secret,
}

#[derive(Serialize, Deserialize)]
enum ToWindow {
    /// All that this editor has not saved.
    Typed(Vec<Typed>),
    /// Is answered with an `Option<LiveValue>`: none unless the scene has the file that declares the field.
    Value { file: PathBuf, field: String },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct LiveValue {
    pub scene: String,
    pub text: String,
}

fn send(mut stream: &TcpStream, value: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    stream.write_all(&line)
}

fn expect(mut stream: &TcpStream, secret: &Secret) -> io::Result<()> {
    let mut given = Secret::default();
    stream.read_exact(&mut given)?;
    if given.ct_eq(secret).into() { Ok(()) } else { Err(io::ErrorKind::PermissionDenied.into()) }
}

/// Whether a file is this user's alone.
#[cfg(unix)]
fn is_private(file: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    // SAFETY: `geteuid` touches no memory.
    let user = unsafe { libc::geteuid() };
    file.symlink_metadata().is_ok_and(|found| found.is_file() && found.uid() == user && found.mode() & 0o077 == 0)
}

/// On Windows a file has the permissions of its folder, and the state folder lies in the user's profile.
#[cfg(not(unix))]
fn is_private(file: &Path) -> bool {
    file.is_file()
}
