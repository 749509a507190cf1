//! What each name stands for.

use std::collections::HashMap;
use std::rc::Rc;

use naga::{Expression, GlobalVariable, Handle};

use super::Lowerer;
use super::places::{Operand, Place};
use crate::shader::glsl::host;
use crate::shader::glsl::problem::{Outcome, Problem};
use crate::shader::glsl::syntax::tree::Name;
use crate::shader::glsl::types::Type;

/// Each looks through every name, so only the first few problems get one.
const MAX_SUGGESTIONS: usize = 5;

#[derive(Clone)]
pub enum Symbol {
    /// A constant, or something of the present function.
    Operand(Operand),
    Global {
        variable: Handle<GlobalVariable>,
        ty: Type,
        is_constant: bool,
    },
    /// The buffer that holds it, with its index there unless it is the whole. Samplers lie in none.
    Uniform {
        buffer: Option<(Handle<GlobalVariable>, Option<u32>)>,
        ty: Type,
    },
    Struct(Type),
    /// Its declaration has this problem, which each use repeats rather than making a new one.
    Broken(Problem),
}

/// Outermost first: the host's, the shader's, then a function's.
#[derive(Default)]
pub struct Scopes(Vec<HashMap<Rc<str>, Symbol>>);

impl Scopes {
    pub fn open(&mut self) {
        self.0.push(HashMap::new());
    }

    pub fn set(&mut self, name: Rc<str>, symbol: Symbol) -> Option<Symbol> {
        self.0.last_mut()?.insert(name, symbol)
    }

    pub fn remove(&mut self, name: &str) -> Option<Symbol> {
        self.0.last_mut()?.remove(name)
    }

    /// Innermost first.
    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Symbol> {
        self.0.iter().rev().filter_map(move |scope| scope.get(name))
    }

    pub fn structure(&self, name: &str) -> Option<Type> {
        self.all(name).find_map(|symbol| if let Symbol::Struct(ty) = symbol { Some(ty.clone()) } else { None })
    }
}

impl Lowerer {
    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.open();
        let result = work(self);
        self.scopes.0.pop();
        result
    }

    pub(super) fn declare(&mut self, name: &Name, symbol: Symbol) -> Outcome<()> {
        match (self.scopes.set(name.text.clone(), symbol.clone()), symbol) {
            (_, Symbol::Broken(problem)) => Err(problem),
            // OpenGL lets a uniform be.
            (None, _) | (Some(Symbol::Uniform { .. }), Symbol::Uniform { .. }) => Ok(()),
            _ => Err(Problem::new(name.written, format!("`{}` is declared twice", name.text))),
        }
    }

    pub(super) fn look_up(&mut self, name: &Name) -> Outcome<Operand> {
        let found = self.scopes.all(&name.text).next().cloned();
        match found {
            Some(Symbol::Operand(operand)) => Ok(operand),
            Some(Symbol::Global { variable, ty, is_constant }) => {
                let pointer = self.add(Expression::GlobalVariable(variable));
                Ok(Operand::Place(Place { pointer, ty, picks: None, is_constant }))
            }
            Some(Symbol::Uniform { buffer, ty }) => Ok(self.uniform_operand(&name.text, buffer, ty)),
            Some(Symbol::Broken(problem)) => Err(problem),
            None if Type::named(&name.text).is_none() => {
                let problem = Problem::new(name.written, format!("`{}` is not declared", name.text));
                if self.problems.len() >= MAX_SUGGESTIONS {
                    return Err(problem);
                }
                let declared = self.scopes.0.iter().flat_map(HashMap::keys).map(|known| &**known);
                let mut known: Vec<_> = declared.chain(host::names()).filter(|known| known.len() > 2).collect();
                known.sort_unstable();
                Err(problem.suggest(&name.text, known))
            }
            _ => Err(Problem::new(name.written, format!("`{}` is a type, and a value belongs here", name.text))),
        }
    }
}
