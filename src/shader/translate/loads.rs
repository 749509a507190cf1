//! naga copies each variable into a temporary before it uses it. Where nothing comes between, this puts the name back.

use std::collections::HashMap;

use super::names::{replace_words, words};
use crate::shader::tokens::is_word_character;

/// A line such as `float _e12 = blade.height;`.
struct Load {
    line: String,
    temporary: String,
    variable: String,
}

pub fn inline(text: &str) -> String {
    // Temporaries count from the start of each function.
    text.split_inclusive("\n}\n").map(inline_in_function).collect()
}

fn inline_in_function(text: &str) -> String {
    let mut mentions = HashMap::<&str, usize>::new();
    words(text).for_each(|word| *mentions.entry(word).or_default() += 1);
    let (mut written, mut waiting) = (String::new(), Vec::<Load>::new());
    for line in text.split_inclusive('\n') {
        let is_last_use = |load: &mut Load| {
            words(line).filter(|word| *word == load.temporary).count() + 1 == mentions[&*load.temporary]
        };
        let used: Vec<_> = waiting.extract_if(.., is_last_use).collect();
        let line =
            replace_words(line, &|word| used.iter().find(|load| load.temporary == word).map(|load| &*load.variable));
        match as_load(&line) {
            Some((temporary, variable)) => {
                waiting.push(Load { temporary: temporary.into(), variable: variable.into(), line })
            }
            None => written.extend(waiting.drain(..).map(|load| load.line).chain([line])),
        }
    }
    written
}

fn as_load(line: &str) -> Option<(&str, &str)> {
    let (declaration, variable) = line.strip_suffix(";\n")?.split_once(" = ")?;
    let (ty, temporary) = declaration.trim_start().rsplit_once(' ')?;
    let is_temporary = temporary.strip_prefix("_e").is_some_and(|number| number.parse::<u32>().is_ok());
    // WGSL writes what a pointer leads to as `(*name)`.
    let path = variable.strip_prefix("(*").map_or(variable.into(), |rest| rest.replacen(')', "", 1));
    let is_path = path.chars().all(|c| is_word_character(c) || ".[]".contains(c));
    (is_temporary && is_path && !ty.contains('(')).then_some((temporary, variable))
}
