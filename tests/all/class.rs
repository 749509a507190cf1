//! The class: the real server on loopback, with scripts, raw clients, Chromium and `sward join` as its users.

mod api;
mod app;
pub mod chromium;
mod copies;
mod following;
mod guards;
mod hand_ins;
mod https;
mod join;
#[cfg(target_os = "linux")]
mod lan;
mod notes;
mod page;
mod panel;
mod resume;
pub mod served;
mod stream;
mod wall;
mod wall_panels;
