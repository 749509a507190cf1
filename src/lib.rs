//! Sward: a live-coding shader playground and class server.
//!
//! `docs/architecture.md` gives the modules in the order in which they build on each other.

pub mod analysis;
pub mod animation;
#[cfg(feature = "native")]
pub mod app;
pub mod assumption;
pub mod camera;
#[cfg(feature = "native")]
pub mod class;
#[cfg(feature = "native")]
pub mod cli;
pub mod course;
pub mod diagnostic;
pub mod editing;
pub mod export;
pub mod file_kind;
pub mod follow;
pub mod gpu;
pub mod host;
#[cfg(feature = "native")]
pub mod interrupt;
pub mod jobs;
#[cfg(feature = "native")]
pub mod lsp;
pub mod manifest;
pub mod midi;
pub mod names;
pub mod params;
pub mod player;
pub mod playground;
pub mod preset;
pub mod protocol;
pub mod ron_file;
pub mod runtime;
pub mod scene;
pub mod shader;
pub mod site;
pub mod sound;
pub mod sources;
pub mod state;
pub mod task;
pub mod timeline;
pub mod trace;
pub mod ui;
pub mod wall;
pub mod watch;
#[cfg(target_arch = "wasm32")]
mod web;
