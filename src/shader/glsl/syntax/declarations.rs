//! Variables, structs, blocks and functions.

use super::Parser;
use super::tree::{
    Function, Name, Parameter, Qualifiers, Statement, StatementKind as Kind, TypeName, Variable, Variables,
};
use crate::shader::glsl::problem::{Outcome, Problem};
use crate::shader::glsl::types::Type;
use crate::shader::limits::MAX_FUNCTION_TOKENS;

pub const QUALIFIERS: [&str; 25] = [
    "const",
    "uniform",
    "in",
    "out",
    "inout",
    "varying",
    "attribute",
    "buffer",
    "shared",
    "lowp",
    "mediump",
    "highp",
    "invariant",
    "precise",
    "flat",
    "smooth",
    "noperspective",
    "centroid",
    "sample",
    "patch",
    "coherent",
    "volatile",
    "restrict",
    "readonly",
    "writeonly",
];

impl Parser<'_> {
    pub(super) fn is_at_declaration(&self) -> bool {
        let is_typed_name = || {
            let is_name = self.is_name_at(self.after_sizes(self.at + 1));
            // `a[0]` at the end of a line lacks a `;`, and is no array type.
            is_name && self.is_name_at(self.at) && (self.is_type(self.peek()) || !self.token(self.at + 1).is("["))
        };
        let is_bare_type = self.is_type(self.peek()) && self.token(self.at + 1).is(";");
        self.peek().is("struct") || self.is_at_qualifier() || is_bare_type || is_typed_name()
    }

    fn is_at_qualifier(&self) -> bool {
        let next = self.token(self.at + 1);
        self.peek().is_any(&QUALIFIERS) && (next.is_name() || !self.is_name_at(self.at))
    }

    pub(super) fn qualifiers(&mut self) -> Outcome<Qualifiers> {
        let mut qualifiers = Qualifiers::default();
        loop {
            if self.is_at_qualifier() {
                qualifiers.words.push(self.peek().text.clone());
                self.at += 1;
            } else if self.peek().is("layout") && self.token(self.at + 1).is("(") {
                self.at += 2;
                self.layout(&mut qualifiers)?;
            } else {
                return Ok(qualifiers);
            }
        }
    }

    fn layout(&mut self, qualifiers: &mut Qualifiers) -> Outcome<()> {
        loop {
            let word = self.name()?.text;
            let value = if self.take("=") { Some(Box::new(self.assignment()?)) } else { None };
            if &*word == "location" {
                qualifiers.location = value;
            }
            qualifiers.words.push(word);
            if !self.take(",") {
                return self.expect(")");
            }
        }
    }

    pub(super) fn declaration(&mut self) -> Outcome<Statement> {
        let start = self.at;
        let kind = self.declared()?;
        Ok(Statement { kind, span: self.span_from(start) })
    }

    fn declared(&mut self) -> Outcome<Kind> {
        let start = self.at;
        self.operators = 0;
        let is_precision = self.take("precision");
        let qualifiers = self.qualifiers()?;
        // Neither `precision highp float;` nor `invariant colour;` changes anything here.
        let only_qualifies = is_precision || qualifiers.has("invariant") || qualifiers.has("precise");
        if only_qualifies && self.is_name_at(self.at) && self.token(self.at + 1).is(";") {
            self.at += 1;
        }
        if self.take(";") {
            return Ok(Kind::Several(Vec::new()));
        }
        let is_block = !qualifiers.words.is_empty() && self.is_name_at(self.at) && self.token(self.at + 1).is("{");
        let ty = match is_block {
            true => TypeName { name: self.name()?, members: Some(self.members()?), is_block, sizes: Vec::new() },
            false => self.type_name()?,
        };
        if self.is_name_at(self.at) && self.token(self.at + 1).is("(") {
            return self.function(ty).map(Kind::Function);
        }
        let variables = self.variables(start, qualifiers, ty)?;
        if !is_block || !variables.each.is_empty() {
            return Ok(Kind::Variables(variables));
        }
        // The members of a block without a name are variables like any other.
        let loose = variables.ty.members.into_iter().flatten().map(|mut member| {
            member.qualifiers.words.extend(variables.qualifiers.words.iter().take(QUALIFIERS.len()).cloned());
            Statement { span: member.ty.name.site, kind: Kind::Variables(member) }
        });
        Ok(Kind::Several(loose.collect()))
    }

    /// The rest of a declaration that began at `start`.
    fn variables(&mut self, start: usize, qualifiers: Qualifiers, ty: TypeName) -> Outcome<Variables> {
        let (after_type, mut each) = (self.at, Vec::new());
        if !self.peek().is_any(&[";", ","]) {
            each.push(self.variable()?);
        }
        while self.take(",") {
            each.push(self.variable()?);
        }
        self.expect(";")?;
        // Comments among a struct's members are theirs.
        let head = self.tokens[start..after_type].iter().take_while(|token| !token.is("{"));
        let docs = head.chain(&self.tokens[after_type..self.at]).flat_map(|token| token.docs.clone()).collect();
        Ok(Variables { qualifiers, ty, each, docs })
    }

    pub(super) fn variable(&mut self) -> Outcome<Variable> {
        self.operators = 0;
        let (name, sizes) = (self.name()?, self.sizes()?);
        let initializer = if self.take("=") { Some(self.initializer()?) } else { None };
        Ok(Variable { name, sizes, initializer })
    }

    pub(super) fn type_name(&mut self) -> Outcome<TypeName> {
        let keyword = self.peek().clone();
        if self.take("struct") {
            let unnamed = Name { text: keyword.text, written: keyword.written, site: keyword.site };
            let name = if self.peek().is("{") { unnamed } else { self.name()? };
            self.structs.insert(name.text.clone());
            return Ok(TypeName { name, members: Some(self.members()?), is_block: false, sizes: self.sizes()? });
        }
        if !self.is_name_at(self.at) {
            return Err(self.unexpected("a type"));
        }
        if !self.is_type(&keyword) && Type::why_missing(&keyword.text).is_none() {
            let is_new_line = self.token(self.at + 1).starts_line && self.nesting > 0;
            self.at += 1;
            if is_new_line {
                return Err(self.unexpected("`;`"));
            }
            let known = self.structs.iter().map(|name| &**name).chain(Type::USUAL_NAMES);
            return Err(keyword.problem(format!("`{}` is not a type", keyword.text)).suggest(&keyword.text, known));
        }
        Ok(TypeName { name: self.name()?, members: None, is_block: false, sizes: self.sizes()? })
    }

    fn members(&mut self) -> Outcome<Vec<Variables>> {
        self.expect("{")?;
        let mut members = Vec::new();
        while !self.take("}") {
            let start = self.at;
            let (qualifiers, ty) = (self.qualifiers()?, self.type_name()?);
            members.push(self.variables(start, qualifiers, ty)?);
        }
        Ok(members)
    }

    fn function(&mut self, result: TypeName) -> Outcome<Function> {
        let name = self.name()?;
        self.expect("(")?;
        if self.token(self.at + 1).is(")") {
            self.take("void");
        }
        let mut parameters = Vec::new();
        while !self.take(")") {
            if !parameters.is_empty() {
                self.expect(",")?;
            }
            let (qualifiers, ty) = (self.qualifiers()?, self.type_name()?);
            let name = if self.peek().is_name() { Some(self.name()?) } else { None };
            parameters.push(Parameter { qualifiers, ty, name, sizes: self.sizes()? });
        }
        if self.take(";") {
            return Ok(Function { result, name, parameters, body: None });
        }
        if self.nesting > 0 {
            return Err(Problem::new(name.written, "a function cannot be defined inside another"));
        }
        let start = self.at;
        self.nesting = 1;
        let body = self.block()?;
        self.nesting = 0;
        if self.at - start > MAX_FUNCTION_TOKENS {
            let message = format!("this function is longer than {MAX_FUNCTION_TOKENS} tokens");
            self.problems.push(Problem::new(name.written, message));
        }
        Ok(Function { result, name, parameters, body: Some(body) })
    }
}
