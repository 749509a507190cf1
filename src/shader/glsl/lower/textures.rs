//! The functions that read flat textures. OpenGL's rows run up where WebGPU's run down.

use naga::{Expression, ImageDimension, ImageQuery, SampleLevel, SwizzleComponent};

use super::Lowerer;
use super::calls::Parameter;
use super::values::Value;
use crate::shader::glsl::problem::Outcome;
use crate::shader::glsl::types::{Sampler, Scalar, Type};

/// What a function's name asks for.
#[derive(Clone, Copy)]
pub struct Lookup {
    pub method: Method,
    pub is_projected: bool,
    pub has_offset: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Plain,
    Lod,
    Grad,
    Gather,
    Fetch,
    Size,
    Levels,
    /// `textureQueryLod`.
    Detail,
}

impl Lookup {
    /// Old names say the sampler's type, and those from extensions have an ending.
    pub fn named(name: &str) -> Option<Self> {
        fn without<'a>(text: &'a str, starts: &[&str]) -> &'a str {
            starts.iter().find_map(|start| text.strip_prefix(start)).unwrap_or(text)
        }
        let rest = name.strip_prefix("texture").or_else(|| name.strip_prefix("texel"))?;
        let rest = without(rest, &["1D", "2DRect", "2DArray", "2D", "3D", "Cube"]);
        let rest = rest.trim_end_matches("EXT").trim_end_matches("ARB");
        let (is_projected, has_offset) = (rest.starts_with("Proj"), rest.ends_with("Offset"));
        let method = match (name.starts_with("texel"), without(rest, &["Proj"]).trim_end_matches("Offset")) {
            (false, "") => Method::Plain,
            (false, "Lod") => Method::Lod,
            (false, "Grad") => Method::Grad,
            (false, "Gather") if !is_projected => Method::Gather,
            (true, "Fetch") if !is_projected => Method::Fetch,
            (false, _) if rest == "Size" => Method::Size,
            (false, _) if rest == "QueryLevels" => Method::Levels,
            (false, _) if rest == "QueryLod" => Method::Detail,
            _ => return None,
        };
        Some(Self { method, is_projected, has_offset })
    }

    /// Its overloads for the sampler among these arguments. Any sampler can be read along a direction too.
    pub fn signatures(self, arguments: &[Type]) -> Vec<Vec<Parameter>> {
        let kind = match arguments.first() {
            Some(&Type::Sampler(kind)) if kind != Sampler::Filter => kind,
            _ => Sampler::Flat,
        };
        let (int, float) = (|rows| Scalar::Int.times(rows), |rows| Scalar::Float.times(rows));
        let mut signatures = Vec::new();
        for rows in if kind == Sampler::Line { [1, 2] } else { [2, 3] } {
            let across = if kind == Sampler::Layers { 2 } else { rows };
            let point = float(rows + usize::from(self.is_projected));
            let offset =
                self.has_offset.then(|| int(if self.is_projected && kind != Sampler::Volume { 2 } else { across }));
            let level = (kind != Sampler::Rectangle).then(|| int(1));
            let across = float(if self.is_projected && kind != Sampler::Volume { 2 } else { across });
            let (needed, optional) = match self.method {
                Method::Plain => ([Some(point), offset, None, None], Some(float(1))),
                Method::Lod => ([Some(point), Some(float(1)), offset, None], None),
                Method::Grad => ([Some(point), Some(across.clone()), Some(across), offset], None),
                Method::Gather => ([Some(point), offset, None, None], Some(int(1))),
                Method::Fetch => ([Some(int(rows)), level, offset, None], None),
                Method::Size => ([level, None, None, None], None),
                Method::Detail => ([Some(across), None, None, None], None),
                Method::Levels => ([None, None, None, None], None),
            };
            let needed = [Type::Sampler(kind)].into_iter().chain(needed.into_iter().flatten()).map(Parameter::from);
            signatures.push(needed.clone().collect());
            signatures.extend(optional.map(|last| needed.chain([last.into()]).collect()));
        }
        signatures.dedup();
        signatures
    }
}

impl Lowerer {
    pub(super) fn look_into_texture(&mut self, lookup: Lookup, arguments: &[Value]) -> Outcome<Value> {
        let (texture, mut rest) = (&arguments[0], arguments[1..].iter().cloned());
        let kind = if let Type::Sampler(kind) = texture.ty { kind } else { Sampler::Flat };
        if self.samplers.dimension(kind) != ImageDimension::D2 {
            return self.look_into_solid(lookup, kind, arguments);
        }
        let mut next = |is_given: bool| if is_given { rest.next() } else { None }.unwrap_or(Value::int(0));
        match lookup.method {
            Method::Levels => Ok(self.query(texture, ImageQuery::NumLevels, 1)),
            Method::Detail => {
                let (point, size) = (self.flatten(texture, kind, next(true))?, self.size(texture, &Value::int(0)));
                let formula = "p = a * b, l = log2(max(length(dFdx(p)), length(dFdy(p)))),
                    vec2(clamp(l, 0, floor(log2(max(b.x, b.y)))), l)";
                self.formula(formula, vec![point, size])
            }
            Method::Size => {
                let size = self.size(texture, &next(true));
                match kind {
                    Sampler::Line => self.formula("a.x", vec![size]),
                    Sampler::Layers | Sampler::Volume => self.formula("ivec3(a, 1)", vec![size]),
                    _ => Ok(size),
                }
            }
            Method::Fetch => {
                let (point, level, offset) = (next(true), next(kind != Sampler::Rectangle), next(lookup.has_offset));
                self.fetch(texture, point, level, offset)
            }
            _ => self.sample(lookup, texture, kind, &arguments[1..]),
        }
    }

    pub(super) fn query(&mut self, texture: &Value, query: ImageQuery, rows: usize) -> Value {
        let image = self.image_of(texture);
        let answer = self.computed(Scalar::Uint.times(rows), Expression::ImageQuery { image, query });
        self.cast(answer, Scalar::Int)
    }

    fn size(&mut self, texture: &Value, level: &Value) -> Value {
        let level = Some(self.handle(level));
        self.query(texture, ImageQuery::Size { level }, 2)
    }

    /// Its x and y, of which a scalar has only the first.
    fn in_plane(&mut self, value: Value) -> Outcome<Value> {
        self.formula(if value.shape().is_scalar() { "ivec2(a, 0)" } else { "a.xy" }, vec![value])
    }

    /// As in WebGL, what lies outside the texture is zero.
    fn fetch(&mut self, texture: &Value, point: Value, level: Value, offset: Value) -> Outcome<Value> {
        let summed = vec![self.in_plane(point)?, self.in_plane(offset)?];
        let parts = vec![self.formula("a + b", summed)?, self.size(texture, &level)];
        let is_inside = self.formula("all(bvec4(a >= 0, a < b))", parts.clone())?;
        let point = self.flipped(texture, "ivec2(a.x, b.y - 1 - a.y)", parts)?;
        self.texel_or_zero(texture, &point, &level, is_inside)
    }

    pub(super) fn texel_or_zero(
        &mut self,
        texture: &Value,
        at: &Value,
        level: &Value,
        is_inside: Value,
    ) -> Outcome<Value> {
        let (image, coordinate, level) = (self.image_of(texture), self.handle(at), self.handle(level));
        let load = Expression::ImageLoad { image, coordinate, array_index: None, sample: None, level: Some(level) };
        let texel = self.computed(Scalar::Float.times(4), load);
        self.formula("a ? b : 0.0", vec![is_inside, texel])
    }

    /// Where a point of the sampler's own lies on the flat texture. A direction looks at it as at a panorama.
    fn flatten(&mut self, texture: &Value, kind: Sampler, point: Value) -> Outcome<Value> {
        let formula = match (kind, point.shape().rows) {
            (Sampler::Rectangle, 2) => {
                let size = self.size(texture, &Value::int(0));
                return self.formula("vec2(a.x, b.y - a.y) / b", vec![point, size]);
            }
            (_, 1) => "vec2(a, 0.5)",
            (Sampler::Layers, _) | (_, 2) => {
                let point = self.in_plane(point)?;
                return self.flipped(texture, "vec2(a.x, b - a.y)", vec![point, Self::top_of(texture)]);
            }
            _ => "vec2(abs(atan(a.x, a.z)), atan(length(a.xz), a.y)) / 3.14159265",
        };
        self.formula(formula, vec![point])
    }

    /// The same for a small step from the point.
    fn flatten_step(&mut self, texture: &Value, kind: Sampler, point: &Value, step: Value) -> Outcome<Value> {
        if step.shape().rows == 2 && kind != Sampler::Rectangle {
            return self.flipped(texture, "vec2(a.x, -a.y)", vec![step]);
        }
        let from = if step.shape().rows == 3 { point.clone() } else { self.zero(&step.ty) };
        let to = self.formula("a + b", vec![from.clone(), step])?;
        let ends = vec![self.flatten(texture, kind, from)?, self.flatten(texture, kind, to)?];
        self.formula("b - a", ends)
    }

    fn sample(&mut self, lookup: Lookup, texture: &Value, kind: Sampler, arguments: &[Value]) -> Outcome<Value> {
        let mut point = arguments[0].clone();
        if lookup.is_projected {
            let formula = match (kind, point.shape().rows) {
                (_, 2) => "a.x / a.y",
                (_, 3) => "a.xy / a.z",
                (Sampler::Volume, _) => "a.xyz / a.w",
                _ => "a.xy / a.w",
            };
            point = self.formula(formula, vec![point])?;
        }
        let mut flat = self.flatten(texture, kind, point.clone())?;
        let (level, mut rest) = match (lookup.method, &arguments[1..]) {
            (Method::Lod, [level, rest @ ..]) => (SampleLevel::Exact(self.handle(level)), rest),
            (Method::Grad, [x, y, rest @ ..]) => {
                let [x, y] = [x, y].map(|step| self.flatten_step(texture, kind, &point, step.clone()));
                (SampleLevel::Gradient { x: self.handle(&x?), y: self.handle(&y?) }, rest)
            }
            (Method::Gather, rest) => (SampleLevel::Zero, rest),
            (_, rest) => (SampleLevel::Auto, rest),
        };
        let mut offset = None;
        if let Some(texels) = lookup.has_offset.then(|| rest.split_off_first()).flatten() {
            let texels = self.in_plane(texels.clone())?;
            let texels = self.flipped(texture, "ivec2(a.x, -a.y)", vec![texels])?;
            // Hardware adds a small constant to the texels of whichever level it reads.
            let fits = self.formula("all(bvec4(a >= -8, a <= 7))", vec![texels.clone()])?;
            if fits.truth() == Some(true) {
                offset = Some(self.handle(&texels));
            } else {
                let size = self.size(texture, &Value::int(0));
                flat = self.formula("a + vec2(b) / c", vec![flat, texels, size])?;
            }
        }
        let (level, gather) = match (lookup.method, rest.first()) {
            (Method::Gather, channel) => {
                let channel = channel.map_or(Some(0), Value::whole_number).filter(|channel| (0..4).contains(channel));
                let channel = channel.ok_or_else(|| self.problem("the channel must be a constant from 0 to 3"))?;
                (level, Some(SwizzleComponent::XYZW[channel as usize]))
            }
            (_, Some(bias)) => (SampleLevel::Bias(self.handle(bias)), None),
            _ => (level, None),
        };
        let sample = Expression::ImageSample {
            image: self.image_of(texture),
            sampler: self.filter_of(texture),
            gather,
            coordinate: self.handle(&flat),
            array_index: None,
            offset,
            level,
            depth_ref: None,
            clamp_to_edge: false,
        };
        let colour = self.computed(Scalar::Float.times(4), sample);
        if gather.is_some() { self.flipped(texture, "a.wzyx", vec![colour]) } else { Ok(colour) }
    }
}
