//! A copy of a course to edit.

use std::path::Path;

use super::Course;
use crate::diagnostic::Diagnostic;
use crate::host::host;
use crate::sources::{self, Reader};

/// A first scene, for a new course or a new lone file.
pub const STARTER: &str = include_str!("starter.wgsl");

impl Course {
    /// Copies the course into a new or empty folder, and adds a scene called `starter`. A failure leaves it empty.
    pub fn copy_to(&self, folder: &Path) -> Result<Self, Diagnostic> {
        let reader = &mut Reader::default();
        if reader.list(folder).iter().any(|name| !name.starts_with('.')) {
            return Err(Diagnostic::error("this folder is not empty").in_file(folder).hint("name a new folder"));
        }
        let tops = ["shaders", "presets"];
        let new_folders: Vec<_> = tops.iter().map(|top| folder.join(top)).filter(|top| !sources::exists(top)).collect();
        sources::write_atomically(&folder.join("shaders/starter/main.wgsl"), STARTER.as_bytes())
            .and_then(|()| tops.iter().try_for_each(|top| copy_tree(reader, &self.root.join(top), &folder.join(top))))
            // Half a copy would pass for a course, and would stand in the way of a second try.
            .inspect_err(|_| new_folders.iter().for_each(|top| _ = host().remove_folder(top)))?;
        Self::at(folder).ok_or_else(|| Diagnostic::error("the copy cannot be read").in_file(folder))
    }
}

fn copy_tree(reader: &mut Reader, from: &Path, to: &Path) -> Result<(), Diagnostic> {
    for name in reader.list(from) {
        let (from, to) = (from.join(&name), to.join(&name));
        match reader.bytes(&from) {
            Ok(bytes) => sources::write_atomically(&to, &bytes)?,
            Err(_) if matches!(reader.content(&from), Some(sources::Content::Folder(_))) => {
                copy_tree(reader, &from, &to)?
            }
            Err(problem) => return Err(problem),
        }
    }
    Ok(())
}
