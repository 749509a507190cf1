//! One trace on its way.

use std::sync::Arc;

use naga::ShaderStage;

use super::aim::{self, Aim};
use super::primitive::{self, Unshared};
use super::sweep::{Setup, Sweep, Work};
use super::winner::{Name, Targets};
use super::{Kept, Order, Prepared, Traced};
use crate::diagnostic::Diagnostic;
use crate::gpu::instance;
use crate::gpu::step::{self, Part, Step};
use crate::gpu::tap::Side;
use crate::gpu::view::DEPTH_FORMAT;
use crate::gpu::{Program, Readback};
use crate::manifest::When;
use crate::params::Inputs;
use crate::scene::mesh::Mesh;
use crate::scene::plan::{Asset, Pass};
use crate::shader::rewrite::record::header;
use crate::trace::{self, Fate, Fragment, Kind, Subject, Target, Trace};

pub struct Job {
    target: Target,
    aim: Aim,
    program: Arc<Program>,
    passes: Vec<Prepared>,
    /// Of what the passes draw to.
    size: [u32; 2],
    is_ahead: bool,
    /// For each indirect pass, its arguments on their way back.
    counts: Vec<(usize, Readback)>,
    sweep: Option<Sweep>,
    /// The fragment that is to record.
    wanted: Name,
    /// Once the pixel has been drawn: whether that fragment holds any of it, and how many ran there.
    found: Option<(bool, u32)>,
}

impl Job {
    pub fn new(kept: &mut Kept, order: &Order) -> Result<Self, Diagnostic> {
        let Order { aim, program, instance, request, .. } = *order;
        let (gpu, plan) = (&kept.gpu, &program.scene.plan);
        let when = aim.passes.first().map_or(When::Frame, |&first| plan.passes[first].when);
        let is_ahead = order.taps.iter().any(|tap| tap.is_filled && tap.is_ahead);
        let tick = if is_ahead { instance.next_tick } else { instance.next_tick.saturating_sub(1) };
        let recalled = order.timeline.for_tick(tick, request);
        let inputs = match when {
            When::Once => request.inputs().at_tick(0),
            // A value that has changed since then shows what it would have done.
            When::Tick => Inputs { values: &request.values, ..recalled.inputs().at_tick(tick) },
            When::Frame => request.inputs(),
        };
        let sizes = program.scene.sizes(&request.inputs(), &gpu.device.limits())?;
        let job = instance::Job { gpu, program, inputs, sizes: &sizes };

        let longest_run =
            program.passes.iter().flat_map(|built| &built.script).map(|script| script.longest_run()).max();
        let words = kept.room + longest_run.unwrap_or_default();
        if kept.buffer.size() != 4 * u64::from(header::RUNS + words) {
            kept.buffer = super::buffer(gpu, words);
        }
        let twin = &mut kept.twin;
        (twin.resources, twin.recording) = (instance.resources.clone(), Some(kept.buffer.clone()));
        twin.adopt(&job);
        twin.costs.follow_inputs(program, &inputs);
        let mut steps = Vec::new();
        for pipeline in (0..program.passes.len()).filter(|&it| aim.passes.contains(&program.passes[it].index)) {
            let step = Step::again(gpu, program, (pipeline, aim.turn), &job.scope(&inputs))?;
            steps.push(step.ok_or_else(|| aim::switched_off(&program.pass(pipeline).name))?);
        }
        twin.write_uniforms(gpu, program, when, &inputs, &steps);
        twin.bind_groups.clear();

        let (mut spare, mut encoder) =
            (std::mem::take(&mut kept.copies), gpu.device.create_command_encoder(&Default::default()));
        let (mut passes, mut size) = (Vec::new(), request.size);
        for step in steps {
            let pass = program.pass(step.pipeline);
            let tap = order.taps.iter().find(|tap| tap.is_at(&pass.name, Side::Before));
            let (mut resources, mut originals) = (instance.resources.clone(), Vec::new());
            crate::gpu::input_textures::write_apart(gpu, plan, &mut resources, when, &inputs);
            for index in aim.changing(plan, step.turn.pass) {
                let resource = &plan.resources[index];
                let source = tap.and_then(|tap| tap.copy_of(&resource.name)).unwrap_or(&instance.resources[index]);
                let mut copy = || {
                    let copy = source.copy(gpu, resource, &mut spare, &mut encoder);
                    kept.copies.push(copy.clone());
                    copy
                };
                resources[index] = copy();
                if aim.stage == ShaderStage::Fragment && pass.writes().any(|written| written == index) {
                    originals.push((index, copy()));
                }
            }
            twin.resources.clone_from(&resources);
            twin.bind(gpu, program, &step);
            let mesh = plan.mesh_of(pass).filter(|_| aim.stage == ShaderStage::Vertex);
            if let Some(material) = mesh.and_then(|mesh| mesh.0.material_of_vertex(aim.place[0])) {
                twin.choose_material(program, &step, material);
            }
            size = step.target;
            // Only one pixel is drawn, which is all that a slice has to reckon with.
            passes.push(Prepared { step: Step { target: [1, 1], ..step }, resources, originals, mesh: None });
        }
        gpu.queue.submit([encoder.finish()]);
        let count = |(index, Prepared { step, resources, .. }): (usize, &Prepared)| {
            let indirect = program.pass(step.pipeline).indirect()?;
            Some((
                index,
                step.read_arguments(gpu, program, (resources[indirect.buffer].current.buffer()?, indirect.offset)),
            ))
        };
        Ok(Self {
            counts: passes.iter().enumerate().filter_map(count).collect(),
            target: order.target.clone(),
            aim: aim.clone(),
            program: program.clone(),
            passes,
            size,
            is_ahead,
            sweep: None,
            wanted: Name::default(),
            found: None,
        })
    }

    pub fn advance(&mut self, kept: &mut Kept) -> Result<Option<Traced>, Diagnostic> {
        while let Some((index, count)) = self.counts.last() {
            let Some(arguments) = count.poll() else { return Ok(None) };
            self.passes[*index].step.count(&kept.gpu, &self.program, &arguments?.words())?;
            self.counts.pop();
        }
        if self.sweep.is_none() {
            let work = if self.aim.stage == ShaderStage::Fragment { self.whole_draws(kept)? } else { self.dispatch()? };
            self.begin(kept, work);
        }
        loop {
            let Self { aim, program, passes, sweep: Some(sweep), .. } = self else { return Ok(None) };
            let kept_depth = aim
                .kept_depth(&program.scene.plan)
                .and_then(|_| kept.twin.bound(program, &passes.first()?.step)?.targets.last().cloned());
            let kept_depth = kept_depth.as_ref();
            let setup = Setup { program, passes, stage: aim.stage, pixel: [aim.place[0], aim.place[1]], kept_depth };
            let Some(words) = sweep.advance(kept, &setup)? else { return Ok(None) };
            if self.aim.stage != ShaderStage::Fragment || self.found.is_some() || self.find_fragment(kept, &words)? {
                return self.finish(kept, &words).map(Some);
            }
            let work = self.primitive(kept)?.1;
            self.begin(kept, vec![(work, None)]);
        }
    }

    fn pass(&self, prepared: &Prepared) -> &Pass {
        self.program.pass(prepared.step.pipeline)
    }

    fn index(&self, prepared: &Prepared) -> usize {
        self.program.passes[prepared.step.pipeline].index
    }

    /// The pass of the invocation that records.
    fn chosen(&self) -> Result<&Prepared, Diagnostic> {
        let is_chosen =
            |prepared: &&Prepared| self.aim.stage != ShaderStage::Fragment || self.index(prepared) == self.wanted.pass;
        self.passes.iter().find(is_chosen).ok_or_else(aim::nothing_drawn)
    }

    fn mesh(&self, prepared: &Prepared) -> Option<(usize, Asset<Mesh>)> {
        let pass = self.pass(prepared);
        pass.raster()?.mesh.zip(self.program.scene.plan.mesh_of(pass).cloned())
    }

    fn dispatch(&self) -> Result<Vec<Work>, Diagnostic> {
        let (Aim { stage, place, .. }, prepared) = (&self.aim, self.chosen()?);
        let (step, module) = (prepared.step, &self.program.scene.shader.module);
        aim::check(&self.program, &step, *stage, *place)?;
        if *stage == ShaderStage::Vertex {
            return Ok(vec![(step, Some(Part([0..1, 0..1, 0..1])))]);
        }
        // Only through atomics can one workgroup depend on what others do meanwhile.
        let mut bound = self.pass(prepared).bindings.iter().map(|bound| module.global_variables[bound.variable].ty);
        if bound.any(|ty| has_atomics(module, ty)) {
            return Ok(vec![(step, None)]);
        }
        let (grid, size) = (step.grid(&self.program), step::workgroup_size(&self.program, step.pipeline));
        let ([x, y, z], stride) = (std::array::from_fn(|axis| place[axis] / size[axis].max(1)), grid.stride());
        let row = (0..grid.sides[1]).find(|row| row * stride % grid.sides[1] == y).unwrap_or_default();
        Ok(vec![(step, Some(Part([x..x + 1, row..row + 1, z..z + 1])))])
    }

    fn whole_draws(&mut self, kept: &mut Kept) -> Result<Vec<Work>, Diagnostic> {
        let old = std::mem::take(&mut kept.meshes);
        for index in 0..self.passes.len() {
            let Some((resource, mesh)) = self.mesh(&self.passes[index]) else { continue };
            let Prepared { step, resources, mesh: own, .. } = &mut self.passes[index];
            let base = std::mem::take(&mut step.starts[2]);
            let known = old.iter().chain(&kept.meshes).find(|known| known.mesh == mesh && known.base == base).cloned();
            let unshared = own.insert(known.map_or_else(|| Unshared::new(&kept.gpu, mesh, base), Ok)?);
            resources[resource].current = unshared.object.clone();
            kept.meshes.push(unshared.clone());
        }
        let (scene, options) = (&self.program.scene, &self.program.options);
        let (samples, depth) = match self.passes.first().and_then(|first| self.pass(first).raster()) {
            Some(raster) if !raster.draws_to_screen() => {
                (1, raster.depth_target.and_then(|depth| scene.plan.resources[depth].kind.format()))
            }
            _ => (self.program.samples(), options.has_depth(scene).then_some(DEPTH_FORMAT)),
        };
        kept.targets = Some(Targets::fit(kept.targets.take(), &kept.gpu, self.size, samples, depth));
        let last = Name { pass: self.aim.passes.last().copied().unwrap_or_default(), ..Name::default() };
        self.wanted = kept.last_winner.unwrap_or(last);
        Ok(self.passes.iter().map(|prepared| (prepared.step, None)).collect())
    }

    /// Empties the buffer, says in its header who is to record, and undoes what an earlier sweep stored.
    fn begin(&mut self, kept: &Kept, work: Vec<Work>) {
        let (gpu, buffer, Name { pass, vertex, instance }) = (&kept.gpu, &kept.buffer, self.wanted);
        let mut words = vec![0; header::RUNS as usize];
        let mut set = |first: u32, values: &[u32]| words[first as usize..][..values.len()].copy_from_slice(values);
        set(header::PLACE, &self.aim.place);
        set(header::WANTED, &[pass as u32, vertex, instance]);
        set(header::LIMIT, &[kept.room]);
        let mesh =
            self.passes.first().filter(|_| self.aim.stage == ShaderStage::Vertex).and_then(|only| self.mesh(only));
        if let Some(attributes) = mesh.as_ref().and_then(|(_, mesh)| mesh.0.vertices.get(self.aim.place[0] as usize)) {
            set(header::ATTRIBUTES, bytemuck::cast_slice(attributes));
        }
        gpu.queue.write_buffer(buffer, 0, bytemuck::cast_slice(&words));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.clear_buffer(buffer, 4 * u64::from(header::RUNS), None);
        for Prepared { resources, originals, .. } in self.passes.iter().filter(|_| self.sweep.is_some()) {
            originals
                .iter()
                .for_each(|(index, original)| original.current.copy_to(gpu, &resources[*index].current, &mut encoder));
        }
        gpu.queue.submit([encoder.finish()]);
        self.sweep = Some(Sweep::new(work));
    }

    /// Returns whether it is the one that has recorded already.
    fn find_fragment(&mut self, kept: &mut Kept, words: &[u32]) -> Result<bool, Diagnostic> {
        let Aim { passes, is_named, .. } = &self.aim;
        let eligible = if *is_named { &passes[passes.len().saturating_sub(1)..] } else { &passes[..] };
        let winner = Name::winner(words, |pass| eligible.contains(&pass));
        let name = winner
            .or_else(|| eligible.iter().rev().find_map(|&pass| Name::any(words, pass)))
            .ok_or_else(aim::nothing_drawn)?;
        let overdraw =
            passes.iter().fold(0, |sum: u32, &pass| sum.saturating_add(words[header::FRAGMENTS as usize + pass]));
        (self.found, kept.last_winner) = (Some((winner.is_some(), overdraw)), Some(name));
        Ok(std::mem::replace(&mut self.wanted, name) == name)
    }

    /// The wanted fragment's vertices, and a step that draws them.
    fn primitive(&self, kept: &Kept) -> Result<(Vec<u32>, Step), Diagnostic> {
        let (prepared, Name { vertex, instance, .. }) = (self.chosen()?, self.wanted);
        if self.pass(prepared).raster().is_some_and(|raster| raster.generated_vertex.is_some()) {
            return Ok((Vec::new(), prepared.step));
        }
        let (places, step) = primitive::around(&kept.gpu, &self.program, &prepared.step, vertex, instance);
        Ok((places.map(|place| prepared.mesh.as_ref().map_or(place, |mesh| mesh.index(place))).collect(), step))
    }

    fn finish(&self, kept: &mut Kept, words: &[u32]) -> Result<Traced, Diagnostic> {
        let (prepared, [x, y, z]) = (self.chosen()?, self.aim.place);
        let script = self.program.passes[prepared.step.pipeline].script.clone().unwrap_or_default();
        let (steps, length) = trace::decode(&script, &words[header::RUNS as usize..], kept.room);
        let has_overflowed = length >= kept.room;
        if kept.fit(length) {
            return Ok(Traced::Outgrown);
        }
        let subject = match self.found {
            Some((has_won, overdraw)) => {
                let fate = match steps.last().map(|step| step.site.kind) {
                    _ if has_won => Fate::Drawn,
                    Some(Kind::Discard) => Fate::Discarded,
                    _ => Fate::Unseen,
                };
                let (vertices, instance) = (self.primitive(kept)?.0, self.wanted.instance);
                Subject::Fragment(Fragment { pixel: [x, y], size: self.size, fate, overdraw, vertices, instance })
            }
            None if self.aim.stage == ShaderStage::Vertex => Subject::Vertex { vertex: x, instance: y },
            None => Subject::Thread([x, y, z]),
        };
        Ok(Traced::Done(Box::new(Trace {
            scene: self.program.scene.clone(),
            target: self.target.clone(),
            pass: self.pass(prepared).name.clone(),
            turn: self.pass(prepared).repeat.map(|_| prepared.step.turn.number),
            subject,
            is_ahead: self.is_ahead,
            has_overflowed,
            steps,
            sites: script.sites.clone(),
        })))
    }
}

fn has_atomics(module: &naga::Module, ty: naga::Handle<naga::Type>) -> bool {
    match &module.types[ty].inner {
        naga::TypeInner::Atomic(_) => true,
        naga::TypeInner::Array { base, .. } => has_atomics(module, *base),
        naga::TypeInner::Struct { members, .. } => members.iter().any(|member| has_atomics(module, member.ty)),
        _ => false,
    }
}
