//! The shader's own functions: declaring them, and putting those that run in the order that naga wants.

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;
use naga::{AddressSpace, Arena, Expression, Function, Handle, Span, Statement, TypeInner};

use super::Lowerer;
use super::calls::Parameter;
use super::code::{Code, Id};
use super::places::{Operand, Place};
use super::scopes::Symbol;
use super::values::Value;
use crate::shader::glsl::problem::{Outcome, Problem};
use crate::shader::glsl::syntax::tree;
use crate::shader::glsl::types::Type;
use crate::shader::rewrite::walk;

#[derive(Default)]
pub struct Functions {
    by_name: IndexMap<Rc<str>, Vec<Handle<Function>>>,
    /// Gives each function a handle for its callers to use until it has its place in the module.
    handles: Arena<Function>,
    /// By those handles.
    signatures: Vec<Signature>,
    states: HashMap<Handle<Function>, State>,
}

pub struct Signature {
    name: Rc<str>,
    pub parameters: Vec<Parameter>,
    pub result: Type,
}

enum State {
    Defined(Box<Code>, Span),
    /// Its callees are being linked.
    Linking,
    Linked(Handle<Function>),
}

impl Functions {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(|name| &**name)
    }
}

impl Lowerer {
    /// A formula sees none, so a shader's own `floor` does not change `mod`.
    pub(super) fn own_overloads(&self, name: &str) -> &[Handle<Function>] {
        self.functions.by_name.get(name).filter(|_| !self.in_formula).map_or(&[], Vec::as_slice)
    }

    pub(super) fn signature(&self, function: Handle<Function>) -> &Signature {
        &self.functions.signatures[function.index()]
    }

    pub(super) fn function(&mut self, function: &tree::Function) -> Outcome<()> {
        let name = &function.name;
        let declared = self.declare_function(function);
        let handle =
            declared.inspect_err(|problem| _ = self.scopes.set(name.text.clone(), Symbol::Broken(problem.clone())))?;
        let Some(body) = &function.body else { return Ok(()) };
        if self.functions.states.contains_key(&handle) {
            return Err(Problem::new(name.written, format!("`{}` is defined twice with these parameters", name.text)));
        }
        let Signature { parameters, result, .. } = self.signature(handle);
        let (parameters, result) = (parameters.clone(), result.clone());
        let entry = std::mem::replace(&mut self.code, Code { result: Some(result.clone()), ..Default::default() });
        self.code.function.name = Some(name.text.to_string());
        self.scoped(|this| {
            for (parameter, written) in parameters.into_iter().zip(&function.parameters) {
                let span = written.name.as_ref().unwrap_or(&written.ty.name).site;
                let added = this.at(span, |this| this.add_parameter(parameter, written));
                this.report(added);
            }
            this.scoped(|this| this.statements(body));
        });
        // As in WebGL, a path without a `return` gives zero.
        let value = (result != Type::Void).then(|| {
            self.code.function.result = Some(naga::FunctionResult { ty: self.ir_type(&result), binding: None });
            let zero = self.zero(&result);
            self.handle(&zero)
        });
        self.push(Statement::Return { value });
        let code = std::mem::replace(&mut self.code, entry);
        self.functions.states.insert(handle, State::Defined(Box::new(code), name.site));
        Ok(())
    }

    fn declare_function(&mut self, function: &tree::Function) -> Outcome<Handle<Function>> {
        let mut parameters = Vec::new();
        for tree::Parameter { qualifiers, ty: written, sizes, .. } in &function.parameters {
            let ty = self.resolve(written).and_then(|ty| self.with_sizes(ty, sizes))?;
            let is_out = qualifiers.has("out") || qualifiers.has("inout");
            self.at(
                written.name.site,
                |this| if is_out { this.check_storable(&ty) } else { this.check_complete(&ty) },
            )?;
            parameters.push(Parameter { ty, is_in: !qualifiers.has("out"), is_out });
        }
        let (name, result) = (&function.name, self.resolve(&function.result)?);
        if result != Type::Void {
            self.at(function.result.name.site, |this| this.check_storable(&result))?;
        }
        self.work += self.own_overloads(&name.text).len();
        let mut known = self.own_overloads(&name.text).iter().map(|&known| (known, self.signature(known)));
        match known
            .find(|(_, known)| known.parameters.iter().map(|one| &one.ty).eq(parameters.iter().map(|one| &one.ty)))
        {
            Some((handle, known)) if known.parameters == parameters && known.result == result => Ok(handle),
            Some(_) => Err(Problem::new(
                name.written,
                format!("`{}` was declared with another result, or other `in`s and `out`s", name.text),
            )),
            None => {
                let handle = self.functions.handles.append(Function::default(), name.site);
                self.functions.by_name.entry(name.text.clone()).or_default().push(handle);
                self.functions.signatures.push(Signature { name: name.text.clone(), parameters, result });
                Ok(handle)
            }
        }
    }

    fn add_argument(&mut self, name: Option<&str>, ty: Handle<naga::Type>) -> Id {
        let argument = self.add(Expression::FunctionArgument(self.code.function.arguments.len() as u32));
        self.code.function.arguments.push(naga::FunctionArgument { name: name.map(str::to_owned), ty, binding: None });
        argument
    }

    /// What has samplers in it comes in parts.
    fn receive(&mut self, name: Option<&str>, ty: Type) -> Value {
        if ty.has_samplers_inside() {
            let parts: Vec<_> = (0..ty.parts()).map(|index| self.receive(name, ty.part(index))).collect();
            return self.compose(ty, &parts);
        }
        let passed = self.ir_type(&ty);
        let value = Value::new(ty.clone(), self.add_argument(name, passed));
        let Some([filter, top]) = self.samplers.companions(&ty) else { return value };
        let parts = [value, self.receive(None, filter), self.receive(None, top)];
        self.compose(ty, &parts)
    }

    fn add_parameter(&mut self, Parameter { ty, is_out, .. }: Parameter, written: &tree::Parameter) -> Outcome<()> {
        let name = written.name.as_ref().map(|name| &*name.text);
        let operand = if is_out {
            let inner = TypeInner::Pointer { base: self.ir_type(&ty), space: AddressSpace::Function };
            let pointer = self.module.types.insert(naga::Type { name: None, inner }, Span::UNDEFINED);
            Operand::Place(Place::new(self.add_argument(name, pointer), ty))
        } else {
            match self.receive(name, ty) {
                value if value.ty.has_sampler() => Operand::Value(value),
                value => {
                    Operand::Place(Place { is_constant: written.qualifiers.has("const"), ..self.keep(name, &value) })
                }
            }
        };
        let Some(name) = &written.name else { return Ok(()) };
        self.declare(name, Symbol::Operand(operand))
    }

    /// Adds to the module what the code calls, callees first.
    pub(super) fn link(&mut self, Code { mut function, calls, .. }: Code) -> Outcome<Function> {
        let mut linked = HashMap::new();
        for (callee, call) in calls {
            let name = self.signature(callee).name.clone();
            let handle = match self.functions.states.insert(callee, State::Linking) {
                Some(State::Linked(handle)) => handle,
                Some(State::Defined(code, span)) => {
                    let function = self.link(*code)?;
                    self.module.functions.append(function, span)
                }
                Some(State::Linking) => {
                    return Err(Problem::new(
                        call,
                        format!("this calls `{name}` from within itself, and GLSL has no recursion"),
                    ));
                }
                None => return Err(Problem::new(call, format!("`{name}` is declared, but never defined"))),
            };
            self.functions.states.insert(callee, State::Linked(handle));
            linked.insert(callee, handle);
        }
        walk::redirect_calls(&mut function, &linked);
        Ok(function)
    }
}
