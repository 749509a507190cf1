//! Reading cubes and volumes that are not flat underneath.

use naga::{Expression, ImageQuery, SampleLevel};

use super::Lowerer;
use super::textures::{Lookup, Method};
use super::values::Value;
use crate::shader::glsl::problem::Outcome;
use crate::shader::glsl::types::{Sampler, Scalar};

impl Lowerer {
    pub(super) fn look_into_solid(&mut self, lookup: Lookup, kind: Sampler, arguments: &[Value]) -> Outcome<Value> {
        let (texture, rows) = (&arguments[0], if kind == Sampler::Volume { 3 } else { 2 });
        let size = |this: &mut Self, level: &Value| {
            let level = Some(this.handle(level));
            this.query(texture, ImageQuery::Size { level }, rows)
        };
        let (point, rest) = match (lookup.method, &arguments[1..]) {
            (Method::Levels, _) => return Ok(self.query(texture, ImageQuery::NumLevels, 1)),
            (Method::Size, [level]) => return Ok(size(self, level)),
            (_, [point, rest @ ..]) if lookup.is_projected && point.shape().rows == 4 => {
                (self.formula("a.xyz / a.w", vec![point.clone()])?, rest)
            }
            (_, [point, rest @ ..]) if !lookup.is_projected && point.shape().rows == 3 => (point.clone(), rest),
            _ => return Err(self.problem(format!("a {} is read at three coordinates", texture.ty))),
        };
        let (level, rest) = match (lookup.method, rest) {
            (Method::Fetch, [level, offset @ ..]) if kind == Sampler::Volume => {
                let point = self.formula("a + b", vec![point, offset.first().cloned().unwrap_or(Value::int(0))])?;
                let parts = vec![point.clone(), size(self, level)];
                let is_inside = self.formula("all(a >= 0) && all(a < b)", parts)?;
                return self.texel_or_zero(texture, &point, level, is_inside);
            }
            (Method::Plain, rest) => (SampleLevel::Auto, rest),
            (Method::Lod, [level, rest @ ..]) => (SampleLevel::Exact(self.handle(level)), rest),
            (Method::Grad, [x, y, rest @ ..]) => (SampleLevel::Gradient { x: self.handle(x), y: self.handle(y) }, rest),
            _ => return Err(self.problem(format!("this function cannot read a {}", texture.ty))),
        };
        let (point, bias) = match rest {
            [offset, rest @ ..] if lookup.has_offset && kind == Sampler::Volume => {
                let parts = vec![point, offset.clone(), size(self, &Value::int(0))];
                (self.formula("a + vec3(b) / c", parts)?, rest.first())
            }
            _ if lookup.has_offset => return Err(self.problem("a cube is read without an offset")),
            rest => (self.flipped(texture, "vec3(a.x, -a.y, a.z)", vec![point])?, rest.first()),
        };
        let sample = Expression::ImageSample {
            image: self.image_of(texture),
            sampler: self.filter_of(texture),
            gather: None,
            coordinate: self.handle(&point),
            array_index: None,
            offset: None,
            level: bias.map_or(level, |bias| SampleLevel::Bias(self.handle(bias))),
            depth_ref: None,
            clamp_to_edge: false,
        };
        Ok(self.computed(Scalar::Float.times(4), sample))
    }
}
