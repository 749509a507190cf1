//! The directives of VS Code's Shader Toy extension.

mod channels;
mod keyboard;
mod uniforms;

use std::f32::consts::PI;

use super::Host;
use super::pass::Pass;
use super::project::Project;
use crate::camera::Camera;
use crate::shader::glsl::preprocess::Code;
use crate::shader::glsl::problem::Outcome;

pub use self::channels::Shaders;

const DIRECTIVES: [&str; 5] = ["iUniform", "iKeyboard", "iFirstPersonControls", "iVertex", "StrictCompatibility"];

/// From the camera's space to the world's, both right-handed.
const VIEW_MATRIX: &str = "uniform mat4 sward_camera; /// @auto(inverse_view)
    const mat4 sward_mirror = mat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1);
    const mat4 iViewMatrix = sward_mirror * sward_camera * sward_mirror;";

pub const HOST: Host = Host {
    declarations: &[
        (
            "iMouseButton",
            "uniform float sward_button; /// @auto(mouse_down)
            const vec4 iMouseButton = vec4(sward_button, 0, 0, 0);",
        ),
        ("iViewMatrix", "const mat4 iViewMatrix = mat4(1);"),
    ],
    adapt: |_, _| Ok(()),
    has_directive: |name| name.starts_with("iChannel") || DIRECTIVES.contains(&name),
};

/// A pass with what its directives give it, but for its channels.
pub fn pass(project: &mut Project, entry: &str, code: Code) -> Outcome<Pass> {
    let mut pass = Pass::new(entry, code);
    let mut declared = Vec::new();
    for line in pass.code.directives.clone() {
        match &*line[0].text {
            "iUniform" => declared.extend(uniforms::declaration(&line)?),
            "iKeyboard" => keyboard::declare(project, &mut pass),
            "iFirstPersonControls" => {
                pass.declarations.push(("iViewMatrix".into(), VIEW_MATRIX.into()));
                // There the matrix is the identity.
                let at_origin =
                    Camera { yaw: PI, pitch: 0.0, distance: 1.0, target: [0.0, 0.0, 1.0], ..Camera::default() };
                project.manifest.camera = Some(at_origin.into());
            }
            "iVertex" => return Err(line[0].problem("Sward runs no vertex shader in GLSL")),
            _ => {}
        }
    }
    pass.code.tokens.splice(..0, declared);
    Ok(pass)
}
