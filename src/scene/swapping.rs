//! Whether a resource may change places with its copy at each turn of a `Repeat`, which is far quicker than copying it.
//!
//! After a swap, whatever a turn leaves alone is two turns old. The two start alike, so that cannot show if every turn
//! writes the same places, and nothing looks before it has.

use naga::valid::GlobalUse;
use naga::{AddressSpace, Block, Expression, Function, GlobalVariable, Handle, Statement, TypeInner};

use super::count::Count;
use super::plan::{Pass, ResourceKind, Source};
use super::planner::Planner;
use crate::manifest::{Blend, Depth};
use crate::shader::rewrite::walk;

/// Of following changes through variables. Code that needs more is copied.
const ROUNDS: usize = 8;

/// `passes` are those of one `Repeat`.
pub fn equals_copying(planner: &Planner, passes: &[Pass], resource: usize) -> bool {
    let writes = |pass: &Pass| pass.writes().any(|written| written == resource);
    let reads = |pass: &Pass| pass.bindings.iter().any(|it| it.reads && it.source == Source::Current(resource));
    let Some(at) = passes.iter().position(writes) else { return false };
    let (writer, module) = (&passes[at], &planner.shader.module);
    let is_irregular = |pass: &Pass| pass.indirect().is_some() || pass.counts().any(Count::follows_turn);
    if passes[at + 1..].iter().any(writes)
        || passes[..=at].iter().any(reads)
        || passes.iter().any(is_irregular)
        || matches!(planner.resources[resource].kind, ResourceKind::Texture { makes_mipmaps: true, .. })
    {
        return false;
    }
    let Some(function) = writer.entry_points.last().map(|&entry| &module.entry_points[entry].function) else {
        return false;
    };
    if let Some(raster) = writer.raster() {
        let mut discards = false;
        for function in walk::callees(module, function).iter().map(|&it| &module.functions[it]).chain([function]) {
            walk::statements(&function.body, &mut |statement, _| discards |= matches!(statement, Statement::Kill));
        }
        let covers = raster.generated_vertex.is_some() && raster.depth == Depth::Off && !discards;
        return covers && raster.blend == Blend::Replace && raster.targets.contains(&resource);
    }
    let mut targets = writer.bindings.iter().filter(|bound| bound.writes && bound.resource() == Some(resource));
    targets.all(|target| Changes::new(planner, passes, writer, function, target.variable).leave_stores_alone())
}

/// What may differ from turn to turn in an entry point.
struct Changes<'a> {
    planner: &'a Planner<'a>,
    function: &'a Function,
    target: Handle<GlobalVariable>,
    globals: Vec<Handle<GlobalVariable>>,
    locals: Vec<bool>,
    /// By expression. The result of a call keeps what an earlier round found.
    values: Vec<bool>,
    /// The function may have returned, in some turns only.
    may_have_left: bool,
}

impl<'a> Changes<'a> {
    fn new(
        planner: &'a Planner<'a>,
        passes: &[Pass],
        writer: &Pass,
        function: &'a Function,
        target: Handle<GlobalVariable>,
    ) -> Self {
        let changes = |source| match source {
            Source::Uniform(block) => planner.fields.turn_fields(block).next().is_some(),
            other => passes.iter().flat_map(Pass::writes).any(|written| Some(written) == other.resource()),
        };
        let bound = writer.bindings.iter().filter(|bound| bound.variable != target && changes(bound.source));
        let all = planner.shader.module.global_variables.iter();
        let shared = all.filter(|(_, it)| matches!(it.space, AddressSpace::Private | AddressSpace::WorkGroup));
        let globals = bound.map(|bound| bound.variable).chain(shared.map(|(handle, _)| handle)).collect();
        let (locals, values) = (vec![false; function.local_variables.len()], vec![false; function.expressions.len()]);
        Self { planner, function, target, globals, locals, values, may_have_left: false }
    }

    /// Whether they decide neither where the target is stored to, nor whether it is.
    fn leave_stores_alone(mut self) -> bool {
        for _ in 0..ROUNDS {
            let before = (self.locals.clone(), self.values.clone());
            for (handle, expression) in self.function.expressions.iter() {
                self.values[handle.index()] |= self.may_change(expression);
            }
            self.may_have_left = false;
            if !self.follow(&self.function.body, false) {
                return false;
            }
            if (&self.locals, &self.values) == (&before.0, &before.1) {
                return true;
            }
        }
        false
    }

    fn may_change(&self, expression: &Expression) -> bool {
        match *expression {
            Expression::GlobalVariable(global) => self.globals.contains(&global),
            Expression::LocalVariable(local) => self.locals[local.index()],
            Expression::AccessIndex { base, index } if self.is_beside_turn(base, index) => false,
            Expression::ImageQuery { query: naga::ImageQuery::Size { level: Some(level) }, .. } => {
                self.values[level.index()]
            }
            Expression::ImageQuery { .. } | Expression::ArrayLength(_) => false,
            Expression::AtomicResult { .. }
            | Expression::WorkGroupUniformLoadResult { .. }
            | Expression::SubgroupBallotResult
            | Expression::SubgroupOperationResult { .. } => true,
            _ => walk::expression_operands(&mut expression.clone()).iter().any(|operand| self.values[operand.index()]),
        }
    }

    /// Whether this is a member of a uniform that does not hold the turn's number.
    fn is_beside_turn(&self, base: Handle<Expression>, member: u32) -> bool {
        let Planner { shader, fields, .. } = self.planner;
        let Expression::GlobalVariable(global) = self.function.expressions[base] else { return false };
        let block = fields.blocks.iter().position(|block| block.variable == global);
        let ty = &shader.module.types[shader.module.global_variables[global].ty].inner;
        let (Some(block), TypeInner::Struct { members, .. }) = (block, ty) else { return false };
        let start = |member: u32| members.get(member as usize).map_or(u32::MAX, |member| member.offset);
        fields.turn_fields(block).filter_map(|it| it.offset).all(|at| !(start(member)..start(member + 1)).contains(&at))
    }

    /// `is_unsure`: the block may run in some turns only. Returns whether its stores to the target are the same in all.
    fn follow(&mut self, block: &Block, is_unsure: bool) -> bool {
        let (expressions, target) = (&self.function.expressions, Expression::GlobalVariable(self.target));
        let root = |pointer| walk::pointer_root(expressions, pointer);
        block.iter().all(|statement| {
            let changes = |value: Handle<Expression>| self.values[value.index()];
            let is_sure = !is_unsure && !self.may_have_left;
            match *statement {
                Statement::Return { .. } => self.may_have_left |= is_unsure,
                Statement::ImageStore { image, coordinate, array_index, .. } if *root(image) == target => {
                    return is_sure && !changes(coordinate) && !array_index.is_some_and(changes);
                }
                Statement::Store { pointer, .. } if *root(pointer) == target => return is_sure && !changes(pointer),
                Statement::Store { pointer, value } => {
                    if let Expression::LocalVariable(local) = *root(pointer) {
                        self.locals[local.index()] |= is_unsure || changes(pointer) || changes(value);
                    }
                }
                Statement::Call { function, ref arguments, result } => {
                    let uses = &self.planner.shader.info[function];
                    let reads_changes = self.globals.iter().any(|&global| uses[global].contains(GlobalUse::READ));
                    let may_differ = reads_changes || arguments.iter().copied().any(changes);
                    result.iter().for_each(|result| self.values[result.index()] |= may_differ);
                    for &argument in arguments {
                        if let Expression::LocalVariable(local) = *root(argument) {
                            self.locals[local.index()] = true;
                        }
                    }
                    let hands_it_on = arguments.iter().any(|&argument| *root(argument) == target);
                    return !hands_it_on && !uses[self.target].contains(GlobalUse::WRITE);
                }
                _ => {
                    let is_unsure = match *statement {
                        Statement::Block(_) => is_unsure,
                        Statement::If { condition, .. } => is_unsure || changes(condition),
                        _ => true,
                    };
                    return walk::children(statement).into_iter().all(|child| self.follow(child, is_unsure));
                }
            }
            true
        })
    }
}
