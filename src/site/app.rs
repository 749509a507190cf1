//! The browser app, as a build of Sward carries it for a published site and for a class.

/// Its script, and its WebAssembly, which unpacks itself.
#[cfg(has_web_app)]
pub static APP: Option<[&[u8]; 2]> = Some([
    include_bytes!(concat!(env!("SWARD_WEB_APP"), "/sward.js")),
    include_bytes!(concat!(env!("SWARD_WEB_APP"), "/sward.wasm")),
]);
#[cfg(not(has_web_app))]
pub static APP: Option<[&[u8]; 2]> = None;

pub const WITHOUT_APP: &str = "this build of Sward lacks the browser app; for one that has it, take a release, or build \
    with `scripts/run` (docs/web.md)";
