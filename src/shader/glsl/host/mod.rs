//! What the programs that run GLSL put around a shader. The language knows none of them.
//!
//! Shaders borrow one host's names in another, so each shader gets those that it uses from all.

mod bonzomatic;
mod opengl;
mod pass;
mod project;
mod resources;
mod sandbox;
mod shadertoy;
mod viewer;
mod viewer_buffers;
mod vs_code;

use std::collections::HashSet;

use naga::Span;

pub use self::pass::Pass;
use self::pass::Size;
pub use self::project::Project;
pub use self::resources::Resources;
use self::shadertoy::Tab;
pub use self::shadertoy::export::Export;
pub use self::shadertoy::files::{add_common, exported_tab, shadertoy_in, tabs_after};
use super::lexer::{Token, generated};
use super::lower::{Program, Samplers};
use super::problem::{Outcome, Problem};
use super::syntax;
use super::syntax::tree::{Expression, Name, Statement, StatementKind, Variables};
use crate::assumption::Assumption;
use crate::file_kind::FileKind;

/// In the order in which their declarations are made.
const HOSTS: [&Host; 5] = [&opengl::HOST, &bonzomatic::HOST, &shadertoy::HOST, &viewer::HOST, &vs_code::HOST];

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
    if text.contains(shadertoy::ENTRY) || text.contains(shadertoy::CUBE_ENTRY) { 300 } else { 100 }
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
    [opengl::screen(Size::Screen, false).as_str()].into_iter().chain(all).collect::<Vec<_>>().join("\n")
}

/// Finds the passes of the opened file. `choice` names one of the shaders of an export that has several.
pub fn add_passes(project: &mut Project, choice: Option<&str>) -> Outcome<()> {
    let opened = project.opened();
    if FileKind::Json.matches(&opened.path) {
        let export = Export::parse(&opened)?;
        let chosen = export.names().iter().position(|name| Some(name.as_str()) == choice);
        return export.add_to(project, chosen.unwrap_or(0), &[]);
    }
    if let Some((export, shader)) = Export::around(project.reader, &opened.path) {
        return export.add_to(project, shader, &[]);
    }
    let mut shaders = vs_code::Shaders::default();
    // Only a shader that may be Shadertoy's depends on what else lies in its folder.
    let may_be_tab = version(&opened.text) == 300 || !opened.text.contains("main(");
    if let Some(tabs) = may_be_tab.then(|| shadertoy::folder::tabs_around(project.reader, &opened.path)).flatten() {
        let image = tabs.last().map(|(_, image)| project.reader.text(image)).transpose()?.map(|image| image.text);
        if image.is_some_and(|image| !image.lines().any(|line| line.trim_start().starts_with("#iChannel"))) {
            return match Export::of_tabs(project.reader, &tabs) {
                Some(export) => export.add_to(project, 0, &tabs),
                None => shadertoy::add_folder(project, &tabs),
            };
        }
        let common = tabs.iter().find(|(tab, _)| *tab == Tab::Common);
        shaders.common = common.map(|(_, path)| project.read_file(path)).transpose()?;
    }
    let mut pass = shaders.last_pass(project)?;
    if pass.is_plain() {
        viewer_buffers::add(project, &mut pass)?;
        sandbox::feed_back(&mut pass);
        bonzomatic::wire(project, &mut pass);
    }
    project.add_last(pass);
    Ok(())
}

/// The names of the flat textures that some code declares, but for arrays.
fn sampler_uniforms(tokens: &[Token]) -> Vec<&Token> {
    let declarations = tokens.split(|token| token.is(";")).filter_map(|words| {
        let after_uniform = words.rsplit(|token| token.is("uniform")).next().filter(|rest| rest.len() < words.len())?;
        let at = after_uniform.iter().position(|token| token.is("sampler2D"))?;
        Some(after_uniform[at + 1..].split(|token| token.is(",")))
    });
    declarations.flatten().filter_map(|words| if let [name] = words { Some(name) } else { None }).collect()
}

pub fn surround(pass: &Pass, samplers: Samplers, assumptions: &mut Vec<Assumption>) -> Result<Program, Vec<Problem>> {
    let tokens = &pass.code.tokens;
    let mut own: Vec<_> = syntax::parse(tokens)?.into_iter().flat_map(flattened).collect();
    let mut used: HashSet<_> = tokens.iter().filter(|token| token.is_name()).map(|token| &*token.text).collect();
    let colour = colour(pass, &own, &mut used);
    for variable in own.iter().filter_map(variables).flat_map(|declaration| &declaration.each) {
        used.remove(&*variable.name.text);
    }
    let size = pass.target.as_ref().map_or(Size::Screen, |target| target.size);
    let screen = opengl::screen(size, pass.face.is_some());
    let of_pass = pass.declarations.iter().map(|(name, declaration)| (name.as_str(), declaration.as_str()));
    let wanted =
        of_pass.chain(HOSTS.iter().flat_map(|host| host.declarations).copied()).filter(|(name, _)| used.remove(name));
    let text: Vec<_> = [screen.as_str()].into_iter().chain(wanted.map(|(_, declaration)| declaration)).collect();
    let mut supplied = syntax::parse(&generated(&text.join("\n"), Span::UNDEFINED))?;
    if size != Size::Screen {
        viewer::give_buffer_size(&mut own).map_err(|problem| vec![problem])?;
    }
    for items in [&mut supplied, &mut own] {
        HOSTS.iter().try_for_each(|host| (host.adapt)(items, assumptions)).map_err(|problem| vec![problem])?;
    }
    Ok(Program { entry: pass.entry.clone(), samplers, supplied, own, colour })
}

/// The call of the shader's entry point, and the colour that it leaves.
fn colour(pass: &Pass, own: &[Statement], used: &mut HashSet<&str>) -> Outcome<Expression> {
    let defined = |wanted: &str| {
        own.iter().find_map(|item| match &item.kind {
            StatementKind::Function(function) if *function.name.text == *wanted && function.body.is_some() => {
                Some(&function.name)
            }
            _ => None,
        })
    };
    let at = |name: &Name, text: &str| syntax::expression(text, name.site);
    // Among several passes, the place says which one it is.
    let end = pass.code.tokens.last().filter(|_| pass.entry != "main").map_or(Span::UNDEFINED, |last| last.site);
    if let Some(face) = pass.face {
        used.insert(opengl::COLOUR);
        let entry = defined(shadertoy::CUBE_ENTRY).ok_or_else(|| Problem::new(end, "this tab has no `mainCubemap`"))?;
        return at(entry, &shadertoy::cube_call(face));
    }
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
        _ => Err(Problem::new(end, "nothing here draws a picture: there is no `mainImage` or `main`")),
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
