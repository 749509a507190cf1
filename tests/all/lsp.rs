//! `sward lsp`, its link to running windows, and help in the files around a shader.

mod ahead;
mod editor;
mod protocol;
