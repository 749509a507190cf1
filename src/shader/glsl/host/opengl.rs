//! What OpenGL gives a fragment shader, and what a vertex shader that covers the screen would.

use std::collections::HashSet;

use naga::Literal;

use super::pass::Size;
use super::{Host, resources, variables, variables_mut};
use crate::assumption::Assumption;
use crate::names::Name as Words;
use crate::shader::glsl::problem::Outcome;
use crate::shader::glsl::syntax;
use crate::shader::glsl::syntax::tree::{
    Expression, ExpressionKind, Qualifiers, Statement, TypeName, Variable, Variables,
};
use crate::shader::glsl::types::Type;

pub const COLOUR: &str = "gl_FragColor";

/// Declared for every shader. OpenGL's y runs up where WebGPU's runs down, but a cube's faces lie alike in both.
pub fn screen(size: Size, is_face: bool) -> String {
    let size = match size {
        Size::Screen => "uniform vec2 gl_ScreenSize; /// @auto(resolution)".into(),
        Size::Scaled(scale) => format!(
            "uniform vec2 sward_screen; /// @auto(resolution)\nvec2 gl_ScreenSize = {};",
            resources::scaled("sward_screen", scale)
        ),
        Size::Fixed([width, height]) => format!("const vec2 gl_ScreenSize = vec2({width}u, {height}u);"),
    };
    let y = if is_face { "sward_position.y" } else { "gl_ScreenSize.y - sward_position.y" };
    format!("{size}\nvec4 gl_FragCoord = vec4(sward_position.x, {y}, 0.5, 1.0);")
}

pub const HOST: Host = Host {
    declarations: &[
        (COLOUR, "vec4 gl_FragColor;"),
        ("gl_FragData", "vec4 gl_FragData[8];"),
        ("gl_FragDepth", "float gl_FragDepth;"),
        ("gl_FragDepthEXT", "float gl_FragDepthEXT;"),
        ("gl_FrontFacing", "const bool gl_FrontFacing = true;"),
        ("gl_PointCoord", "in vec2 gl_PointCoord;"),
        ("gl_TexCoord", "in vec4 gl_TexCoord[8];"),
        ("gl_Color", "in vec4 gl_Color;"),
        ("gl_DepthRange", "const struct { float near, far, diff; } gl_DepthRange = {0.0, 1.0, 1.0};"),
        ("gl_MaxDrawBuffers", "const int gl_MaxDrawBuffers = 8;"),
        ("gl_MaxTextureImageUnits", "const int gl_MaxTextureImageUnits = 16;"),
        ("gl_MaxFragmentUniformVectors", "const int gl_MaxFragmentUniformVectors = 4096;"),
        ("gl_MinProgramTexelOffset", "const int gl_MinProgramTexelOffset = -8;"),
        ("gl_MaxProgramTexelOffset", "const int gl_MaxProgramTexelOffset = 7;"),
    ],
    adapt: give_varyings,
    has_directive: |_| false,
};

/// The name of the variable in which `main` leaves the picture.
pub fn output<'a>(own: &'a [Statement], used: &HashSet<&str>) -> Option<&'a str> {
    let location = |output: &&Variables| match output.qualifiers.location.as_deref() {
        Some(Expression { kind: ExpressionKind::Literal(Literal::I32(location)), .. }) => *location,
        _ => 0,
    };
    let outputs = own.iter().filter_map(variables).filter(|declaration| declaration.qualifiers.has("out"));
    let declared = outputs.min_by_key(location).and_then(|output| output.each.first());
    declared.map(|output| &*output.name.text).or([COLOUR, "gl_FragData"].into_iter().find(|name| used.contains(name)))
}

fn give_varyings(items: &mut [Statement], assumptions: &mut Vec<Assumption>) -> Outcome<()> {
    for Variables { qualifiers, ty, each, .. } in items.iter_mut().filter_map(variables_mut) {
        if qualifiers.has("in") || qualifiers.has("varying") {
            for variable in each {
                let text = varying(qualifiers, ty, variable, assumptions);
                variable.initializer = text.map(|text| syntax::initializer(&text, variable.name.site)).transpose()?;
            }
        }
    }
    Ok(())
}

/// Its initializer, going by its name. What has none is zero.
fn varying(
    qualifiers: &Qualifiers,
    ty: &TypeName,
    variable: &Variable,
    assumptions: &mut Vec<Assumption>,
) -> Option<String> {
    let one = match &ty.members {
        // Arrays in arrays would make a text of any length.
        Some(_) if !ty.is_block || !variable.sizes.is_empty() => return None,
        Some(members) => {
            let each = members.iter().flat_map(|member| member.each.iter().map(|one| (&member.ty, one)));
            let each = each.map(|(ty, one)| varying(qualifiers, ty, one, assumptions));
            format!("{{{}}}", each.collect::<Option<Vec<_>>>()?.join(", "))
        }
        None => {
            Type::named(&ty.name.text)?.shape().filter(|shape| !shape.is_matrix())?;
            let (value, english, korean) = by_name(&variable.name.text, qualifiers);
            assumptions.push(Assumption::new(&variable.name.text, english, korean));
            format!("{}({value})", ty.name.text)
        }
    };
    match [&variable.sizes[..], &ty.sizes[..]] {
        [[], []] => Some(one),
        [[Some(Expression { kind: ExpressionKind::Literal(Literal::I32(length @ 1..=32)), .. })], []] => {
            Some(format!("{{{}}}", vec![one; *length as usize].join(", ")))
        }
        _ => None,
    }
}

/// A vec4, and what that is in English and in Korean.
fn by_name(name: &str, qualifiers: &Qualifiers) -> (String, &'static str, &'static str) {
    let words = Words::new(name);
    let uv = "gl_FragCoord.xy / gl_ScreenSize";
    let across =
        (format!("vec4({uv}, 0, 1)"), "gets 0..1 from the bottom left", "왼쪽 아래에서 시작하는 0..1 좌표를 받습니다");
    match () {
        _ if words.ends_with_any(&["fragcoord"]) => {
            let y =
                if qualifiers.has("origin_upper_left") { "gl_ScreenSize.y - gl_FragCoord.y" } else { "gl_FragCoord.y" };
            let shift = if qualifiers.has("pixel_center_integer") { 0.5 } else { 0.0 };
            (
                format!("vec4(vec2(gl_FragCoord.x, {y}) - {shift}, gl_FragCoord.zw)"),
                "gets the pixel's place",
                "픽셀의 위치를 받습니다",
            )
        }
        _ if words.has_any(&["uv", "tex", "texcoord", "texture"]) => across,
        _ if words.has_any(&["col", "color", "colour"]) => {
            ("vec4(1)".into(), "gets white, as a colour", "색으로 보고 흰색을 줍니다")
        }
        _ if words.has_any(&["norm", "normal"]) => {
            ("vec4(0, 0, 1, 0)".into(), "gets (0, 0, 1), as a normal", "법선으로 보고 (0, 0, 1)을 줍니다")
        }
        _ if words.has_any(&["pos", "position"]) => (
            format!("vec4(2.0 * {uv} - 1.0, 0, 1)"),
            "gets clip space, as a position",
            "위치로 보고 클립 공간 좌표를 줍니다",
        ),
        _ => across,
    }
}
