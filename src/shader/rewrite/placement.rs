//! Lets a dispatch run in parts: its ids become those that it would have had in the whole.
//!
//! WebGPU has no base workgroup, so the entry point reads one from a buffer of two `vec4u`.

use naga::{
    AddressSpace, BinaryOperator as Op, Binding, BuiltIn, Expression, Function, Handle, Module, ResourceBinding,
    Scalar, ShaderStage, Statement, StructMember, Type, TypeInner, VectorSize,
};

use super::code::{self, Code, Global, Value};

/// The buffer's contents: the first workgroup, the stride of the rows, the size of the whole, and its rows again.
pub type Placement = [u32; 8];

/// For a dispatch that is not cut.
pub const WHOLE: Placement = [0, 0, 0, 1, 0, 0, 0, u32::MAX];

/// For a part of a dispatch of `whole` workgroups. Its row y stands for row `y * stride % rows`.
pub fn part([x, y, z]: [u32; 3], stride: u32, whole: [u32; 3]) -> Placement {
    [x, y, z, stride, whole[0], whole[1], whole[2], whole[1]]
}

/// Returns whether the module now expects the buffer at `binding`. It does not if nothing asks where it runs.
pub fn place_workgroups(module: &mut Module, binding: ResourceBinding) -> bool {
    let Some(entry) = module.entry_points.first().filter(|entry| entry.stage == ShaderStage::Compute) else {
        return false;
    };
    if !crate::shader::inputs(module, entry).iter().any(|input| is_placed(Some(input.binding))) {
        return false;
    }
    let (workgroup_size, arguments) = (entry.workgroup_size, entry.function.arguments.clone());
    let members_of = |ty: Handle<Type>| match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => members.clone(),
        _ => Vec::new(),
    };
    let members: Vec<_> = arguments.iter().map(|argument| members_of(argument.ty)).collect();
    let quad = code::vec4_type(module, Scalar::U32);
    let member = |offset| StructMember { name: None, ty: quad, binding: None, offset };
    let pair = code::add_type(module, TypeInner::Struct { members: vec![member(0), member(16)], span: 32 });
    let placer = Placer {
        buffer: code::add_global(module, AddressSpace::Uniform, Some(binding), pair),
        triple: code::add_type(module, TypeInner::Vector { size: VectorSize::Tri, scalar: Scalar::U32 }),
        workgroup_size,
    };

    let mut placed = Vec::new();
    let place_arguments = |function: &mut Function| {
        let code = &mut Code::at_end_of(function);
        for (index, (argument, members)) in (0..).zip(arguments.iter().zip(&members)) {
            let value = code.add(Expression::FunctionArgument(index));
            if members.is_empty() {
                placed.push(placer.place(code, value, argument.binding.as_ref()));
                continue;
            }
            let place_member = |(index, member): (u32, &StructMember)| {
                let value = code.index(value, index);
                placer.place(code, value, member.binding.as_ref())
            };
            let components = (0..).zip(members).map(place_member).collect();
            placed.push(code.add(Expression::Compose { ty: argument.ty, components }));
        }
    };
    code::wrap_entry(module, 0, place_arguments, |_, result| result);
    for statement in module.entry_points[0].function.body.iter_mut() {
        if let Statement::Call { arguments, .. } = statement {
            arguments.clone_from(&placed);
        }
    }
    true
}

fn is_placed(binding: Option<&Binding>) -> bool {
    use BuiltIn::{GlobalInvocationId, NumWorkGroups, WorkGroupId};
    matches!(binding, Some(Binding::BuiltIn(GlobalInvocationId | NumWorkGroups | WorkGroupId)))
}

struct Placer {
    buffer: Global,
    triple: Handle<Type>,
    workgroup_size: [u32; 3],
}

impl Placer {
    fn place(&self, code: &mut Code, value: Value, binding: Option<&Binding>) -> Value {
        let Some(&Binding::BuiltIn(built_in)) = binding.filter(|_| is_placed(binding)) else { return value };
        let along = |axis: u32| {
            let (id, size) = (code.index(value, axis), self.workgroup_size[axis as usize]);
            match built_in {
                BuiltIn::WorkGroupId => self.workgroup(code, id, axis),
                BuiltIn::NumWorkGroups => {
                    let whole = self.word(code, 4 + axis);
                    code.max(id, whole)
                }
                _ => {
                    let group = code.binary_u32(id, Op::Divide, size);
                    let placed = self.workgroup(code, group, axis);
                    let moved = code.binary(placed, Op::Subtract, group);
                    let moved = code.binary_u32(moved, Op::Multiply, size);
                    code.binary(id, Op::Add, moved)
                }
            }
        };
        let components = (0..3).map(along).collect();
        code.add(Expression::Compose { ty: self.triple, components })
    }

    fn workgroup(&self, code: &mut Code, id: Value, axis: u32) -> Value {
        let base = self.word(code, axis);
        let id = code.binary(id, Op::Add, base);
        if axis != 1 {
            return id;
        }
        let (stride, rows) = (self.word(code, 3), self.word(code, 7));
        let spread = code.binary(id, Op::Multiply, stride);
        code.binary(spread, Op::Modulo, rows)
    }

    fn word(&self, code: &mut Code, index: u32) -> Value {
        let buffer = code.pointer(self.buffer);
        let quad = code.index(buffer, index / 4);
        let quad = code.load(quad);
        code.index(quad, index % 4)
    }
}
