//! The variables of a scene that can be shown as the picture.

use super::Scene;
use super::plan::Pass;
use crate::diagnostic::Diagnostic;
use crate::jobs::on_compiler_stack;
use crate::shader::rewrite::{self, Variable};

impl Scene {
    /// Every variable of its fragment stages, each once.
    pub fn variables(&self) -> Vec<Variable> {
        let by_path = self.variables_by_pass().into_iter().flatten().map(|variable| (variable.path(), variable));
        by_path.collect::<indexmap::IndexMap<_, _>>().into_values().collect()
    }

    /// The variable that `NAME` or `FUNCTION.NAME` stands for, and the passes that have it.
    pub fn find_variable(&self, query: &str) -> Result<(Variable, Vec<usize>), Diagnostic> {
        let by_pass = self.variables_by_pass();
        let all = by_pass.concat();
        let found = rewrite::find(&all, query).map_err(|error| self.shader.source.error(None, error.to_string()))?;
        Ok((found.clone(), (0..by_pass.len()).filter(|&pass| by_pass[pass].contains(found)).collect()))
    }

    /// The name of a pass's fragment entry point.
    pub fn fragment_of(&self, pass: &Pass) -> Option<&str> {
        let mut entries = pass.entry_points.iter().map(|&index| &self.shader.module.entry_points[index]);
        entries.find(|entry| entry.stage == naga::ShaderStage::Fragment).map(|entry| entry.name.as_str())
    }

    fn variables_by_pass(&self) -> Vec<Vec<Variable>> {
        let listed = on_compiler_stack(|| {
            let module = self.shader.with_every_name();
            let of_pass =
                |pass| self.fragment_of(pass).map_or_else(Vec::new, |entry| rewrite::variables(&module, entry));
            Ok(self.plan.passes.iter().map(of_pass).collect())
        });
        listed.unwrap_or_default()
    }
}
