//! Lets a dispatch run in parts: its ids become those that it would have had in the whole.
//!
//! WebGPU has no base workgroup, so the entry point reads one from a buffer of two `vec4u`.

use naga::{
    AddressSpace, BinaryOperator as Op, Binding, BuiltIn, Expression, Handle, Module, ResourceBinding, Scalar,
    ShaderStage, StructMember, Type, TypeInner, VectorSize,
};

use super::code::{self, Code, Global, Value};
use super::wrapper::Wrapper;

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
    if crate::shader::inputs(module, entry).iter().all(|input| placed(input.binding).is_none()) {
        return false;
    }
    let workgroup_size = entry.workgroup_size;
    let quad = code::vec4_type(module, Scalar::U32);
    let member = |offset| StructMember { name: None, ty: quad, binding: None, offset };
    let pair = code::add_type(module, TypeInner::Struct { members: vec![member(0), member(16)], span: 32 });
    let placer = Placer {
        buffer: code::add_global(module, AddressSpace::Uniform, Some(binding), pair),
        triple: code::add_type(module, TypeInner::Vector { size: VectorSize::Tri, scalar: Scalar::U32 }),
        workgroup_size,
    };

    let mut wrapper = Wrapper::new(module, 0);
    wrapper.call(|wrapper, ty, binding| {
        let built_in = placed(binding)?;
        let value = wrapper.input(ty, binding.clone());
        Some(placer.place(&mut wrapper.code(), value, built_in))
    });
    wrapper.finish(Vec::new());
    true
}

/// The built-in, if it depends on where its workgroup lies.
fn placed(binding: &Binding) -> Option<BuiltIn> {
    use BuiltIn::{GlobalInvocationId, NumWorkGroups, WorkGroupId};
    match *binding {
        Binding::BuiltIn(built_in @ (GlobalInvocationId | NumWorkGroups | WorkGroupId)) => Some(built_in),
        _ => None,
    }
}

struct Placer {
    buffer: Global,
    triple: Handle<Type>,
    workgroup_size: [u32; 3],
}

impl Placer {
    fn place(&self, code: &mut Code, value: Value, built_in: BuiltIn) -> Value {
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
