//! `sward translate`: a file for each stage, and `scene.json`, which says how to run them.

mod passes;
mod resources;

use std::path::PathBuf;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::args::SceneArgs;
use crate::diagnostic::Diagnostic;
use crate::params::Inputs;
use crate::scene::Scene;
use crate::shader::translate::Target;
use crate::sources::{self, is_device_name, write_atomically};

const DESCRIPTION: &str = "scene.json";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The language to write
    #[arg(long, value_name = "wgsl|hlsl|glsl|msl", value_parser = target)]
    to: Target,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The picture's size, which counts and fed fields see
    #[arg(long, value_name = "WxH", value_parser = super::args::size, default_value = "1280x720")]
    size: [u32; 2],
}

fn target(name: &str) -> Result<Target, String> {
    Target::named(name).ok_or("expected wgsl, hlsl, glsl or msl".into())
}

pub fn run(Args { scene, to, out, size }: Args) -> Result<(), Diagnostic> {
    let loaded = scene.load()?;
    let (scene, request) = (&*loaded.scene.for_screen(size)?, loaded.still(size));
    let inputs = request.inputs();
    // The other engine's limits are not known, so they are about the widest that a GPU has.
    let (side, bytes) = (16 << 10, 2 << 30);
    let limits = wgpu::Limits {
        max_texture_dimension_2d: side,
        max_texture_array_layers: 2048,
        max_buffer_size: bytes,
        max_storage_buffer_binding_size: bytes,
        ..Default::default()
    };
    let sizes = scene.sizes(&inputs, &limits)?;
    let mut translation = Translation { scene, target: to, inputs: &inputs, sizes: &sizes, files: Files::default() };
    let description = json!({
        "scene": loaded.place.name,
        "language": to.name().to_lowercase(),
        "size": size,
        "time": inputs.time,
        "samples": loaded.settings.samples.unwrap_or(scene.default_samples()),
        "background": scene.plan.background,
        "passes": translation.passes()?,
        "uniforms": translation.uniforms(),
        "resources": translation.resources(),
    });
    let mut files = translation.files.0;
    files.insert(DESCRIPTION.into(), format!("{description:#}\n").into_bytes());
    let real = |path: &std::path::Path| crate::host::host().real_path(&sources::locate(path));
    if let Some(own) = scene.files().find(|own| files.keys().any(|name| real(&out.join(name)) == real(&own.path))) {
        return Err(Diagnostic::error("the translation would replace this file of the scene").in_file(&own.path));
    }
    files.iter().try_for_each(|(name, bytes)| write_atomically(&out.join(name), bytes))?;
    super::print(&format!("Wrote {} files. {} says how to run them.", files.len(), out.join(DESCRIPTION).display()))
}

struct Translation<'a> {
    scene: &'a Scene,
    target: Target,
    inputs: &'a Inputs<'a>,
    /// Of the resources.
    sizes: &'a [[u32; 3]],
    files: Files,
}

/// By name. None is written until all are there.
#[derive(Default)]
struct Files(IndexMap<String, Vec<u8>>);

impl Files {
    /// Returns its name, which gets a number if other contents have it in any letter case.
    fn add(&mut self, stem: &str, extension: &str, bytes: Vec<u8>) -> Value {
        let stem: String = stem.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
        let numbered = (2..).map(|number| format!("{stem}-{number}.{extension}"));
        let is_free = |name: &String| {
            let mut alike = self.0.iter().filter(|(other, _)| sources::fold(other) == sources::fold(name));
            !is_device_name(name) && alike.all(|(other, contents)| other == name && *contents == bytes)
        };
        let name = [format!("{stem}.{extension}")].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        self.0.insert(name.clone(), bytes);
        name.into()
    }
}

/// A choice of wgpu's or of `scene.ron`, as one word.
fn word(choice: impl std::fmt::Debug) -> String {
    format!("{choice:?}").to_lowercase()
}

/// Without the keys that have nothing to say.
fn brief(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null() && *value != json!([])));
    object
}
