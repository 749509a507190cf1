//! A small module that holds the browser app packed, and unpacks it for `loader.js`.
//!
//! All that browsers unpack by themselves over plain http is gzip, which makes the download nearly a third larger.

use std::io::Read;
use std::sync::LazyLock;

use lzma_rust2::LzmaReader;

static APP: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let packed: &[u8] = include_bytes!(concat!(env!("SWARD_WEB_APP"), "/sward.lzma"));
    let mut app = Vec::new();
    let reader = LzmaReader::new_mem_limit(packed, u32::MAX, None);
    reader.and_then(|mut reader| reader.read_to_end(&mut app)).expect("pack-web wrote it");
    app
});

#[unsafe(no_mangle)]
pub extern "C" fn address() -> *const u8 {
    APP.as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn length() -> usize {
    APP.len()
}
