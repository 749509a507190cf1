//! The texture that a compute shader paints: its size, and how it gets to the screen.

use naga::valid::GlobalUse;
use naga::{BuiltIn, ImageClass, ScalarKind, TypeInner};

use super::stages::Stage;
use crate::diagnostic::Diagnostic;
use crate::params::{Feed, Fields, plain_name};
use crate::scene::bindings::{resource_name, scalar_kind};
use crate::scene::manifest::{Depth, Formula, Manifest, PassEntry, RasterEntry, ResourceEntry};
use crate::shader::tokens::{is_word_character, tokens};
use crate::shader::{Shader, inputs};
use crate::sources::SourceFile;

const LIKELY_SIDES: std::ops::RangeInclusive<u32> = 64..=4096;

/// Makes the texture the output, as large as the screen unless the shader has another size in mind.
pub fn declare(stage: Stage, fields: &Fields, texture: &str, manifest: &mut Manifest) {
    let has_size = |feed| matches!(feed, Some(Feed::Resolution | Feed::ScreenWidth));
    let asks_size = stage.resources().any(|(name, _, usage)| name == texture && usage.contains(GlobalUse::QUERY))
        || fields.all.iter().any(|field| has_size(field.feed));
    let counts_groups = || {
        let counts = |input: &crate::shader::Varying| *input.binding == naga::Binding::BuiltIn(BuiltIn::NumWorkGroups);
        stage.entry.function.arguments.len() > 1 && inputs(&stage.shader.module, stage.entry).iter().any(counts)
    };
    let size = if asks_size || counts_groups() { None } else { written_size(stage.shader).or_else(|| filtered(stage)) };
    manifest.output = Some(texture.to_owned().into());
    manifest.output_keeps_shape = size.is_some();
    if let Some(size) = size {
        super::declare(
            manifest,
            texture,
            ResourceEntry::Texture { size: Some(size.into()), format: None, clear: None },
        );
    }
}

/// A size that stands in the text, as in `let tex_size = 512;` or `const WIDTH = 800u;`.
fn written_size(shader: &Shader) -> Option<Formula> {
    let words: Vec<_> = tokens(&shader.source.text).filter(|token| !token.is_comment()).map(|t| t.text).collect();
    let declared = words.split(|word| matches!(*word, ";" | "{" | "}")).filter_map(|statement| match statement {
        ["const" | "let" | "var" | "override", name, .., "=", number] => {
            let side = number.trim_end_matches(['u', 'i', 'f']).parse::<f64>().ok()? as u32;
            let name = plain_name(name);
            let owners = ["texture", "tex", "image", "img", "screen", "canvas", "output"];
            let name = owners.iter().find_map(|owner| name.strip_prefix(owner)).unwrap_or(&name);
            LIKELY_SIDES.contains(&side).then(|| (name.to_owned(), side))
        }
        _ => None,
    });
    let declared: Vec<_> = declared.collect();
    let side = |names: &[&str]| declared.iter().find(|(name, _)| names.contains(&name.as_str())).map(|(_, side)| *side);
    let square = side(&["size", "resolution", "dim"]);
    let sides = side(&["width", "w"]).zip(side(&["height", "h"])).or(square.zip(square))?;
    Some(Formula(vec![sides.0.to_string(), sides.1.to_string()]))
}

/// A filter goes over its input texel by texel, so its output is as large as that.
fn filtered(stage: Stage) -> Option<Formula> {
    let samples = stage.resources().any(|(_, ty, _)| matches!(ty, TypeInner::Sampler { .. }));
    let is_painted = |input| stage.resources().filter(|(name, ..)| *name == input).count() > 1;
    let (input, _) = stage.sampled_textures().find(|(_, usage)| !samples || usage.contains(GlobalUse::QUERY))?;
    (!is_painted(input)).then(|| Formula(vec![format!("{input}.x"), format!("{input}.y")]))
}

/// Turns the manifest's `output` into one more pass, which puts that texture on the screen.
pub fn show_output(shader: Shader, manifest: &mut Manifest, file: &SourceFile) -> Result<Shader, Diagnostic> {
    let Some(output) = &manifest.output else { return Ok(shader) };
    let name = output.as_str();
    if !name.starts_with(char::is_alphabetic) || !name.chars().all(is_word_character) {
        return Err(output.error(file, format!("`{name}` cannot name a texture")));
    }
    manifest.passes.get_or_insert_default().push(PassEntry::Screen(RasterEntry {
        fragment: Some(output.map(|_| "show_output".to_owned())),
        depth: Some(Depth::Off),
        ..Default::default()
    }));
    let format = storage_format(&shader, name);
    let scalar = match format.map(scalar_kind) {
        Some(ScalarKind::Uint) => "u32",
        Some(ScalarKind::Sint) => "i32",
        _ => "f32",
    };
    let white = if format == Some(wgpu::TextureFormat::Rgba8Uint) { 255 } else { 1 };
    let fit = if manifest.output_keeps_shape { "zoom / min(zoom.x, zoom.y)" } else { "vec2f(1.0)" };
    let encoding =
        if shader.conventions.encodes_output { "pow(max(texel, vec4f(0.0)), vec4f(1.0 / 2.2))" } else { "texel" };
    shader.extended(&format!(
        "@group(0) @binding(999) var {name}_shown: texture_2d<{scalar}>;
        @fragment fn show_output(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {{
            let size = vec2f(textureDimensions({name}_shown));
            let zoom = pixel.xy / uv / size;
            let at = (uv - 0.5) * {fit} + 0.5;
            if any(at < vec2f(0.0)) || any(at >= vec2f(1.0)) {{ discard; }}
            let texel = vec4f(textureLoad({name}_shown, vec2u(at * size), 0)) / {white};
            return {encoding};
        }}"
    ))
}

fn storage_format(shader: &Shader, texture: &str) -> Option<wgpu::TextureFormat> {
    shader.module.global_variables.iter().find_map(|(_, variable)| match shader.module.types[variable.ty].inner {
        TypeInner::Image { class: ImageClass::Storage { format, .. }, .. }
            if variable.name.as_ref().is_some_and(|name| name == texture || resource_name(name).0 == texture) =>
        {
            Some(wgpu_naga_bridge::map_storage_format_from_naga(format))
        }
        _ => None,
    })
}
