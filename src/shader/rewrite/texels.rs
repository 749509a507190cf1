//! Turns a compute stage whose threads write only their own texel into a fragment stage that draws those texels.

use std::collections::HashMap;

use naga::{
    AddressSpace, BinaryOperator as Op, Binding, Block, BuiltIn, Expression, Function, FunctionArgument, Handle,
    ImageClass, ImageDimension, ImageQuery, LocalVariable, Module, Scalar, ScalarKind, ShaderStage, Span, Statement,
    StorageAccess, Type, TypeInner, VectorSize,
};

use super::code::{self, Code, Global, Value};
use super::walk;
use super::wrapper::{Output, Wrapper};

/// Why a compute stage cannot be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// It may write somewhere other than at `global_invocation_id.xy`.
    OtherTexel,
    /// It does not write exactly one flat, write-only texture, by its own name.
    Target,
    /// Its threads work together, or know of more than their own two-dimensional place.
    Workgroup,
}

/// The texture whose own texel is all that each thread of this entry point writes. The span may be undefined.
pub fn target_of(module: &Module, entry: usize) -> Result<Global, (Span, Obstacle)> {
    let entry = &module.entry_points[entry];
    let counts_groups = |input: &crate::shader::Varying| {
        use BuiltIn::{GlobalInvocationId, LocalInvocationId, LocalInvocationIndex, WorkGroupId};
        !matches!(
            input.binding,
            Binding::BuiltIn(GlobalInvocationId | LocalInvocationId | LocalInvocationIndex | WorkGroupId)
        )
    };
    if entry.workgroup_size[2] > 1 || crate::shader::inputs(module, entry).iter().any(counts_groups) {
        return Err((Span::UNDEFINED, Obstacle::Workgroup));
    }
    let argument = |argument: &FunctionArgument| Known::of_input(module, argument.ty, &argument.binding);
    let arguments: Vec<_> = entry.function.arguments.iter().map(argument).collect();
    let mut target = None;
    Prover::run(module, &entry.function, &arguments, &mut target)?;
    target.ok_or((Span::UNDEFINED, Obstacle::Target))
}

/// What a value is certain to be.
#[derive(Clone, Default, PartialEq)]
enum Known {
    #[default]
    Nothing,
    /// The thread's place along this axis.
    Axis(u32),
    /// Of a vector or a struct. Those past the end are not known.
    Parts(Vec<Self>),
}

impl Known {
    fn of_input(module: &Module, ty: Handle<Type>, binding: &Option<Binding>) -> Self {
        match (binding, &module.types[ty].inner) {
            (Some(Binding::BuiltIn(BuiltIn::GlobalInvocationId)), _) => Self::Parts((0..3).map(Self::Axis).collect()),
            (None, TypeInner::Struct { members, .. }) => {
                Self::Parts(members.iter().map(|member| Self::of_input(module, member.ty, &member.binding)).collect())
            }
            _ => Self::Nothing,
        }
    }

    fn part(&self, index: usize) -> Self {
        if let Self::Parts(parts) = self { parts.get(index).cloned().unwrap_or_default() } else { Self::Nothing }
    }
}

/// Follows one call of a function in the order in which it runs.
struct Prover<'a> {
    module: &'a Module,
    function: &'a Function,
    arguments: &'a [Known],
    target: &'a mut Option<Global>,
    values: HashMap<Value, Known>,
    /// How many statements may change each variable. One that only a single store changes is as good as a `let`.
    changes: HashMap<Handle<LocalVariable>, usize>,
    /// Such variables, where their store is certain to have run.
    stored: Vec<(Handle<LocalVariable>, Known)>,
}

impl<'a> Prover<'a> {
    fn run(
        module: &'a Module,
        function: &'a Function,
        arguments: &'a [Known],
        target: &'a mut Option<Global>,
    ) -> Result<(), (Span, Obstacle)> {
        let changes = walk::changes(function);
        for (value, expression) in function.expressions.iter() {
            let span = function.expressions.get_span(value);
            match *expression {
                Expression::GlobalVariable(global)
                    if module.global_variables[global].space == AddressSpace::WorkGroup =>
                {
                    return Err((span, Obstacle::Workgroup));
                }
                Expression::GlobalVariable(global)
                    if is_storage_texture(module, global) && written_scalar(module, global).is_none() =>
                {
                    return Err((span, Obstacle::Target));
                }
                _ => {}
            }
        }
        Self { module, function, arguments, target, values: HashMap::new(), changes, stored: Vec::new() }
            .block(&function.body)
    }

    fn block(&mut self, block: &Block) -> Result<(), (Span, Obstacle)> {
        let (function, stored_before) = (self.function, self.stored.len());
        let global = |value: Value| match function.expressions[value] {
            Expression::GlobalVariable(global) => Some(global),
            _ => None,
        };
        for (statement, &span) in block.span_iter() {
            match statement {
                Statement::Emit(range) => {
                    for value in range.clone() {
                        let known = self.evaluate(value);
                        self.values.insert(value, known);
                    }
                }
                Statement::Store { pointer, value } => {
                    if let Expression::LocalVariable(local) = function.expressions[*pointer]
                        && self.changes[&local] == 1
                    {
                        self.stored.push((local, self.known(*value)));
                    }
                }
                Statement::ImageStore { image, coordinate, .. } => {
                    if global(*image).is_none_or(|image| *self.target.get_or_insert(image) != image) {
                        return Err((span, Obstacle::Target));
                    }
                    if self.known(*coordinate) != Known::Parts(vec![Known::Axis(0), Known::Axis(1)]) {
                        return Err((span, Obstacle::OtherTexel));
                    }
                }
                Statement::Call { function, arguments, .. } => {
                    let mut globals = arguments.iter().filter_map(|&argument| global(argument));
                    if globals.any(|global| is_storage_texture(self.module, global)) {
                        return Err((span, Obstacle::Target));
                    }
                    let arguments: Vec<_> = arguments.iter().map(|&argument| self.known(argument)).collect();
                    Prover::run(self.module, &self.module.functions[*function], &arguments, self.target)?;
                }
                Statement::Block(_) | Statement::If { .. } | Statement::Switch { .. } | Statement::Loop { .. } => {
                    walk::children(statement).into_iter().try_for_each(|child| self.block(child))?;
                }
                Statement::Break | Statement::Continue | Statement::Return { .. } => {}
                _ => return Err((span, Obstacle::Workgroup)),
            }
        }
        self.stored.truncate(stored_before);
        Ok(())
    }

    fn known(&self, value: Value) -> Known {
        match self.function.expressions[value] {
            Expression::FunctionArgument(index) => self.arguments[index as usize].clone(),
            _ => self.values.get(&value).cloned().unwrap_or_default(),
        }
    }

    /// What a pointer leads to now.
    fn pointee(&self, pointer: Value) -> Known {
        match self.function.expressions[pointer] {
            Expression::LocalVariable(local) => self
                .stored
                .iter()
                .find(|(stored, _)| *stored == local)
                .map(|(_, known)| known.clone())
                .unwrap_or_default(),
            Expression::AccessIndex { base, index } => self.pointee(base).part(index as usize),
            _ => Known::Nothing,
        }
    }

    fn evaluate(&self, value: Value) -> Known {
        match self.function.expressions[value] {
            Expression::Load { pointer } => self.pointee(pointer),
            Expression::AccessIndex { base, index } => self.known(base).part(index as usize),
            Expression::Swizzle { size, vector, pattern } => {
                let whole = self.known(vector);
                Known::Parts(pattern[..size as usize].iter().map(|&lane| whole.part(lane as usize)).collect())
            }
            // A place is far below 2^24, so each of the 32-bit types holds it exactly.
            Expression::As { expr, kind, convert: Some(4) } if kind != ScalarKind::Bool => self.known(expr),
            Expression::Compose { ty, ref components } => {
                let parts = components.iter().map(|&component| self.known(component));
                let TypeInner::Vector { size, .. } = self.module.types[ty].inner else {
                    return Known::Parts(parts.collect());
                };
                let lanes: Vec<_> =
                    parts.flat_map(|part| if let Known::Parts(lanes) = part { lanes } else { vec![part] }).collect();
                // A part that is not known may be a vector, and then moves all that follow it.
                if lanes.len() == size as usize { Known::Parts(lanes) } else { Known::Nothing }
            }
            _ => Known::Nothing,
        }
    }
}

fn is_storage_texture(module: &Module, global: Global) -> bool {
    let ty = &module.types[module.global_variables[global].ty].inner;
    matches!(ty, TypeInner::Image { class: ImageClass::Storage { .. }, .. })
}

/// For a flat storage texture that can only be written.
fn written_scalar(module: &Module, global: Global) -> Option<Scalar> {
    match module.types[module.global_variables[global].ty].inner {
        TypeInner::Image { dim: ImageDimension::D2, arrayed: false, class: ImageClass::Storage { format, access } } => {
            (access == StorageAccess::STORE).then(|| format.into())
        }
        _ => None,
    }
}

/// For a module whose one entry point has a [`target_of`]. Each storage texture becomes a uniform that holds its size.
pub fn draw_texels(module: &mut Module) {
    let Ok(target) = target_of(module, 0) else { return };
    let colour = code::vec4_type(module, written_scalar(module, target).unwrap_or(Scalar::F32));
    let flag = code::add_type(module, TypeInner::Scalar(Scalar::BOOL));
    let vector = |size| TypeInner::Vector { size, scalar: Scalar::U32 };
    let [pair, triple] = [VectorSize::Bi, VectorSize::Tri].map(|size| code::add_type(module, vector(size)));
    let globals = module.global_variables.iter().map(|(global, _)| global);
    let textures: Vec<_> = globals.filter(|&global| is_storage_texture(module, global)).collect();
    for &texture in &textures {
        let variable = &mut module.global_variables[texture];
        (variable.space, variable.ty) = (AddressSpace::Uniform, pair);
    }
    let (texel, is_written) = (code::add_private(module, colour), code::add_private(module, flag));
    for Function { expressions, body, .. } in walk::functions_mut(module) {
        for value in expressions.iter().map(|(value, _)| value).collect::<Vec<_>>() {
            if let Expression::ImageQuery { image, query: ImageQuery::Size { .. } } = expressions[value]
                && matches!(expressions[image], Expression::GlobalVariable(global) if textures.contains(&global))
            {
                expressions[value] = Expression::Load { pointer: image };
            }
        }
        walk::rebuild(body, &mut |statement, span, block| {
            let Statement::ImageStore { value, .. } = statement else { return block.push(statement, span) };
            let mut code = Code::new(expressions, block);
            let yes = code.add(Expression::Literal(naga::Literal::Bool(true)));
            code.set(texel, value);
            code.set(is_written, yes);
        });
    }

    let floats = code::vec4_type(module, Scalar::F32);
    let entry = &mut module.entry_points[0];
    let workgroup_size = std::mem::take(&mut entry.workgroup_size);
    (entry.stage, entry.workgroup_size_overrides) = (ShaderStage::Fragment, None);
    let mut wrapper = Wrapper::new(module, 0);
    let position = wrapper.input(floats, Binding::BuiltIn(BuiltIn::Position { invariant: false }));
    let ids = Ids::new(&mut wrapper.code(), position, triple, workgroup_size);
    wrapper.call(|_, _, binding| Some(ids.of(binding)));
    let mut code = wrapper.code();
    let condition = code.get(is_written);
    let reject = code.nested(|code| code.push(Statement::Kill));
    code.push(Statement::If { condition, accept: Block::new(), reject });
    let (binding, value) = (code::location(0, naga::Interpolation::Perspective), code.get(texel));
    wrapper.finish(vec![Output { ty: colour, binding, value }]);
}

/// The built-ins of the thread that a fragment stands for.
struct Ids {
    global: Value,
    workgroup: Value,
    local: Value,
    index: Value,
}

impl Ids {
    fn new(code: &mut Code, position: Value, ty: Handle<Type>, workgroup_size: [u32; 3]) -> Self {
        let [x, y] = [0, 1].map(|axis| {
            let expr = code.index(position, axis);
            code.add(Expression::As { expr, kind: ScalarKind::Uint, convert: Some(4) })
        });
        let components = vec![x, y, code.u32(0)];
        let global = code.add(Expression::Compose { ty, components });
        let components = workgroup_size.map(|side| code.u32(side)).to_vec();
        let size = code.add(Expression::Compose { ty, components });
        let (workgroup, local) = (code.binary(global, Op::Divide, size), code.binary(global, Op::Modulo, size));
        let (column, row) = (code.index(local, 0), code.index(local, 1));
        let above = code.binary_u32(row, Op::Multiply, workgroup_size[0]);
        Self { global, workgroup, local, index: code.binary(above, Op::Add, column) }
    }

    fn of(&self, binding: &Binding) -> Value {
        match binding {
            Binding::BuiltIn(BuiltIn::WorkGroupId) => self.workgroup,
            Binding::BuiltIn(BuiltIn::LocalInvocationId) => self.local,
            Binding::BuiltIn(BuiltIn::LocalInvocationIndex) => self.index,
            _ => self.global,
        }
    }
}
