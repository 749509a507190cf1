//! A recorded value.

use std::fmt;
use std::sync::Arc;

use naga::ScalarKind;
use serde::{Serialize, Serializer};

use crate::shader::rewrite::record::script::Form;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// An `f16` too.
    F32(f32),
    I32(i32),
    U32(u32),
    Bool(bool),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(Number),
    Vector(Vec<Number>),
    /// An array, or a matrix's columns. Of a long one, `items` are only the first. A member that was left out is an empty one.
    List {
        items: Vec<Self>,
        length: u32,
    },
    Struct(Vec<(Arc<str>, Self)>),
}

impl Number {
    fn new(kind: ScalarKind, word: u32) -> Self {
        match kind {
            ScalarKind::Float => Self::F32(f32::from_bits(word)),
            ScalarKind::Sint => Self::I32(word as i32),
            ScalarKind::Bool => Self::Bool(word != 0),
            _ => Self::U32(word),
        }
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Self::F32(number) => number.into(),
            Self::I32(number) => number.into(),
            Self::U32(number) => number.into(),
            Self::Bool(truth) => truth.into(),
        }
    }
}

impl Value {
    pub(super) fn read(form: &Form, word: &mut impl FnMut() -> u32) -> Option<Self> {
        Some(match *form {
            Form::None => return None,
            Form::Number(kind) => Self::Number(Number::new(kind, word())),
            Form::Vector(kind, size) => Self::Vector((0..size).map(|_| Number::new(kind, word())).collect()),
            Form::List { ref item, kept, length } => {
                Self::List { items: (0..kept).filter_map(|_| Self::read(item, word)).collect(), length }
            }
            Form::Struct(ref members) => Self::Struct(
                members.iter().filter_map(|(name, form)| Some((name.clone(), Self::read(form, word)?))).collect(),
            ),
        })
    }

    /// All that are in it, in order.
    pub fn numbers(&self) -> Vec<Number> {
        match self {
            Self::Number(number) => vec![*number],
            Self::Vector(numbers) => numbers.clone(),
            Self::List { items, .. } => items.iter().flat_map(Self::numbers).collect(),
            Self::Struct(members) => members.iter().flat_map(|(_, member)| member.numbers()).collect(),
        }
    }

    pub fn is_finite(&self) -> bool {
        match self {
            Self::Number(number) => number.to_f64().is_finite(),
            Self::Vector(numbers) => numbers.iter().all(|number| number.to_f64().is_finite()),
            Self::List { items, .. } => items.iter().all(Self::is_finite),
            Self::Struct(members) => members.iter().all(|(_, member)| member.is_finite()),
        }
    }

    /// Replaces the part that `path` leads to, or else these components of it. A part that was not kept stays unknown.
    pub(super) fn assign(&mut self, path: &[u32], swizzle: &[u32], value: &Self) {
        let part = match (self, path) {
            (Self::Vector(numbers), _) if !path.is_empty() || !swizzle.is_empty() => {
                for (&index, number) in path.iter().chain(swizzle).zip(value.numbers()) {
                    numbers.get_mut(index as usize).into_iter().for_each(|old| *old = number);
                }
                None
            }
            (whole, []) => return whole.clone_from(value),
            (Self::List { items, .. }, [index, ..]) => items.get_mut(*index as usize),
            (Self::Struct(members), [index, ..]) => members.get_mut(*index as usize).map(|(_, member)| member),
            _ => None,
        };
        part.into_iter().for_each(|part| part.assign(&path[1..], swizzle, value));
    }
}

/// A float has as many digits as tell it from its neighbours.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::F32(f32::INFINITY) => f.write_str("Infinity"),
            Self::F32(f32::NEG_INFINITY) => f.write_str("-Infinity"),
            Self::F32(number) => write!(f, "{number:?}"),
            Self::I32(number) => write!(f, "{number}"),
            Self::U32(number) => write!(f, "{number}"),
            Self::Bool(truth) => write!(f, "{truth}"),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (open, parts, close): (_, Vec<String>, _) = match self {
            Self::Number(number) => return number.fmt(f),
            Self::Vector(numbers) => ("(", numbers.iter().map(Number::to_string).collect(), ")"),
            Self::List { items, length } => {
                let more = (items.len() < *length as usize).then(|| "…".to_owned());
                ("[", items.iter().map(Self::to_string).chain(more).collect(), "]")
            }
            Self::Struct(members) => {
                ("{", members.iter().map(|(name, value)| format!("{name}: {value}")).collect(), "}")
            }
        };
        write!(f, "{open}{}{close}", parts.join(", "))
    }
}

/// One that is not finite is a string.
impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::F32(number) if number.is_finite() => serializer.serialize_f32(number),
            Self::F32(_) => serializer.collect_str(self),
            Self::I32(number) => serializer.serialize_i32(number),
            Self::U32(number) => serializer.serialize_u32(number),
            Self::Bool(truth) => serializer.serialize_bool(truth),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => number.serialize(serializer),
            Self::Vector(numbers) => serializer.collect_seq(numbers),
            Self::List { items, .. } => serializer.collect_seq(items),
            Self::Struct(members) => serializer.collect_map(members.iter().map(|(name, value)| (name, value))),
        }
    }
}
