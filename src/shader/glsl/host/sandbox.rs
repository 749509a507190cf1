//! GLSL Sandbox, whose one texture is the last frame.

use super::pass::{Channel, Filter, Pass, Size, Source, Target};
use crate::names::plain_name;

const NAMES: [&str; 4] = ["backbuffer", "ubackbuffer", "backsurface", "bb"];

/// Gives a pass that declares such a texture its own last picture.
pub fn feed_back(pass: &mut Pass) {
    let is_wanted = |name: &str| NAMES.contains(&plain_name(name).as_str());
    let Some(name) = super::sampler_uniforms(&pass.code.tokens).into_iter().find(|name| is_wanted(&name.text)) else {
        return;
    };
    let target = Target { name: name.text.to_string(), format: "rgba8unorm", size: Size::Screen };
    let channel = Channel::new(&name.text, Source::Target(target.name.clone()));
    pass.channels.push(Channel { filter: Filter::Nearest, ..channel });
    pass.target = Some(target);
}
