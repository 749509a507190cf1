//! glslViewer's buffers: the same file once more for each, with a macro that says which.

use naga::Span;

use super::pass::{Channel, Pass, Size, Source, Target};
use super::project::{MAX_PASSES, Project};
use crate::shader::glsl::problem::{Outcome, Problem};

/// How the macros and the textures begin, in the order in which they are drawn.
const KINDS: [(&str, &str); 2] = [("BUFFER_", "u_buffer"), ("DOUBLE_BUFFER_", "u_doubleBuffer")];
/// How the textures of its other passes begin.
const NOT_DRAWN: [&str; 3] = ["u_scene", "u_pyramid", "u_flood"];

/// Adds the passes that come before the picture's, and lets all read them.
pub fn add(project: &mut Project, picture: &mut Pass) -> Outcome<()> {
    let is_missing = |name: &str| NOT_DRAWN.iter().any(|start| name.starts_with(start));
    for name in super::sampler_uniforms(&picture.code.tokens).into_iter().filter(|name| is_missing(&name.text)) {
        let missing = format!("Sward does not draw glslViewer's `{}`", name.text);
        project.warn_of_substitute(name.written, &missing, "a test image", "`u_buffer0` and `u_doubleBuffer0` work");
    }
    let text = project.source.text.clone();
    let conditions = text.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
    let conditions = conditions.filter(|line| ["if", "elif"].iter().any(|word| line.trim_start().starts_with(word)));
    let words = conditions.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let mut buffers = Vec::new();
    for word in words {
        let number = |kind: usize| word.strip_prefix(KINDS[kind].0)?.parse::<u8>().ok();
        buffers.extend((0..KINDS.len()).find_map(|kind| Some((kind, number(kind)?))));
    }
    buffers.sort_unstable();
    buffers.dedup();
    // Another shader may have such macros for its own ends.
    buffers.retain(|&(kind, number)| text.contains(&format!("{}{number}", KINDS[kind].1)));
    if buffers.len() > MAX_PASSES {
        return Err(Problem::new(Span::UNDEFINED, format!("a shader is limited to {MAX_PASSES} buffers")));
    }
    let name = |&(kind, number): &(usize, u8)| format!("{}{number}", KINDS[kind].1);
    let channel = |name: String| Channel::new(&name, Source::Target(name.clone()));
    picture.channels.extend(buffers.iter().map(name).map(channel));
    for buffer in &buffers {
        let define = format!("{}{}", KINDS[buffer.0].0, buffer.1);
        let pass = Pass::new(&define.to_lowercase(), project.code(&[0], &[(&define, 1)])?);
        let target = Target { size: written_size(&text, &name(buffer)), ..Target::of_floats(&name(buffer)) };
        project.passes.push(Pass { channels: picture.channels.clone(), target: Some(target), ..pass });
    }
    Ok(())
}

/// From a comment after its declaration: `// 512x512`, or `// 0.5` of the screen.
fn written_size(text: &str, name: &str) -> Size {
    let size = |line: &str| {
        let (declaration, comment) = line.split_once("//")?;
        let is_its = declaration.trim_end().strip_suffix(';')?.split_whitespace().next_back()? == name;
        let word = comment.split_whitespace().next().filter(|_| is_its && declaration.contains("sampler2D"))?;
        match word.split_once('x') {
            Some((width, height)) => Some(Size::Fixed([width.parse().ok()?, height.parse().ok()?])),
            None => word.parse().ok().filter(|scale: &f32| scale.is_normal() && *scale > 0.0).map(Size::Scaled),
        }
    };
    text.lines().find_map(size).unwrap_or(Size::Screen)
}
