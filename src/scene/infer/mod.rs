//! The passes of a shader that has no `scene.ron`. `docs/other-shaders.md` gives the rules.

mod canvas;
mod conventions;
mod entries;
mod geometry;
mod interpreter;
mod value;

pub use self::canvas::show_output;
pub use self::conventions::{feed_by_convention, feed_shadertoy_mouse};
use self::entries::{Entry, painted_texture};
use super::LoadOptions;
use super::substitutes::CUBE;
use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::manifest::{
    Address, ComputeEntry, Filter, Formula, Manifest, PassEntry, RasterEntry, ResourceEntry, SamplerEntry,
};
use crate::names::Name;
use crate::params::{Camera, Fields};
use crate::shader::Shader;

/// Fills in the manifest's passes. Returns the entry points to choose from, the chosen one first.
pub fn passes(
    shader: &Shader,
    fields: &Fields,
    options: &LoadOptions,
    manifest: &mut Manifest,
    assumptions: &mut Vec<Assumption>,
) -> Result<Vec<String>, Diagnostic> {
    let mut choices = entries::choices(shader);
    choices.sort_by_key(|entry| Some(&entry.point.name) != options.entry.as_ref());
    let chosen = *choices.first().ok_or_else(|| shader.explain_no_picture(entries::nothing_draws(shader)))?;
    if choices.len() > 1 && options.entry.as_ref() != Some(&chosen.point.name) {
        let english = "draws, as the likeliest of several entry points";
        assumptions.push(Assumption::new(&chosen.point.name, english, "여러 진입점 가운데 이것으로 그립니다"));
    }
    let mut passes = Vec::new();
    for supplier in entries::suppliers(shader, chosen) {
        let (english, korean) = ("runs first, once for each pixel", "픽셀마다 한 번씩 먼저 실행합니다");
        assumptions.push(Assumption::new(&supplier.point.name, english, korean));
        passes.push(compute(supplier, "screen"));
    }
    passes.push(match painted_texture(chosen) {
        Some(texture) => {
            assumptions.extend(canvas::declare(chosen, fields, texture, manifest));
            compute(chosen, texture)
        }
        None => {
            let screen = RasterEntry { fragment: Some(chosen.point.name.clone().into()), ..Default::default() };
            match entries::vertex_for(shader, chosen) {
                Some(vertex) => {
                    let pass = geometry::draw(vertex, fields, screen);
                    assumptions.push(geometry::describe(vertex, &pass));
                    if pass.mesh.as_ref().is_some_and(|mesh| mesh.value == CUBE) {
                        manifest.camera.get_or_insert(Camera { target: [0.0; 3], ..Camera::default() }.into());
                    }
                    PassEntry::Draw(pass)
                }
                None => PassEntry::Screen(screen),
            }
        }
    });
    manifest.passes = Some(passes);
    for entry in entries::suppliers(shader, chosen).chain([chosen]) {
        declare_samplers(entry, manifest, assumptions);
    }
    Ok(choices.iter().map(|entry| entry.point.name.clone()).collect())
}

fn compute(entry: Entry, threads: &str) -> PassEntry {
    let entry = entry.point.name.clone().into();
    PassEntry::Compute(ComputeEntry { entry, threads: Some(Formula::located(threads)), ..Default::default() })
}

/// A sampler's name often says what it does, as `nearest_repeat` does.
fn declare_samplers(entry: Entry, manifest: &mut Manifest, assumptions: &mut Vec<Assumption>) {
    for (name, _, _) in entry.resources().filter(|(_, ty, _)| matches!(ty, naga::TypeInner::Sampler { .. })) {
        let words = Name::new(name);
        let filter = if words.affirms_any(&["nearest"]) { Filter::Nearest } else { Filter::Linear };
        let address = match words.affirms_any(&["repeat", "repeated", "repeating"]) {
            true if words.affirms_any(&["mirror", "mirrored"]) => Address::Mirror,
            true => Address::Repeat,
            false => Address::Clamp,
        };
        let sampler = SamplerEntry { filter, address, ..Default::default() };
        // Generated code means what its names say.
        if declare(manifest, name, ResourceEntry::Sampler(sampler)) && !name.starts_with("sward_") {
            let written = format!("`Sampler(filter: {filter:?}, address: {address:?})`");
            assumptions.push(Assumption::new(
                name,
                format!("{written}, going by its name"),
                format!("이름을 보고 정했습니다: {written}"),
            ));
        }
    }
}

/// Returns whether it did: what a `scene.ron` without passes says of a resource stands.
fn declare(manifest: &mut Manifest, name: &str, entry: ResourceEntry) -> bool {
    let is_new = !manifest.declares(name);
    manifest.resources.0.extend(is_new.then(|| (name.to_owned().into(), entry)));
    is_new
}
