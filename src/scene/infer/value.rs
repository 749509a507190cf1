//! What [`super::interpreter`] knows of a value.

use std::rc::Rc;

use naga::Literal;

use crate::shader::fold;

#[derive(Clone, PartialEq)]
pub enum Value {
    Unknown,
    Known(Literal),
    Parts(Rc<Vec<Value>>),
    /// A variable, then the way into it.
    Pointer(Vec<usize>),
    /// A pointer to an unknown part of what lies there.
    Within(Vec<usize>),
}

use Value::*;

impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Parts(Rc::new(parts.into_iter().collect()))
    }
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        if let Known(literal) = *self { Some(fold::number(literal)) } else { None }
    }

    /// A scalar stands for each of its parts.
    pub fn part(&self, index: usize) -> Self {
        match self {
            Parts(parts) => parts.get(index).cloned().unwrap_or(Unknown),
            scalar => scalar.clone(),
        }
    }

    pub fn len(&self) -> Option<usize> {
        if let Parts(parts) = self { Some(parts.len()) } else { None }
    }

    /// What is known of something that is one of two values.
    pub fn or(&self, other: &Self) -> Self {
        match (self, other) {
            (Parts(ours), Parts(theirs)) => ours.iter().zip(theirs.iter()).map(|(our, their)| our.or(their)).collect(),
            _ if self == other => self.clone(),
            _ => Unknown,
        }
    }

    pub fn part_mut(&mut self, index: usize) -> Option<&mut Self> {
        if let Parts(parts) = self { Rc::make_mut(parts).get_mut(index) } else { None }
    }

    /// A component is unknown if any that it is made from is.
    pub fn by_component<const N: usize>(values: [Self; N], apply: &impl Fn([Literal; N]) -> Option<Literal>) -> Self {
        let component = |at: usize| {
            let known =
                values.iter().map(|value| if let Known(literal) = value.part(at) { Some(literal) } else { None });
            apply(known.collect::<Option<Vec<_>>>()?.try_into().ok()?).map(Known)
        };
        let component = |at| component(at).unwrap_or(Unknown);
        values.iter().find_map(Self::len).map_or_else(|| component(0), |len| (0..len).map(component).collect())
    }
}
