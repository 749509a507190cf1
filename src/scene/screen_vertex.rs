//! A vertex stage that covers the screen and feeds whatever a fragment stage takes.

use std::fmt::Write;

use super::substitutes::NORMAL_NAMES;
use crate::assumption::Assumption;
use crate::names::{Name, plain_name};
use crate::params::Shape;
use crate::shader::{Shader, inputs};

const CLIP_SPACE_NAMES: [&str; 9] =
    ["coord", "ndc", "ndcpos", "ndcposition", "clip", "clippos", "clipposition", "clipspace", "fragposition"];

pub fn generate(shader: &Shader, fragment: &naga::EntryPoint, assumptions: &mut Vec<Assumption>) -> String {
    let (mut members, mut values, mut enables) = (String::new(), String::new(), "");
    for input in inputs(&shader.module, fragment) {
        let naga::Binding::Location { location, interpolation, sampling, .. } = input.binding else { continue };
        let Some(shape) = Shape::of(&shader.module.types[input.ty].inner) else { continue };
        let ty = shader.type_name(input.ty);
        let modes = [interpolation.map(|mode| format!("{mode:?}")), sampling.map(|mode| format!("{mode:?}"))];
        let modes = modes.into_iter().flatten().collect::<Vec<_>>().join(", ").to_lowercase();
        let (name, plain) = (Name::new(input.name), plain_name(input.name));
        let (place, english, korean) = if CLIP_SPACE_NAMES.contains(&plain.as_str()) {
            ("clip", "gets clip space, -1..1 with y up", "클립 공간 좌표(-1..1, 위쪽이 +y)를 받습니다")
        } else if name.ends_with_any(NORMAL_NAMES) && shape.rows > 2 {
            ("normal", "gets (x, y, -1) of clip space, as a normal", "법선으로 보고 클립 공간의 (x, y, -1)을 줍니다")
        } else {
            ("uv", "gets 0..1 from the top left", "왼쪽 위에서 시작하는 0..1 좌표를 받습니다")
        };
        assumptions.push(Assumption {
            is_obvious: plain == "uv" || plain == "ndc",
            ..Assumption::new(input.name, english, korean)
        });
        _ = write!(members, "@location({location}) @interpolate({modes}) at{location}: {ty},");
        _ = write!(values, ", {ty}({place}.{})", &"xyzw"[..shape.rows]);
        if shape.scalar.bytes() == 2 {
            enables = "enable f16;";
        }
    }
    format!(
        "{enables}
        struct Corner {{ @builtin(position) position: vec4f, {members} }}
        @vertex fn cover_screen(@builtin(vertex_index) index: u32) -> Corner {{
            let clip = vec4f(select(vec2f(-1.0), vec2f(3.0), vec2u(index) == vec2u(1, 2)), 0.0, 1.0);
            let uv = vec4f(0.5 + vec2f(0.5, -0.5) * clip.xy, 0.0, 1.0);
            let normal = vec4f(clip.xy, -1.0, 0.0);
            return Corner(clip{values});
        }}"
    )
}
