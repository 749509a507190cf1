//! The binary embeds the course, which cargo cannot see by itself, and the browser app if it has been built.

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=presets");
    // The folder that `scripts/build-web` prints.
    println!("cargo::rerun-if-env-changed=SWARD_WEB_APP");
    println!("cargo::rustc-check-cfg=cfg(has_web_app)");
    if std::env::var_os("SWARD_WEB_APP").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=has_web_app");
    }
}
