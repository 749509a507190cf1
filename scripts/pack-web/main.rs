//! `pack-web WASM DIR` binds the compiled app to JavaScript, and leaves `sward.js` and `sward.wasm.gz` in the folder.

mod order;

use std::num::NonZero;
use std::path::PathBuf;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let [wasm, out] = &std::env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: pack-web WASM DIR");
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).web(true)?.demangle(false);
    let mut bound = bindgen.generate_output()?;
    // Further rounds take as long again, and gain little.
    let (options, mut packed) =
        (zopfli::Options { iteration_count: NonZero::<u64>::MIN, ..Default::default() }, Vec::new());
    zopfli::compress(
        options,
        zopfli::Format::Gzip,
        &order::like_beside_like(&bound.wasm_mut().emit_wasm())?[..],
        &mut packed,
    )?;
    std::fs::create_dir_all(out)?;
    std::fs::write(out.join("sward.js"), bound.js())?;
    std::fs::write(out.join("sward.wasm.gz"), packed)?;
    Ok(())
}
