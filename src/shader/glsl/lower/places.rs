//! What an expression names before it is read: picking parts of it, reading it and assigning to it.

use std::rc::Rc;

use naga::{Expression, Statement};

use super::Lowerer;
use super::code::Id;
use super::uniforms::UniformPart;
use super::values::Value;
use crate::shader::glsl::problem::{Outcome, Problem};
use crate::shader::glsl::syntax::tree::Name;
use crate::shader::glsl::types::{Scalar, Type};

#[derive(Clone)]
pub enum Operand {
    Value(Value),
    Place(Place),
    Uniform(UniformPart),
}

/// A variable or a part of one. Its indices have been worked out, so it can be used twice.
#[derive(Clone)]
pub struct Place {
    pub pointer: Id,
    pub ty: Type,
    /// The pointer is to a vector of this type, and the place is these of its components.
    pub picks: Option<(Rc<Type>, Vec<usize>)>,
    pub is_constant: bool,
}

impl Place {
    pub fn new(pointer: Id, ty: Type) -> Self {
        Self { pointer, ty, picks: None, is_constant: false }
    }
}

impl Operand {
    pub fn ty(&self) -> &Type {
        match self {
            Self::Value(Value { ty, .. }) | Self::Place(Place { ty, .. }) | Self::Uniform(UniformPart { ty, .. }) => ty,
        }
    }
}

impl Lowerer {
    pub(super) fn read(&mut self, operand: Operand) -> Outcome<Value> {
        match operand {
            Operand::Value(value) => Ok(value),
            Operand::Place(place) => Ok(self.load(&place)),
            Operand::Uniform(part) => self.read_uniform(&part),
        }
    }

    pub(super) fn load(&mut self, place: &Place) -> Value {
        let whole = self.add(Expression::Load { pointer: place.pointer });
        match &place.picks {
            Some((ty, picks)) => self.swizzle(&Value::new(Type::clone(ty), whole), picks),
            None => Value::new(place.ty.clone(), whole),
        }
    }

    pub(super) fn writable(&self, operand: Operand) -> Outcome<Place> {
        let repeats = |picks: &[usize]| (1..picks.len()).any(|at| picks[..at].contains(&picks[at]));
        Err(self.problem(match operand {
            Operand::Place(Place { is_constant: true, .. }) => "this is constant, and cannot be changed",
            Operand::Place(Place { picks: Some((_, picks)), .. }) if repeats(&picks) => {
                "this names a component twice, so it cannot be changed"
            }
            Operand::Place(place) => return Ok(place),
            Operand::Uniform(_) => "this is a uniform, and a shader cannot change it",
            Operand::Value(value) if value.scalars().is_some() => "this is constant, and cannot be changed",
            Operand::Value(_) => "this is not a variable, so it cannot be changed",
        }))
    }

    /// The value has the place's type.
    pub(super) fn store(&mut self, place: &Place, value: &Value) {
        let Some((_, picks)) = &place.picks else {
            let value = self.handle(value);
            return self.push(Statement::Store { pointer: place.pointer, value });
        };
        for (&pick, component) in picks.iter().zip(self.parts(value)) {
            let pointer = self.add(Expression::AccessIndex { base: place.pointer, index: pick as u32 });
            self.store(&Place::new(pointer, component.ty.clone()), &component);
        }
    }

    /// A new variable that holds the value.
    pub(super) fn keep(&mut self, name: Option<&str>, value: &Value) -> Place {
        let place = Place::new(self.local(name, &value.ty), value.ty.clone());
        self.store(&place, value);
        place
    }

    fn pick(&mut self, whole: Operand, index: usize) -> Operand {
        match whole {
            Operand::Value(value) => Operand::Value(self.part(&value, index)),
            Operand::Uniform(part) => Operand::Uniform(self.uniform_part(&part, index)),
            Operand::Place(place) => {
                let own = place.picks.map_or(index, |(_, picks)| picks[index]);
                let pointer = self.add(Expression::AccessIndex { base: place.pointer, index: own as u32 });
                Operand::Place(Place { pointer, ty: place.ty.part(index), picks: None, ..place })
            }
        }
    }

    pub(super) fn index(&mut self, whole: Operand, index: Value) -> Outcome<Operand> {
        let (whole_type, length) = (whole.ty().clone(), whole.ty().parts());
        if length == 0 || matches!(whole_type, Type::Struct(_)) {
            return Err(self.problem(format!("this is {whole_type}, which cannot be indexed")));
        }
        if ![Scalar::Int.times(1), Scalar::Uint.times(1)].contains(&index.ty) {
            return Err(self.problem(format!("an index is an int, and this one is {}", index.ty)));
        }
        match index.whole_number() {
            Some(known) if (0..length as i64).contains(&known) => return Ok(self.pick(whole, known as usize)),
            Some(_) if self.code.is_unreachable => return Ok(self.pick(whole, 0)),
            Some(known) => return Err(self.problem(format!("{whole_type} has nothing at index {known}"))),
            None => {}
        }
        // As in WebGL, an index past either end reads that end.
        let mut index = self.formula("clamp(int(a), 0, b)", vec![index, Value::int(length - 1)])?;
        if let Operand::Place(Place { picks: Some((_, picks)), .. }) = &whole {
            let picks: Vec<_> = picks.iter().map(|&pick| Value::int(pick)).collect();
            let picks = self.compose(Scalar::Int.times(picks.len()), &picks);
            index = self.formula("a[b]", vec![picks, index])?;
        }
        let (handle, ty) = (self.handle(&index), whole_type.part(0));
        let access = |this: &mut Self, base| this.add(Expression::Access { base, index: handle });
        Ok(match whole {
            Operand::Place(place) => {
                Operand::Place(Place { pointer: access(self, place.pointer), ty, picks: None, ..place })
            }
            Operand::Uniform(array) => Operand::Uniform(self.uniform_element(array, index)?),
            Operand::Value(_) if ty.has_sampler() => {
                return Err(self.problem("a parameter's array of samplers needs a constant index"));
            }
            Operand::Value(value) => match self.table(&value) {
                Some(table) => Operand::Place(Place { is_constant: true, ..Place::new(access(self, table), ty) }),
                None => {
                    let base = self.handle(&value);
                    Operand::Value(Value::new(ty, access(self, base)))
                }
            },
        })
    }

    pub(super) fn member(&mut self, whole: Operand, name: &Name) -> Outcome<Operand> {
        let ty = whole.ty().clone();
        let missing = || Problem::new(name.written, format!("{ty} has no `{}`", name.text));
        if let Type::Struct(own) = &ty {
            let index = own.members.get_index_of(&name.text);
            return Ok(self.pick(whole, index.ok_or_else(|| missing().suggest(&name.text, own.members.keys()))?));
        }
        let shape = ty.shape().filter(|shape| !shape.is_matrix() && name.text.len() <= 4).ok_or_else(missing)?;
        let picks_in = |set: &str| name.text.chars().map(|letter| set[..shape.rows].find(letter)).collect();
        let picks: Vec<_> = ["xyzw", "rgba", "stpq"].into_iter().find_map(picks_in).ok_or_else(missing)?;
        Ok(match (whole, &picks[..]) {
            (whole, [_]) if shape.is_scalar() => whole,
            (whole, &[only]) => self.pick(whole, only),
            (Operand::Place(place), _) if !shape.is_scalar() => {
                let (vector, outer) = place.picks.unwrap_or_else(|| (place.ty.into(), vec![0, 1, 2, 3]));
                let own = picks.iter().map(|&pick| outer[pick]).collect();
                Operand::Place(Place { ty: shape.scalar.times(picks.len()), picks: Some((vector, own)), ..place })
            }
            (whole, _) => {
                let vector = self.read(whole)?;
                Operand::Value(self.swizzle(&vector, &picks))
            }
        })
    }
}
