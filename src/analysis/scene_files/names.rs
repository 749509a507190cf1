//! What a mention stands for in a scene's shader.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::fields::fields_of;
use super::paths::{Segment, paths, written};
use super::{Mention, Named, ron};
use crate::analysis::shader::Syntax;
use crate::analysis::{Analysis, Kind, Location, Symbol, shader};
use crate::course::SceneRef;
use crate::params::{Fields, Node};
use crate::scene::resource_name;
use crate::sources::{Reader, SourceFile};

pub struct Names {
    pub symbols: Vec<Symbol>,
    by_name: HashMap<String, Vec<usize>>,
    /// While the shader's declarations do not compile, those of its saved files, if they do.
    pub fields: Option<Arc<Fields>>,
    pub has_current_fields: bool,
    /// The keys of `resources` in `scene.ron`.
    pub resources: Vec<Location>,
}

/// What a path stands for.
#[derive(Default)]
pub struct Meaning<'a> {
    /// For each segment, as far as any is known.
    pub symbols: Vec<Option<&'a Symbol>>,
    /// With how many segments name it. Any further ones are components.
    pub field: Option<(&'a Node, usize)>,
    pub is_resource: bool,
}

impl Names {
    pub fn read(analysis: &mut Analysis, place: &SceneRef, with_fields: bool) -> Self {
        let symbols = shader::symbols(analysis, &place.shader);
        let mut by_name = HashMap::<_, Vec<_>>::new();
        symbols
            .iter()
            .enumerate()
            .for_each(|(index, symbol)| by_name.entry(symbol.name.clone()).or_default().push(index));
        let reflect = |reader: &mut Reader| with_fields.then(|| fields_of(reader, &place.shader)).flatten();
        let current = reflect(analysis.reader);
        let has_current_fields = current.is_some();
        let fields = current.or_else(|| reflect(&mut Reader::default()));
        let resources = manifest(analysis.reader, place).into_iter().flat_map(|file| {
            let keys = ron::mentions(&file.text).into_iter().filter(|mention| mention.of == Named::NewResource);
            keys.map(move |key| Location { file: file.clone(), bytes: key.bytes })
        });
        Self { resources: resources.collect(), symbols, by_name, fields, has_current_fields }
    }

    /// The segment at an offset, with its symbol and the path of its field.
    pub fn at(
        &self,
        file: &SourceFile,
        mention: &Mention,
        offset: usize,
    ) -> Option<(Range<usize>, &Symbol, Option<String>)> {
        let is_here =
            |segment: &Segment| !segment.name.is_empty() && (segment.bytes.start..=segment.bytes.end).contains(&offset);
        let path = paths(&file.text, mention.bytes.clone()).into_iter().find(|path| path.iter().any(is_here))?;
        let (index, meaning) = (path.iter().position(is_here)?, self.meaning(&mention.of, &path));
        let field = meaning.field.and_then(|(node, count)| ancestor(&node.path, count.checked_sub(index + 1)?));
        Some((path[index].bytes.clone(), (*meaning.symbols.get(index)?)?, field.map(str::to_owned)))
    }

    pub fn meaning(&self, of: &Named, path: &[Segment]) -> Meaning<'_> {
        let first = path[0].name;
        let only = |symbol| Meaning { symbols: vec![symbol], ..Meaning::default() };
        let in_function = |function: Option<&'_ Symbol>| {
            let is_own = |symbol: &&Symbol| is_local(symbol) && symbol.owner.as_ref() == function.map(|own| &own.name);
            path[1..].iter().map(|segment| self.named(segment.name).find(is_own)).collect::<Vec<_>>()
        };
        match of {
            Named::Local if path.len() == 1 => only(self.named(first).find(|symbol| is_local(symbol))),
            Named::Entry(_) | Named::Function | Named::Declaration | Named::Local => {
                let outer = self.global(first);
                Meaning { symbols: [vec![outer], in_function(outer)].concat(), ..Meaning::default() }
            }
            Named::Variable => only(self.global(first)),
            Named::Formula if first == "screen" => Meaning::default(),
            Named::Resource | Named::NewResource => Meaning { is_resource: true, ..only(self.variable_of(first)) },
            Named::Formula if self.is_resource(first) => self.meaning(&Named::Resource, path),
            Named::Formula if self.global(first).is_some_and(is_const) => only(self.global(first)),
            Named::Field | Named::Formula if self.fields.is_some() => self.field(path),
            Named::Field | Named::Formula => {
                let symbols = path.iter().map(|segment| self.sole(segment.name, may_be_field)).collect();
                Meaning { symbols, ..Meaning::default() }
            }
            Named::Code | Named::Quoted => self.in_code(path, *of == Named::Quoted),
            _ => Meaning::default(),
        }
    }

    /// No types are known there, so a name counts only where it can mean one thing.
    fn in_code(&self, path: &[Segment], is_prose: bool) -> Meaning<'_> {
        let mut meaning = self.field(path);
        let is_whole = |(node, count): (&Node, usize)| node.path.split('.').count() == count;
        if path.len() == 1 && is_prose {
            meaning.symbols = vec![self.sole(path[0].name, |_| true)];
        } else if !meaning.field.is_some_and(is_whole) {
            meaning = Meaning { symbols: vec![self.global(path[0].name)], ..Meaning::default() };
        }
        let is_swizzle = |name: &str| name.len() <= 4 && name.chars().all(|c| "xyzwrgba".contains(c));
        let member = |segment: &Segment| {
            self.sole(segment.name, |symbol| symbol.kind == Kind::Member && !is_swizzle(&symbol.name))
        };
        let rest: Vec<_> = path[meaning.symbols.len()..].iter().map(member).collect();
        meaning.symbols.extend(rest);
        meaning
    }

    fn field(&self, path: &[Segment]) -> Meaning<'_> {
        let Some(fields) = &self.fields else { return Meaning::default() };
        let find = |tail: &str| fields.knows(tail).then(|| fields.find(tail).ok()).flatten();
        let field = (1..=path.len()).rev().find_map(|count| Some((find(&written(&path[..count]))?, count)));
        let Some((node, count)) = field else { return Meaning::default() };
        let declared = |(index, segment): (usize, &Segment)| {
            let owner = ancestor(&node.path, count - index).and_then(find).map(|owner| &*owner.type_name);
            let is_member = |symbol: &&Symbol| symbol.kind == Kind::Member && symbol.owner.as_deref() == owner;
            // GLSL's loose uniforms are members of a struct that no text declares.
            self.named(segment.name).find(is_member).or_else(|| self.global(segment.name))
        };
        Meaning { symbols: path[..count].iter().enumerate().map(declared).collect(), field, is_resource: false }
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Symbol> + use<'_> {
        self.by_name.get(name).into_iter().flatten().map(|&index| &self.symbols[index])
    }

    /// Whether a key or a formula could mean anything by it.
    pub fn knows(&self, name: &str) -> bool {
        let is_field = self.fields.as_ref().is_some_and(|fields| fields.knows(name));
        name == "screen" || is_field || self.by_name.contains_key(name) || self.is_resource(name)
    }

    fn sole(&self, name: &str, counts: impl Fn(&Symbol) -> bool) -> Option<&Symbol> {
        let mut all = self.named(name).filter(|symbol| counts(symbol));
        all.next().filter(|_| all.next().is_none())
    }

    pub fn global(&self, name: &str) -> Option<&Symbol> {
        self.named(name).find(|symbol| symbol.owner.is_none())
    }

    /// Those that `scene.ron` declares, then those that only the shader does. Some come twice.
    pub fn resource_names(&self) -> impl Iterator<Item = &str> {
        let variables = self.symbols.iter().filter(|symbol| is_bound(symbol));
        self.declared_resources().chain(variables.map(|variable| self.resource_of(variable)))
    }

    fn declared_resources(&self) -> impl Iterator<Item = &str> {
        self.resources.iter().map(|at| &at.file.text[at.bytes.clone()])
    }

    pub fn is_resource(&self, name: &str) -> bool {
        self.variable_of(name).is_some() || self.declared_resources().any(|own| own == name)
    }

    /// A resource that is declared under a variable's whole name wins over reading a suffix into it.
    pub fn resource_of<'a>(&self, variable: &'a Symbol) -> &'a str {
        let is_declared = self.declared_resources().any(|own| own == variable.name);
        if is_declared { &variable.name } else { resource_name(&variable.name).0 }
    }

    pub fn variables_of(&self, resource: &str) -> Vec<&Symbol> {
        self.symbols.iter().filter(|symbol| is_bound(symbol) && self.resource_of(symbol) == resource).collect()
    }

    fn variable_of(&self, resource: &str) -> Option<&Symbol> {
        self.variables_of(resource).into_iter().min_by_key(|variable| variable.name.len())
    }
}

pub fn manifest(reader: &mut Reader, place: &SceneRef) -> Option<SourceFile> {
    let is_main = place.shader.file_stem()?.eq_ignore_ascii_case("main");
    is_main.then(|| reader.optional_text(&place.shader.with_file_name("scene.ron")).ok()?)?
}

/// A field's path without its last segments.
pub fn ancestor(path: &str, generations: usize) -> Option<&str> {
    path.rsplitn(generations + 1, '.').nth(generations)
}

fn is_local(symbol: &Symbol) -> bool {
    matches!(symbol.kind, Kind::Local | Kind::Parameter)
}

/// An `override` is a field.
pub fn is_const(symbol: &Symbol) -> bool {
    symbol.kind == Kind::Constant && symbol.code.trim_start_matches("static ").starts_with("const")
}

/// Whether it is a variable that a resource is bound to.
pub fn is_bound(symbol: &Symbol) -> bool {
    let has = |text: &str| symbol.code.contains(text);
    symbol.kind == Kind::Variable
        && match Syntax::of(&symbol.at.file.path) {
            Syntax::Wgsl => has("@binding") && !has("<uniform"),
            Syntax::Glsl => has("sampler"),
            Syntax::Hlsl => ["Texture", "Sampler", "Buffer"].into_iter().any(has) && !has("ConstantBuffer"),
        }
}

/// Only WGSL says in a function's first line which stage it is.
pub fn may_be_entry(symbol: &Symbol, attribute: &str) -> bool {
    symbol.kind == Kind::Function
        && (symbol.code.contains(attribute) || Syntax::of(&symbol.at.file.path) != Syntax::Wgsl)
}

pub fn may_be_field(symbol: &Symbol) -> bool {
    matches!(symbol.kind, Kind::Member | Kind::Variable | Kind::Constant)
}
