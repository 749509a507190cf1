//! `sward lsp`, its link to running windows, and help in the files around a shader.

mod ahead;
mod editor;
mod neovim;
mod protocol;
mod requests;
mod scene_files;
