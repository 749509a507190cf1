//! Entry points that let one invocation record.

use naga::{
    AddressSpace, ArraySize, AtomicFunction, BinaryOperator as Op, Binding, BuiltIn, Expression, Handle, Interpolation,
    Module, ResourceBinding, Scalar, ScalarKind, ShaderStage, Statement, StorageAccess, StructMember, Type, TypeInner,
    VectorSize,
};

use super::{Recorder, header};
use crate::shader::rewrite::code::{self, Code, Value};
use crate::shader::rewrite::wrapper::{Output, Wrapper, free_location};

pub enum Chosen {
    Thread,
    /// It becomes a compute stage of one thread, since a browser lets no vertex stage store. Each location that is not
    /// 0 comes with the word at which it lies among the attributes.
    Vertex {
        attributes: Vec<(u32, u32)>,
    },
    /// It draws, in place of its colours, its provoking vertex and instance in halves of 16 bits, and its pass from 1.
    Fragment {
        pass: u32,
        /// Where a mesh is drawn with a vertex for each index: the attribute that holds that index.
        index_location: Option<u32>,
        blending: Option<Blending>,
    },
}

/// The colour that leaves its target as it is: what each channel must be, where that matters.
pub type Blending = [Option<f32>; 4];

/// The module has one pass's entry points, or only its vertex stage. It then expects the buffer at `binding`.
pub fn choose(module: &mut Module, binding: ResourceBinding, chosen: &Chosen) -> Recorder {
    let word = code::add_type(module, TypeInner::Scalar(Scalar::U32));
    let atomic = code::add_type(module, TypeInner::Atomic(Scalar::U32));
    let quad = vector(module, VectorSize::Quad);
    let mut member = |name: &str, (base, stride), size, offset| {
        let ty = code::add_type(module, TypeInner::Array { base, size, stride });
        StructMember { name: Some(name.into()), ty, binding: None, offset }
    };
    let counters = header::PLACE.try_into().map_or(ArraySize::Dynamic, ArraySize::Constant);
    let members = vec![
        member("counters", (atomic, 4), counters, 0),
        member("words", (quad, 16), ArraySize::Dynamic, 4 * header::PLACE),
    ];
    let ty = code::add_type(module, TypeInner::Struct { members, span: 4 * header::PLACE + 16 });
    let space = AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE };
    let of_stage = |stage| module.entry_points.iter().position(|entry| entry.stage == stage);
    let (vertex, entry) = (of_stage(ShaderStage::Vertex), of_stage(ShaderStage::Fragment).unwrap_or(0));
    let recorder = Recorder {
        entry,
        quad,
        buffer: code::add_global(module, space, Some(binding), ty),
        cursor: code::add_private(module, word),
        limit: code::add_private(module, word),
    };
    match *chosen {
        Chosen::Thread => recorder.choose_thread(Wrapper::new(module, entry)),
        Chosen::Vertex { ref attributes } => {
            let point = &mut module.entry_points[entry];
            (point.stage, point.workgroup_size) = (ShaderStage::Compute, [1; 3]);
            recorder.choose_vertex(Wrapper::new(module, entry), attributes);
        }
        Chosen::Fragment { pass, index_location, blending } => {
            let varying = vertex.map(|vertex| name_primitives(Wrapper::new(module, vertex), word, index_location));
            recorder.choose_fragment(Wrapper::new(module, entry), pass, varying, blending);
        }
    }
    recorder
}

fn vector(module: &mut Module, size: VectorSize) -> Handle<Type> {
    code::add_type(module, TypeInner::Vector { size, scalar: Scalar::U32 })
}

/// Has a vertex stage pass on its own index and its instance's. Returns that varying.
fn name_primitives(mut wrapper: Wrapper, word: Handle<Type>, index_location: Option<u32>) -> Binding {
    let mut outputs = wrapper.call(|wrapper, ty, binding| {
        let location = index_location.filter(|_| *binding == Binding::BuiltIn(BuiltIn::VertexIndex))?;
        Some(wrapper.input(ty, code::location(location, Interpolation::Flat)))
    });
    let indices = [BuiltIn::VertexIndex, BuiltIn::InstanceIndex];
    let components = indices.map(|index| wrapper.input(word, Binding::BuiltIn(index))).to_vec();
    let (ty, binding) =
        (vector(wrapper.module, VectorSize::Bi), code::location(free_location(&outputs), Interpolation::Flat));
    outputs.push(Output {
        ty,
        binding: binding.clone(),
        value: wrapper.code().add(Expression::Compose { ty, components }),
    });
    wrapper.finish(outputs);
    binding
}

impl Recorder {
    fn choose_thread(&self, mut wrapper: Wrapper) {
        let ty = vector(wrapper.module, VectorSize::Tri);
        let id = wrapper.input(ty, Binding::BuiltIn(BuiltIn::GlobalInvocationId));
        let code = &mut wrapper.code();
        let place = [0, 1, 2].map(|axis| code.index(id, axis));
        let is_chosen = self.matches(code, header::PLACE, &place);
        code.when(is_chosen, |code| self.open(code));
        wrapper.call(|_, _, _| None);
        wrapper.finish(Vec::new());
    }

    fn choose_vertex(&self, mut wrapper: Wrapper, attributes: &[(u32, u32)]) {
        self.open(&mut wrapper.code());
        wrapper.call(|wrapper, ty, binding| {
            let inner = wrapper.module.types[ty].inner.clone();
            let code = &mut wrapper.code();
            let first = match *binding {
                Binding::BuiltIn(BuiltIn::VertexIndex) => return Some(self.read(code, header::PLACE)),
                Binding::BuiltIn(BuiltIn::InstanceIndex) => return Some(self.read(code, header::PLACE + 1)),
                Binding::BuiltIn(_) => None,
                Binding::Location { location, .. } => attributes.iter().find(|(known, _)| *known == location),
            };
            let Some(&(_, first)) = first else { return Some(code.add(Expression::ZeroValue(ty))) };
            let mut number = |index| {
                let bits = self.read(code, header::ATTRIBUTES + first + index);
                let expr = code.bitcast(bits, ScalarKind::Float);
                code.add(Expression::As { expr, kind: ScalarKind::Float, convert: inner.scalar_width() })
            };
            let TypeInner::Vector { size, .. } = inner else { return Some(number(0)) };
            let components = (0..size as u32).map(number).collect();
            Some(code.add(Expression::Compose { ty, components }))
        });
        wrapper.finish(Vec::new());
    }

    fn choose_fragment(&self, mut wrapper: Wrapper, pass: u32, varying: Option<Binding>, blending: Option<Blending>) {
        let (pair, quad) = (vector(wrapper.module, VectorSize::Bi), self.quad);
        let word = code::add_type(wrapper.module, TypeInner::Scalar(Scalar::U32));
        let floats = code::vec4_type(wrapper.module, Scalar::F32);
        let position = wrapper.input(floats, Binding::BuiltIn(BuiltIn::Position { invariant: false }));
        let primitive = varying.map(|varying| wrapper.input(pair, varying));
        let code = &mut wrapper.code();
        let [vertex, instance] = [0, 1].map(|part| match primitive {
            Some(primitive) => code.index(primitive, part),
            None => code.u32(0),
        });
        let pixel = [0, 1].map(|axis| {
            let expr = code.index(position, axis);
            code.add(Expression::As { expr, kind: ScalarKind::Uint, convert: Some(4) })
        });
        let is_here = self.matches(code, header::PLACE, &pixel);
        code.when(is_here, |code| {
            let is_first = self.is_first(code, word, header::FRAGMENTS + pass);
            code.when(is_first, |code| {
                for (index, value) in (header::FIRSTS + 2 * pass..).zip([vertex, instance]) {
                    let pointer = self.word(code, index);
                    code.push(Statement::Store { pointer, value });
                }
            });
            let own = [code.u32(pass), vertex, instance];
            let is_wanted = self.matches(code, header::WANTED, &own);
            // A stage that runs for each sample comes here several times.
            code.when(is_wanted, |code| {
                let is_first = self.is_first(code, word, header::CLAIMS);
                code.when(is_first, |code| self.open(code));
            });
        });

        let mut outputs = wrapper.call(|_, _, _| None);
        let is_colour = |output: &&Output| {
            output.is_at(0)
                && matches!(wrapper.module.types[output.ty].inner, TypeInner::Vector { size: VectorSize::Quad, .. })
        };
        let colour = outputs.iter().find(is_colour).map(|output| output.value);
        let code = &mut wrapper.code();
        if let Some((blending, colour)) = blending.zip(colour) {
            discard_if_unseen(code, colour, blending);
        }
        let halves = |value| match primitive {
            Some(_) => [code.binary_u32(value, Op::And, 0xffff), code.binary_u32(value, Op::ShiftRight, 16)],
            None => [value; 2],
        };
        let components = [vertex, instance].map(halves).concat();
        let added = [(quad, code.add(Expression::Compose { ty: quad, components })), (word, code.u32(pass + 1))];
        let added = added.into_iter().zip(0..).map(|((ty, value), location)| Output {
            ty,
            binding: code::location(location, Interpolation::Flat),
            value,
        });
        outputs.retain(|output| matches!(output.binding, Binding::BuiltIn(_)));
        wrapper.finish(added.chain(outputs).collect());
    }

    /// Gives this invocation room to record.
    fn open(&self, code: &mut Code) {
        let (first, room) = (code.u32((header::RUNS - header::PLACE) / 4), self.read(code, header::LIMIT));
        let room = code.binary_u32(room, Op::ShiftRight, 2);
        let limit = code.binary(first, Op::Add, room);
        code.set(self.cursor, first);
        code.set(self.limit, limit);
    }

    /// Whether the header has these values from a word on.
    fn matches(&self, code: &mut Code, first: u32, values: &[Value]) -> Value {
        let mut differences = code.u32(0);
        for (word, &value) in (first..).zip(values) {
            let wanted = self.read(code, word);
            let difference = code.binary(wanted, Op::ExclusiveOr, value);
            differences = code.binary(differences, Op::InclusiveOr, difference);
        }
        code.binary_u32(differences, Op::Equal, 0)
    }

    /// Adds one to a counter, and tells whether it was 0.
    fn is_first(&self, code: &mut Code, ty: Handle<Type>, counter: u32) -> Value {
        let (pointer, value) = (self.word(code, counter), code.u32(1));
        let result = code.add(Expression::AtomicResult { ty, comparison: false });
        code.push(Statement::Atomic { pointer, fun: AtomicFunction::Add, value, result: Some(result) });
        code.binary_u32(result, Op::Equal, 0)
    }
}

/// Then the pixel is still the fragment's that lies behind it.
fn discard_if_unseen(code: &mut Code, colour: Value, blending: Blending) {
    let (colour, mut is_unseen) = (code.float(colour), code.add(Expression::Literal(naga::Literal::Bool(true))));
    for (channel, neutral) in (0..).zip(blending) {
        let Some(neutral) = neutral else { continue };
        let (value, neutral) = (code.index(colour, channel), code.f32(neutral));
        let is_neutral = code.binary(value, Op::Equal, neutral);
        is_unseen = code.binary(is_unseen, Op::LogicalAnd, is_neutral);
    }
    code.when(is_unseen, |code| code.push(Statement::Kill));
}
