//! The teacher's wall as a follower knows it: what a student tells it, and what the remote is told of it.

mod client;
pub mod thumbnail;
mod unconfirmed;

use std::collections::HashMap;
use std::sync::Arc;

use egui::ColorImage;

pub use self::client::Client;
use crate::protocol::wall::{HandIn, Overview};

/// All that the wall's panel shows.
#[derive(Clone, Default)]
pub struct View {
    pub overview: Overview,
    /// The oldest first.
    pub hand_ins: Arc<Vec<HandIn>>,
    /// By tile.
    pub thumbnails: HashMap<u64, Arc<ColorImage>>,
}
