//! Following a class from this computer: a socket and a thread for a [`Mirror`].

mod displaced;
mod socket;

use std::path::Path;
use std::time::Duration;

use tungstenite::Message;

use self::displaced::Displaced;
use self::socket::{Address, Socket};
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::follow::{Folder, Follower, Mirror};
use crate::protocol::Role;

const RETRY: Duration = Duration::from_secs(1);

/// Returns once the teacher's scene is in the folder, with where it is.
pub fn join(link: &str, folder: &Path) -> Result<(Follower, SceneRef), Diagnostic> {
    let address = Address::parse(link)?;
    let mut socket = Ok(address.connect()?);
    let root = std::fs::create_dir_all(folder)
        .and_then(|()| dunce::canonicalize(folder))
        .map_err(|error| Diagnostic::error(format!("cannot make this folder: {error}")).in_file(folder))?;
    let (follower, mut mirror) = Follower::new(Folder::open(&root, Displaced::new(&root)), Role::Student);
    std::thread::spawn(move || {
        while let Err(problem) = socket.and_then(|socket| listen(socket, &mut mirror)) {
            mirror.lose(problem);
            std::thread::sleep(RETRY);
            if !mirror.has_follower() {
                return;
            }
            socket = address.connect();
        }
    });
    loop {
        if let Some(scene) = follower.first_scene() {
            return Ok((follower, scene));
        }
        follower.status().problem.map_or(Ok(()), Err)?;
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Until the follower has gone.
fn listen(mut socket: Socket, mirror: &mut Mirror) -> Result<(), Diagnostic> {
    while mirror.has_follower() {
        match socket.read()? {
            Some(Message::Text(text)) => mirror.hear_text(&text)?,
            Some(Message::Binary(bytes)) => mirror.hear_bytes(&bytes)?,
            _ => {}
        }
        mirror.advance()?.into_iter().try_for_each(|request| socket.send(request))?;
    }
    Ok(())
}
