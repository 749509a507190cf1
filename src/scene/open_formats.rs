//! The formats of storage textures in a language whose types have none.

use naga::ImageClass;
use naga::valid::Capabilities;
use wgpu_naga_bridge::{map_storage_format_from_naga, map_storage_format_to_naga};

use super::bindings::{format_name, scalar_kind};
use super::textures::format_named;
use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::manifest::{Manifest, ResourceEntry};
use crate::shader::Shader;
use crate::shader::rewrite::textures::change_storage;

/// Gives each the manifest's. One that does not suit its variable is left for the planner to refuse.
pub fn choose(shader: &mut Shader, manifest: &Manifest) -> Result<(), Diagnostic> {
    let written = |name: &str| {
        let bound = manifest.all_bound().find(|(variable, _)| variable.value == name).map(|(_, to)| to.as_str());
        let (name, _) = manifest.resource_meant_by(bound.unwrap_or(name));
        match manifest.resources.0.iter().find(|(declared, _)| declared.value == name)? {
            (_, ResourceEntry::Texture(texture)) => format_named(texture.format.as_ref()?),
            _ => None,
        }
    };
    let mut has_changed = false;
    change_storage(&mut shader.module, |_, variable, class| {
        let (ImageClass::Storage { format, .. }, Some(name)) = (class, &variable.name) else { return };
        let usual = map_storage_format_from_naga(*format);
        match written(name).filter(|&own| scalar_kind(own) == scalar_kind(usual)).and_then(map_storage_format_to_naga) {
            Some(own) => (*format, has_changed) = (own, true),
            None => shader.assumptions.push(Assumption::new(
                name,
                format!("is {}, since no `format` in scene.ron says otherwise", format_name(usual)),
                format!("scene.ron에 `format`이 없어 {} 형식으로 정했습니다", format_name(usual)),
            )),
        }
    });
    if has_changed {
        shader.info = shader.validate(&shader.module, Capabilities::all())?;
    }
    Ok(())
}
