//! Decoded files, carried from one build to the next so that a shader edit decodes nothing.

use std::any::Any;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::plan::Asset;
use crate::sources::Reader;

/// By file, and by whether it is taken as sRGB.
#[derive(Debug, Default)]
pub struct Assets(HashMap<(PathBuf, bool), Decoded>);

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
        (path, is_srgb): (&Path, bool),
        decode: impl FnOnce(&mut Reader, &[u8]) -> Result<T, String>,
    ) -> Result<Asset<T>, String> {
        let key = (path.to_owned(), is_srgb);
        let mut unchanged =
            |old: &&Decoded| old.inputs.iter().all(|(path, bytes)| reader.bytes(path).as_ref() == Ok(bytes));
        let kept = self.0.get(&key).or(previous.and_then(|assets| assets.0.get(&key)).filter(&mut unchanged)).cloned();
        if let Some((decoded, value)) = kept.and_then(|decoded| Some((decoded.clone(), decoded.value.downcast().ok()?)))
        {
            self.0.insert(key, decoded);
            return Ok(Asset(value));
        }
        // A reader of its own shows which other files the decoder asks for.
        let mut own = reader.afresh();
        let bytes = reader.bytes(path).map_err(|problem| problem.message)?;
        let value = decode(&mut own, &bytes).map(Arc::new);
        let mut inputs = vec![(path.to_owned(), bytes)];
        for (other, _) in own.clone().seen() {
            _ = reader.bytes(other);
            inputs.extend(own.bytes(other).map(|bytes| (other.to_owned(), bytes)));
        }
        self.0.insert(key, Decoded { inputs, value: value.clone()? });
        value.map(Asset)
    }
}
