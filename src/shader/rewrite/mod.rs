//! Rewrites of naga's IR. Each takes a valid module and leaves a valid one.

pub mod budget;
pub(super) mod code;
mod cost;
pub mod declarations;
mod folding;
pub mod literals;
pub mod placement;
pub mod record;
mod show;
#[cfg(test)]
mod tests;
pub mod texels;
pub mod textures;
mod trips;
mod variables;
pub(crate) mod walk;
mod wrapper;

pub use cost::{inlined_size, stage_steps};
pub use show::show;
pub use variables::{ShowError, Variable, find, variables};
pub use wrapper::expose_built_ins;

/// Drops all that cannot change what the entry points compute, so that an edit to anything else
/// leaves the module equal. The names of entry points and global variables stay.
pub fn strip(module: &mut naga::Module) {
    module.doc_comments = None;
    for (_, constant) in module.constants.iter_mut() {
        constant.name = None;
    }
    for function in walk::functions_mut(module) {
        function.name = None;
        function.named_expressions.clear();
        for argument in &mut function.arguments {
            argument.name = None;
        }
        for (_, local) in function.local_variables.iter_mut() {
            local.name = None;
        }
    }
    naga::compact::compact(module, naga::compact::KeepUnused::No);
}
