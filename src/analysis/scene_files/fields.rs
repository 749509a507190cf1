//! A shader's fields. In GLSL they take a whole compile, and the shader stays the same while a file beside it is typed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::jobs::on_compiler_stack;
use crate::params::Fields;
use crate::shader::Shader;
use crate::sources::Reader;

/// Unsaved text and saved.
const KEPT: usize = 2;

/// A shader, all that was read for it, and its fields.
type Known = (PathBuf, Reader, Option<Arc<Fields>>);

/// The latest first.
static KNOWN: Mutex<Vec<Known>> = Mutex::new(Vec::new());

/// None if what it declares does not compile.
pub fn fields_of(reader: &mut Reader, shader: &Path) -> Option<Arc<Fields>> {
    if let Some((.., fields)) = KNOWN.lock().iter().find(|(path, read, _)| path == shader && reader.repeat(read)) {
        return fields.clone();
    }
    let mut read = reader.afresh();
    let reflect = || Fields::reflect(&Shader::load_outside_functions(&mut read, shader)?, &mut Vec::new());
    let fields = on_compiler_stack(reflect).ok().map(Arc::new);
    reader.repeat(&read);
    let mut known = KNOWN.lock();
    known.insert(0, (shader.to_owned(), read, fields.clone()));
    known.truncate(KEPT);
    fields
}
