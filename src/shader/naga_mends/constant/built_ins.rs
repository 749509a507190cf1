//! Built-in functions of constants.

use naga::{Literal, Scalar};

use super::number::{float, from_float, integer, wrapping};
use super::operators::{dot, transpose};
use super::{Shape, Value, bits};
use crate::shader::fold;

pub fn call(name: &str, arguments: &[Value]) -> Option<Value> {
    let are_integers = arguments.iter().all(|value| value.components().is_some_and(|all| integer(all[0]).is_some()));
    match (name, arguments) {
        ("array", [first, ..]) => {
            let items = Value::unify(arguments, None)?;
            Value::composite(Shape::Array, items.into_iter().map(|item| item.has_shape_of(first).then_some(item)))
        }
        ("all" | "any", [truths]) => {
            let truths = truths.convert(Scalar::BOOL)?.components()?;
            let has = |truth| truths.contains(&Literal::Bool(truth));
            Some(Value::Scalar(Literal::Bool(if name == "any" { has(true) } else { !has(false) })))
        }
        ("select", [reject, _, condition]) => {
            let condition = condition.convert(Scalar::BOOL)?.spread_over(reject)?.components()?;
            let choices = columns(&Value::unify(&arguments[..2], None)?).filter(|all| all.len() == condition.len())?;
            let chosen = choices.iter().zip(condition).map(|(pair, c)| pair[usize::from(c == Literal::Bool(true))]);
            Value::vector(chosen.map(Some))
        }
        ("dot", [left, right]) => dot(left, right),
        ("transpose", [matrix]) => transpose(matrix),
        ("determinant", [matrix]) if matrix.has_shape_of(&transpose(matrix)?) => {
            let columns = matrix.items().iter().map(floats).collect::<Option<Vec<_>>>()?;
            from_float(matrix.scalar()?, determinant(&columns)).map(Value::Scalar)
        }
        ("ldexp", [x, exponent]) => {
            let scale = |x: Literal, n| from_float(x.scalar(), times_power_of_two(float(x)?, integer(n)? as f64));
            as_float(x)?.zip(&exponent.convert(Scalar::I32)?, &scale)
        }
        ("modf" | "frexp", [x]) => split(name, &as_float(x)?),
        ("quantizeToF16", [x]) => x.convert(Scalar::F32)?.cast(Scalar::F16)?.cast(Scalar::F32),
        ("abs" | "sign" | "min" | "max" | "clamp", _) if are_integers => {
            let columns = columns(&Value::unify(arguments, None)?)?;
            Value::vector(columns.iter().map(|column| {
                let numbers = column.iter().map(|&literal| integer(literal)).collect::<Option<Vec<_>>>()?;
                wrapping(column[0].scalar(), of_integers(name, &numbers)?)
            }))
        }
        _ => bits::call(name, arguments).or_else(|| of_float_vectors(name, arguments)),
    }
}

/// The first components of all the values, then the second, and so on.
fn columns(values: &[Value]) -> Option<Vec<Vec<Literal>>> {
    let rows = values.iter().map(Value::components).collect::<Option<Vec<_>>>()?;
    let width = rows.first()?.len();
    let column = |index: usize| rows.iter().map(|row| row[index]).collect();
    rows.iter().all(|row| row.len() == width).then(|| (0..width).map(column).collect())
}

fn as_float(value: &Value) -> Option<Value> {
    floats(value).map(|_| value.clone()).or_else(|| value.convert(Scalar::ABSTRACT_FLOAT))
}

pub fn floats(value: &Value) -> Option<Vec<f64>> {
    value.components()?.into_iter().map(float).collect()
}

fn determinant(columns: &[Vec<f64>]) -> f64 {
    let Some((first, rest)) = columns.split_first() else { return 1.0 };
    let term = |(row, x): (usize, &f64)| {
        let minor: Vec<_> = rest.iter().map(|column| [&column[..row], &column[row + 1..]].concat()).collect();
        x * determinant(&minor) * if row.is_multiple_of(2) { 1.0 } else { -1.0 }
    };
    first.iter().enumerate().map(term).sum()
}

/// In two steps, since the power alone may not be finite.
fn times_power_of_two(x: f64, exponent: f64) -> f64 {
    x * (exponent / 2.0).floor().exp2() * (exponent / 2.0).ceil().exp2()
}

fn split(name: &str, x: &Value) -> Option<Value> {
    let scalar = x.scalar()?;
    let part = |of: &dyn Fn(f64) -> f64| x.map(&|x| from_float(scalar, of(float(x)?)));
    if name == "modf" {
        return Value::composite(Shape::ResultOf("modf"), [part(&f64::fract), part(&f64::trunc), Some(x.clone())]);
    }
    let exponent = |x: f64| if x == 0.0 { 0 } else { (x.to_bits() >> 52 & 0x7ff) as i32 - 1022 };
    let exponent_type = if scalar == Scalar::ABSTRACT_FLOAT { Scalar::ABSTRACT_INT } else { Scalar::I32 };
    let exponents = x.map(&|x| wrapping(exponent_type, exponent(float(x)?).into()));
    let fractions = part(&|x| times_power_of_two(x, (-exponent(x)).into()));
    Value::composite(Shape::ResultOf("frexp"), [fractions, exponents, Some(x.clone())])
}

fn of_integers(name: &str, numbers: &[i128]) -> Option<i128> {
    Some(match (name, numbers) {
        ("abs", &[n]) => n.abs(),
        ("sign", &[n]) => n.signum(),
        ("min", &[a, b]) => a.min(b),
        ("max", &[a, b]) => a.max(b),
        ("clamp", &[n, low, high]) if low <= high => n.clamp(low, high),
        _ => return None,
    })
}

fn of_float_vectors(name: &str, arguments: &[Value]) -> Option<Value> {
    let mut arguments = Value::unify(arguments, Some(Scalar::ABSTRACT_FLOAT))?;
    if let ("mix" | "refract", [first, _, last]) = (name, &mut arguments[..]) {
        *last = last.spread_over(first)?;
    }
    let (scalar, columns) = (arguments.first()?.scalar()?, columns(&arguments)?);
    let vectors = arguments.iter().map(floats).collect::<Option<Vec<_>>>()?;
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let sum = |a: &[f64], s: f64, b: &[f64], t: f64| a.iter().zip(b).map(|(a, b)| a * s + b * t).collect::<Vec<_>>();
    let scaled = |a: &[f64], s: f64| a.iter().map(|a| a * s).collect();
    let length = |a: &[f64]| dot(a, a).sqrt();
    let result: Vec<f64> = match (name, &vectors[..], columns.len()) {
        ("length", [v], _) => vec![length(v)],
        ("distance", [a, b], _) => vec![length(&sum(a, 1.0, b, -1.0))],
        ("normalize", [v], 2..) => v.iter().map(|x| x / length(v)).collect(),
        ("cross", [a, b], 3) => [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]).into(),
        ("faceForward", [n, i, reference], 2..) => scaled(n, if dot(i, reference) < 0.0 { 1.0 } else { -1.0 }),
        ("reflect", [i, n], 2..) => sum(i, 1.0, n, -2.0 * dot(n, i)),
        ("refract", [i, n, eta], 2..) => {
            let (eta, cosine) = (eta[0], dot(n, i));
            let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
            if k < 0.0 { vec![0.0; i.len()] } else { sum(i, eta, n, -(eta * cosine + k.sqrt())) }
        }
        _ => {
            let column = |index: usize| vectors.iter().map(|vector| vector[index]).collect::<Vec<_>>();
            (0..columns.len()).map(|index| of_floats(name, &column(index))).collect::<Option<_>>()?
        }
    };
    Value::vector(result.into_iter().map(|x| from_float(scalar, x)))
}

fn of_floats(name: &str, numbers: &[f64]) -> Option<f64> {
    match (name, numbers) {
        ("clamp", &[_, low, high]) if low > high => None,
        ("pow", &[x, y]) if x < 0.0 || (x == 0.0 && y <= 0.0) => None,
        ("smoothstep", &[low, high, _]) if low == high => None,
        _ => fold::of_floats(name, numbers),
    }
}
