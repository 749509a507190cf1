//! Whether a scene has what a lesson's `@trace` asks for.

use naga::{Function, ShaderStage};

use crate::diagnostic::Diagnostic;
use crate::scene::Scene;
use crate::shader::outline::Outline;
use crate::shader::rewrite::walk;
use crate::trace::Invocation;

pub fn check(scene: &Scene, outline: &Outline, of: Invocation, plotted: Option<&str>) -> Result<(), Diagnostic> {
    let (stages, lacking): (&[_], _) = match of {
        // A compute pass may paint the picture.
        Invocation::Pixel(_) => (&[ShaderStage::Fragment, ShaderStage::Compute], "no pass has a fragment stage"),
        Invocation::Vertex { .. } => (&[ShaderStage::Vertex], "no pass has a vertex stage"),
        Invocation::Thread(_) => (&[ShaderStage::Compute], "no pass has a compute stage"),
    };
    let module = &scene.shader.module;
    let entries =
        scene.plan.passes.iter().flat_map(|pass| &pass.entry_points).map(|&index| &module.entry_points[index]);
    let functions: Vec<_> = (entries.filter(|entry| stages.contains(&entry.stage)))
        .flat_map(|entry| {
            let callees = walk::callees(module, &entry.function).into_iter().map(|callee| &module.functions[callee]);
            std::iter::once(&entry.function).chain(callees)
        })
        .collect();
    if functions.is_empty() {
        return Err(Diagnostic::error(lacking));
    }
    let Some(path) = plotted else { return Ok(()) };
    let words: Vec<_> = path.split('.').collect();
    let has_it = |function: &&Function| {
        let own = function.name.as_deref().unwrap_or_default();
        // naga forgets the first name of a value that has two.
        let has = |name: &str| {
            variables(function).any(|known| known == name) || outline.find(&format!("{own}.{name}")).is_ok()
        };
        has(words[0]) || (words[0] == own && words.get(1).is_some_and(|name| has(name)))
    };
    let is_global = module.global_variables.iter().any(|(_, global)| global.name.as_deref() == Some(words[0]));
    if is_global || functions.iter().any(has_it) {
        return Ok(());
    }
    let known = functions.iter().flat_map(|function| variables(function));
    let problem = Diagnostic::error(format!("the traced code has no variable `{path}`"));
    Err(problem.suggest(words[words.len() - 1], known))
}

fn variables(function: &Function) -> impl Iterator<Item = &String> {
    let arguments = function.arguments.iter().filter_map(|argument| argument.name.as_ref());
    let vars = function.local_variables.iter().filter_map(|(_, variable)| variable.name.as_ref());
    arguments.chain(vars).chain(function.named_expressions.values())
}
