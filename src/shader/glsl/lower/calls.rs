//! Choosing among overloads, and passing arguments in and out by copying.

use naga::{BinaryOperator, Expression as Ir, Function, Handle, Span, Statement};

use super::Lowerer;
use super::code::Id;
use super::images::Access;
use super::library::{self, BuiltIn};
use super::places::Operand;
use super::scopes::Symbol;
use super::textures::Lookup;
use super::uniforms::UniformPart;
use super::values::Value;
use crate::shader::glsl::problem::{Outcome, Problem};
use crate::shader::glsl::syntax::tree::{Expression, Name, Sizes};
use crate::shader::glsl::types::Type;

#[derive(Clone, PartialEq)]
pub struct Parameter {
    pub ty: Type,
    pub is_in: bool,
    pub is_out: bool,
}

impl From<Type> for Parameter {
    fn from(ty: Type) -> Self {
        Self { ty, is_in: true, is_out: false }
    }
}

#[derive(Clone, Copy)]
enum Callee {
    Own(Handle<Function>),
    BuiltIn(&'static BuiltIn),
    Texture(Lookup),
    Image(Access),
}

#[derive(Clone)]
struct Argument {
    operand: Operand,
    /// Read before the next argument can change it.
    value: Value,
    span: Span,
}

/// How much the arguments must be converted, if they can be.
fn distance(parameters: &[Parameter], arguments: &[Type]) -> Option<usize> {
    let each = parameters.iter().zip(arguments).map(|(parameter, argument)| {
        let inward = if parameter.is_in { argument.distance_to(&parameter.ty)? } else { 0 };
        Some(inward + if parameter.is_out { parameter.ty.distance_to(argument)? } else { 0 })
    });
    (parameters.len() == arguments.len()).then(|| each.sum())?
}

fn listed<'a>(types: impl IntoIterator<Item = &'a Type>) -> String {
    types.into_iter().map(Type::to_string).collect::<Vec<_>>().join(", ")
}

impl Lowerer {
    /// Of a function or a constructor.
    pub(super) fn call(&mut self, name: &Name, sizes: &Sizes, arguments: &[Expression]) -> Outcome<Value> {
        let lookup = Lookup::named(&name.text);
        let is_function = lookup.is_some() || !self.own_overloads(&name.text).is_empty();
        let ty = self.scopes.structure(&name.text).or_else(|| Type::named(&name.text).filter(|_| !is_function));
        if let Some(ty) = ty {
            let ty = self.with_sizes(ty, sizes)?;
            return self.construct(&ty, arguments);
        }
        if !sizes.is_empty() {
            return Err(Problem::new(name.written, format!("`{}` is not a type", name.text)));
        }
        let arguments = arguments.iter().map(|argument| {
            let operand = self.operand(argument)?;
            let value = self.at(argument.span, |this| this.read(operand.clone()))?;
            Ok(Argument { operand, value, span: argument.span })
        });
        let arguments = arguments.collect::<Outcome<Vec<_>>>()?;
        let types: Vec<_> = arguments.iter().map(|argument| argument.value.ty.clone()).collect();
        let (callee, parameters) = self.choose(name, lookup, &types)?;
        self.call_for_each_texture(callee, &parameters, arguments)
    }

    /// WebGPU cannot pick a texture as it runs, so each that an argument may be gets a call in a branch of its own.
    fn call_for_each_texture(
        &mut self,
        callee: Callee,
        parameters: &[Parameter],
        arguments: Vec<Argument>,
    ) -> Outcome<Value> {
        let open = arguments.iter().enumerate().find_map(|(position, argument)| match &argument.operand {
            Operand::Uniform(part) if part.paths.len() > 1 => Some((position, part)),
            _ => None,
        });
        let Some((position, part)) = open else { return self.pass(callee, parameters, arguments) };
        let (first, second) = part.paths.split_at(part.paths.len() / 2);
        let is_first = self.binary(BinaryOperator::Less, part.chosen.clone(), Value::int(first.len()))?;
        let among_second = self.binary(BinaryOperator::Subtract, part.chosen.clone(), Value::int(first.len()))?;
        let [accept, reject] = [(first, part.chosen.clone()), (second, among_second)].map(|(paths, chosen)| {
            let operand = Operand::Uniform(UniformPart {
                paths: paths.to_vec(),
                chosen,
                ty: part.ty.clone(),
                pointer: part.pointer,
            });
            let mut arguments = arguments.clone();
            self.work += arguments.len();
            let (block, result) = self.block(|this| {
                arguments[position] = Argument { value: this.read(operand.clone())?, operand, span: this.span };
                this.at(this.span, |this| this.call_for_each_texture(callee, parameters, arguments))
            });
            result.map(|result| (block, result))
        });
        Ok(self.merge(&is_first, [accept?, reject?]))
    }

    fn pass(&mut self, callee: Callee, parameters: &[Parameter], arguments: Vec<Argument>) -> Outcome<Value> {
        let mut values = Vec::new();
        for (argument, parameter) in arguments.iter().zip(parameters) {
            // WebGL starts an `out` parameter at zero.
            let value = if parameter.is_in { argument.value.clone() } else { self.zero(&parameter.ty) };
            values.push(self.convert(value, &parameter.ty)?);
        }
        let result = match callee {
            Callee::Own(function) => self.call_own(function, parameters, &mut values),
            Callee::BuiltIn(built_in) => self.call_built_in(built_in, &mut values)?,
            Callee::Texture(lookup) => self.look_into_texture(lookup, &values)?,
            Callee::Image(access) => self.access_image(access, &values)?,
        };
        for ((argument, parameter), value) in arguments.into_iter().zip(parameters).zip(values) {
            if parameter.is_out {
                let place = self.at(argument.span, |this| this.writable(argument.operand))?;
                let value = self.convert(value, &place.ty)?;
                self.store(&place, &value);
            }
        }
        Ok(result)
    }

    /// The shader's own function wins, unless only a built-in one takes the arguments as they are.
    fn choose(&mut self, name: &Name, lookup: Option<Lookup>, types: &[Type]) -> Outcome<(Callee, Vec<Parameter>)> {
        let own = self.own_overloads(&name.text).iter();
        let mut known: Vec<_> = own.map(|&own| (Callee::Own(own), self.signature(own).parameters.clone())).collect();
        for built_in in library::named(&name.text, self.in_formula) {
            known.extend(built_in.signatures(types).map(|parameters| (Callee::BuiltIn(built_in), parameters)));
        }
        if let Some(lookup) = lookup {
            known.extend(lookup.signatures(types).into_iter().map(|parameters| (Callee::Texture(lookup), parameters)));
        }
        known.extend(Access::named(&name.text).map(|access| (Callee::Image(access), access.signature())));
        self.work += known.iter().map(|(_, parameters)| 1 + parameters.len()).sum::<usize>() / 16;

        let ranked = known.iter().enumerate().filter_map(|(index, (callee, parameters))| {
            let distance = distance(parameters, types)?;
            Some(((distance > 0, !matches!(callee, Callee::Own(_)), distance), index))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_unstable();
        let fail = |message| Problem::new(name.written, message);
        match ranked[..] {
            [(best @ (_, false, _), _), (next, _), ..] if best == next => {
                Err(fail(format!("several functions `{}` could take ({})", name.text, listed(types))))
            }
            [(_, index), ..] => Ok(known.swap_remove(index)),
            [] if known.is_empty() => Err(self.unknown_function(name)),
            [] => {
                let problem = fail(format!("no function `{}` takes ({})", name.text, listed(types)));
                let taken =
                    known.iter().take(6).map(|(_, each)| format!("({})", listed(each.iter().map(|one| &one.ty))));
                Err(problem.hint(format!("it takes {}", taken.collect::<Vec<_>>().join(", "))))
            }
        }
    }

    fn unknown_function(&self, name: &Name) -> Problem {
        if let Some(Symbol::Broken(problem)) = self.scopes.all(&name.text).next() {
            return problem.clone();
        }
        match Type::why_missing(&name.text) {
            Some(why) => Problem::new(name.written, why),
            None => {
                let known = self.functions.names().chain(library::names()).chain(Type::USUAL_NAMES).chain(["texture"]);
                let message = format!("no function `{}` is declared above this", name.text);
                Problem::new(name.written, message).suggest(&name.text, known)
            }
        }
    }

    /// What has samplers in it goes in parts.
    fn pass_in(&mut self, value: &Value, arguments: &mut Vec<Id>) {
        match value.apart() {
            [] => arguments.push(self.handle(value)),
            parts => parts.iter().for_each(|part| self.pass_in(part, arguments)),
        }
    }

    /// Leaves in `values` what comes out.
    fn call_own(&mut self, function: Handle<Function>, parameters: &[Parameter], values: &mut [Value]) -> Value {
        let (mut arguments, mut copies) = (Vec::new(), Vec::new());
        for (parameter, value) in parameters.iter().zip(values) {
            if parameter.is_out {
                let copy = self.keep(None, value);
                arguments.push(copy.pointer);
                copies.push((copy, value));
            } else {
                self.pass_in(value, &mut arguments);
            }
        }
        let ty = self.signature(function).result.clone();
        let result = (ty != Type::Void).then(|| self.add(Ir::CallResult(function)));
        self.code.calls.extend((!self.code.is_unreachable).then_some((function, self.span)));
        self.push(Statement::Call { function, arguments, result });
        for (copy, value) in copies {
            *value = self.load(&copy);
        }
        result.map_or_else(Value::void, |result| Value::new(ty, result))
    }
}
