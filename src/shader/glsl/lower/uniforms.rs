//! Uniforms. The loose ones share one buffer, since a stage can bind only a dozen, and each sampler is a texture.

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;
use naga::{AddressSpace, Expression, GlobalVariable, Handle, ResourceBinding, Span};

use super::Lowerer;
use super::code::Id;
use super::layout::Home;
use super::places::Operand;
use super::samplers::USUAL_FILTER;
use super::scopes::Symbol;
use super::values::Value;
use crate::shader::glsl::fold;
use crate::shader::glsl::lexer::Doc;
use crate::shader::glsl::problem::Outcome;
use crate::shader::glsl::syntax::tree::{Variable, Variables};
use crate::shader::glsl::types::{Sampler, Scalar, Shape, Type};

const LOOSE: &str = "Uniforms";
/// The first so many variables of one declaration each get its comments.
const MAX_SHARING_DOCS: usize = 16;
/// As many as a scene has resources.
const MAX_CHOICES: usize = 256;

/// A doc comment, and the member of a struct that it is about.
pub struct Note {
    pub structure: Rc<str>,
    pub member: Rc<str>,
    pub doc: Doc,
}

#[derive(Default)]
pub struct Uniforms {
    pub notes: Vec<Note>,
    declared: HashMap<Rc<str>, Symbol>,
    /// By the programs before this one, which share their buffers with it.
    earlier: HashMap<Rc<str>, Symbol>,
    loose: IndexMap<Rc<str>, (Type, Span)>,
    loose_scalars: usize,
    loose_buffer: Option<Handle<GlobalVariable>>,
    textures: HashMap<Rc<str>, Handle<GlobalVariable>>,
    bindings: u32,
}

impl Uniforms {
    pub fn end_program(&mut self) {
        self.earlier.extend(self.declared.drain());
    }
}

#[derive(Clone)]
pub struct UniformPart {
    /// None if it is only samplers.
    pub pointer: Option<Id>,
    pub ty: Type,
    /// What a texture here is called. After an index that is not constant, there is a name for each that it may be.
    pub paths: Vec<Rc<str>>,
    /// Which of those it is.
    pub chosen: Value,
}

impl Lowerer {
    pub(super) fn declare_uniform(&mut self, declaration: &Variables, index: usize, ty: Type) -> Outcome<Symbol> {
        let Variable { name, initializer, .. } = &declaration.each[index];
        let default = initializer.as_ref().map(|initializer| self.initial(&ty, initializer)).transpose()?;
        let ty = default.as_ref().map_or(ty, |default| default.ty.clone());
        self.check_complete(&ty)?;
        if let Some(Symbol::Uniform { buffer: buffer @ Some(_), ty: own }) =
            self.uniforms.earlier.get(&name.text).cloned()
        {
            return match self.laid_out(&own, Home::Buffer) == self.laid_out(&ty, Home::Buffer) {
                true => Ok(Symbol::Uniform { buffer, ty }),
                false => Err(self.problem(format!("`{}` is {own} in another pass", name.text))),
            };
        }
        let is_block = declaration.ty.is_block;
        self.note(if is_block { "" } else { LOOSE }, declaration, index, &ty);
        if let Some(default) = default.filter(|_| !declaration.docs.iter().any(|doc| doc.text.contains("@default"))) {
            self.note_default(&name.text, &default)?;
        }
        match self.uniforms.declared.get(&name.text) {
            Some(known @ Symbol::Uniform { ty: own, .. }) if *own == ty => return Ok(known.clone()),
            Some(_) => return Err(self.problem(format!("`{}` is declared twice", name.text))),
            None => {}
        }
        let buffer = match self.laid_out(&ty, Home::Buffer) {
            Some(block) if is_block => Some((self.bind(Some(&name.text), AddressSpace::Uniform, block), None)),
            Some(member) => {
                self.uniforms.loose_scalars += ty.count();
                self.check_size(&Type::Array(Scalar::Float.times(1).into(), self.uniforms.loose_scalars))
                    .map_err(|_| self.problem("the uniforms are too large with this one"))?;
                // The buffer gets its real type when all its members are known.
                let buffer =
                    self.uniforms.loose_buffer.unwrap_or_else(|| self.bind(None, AddressSpace::Uniform, member));
                self.uniforms.loose_buffer = Some(buffer);
                let (index, _) = self.uniforms.loose.insert_full(name.text.clone(), (ty.clone(), name.site));
                Some((buffer, Some(index as u32)))
            }
            None => None,
        };
        if let Type::Sampler(kind) = ty
            && !self.samplers.0.contains_key(&name.text)
        {
            self.texture(if kind == Sampler::Filter { USUAL_FILTER } else { &name.text }, kind);
        }
        let symbol = Symbol::Uniform { buffer, ty };
        self.uniforms.declared.insert(name.text.clone(), symbol.clone());
        Ok(symbol)
    }

    /// Keeps the hints of one of a declaration's variables.
    pub(super) fn note(&mut self, structure: &str, declaration: &Variables, index: usize, ty: &Type) {
        let member = &declaration.each[index].name.text;
        let is_bool = ty.innermost().shape().is_some_and(|shape| shape.scalar == Scalar::Bool);
        let toggle = is_bool.then(|| Doc { text: "/// @toggle".into(), span: Span::UNDEFINED });
        let written = if index < MAX_SHARING_DOCS { &declaration.docs[..] } else { &[] };
        let notes = written.iter().cloned().chain(toggle);
        self.uniforms.notes.extend(notes.map(|doc| Note { structure: structure.into(), member: member.clone(), doc }));
    }

    fn note_default(&mut self, member: &Rc<str>, default: &Value) -> Outcome<()> {
        let scalars = default.scalars().ok_or_else(|| self.problem("a uniform's initializer must be constant"))?;
        let each = if let Type::Array(element, _) = &default.ty { element.count() } else { scalars.len() };
        for element in scalars.chunks(each) {
            let numbers: Vec<_> = element.iter().map(|&scalar| fold::number(scalar).to_string()).collect();
            let doc = Doc { text: format!("/// @default({})", numbers.join(", ")).into(), span: Span::UNDEFINED };
            self.uniforms.notes.push(Note { structure: LOOSE.into(), member: member.clone(), doc });
        }
        Ok(())
    }

    pub(super) fn bind(
        &mut self,
        name: Option<&str>,
        space: AddressSpace,
        ty: Handle<naga::Type>,
    ) -> Handle<GlobalVariable> {
        let binding = Some(ResourceBinding { group: 0, binding: self.uniforms.bindings });
        self.uniforms.bindings += 1;
        let (name, memory_decorations) = (name.map(str::to_owned), naga::MemoryDecorations::empty());
        let variable = GlobalVariable { name, space, binding, ty, init: None, memory_decorations };
        self.module.global_variables.append(variable, self.span)
    }

    pub(super) fn texture(&mut self, name: &str, kind: Sampler) -> Handle<GlobalVariable> {
        if let Some(&known) = self.uniforms.textures.get(name) {
            return known;
        }
        let ty = self.ir_type(&Type::Sampler(kind));
        let variable = self.bind(Some(name), AddressSpace::Handle, ty);
        self.uniforms.textures.insert(name.into(), variable);
        variable
    }

    pub(super) fn finish_uniforms(&mut self) {
        let loose = std::mem::take(&mut self.uniforms.loose);
        let ty = self.lay_out_struct(LOOSE, loose.iter().map(|(name, (ty, _))| (&**name, ty)), Home::Buffer);
        // If the buffer is too large, its largest member is to blame.
        let largest = loose.values().filter(|(_, span)| span.is_defined()).max_by_key(|(ty, _)| ty.count());
        for (handle, mut variable, mut span) in self.module.global_variables.take().drain() {
            if let Some(ty) = ty.filter(|_| Some(handle) == self.uniforms.loose_buffer) {
                (variable.ty, span) = (ty, largest.map_or(span, |(_, span)| *span));
            }
            self.module.global_variables.append(variable, span);
        }
    }

    pub(super) fn uniform_operand(
        &mut self,
        name: &Rc<str>,
        buffer: Option<(Handle<GlobalVariable>, Option<u32>)>,
        ty: Type,
    ) -> Operand {
        let pointer = buffer.map(|(variable, member)| {
            let base = self.add(Expression::GlobalVariable(variable));
            member.map_or(base, |index| self.add(Expression::AccessIndex { base, index }))
        });
        Operand::Uniform(UniformPart { pointer, ty, paths: vec![name.clone()], chosen: Value::int(0) })
    }

    pub(super) fn uniform_part(&mut self, whole: &UniformPart, index: usize) -> UniformPart {
        let (ty, mut step, mut stored_before) = (whole.ty.part(index), index.to_string(), index);
        if let Type::Struct(own) = &whole.ty
            && whole.ty.has_sampler()
        {
            step = own.members.keys()[index].to_string();
            self.work += index + whole.paths.len();
            let before = own.members.values().take(index);
            stored_before = before.filter(|member| self.laid_out(member, Home::Buffer).is_some()).count();
        }
        let paths =
            whole.paths.iter().filter(|_| ty.has_sampler()).map(|path| format!("{path}_{step}").into()).collect();
        let base = whole.pointer.filter(|_| self.laid_out(&ty, Home::Buffer).is_some());
        let pointer = base.map(|base| self.add(Expression::AccessIndex { base, index: stored_before as u32 }));
        UniformPart { pointer, ty, paths, chosen: whole.chosen.clone() }
    }

    /// At an index that is in range, but not constant.
    pub(super) fn uniform_element(&mut self, array: UniformPart, index: Value) -> Outcome<UniformPart> {
        let (ty, length, handle) = (array.ty.part(0), array.ty.parts(), self.handle(&index));
        let pointer = array.pointer.map(|base| self.add(Expression::Access { base, index: handle }));
        if !ty.has_sampler() {
            return Ok(UniformPart { pointer, ty, ..array });
        }
        if array.paths.len() * length > MAX_CHOICES {
            return Err(self.problem(format!("this index chooses among more than {MAX_CHOICES} textures")));
        }
        let each = |path| (0..length).map(move |index| format!("{path}_{index}").into());
        let paths: Vec<_> = array.paths.iter().flat_map(each).collect();
        let chosen = self.formula("a * b + c", vec![array.chosen, Value::int(length), index])?;
        Ok(UniformPart { pointer, ty, paths, chosen })
    }

    /// A buffer holds a value in another type than a variable does, so it is copied part by part.
    /// Of several textures, this gives the first: a call chooses among them.
    pub(super) fn read_uniform(&mut self, part: &UniformPart) -> Outcome<Value> {
        match (&part.ty, part.pointer) {
            // A shader's own filter stands for the usual one.
            (Type::Sampler(Sampler::Filter), _) => Ok(self.sampler(USUAL_FILTER, Sampler::Filter)),
            (&Type::Sampler(kind), _) => Ok(self.sampler(&part.paths[0], kind)),
            (&Type::Basic(shape), Some(pointer)) => {
                let stored = Type::Basic(Shape { scalar: shape.scalar.max(Scalar::Int), ..shape });
                let stored = self.computed(stored, Expression::Load { pointer });
                Ok(self.cast(stored, shape.scalar))
            }
            (ty, _) => {
                let parts = (0..ty.parts()).map(|index| {
                    let inner = self.uniform_part(part, index);
                    self.read_uniform(&inner)
                });
                let parts = parts.collect::<Outcome<Vec<_>>>()?;
                Ok(self.compose(ty.clone(), &parts))
            }
        }
    }
}
