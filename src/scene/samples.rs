//! Which passes that draw to textures are multisampled. Passes that share a target share their samples too.

use wgpu::{TextureFormatFeatureFlags as Flags, TextureUsages};

use super::Scene;
use super::bindings::format_name;
use super::plan::{Pass, Plan, Resource, ResourceKind, Smoothing, Work};
use crate::diagnostic::Diagnostic;
use crate::manifest::{Manifest, ResourceEntry, When};

pub fn check_samples(samples: u32) -> Result<(), String> {
    if matches!(samples, 1 | 4) { Ok(()) } else { Err("a pixel has 1 or 4 samples".into()) }
}

/// Passes that are linked by their targets.
#[derive(Default)]
struct Group {
    passes: Vec<usize>,
    targets: Vec<usize>,
}

impl Scene {
    /// Targets that ask for samples get them. If nothing else can be smoothed, so may those that look like the picture.
    pub(super) fn plan_samples(&mut self, manifest: &Manifest) -> Result<(), Diagnostic> {
        let written = |index: usize| match manifest.resources.0.get(index) {
            Some((_, ResourceEntry::Texture(texture))) => texture.samples,
            _ => None,
        };
        for (index, resource) in self.plan.resources.iter().enumerate() {
            written(index).map_or(Ok(()), check_samples).map_err(|cause| resource.place.error(cause))?;
        }
        let asks = |group: &Group| group.targets.iter().any(|&target| written(target) == Some(4));
        let groups = groups_with_edges(&self.plan);
        let has_other_edges = self.plan.has_edges() || groups.iter().any(asks);
        for group in groups {
            let smoothing = if asks(&group) {
                for &target in &group.targets {
                    prepare_target(&mut self.plan.resources[target], written(target))?;
                }
                Smoothing::Usual
            } else if !has_other_edges
                && group.targets.iter().all(|&it| written(it).is_none())
                && self.is_picture(&group)
            {
                Smoothing::IfSet
            } else {
                continue;
            };
            for pass in group.passes {
                if let Work::Raster(raster) = &mut self.plan.passes[pass].work {
                    raster.smoothing = smoothing;
                }
            }
        }
        Ok(())
    }

    /// One colour target that follows the screen and is drawn anew for each frame. Others hold data, which a mean spoils.
    fn is_picture(&self, group: &Group) -> bool {
        let Plan { resources, passes, .. } = &self.plan;
        let mut colours = group.targets.iter().filter(|&&target| !is_depth(&resources[target]));
        let (Some(&colour), None) = (colours.next(), colours.next()) else { return false };
        let is_cleared = matches!(resources[colour].kind, ResourceKind::Texture { clear: Some(_), .. });
        let mut follow_screen = Vec::new();
        for resource in resources {
            follow_screen.push(resource.size.follows_screen(&follow_screen));
        }
        group.passes.iter().all(|&pass| passes[pass].when == When::Frame)
            && group.targets.iter().all(|&target| obstacle(&resources[target]).is_none())
            && follow_screen[colour]
            && (is_cleared || !self.is_feedback(colour))
    }

    /// Whether the number of samples changes anything.
    pub fn can_be_smoothed(&self) -> bool {
        self.plan.has_edges() || self.plan.smoothing() != Smoothing::Never
    }

    /// 4 where there are edges to smooth on the screen, or in a target that asks for it.
    pub fn default_samples(&self) -> u32 {
        let is_screen_smoothed = self.plan.has_edges() && self.entry_choices.is_empty();
        if is_screen_smoothed || self.plan.smoothing() == Smoothing::Usual { 4 } else { 1 }
    }
}

impl Plan {
    /// The most that any pass has.
    fn smoothing(&self) -> Smoothing {
        self.passes.iter().filter_map(Pass::raster).map(|raster| raster.smoothing).max().unwrap_or_default()
    }

    /// Whether a shader reads a depth texture that is multisampled.
    pub fn reads_smoothed_depth(&self) -> bool {
        let smoothed = self.passes.iter().filter_map(Pass::raster).filter(|it| it.smoothing != Smoothing::Never);
        let is_read = |depth| self.passes.iter().flat_map(|pass| &pass.bindings).any(|it| it.resource() == Some(depth));
        smoothed.filter_map(|raster| raster.depth_target).any(is_read)
    }
}

/// Only a texture's first level has samples.
fn groups_with_edges(plan: &Plan) -> Vec<Group> {
    let mut groups = Vec::<Group>::new();
    for (index, pass) in plan.passes.iter().enumerate() {
        let mut levels = pass.attachments().zip(&pass.selections).filter_map(|(_, selection)| selection.level.as_ref());
        if pass.attachments().next().is_none() || levels.any(|level| level.constant() != Some(0.0)) {
            continue;
        }
        let mut joined = Group { passes: vec![index], targets: pass.attachments().collect() };
        for linked in groups.extract_if(.., |group| pass.attachments().any(|target| group.targets.contains(&target))) {
            joined.passes.extend(linked.passes);
            joined.targets.extend(linked.targets);
        }
        joined.targets.sort_unstable();
        joined.targets.dedup();
        groups.push(joined);
    }
    let has_edges = |&pass: &usize| plan.passes[pass].raster().is_some_and(|raster| raster.generated_vertex.is_none());
    groups.retain(|group| group.passes.iter().any(has_edges));
    groups
}

/// Samples outlast no tick or frame, so the target is cleared for each. A depth target need not ask.
fn prepare_target(target: &mut Resource, written: Option<u32>) -> Result<(), Diagnostic> {
    let name = &target.name;
    if written.unwrap_or(if is_depth(target) { 4 } else { 1 }) != 4 {
        let message = format!("`{name}` needs `samples: 4` too, since it is drawn with a target that has them");
        return Err(target.place.error(message));
    }
    if let Some(message) = obstacle(target) {
        return Err(target.place.error(message));
    }
    if let ResourceKind::Texture { clear, .. } = &mut target.kind {
        clear.get_or_insert_default();
    }
    Ok(())
}

/// Why a target cannot be multisampled.
fn obstacle(target: &Resource) -> Option<String> {
    let (ResourceKind::Texture { format, usage, .. }, name) = (&target.kind, &target.name) else { return None };
    let flags = format.guaranteed_format_features(wgpu::Features::empty()).flags;
    if !is_depth(target) && !flags.contains(Flags::MULTISAMPLE_X4 | Flags::MULTISAMPLE_RESOLVE) {
        Some(format!("`{name}` is {}, which cannot have several samples", format_name(*format)))
    } else if usage.contains(TextureUsages::STORAGE_BINDING) || target.turn_copies > 0 {
        Some(format!("`{name}` cannot have several samples, since it is storage or a `Repeat` reads its last turn"))
    } else {
        None
    }
}

fn is_depth(resource: &Resource) -> bool {
    resource.kind.format().is_some_and(|format| format.has_depth_aspect())
}
