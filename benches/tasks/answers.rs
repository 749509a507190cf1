//! Right answers that no cache has seen: the dearest kind, since each is compiled and has to go through every trial.

use anyhow::{Context, Result};
use sward::params::Scalar;
use sward::shader::tokens::tokens;
use sward::sources::Reader;
use sward::task::Task;

pub struct Answers {
    solution: String,
    /// A number that no compiler can know; or else one that it can, in a scene without fields.
    unknown: String,
}

impl Answers {
    pub fn new(task: &Task) -> Result<Self> {
        let (solution, scene) = (task.solution(&mut Reader::default())?, task.place.load()?);
        let mut numbers =
            scene.fields.all.iter().filter(|field| field.shape.scalar == Scalar::F32 && !field.is_override());
        let number = numbers.find(|field| field.shape.count() == 1 && field.path.contains('.'));
        Ok(Self { solution, unknown: number.map_or("1.0".into(), |field| field.path.clone()) })
    }

    /// The solution, after a test that never holds. Its operators are random, so the code differs in more than numbers.
    pub fn next(&self) -> Result<String> {
        let operators = (0..12).map(|_| format!("{} 1.5", ["+", "-", "*", "/"][fastrand::usize(..4)]));
        let sum = operators.fold("unknown".to_owned(), |sum, operator| format!("({sum} {operator})"));
        let mut code = tokens(&self.solution).filter(|token| !token.is_comment());
        let brace = code.find(|token| token.text == "{").context("the solution has no body")?;
        let (heading, body) = self.solution.split_at(brace.start + 1);
        let result =
            heading[..brace.start].split_once("->").map(|(_, result)| result.rsplit(')').next().unwrap_or(result));
        let leave = result.map_or("return;".into(), |result| format!("var nothing: {result}; return nothing;"));
        Ok(format!("{heading} {{ let unknown = {}; if {sum} < -1e30 {{ {leave} }} }} {body}", self.unknown))
    }
}
