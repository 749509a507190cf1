//! Which once-passes have to run again.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Instance, Job};
use crate::diagnostic::Diagnostic;
use crate::gpu::step::Step;
use crate::manifest::When;
use crate::scene::plan::Pass;

/// For each once-pass by name, a hash of its code, its resources and its values.
pub type Signatures = HashMap<String, u64>;

impl Instance {
    fn is_due(&self, pass: &Pass, signatures: &Signatures) -> bool {
        self.ran_once.get(&pass.name) != signatures.get(&pass.name) || pass.uses().any(|i| self.resources[i].fresh)
    }

    pub(super) fn owes_once(&self, job: &Job) -> bool {
        let mut passes = job.program.scene.plan.passes_run(When::Once);
        !once_steps(job).is_ok_and(|(_, signatures)| passes.all(|(_, pass)| !self.is_due(pass, &signatures)))
    }

    /// The once-passes that have to run again. From here on they count as run.
    pub(in crate::gpu) fn take_once_steps(&mut self, job: &Job) -> Result<Vec<Step>, Diagnostic> {
        let (scene, plan) = (&job.program.scene, &job.program.scene.plan);
        let (mut steps, signatures) = once_steps(job)?;

        // A pass reruns on empty outputs, as it first did, so every other once-pass that uses them reruns too.
        let mut stale = vec![false; plan.passes.len()];
        while let Some((index, _)) =
            plan.passes_run(When::Once).find(|(index, pass)| !stale[*index] && self.is_due(pass, &signatures))
        {
            // The passes of a `Repeat` take turns, so they can only rerun together.
            for index in plan.taking_turns_with(index) {
                stale[index] = true;
                plan.passes[index].writes().for_each(|written| self.empty(job, written));
            }
        }
        if std::mem::replace(&mut self.ran_once, signatures) != self.ran_once {
            self.snapshots.forget();
        }
        // Drawing the last frame again would go by a `_previous` that is empty, and wipe out the new start.
        let is_new_feedback = |index: usize| self.resources[index].fresh && scene.is_feedback(index);
        if let Some(goal) = self.goal.filter(|_| (0..plan.resources.len()).any(is_new_feedback)) {
            self.next_frame = self.next_frame.min(goal.frame);
        }
        self.resources.iter_mut().for_each(|resource| resource.fresh = false);
        steps.retain(|step| stale[step.pipeline]);
        Ok(steps)
    }
}

fn once_steps(job: &Job) -> Result<(Vec<Step>, Signatures), Diagnostic> {
    let (plan, fields) = (&job.program.scene.plan, &job.program.scene.fields);
    let inputs = job.inputs.at_tick(0);
    let steps = job.steps(When::Once, &inputs)?;
    let signature = |index: usize| {
        let mut hasher = DefaultHasher::new();
        job.program.passes[index].compiled.key.hash(&mut hasher);
        for Step { amount, turn, .. } in steps.iter().filter(|step| step.pipeline == index) {
            (amount, turn.number, turn.subresources).hash(&mut hasher);
        }
        for bound in &plan.passes[index].bindings {
            std::mem::discriminant(&bound.source).hash(&mut hasher);
        }
        plan.passes[index].uses().for_each(|used| plan.resources[used].name.hash(&mut hasher));
        let values = plan.passes[index].fields.iter().flat_map(|&field| fields.all[field].live_value(&inputs));
        values.for_each(|value| value.to_bits().hash(&mut hasher));
        hasher.finish()
    };
    let signatures = plan.passes_run(When::Once).map(|(index, pass)| (pass.name.clone(), signature(index))).collect();
    Ok((steps, signatures))
}
