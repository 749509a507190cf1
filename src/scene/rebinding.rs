//! A pass's `bind` and `overrides`, by which one entry point serves many passes.

use super::bindings::resource_name;
use super::plan::{Pass, Plan};
use super::planner::Planner;
use super::selection::whole_name;
use crate::diagnostic::Diagnostic;
use crate::manifest::{Formula, Manifest, Name, PassEntry};
use crate::params::Fields;
use crate::ron_file::{Entries, Located};
use crate::shader::rewrite::walk;

impl<'a> Planner<'a> {
    /// Before a pass is planned.
    pub fn enter(&mut self, bind: &Entries<Name>, overrides: &Entries<Located<Formula>>) -> Result<(), Diagnostic> {
        self.current.bind.clear();
        self.current.overrides.clear();
        self.current.mesh = None;
        let twice = |name: &Name| name.error(self.file, format!("`{}` is given twice", name.value));
        for (name, reference) in &bind.0 {
            let variable = self.resource_variable(name)?;
            if self.current.bind.iter().any(|(other, _)| *other == variable) {
                return Err(twice(name));
            }
            self.current.bind.push((variable, reference.clone()));
        }
        for (name, formula) in &overrides.0 {
            let value = self.override_value(name, formula)?;
            if self.current.overrides.iter().any(|(other, _)| *other == name.value) {
                return Err(twice(name));
            }
            self.current.overrides.push((name.value.clone(), value));
        }
        Ok(())
    }

    fn resource_variable(&self, name: &Name) -> Result<naga::Handle<naga::GlobalVariable>, Diagnostic> {
        let is_it = |variable: &naga::GlobalVariable| variable.name.as_ref() == Some(name);
        let found = self.shader.module.global_variables.iter().find(|(_, variable)| is_it(variable));
        found.map(|(handle, _)| handle).filter(|_| self.resource_variables().any(is_it)).ok_or_else(|| {
            let message = format!("the shader has no texture, sampler or storage buffer `{}`", name.value);
            let known = self.resource_variables().filter_map(|variable| variable.name.as_deref());
            name.error(self.file, message).suggest(name, known)
        })
    }

    fn override_value(&self, name: &Name, formula: &Located<Formula>) -> Result<f64, Diagnostic> {
        let overrides = || self.fields.all.iter().filter(|field| field.is_override());
        let field = overrides().find(|field| field.path == name.value).ok_or_else(|| {
            let problem = name.error(self.file, format!("the shader has no `override {}`", name.value));
            problem.suggest(name, overrides().map(|field| &field.path))
        })?;
        let value = self.single(formula)?.constant().ok_or_else(|| {
            let problem = formula.error(self.file, "an override is compiled in, so it takes only numbers and `const`s");
            problem.hint("read what changes, such as `turn`, from a uniform")
        })?;
        field
            .shape
            .scalar
            .check(value)
            .map_err(|cause| formula.error(self.file, format!("`{}`: {cause}", name.value)))?;
        Ok(value)
    }

    /// The resource that a value of `bind` names, and whether it means its `_previous`. One that needs no entry is
    /// declared here, if no pass has used it yet.
    pub fn bound_resource(&mut self, reference: &Name) -> Result<(usize, bool), Diagnostic> {
        let (name, previous) = self.manifest.resource_meant_by(reference);
        let mut variables = self.shader.module.global_variables.iter();
        let own = variables.find(|(_, variable)| {
            let is_resource = variable.binding.is_some() && variable.space != naga::AddressSpace::Uniform;
            is_resource && self.split_name(variable).0 == name
        });
        let index = match own {
            Some((handle, _)) => self.resource_of(handle)?.0,
            None => self.resource(&reference.map(|_| name.to_owned()))?,
        };
        Ok((index, previous))
    }

    /// The variables that some pass binds to a resource.
    pub fn variables_bound_to(&self, resource: &str) -> Vec<&'a str> {
        let bound = self.manifest.all_bound().filter(|(_, to)| self.manifest.resource_meant_by(to).0 == resource);
        bound.map(|(variable, _)| variable.as_str()).collect()
    }
}

impl Manifest {
    /// And whether it means its `_previous`. One that is declared under the whole name wins over reading a suffix into it.
    pub(super) fn resource_meant_by<'r>(&self, reference: &'r str) -> (&'r str, bool) {
        let name = whole_name(reference);
        if self.declares(name) { (name, false) } else { resource_name(name) }
    }

    /// Each variable in each pass's `bind`, with what it is bound to.
    pub(super) fn all_bound(&self) -> impl Iterator<Item = &(Name, Name)> {
        self.all_passes().into_iter().flat_map(|pass| match pass {
            PassEntry::Compute(compute) => &compute.bind.0[..],
            PassEntry::Screen(raster) | PassEntry::Draw(raster) => &raster.bind.0[..],
            PassEntry::Repeat(_) => &[],
        })
    }
}

/// An override that every pass which has it sets for itself gets no widget, since that would do nothing.
pub fn hide_set_overrides(module: &naga::Module, plan: &Plan, fields: &mut Fields) {
    let mut counted = Vec::new();
    let sizes = plan.resources.iter().map(|resource| &resource.size).chain(&plan.history);
    sizes.for_each(|count| count.fields(&mut counted));
    for (handle, declared) in module.overrides.iter() {
        let sets_it = |pass: &Pass| pass.overrides.iter().any(|(name, _)| Some(name) == declared.name.as_ref());
        let field = declared.name.as_ref().and_then(|name| fields.index_of(name));
        let Some(field) = field.filter(|_| plan.passes.iter().any(sets_it)) else { continue };
        let has_it =
            |all: &naga::Arena<naga::Expression>| all.iter().any(|(_, it)| *it == naga::Expression::Override(handle));
        let reads_it = |&entry: &usize| {
            let (entry, is_shared) = (&module.entry_points[entry].function, has_it(&module.global_expressions));
            is_shared
                || has_it(&entry.expressions)
                || walk::callees(module, entry).iter().any(|&callee| has_it(&module.functions[callee].expressions))
        };
        let follows_it =
            |pass: &Pass| pass.fields.contains(&field) || (!sets_it(pass) && pass.entry_points.iter().any(reads_it));
        if !counted.contains(&field) && !plan.passes.iter().any(follows_it) {
            fields.roots.retain(|&root| fields.nodes[root].fields != (field..field + 1));
        }
    }
}
