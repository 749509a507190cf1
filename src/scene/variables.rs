//! The variables of a scene that can be shown as the picture.

use std::collections::HashSet;

use naga::ShaderStage;

use super::Scene;
use super::plan::Pass;
use crate::diagnostic::Diagnostic;
use crate::jobs::on_compiler_stack;
use crate::shader::rewrite::{self, Variable};

impl Scene {
    /// Every variable of its fragment stages, and then of their vertex stages, each once.
    pub fn variables(&self) -> Vec<Variable> {
        let mut all = self.variables_by_pass().unwrap_or_default().concat();
        all.sort_by_key(|variable| variable.stage != ShaderStage::Fragment);
        let mut paths = HashSet::new();
        all.retain(|variable| paths.insert(variable.path()));
        all
    }

    /// The variable that `NAME` or `FUNCTION.NAME` stands for, and the passes that have it.
    pub fn find_variable(&self, query: &str) -> Result<(Variable, Vec<usize>), Diagnostic> {
        let by_pass = self.variables_by_pass()?;
        let all = by_pass.concat();
        let found = rewrite::find(&all, query).map_err(|error| self.shader.source.error(None, error.to_string()))?;
        Ok((found.clone(), (0..by_pass.len()).filter(|&pass| by_pass[pass].contains(found)).collect()))
    }

    /// The name of a pass's fragment entry point.
    pub fn fragment_of(&self, pass: &Pass) -> Option<&str> {
        let mut entries = pass.entry_points.iter().map(|&index| &self.shader.module.entry_points[index]);
        entries.find(|entry| entry.stage == ShaderStage::Fragment).map(|entry| entry.name.as_str())
    }

    fn variables_by_pass(&self) -> Result<Vec<Vec<Variable>>, Diagnostic> {
        on_compiler_stack(|| {
            let module = self.shader.with_declarations()?;
            let of_pass = |pass: &Pass| {
                let entries = pass.entry_points.iter().filter(|_| self.fragment_of(pass).is_some());
                entries.flat_map(|&entry| rewrite::variables(&module, entry)).collect()
            };
            Ok(self.plan.passes.iter().map(of_pass).collect())
        })
    }
}
