//! naga numbers every name that a shader uses twice, in any two functions, and GLSL's writer drops those of bindings.
//! This gives the author's back, wherever that hides nothing.

use std::collections::{HashMap, HashSet};

use naga::{Constant, Expression, Literal, Module, Scalar, ShaderStage, Span, TypeInner};

use super::Target;
use crate::shader::highlight::is_built_in;
use crate::shader::rewrite::{code, walk};
use crate::shader::tokens::{Kind, is_word_character, tokens};
use crate::shader::{inputs, outputs};

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_character(c)).filter(|word| !word.is_empty())
}

pub fn replace_words<'a>(text: &str, replacement: &dyn Fn(&str) -> Option<&'a str>) -> String {
    let mut replaced = String::new();
    for piece in text.split_inclusive(|c| !is_word_character(c)) {
        let word = piece.trim_end_matches(|c| !is_word_character(c));
        replaced.extend([replacement(word).unwrap_or(word), &piece[word.len()..]]);
    }
    replaced
}

/// Where a word stands in a text.
#[derive(Default)]
struct Mentions {
    /// By the index of each function or other declaration. A member that is only picked, as in `a.b`, hides nothing.
    within: Vec<usize>,
    is_global: bool,
}

impl Mentions {
    fn clashes(&self, other: &Self) -> bool {
        self.is_global && other.is_global || self.within.iter().any(|index| other.within.binary_search(index).is_ok())
    }
}

pub fn restore(text: &str, module: &Module, target: Target) -> String {
    let bindings = if target == Target::Glsl { glsl_bindings(module) } else { HashMap::new() };
    let own = own_names(module).chain(bindings.values().map(String::as_str));
    let free = unreserved(own.collect(), target);
    let (mut order, mut mentions) = mentions(text);
    mentions.iter_mut().for_each(|(word, own)| own.is_global |= bindings.contains_key(*word));
    order.sort_by_key(|word| !mentions[word].is_global);

    let mut renamed = HashMap::new();
    for word in order {
        // `name_` or `name_2`.
        let numbered = || word.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('_');
        let Some(&name) = bindings.get(word).map(String::as_str).or_else(numbered).and_then(|name| free.get(name))
        else {
            continue;
        };
        if mentions.get(name).is_none_or(|other| !other.clashes(&mentions[word])) {
            let Mentions { within, is_global } = mentions.remove(word).unwrap_or_default();
            let merged = mentions.entry(name).or_default();
            merged.within.extend(within);
            merged.within.sort_unstable();
            merged.is_global |= is_global;
            renamed.insert(word, name);
        }
    }
    replace_words(text, &|word| renamed.get(word).copied())
}

/// With the words in the order in which they first stand.
fn mentions(text: &str) -> (Vec<&str>, HashMap<&str, Mentions>) {
    let (mut order, mut found) = (Vec::new(), HashMap::<&str, Mentions>::new());
    let (mut declaration, mut depth, mut previous) = (0, 0, "");
    for token in tokens(text) {
        match token.text {
            "{" | "(" => depth += 1,
            "}" | ")" => depth -= 1,
            word if token.kind == Kind::Word && previous != "." => {
                let own = found.entry(word).or_default();
                order.extend(own.within.is_empty().then_some(word));
                own.within.extend((own.within.last() != Some(&declaration)).then_some(declaration));
                own.is_global |= depth == 0;
            }
            _ => {}
        }
        declaration += usize::from(depth == 0 && matches!(token.text, "}" | ";"));
        previous = token.text;
    }
    (order, found)
}

fn own_names(module: &Module) -> impl Iterator<Item = &str> {
    let types = module.types.iter().flat_map(|(_, ty)| {
        let members = if let TypeInner::Struct { members, .. } = &ty.inner { &members[..] } else { &[] };
        members.iter().map(|member| &member.name).chain([&ty.name])
    });
    let in_functions = walk::functions(module).flat_map(|function| {
        let locals = function.local_variables.iter().map(|(_, local)| &local.name);
        let names = function.arguments.iter().map(|argument| &argument.name).chain(locals).chain([&function.name]);
        names.flatten().chain(function.named_expressions.values())
    });
    let globals = module.global_variables.iter().map(|(_, variable)| &variable.name);
    let constants = module.constants.iter().map(|(_, constant)| &constant.name);
    types.chain(globals).chain(constants).flatten().chain(in_functions).map(String::as_str)
}

/// What GLSL's writer calls each bound variable and each varying, and what to call it instead.
fn glsl_bindings(module: &Module) -> HashMap<String, String> {
    let entry = &module.entry_points[0];
    let (stage, arriving, leaving) = match entry.stage {
        ShaderStage::Vertex => ("vs", "p2vs", "vs2fs"),
        ShaderStage::Fragment => ("fs", "vs2fs", "fs2p"),
        _ => ("cs", "", ""),
    };
    let mut names = HashMap::new();
    for (_, variable) in module.global_variables.iter() {
        let written = variable.binding.map(|own| format!("_group_{}_binding_{}_{stage}", own.group, own.binding));
        names.extend(written.map(|written| (written, variable.name.clone().unwrap_or_else(|| "uniforms".into()))));
    }
    for (varyings, prefix, side) in [(inputs(module, entry), arriving, "in"), (outputs(module, entry), leaving, "out")]
    {
        for (varying, location) in varyings.iter().filter_map(|varying| Some((varying, varying.location()?))) {
            let name = if varying.name.is_empty() { "colour" } else { varying.name };
            names.insert(format!("_{prefix}_location{location}"), format!("{side}_{name}"));
        }
    }
    names
}

/// Those that the language leaves to its users. naga knows, and shows it by how it writes constants of these names.
fn unreserved(mut names: HashSet<&str>, target: Target) -> HashSet<&str> {
    // It treats every name that ends in a digit as reserved.
    let stem = |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_').to_owned();
    let mut probe = naga::front::wgsl::parse_str("@compute @workgroup_size(1) fn sward() {}").unwrap_or_default();
    let ty = code::add_type(&mut probe, TypeInner::Scalar(Scalar::BOOL));
    let init = probe.global_expressions.append(Expression::Literal(Literal::Bool(true)), Span::UNDEFINED);
    for name in names.iter().map(|name| stem(name)).collect::<HashSet<_>>() {
        probe.constants.append(Constant { name: Some(name), ty, init }, Span::UNDEFINED);
    }
    let written = super::write(&probe, target).unwrap_or_default().replace(": bool", "");
    let kept: HashSet<_> =
        written.lines().filter_map(|line| line.strip_suffix(" = true;")?.rsplit(' ').next()).collect();
    names.retain(|name| kept.contains(&*stem(name)) && (stem(name) == *name || !is_built_in(name)));
    names
}
