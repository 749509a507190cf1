//! What the class is shown of the teacher's playground: its state as JSON, and the files that the scene uses.

mod board;
mod bundle;
mod gatherer;
mod lesson;
mod listing;
mod moment;
mod publisher;

pub use self::board::{Board, State};
pub use self::bundle::Bundle;
pub use self::moment::Moment;
pub use self::publisher::Publisher;
