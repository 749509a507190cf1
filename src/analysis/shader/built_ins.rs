//! The languages' own functions, types and words, with their explanations from `built_ins.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Syntax;
use super::index::Index;
use super::types::{Scalar, Type};
use crate::analysis::{Kind, Signature};
use crate::course::lesson::Language;
use crate::shader::glsl;
use crate::shader::mistakes::entries;
use crate::shader::tokens::is_word_character;

/// GLSL's names for what WGSL explains under another, apart from letter case.
const TWINS: [(&str, &str); 9] = [
    ("dFdx", "dpdx"),
    ("dFdy", "dpdy"),
    ("roundEven", "round"),
    ("bitCount", "countOneBits"),
    ("findLSB", "firstTrailingBit"),
    ("findMSB", "firstLeadingBit"),
    ("bitfieldExtract", "extractBits"),
    ("bitfieldInsert", "insertBits"),
    ("bitfieldReverse", "reverseBits"),
];

/// HLSL's functions that WGSL explains, with WGSL's name where that is another.
const HLSL_FUNCTIONS: &str = "abs min max clamp saturate lerp:mix step smoothstep floor ceil round trunc frac:fract sign \
    sqrt rsqrt:inverseSqrt pow exp exp2 log log2 sin cos tan asin acos atan atan2 sinh cosh tanh radians degrees length \
    distance dot cross normalize reflect refract transpose determinant all any mad:fma ddx:dpdx ddy:dpdy fwidth \
    countbits:countOneBits reversebits:reverseBits";

pub struct BuiltIn {
    pub name: &'static str,
    pub kind: Kind,
    /// Its heading in the file, which says where it may stand.
    pub section: &'static str,
    /// A function's overloads, or how anything else is written.
    pub forms: Vec<String>,
    english: &'static str,
    korean: &'static str,
}

#[derive(Default)]
struct Table {
    all: Vec<BuiltIn>,
    by_name: HashMap<&'static str, Vec<usize>>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    for part in include_str!("built_ins.txt").split("\n## ").skip(1) {
        let (section, text) = part.split_once('\n').unwrap_or_default();
        for entry in entries(text) {
            for head in entry.heads {
                let name = |text: &'static str| text.split(|c| !is_word_character(c)).next().unwrap_or_default();
                let forms = if head.contains(['(', '<', ':']) { vec![head] } else { head.split(' ').collect() };
                for form in forms {
                    table.add(section.trim(), name(form), form.into(), [entry.english, entry.korean]);
                }
            }
        }
    }
    table.add_glsl();
    table.add_hlsl();
    table
});

impl Table {
    fn find(&self, section: &str, name: &str) -> Option<usize> {
        self.by_name.get(name)?.iter().copied().find(|&at| self.all[at].section == section)
    }

    fn add(&mut self, section: &'static str, name: &'static str, form: String, [english, korean]: [&'static str; 2]) {
        let kind = match section.trim_start_matches("glsl ").trim_start_matches("hlsl ") {
            "functions" => Kind::Function,
            "types" => Kind::Type,
            "keywords" => Kind::Keyword,
            "attributes" | "hints" => Kind::Attribute,
            _ => Kind::Value,
        };
        let at = self.find(section, name).unwrap_or_else(|| {
            self.by_name.entry(name).or_default().push(self.all.len());
            self.all.push(BuiltIn { name, kind, section, forms: Vec::new(), english, korean });
            self.all.len() - 1
        });
        self.all[at].forms.push(form);
    }

    /// What the file leaves out comes from the front end, with the words and the result of its twin in WGSL.
    fn add_glsl(&mut self) {
        let written = self.all.len();
        for (name, overloads) in glsl::functions_with_signatures() {
            if self.find("glsl functions", name).is_some_and(|at| at < written) {
                continue;
            }
            let twin = TWINS.iter().find(|(own, _)| *own == name).map_or(name, |(_, twin)| twin);
            let twin = self.all.iter().find(|own| own.section == "functions" && own.name.eq_ignore_ascii_case(twin));
            let (form, words) =
                twin.map_or((String::new(), [""; 2]), |own| (own.forms[0].clone(), [own.english, own.korean]));
            let names: Vec<_> = parameters(&form).map(|own| own.split(':').next().unwrap_or_default()).collect();
            for overload in overloads.split('|') {
                let types = overload.split(' ').map(|ty| match ty {
                    "f" => "float",
                    "i" => "int",
                    "u" => "uint",
                    _ => ty,
                });
                let named = |(at, ty): (usize, &str)| match (names.get(at), ty.replace('>', "out ")) {
                    (Some(name), ty) => format!("{name}: {ty}"),
                    (None, ty) => ty,
                };
                let result = match form.rsplit_once(" -> ") {
                    None => String::new(),
                    Some(_) if matches!(name, "length" | "distance" | "dot" | "determinant") => " -> float".into(),
                    Some((_, "bool")) => " -> bool".into(),
                    Some(_) => format!(" -> {}", types.clone().find(|ty| *ty != "float").unwrap_or("float")),
                };
                let form = format!("{name}({}){result}", types.enumerate().map(named).collect::<Vec<_>>().join(", "));
                self.add("glsl functions", name, form, words);
            }
        }
        for name in glsl::types::Type::USUAL_NAMES {
            self.add("glsl types", name, name.into(), [""; 2]);
        }
        for name in glsl::KEYWORDS {
            self.add("glsl keywords", name, name.into(), [""; 2]);
        }
    }

    fn add_hlsl(&mut self) {
        for (name, twin) in HLSL_FUNCTIONS.split_whitespace().map(|both| both.split_once(':').unwrap_or((both, both))) {
            let Some(own) = self.find("functions", twin).map(|at| &self.all[at]) else { continue };
            let form = own.forms[0].replacen(twin, name, 1).replace("f32", "float").replace("vec3f", "float3");
            self.add("hlsl functions", name, form, [own.english, own.korean]);
        }
    }
}

pub fn section(section: &str) -> impl Iterator<Item = &'static BuiltIn> {
    TABLE.all.iter().filter(move |own| own.section == section)
}

pub fn find(section: &str, name: &str) -> Option<&'static BuiltIn> {
    TABLE.find(section, name).map(|at| &TABLE.all[at])
}

/// The functions, types and keywords of this name in one language.
pub fn named(name: &str, syntax: Syntax) -> impl Iterator<Item = &'static BuiltIn> + use<> {
    let all = TABLE.by_name.get(name).into_iter().flatten().map(|&at| &TABLE.all[at]);
    all.filter(move |own| matches!(own.section.strip_prefix(syntax.prefix()), Some("functions" | "types" | "keywords")))
}

/// What stands between a form's first brackets, cut at the commas outside `<…>`.
fn parameters(form: &str) -> impl Iterator<Item = &str> {
    let inside = form.split_once('(').and_then(|(_, rest)| rest.split_once(')')).unwrap_or_default().0;
    let mut depth = 0;
    let cut = inside.split(move |c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        c == ',' && depth == 0
    });
    cut.map(str::trim).filter(|parameter| !parameter.is_empty())
}

fn parameter_types(form: &str) -> impl Iterator<Item = &str> {
    parameters(form).map(|parameter| parameter.split_once(": ").map_or(parameter, |(_, ty)| ty))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_character(c))
}

impl BuiltIn {
    pub fn doc(&self, language: Language) -> &'static str {
        language.pick(self.english, self.korean)
    }

    /// With what the capital letters in its forms stand for.
    pub fn long_doc(&self, language: Language) -> String {
        let is_used = |letter: &&BuiltIn| self.forms.iter().any(|form| words(form).any(|word| word == letter.name));
        let letters = section("letters").filter(|_| self.kind == Kind::Function).filter(is_used);
        let legend: Vec<_> = letters.map(|letter| format!("`{}`: {}", letter.name, letter.doc(language))).collect();
        [self.doc(language), &legend.join(" ")].join("\n\n").trim().into()
    }

    pub fn signatures(&self) -> Vec<Signature> {
        let signature = |form: &String| {
            let place = |parameter: &str| parameter.as_ptr().addr() - form.as_ptr().addr();
            let parameters = parameters(form).map(|own| place(own)..place(own) + own.len()).collect();
            Signature { label: form.clone(), parameters }
        };
        self.forms.iter().filter(|form| form.contains('(')).map(signature).collect()
    }

    /// The first of the forms with brackets that these arguments fit best. More may follow them.
    pub fn best(&self, index: &Index, arguments: &[Type]) -> usize {
        let fits = |&(written, &ty): &(&str, &Type)| match (index.generic(ty), ty) {
            (Some(generic), _) => words(written).any(|word| word == generic.name),
            (_, Type::Numbers(_, columns, rows)) => {
                let named = index.syntax.type_named(written);
                named.is_none_or(|named| matches!(named, Type::Numbers(_, c, r) if (c, r) == (columns, rows)))
            }
            _ => true,
        };
        let misfits = |form: &&String| arguments.len() - parameter_types(form).zip(arguments).filter(fits).count();
        let forms = self.forms.iter().filter(|form| form.contains('('));
        forms.enumerate().min_by_key(|(_, form)| misfits(form)).map_or(0, |(at, _)| at)
    }

    pub fn result(&self, index: &Index, arguments: &[Type]) -> Type {
        let form = &self.forms[if self.forms.len() > 1 { self.best(index, arguments) } else { 0 }];
        let (Some((_, result)), first) = (form.rsplit_once(" -> "), arguments.first().copied().unwrap_or_default())
        else {
            return Type::Unknown;
        };
        let texture = index.generic(first).map_or("", |generic| generic.name);
        // The number or the struct inside a pointer, an atomic or a texture.
        let inside = |ty: Type| {
            let ty = index.pointee(ty);
            index.generic(ty).filter(|own| own.name != "array").map_or(ty, |own| own.inner)
        };
        let of_letter = |letter: &str| {
            let alike = parameter_types(form).zip(arguments).filter(|(written, _)| *written == letter);
            let ty = alike.map(|(_, ty)| *ty).reduce(Type::joined).unwrap_or_default();
            let least =
                Type::scalar(if matches!(letter, "F" | "V") { Scalar::AbstractFloat } else { Scalar::AbstractInt });
            if matches!(ty, Type::Numbers(..)) { ty.joined(least) } else { ty }
        };
        match (self.name, result) {
            ("textureDimensions", _) if texture.contains("1d") => Type::scalar(Scalar::U32),
            ("textureDimensions", _) => Type::Numbers(Scalar::U32, 1, if texture.contains("3d") { 3 } else { 2 }),
            ("textureGather", _) => {
                let inner = arguments.get(1).map(|&ty| inside(ty)).filter(|ty| matches!(ty, Type::Numbers(..)));
                Type::Numbers(Scalar::F32, 1, 4).of(inner.unwrap_or(Type::scalar(Scalar::F32)))
            }
            ("textureLoad" | "textureSample" | "textureSampleLevel", _) if texture.contains("depth") => {
                Type::scalar(Scalar::F32)
            }
            ("transpose", _) => match first {
                Type::Numbers(scalar, columns, rows) => Type::Numbers(scalar, rows, columns),
                _ => Type::Unknown,
            },
            ("mul", _) => arguments.iter().copied().rev().reduce(Type::times).unwrap_or_default(),
            ("dot", _) => arguments.iter().copied().fold(first, Type::joined).component(),
            ("length" | "distance" | "determinant", _) if first != Type::Unknown => {
                arguments.iter().copied().fold(Type::scalar(Scalar::AbstractFloat), Type::joined).component()
            }
            ("modf" | "frexp", _) => of_letter("F"),
            ("atomicCompareExchangeWeak", _) | (_, "A") => inside(first),
            (_, "vec4<A>") => Type::Numbers(Scalar::F32, 1, 4).of(inside(first)),
            (_, "B") if index.syntax == Syntax::Glsl => first.of(Type::BOOL),
            (_, letter) if letter.len() == 1 => of_letter(letter),
            _ => index.syntax.type_named(result).unwrap_or_default(),
        }
    }
}
