//! The texture that a compute shader paints: its size, and how it gets to the screen.

use std::collections::HashSet;

use naga::valid::GlobalUse;
use naga::{BuiltIn, ImageClass, ScalarKind, TypeInner};

use super::entries::Entry;
use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::manifest::{Depth, Formula, Manifest, PassEntry, RasterEntry, ResourceEntry, SHOW_OUTPUT, TextureEntry};
use crate::names::Name;
use crate::params::{Feed, Fields};
use crate::scene::bindings::{SHOWN, resource_name, scalar_kind};
use crate::shader::tokens::{is_word_character, tokens};
use crate::shader::{Shader, Varying, inputs};
use crate::sources::SourceFile;

const LIKELY_SIDES: std::ops::RangeInclusive<u32> = 64..=4096;
/// What the name of the size may begin with.
const OWNERS: [&str; 7] = ["texture", "tex", "image", "img", "screen", "canvas", "output"];

/// Makes the texture the output, as large as the screen unless the shader has another size in mind.
pub fn declare(entry: Entry, fields: &Fields, texture: &str, manifest: &mut Manifest) -> Option<Assumption> {
    let has_size = |feed| matches!(feed, Some(Feed::Resolution | Feed::ScreenWidth));
    let asks_size = entry.resources().any(|(name, _, usage)| name == texture && usage.contains(GlobalUse::QUERY))
        || fields.all.iter().any(|field| has_size(field.feed));
    let counts_groups = || {
        let counts = |input: &Varying| *input.binding == naga::Binding::BuiltIn(BuiltIn::NumWorkGroups);
        entry.point.function.arguments.len() > 1 && inputs(&entry.shader.module, entry.point).iter().any(counts)
    };
    let size = if asks_size || counts_groups() { None } else { written_size(entry.shader).or_else(|| filtered(entry)) };
    if manifest.output.get_or_insert_with(|| texture.to_owned().into()).value == texture {
        manifest.output_keeps_shape = size.is_some();
    }
    let Some((size, source)) = size else {
        let assumption = Assumption::new(texture, "as large as the picture", "그림과 같은 크기입니다");
        return Some(assumption).filter(|_| !manifest.declares(texture));
    };
    let entry = ResourceEntry::Texture(TextureEntry { size: Some(size.into()), ..Default::default() });
    super::declare(manifest, texture, entry).then(|| {
        Assumption::new(texture, format!("takes its size from {source}"), format!("{source}에서 크기를 가져옵니다"))
    })
}

/// A size in the shader's constants, as in `const TEX_SIZE = 512;`, and their names.
fn written_size(shader: &Shader) -> Option<(Formula, String)> {
    let words: Vec<_> = tokens(&shader.source.text).filter(|token| !token.is_comment()).map(|t| t.text).collect();
    let attributes = words.split(|word| *word == "workgroup_size").skip(1);
    let of_workgroups: HashSet<_> = attributes.flat_map(|rest| rest.iter().take_while(|word| **word != ")")).collect();
    let mut depth = 0;
    let statements = words.split_inclusive(|word| matches!(*word, ";" | "{" | "}")).filter(|statement| {
        depth += i32::from(statement.ends_with(&["{"])) - i32::from(statement.ends_with(&["}"]));
        depth == 0
    });
    let declared = statements.filter_map(|statement| match statement {
        [keyword @ ("const" | "override"), name, .., "=", number, ";"] if !of_workgroups.contains(name) => {
            let side = number.trim_end_matches(['u', 'i', 'f']).parse::<f64>().ok()? as u32;
            let measure: String = Name::new(name).words().skip_while(|word| OWNERS.contains(word)).collect();
            // An override is a field, which the size must follow.
            let formula = if *keyword == "override" { name.to_string() } else { side.to_string() };
            LIKELY_SIDES.contains(&side).then_some((measure, *name, formula))
        }
        _ => None,
    });
    let declared: Vec<_> = declared.collect();
    let side = |measures: &[&str]| declared.iter().find(|(measure, ..)| measures.contains(&measure.as_str()));
    let square = side(&["size", "resolution", "dim"]);
    let ((_, first, width), (_, second, height)) =
        side(&["width", "w"]).zip(side(&["height", "h"])).or(square.zip(square))?;
    let source = if first == second { format!("`{first}`") } else { format!("`{first}` × `{second}`") };
    Some((Formula(vec![width.clone(), height.clone()]), source))
}

/// A filter goes over its input texel by texel, so its output is as large as that.
fn filtered(entry: Entry) -> Option<(Formula, String)> {
    let samples = entry.resources().any(|(_, ty, _)| matches!(ty, TypeInner::Sampler { .. }));
    let is_painted = |input| entry.resources().filter(|(name, ..)| *name == input).count() > 1;
    let (input, _) = entry.sampled_textures().find(|(_, usage)| !samples || usage.contains(GlobalUse::QUERY))?;
    (!is_painted(input)).then(|| (Formula(vec![format!("{input}.x"), format!("{input}.y")]), format!("`{input}`")))
}

/// Turns the manifest's `output` into one more pass, which puts that texture on the screen.
pub fn show_output(shader: Shader, manifest: &mut Manifest, file: &SourceFile) -> Result<Shader, Diagnostic> {
    let Some(output) = &manifest.output else { return Ok(shader) };
    let name = output.as_str();
    if !name.starts_with(char::is_alphabetic) || !name.chars().all(is_word_character) {
        return Err(output.error(file, format!("`{name}` cannot name a texture")));
    }
    manifest.passes.get_or_insert_default().push(PassEntry::Screen(RasterEntry {
        fragment: Some(output.map(|_| SHOW_OUTPUT.to_owned())),
        depth: Some(Depth::Off),
        ..Default::default()
    }));
    if shader.module.entry_points.iter().any(|entry| entry.name == SHOW_OUTPUT) {
        return Ok(shader);
    }
    let format = storage_format(&shader, name);
    let scalar = match format.map(scalar_kind) {
        Some(ScalarKind::Uint) => "u32",
        Some(ScalarKind::Sint) => "i32",
        _ => "f32",
    };
    let white = if format == Some(wgpu::TextureFormat::Rgba8Uint) { 255 } else { 1 };
    let fit = if manifest.output_keeps_shape { "zoom / min(zoom.x, zoom.y)" } else { "vec2f(1.0)" };
    let srgb = "select(1.055 * pow(abs(texel), vec4f(1.0 / 2.4)) - 0.055, 12.92 * texel, texel <= vec4f(0.0031308))";
    let encoding = if shader.conventions.encodes_output { srgb } else { "texel" };
    shader.extended(&format!(
        "@group(0) @binding(999) var {name}_{SHOWN}: texture_2d<{scalar}>;
        @fragment fn {SHOW_OUTPUT}(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {{
            let size = vec2f(textureDimensions({name}_{SHOWN}));
            let zoom = pixel.xy / uv / size;
            let at = (uv - 0.5) * {fit} + 0.5;
            if any(at < vec2f(0.0)) || any(at >= vec2f(1.0)) {{ discard; }}
            let texel = vec4f(textureLoad({name}_{SHOWN}, vec2u(at * size), 0)) / {white};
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
