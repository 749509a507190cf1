//! From the tree to naga's IR in one pass, which looks names up, checks types and works constants out.
//!
//! It writes only what every back end can, WGSL's included: no case falls through, no literal is infinite, and no
//! statement follows a jump.

mod built_ins;
mod calls;
mod code;
mod constructors;
mod expressions;
mod functions;
mod images;
mod layout;
mod library;
mod operators;
mod places;
mod samplers;
mod scopes;
mod solids;
mod statements;
mod textures;
mod uniforms;
mod values;
mod variables;

use std::collections::HashMap;
use std::rc::Rc;

use naga::{Binding, BuiltIn, Expression as Ir, Module, Span, Statement as Step};

use self::code::Code;
pub use self::library::functions_with_signatures;
use self::places::Operand;
pub use self::samplers::{Bound, Samplers, USUAL_FILTER};
use self::scopes::{Scopes, Symbol};
pub use self::uniforms::Note;
use self::values::Value;
use super::problem::{Outcome, Problem};
use super::syntax::tree::{Expression, Statement};
use super::types::Scalar;
use crate::diagnostic::MAX_REPORTED;

/// WebGPU's `@builtin(position)`, which only the supplied declarations can name.
pub const POSITION: &str = "sward_position";
/// One `==` of two arrays can stand for a hundred thousand operations.
const MAX_WORK: usize = 4_000_000;

/// A shader and what its host puts around it.
pub struct Program {
    /// The name of its entry point.
    pub entry: String,
    pub samplers: Samplers,
    /// These lie in a scope around the shader's own, which may hide them.
    pub supplied: Vec<Statement>,
    pub own: Vec<Statement>,
    /// Runs the shader, and gives the pixel's colour.
    pub colour: Outcome<Expression>,
}

#[derive(Default)]
struct Lowerer {
    module: Module,
    /// The function that is being written. Between functions it is the entry point, which initialises the globals.
    code: Code,
    /// What is being lowered.
    span: Span,
    scopes: Scopes,
    types: layout::Types,
    tables: values::Tables,
    functions: functions::Functions,
    uniforms: uniforms::Uniforms,
    images: Vec<images::Images>,
    samplers: Samplers,
    formulas: HashMap<&'static str, Rc<Expression>>,
    /// A built-in function's formula is being lowered: see [`library`].
    in_formula: bool,
    work: usize,
    problems: Vec<Problem>,
}

/// One module with an entry point for each program, and the hints of its uniforms. They share nothing but uniforms.
pub fn lower(programs: Vec<Program>) -> Result<(Module, Vec<Note>), Vec<Problem>> {
    let mut lowerer = Lowerer::default();
    programs.into_iter().for_each(|program| lowerer.program(program));
    lowerer.finish_uniforms();
    if lowerer.problems.is_empty() { Ok((lowerer.module, lowerer.uniforms.notes)) } else { Err(lowerer.problems) }
}

impl Lowerer {
    fn program(&mut self, Program { entry, samplers, supplied, own, colour }: Program) {
        (self.code, self.span, self.scopes, self.functions, self.tables, self.images) = Default::default();
        self.samplers = samplers;
        self.supply(&supplied);
        self.scopes.open();
        self.statements(&own);
        if self.problems.is_empty() {
            let finished = colour.and_then(|colour| self.finish(entry, &colour));
            self.report(finished);
        }
        self.uniforms.end_program();
        self.types.end_program();
    }

    fn supply(&mut self, declarations: &[Statement]) {
        let vec4 = Scalar::Float.times(4);
        let (ty, binding) = (self.ir_type(&vec4), Some(Binding::BuiltIn(BuiltIn::Position { invariant: false })));
        self.code.function.arguments.push(naga::FunctionArgument { name: Some("position".into()), ty, binding });
        let position = self.computed(vec4, Ir::FunctionArgument(0));
        self.scopes.open();
        self.scopes.set(POSITION.into(), Symbol::Operand(Operand::Value(position)));
        self.statements(declarations);
        self.scopes.remove(POSITION);
    }

    fn finish(&mut self, name: String, colour: &Expression) -> Outcome<()> {
        self.span = colour.span;
        let colour = self.value(colour)?;
        let colour = self.as_colour(colour)?;
        let value = Some(self.handle(&colour));
        self.push(Step::Return { value });

        let ty = self.ir_type(&colour.ty);
        let interpolation = Some(naga::Interpolation::Perspective);
        let binding =
            Binding::Location { location: 0, interpolation, sampling: None, blend_src: None, per_primitive: false };
        let mut entry = std::mem::take(&mut self.code);
        entry.function.name = Some("host".into());
        entry.function.result = Some(naga::FunctionResult { ty, binding: Some(binding) });
        let function = self.link(entry)?;
        self.module.entry_points.push(naga::EntryPoint {
            name,
            stage: naga::ShaderStage::Fragment,
            early_depth_test: None,
            workgroup_size: [0; 3],
            workgroup_size_overrides: None,
            function,
            mesh_info: None,
            task_payload: None,
            incoming_ray_payload: None,
        });
        Ok(())
    }

    /// Of an array of outputs, the first is the picture. Missing channels are those of black.
    fn as_colour(&mut self, output: Value) -> Outcome<Value> {
        let formula = match output.ty.shape() {
            Some(shape) if !shape.is_matrix() => {
                ["vec4(a, 0, 0, 1)", "vec4(a, 0, 1)", "vec4(a, 1)", "vec4(a)"][shape.rows - 1]
            }
            _ if output.ty.parts() == 0 => return self.convert(output, &Scalar::Float.times(4)),
            _ => {
                let first = self.part(&output, 0);
                return self.as_colour(first);
            }
        };
        self.formula(formula, vec![output])
    }

    fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::new(self.span, message)
    }

    /// Keeps a problem, so that the next statement can be looked at.
    fn report<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        outcome.map_err(|problem| self.problems.extend((!self.problems.contains(&problem)).then_some(problem))).ok()
    }

    fn has_given_up(&self) -> bool {
        self.problems.len() >= MAX_REPORTED || (self.work > MAX_WORK && !self.problems.is_empty())
    }

    /// Does something on behalf of the code at `span`. A formula has no place but that of its call.
    fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let outer = self.span;
        if !self.in_formula && span.is_defined() {
            self.span = span;
        }
        let outcome = match self.work {
            ..=MAX_WORK => work(self),
            _ => Err(self.problem(format!("the shader passes {MAX_WORK} operations here"))),
        };
        self.span = outer;
        outcome
    }
}
