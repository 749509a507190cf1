//! The mentions in a lesson, and what its directions mean.

use super::{Mention, Named};
use crate::course::lesson::{Language, Lesson, Piece};
use crate::shader::directives::directives;
use crate::shader::translate::Target;
use crate::sources::SourceFile;

pub fn mentions(file: &SourceFile) -> Vec<Mention> {
    let mut all = Vec::new();
    let mut add = |piece: &str, of| {
        let start = piece.as_ptr().addr() - file.text.as_ptr().addr();
        all.push(Mention { bytes: start..start + piece.len(), of });
    };
    for (piece, bytes) in Lesson::pieces(file) {
        let Some(text) = file.text.get(bytes) else { continue };
        match (piece, directives(text).next()) {
            (Piece::Code, _) => add(text, Named::Code),
            (Piece::Direction, Some(directive)) => {
                let (name, rest) = text.split_at(directive.range.start + 1 + directive.name.len());
                add(name, Named::Direction);
                // The bracket may have yet to be closed.
                let Some(inside) = rest.strip_prefix('(').map(|rest| directive.inside.unwrap_or(rest)) else {
                    continue;
                };
                let is_whole = matches!(directive.name, "preset" | "compare");
                for (index, written) in inside.split(|c| c == ',' && !is_whole).enumerate() {
                    let written = written.trim().trim_matches('"');
                    argument(directive.name, index).into_iter().for_each(|of| add(written, of));
                }
            }
            _ => text.split('`').skip(1).step_by(2).for_each(|quoted| add(quoted, Named::Quoted)),
        }
    }
    all
}

fn argument(direction: &str, index: usize) -> Option<Named> {
    Some(match direction {
        "preset" => Named::Preset,
        "blend" if index == 0 => Named::Preset,
        "compare" => Named::AnyPreset,
        "fields" => Named::Field,
        "code" => Named::Declaration,
        "task" => Named::Function,
        "inspect" => Named::Resource,
        "show" => Named::Local,
        "translate" => Named::OneOf(Target::ALL.map(|target| target.name().to_lowercase()).into()),
        "trace" if index == 0 => Named::OneOf(["pixel", "vertex", "thread"].map(String::from).into()),
        "trace" if index > 1 => Named::Local,
        _ => return None,
    })
}

/// How it is written, and what it does.
pub fn explain(direction: &str, language: Language) -> Option<(String, String)> {
    let &(name, brackets, english, korean) = MEANINGS.iter().find(|(known, ..)| *known == direction)?;
    Some((format!("@{name}{brackets}"), language.pick(english, korean).into()))
}

#[rustfmt::skip]
const MEANINGS: &[(&str, &str, &str, &str)] = &[
    ("preset", "(NAME)", "Applies a preset.", "프리셋을 적용합니다."),
    ("blend", "(PRESET[, SECONDS])", "Moves from the step's preset into this one, from time 0 on.", "시간 0부터 이 단계의 프리셋에서 이 프리셋으로 서서히 넘어갑니다."),
    ("fields", "(PATH, …)", "Brings these fields to the front.", "이 필드들을 맨 앞에 보여 줍니다."),
    ("code", "(NAME, …)", "Shows a declaration under the text. Inside a function, write `f.local`, `f.return` or `f.first..last`.", "본문 아래에 선언을 보여 줍니다. 함수 안은 `f.local`, `f.return`, `f.first..last`로 적습니다."),
    ("time", "(SECONDS)", "Pauses the clock there.", "그 시간에서 시계를 멈춥니다."),
    ("inspect", "(RESOURCE)", "Opens a texture or buffer beside the picture.", "화면 옆에 텍스처나 버퍼를 엽니다."),
    ("show", "(NAME)", "Draws a variable as the picture. Write `function.local` where the name is not unique.", "변수를 화면으로 그립니다. 이름이 겹치면 `function.local`로 적습니다."),
    ("timing", "", "Opens the plot of GPU time for each pass.", "패스별 GPU 시간 그래프를 엽니다."),
    ("layout", "", "Opens the byte layout of the uniforms.", "유니폼의 바이트 배치를 엽니다."),
    ("translate", "(LANGUAGE)", "Opens the shader in another language.", "셰이더를 다른 언어로 옮겨 보여 줍니다."),
    ("compare", "([SCENE/]PRESET)", "Puts another preset under a wipe.", "다른 프리셋과 화면을 나누어 비교합니다."),
    ("trace", "(pixel, U, V[, NAME])", "Opens the debugger at a pixel, a `vertex, V, INSTANCE` or a `thread, X, Y, Z`, and plots the variable that comes last.", "픽셀, `vertex, V, INSTANCE`, `thread, X, Y, Z` 중 하나를 디버거로 열고, 마지막에 적은 변수를 그래프로 그립니다."),
    ("short", "", "Puts the step on the lesson's short path.", "이 단계를 수업의 짧은 경로에 넣습니다."),
    ("task", "(FUNCTION, …)", "Has the student write these functions, starting from the first code block after `@exercise`.", "학생이 이 함수들을 작성합니다. `@exercise` 뒤의 첫 코드 블록에서 시작합니다."),
    ("exercise", "", "The text after it is an exercise.", "뒤에 오는 글은 연습 문제입니다."),
    ("hint", "", "The text after it is one more hint.", "뒤에 오는 글은 힌트 하나입니다."),
    ("solution", "", "The text after it is hidden until it is asked for.", "뒤에 오는 글은 펼치기 전까지 숨겨집니다."),
    ("teacher", "", "The text after it is for the teacher alone.", "뒤에 오는 글은 선생님만 봅니다."),
];
