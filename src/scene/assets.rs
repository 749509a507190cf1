//! Decoded files, carried from one build to the next so that a shader edit decodes nothing.

use std::any::Any;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::plan::Asset;
use crate::sources::Reader;

#[derive(Debug, Default)]
pub struct Assets(HashMap<PathBuf, Decoded>);

#[derive(Clone, Debug)]
struct Decoded {
    /// The file, and any that it refers to.
    inputs: Vec<(PathBuf, Arc<[u8]>)>,
    value: Arc<dyn Any + Send + Sync>,
}

impl Assets {
    pub fn load<T: Any + Send + Sync>(
        &mut self,
        previous: Option<&Self>,
        reader: &mut Reader,
        path: &Path,
        decode: impl FnOnce(&mut Reader, &[u8]) -> Result<T, String>,
    ) -> Result<Asset<T>, String> {
        let mut unchanged =
            |old: &&Decoded| old.inputs.iter().all(|(path, bytes)| reader.bytes(path).as_ref() == Ok(bytes));
        let kept = self.0.get(path).or(previous.and_then(|assets| assets.0.get(path)).filter(&mut unchanged)).cloned();
        if let Some((decoded, value)) = kept.and_then(|decoded| Some((decoded.clone(), decoded.value.downcast().ok()?)))
        {
            self.0.insert(path.to_owned(), decoded);
            return Ok(Asset(value));
        }
        // A reader of its own shows which other files the decoder asks for.
        let mut own = Reader::default();
        let bytes = reader.bytes(path).map_err(|problem| problem.message)?;
        let value = decode(&mut own, &bytes).map(Arc::new);
        let mut inputs = vec![(path.to_owned(), bytes)];
        for (other, _) in own.clone().seen() {
            _ = reader.bytes(other);
            inputs.extend(own.bytes(other).map(|bytes| (other.to_owned(), bytes)));
        }
        self.0.insert(path.to_owned(), Decoded { inputs, value: value.clone()? });
        value.map(Asset)
    }
}
