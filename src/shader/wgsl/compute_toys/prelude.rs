//! The declarations that compute.toys adds to a shader.

use std::collections::{BTreeMap, HashSet};

use super::settings::Slider;
use crate::shader::items::{Item, items};
use crate::shader::tokens::{Kind, Token, tokens};

const FIXED: &str = include_str!("prelude.wgsl");

/// What differs from shader to shader.
#[derive(Clone, Copy)]
pub struct Prelude<'a> {
    pub sliders: &'a [Slider],
    /// Each `#data` table's name and numbers.
    pub data: &'a BTreeMap<String, String>,
    pub has_wide_passes: bool,
    /// As in its earlier versions.
    pub has_unsigned_mouse: bool,
}

impl Prelude<'_> {
    pub const BARE: Self =
        Self { sliders: &[], data: &BTreeMap::new(), has_wide_passes: false, has_unsigned_mouse: false };

    pub fn whole(&self) -> String {
        let mut text = FIXED.to_owned();
        if self.has_wide_passes {
            text = text.replace("array<rgba16float", "array<rgba32float");
        }
        if self.has_unsigned_mouse {
            text = text.replace("pos: vec2i", "pos: vec2u");
        }
        for (name, scalar) in [("int", "i32"), ("uint", "u32"), ("float", "f32"), ("bool", "bool")] {
            text.extend((name != scalar).then(|| format!("alias {name} = {scalar};\n")));
            text.extend((2..=4).map(|n| format!("alias {name}{n} = vec{n}<{scalar}>;\n")));
        }
        for columns in 2..=4 {
            text.extend((2..=4).map(|rows| format!("alias float{columns}x{rows} = mat{columns}x{rows}f;\n")));
        }
        if !self.sliders.is_empty() {
            text += "@group(0) @binding(899) var<uniform> custom: ToyCustom;\nalias Custom = ToyCustom;\nstruct ToyCustom {\n";
            text.extend(self.sliders.iter().map(|Slider { name, value, min, max }| {
                format!("    {name}: f32, /// @range({min}, {max}) @default({value})\n")
            }));
            text += "}\n";
        }
        if !self.data.is_empty() {
            let (mut members, mut values) = (String::new(), String::new());
            for (name, numbers) in self.data {
                members += &format!("{name}: array<u32, {}>, ", numbers.matches(',').count());
                values += &format!("array({numbers}), ");
            }
            text += &format!("struct Data {{ {members}}}\nconst data = Data({values});\n");
        }
        text
    }

    /// The part that a shader needs, and the names that this declares.
    pub fn needed_by(&self, shader: &Names) -> (String, Vec<String>) {
        let whole = self.whole();
        let (code, mut used) = (code(&whole), shader.used.clone());
        let mut left = items(&whole, &code);
        // The passes are planned with these.
        used.extend(["screen", "time"]);
        used.extend((!self.sliders.is_empty()).then_some("custom"));
        let (mut text, mut names) = (String::new(), Vec::new());
        let name = |item: &Item| item.name.map_or("", |at| code[at].text);
        left.retain(|item| !shader.declared.contains(name(item)));
        while let Some(next) = left.iter().position(|item| used.contains(name(item))) {
            let item = left.remove(next);
            used.extend(code[item.tokens.clone()].iter().map(|token| token.text));
            text.extend([&whole[item.bytes(&code)], "\n"]);
            names.push(name(&item).to_owned());
        }
        (text, names)
    }
}

/// The words of a shader.
pub struct Names<'a> {
    /// But for those after a dot or before a colon.
    pub used: HashSet<&'a str>,
    /// At module scope.
    pub declared: HashSet<&'a str>,
    /// Each member of `custom` where it is first named, unless that is the shader's own.
    pub custom: Vec<Token<'a>>,
}

impl<'a> Names<'a> {
    pub fn of(text: &'a str) -> Self {
        let code = code(text);
        let declared: HashSet<_> = items(text, &code).iter().filter_map(|item| Some(code[item.name?].text)).collect();
        let (mut used, mut custom, mut members) = (HashSet::new(), Vec::new(), HashSet::new());
        for (at, token) in code.iter().enumerate().filter(|(at, _)| *at == 0 || code[at - 1].text != ".") {
            match &code[at + 1..] {
                [colon, ..] if colon.text == ":" => continue,
                [dot, member, ..] if (token.text, dot.text, member.kind) == ("custom", ".", Kind::Word) => {
                    custom.extend((!declared.contains("custom") && members.insert(member.text)).then(|| member.clone()))
                }
                _ => {}
            }
            used.insert(token.text);
        }
        Self { used, declared, custom }
    }
}

fn code(text: &str) -> Vec<Token<'_>> {
    tokens(text).filter(|token| !token.is_comment()).collect()
}
