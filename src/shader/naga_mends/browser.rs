//! The WGSL that naga writes for a browser can be refused there, though the user's own text would not be.

use naga::back::wgsl;
use naga::valid::{Capabilities, Validator};
use naga::{Expression as E, Literal, MathFunction, Module, TypeInner};

use super::expressions;
use crate::shader::rewrite::walk;

/// None if the module is not valid.
pub fn write_wgsl(module: &Module) -> Option<String> {
    let info = Validator::new(super::VALIDATION, Capabilities::all()).validate(module).ok()?;
    let text = wgsl::write_string(module, &info, wgsl::WriterFlags::empty()).ok()?;
    // A browser refuses a derivative after any branch that may differ between pixels, as the loop guard's do and a
    // stand-in's seem to. naga drops the directives that allow it.
    Some(format!("diagnostic(off, derivative_uniformity);\ndiagnostic(off, subgroup_uniformity);\n{text}"))
}

/// naga writes the number of a `let` in its place, and a browser refuses a constant that is not finite or out of range.
pub fn restore_lets(module: &mut Module) {
    let all_types = expressions::types_where(module, |_, _| true);
    for (function, types) in walk::functions_mut(module).zip(all_types) {
        let Some(types) = types else { continue };
        // For each expression: whether it is a constant, and which of its operands have to stop being one.
        let (mut constant, mut hidden) = (Vec::<bool>::new(), Vec::<Vec<bool>>::new());
        for (_, expression) in function.expressions.iter() {
            let mut copy = expression.clone();
            let operands: Vec<_> = walk::expression_operands(&mut copy).iter().map(|operand| operand.index()).collect();
            let are_constant = |operands: &[usize]| operands.iter().all(|&operand| constant[operand]);
            let (is_constant, is_checked) = match expression {
                E::Literal(_) | E::Constant(_) | E::ZeroValue(_) => (true, false),
                E::Splat { .. } | E::Compose { .. } | E::Swizzle { .. } | E::AccessIndex { .. } => {
                    (are_constant(&operands), false)
                }
                E::Math { fun: MathFunction::Clamp, .. } => (false, are_constant(&operands[1..])),
                E::Math { fun: MathFunction::SmoothStep, .. } => (false, are_constant(&operands[..2])),
                E::Math { .. } | E::Binary { .. } | E::Unary { .. } | E::As { .. } => (false, are_constant(&operands)),
                _ => (false, false),
            };
            let has_lanes = |operand: usize| matches!(types[operand], TypeInner::Scalar(_) | TypeInner::Vector { .. });
            hidden
                .push(operands.iter().map(|&operand| is_checked && constant[operand] && has_lanes(operand)).collect());
            constant.push(is_constant);
        }
        let mut lets = Vec::new();
        expressions::replace(function, |code, old, expression| {
            let hidden = Some(&hidden[old.index()]).filter(|hidden| hidden.contains(&true))?;
            let mut expression = expression.clone();
            for (operand, _) in
                walk::expression_operands(&mut expression).into_iter().zip(hidden).filter(|(_, is)| **is)
            {
                // Only what is evaluated can have a name.
                let always = code.add(E::Literal(Literal::Bool(true)));
                *operand = code.select(always, *operand, *operand);
                lets.push(*operand);
            }
            Some(code.add(expression))
        });
        function.named_expressions.extend(lets.into_iter().map(|value| (value, "number".to_owned())));
    }
}
