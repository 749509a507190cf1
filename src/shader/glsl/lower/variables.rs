//! Declarations of variables, and the types that they name.

use indexmap::IndexMap;
use naga::{Expression, Span};

use super::Lowerer;
use super::places::{Operand, Place};
use super::scopes::Symbol;
use crate::shader::glsl::problem::{Outcome, Problem};
use crate::shader::glsl::syntax::tree::{Sizes, TypeName, Variable, Variables};
use crate::shader::glsl::types::{Struct, Type};
use crate::shader::limits::{MAX_NESTING, MAX_VARIABLE_BYTES};

impl Lowerer {
    pub(super) fn resolve(&mut self, written: &TypeName) -> Outcome<Type> {
        let name = &written.name;
        let ty = match (&written.members, self.scopes.structure(&name.text).or_else(|| Type::named(&name.text))) {
            (Some(members), _) => {
                let defined = self.at(name.site, |this| this.define_struct(&name.text, members));
                if !written.is_block && &*name.text != "struct" {
                    self.declare(name, defined.clone().map_or_else(Symbol::Broken, Symbol::Struct))?;
                }
                defined?
            }
            (None, Some(known)) => known,
            (None, None) => {
                return Err(match (self.scopes.all(&name.text).next(), Type::why_missing(&name.text)) {
                    (Some(Symbol::Broken(problem)), _) => problem.clone(),
                    (_, Some(why)) => Problem::new(name.written, why),
                    _ => Problem::new(name.written, format!("`{}` is not a type", name.text)),
                });
            }
        };
        self.with_sizes(ty, &written.sizes)
    }

    fn define_struct(&mut self, name: &str, declarations: &[Variables]) -> Outcome<Type> {
        let mut members = IndexMap::new();
        for declaration in declarations {
            let base = self.resolve(&declaration.ty)?;
            for (index, member) in declaration.each.iter().enumerate() {
                let ty = self.with_sizes(base.clone(), &member.sizes)?;
                self.at(member.name.site, |this| this.check_complete(&ty))?;
                if *ty.innermost() == Type::Image {
                    return Err(Problem::new(member.name.written, "an image cannot be a struct's member"));
                }
                self.note(name, declaration, index, &ty);
                if let Some(initializer) = &member.initializer {
                    return Err(Problem::new(initializer.span, "a struct's member cannot have an initializer"));
                }
                if members.insert(member.name.text.clone(), ty).is_some() {
                    return Err(Problem::new(member.name.written, format!("`{}` is declared twice", member.name.text)));
                }
            }
        }
        if members.is_empty() {
            return Err(self.problem("a struct needs a member"));
        }
        let ty = Type::Struct(Struct::new(name.into(), members).into());
        self.check_size(&ty).map(|()| ty)
    }

    /// An array of the type for each of the sizes.
    pub(super) fn with_sizes(&mut self, mut ty: Type, sizes: &Sizes) -> Outcome<Type> {
        for size in sizes.iter().rev() {
            let length = size.as_ref().map(|size| self.whole_number(size)).transpose()?;
            let span = size.as_ref().map_or(Span::UNDEFINED, |size| size.span);
            if let Some(length @ ..=0) = length {
                return Err(Problem::new(span, format!("an array cannot have {length} elements")));
            }
            ty = Type::Array(ty.into(), length.unwrap_or(0) as usize);
            self.at(span, |this| this.check_size(&ty))?;
        }
        Ok(ty)
    }

    pub(super) fn check_size(&self, ty: &Type) -> Outcome<()> {
        if ty.depth() > MAX_NESTING {
            return Err(self.problem(format!("arrays and structs nest more than {MAX_NESTING} deep here")));
        }
        match ty.count().saturating_mul(size_of::<f32>()) > MAX_VARIABLE_BYTES as usize {
            true => {
                Err(self
                    .problem(format!("{ty} is larger than {} KiB, the limit for a variable", MAX_VARIABLE_BYTES >> 10)))
            }
            false => Ok(()),
        }
    }

    pub(super) fn check_complete(&self, ty: &Type) -> Outcome<()> {
        match ty.innermost() {
            Type::Void => Err(self.problem("only a function's result can be void")),
            _ if ty.count() == 0 => Err(self.problem("this array needs a length or an initializer")),
            _ => Ok(()),
        }
    }

    pub(super) fn check_storable(&self, ty: &Type) -> Outcome<()> {
        match ty.is_opaque() {
            true => Err(self.problem("a sampler or an image can only be in a uniform or an `in` parameter")),
            false => self.check_complete(ty),
        }
    }

    pub(super) fn variables(&mut self, declaration: &Variables) -> Outcome<()> {
        let base = self.resolve(&declaration.ty);
        // Hosts' templates declare more than a shader uses, so only a use of such a uniform is a problem.
        if let Err(problem) = &base
            && declaration.qualifiers.has("uniform")
            && Type::why_missing(&declaration.ty.name.text).is_some()
        {
            for variable in &declaration.each {
                self.scopes.set(variable.name.text.clone(), Symbol::Broken(problem.clone()));
            }
            return Ok(());
        }
        for (index, variable) in declaration.each.iter().enumerate() {
            let symbol = self.at(variable.name.site, |this| {
                let ty = this.with_sizes(base.clone()?, &variable.sizes)?;
                match declaration.qualifiers.has("uniform") && this.code.result.is_none() {
                    true if *ty.innermost() == Type::Image => this.declare_images(declaration, &variable.name.text, ty),
                    true => this.declare_uniform(declaration, index, ty),
                    false => this.variable(declaration, variable, ty),
                }
            });
            let declared = self.declare(&variable.name, symbol.unwrap_or_else(Symbol::Broken));
            self.report(declared);
        }
        base.map(drop)
    }

    fn variable(&mut self, Variables { qualifiers, .. }: &Variables, variable: &Variable, ty: Type) -> Outcome<Symbol> {
        let (name, is_constant, is_global) =
            (&*variable.name.text, qualifiers.has("const"), self.code.result.is_none());
        if qualifiers.has("attribute") {
            return Err(self.problem("this is a vertex shader, and Sward opens only GLSL's fragment shaders"));
        } else if qualifiers.has("buffer") || qualifiers.has("shared") {
            return Err(self.problem("Sward gives GLSL no `buffer` or `shared` memory"));
        } else if !is_global && ["uniform", "varying", "in", "out"].iter().any(|word| qualifiers.has(word)) {
            return Err(self.problem("a uniform, an input or an output must be declared outside any function"));
        } else if is_constant && variable.initializer.is_none() {
            return Err(self.problem("a constant needs an initializer"));
        }
        let value = variable.initializer.as_ref().map(|initializer| self.initial(&ty, initializer)).transpose()?;
        let ty = value.as_ref().map_or(ty, |value| value.ty.clone());
        self.check_storable(&ty)?;
        if let Some(value) = value.as_ref().filter(|value| is_constant && value.scalars().is_some()) {
            // Nothing reads this variable, but it can be shown.
            if !is_global && ty.shape().is_some() {
                self.keep(Some(name), value);
            }
            return Ok(Symbol::Operand(Operand::Value(value.clone())));
        }
        if !is_global {
            // As in WebGL, each time that the declaration is reached.
            let value = value.unwrap_or_else(|| self.zero(&ty));
            return Ok(Symbol::Operand(Operand::Place(Place { is_constant, ..self.keep(Some(name), &value) })));
        }
        let init = value.as_ref().and_then(|value| self.global_expression(value));
        let variable = self.private(Some(name), &ty, init);
        if let Some(value) = value.filter(|_| init.is_none()) {
            let pointer = self.add(Expression::GlobalVariable(variable));
            self.store(&Place::new(pointer, ty.clone()), &value);
        }
        Ok(Symbol::Global { variable, ty, is_constant })
    }
}
