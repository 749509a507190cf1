//! What a scene carries from one picture to the next, which resizing would destroy and going back has to replay.

use super::count::Scope;
use super::plan::{Dispatch, Pass, ResourceKind, Source, Work};
use super::{Plan, Scene};
use crate::manifest::{Blend, When};
use crate::params::{Feed, Inputs, Values};
use crate::timeline::Detail;

impl Scene {
    /// Whether each frame builds on what the last one left in this resource.
    pub fn is_feedback(&self, index: usize) -> bool {
        let (plan, resource) = (&self.plan, &self.plan.resources[index]);
        if !plan.is_written(index, When::Frame) || plan.is_written(index, When::Tick) {
            return false;
        }
        let is_cleared = matches!(
            resource.kind,
            ResourceKind::Buffer { clear: true, .. } | ResourceKind::Texture { clear: Some(_), .. }
        );
        let first_use = plan.passes_run(When::Frame).find(|(_, pass)| pass.touches(index));
        resource.keeps_previous || (!is_cleared && first_use.is_some_and(|(_, pass)| self.builds_on(pass, index)))
    }

    /// As opposed to filling it anew.
    fn builds_on(&self, pass: &Pass, index: usize) -> bool {
        use wgpu::{BindingType::StorageTexture, StorageTextureAccess::ReadWrite};
        let follows_pointer = pass
            .fields
            .iter()
            .any(|&field| self.fields.all[field].active_feed(&Values::new()).is_some_and(Feed::follows_pointer));
        let adds_to_it = pass.raster().filter(|raster| raster.targets.contains(&index)).is_some_and(|raster| {
            raster.blend != Blend::Replace || (follows_pointer && raster.generated_vertex.is_none())
        });
        let changes_in_place = pass.bindings.iter().any(|binding| {
            binding.source == Source::Current(index)
                && (binding.reads || matches!(binding.layout, StorageTexture { access: ReadWrite, .. }))
        });
        let reads_last_turn = pass.bindings.iter().any(|binding| {
            binding.reads && matches!(binding.source, Source::LastTurn { resource, .. } if resource == index)
        });
        // Such as a ring of past frames, of which each frame fills one layer.
        let mut deciding = Vec::new();
        let written = pass.selections.iter().filter(|it| it.may_write && it.source == Source::Current(index));
        written.flat_map(|selection| selection.counts()).for_each(|count| count.fields(&mut deciding));
        let leaves_others = deciding.iter().any(|&field| self.fields.all[field].feed.is_some_and(Feed::follows_clock));
        adds_to_it
            || changes_in_place
            || reads_last_turn
            || leaves_others
            || pass.writes().all(|written| written != index)
    }

    pub fn has_feedback(&self) -> bool {
        (0..self.plan.resources.len()).any(|index| self.is_feedback(index))
    }

    pub fn counts_frames(&self) -> bool {
        self.plan.counts_frames && self.has_feedback()
    }

    pub fn is_state(&self, index: usize) -> bool {
        self.plan.is_written(index, When::Tick) || self.is_feedback(index)
    }

    /// How much of what the user does has to be recorded, if the state is to be replayed.
    pub fn detail(&self, values: &Values) -> Detail {
        let state: Vec<_> = (0..self.plan.resources.len()).filter(|&index| self.is_state(index)).collect();
        let at_size = |side| {
            let inputs = Inputs::still(values, self.plan.camera, 0.0, [side; 2]);
            let pointer = crate::params::Pointer { position: [0.25; 2], over: true, down: true };
            self.what_decides(&state, &Inputs { controls: pointer.into(), ..inputs })
        };
        let follows_size =
            !state.is_empty() && (self.shader.conventions.screen.is_some() || at_size(256) != at_size(512));
        Detail { every_frame: self.has_feedback(), follows_size }
    }

    /// The sizes of these resources, and the counts, fields and inputs of the passes that write them.
    fn what_decides(&self, state: &[usize], inputs: &Inputs) -> Vec<u64> {
        let (Plan { resources, passes, .. }, fields) = (&self.plan, &self.fields);
        let mut sizes = Vec::new();
        for resource in resources {
            sizes.push(resource.size.size(&Scope::new(fields, inputs, &sizes)));
        }
        let scope = Scope::new(fields, inputs, &sizes);
        let mut numbers: Vec<_> = state.iter().flat_map(|&index| sizes[index]).map(u64::from).collect();
        for pass in passes.iter().filter(|pass| pass.writes().any(|written| state.contains(&written))) {
            numbers.extend(pass.uses().flat_map(|index| sizes[index]).map(u64::from));
            if let Work::Compute(Dispatch::Threads(count) | Dispatch::Workgroups(count)) = &pass.work {
                numbers.extend(count.size(&scope).map(u64::from));
            }
            numbers
                .extend(pass.fields.iter().flat_map(|&field| fields.all[field].live_value(inputs)).map(f64::to_bits));
        }
        numbers
    }
}
