//! Where a glTF file keeps its bytes: in its binary part, in data URIs, or in files beside it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;

use super::gltf_json::{BufferView, Document, item};
use crate::sources::{self, Reader};

#[derive(Debug, Default)]
pub struct Storage {
    path: PathBuf,
    buffers: Vec<Arc<[u8]>>,
    views: Vec<BufferView>,
}

/// What a URI stands for.
pub enum Source {
    Data(Vec<u8>),
    File(PathBuf),
}

impl Storage {
    /// Takes the document's buffer views.
    pub fn load(reader: &mut Reader, path: &Path, document: &mut Document, binary: &[u8]) -> Result<Self, String> {
        let views = std::mem::take(&mut document.buffer_views);
        let (mut storage, binary) = (Self { path: path.to_owned(), buffers: Vec::new(), views }, Arc::from(binary));
        for uri in document.buffers.iter().map(|buffer| buffer.uri.as_deref()) {
            storage.buffers.push(match uri.map(|uri| storage.source(uri)).transpose()? {
                None => Arc::clone(&binary),
                Some(Source::Data(bytes)) => bytes.into(),
                Some(Source::File(path)) => reader.bytes(&path).map_err(|problem| {
                    format!("`{}`: {}", path.file_name().unwrap_or_default().display(), problem.message)
                })?,
            });
        }
        Ok(storage)
    }

    pub fn source(&self, uri: &str) -> Result<Source, String> {
        if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
            return base64::prelude::BASE64_STANDARD.decode(data).map(Source::Data).map_err(|error| error.to_string());
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        Ok(Source::File(sources::relative_to(&self.path, &name)))
    }

    /// A buffer view's bytes, and its stride, which is 0 if its elements lie side by side.
    pub fn view(&self, index: usize) -> Result<(&[u8], usize), String> {
        let view = item("bufferViews", &self.views, index)?;
        let buffer = item("buffers", &self.buffers, view.buffer)?;
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
        let bytes = bytes.ok_or_else(|| format!("buffers[{}] ends before bufferViews[{index}] does", view.buffer))?;
        Ok((bytes, view.byte_stride))
    }
}
