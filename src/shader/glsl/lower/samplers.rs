//! A GLSL sampler is a texture together with the way to read it, which WebGPU keeps apart.

use std::collections::HashMap;
use std::rc::Rc;

use naga::{Expression, ImageDimension, Literal};

use super::Lowerer;
use super::values::Value;
use crate::shader::glsl::problem::Outcome;
use crate::shader::glsl::types::{Sampler, Scalar, Type};

/// The filter of a sampler that its host says nothing of. Its name makes it repeat.
pub const USUAL_FILTER: &str = "sward_repeat";

/// What a host binds to a sampler uniform.
#[derive(Clone)]
pub struct Bound {
    pub kind: Sampler,
    /// The names of the two variables in the module.
    pub texture: String,
    pub filter: String,
    /// 0 where y counts rows as they are stored. Otherwise it counts from the last, and this is the y of the first.
    pub top: f32,
}

/// By the uniforms' names. While it is empty, all textures are read alike, so a sampler is no more than its texture.
#[derive(Default)]
pub struct Samplers(pub HashMap<Rc<str>, Bound>);

impl Samplers {
    /// Unless a cube or a volume is bound, every texture is flat, whatever its sampler's type.
    pub fn dimension(&self, kind: Sampler) -> ImageDimension {
        let has_solids = || self.0.values().any(|bound| bound.kind != Sampler::Flat);
        match kind {
            Sampler::Cube if has_solids() => ImageDimension::Cube,
            Sampler::Volume if has_solids() => ImageDimension::D3,
            _ => ImageDimension::D2,
        }
    }

    /// The types of what goes with a texture of this type: its filter, and its [`Bound::top`].
    pub fn companions(&self, ty: &Type) -> Option<[Type; 2]> {
        let has_them = !self.0.is_empty() && matches!(ty, Type::Sampler(kind) if *kind != Sampler::Filter);
        has_them.then(|| [Type::Sampler(Sampler::Filter), Scalar::Float.times(1)])
    }
}

impl Lowerer {
    pub(super) fn sampler(&mut self, uniform: &str, kind: Sampler) -> Value {
        let ty = Type::Sampler(kind);
        let bound = self.samplers.0.get(uniform).cloned();
        let (texture, filter, top) =
            bound.as_ref().map_or((uniform, USUAL_FILTER, 1.0), |bound| (&bound.texture, &bound.filter, bound.top));
        let texture = self.handle_variable(texture, kind);
        if self.samplers.companions(&ty).is_none() {
            return texture;
        }
        let parts = [texture, self.handle_variable(filter, Sampler::Filter), Value::literal(Literal::F32(top))];
        self.compose(ty, &parts)
    }

    fn handle_variable(&mut self, name: &str, kind: Sampler) -> Value {
        let variable = self.texture(name, kind);
        self.computed(Type::Sampler(kind), Expression::GlobalVariable(variable))
    }

    pub(super) fn image_of(&mut self, sampler: &Value) -> super::code::Id {
        self.handle(sampler.apart().first().unwrap_or(sampler))
    }

    pub(super) fn filter_of(&mut self, sampler: &Value) -> super::code::Id {
        let own = sampler.apart().get(1).cloned();
        let filter = own.unwrap_or_else(|| self.handle_variable(USUAL_FILTER, Sampler::Filter));
        self.handle(&filter)
    }

    pub(super) fn top_of(sampler: &Value) -> Value {
        sampler.apart().get(2).cloned().unwrap_or(Value::literal(Literal::F32(1.0)))
    }

    /// A formula of the arguments where y counts from the last row, and otherwise the first argument.
    pub(super) fn flipped(&mut self, sampler: &Value, formula: &'static str, arguments: Vec<Value>) -> Outcome<Value> {
        let (is_flipped, plain) = (self.formula("a != 0.0", vec![Self::top_of(sampler)])?, arguments[0].clone());
        if is_flipped.truth() == Some(false) {
            return Ok(plain);
        }
        let flipped = self.formula(formula, arguments)?;
        Ok(if is_flipped.truth().is_some() { flipped } else { self.select(is_flipped, flipped, plain) })
    }
}
