//! Constructors, and initializers in braces.

use naga::Literal;

use super::Lowerer;
use super::values::Value;
use crate::shader::glsl::problem::Outcome;
use crate::shader::glsl::syntax::tree::{Expression, ExpressionKind};
use crate::shader::glsl::types::{Sampler, Scalar, Shape, Type};

impl Lowerer {
    /// The value of an initializer, for a type whose lengths may be open.
    pub(super) fn initial(&mut self, ty: &Type, initializer: &Expression) -> Outcome<Value> {
        self.at(initializer.span, |this| match &initializer.kind {
            ExpressionKind::List(parts) => this.assemble(ty, parts),
            _ => {
                let value = this.value(initializer)?;
                let ty = ty.sized_like(&value.ty);
                this.convert(value, &ty)
            }
        })
    }

    pub(super) fn construct(&mut self, ty: &Type, arguments: &[Expression]) -> Outcome<Value> {
        if ty.depth() > 0 {
            return self.assemble(ty, arguments);
        }
        let arguments = arguments.iter().map(|argument| self.value(argument)).collect::<Outcome<Vec<_>>>()?;
        match (ty, &arguments[..], arguments.iter().find(|argument| argument.ty.shape().is_none())) {
            // Vulkan's `sampler2D(texture, sampler)`.
            (Type::Sampler(_), [texture, filter], _) if filter.ty == Type::Sampler(Sampler::Filter) => {
                self.convert(texture.clone(), ty)
            }
            (.., Some(odd)) => Err(self.problem(format!("{ty} cannot be made of {}", odd.ty))),
            (&Type::Basic(shape), [only], _) if only.shape().is_scalar() && !shape.is_matrix() => {
                let scalar = self.cast(only.clone(), shape.scalar);
                Ok(self.splat(scalar, shape.rows))
            }
            (&Type::Basic(shape), [only], _)
                if shape.is_matrix() && only.shape().is_matrix() == (only.shape().rows > 1) =>
            {
                Ok(self.resize(shape, only))
            }
            (&Type::Basic(shape), ..) => self.fill(shape, &arguments),
            _ => Err(self.problem(format!("{ty} has no constructor"))),
        }
    }

    /// From one expression for each part.
    fn assemble(&mut self, ty: &Type, parts: &[Expression]) -> Outcome<Value> {
        let mut ty = match ty {
            Type::Array(element, 0) if !parts.is_empty() => Type::Array(element.clone(), parts.len()),
            _ => ty.clone(),
        };
        if ty.has_sampler() || ty.count() == 0 && ty.depth() == 0 {
            return Err(self.problem(format!("{ty} has no constructor")));
        }
        if parts.len() != ty.parts().max(1) {
            return Err(self.problem(format!("{ty} needs {} values, and gets {}", ty.parts().max(1), parts.len())));
        }
        let mut values = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let value = self.initial(&ty.part(index), part)?;
            if let Type::Array(element, _) = &mut ty
                && index == 0
            {
                *element = value.ty.clone().into();
                self.check_size(&ty)?;
            }
            values.push(value);
        }
        Ok(self.compose(ty, &values))
    }

    /// A matrix from a scalar, which goes on its diagonal, or from a matrix, which goes over the identity.
    fn resize(&mut self, shape: Shape, source: &Value) -> Value {
        let (from, number) = (source.shape(), |is_one: bool| Value::literal(Literal::F32(is_one.into())));
        let diagonal = if from.is_scalar() { self.cast(source.clone(), Scalar::Float) } else { number(true) };
        let columns = (0..shape.columns).map(|index| {
            let mut entries = Vec::new();
            if from.is_matrix() && index < from.columns {
                let column = self.part(source, index);
                entries = self.parts(&column);
            }
            let entry = |row| match entries.get(row) {
                Some(entry) => Value::clone(entry),
                None if row == index => diagonal.clone(),
                None => number(false),
            };
            self.compose(Scalar::Float.times(shape.rows), &(0..shape.rows).map(entry).collect::<Vec<_>>())
        });
        let columns: Vec<_> = columns.collect();
        self.compose(Type::Basic(shape), &columns)
    }

    /// From the arguments' components, in order. Only the last may have some left over.
    fn fill(&mut self, shape: Shape, arguments: &[Value]) -> Outcome<Value> {
        let ty = Type::Basic(shape);
        let given: usize = arguments.iter().map(|argument| argument.ty.count()).sum();
        if given < ty.count() || given - arguments.last().map_or(0, |last| last.ty.count()) >= ty.count() {
            return Err(self.problem(format!("{ty} needs {} values, and gets {given}", ty.count())));
        }
        let mut pending = Vec::new();
        for argument in arguments.iter().rev() {
            let vectors = if argument.shape().is_matrix() { self.parts(argument) } else { vec![argument.clone()] };
            pending.extend(vectors.into_iter().rev());
        }
        let mut columns = Vec::new();
        for _ in 0..shape.columns {
            let (mut pieces, mut room) = (Vec::new(), shape.rows);
            while room > 0
                && let Some(next) = pending.pop()
            {
                if next.ty.count() > room {
                    pending.extend(self.parts(&next).into_iter().rev());
                } else {
                    room -= next.ty.count();
                    pieces.push(self.cast(next, shape.scalar));
                }
            }
            columns.push(self.compose(shape.scalar.times(shape.rows), &pieces));
        }
        Ok(self.compose(ty, &columns))
    }
}
