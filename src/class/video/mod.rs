//! Pictures on their way to browsers: H.264 in fragmented MP4 while they move, and one sharp JPEG when they rest.

mod broadcaster;
mod channel;
mod h264;
mod mp4;
mod picture;
mod quality;
mod wakeup;

pub(super) use self::broadcaster::{Broadcaster, Frame};
pub(super) use self::channel::{Channel, Feeder};
pub(super) use self::picture::Picture;
pub(super) use self::quality::Quality;
pub(super) use self::wakeup::Wakeup;

/// Of the teacher's picture.
pub const FRAMES_PER_SECOND: f64 = 24.0;
/// How long a picture stays the same before it counts as resting.
pub(super) const REST: std::time::Duration = std::time::Duration::from_millis(250);
