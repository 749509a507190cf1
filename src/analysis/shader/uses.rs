//! Every use of a symbol, in every scene that has it, and its new name.

use std::collections::{BTreeSet, HashSet};

use super::index::{Index, Meaning};
use super::types::Type;
use super::{Syntax, Unit, mains_of};
use crate::analysis::{Analysis, Edit, Kind, Location, Symbol, Uses};
use crate::diagnostic::Diagnostic;
use crate::shader::tokens::is_word_character;
use crate::sources::with_replaced;

/// A shared file may use a name that each of its scenes declares for itself. Those are one symbol too, since none
/// can be renamed alone.
pub fn uses(analysis: &mut Analysis, named: &Location) -> Option<Uses> {
    let (first, offset) = Unit::around(analysis, &named.file, named.bytes.start)?;
    let (mut symbol, mut places, mut mains) = (None::<Symbol>, Vec::new(), BTreeSet::new());
    let (mut known, mut waiting, mut next) = (HashSet::new(), Vec::new(), Some(first));
    while let Some(unit) = next {
        let (index, main) = (unit.index(), unit.source.files[0].path.to_path_buf());
        if symbol.is_none() {
            let own = index.declaration_of(index.word_at(offset).filter(|&at| index.code[at].start == offset)?)?;
            symbol = Some(unit.symbol(&index, index.declarations[own].first, analysis.language)?);
        }
        let tokens = unit.tokens_of(&index, if places.is_empty() { std::slice::from_ref(named) } else { &places });
        let mut files = BTreeSet::new();
        for place in tokens.iter().filter_map(|&at| unit.location(index.code[at].range())) {
            if known.insert((place.file.path.clone(), place.bytes.start)) {
                files.insert(place.file.path.clone());
                places.push(place);
            }
        }
        for other in files.iter().flat_map(|file| mains_of(analysis, file)) {
            if other != main && !waiting.contains(&other) {
                waiting.push(other);
            }
        }
        mains.extend((!tokens.is_empty()).then_some(main));
        next = std::iter::from_fn(|| waiting.pop()).find_map(|main| Unit::read(analysis.reader, &main));
    }
    places.sort_by(|a, b| (&a.file.path, a.bytes.start).cmp(&(&b.file.path, b.bytes.start)));
    Some(Uses { symbol: symbol?, places, mains: mains.into_iter().collect() })
}

pub fn rename(analysis: &mut Analysis, uses: &Uses, name: &str) -> Result<Vec<Edit>, Diagnostic> {
    for unit in uses.mains.iter().filter_map(|main| Unit::read(analysis.reader, main)) {
        check_name(name, unit.syntax)?;
        let index = unit.index();
        unit.check_rename(&index, unit.tokens_of(&index, &uses.places), uses, name)?;
    }
    Ok(uses.places.iter().map(|at| Edit { at: at.clone(), text: name.into() }).collect())
}

fn check_name(name: &str, syntax: Syntax) -> Result<(), Diagnostic> {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_' || (c.is_alphabetic() && syntax == Syntax::Wgsl);
    if name.is_empty()
        || name.starts_with(char::is_numeric)
        || !name.chars().all(|c| is_word_character(c) && is_letter(c))
    {
        let problem = Diagnostic::error(format!("`{name}` is not a name"));
        return Err(problem.hint("a name is letters, digits and `_`, and does not start with a digit"));
    }
    if syntax.reserves(name) {
        Err(Diagnostic::error(format!("the language keeps `{name}` for itself")))
    } else {
        Ok(())
    }
}

impl Unit {
    /// Every token that means what one of these places does.
    fn tokens_of(&self, index: &Index, places: &[Location]) -> Vec<usize> {
        let at = |place: &Location| index.word_at(self.source.offset_of(&place.file.path, place.bytes.start + 1)?);
        let symbols: HashSet<_> = places.iter().filter_map(|place| index.symbol_of(at(place)?)).collect();
        (0..index.code.len()).filter(|&at| index.symbol_of(at).is_some_and(|own| symbols.contains(&own))).collect()
    }

    /// Where the new name is in use already, reads the renamed code again: every name in it must mean what it did.
    fn check_rename(&self, index: &Index, mut tokens: Vec<usize>, uses: &Uses, name: &str) -> Result<(), Diagnostic> {
        let old = &uses.symbol.name;
        let refuse = |at: usize, message| Err(self.source.error(Some(index.code[at].range()), message));
        let is_doubtful = |&at: &usize| match (index.meanings[at], uses.symbol.kind) {
            (Meaning::Component, Kind::Member) => at < 2 || index.types[at - 2] == Type::Unknown,
            (Meaning::Undeclared, Kind::Local | Kind::Parameter) => at >= index.macros,
            _ => false,
        };
        if let Some(at) = (0..index.code.len()).filter(|&at| index.code[at].text == old).find(is_doubtful) {
            return refuse(at, format!("it is not clear what this `{old}` belongs to, so nothing was renamed"));
        }
        if index.code.iter().all(|token| token.text != name) {
            return Ok(());
        }
        tokens.sort_by_key(|&at| index.code[at].start);
        let own = tokens.iter().map(|&at| &index.code[at]).filter(|token| token.start < self.supplied);
        let text = with_replaced(index.text, own.map(|token| (token.range(), name)));
        let supplied = text.len() - (index.text.len() - self.supplied);
        let renamed = Index::new(&text, supplied, self.syntax);
        let declared_at = |index: &Index, at| index.symbol_of(at).map(|own| index.declarations[own].name);
        let count = index.code.len().min(renamed.code.len());
        match (0..count).find(|&at| declared_at(index, at) != declared_at(&renamed, at)) {
            Some(at) => refuse(at, format!("`{name}` would be mixed up with another `{name}` here")),
            None => Ok(()),
        }
    }
}
