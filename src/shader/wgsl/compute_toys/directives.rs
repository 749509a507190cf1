//! What each `#` line does.

use std::collections::BTreeMap;

use super::arithmetic::{evaluate, whole_number};
use super::preprocess::{Preprocessor, Site};
use crate::diagnostic::{Diagnostic, MAX_REPORTED};
use crate::shader::include::{Included, include};
use crate::shader::tokens::{Kind, tokens};
use crate::sources;

const NAMES: [&str; 14] = [
    "assert",
    "calcdefine",
    "data",
    "define",
    "dispatch_count",
    "dispatch_once",
    "else",
    "endif",
    "if",
    "ifdef",
    "ifndef",
    "include",
    "storage",
    "workgroup_count",
];

/// The host's library, by the names that shaders include.
const STANDARD_INCLUDES: [(&str, &str); 6] = [
    ("std/float", include_str!("include/float.wgsl")),
    ("std/string", include_str!("include/string.wgsl")),
    ("Dave_Hoskins/hash", include_str!("include/hash.wgsl")),
    ("davidar/scan", include_str!("include/scan.wgsl")),
    ("iq/noise_simplex_2d", include_str!("include/simplex_2d.wgsl")),
    ("nikat/noise_simplex_3d", include_str!("include/simplex_3d.wgsl")),
];

/// Between the bindings that a shader would choose for itself and the prelude's.
const FIRST_STORAGE_BINDING: usize = 700;

/// What the directives so far have said.
#[derive(Default)]
pub struct Directives {
    /// By the entry point's name.
    pub dispatches: BTreeMap<String, Dispatch>,
    /// The numbers of each `#data` table, each with a comma after it.
    pub data: BTreeMap<String, String>,
    /// The declaration that each `#storage` stands for.
    pub buffers: Vec<String>,
    /// Those that have been included, with their text.
    pub standard_includes: Vec<(&'static str, &'static str)>,
    conditions: Vec<Condition>,
}

pub struct Dispatch {
    /// None covers the screen.
    pub workgroups: Option<[u64; 3]>,
    /// In each frame; 0 for the first frame alone.
    pub times: u64,
    /// Of the first directive about it.
    pub site: Site,
}

struct Condition {
    holds: bool,
    /// Whether all those around it hold.
    is_reached: bool,
    has_else: bool,
    site: Site,
}

impl Directives {
    pub fn is_active(&self) -> bool {
        self.conditions.last().is_none_or(|condition| condition.holds && condition.is_reached)
    }
}

impl Preprocessor<'_> {
    /// `line` is what follows the `#`, without comments.
    pub fn directive(&mut self, line: &str, site: Site) -> Result<(), Diagnostic> {
        let ((name, rest), is_reached) = (first_word(line), self.directives.is_active());
        match name {
            "if" | "ifdef" | "ifndef" => {
                let holds = match name {
                    _ if !is_reached => false,
                    "if" => !matches!(self.calculate(rest, &site)?.as_str(), "0" | "0.0"),
                    _ => self.macros.contains_key(self.named(rest, &site)?.0) == (name == "ifdef"),
                };
                self.directives.conditions.push(Condition { holds, is_reached, has_else: false, site });
            }
            "else" | "endif" => {
                let open = self.directives.conditions.pop();
                let open = open.ok_or_else(|| self.error(&site, format!("no `#if` is open at this `#{name}`")))?;
                if name == "else" {
                    if open.has_else {
                        return Err(self.error(&site, "this `#if` has had its `#else`"));
                    }
                    self.directives.conditions.push(Condition { holds: !open.holds, has_else: true, ..open });
                }
            }
            _ if !is_reached => {}
            "define" | "calcdefine" => self.define(name == "calcdefine", rest, &site)?,
            "include" => self.include(rest, site)?,
            "storage" => {
                let declaration = self.expand(rest, &site)?;
                let (variable, ty) = self.named(&declaration, &site)?;
                let binding = FIRST_STORAGE_BINDING + self.directives.buffers.len();
                let buffer = format!("@group(0) @binding({binding}) var<storage, read_write> {variable}: {ty};");
                self.directives.buffers.push(buffer.clone());
                self.put(buffer, site)?;
            }
            "workgroup_count" | "dispatch_count" | "dispatch_once" => self.dispatch(name, rest, site)?,
            "assert" => {
                self.add_warning(&site, "this is not checked: compute.toys has dropped `#assert`".into());
                let condition = self.expand(rest, &site)?;
                self.put(format!("assert(0, {condition});"), site)?;
            }
            "data" => self.data(rest, &site)?,
            _ => return Err(self.error(&site, format!("compute.toys has no `#{name}`")).suggest(name, NAMES)),
        }
        Ok(())
    }

    pub fn check_conditions_are_closed(&self) -> Result<(), Diagnostic> {
        self.directives.conditions.last().map_or(Ok(()), |open| Err(self.error(&open.site, "this has no `#endif`")))
    }

    /// A warning for each directive about an entry point that is not there, which the host passes over.
    pub fn unknown_entry_points(&self, module: &naga::Module) -> Vec<Diagnostic> {
        let known = || module.entry_points.iter().map(|entry| &entry.name);
        let unknown = self.directives.dispatches.iter().filter(|(name, _)| known().all(|known| known != *name));
        let warning = |(name, dispatch): (&String, &Dispatch)| {
            self.error(&dispatch.site, format!("there is no entry point `{name}`"))
                .suggest(name, known())
                .into_warning()
        };
        unknown.take(MAX_REPORTED).map(warning).collect()
    }

    pub fn add_warning(&mut self, site: &Site, message: String) {
        if self.warnings.len() < MAX_REPORTED {
            self.warnings.push(self.error(site, message).into_warning());
        }
    }

    fn named<'t>(&self, text: &'t str, site: &Site) -> Result<(&'t str, &'t str), Diagnostic> {
        Some(first_word(text)).filter(|(name, _)| !name.is_empty()).ok_or_else(|| self.error(site, "expected a name"))
    }

    fn calculate(&mut self, text: &str, site: &Site) -> Result<String, Diagnostic> {
        evaluate(&self.expand(text, site)?).map_err(|cause| self.error(site, cause))
    }

    fn define(&mut self, calculates: bool, text: &str, site: &Site) -> Result<(), Diagnostic> {
        let (name, value) = self.named(text, site)?;
        if text[name.len()..].starts_with('(') && !calculates {
            return Err(self.error(site, "a macro of compute.toys takes no arguments").hint("write a function"));
        }
        if self.macros.contains_key(name) && !calculates {
            let problem = self.error(site, format!("`{name}` is already defined"));
            return Err(problem.hint("`#calcdefine` can give it another number"));
        }
        let value = if calculates { self.calculate(value, site)? } else { self.expand(value, site)? };
        self.macros.insert(name.into(), value);
        Ok(())
    }

    /// A file beside the shader, with or without its extension, wins over a standard one of the same name.
    fn include(&mut self, text: &str, site: Site) -> Result<(), Diagnostic> {
        let between = |open, close| Some(text.strip_prefix(open)?.split_once(close)?.0);
        let name = between('"', '"').map(str::to_owned).or_else(|| Some(format!("std/{}", between('<', '>')?)));
        let name = name.ok_or_else(|| self.error(&site, "expected `#include \"NAME\"` or `#include <NAME>`"))?;
        self.has_strings |= name == "std/string";
        let file = if sources::extension(name.as_ref()).is_empty() { format!("{name}.wgsl") } else { name.clone() };
        let standard = STANDARD_INCLUDES.into_iter().find(|(known, _)| *known == name);
        if standard.is_some_and(|known| self.directives.standard_includes.contains(&known)) {
            return Ok(());
        }
        match (include(self.reader, &mut self.files, site.clone(), &file, self.depth), standard) {
            (Ok(Included::New(index)), _) => self.read(&self.files[index].text.clone(), index, None),
            (Ok(Included::Before(_)), _) => Ok(()),
            (Err(_), Some((name, text))) => {
                self.directives.standard_includes.push((name, text));
                self.read(text, site.0, Some(site.1))
            }
            (Err(problem), None) => {
                let built_in = STANDARD_INCLUDES.map(|(name, _)| name).join(", ");
                Err(problem.hint(format!("put `{file}` beside the shader; those built in are {built_in}")))
            }
        }
    }

    fn dispatch(&mut self, directive: &str, text: &str, site: Site) -> Result<(), Diagnostic> {
        let text = self.expand(text, &site)?;
        let (entry, counts) = self.named(&text, &site)?;
        let counts = counts.split_whitespace().map(|count| self.leading_number(count, &site));
        let counts = counts.collect::<Result<Vec<_>, _>>()?;
        let first = Dispatch { workgroups: None, times: 1, site: site.clone() };
        let dispatch = self.directives.dispatches.entry(entry.into()).or_insert(first);
        match (directive, &counts[..]) {
            ("workgroup_count", &[x, y, z]) => dispatch.workgroups = Some([x, y, z]),
            ("dispatch_count", &[times]) => dispatch.times = times,
            ("dispatch_once", []) => dispatch.times = 0,
            ("workgroup_count", _) => return Err(self.error(&site, "expected `#workgroup_count ENTRY X Y Z`")),
            ("dispatch_count", _) => return Err(self.error(&site, "expected `#dispatch_count ENTRY COUNT`")),
            _ => return Err(self.error(&site, "expected `#dispatch_once ENTRY`")),
        }
        Ok(())
    }

    /// The host drops whatever follows the digits, and shaders were tuned to the counts that this gave.
    fn leading_number(&mut self, text: &str, site: &Site) -> Result<u64, Diagnostic> {
        let first = tokens(text).next().map_or("", |token| token.text);
        let number = whole_number(first.split('.').next().unwrap_or(first)).ok_or_else(|| {
            self.error(site, format!("`{text}` is no whole number")).hint("`#calcdefine` can work one out")
        })?;
        if !text[first.len()..].trim_end_matches(';').is_empty() {
            self.add_warning(
                site,
                format!("`{text}` counts as {number}, as on compute.toys; `#calcdefine` does arithmetic"),
            );
        }
        Ok(number)
    }

    fn data(&mut self, text: &str, site: &Site) -> Result<(), Diagnostic> {
        let text = self.expand(text, site)?;
        let (name, rest) = self.named(&text, site)?;
        let numbers = rest.strip_prefix("u32").and_then(|numbers| {
            let numbers = numbers.trim_end_matches(',').split(',');
            numbers.map(|number| Some(format!("{},", whole_number(number.trim())?))).collect::<Option<String>>()
        });
        let numbers = numbers.ok_or_else(|| self.error(site, "expected `#data NAME u32 1,2,3`"))?;
        self.directives.data.entry(name.into()).or_default().push_str(&numbers);
        Ok(())
    }
}

/// Empty if the text starts with no word. The rest is trimmed.
fn first_word(text: &str) -> (&str, &str) {
    let word = tokens(text).next().filter(|token| token.kind == Kind::Word);
    word.map_or(("", text), |word| (word.text, text[word.range().end..].trim()))
}
