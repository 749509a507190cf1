//! A new body for an entry point, which calls the old one and may change what goes in and what comes out.

use naga::{
    Binding, BuiltIn, Expression, Function, FunctionArgument, FunctionResult, Handle, Module, Span, Statement,
    StructMember, Type, TypeInner,
};

use super::code::{self, Code, Value};

/// Room for the largest output, which is eight clip distances.
const OUTPUT_BYTES: u32 = 32;

pub struct Output {
    pub ty: Handle<Type>,
    pub binding: Binding,
    pub value: Value,
}

impl Output {
    pub fn is_at(&self, wanted: u32) -> bool {
        matches!(self.binding, Binding::Location { location, .. } if location == wanted)
    }
}

pub struct Wrapper<'a> {
    pub module: &'a mut Module,
    entry: usize,
    inner: Handle<Function>,
    /// The old body's, with their bindings.
    arguments: Vec<FunctionArgument>,
    result: Option<FunctionResult>,
}

impl<'a> Wrapper<'a> {
    /// The old body becomes a function. It takes the entry point's name, unless it is a wrapper itself, which has none.
    pub fn new(module: &'a mut Module, entry: usize) -> Self {
        let mut inner = std::mem::take(&mut module.entry_points[entry].function);
        let (arguments, result) = (inner.arguments.clone(), inner.result.clone());
        inner.name = inner.name.map(|_| module.entry_points[entry].name.clone());
        inner.arguments.iter_mut().for_each(|argument| argument.binding = None);
        inner.result.iter_mut().for_each(|result| result.binding = None);
        let inner = module.functions.append(inner, Span::UNDEFINED);
        Self { module, entry, inner, arguments, result }
    }

    pub fn code(&mut self) -> Code<'_> {
        Code::at_end_of(&mut self.module.entry_points[self.entry].function)
    }

    /// Makes the entry point take this, unless it already does.
    pub fn input(&mut self, ty: Handle<Type>, binding: Binding) -> Value {
        let is_position = |binding: &Binding| matches!(binding, Binding::BuiltIn(BuiltIn::Position { .. }));
        let is_same = |other: &Binding| *other == binding || (is_position(other) && is_position(&binding));
        let arguments = &mut self.module.entry_points[self.entry].function.arguments;
        let known = arguments.iter().position(|argument| argument.binding.as_ref().is_some_and(is_same));
        let index = known.unwrap_or_else(|| {
            arguments.push(FunctionArgument { name: None, ty, binding: Some(binding) });
            arguments.len() - 1
        });
        self.code().add(Expression::FunctionArgument(index as u32))
    }

    /// Runs the old body. An input that `supply` gives no value for is the entry point's own.
    pub fn call(&mut self, mut supply: impl FnMut(&mut Self, Handle<Type>, &Binding) -> Option<Value>) -> Vec<Output> {
        let mut input =
            |this: &mut Self, ty, binding| supply(this, ty, &binding).unwrap_or_else(|| this.input(ty, binding));
        let mut arguments = Vec::new();
        for FunctionArgument { ty, binding, .. } in self.arguments.clone() {
            arguments.push(match binding {
                Some(binding) => input(self, ty, binding),
                None => {
                    let components =
                        self.members(ty).into_iter().map(|(ty, binding)| input(self, ty, binding)).collect();
                    self.code().add(Expression::Compose { ty, components })
                }
            });
        }
        let (function, returned) = (self.inner, self.result.clone());
        let mut code = self.code();
        let result = returned.as_ref().map(|_| code.add(Expression::CallResult(function)));
        code.push(Statement::Call { function, arguments, result });
        match returned.zip(result) {
            None => Vec::new(),
            Some((FunctionResult { ty, binding: Some(binding) }, value)) => vec![Output { ty, binding, value }],
            Some((FunctionResult { ty, .. }, whole)) => (self.members(ty).into_iter().zip(0..))
                .map(|((ty, binding), index)| Output { ty, binding, value: self.code().index(whole, index) })
                .collect(),
        }
    }

    pub fn finish(mut self, outputs: Vec<Output>) {
        let value = (!outputs.is_empty()).then(|| {
            let member = |(output, index): (&Output, u32)| StructMember {
                name: Some(format!("output{index}")),
                ty: output.ty,
                binding: Some(output.binding.clone()),
                offset: OUTPUT_BYTES * index,
            };
            let (members, span) = (outputs.iter().zip(0..).map(member).collect(), OUTPUT_BYTES * outputs.len() as u32);
            let ty = code::add_type(self.module, TypeInner::Struct { members, span });
            self.module.entry_points[self.entry].function.result = Some(FunctionResult { ty, binding: None });
            self.code().add(Expression::Compose { ty, components: outputs.iter().map(|output| output.value).collect() })
        });
        self.code().push(Statement::Return { value });
    }

    fn members(&self, ty: Handle<Type>) -> Vec<(Handle<Type>, Binding)> {
        let TypeInner::Struct { members, .. } = &self.module.types[ty].inner else { return Vec::new() };
        members.iter().filter_map(|member| Some((member.ty, member.binding.clone()?))).collect()
    }
}

/// For Direct3D, naga corrects some built-ins where an entry point itself reads them, but not in a struct that it hands
/// on. A wrapper takes each by itself.
pub fn expose_built_ins(module: &mut Module) {
    use BuiltIn::{InstanceIndex, NumWorkGroups, VertexIndex};
    let is_corrected = |member: &StructMember| {
        matches!(member.binding, Some(Binding::BuiltIn(VertexIndex | InstanceIndex | NumWorkGroups)))
    };
    for entry in 0..module.entry_points.len() {
        let mut types =
            module.entry_points[entry].function.arguments.iter().map(|argument| &module.types[argument.ty].inner);
        if types.any(|ty| matches!(ty, TypeInner::Struct { members, .. } if members.iter().any(is_corrected))) {
            let mut wrapper = Wrapper::new(module, entry);
            let outputs = wrapper.call(|_, _, _| None);
            wrapper.finish(outputs);
        }
    }
}

/// The first that none of the outputs has.
pub fn free_location(outputs: &[Output]) -> u32 {
    (0..).find(|&location| !outputs.iter().any(|output| output.is_at(location))).unwrap_or_default()
}
