//! The only code that executes a plan.
//!
//! A [`Program`] holds pipelines and is shared. An [`Instance`] holds one run's resources and ticks. A [`View`] holds
//! the picture. A [`Frame`] takes all three from one picture to the next, a slice at a time.

mod bind_groups;
mod cache;
mod copier;
mod costs;
pub mod cover;
mod device;
mod difference;
mod draw;
mod encode;
mod fetch;
mod frame;
mod input_textures;
mod instance;
mod layout;
mod look;
mod marks;
mod mipmaps;
mod pipeline;
mod pixel;
mod preview;
mod program;
mod raster_state;
mod readback;
mod recipe;
mod resource;
mod samples;
mod shrink;
mod snapshots;
mod step;
mod stopwatch;
mod tap;
mod timer;
mod tracer;
mod uniforms;
mod view;
mod warm_up;
mod watchdog;
mod webgl;

pub use self::device::{Gpu, GpuOptions};
pub use self::difference::Difference;
pub use self::frame::{Effort, Frame, Pace, Parts};
pub use self::instance::Instance;
pub use self::look::{Channels, Crop, Look, Survey, round_up, texel_value};
pub use self::preview::{Preview, texel_scalar};
pub use self::program::{BuildOptions, Program};
pub use self::readback::{Readback, Texels};
pub use self::resource::Object;
pub use self::shrink::{Shrinker, size_of};
pub use self::tap::{Rehearsal, Side, Tap};
pub use self::timer::{PassStats, Timer};
pub use self::tracer::{Aim, Order, Traced, Tracer};
pub use self::view::{View, check_picture_size};
pub use self::webgl::needs_webgpu;
