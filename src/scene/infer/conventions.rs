//! Feeding that depends on the whole shader, and so suits only one that was written for another host.

use crate::params::{Feed, Fields, plain_name};
use crate::scene::Plan;
use crate::shader::{Shader, inputs};

pub fn feed_by_convention(shader: &Shader, plan: &Plan, fields: &mut Fields) {
    let unhinted = |fields: &Fields, name: &str| {
        let mut plain = fields.all.iter().enumerate().filter(|(_, field)| *field.hints == Default::default());
        let is_named = |path: &str| !path.contains('[') && plain_name(path.rsplit('.').next().unwrap_or(path)) == name;
        plain.find(|(_, field)| !field.is_override() && is_named(&field.path)).map(|(index, _)| index)
    };

    // Either alone could be the size of anything.
    if let (Some(width), Some(height)) = (unhinted(fields, "width"), unhinted(fields, "height"))
        && !fields.all.iter().any(|field| matches!(field.feed, Some(Feed::Resolution | Feed::ScreenWidth)))
    {
        fields.feed(width, Feed::ScreenWidth);
        fields.feed(height, Feed::ScreenHeight);
    }

    // GLSL hosts count from the bottom left: in pixels, but for GLSL Sandbox's bare `mouse`.
    if shader.conventions.pointer_y_is_up {
        let in_sandbox = unhinted(fields, "mouse");
        for index in 0..fields.all.len() {
            if fields.all[index].feed == Some(Feed::Mouse) && fields.all[index].hints.auto.is_none() {
                fields.feed(index, if Some(index) == in_sandbox { Feed::MouseGlUv } else { Feed::MouseGl });
            }
        }
    }

    // wgsl-playground gives `coord` in clip space, and the mouse likewise.
    let screens =
        plan.passes.iter().filter(|pass| pass.raster().is_some_and(|raster| raster.generated_vertex.is_some()));
    let mut taken = (screens.flat_map(|pass| &pass.entry_points))
        .flat_map(|&entry| inputs(&shader.module, &shader.module.entry_points[entry]));
    if let Some(mouse) = unhinted(fields, "mouse")
        && taken.any(|input| input.name == "coord" && input.location().is_some())
    {
        fields.feed(mouse, Feed::MouseClip);
    }
}
