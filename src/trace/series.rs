//! One variable followed through a trace.

use super::queries::sets_variable;
use super::{Kind, Step, Trace, Value};
use crate::shader::rewrite::record::script::Part;

/// A variable, or a part of one.
#[derive(Clone, Debug, PartialEq)]
pub struct Followed {
    pub function: String,
    pub name: String,
    /// Members, indices and components.
    pub parts: Vec<String>,
}

impl Followed {
    fn is_set_by(&self, step: &Step) -> bool {
        let site = &step.site;
        sets_variable(step) && *site.name == *self.name && (site.is_global || *site.function == *self.function)
    }
}

impl Trace {
    /// Reads `NAME` or `FUNCTION.NAME`, either with parts such as `.reach`, `.2` or `.y`. Of several functions that
    /// have the name, it is the one that declares it in the fewest calls from the entry point.
    pub fn followed(&self, path: &str) -> Option<Followed> {
        let words: Vec<_> = path.split('.').collect();
        let setters = || self.steps.iter().filter(|step| sets_variable(step));
        let is_named = |step: &&Step| words.starts_with(&[&*step.site.function, &*step.site.name]);
        let alone = || {
            let named = setters().filter(|step| *step.site.name == *words[0]);
            named.min_by_key(|step| (step.site.kind == Kind::Parameter, step.depth))
        };
        let (step, used) = setters().find(is_named).map(|step| (step, 2)).or_else(|| Some((alone()?, 1)))?;
        let parts = words[used..].iter().map(|&word| word.to_owned()).collect();
        Some(Followed { function: step.site.function.to_string(), name: step.site.name.to_string(), parts })
    }

    /// Each step that set it, with what it then held.
    pub fn series(&self, followed: &Followed) -> Vec<(usize, Value)> {
        let mut held = None::<Value>;
        let setters = self.steps.iter().enumerate().filter(|(_, step)| followed.is_set_by(step));
        let after = |(index, step): (usize, &Step)| {
            let value = step.value.as_ref()?;
            match (step.site.path.last(), &mut held) {
                (None, held) => *held = Some(value.clone()),
                (Some(Part::Swizzle(picks, _)), Some(held)) => held.assign(&step.path, picks, value),
                (Some(_), held) => held.as_mut()?.assign(&step.path, &[], value),
            }
            Some((index, followed.parts.iter().try_fold(held.clone()?, |value, name| value.part(name))?))
        };
        setters.filter_map(after).collect()
    }
}

impl Value {
    fn part(self, name: &str) -> Option<Self> {
        match self {
            Self::Number(_) => None,
            Self::Vector(numbers) => {
                let axis = ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|axis| *axis == name)?;
                numbers.get(axis % 4).copied().map(Self::Number)
            }
            Self::List { items, .. } => items.into_iter().nth(name.parse().ok()?),
            Self::Struct(members) => members.into_iter().find(|(member, _)| **member == *name).map(|(_, value)| value),
        }
    }
}
