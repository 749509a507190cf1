//! What the programs that run GLSL put around a shader. The language knows none of them.
//!
//! Shaders borrow one host's names in another, so each shader gets those that it uses from all.

mod opengl;
mod shadertoy;
mod viewer;

use std::collections::HashSet;

use naga::Span;

use super::lexer::{Token, generated};
use super::lower::Program;
use super::problem::{Outcome, Problem};
use super::syntax;
use super::syntax::tree::{Expression, Name, Statement, StatementKind, Variables};
use crate::assumption::Assumption;

/// In the order in which their declarations are made.
const HOSTS: [&Host; 3] = [&opengl::HOST, &shadertoy::HOST, &viewer::HOST];

struct Host {
    /// Each is made for a shader that uses the name without declaring it.
    declarations: &'static [(&'static str, &'static str)],
    /// Turns the shader's own declarations of what the host supplies into ordinary ones.
    adapt: fn(&mut [Statement], &mut Vec<Assumption>) -> Outcome<()>,
    /// Whether a directive is the host's own, which the preprocessor then passes over.
    has_directive: fn(&str) -> bool,
}

/// What `__VERSION__` is without a `#version`.
pub fn version(text: &str) -> u64 {
    if text.contains(shadertoy::ENTRY) { 300 } else { 100 }
}

pub fn has_directive(name: &str) -> bool {
    HOSTS.iter().any(|host| (host.has_directive)(name))
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    HOSTS.iter().flat_map(|host| host.declarations).map(|(name, _)| *name)
}

/// Of every host.
pub fn declarations() -> String {
    let all = HOSTS.iter().flat_map(|host| host.declarations).map(|(_, declaration)| *declaration);
    [opengl::SCREEN].into_iter().chain(all).collect::<Vec<_>>().join("\n")
}

/// `own` is what the tokens declare.
pub fn surround(
    tokens: &[Token],
    own: Vec<Statement>,
    assumptions: &mut Vec<Assumption>,
) -> Result<Program, Vec<Problem>> {
    let mut own: Vec<_> = own.into_iter().flat_map(flattened).collect();
    let mut used: HashSet<_> = tokens.iter().filter(|token| token.is_name()).map(|token| &*token.text).collect();
    let colour = colour(&own, &mut used);
    for variable in own.iter().filter_map(variables).flat_map(|declaration| &declaration.each) {
        used.remove(&*variable.name.text);
    }
    let wanted = HOSTS.iter().flat_map(|host| host.declarations).filter(|(name, _)| used.contains(name));
    let text: Vec<_> = [opengl::SCREEN].into_iter().chain(wanted.map(|(_, declaration)| *declaration)).collect();
    let mut supplied = syntax::parse(&generated(&text.join("\n"), Span::UNDEFINED))?;
    for items in [&mut supplied, &mut own] {
        HOSTS.iter().try_for_each(|host| (host.adapt)(items, assumptions)).map_err(|problem| vec![problem])?;
    }
    Ok(Program { supplied, own, colour })
}

/// The call of the shader's entry point, and the colour that it leaves.
fn colour(own: &[Statement], used: &mut HashSet<&str>) -> Outcome<Expression> {
    let defined = |wanted: &str| {
        own.iter().find_map(|item| match &item.kind {
            StatementKind::Function(function) if *function.name.text == *wanted && function.body.is_some() => {
                Some(&function.name)
            }
            _ => None,
        })
    };
    let at = |name: &Name, text: &str| syntax::expression(text, name.site);
    match (defined("main"), defined(shadertoy::ENTRY), opengl::output(own, used)) {
        (Some(main), _, Some(output)) => at(main, &format!("main(), {output}")),
        (_, Some(image), _) => {
            used.insert(opengl::COLOUR);
            at(image, shadertoy::CALL)
        }
        (Some(main), ..) => Err(Problem::new(
            main.written,
            "nothing here draws a picture: `main` sets no `gl_FragColor` and no `out vec4`",
        )),
        _ => Err(Problem::new(Span::UNDEFINED, "nothing here draws a picture: there is no `mainImage` or `main`")),
    }
}

fn flattened(item: Statement) -> Vec<Statement> {
    if let StatementKind::Several(items) = item.kind { items } else { vec![item] }
}

fn variables(item: &Statement) -> Option<&Variables> {
    if let StatementKind::Variables(variables) = &item.kind { Some(variables) } else { None }
}

fn variables_mut(item: &mut Statement) -> Option<&mut Variables> {
    if let StatementKind::Variables(variables) = &mut item.kind { Some(variables) } else { None }
}
