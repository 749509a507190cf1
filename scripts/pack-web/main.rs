//! `pack-web WASM DIR` binds the compiled app to JavaScript, and leaves `sward.js` and `sward.lzma` in the folder.

use std::io::Write;
use std::path::PathBuf;

use lzma_rust2::{LzmaOptions, LzmaWriter};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let [wasm, out] = &std::env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: pack-web WASM DIR");
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).web(true)?.remove_name_section(true);
    let mut bound = bindgen.generate_output()?;
    let app = bound.wasm_mut().emit_wasm();
    let mut packer = LzmaWriter::new_use_header(Vec::new(), &LzmaOptions::with_preset(7), Some(app.len() as u64))?;
    packer.write_all(&app)?;
    std::fs::create_dir_all(out)?;
    std::fs::write(out.join("sward.js"), bound.js())?;
    std::fs::write(out.join("sward.lzma"), packer.finish()?)?;
    Ok(())
}
