//! Where a glTF file keeps its bytes: in its binary part, in data URIs, or in files beside it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;

use super::gltf_json::{Accessor, BufferView, Document, item};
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

    /// The numbers of `count` elements of a buffer view.
    pub fn numbers(
        &self,
        index: usize,
        offset: usize,
        [count, width]: [usize; 2],
        component: Component,
    ) -> Result<impl Iterator<Item = f64>, String> {
        let (bytes, stride) = self.view(index)?;
        let size = width * component.bytes;
        let stride = if stride == 0 { size } else { stride };
        let elements = bytes.get(offset..).unwrap_or_default().windows(size).step_by(stride).take(count);
        if elements.len() < count {
            return Err(format!("bufferViews[{index}] holds {} of its {count} elements", elements.len()));
        }
        Ok(elements.flat_map(move |element| element.chunks(component.bytes).map(move |bytes| component.read(bytes))))
    }
}

/// How one number is stored.
#[derive(Clone, Copy)]
pub struct Component {
    bytes: usize,
    decode: fn(&[u8]) -> f64,
    /// What stands for 1, if it is normalised.
    unit: Option<f64>,
}

impl Component {
    pub fn new(code: u32, is_normalised: bool) -> Result<Self, String> {
        fn of<T: bytemuck::Pod + Into<f64>>(unit: Option<T>) -> Component {
            let decode = |bytes: &[u8]| bytemuck::pod_read_unaligned::<T>(bytes).into();
            Component { bytes: size_of::<T>(), decode, unit: unit.map(Into::into) }
        }
        Ok(match code {
            5120 => of(is_normalised.then_some(i8::MAX)),
            5121 => of(is_normalised.then_some(u8::MAX)),
            5122 => of(is_normalised.then_some(i16::MAX)),
            5123 => of(is_normalised.then_some(u16::MAX)),
            5125 => of::<u32>(None),
            Accessor::FLOAT => of::<f32>(None),
            _ => return Err(format!("{code} is not a component type")),
        })
    }

    fn read(self, bytes: &[u8]) -> f64 {
        let number = (self.decode)(bytes);
        self.unit.map_or(number, |unit| (number / unit).max(-1.0))
    }
}
