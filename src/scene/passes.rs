//! Passes: entry points, counts, targets and vertex inputs, checked against the shader.

use naga::{BuiltIn, EntryPoint, ShaderStage};

use super::bindings::{format_name, scalar_kind};
use super::count::Count;
use super::plan::{Dispatch, Indirect, Pass, Place, Raster, ResourceKind, Source, Work};
use super::planner::Planner;
use super::screen_vertex;
use super::selection::{MAX_SELECTIONS, Selection, whole_name};
use crate::diagnostic::Diagnostic;
use crate::manifest::{
    Blend, ComputeEntry, Depth, DepthBias, Formula, IndirectEntry, Name, RasterEntry, Topology, When,
};
use crate::params::{Feed, Shape};
use crate::ron_file::Located;
use crate::shader::reads::uniform_reads;
use crate::shader::{Varying, inputs, outputs};

/// A pass that leaves `when` as it is takes that of its `Repeat`.
fn inherited(own: When, repeat: Option<When>) -> When {
    repeat.filter(|_| own == When::Frame).unwrap_or(own)
}

fn check_depth_bias(raster: &Raster) -> Result<(), &'static str> {
    let bias = raster.depth_bias;
    if bias == DepthBias::default() {
        Ok(())
    } else if !(bias.slope + bias.clamp).is_finite() {
        Err("`depth_bias` takes finite numbers")
    } else if raster.depth == Depth::Off || raster.returns_depth {
        Err("`depth_bias` is for a pass that tests the depth and returns no `frag_depth`")
    } else if !matches!(raster.topology, Topology::Triangles | Topology::TriangleStrip) {
        Err("`depth_bias` is only for triangles")
    } else {
        Ok(())
    }
}

impl<'a> Planner<'a> {
    pub fn compute_pass(
        &mut self,
        entry: &ComputeEntry,
        when: Option<When>,
        earlier: &[Pass],
    ) -> Result<Pass, Diagnostic> {
        self.enter(&entry.bind, &entry.overrides)?;
        let (work, entry_points) = self.compute(entry, &self.place_of_pass(&entry.entry))?;
        self.pass(&entry.entry, inherited(entry.when, when), &entry.enabled, (work, entry_points, Vec::new()), earlier)
    }

    pub fn raster_pass(
        &mut self,
        entry: &RasterEntry,
        covers_screen: bool,
        when: Option<When>,
        earlier: &[Pass],
    ) -> Result<Pass, Diagnostic> {
        let name = if covers_screen { &entry.fragment } else { &entry.vertex }.as_ref().ok_or_else(|| {
            let number = earlier.len() + 1;
            Diagnostic::error(format!("pass {number}: `Screen` needs `fragment`, and `Draw` needs `vertex`"))
                .in_file(&self.file.path)
        })?;
        self.enter(&entry.bind, &entry.overrides)?;
        let (work, entry_points) = self.raster(entry, covers_screen, &self.place_of_pass(name))?;
        let colours = entry.targets.iter().map(|target| self.target(target, false));
        let targets = colours.chain(entry.depth_target.iter().map(|target| self.target(target, true)));
        let selections = targets.map(|target| Ok(target?.1)).collect::<Result<_, Diagnostic>>()?;
        let pass =
            self.pass(name, inherited(entry.when, when), &entry.enabled, (work, entry_points, selections), earlier)?;
        if pass.draws_to_screen() && pass.when != When::Frame {
            return Err(pass.place.error("only a `Frame` pass can draw to the screen").hint("give it `targets`"));
        }
        if pass.indirect().is_some() && pass.bindings.iter().any(|binding| binding.by_material.len() > 1) {
            let problem = pass.place.error("an indirect draw can have only one material");
            return Err(problem.hint("give it `instances` in place of `indirect`, or each material a file of its own"));
        }
        Ok(pass)
    }

    fn pass(
        &mut self,
        name: &Name,
        when: When,
        enabled: &Option<Located<Formula>>,
        (work, entry_points, mut selections): (Work, Vec<usize>, Vec<Selection>),
        earlier: &[Pass],
    ) -> Result<Pass, Diagnostic> {
        let numbered = (2..).map(|number| format!("{} {number}", name.value));
        let mut names = std::iter::once(name.value.clone()).chain(numbered);
        let mut pass = Pass {
            name: names.find(|name| earlier.iter().all(|pass| pass.name != *name)).unwrap_or_default(),
            enabled: enabled.as_ref().map(|enabled| self.single(enabled)).transpose()?,
            bindings: self.bindings(&entry_points, &mut selections)?,
            overrides: self.current.overrides.clone(),
            fields: Vec::new(),
            repeat: self.current.repeat,
            follows_turn: false,
            place: self.place_of_pass(name),
            selections,
            when,
            work,
            entry_points,
        };
        if pass.selections.len() > MAX_SELECTIONS {
            return Err(pass.place.error(format!("a pass is limited to {MAX_SELECTIONS} targets, levels and layers")));
        }
        pass.fields = self.fields_read(&pass);
        pass.follows_turn = pass.fields.iter().any(|&field| self.fields.all[field].feed == Some(Feed::Turn))
            || pass.selections.iter().flat_map(Selection::counts).any(Count::follows_turn);
        Ok(pass)
    }

    /// Its name in `scene.ron`, or else in the shader.
    fn place_of_pass(&self, name: &Name) -> Place {
        match name.range(self.file) {
            Some(_) => self.place(name),
            None => self.place_in_shader(self.shader.function_name_span(name)),
        }
    }

    fn fields_read(&self, pass: &Pass) -> Vec<usize> {
        let module = &self.shader.module;
        let mut found = Vec::new();
        let mut reads: Vec<_> =
            pass.entry_points.iter().flat_map(|&entry| uniform_reads(module, &module.entry_points[entry])).collect();
        reads.sort_by_key(|(variable, bytes)| (*variable, bytes.start, bytes.end));
        reads.dedup();
        for (variable, bytes) in reads {
            for block in self.fields.blocks.iter().filter(|block| block.variable == variable) {
                let own = self.fields.nodes[block.node].fields.clone();
                let first_at = |offset| {
                    own.start + self.fields.all[own.clone()].partition_point(|field| field.offset < Some(offset))
                };
                found.extend(first_at(bytes.start)..first_at(bytes.end));
            }
        }
        pass.counts().for_each(|count| count.fields(&mut found));
        found.sort_unstable();
        found.dedup();
        found
    }

    fn entry_point(&self, name: &Name, stage: ShaderStage) -> Result<(usize, &'a EntryPoint), Diagnostic> {
        let shader = self.shader;
        shader.entry_points(stage).find(|(_, entry)| entry.name == name.value).ok_or_else(|| {
            let stage_name = format!("{stage:?}").to_lowercase();
            let problem = name.error(self.file, format!("the shader has no `@{stage_name}` function `{}`", name.value));
            problem.suggest(name, shader.entry_points(stage).map(|(_, entry)| &entry.name))
        })
    }

    fn compute(&mut self, compute: &ComputeEntry, place: &Place) -> Result<(Work, Vec<usize>), Diagnostic> {
        let (index, entry) = self.entry_point(&compute.entry, ShaderStage::Compute)?;
        // Declares the resources that have no entry, so that a size can name them.
        self.bindings(&[index], &mut Vec::new())?;
        let dispatch = match (&compute.threads, &compute.workgroups, &compute.indirect) {
            (Some(threads), None, None) => Dispatch::Threads(self.size(threads)?),
            (None, Some(workgroups), None) => Dispatch::Workgroups(self.size(workgroups)?),
            (None, None, Some(indirect)) => Dispatch::Indirect(self.indirect(indirect, 3)?),
            _ => {
                return Err(
                    place.error(format!("`{}` needs one of `threads`, `workgroups` and `indirect`", entry.name))
                );
            }
        };
        Ok((Work::Compute(dispatch), vec![index]))
    }

    fn indirect(&self, entry: &Located<IndirectEntry>, words: u64) -> Result<Indirect, Diagnostic> {
        let (name, offset) = match &entry.value {
            IndirectEntry::Start(name) => (name, 0),
            IndirectEntry::Offset(name, offset) => (name, u64::from(*offset)),
        };
        let buffer = self.resource(&entry.map(|_| name.clone()))?;
        match self.resources[buffer].kind {
            ResourceKind::Buffer { head, stride, .. }
                if offset % 4 == 0 && (stride > 0 || offset + 4 * words <= head) =>
            {
                Ok(Indirect { buffer, offset })
            }
            _ => {
                Err(entry
                    .error(self.file, format!("`{name}` must be a buffer with {words} u32 at a multiple of 4 bytes")))
            }
        }
    }

    fn raster(
        &mut self,
        raster: &RasterEntry,
        covers_screen: bool,
        place: &Place,
    ) -> Result<(Work, Vec<usize>), Diagnostic> {
        let module = &self.shader.module;
        let stage = |name: &Option<Name>, stage| name.as_ref().map(|name| self.entry_point(name, stage)).transpose();
        let (vertex, fragment) =
            (stage(&raster.vertex, ShaderStage::Vertex)?, stage(&raster.fragment, ShaderStage::Fragment)?);
        let has_geometry = raster.vertices.is_some() || raster.mesh.is_some() || raster.indirect.is_some();
        if covers_screen && (has_geometry || vertex.is_some() || raster.instances.is_some()) {
            return Err(place
                .error("a `Screen` pass has no vertex stage, mesh or counts")
                .hint("use `Draw` for those"));
        }
        if !covers_screen && !has_geometry {
            return Err(place.error("a `Draw` pass needs `vertices`, `mesh` or `indirect`"));
        }
        if raster.indirect.is_some() && (raster.vertices.is_some() || raster.instances.is_some()) {
            return Err(place.error("an indirect draw takes its counts from the buffer alone"));
        }
        if let (Some((_, vertex)), Some((_, fragment))) = (vertex, fragment) {
            self.check_interface(vertex, fragment)?;
        }
        let results = fragment.map(|(_, entry)| outputs(module, entry)).unwrap_or_default();
        let returns_depth =
            results.iter().any(|output| matches!(output.binding, naga::Binding::BuiltIn(BuiltIn::FragDepth)));
        let mesh = raster.mesh.as_ref().map(|file| self.mesh(file)).transpose()?;
        self.current.mesh = mesh;
        let attributes = match vertex {
            Some((_, entry)) if self.is_inferred => self.substitute_attributes(entry),
            Some((_, entry)) => {
                mesh.into_iter().try_for_each(|mesh| self.complete_mesh(entry, mesh))?;
                self.attributes(entry, mesh)?
            }
            None => Vec::new(),
        };
        let generated_vertex = fragment
            .filter(|_| covers_screen)
            .map(|(_, entry)| screen_vertex::generate(self.shader, entry, self.assumptions));
        let count =
            |formula: &Option<_>, otherwise| formula.as_ref().map_or(Ok(otherwise), |formula| self.single(formula));
        let mut planned = Raster {
            generated_vertex,
            vertices: count(&raster.vertices, mesh.map_or(Count::number(3.0), |mesh| Count::resource(mesh, 1)))?,
            instances: count(&raster.instances, Count::number(1.0))?,
            indirect: raster
                .indirect
                .as_ref()
                .map(|entry| self.indirect(entry, if mesh.is_some() { 5 } else { 4 }))
                .transpose()?,
            attributes,
            targets: raster
                .targets
                .iter()
                .map(|name| Ok(self.target(name, false)?.0))
                .collect::<Result<_, Diagnostic>>()?,
            depth_target: raster
                .depth_target
                .as_ref()
                .map(|name| self.target(name, true))
                .transpose()?
                .map(|(index, _)| index),
            depth: Depth::Off,
            depth_bias: raster.depth_bias,
            returns_depth,
            smoothing: Default::default(),
            blend: raster.blend,
            topology: raster.topology,
            cull: raster.cull,
            mesh,
        };
        let has_depth = planned.draws_to_screen() || planned.depth_target.is_some();
        let usual_depth = if has_depth && (!covers_screen || returns_depth) { Depth::Write } else { Depth::Off };
        planned.depth = raster.depth.unwrap_or(usual_depth);
        if !has_depth && (planned.depth != Depth::Off || returns_depth) {
            return Err(place.error("this pass uses depth, so it needs a `depth_target`"));
        }
        check_depth_bias(&planned).map_err(|cause| place.error(cause))?;
        self.check_results(&planned, &results, place)?;
        Ok((
            Work::Raster(Box::new(planned)),
            [vertex, fragment].into_iter().flatten().map(|(index, _)| index).collect(),
        ))
    }

    fn target(&self, reference: &Name, is_depth: bool) -> Result<(usize, Selection), Diagnostic> {
        let name = reference.map(|reference| whole_name(reference).to_owned());
        let (index, name) = (self.resource(&name)?, name.value);
        let (kind, selection) = (&self.resources[index].kind, self.selection(reference, Source::Current(index), true)?);
        if !matches!(kind, ResourceKind::Texture { format, .. } if format.has_depth_aspect() == is_depth) {
            let aspect = if is_depth { "depth" } else { "colour" };
            return Err(selection.place.error(format!("`{name}` is not a {aspect} `Texture`")));
        }
        if kind.is_layered() && selection.layer.is_none() {
            let problem = selection.place.error(format!("a pass draws to only one layer of `{name}`"));
            return Err(problem.hint(format!("write `{name}.layer(0)`, or `{name}.layer(turn)` in a `Repeat`")));
        }
        Ok((index, selection))
    }

    /// Each target needs a result with its kind and number of channels.
    fn check_results(&self, raster: &Raster, results: &[Varying], place: &Place) -> Result<(), Diagnostic> {
        let mut targets: Vec<_> = (raster.targets.iter().map(|&index| &self.resources[index]))
            .filter_map(|resource| Some((format!("`{}`", resource.name), resource.kind.format()?)))
            .collect();
        if raster.draws_to_screen() {
            targets.push(("the screen".into(), wgpu::TextureFormat::Rgba8Unorm));
        }
        for (location, (name, format)) in targets.into_iter().enumerate() {
            let result = results.iter().find(|output| output.location() == Some(location as u32));
            let ty = result.map(|output| &self.shader.module.types[output.ty].inner);
            let (kind, channels) = (scalar_kind(format), usize::from(format.components()));
            if !ty.is_some_and(|ty| {
                ty.scalar_kind() == Some(kind) && Shape::of(ty).is_some_and(|shape| shape.rows >= channels)
            }) {
                let found = result.map_or("nothing".into(), |output| self.shader.type_name(output.ty));
                let format = format_name(format);
                return Err(place.error(format!(
                    "{name} is {format}, and the fragment stage returns {found} at @location({location})"
                )));
            }
            let features = format.guaranteed_format_features(wgpu::Features::empty());
            if raster.blend != Blend::Replace && !features.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE) {
                return Err(place.error(format!("{name} is {}, which cannot be blended", format_name(format))));
            }
        }
        Ok(())
    }

    fn check_interface(&self, vertex: &EntryPoint, fragment: &EntryPoint) -> Result<(), Diagnostic> {
        let module = &self.shader.module;
        let given = outputs(module, vertex);
        for input in inputs(module, fragment) {
            let Some(location) = input.location() else { continue };
            let output = given.iter().find(|output| output.location() == Some(location));
            if output.is_none_or(|output| module.types[output.ty].inner != module.types[input.ty].inner) {
                let (name, ty) = (input.name, self.shader.type_name(input.ty));
                let found = output.map_or("nothing".into(), |output| self.shader.type_name(output.ty));
                let message =
                    format!("`{name}` takes {ty} at @location({location}), where `{}` returns {found}", vertex.name);
                return Err(self.shader.error_at_function(&fragment.name, message));
            }
        }
        Ok(())
    }
}
