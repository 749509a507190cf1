//! From a project's passes to the names that their textures have in the module, and to its manifest.

use std::collections::HashSet;

use naga::Module;

use super::pass::{Channel, Filter, Pass, Size, Source, Target};
use crate::manifest::{
    self, Address, Formula, ImageEntry, Manifest, PassEntry, RasterEntry, ResourceEntry, SHOW_OUTPUT, SamplerEntry,
    TextureEntry,
};
use crate::shader::glsl::lower::{Bound, Samplers, USUAL_FILTER};
use crate::shader::glsl::types::Sampler;

/// A lookup that falls just on the edge between two rows gets the upper, as it does in OpenGL.
const TOP_OF_NEAREST: f32 = 0.99998;

/// The images, inputs and samplers that the passes read, each once.
#[derive(Default)]
pub struct Resources {
    entries: Vec<(String, ResourceEntry)>,
    /// With the names of their textures.
    channels: Vec<(String, Channel)>,
}

impl Resources {
    /// The textures of the only pass keep its names for them, under which a `scene.ron` can replace them.
    pub fn bind(&mut self, pass: &Pass, is_only: bool) -> Samplers {
        let each = pass.channels.iter().map(|channel| {
            // WebGL keeps the filter with the texture, so the last channel that shows a buffer decides it.
            let is_shared =
                |other: &&Channel| other.source == channel.source && matches!(other.source, Source::Target(_));
            let Channel { filter, address, .. } = *pass.channels.iter().rfind(is_shared).unwrap_or(channel);
            let top = if filter == Filter::Nearest { TOP_OF_NEAREST } else { 1.0 };
            let bound = Bound {
                kind: channel.kind,
                texture: self.texture(pass, channel, is_only),
                filter: self.sampler(filter, address),
                top: if channel.is_upright { top } else { 0.0 },
            };
            (channel.uniform.as_str().into(), bound)
        });
        Samplers(each.collect())
    }

    fn texture(&mut self, pass: &Pass, channel: &Channel, is_only: bool) -> String {
        let entry = match &channel.source {
            Source::Target(name) if pass.draws_to(&channel.source) => return format!("{name}_previous"),
            Source::Target(name) => return name.clone(),
            Source::Input(input) => ResourceEntry::Input(*input),
            Source::Image { files, is_srgb } => {
                let mut files: Vec<_> = files.iter().map(|file| file.clone().into()).collect();
                let file = if files.len() == 1 { files.pop() } else { None };
                ResourceEntry::Image(ImageEntry { file, files, srgb: *is_srgb, cube: channel.kind == Sampler::Cube })
            }
        };
        let key = |channel: &Channel| (channel.source.clone(), channel.kind, channel.filter, channel.address);
        if let Some((name, _)) = self.channels.iter().find(|(_, known)| key(known) == key(channel)) {
            return name.clone();
        }
        let name = if is_only { channel.uniform.clone() } else { format!("{}_{}", pass.entry, channel.uniform) };
        self.channels.push((name.clone(), channel.clone()));
        self.entries.push((name.clone(), entry));
        name
    }

    fn sampler(&mut self, filter: Filter, address: Address) -> String {
        let name = format!("sward_{filter:?}_{address:?}").to_lowercase();
        let entry = SamplerEntry {
            filter: if filter == Filter::Nearest { manifest::Filter::Nearest } else { manifest::Filter::Linear },
            address,
            max_level: (filter != Filter::Mipmap).then_some(0),
            ..Default::default()
        };
        self.entries.push((name.clone(), ResourceEntry::Sampler(entry)));
        name
    }

    /// Leaves out what the module has no variable for.
    pub fn complete(mut self, mut manifest: Manifest, passes: &[Pass], module: &Module) -> Manifest {
        let usual = SamplerEntry { address: Address::Repeat, ..Default::default() };
        self.entries.push((USUAL_FILTER.into(), ResourceEntry::Sampler(usual)));
        let mut unbound: HashSet<_> = module.global_variables.iter().filter_map(|(_, own)| own.name.as_ref()).collect();
        self.entries.retain(|(name, _)| unbound.remove(name));
        let drawn = passes.iter().filter(|pass| pass.face.is_none_or(|face| face == 0));
        let targets = drawn.filter_map(|pass| Some(texture(pass, pass.target.as_ref()?, passes)));
        let resources = targets.chain(self.entries).map(|(name, entry)| (name.into(), entry));
        manifest.resources.0.extend(resources);
        Manifest {
            passes: Some(passes.iter().filter(|pass| pass.entry != SHOW_OUTPUT).map(screen).collect()),
            counts_frames: true,
            ..manifest
        }
    }
}

fn texture(pass: &Pass, target: &Target, all: &[Pass]) -> (String, ResourceEntry) {
    let mut readers = all.iter().flat_map(|other| &other.channels).filter(|channel| pass.draws_to(&channel.source));
    let size = match target.size {
        Size::Screen => None,
        Size::Scaled(scale) => Some(Formula::located(scaled("screen", scale))),
        Size::Fixed(sides) => Some(Formula(sides.iter().map(u32::to_string).collect()).into()),
    };
    let entry = TextureEntry {
        size,
        format: Some(target.format.to_owned().into()),
        cube: pass.face.is_some(),
        filterable: true,
        mipmaps: readers.any(|channel| channel.filter == Filter::Mipmap),
        ..Default::default()
    };
    (target.name.clone(), ResourceEntry::Texture(entry))
}

/// Both `scene.ron` and GLSL read this, and must come to the same number though their precisions differ.
pub fn scaled(screen: &str, scale: f32) -> String {
    format!("max(floor({screen} * {scale} + 0.01), 1.0)")
}

fn screen(pass: &Pass) -> PassEntry {
    let layer = pass.face.map(|face| format!(".layer({face})")).unwrap_or_default();
    PassEntry::Screen(RasterEntry {
        fragment: Some(pass.entry.clone().into()),
        targets: pass.target.iter().map(|target| format!("{}{layer}", target.name).into()).collect(),
        ..Default::default()
    })
}
