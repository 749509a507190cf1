//! Feeding that depends on the whole shader, and so suits only one that was written for another host.

use crate::assumption::Assumption;
use crate::names::plain_name;
use crate::params::{Feed, Field, Fields};
use crate::scene::Plan;
use crate::shader::{Shader, inputs};

/// In GLSL, `iMouse` is Shadertoy's, whoever gives the passes.
pub fn feed_shadertoy_mouse(shader: &Shader, fields: &mut Fields) {
    let is_there = shader.conventions.pointer_y_is_up && fields.knows("iMouse");
    let mouse = is_there.then(|| fields.find("iMouse").ok()).flatten().map(|node| node.fields.start);
    let is_guessed =
        |&index: &usize| fields.all[index].feed == Some(Feed::Mouse) && fields.all[index].hints.auto.is_none();
    if let Some(index) = mouse.filter(is_guessed) {
        feed(fields, index, Feed::MouseShadertoy, ["as Shadertoy does", "Shadertoy가 하듯이"]);
    }
}

pub fn feed_by_convention(shader: &Shader, plan: &Plan, fields: &mut Fields) {
    let unhinted = |fields: &Fields, name: &str| -> Vec<usize> {
        let is_named = |path: &str| !path.contains('[') && plain_name(path.rsplit('.').next().unwrap_or(path)) == name;
        let is_wanted =
            |field: &Field| *field.hints == Default::default() && !field.is_override() && is_named(&field.path);
        (0..fields.all.len()).filter(|&index| is_wanted(&fields.all[index])).collect()
    };

    // Either alone could be the size of anything.
    let side = |name| unhinted(fields, name).into_iter().find(|&index| fields.is_among_app_values(index));
    let owner = |index: usize| fields.all[index].path.rsplit_once('.').map(|(owner, _)| owner);
    if let (Some(width), Some(height)) = (side("width"), side("height"))
        && owner(width) == owner(height)
        && !fields.all.iter().any(|field| matches!(field.feed, Some(Feed::Resolution | Feed::ScreenWidth)))
    {
        let reason = ["since `width` and `height` stand together", "`width`와 `height`가 함께 있어"];
        feed(fields, width, Feed::ScreenWidth, reason);
        feed(fields, height, Feed::ScreenHeight, reason);
    }

    // GLSL hosts count from the bottom left: in pixels, but for GLSL Sandbox's bare `mouse`.
    if shader.conventions.pointer_y_is_up {
        let in_sandbox = unhinted(fields, "mouse");
        for index in 0..fields.all.len() {
            if fields.all[index].feed == Some(Feed::Mouse) && fields.all[index].hints.auto.is_none() {
                let kind = if in_sandbox.contains(&index) { Feed::MouseGlUv } else { Feed::MouseGl };
                feed(fields, index, kind, ["as GLSL hosts do", "GLSL 호스트가 하듯이"]);
            }
        }
    }

    // wgsl-playground gives `coord` in clip space, and the mouse likewise.
    let screens =
        plan.passes.iter().filter(|pass| pass.raster().is_some_and(|raster| raster.generated_vertex.is_some()));
    let mut taken = (screens.flat_map(|pass| &pass.entry_points))
        .flat_map(|&entry| inputs(&shader.module, &shader.module.entry_points[entry]));
    if let Some(mouse) = unhinted(fields, "mouse").into_iter().find(|&mouse| fields.all[mouse].feed.is_some())
        && taken.any(|input| input.name == "coord" && input.location().is_some())
    {
        feed(
            fields,
            mouse,
            Feed::MouseClip,
            ["since the fragment stage takes `coord`", "프래그먼트 단계가 `coord`를 받으므로"],
        );
    }
}

fn feed(fields: &mut Fields, index: usize, feed: Feed, [english, korean]: [&str; 2]) {
    let name = feed.name();
    let (english, korean) = (format!("fed `{name}`, {english}"), format!("{korean} `{name}` 값을 넣습니다"));
    fields.feed_on(Assumption::new(&fields.all[index].path, english, korean), index, feed);
}
