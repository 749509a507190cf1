//! The directives of VS Code's Shader Toy extension.

mod channels;
mod keyboard;
mod uniforms;

use super::Host;
use super::pass::Pass;
use super::project::Project;
use crate::shader::glsl::preprocess::Code;
use crate::shader::glsl::problem::Outcome;

pub use self::channels::Shaders;

const DIRECTIVES: [&str; 5] = ["iUniform", "iKeyboard", "iFirstPersonControls", "iVertex", "StrictCompatibility"];

pub const HOST: Host = Host {
    declarations: &[
        (
            "iMouseButton",
            "uniform float sward_button; /// @auto(mouse_down)
            const vec4 iMouseButton = vec4(sward_button, 0, 0, 0);",
        ),
        // From the camera's space to the world's, both right-handed.
        (
            "iViewMatrix",
            "uniform mat4 sward_camera; /// @auto(inverse_view)
            const mat4 sward_mirror = mat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1);
            const mat4 iViewMatrix = sward_mirror * sward_camera * sward_mirror;",
        ),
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
            "iVertex" => return Err(line[0].problem("Sward runs no vertex shader in GLSL")),
            _ => {}
        }
    }
    pass.code.tokens.splice(..0, declared);
    Ok(pass)
}
