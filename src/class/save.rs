//! Saving a file that the teacher has edited on the remote.

use crate::class::share::Bundle;
use crate::diagnostic::Diagnostic;
use crate::editing::Stored;
use crate::playground::Command;
use crate::protocol::SavedFile;
use crate::runtime::Runtime;
use crate::sources::{self, Reader};
use crate::state::stable_hash;

/// Only a text file that the remote was sent as it is: a name is looked up, and never becomes a path.
pub fn save(file: SavedFile, bundle: &Bundle, runtime: &mut Runtime) -> Result<(), Diagnostic> {
    let SavedFile { name, text, replaces } = file;
    let refusal = || Diagnostic::error("this file cannot be changed from the remote").in_file(name.as_ref());
    let path = bundle.editable.get(&name).ok_or_else(refusal)?;
    if sources::is_embedded(path) {
        runtime.apply(Command::Overlay(path.clone(), Some(text.into())))?;
        let problem = Diagnostic::error("the class sees this, but the built-in course cannot keep it");
        return Err(problem.hint("make a copy to edit with `sward new DIR`"));
    }
    let stored = Stored::read(&mut Reader::default(), path)?;
    // It has been saved from somewhere else too.
    if stable_hash(stored.text.as_bytes()) != replaces && *stored.text != text {
        sources::back_up(path)?;
    }
    sources::write_atomically(path, &stored.encode(&text))
}
