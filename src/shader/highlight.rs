//! What each piece of a shader is, for whatever colours it: the editor, the inspector and the class page.
//!
//! The rules are loose enough to serve half-typed WGSL, GLSL, HLSL, MSL and RON.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use serde::Serialize;

use super::tokens::{Kind, is_word_character, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    /// Names, symbols and white space.
    Plain,
    Keyword,
    Type,
    /// A call of one of the language's own functions.
    Builtin,
    /// The name of any other function.
    Function,
    Number,
    String,
    Comment,
    /// `@name`, in code or as a hint in a doc comment.
    Attribute,
    /// `#include …`.
    Directive,
}

const KEYWORDS: &str = "alias break case const const_assert continue continuing default diagnostic discard do else \
    enable false fn for if let loop override requires return static struct switch true var while uniform storage \
    workgroup private function read write read_write cbuffer layout precision typedef using namespace inout \
    groupshared row_major column_major register packoffset nointerpolation noperspective";

const TYPES: &str = "array atomic ptr sampler sampler_comparison f16 f32 f64 i32 i64 u32 u64 void matrix";
/// Types that also come with a size: `vec3f`, `mat4x4`, `float3`.
const SIZED_TYPES: [&str; 10] = ["vec", "mat", "ivec", "uvec", "bvec", "bool", "float", "half", "int", "uint"];

const BUILTINS: &str = "abs acos acosh all any arrayLength asin asinh atan atan2 atanh bitcast ceil clamp cos cosh \
    countLeadingZeros countOneBits countTrailingZeros cross degrees determinant distance dot exp exp2 extractBits \
    faceForward firstLeadingBit firstTrailingBit floor fma frac fract frexp insertBits inverseSqrt ldexp length lerp \
    log log2 max min mix mod modf mul normalize pow quantizeToF16 radians reflect refract reverseBits round rsqrt \
    saturate select sign sin sinh smoothstep sqrt step storageBarrier tan tanh texture transpose trunc \
    workgroupBarrier workgroupUniformLoad asfloat asint asuint clip countbits ddx ddy fmod isinf isnan log10 mad rcp \
    sincos";
/// Families of built-in functions: `textureSample`, `pack4x8unorm`, `dpdxFine`.
const BUILTIN_FAMILIES: [&str; 8] = ["texture", "atomic", "subgroup", "pack", "unpack", "dpdx", "dpdy", "fwidth"];
/// HLSL's attributes, as in `[unroll]`.
const IN_BRACKETS: [&str; 6] = ["numthreads", "unroll", "loop", "branch", "flatten", "earlydepthstencil"];

/// The whole text in order and without gaps, as runs of one class. A run may span lines.
pub fn highlight(text: &str) -> Vec<(Class, Range<usize>)> {
    let mut runs = Runs::default();
    let mut stream = tokens(text);
    // Where `stream` began: it starts afresh after a string, which the tokeniser knows nothing of.
    let mut base = 0;
    while let Some(token) = stream.next() {
        let (start, end) = (base + token.start, base + token.range().end);
        runs.extend_to(start, Class::Plain);
        let class = match token.kind {
            Kind::Doc => {
                for hint in hints(token.text) {
                    runs.extend_to(start + hint.start, Class::Comment);
                    runs.extend_to(start + hint.end, Class::Attribute);
                }
                Class::Comment
            }
            Kind::Symbol if token.text == "\"" => {
                base = end + string_length(&text[end..]);
                stream = tokens(&text[base..]);
                runs.extend_to(base, Class::String);
                continue;
            }
            Kind::Symbol if token.text == "@" => Class::Attribute,
            Kind::Word if text[..start].ends_with('@') => Class::Attribute,
            Kind::Word if text[..start].ends_with('[') && IN_BRACKETS.contains(&token.text) => Class::Attribute,
            Kind::Word if is_semantic(token.text) => Class::Attribute,
            Kind::Word => classify(token.text, text[end..].trim_start_matches(' ').starts_with('(')),
            Kind::Symbol => Class::Plain,
            Kind::Number => Class::Number,
            Kind::Comment => Class::Comment,
            Kind::Directive => Class::Directive,
        };
        runs.extend_to(end, class);
    }
    runs.extend_to(text.len(), Class::Plain);
    runs.0
}

/// The runs of some whole lines of a long text, at little more than their own cost.
pub fn highlight_lines(text: &str, bytes: Range<usize>) -> Vec<(Class, Range<usize>)> {
    // Only a block comment reaches from one line into another, so only lines that might open one are read.
    let mut start = 0;
    while let Some(found) = text[start..bytes.start].find("/*").map(|at| start + at) {
        let from = text[start..found].rfind('\n').map_or(start, |at| start + at);
        let token = tokens(&text[from..]).find(|token| from + token.range().end > found);
        match token.map(|token| from + token.range().end) {
            Some(end) if end <= bytes.start => start = end,
            _ => return shifted(highlight(&text[from..bytes.end]), from),
        }
    }
    shifted(highlight(&text[bytes.clone()]), bytes.start)
}

fn shifted(runs: Vec<(Class, Range<usize>)>, by: usize) -> Vec<(Class, Range<usize>)> {
    runs.into_iter().map(|(class, bytes)| (class, bytes.start + by..bytes.end + by)).collect()
}

#[derive(Default)]
struct Runs(Vec<(Class, Range<usize>)>);

impl Runs {
    fn extend_to(&mut self, end: usize, class: Class) {
        let start = self.0.last().map_or(0, |(_, bytes)| bytes.end);
        match self.0.last_mut() {
            _ if end <= start => {}
            Some((last, bytes)) if *last == class => bytes.end = end,
            _ => self.0.push((class, start..end)),
        }
    }
}

fn classify(word: &str, is_called: bool) -> Class {
    static WORDS: LazyLock<[HashSet<&str>; 3]> =
        LazyLock::new(|| [KEYWORDS, TYPES, BUILTINS].map(|words| words.split_whitespace().collect()));
    let [keywords, types, builtins] = &*WORDS;
    let continues =
        |stem: &str, next: fn(char) -> bool| word.strip_prefix(stem).is_some_and(|rest| rest.starts_with(next));
    let is_sized = |stem: &&str| match word.strip_prefix(stem) {
        Some("") => !matches!(*stem, "vec" | "mat" | "half"),
        Some(size) => size.starts_with(['2', '3', '4']) && size.len() <= 4,
        None => false,
    };
    let is_in_family = |stem: &&str| word == *stem || continues(stem, |c| c.is_ascii_uppercase() || c.is_ascii_digit());
    // `Params`, but not `PI`.
    let is_capitalised = word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    if keywords.contains(word) {
        Class::Keyword
    } else if types.contains(word) || SIZED_TYPES.iter().any(is_sized) || is_texture_type(word) || is_capitalised {
        Class::Type
    } else if !is_called {
        Class::Plain
    } else if builtins.contains(word) || BUILTIN_FAMILIES.iter().any(is_in_family) {
        Class::Builtin
    } else {
        Class::Function
    }
}

/// Whether some language has a type, a keyword or a function of this name.
pub fn is_built_in(word: &str) -> bool {
    classify(&word.to_lowercase(), true) != Class::Function || word.starts_with("Texture")
}

fn is_semantic(word: &str) -> bool {
    let known = ["POSITION", "NORMAL", "TANGENT", "TEXCOORD", "COLOR"];
    word.starts_with("SV_") || known.contains(&word.trim_end_matches(|c: char| c.is_ascii_digit()))
}

fn is_texture_type(word: &str) -> bool {
    let kinds = ["1d", "2d", "3d", "cube", "depth_", "storage_", "multisampled_", "external"];
    word.strip_prefix("texture_").is_some_and(|rest| kinds.iter().any(|kind| rest.starts_with(kind)))
}

/// Each `@word` that starts a word of a comment.
fn hints(comment: &str) -> impl Iterator<Item = Range<usize>> {
    let starts = comment.match_indices('@').filter(|(at, _)| !comment[..*at].ends_with(is_word_character));
    starts.map(|(at, _)| at..comment.len() - comment[at + 1..].trim_start_matches(is_word_character).len())
}

/// Up to and with the closing quote, or to the end of the line.
fn string_length(rest: &str) -> usize {
    let mut is_escaped = false;
    for (at, c) in rest.char_indices() {
        match c {
            '"' if !is_escaped => return at + 1,
            '\r' | '\n' => return at,
            _ => is_escaped = c == '\\' && !is_escaped,
        }
    }
    rest.len()
}

#[cfg(test)]
mod tests {
    use super::Class::*;
    use super::*;

    fn coloured(text: &str) -> Vec<(Class, &str)> {
        let runs = highlight(text);
        assert_eq!(runs.iter().map(|(_, bytes)| &text[bytes.clone()]).collect::<std::string::String>(), text);
        runs.into_iter().filter(|(class, _)| *class != Plain).map(|(class, bytes)| (class, &text[bytes])).collect()
    }

    #[test]
    fn tells_the_words_of_a_function_apart() {
        assert_eq!(
            coloured("@fragment fn paint(p: Pixel) -> vec4f { let step = sin(PI * 1e-3); } // 끝"),
            [
                (Attribute, "@fragment"),
                (Keyword, "fn"),
                (Function, "paint"),
                (Type, "Pixel"),
                (Type, "vec4f"),
                (Keyword, "let"),
                (Builtin, "sin"),
                (Number, "1e-3"),
                (Comment, "// 끝"),
            ]
        );
    }

    #[test]
    fn tells_the_words_of_hlsl_apart() {
        let classes: Vec<_> = coloured("[unroll] row_major float4x4 m : TEXCOORD1; Texture2D t = ddx(m);");
        assert_eq!(
            classes.iter().map(|(class, _)| *class).collect::<Vec<_>>(),
            [Attribute, Keyword, Type, Attribute, Type, Builtin]
        );
    }

    #[test]
    fn lines_know_whether_a_comment_is_open_above_them() {
        for (above, class) in
            [("/* a\n", Comment), ("// /*\n", Number), ("/* /* */\n", Comment), ("/*\n*/ /**/\n", Number)]
        {
            let runs = highlight_lines(&format!("{above}1\n2"), above.len()..above.len() + 1);
            assert_eq!(runs.last().map(|(class, _)| *class), Some(class), "{above}");
        }
    }

    #[test]
    fn marks_hints_in_doc_comments() {
        assert_eq!(
            coloured("/// a@b @range(0, 1)"),
            [(Comment, "/// a@b "), (Attribute, "@range"), (Comment, "(0, 1)")]
        );
    }

    #[test]
    fn a_string_hides_what_is_in_it_and_ends_with_its_line() {
        assert_eq!(
            coloured("\"a//\\\"b\" 1 \"open\n2"),
            [(String, "\"a//\\\"b\""), (Number, "1"), (String, "\"open"), (Number, "2")]
        );
    }
}
