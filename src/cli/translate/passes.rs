//! Each run of each pass: its code, what it binds, and how much it draws.

use std::collections::HashMap;

use naga::{GlobalVariable, Handle, ShaderStage};
use serde_json::{Value, json};

use super::resources::copy_name;
use super::{Translation, brief, word};
use crate::diagnostic::Diagnostic;
use crate::manifest::DepthBias;
use crate::scene::Plan;
use crate::scene::count::{Count, Scope};
use crate::scene::plan::{Binding, Dispatch, Indirect, Pass, Raster, Smoothing, Source, Work};
use crate::scene::schedule::Turn;
use crate::shader::translate::{Slot, Target, translate, translate_generated};

impl Translation<'_> {
    /// In the order in which they run, with each `Repeat` written out.
    pub(super) fn passes(&mut self) -> Result<Vec<Value>, Diagnostic> {
        let (plan, scope) = (&self.scene.plan, Scope::new(&self.scene.fields, self.inputs, self.sizes));
        let (mut stages, mut runs) = (HashMap::new(), Vec::new());
        for (index, pass) in plan.passes.iter().enumerate() {
            stages.insert(index, self.stages(pass)?);
        }
        for when in Plan::ORDER {
            let schedule = plan.schedule(when, &scope)?;
            // One that is switched off is listed in its place, for whoever switches it on.
            let mut idle: Vec<_> = plan.passes_run(when).map(|(index, _)| index).collect();
            idle.retain(|index| schedule.iter().all(|turn| turn.pass != *index));
            let mut idle = idle.into_iter().peekable();
            for turn in schedule.iter().map(Some).chain([None]) {
                while let Some(pass) = idle.next_if(|&pass| turn.is_none_or(|turn| pass < turn.pass)) {
                    runs.push(self.run(&Turn { pass, ..Turn::default() }, &stages[&pass], false, &scope));
                }
                runs.extend(
                    turn.map(|turn| self.run(turn, &stages[&turn.pass], true, &Scope { turn: turn.number, ..scope })),
                );
            }
        }
        Ok(runs)
    }

    /// Adds a file for each.
    fn stages(&mut self, pass: &Pass) -> Result<Value, Diagnostic> {
        let (scene, target, inputs) = (self.scene, self.target, self.inputs);
        let value = |name: &str| {
            let own = pass.overrides.iter().find(|(own, _)| own == name).map(|(_, value)| *value);
            own.or_else(|| Some(scene.fields.get(name)?.value(inputs.values)[0]))
        };
        let mut written = Vec::new();
        if let Some(wgsl) = pass.raster().and_then(|raster| raster.generated_vertex.as_ref()) {
            written.push((ShaderStage::Vertex, "cover_screen", translate_generated(wgsl, target)?));
        }
        for &index in &pass.entry_points {
            let entry = &scene.shader.module.entry_points[index];
            written.push((entry.stage, &entry.name, translate(&scene.shader, index, target, value)?));
        }
        let language = if target == Target::Msl { "metal".into() } else { target.name().to_lowercase() };
        let add = |(stage, name, text): (ShaderStage, &str, String)| {
            // As glslang knows a stage by its file's name.
            let (stage, entry) = (word(stage), target.entry_name(&text, name));
            let file = self.files.add(name, &format!("{}.{language}", &stage[..4]), text.into_bytes());
            (stage, json!({"file": file, "entry": entry}))
        };
        Ok(Value::Object(written.into_iter().map(add).collect()))
    }

    fn run(&self, turn: &Turn, stages: &Value, is_enabled: bool, scope: &Scope) -> Value {
        let plan = &self.scene.plan;
        let pass = &plan.passes[turn.pass];
        let copy = |(resource, depth): (usize, usize)| {
            let to = copy_name(plan, Source::LastTurn { resource, depth });
            json!({"from": plan.resources[resource].name, "to": to})
        };
        let indirect = |own: Indirect| json!({"buffer": plan.resources[own.buffer].name, "offset": own.offset});
        let groups = |threads: &Count| {
            let size = self.scene.shader.module.entry_points[pass.entry_points[0]].workgroup_size;
            threads.size(scope).into_iter().zip(size).map(|(threads, side)| threads.div_ceil(side.max(1))).collect()
        };
        let workgroups: Option<Vec<u32>> = match &pass.work {
            Work::Compute(Dispatch::Threads(threads)) => Some(groups(threads)),
            Work::Compute(Dispatch::Workgroups(count)) => Some(count.size(scope).into()),
            _ => None,
        };
        brief(json!({
            "name": pass.name,
            "when": word(pass.when),
            "enabled": is_enabled,
            "turn": pass.repeat.map(|_| turn.number),
            "copy_first": plan.copies_before(turn).map(copy).collect::<Vec<_>>(),
            "stages": stages,
            "bindings": pass.bindings.iter().map(|binding| self.binding(pass, turn, binding)).collect::<Vec<_>>(),
            "workgroups": workgroups,
            "indirect": pass.indirect().map(indirect),
            "draw": pass.raster().map(|raster| self.draw(pass, turn, raster, scope)),
        }))
    }

    fn binding(&self, pass: &Pass, turn: &Turn, binding: &Binding) -> Value {
        let (module, info) = (&self.scene.shader.module, &self.scene.shader.info);
        let name =
            |variable: Handle<GlobalVariable>| module.global_variables[variable].name.as_deref().unwrap_or("uniforms");
        let slot = Slot::of(module, binding.variable, self.target);
        let mut pairs = pass.entry_points.iter().flat_map(|&entry| &info.get_entry_point(entry).sampling_set);
        let mut described = json!({
            "variable": name(binding.variable),
            "class": slot.map(|slot| slot.class),
            "group": slot.map(|slot| slot.group),
            "index": slot.map(|slot| slot.index),
            "writes": binding.writes,
            "sampled_with": pairs.find(|pair| pair.image == binding.variable).map(|pair| name(pair.sampler)),
        });
        described["by_material"] =
            binding.by_material.iter().map(|&own| &*self.scene.plan.resources[own].name).collect();
        match binding.source {
            Source::Uniform(_) => described["uniform"] = name(binding.variable).into(),
            source => described["resource"] = self.part(pass, turn, source, binding.selection),
        }
        brief(described)
    }

    /// A resource, with the level and the layer if the pass chooses any.
    fn part(&self, pass: &Pass, turn: &Turn, source: Source, selection: Option<usize>) -> Value {
        let (plan, chosen) = (&self.scene.plan, selection.map(|at| (&pass.selections[at], turn.subresources[at])));
        brief(json!({
            "name": copy_name(plan, plan.source_in(turn, source)),
            "level": chosen.and_then(|(asked, own)| asked.level.as_ref().map(|_| own.level)),
            "layer": chosen.and_then(|(asked, own)| asked.layer.as_ref().map(|_| own.layer)),
        }))
    }

    fn draw(&self, pass: &Pass, turn: &Turn, raster: &Raster, scope: &Scope) -> Value {
        let attachments = pass.attachments().enumerate();
        let mut targets: Vec<_> =
            attachments.map(|(at, own)| self.part(pass, turn, Source::Current(own), Some(at))).collect();
        let depth_target = targets.pop_if(|_| raster.depth_target.is_some());
        let attribute = |own: &wgpu::VertexAttribute| {
            let format = word(own.format);
            json!({"location": own.shader_location, "offset": own.offset, "format": format})
        };
        let DepthBias { constant, slope, clamp } = raster.depth_bias;
        let bias = json!({"constant": constant, "slope": slope, "clamp": clamp});
        let count = |count: &Count| raster.indirect.is_none().then(|| count.size(scope)[0]);
        brief(json!({
            "vertices": count(&raster.vertices),
            "instances": count(&raster.instances),
            "mesh": raster.mesh.map(|mesh| &self.scene.plan.resources[mesh].name),
            "attributes": raster.attributes.iter().map(attribute).collect::<Vec<_>>(),
            "to_screen": raster.draws_to_screen(),
            "targets": targets,
            "depth_target": depth_target,
            "depth": word(raster.depth),
            "depth_bias": (raster.depth_bias != DepthBias::default()).then_some(bias),
            "multisampled": raster.draws_to_screen() || raster.smoothing != Smoothing::Never,
            "blend": word(raster.blend),
            "topology": word(raster.topology),
            "cull": word(raster.cull),
        }))
    }
}
