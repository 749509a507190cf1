//! The JSON in which compute.toys keeps a shader's sliders and textures, and perhaps its code.

use std::path::Path;

use serde_json::Value;

use crate::diagnostic::Diagnostic;
use crate::shader::tokens::{Kind, tokens};
use crate::sources::{Reader, SourceFile};

/// Eight times what the host allows.
pub const MAX_SLIDERS: usize = 256;

pub struct Settings {
    pub code: Option<String>,
    pub is_slang: bool,
    pub sliders: Vec<Slider>,
    /// Each channel's image, by its address on the web.
    pub images: Vec<String>,
    pub has_wide_passes: bool,
}

/// A member of `custom`.
pub struct Slider {
    pub name: String,
    pub value: f64,
    pub min: f64,
    pub max: f64,
}

impl Settings {
    /// Those in `x.json` or `x.wgsl.json` beside `x.wgsl`.
    pub fn beside(reader: &mut Reader, shader: &Path) -> Result<Option<Self>, Diagnostic> {
        for path in [shader.with_extension("json"), shader.with_added_extension("json")] {
            if let Some(settings) = reader.text(&path).ok().map(Self::parse).transpose()?.flatten() {
                return Ok(Some(settings));
            }
        }
        Ok(None)
    }

    /// None for JSON of another kind.
    pub fn parse(file: SourceFile) -> Result<Option<Self>, Diagnostic> {
        let mut all: Value = serde_json::from_str(&file.text).map_err(|error| malformed(&file, &error))?;
        // The site's database keeps the body as JSON in a string, and the code in that as JSON once more.
        let body = match all.get_mut("body").map(Value::take) {
            Some(Value::String(body)) => serde_json::from_str(&body).unwrap_or_default(),
            body => body.unwrap_or(all),
        };
        if !["code", "uniforms", "textures"].iter().any(|key| body.get(key).is_some()) {
            return Ok(None);
        }
        let code = body["code"].as_str().map(|code| match serde_json::from_str(code) {
            Ok(Value::String(code)) => code,
            _ => code.to_owned(),
        });
        let list = |key: &str| body[key].as_array().into_iter().flatten();
        let mut sliders: Vec<Slider> = Vec::new();
        for slider in list("uniforms").filter_map(Slider::of).take(MAX_SLIDERS) {
            sliders.extend(sliders.iter().all(|known| known.name != slider.name).then_some(slider));
        }
        Ok(Some(Self {
            code,
            sliders,
            is_slang: body["language"] == "slang",
            images: list("textures").map(|texture| texture["img"].as_str().unwrap_or_default().into()).collect(),
            has_wide_passes: body["float32Enabled"] == true,
        }))
    }
}

impl Slider {
    /// None if no code could name it.
    fn of(uniform: &Value) -> Option<Self> {
        let name = uniform["name"].as_str()?.trim();
        tokens(name).next().filter(|token| token.kind == Kind::Word && token.text == name)?;
        // The site's text boxes leave some as strings.
        let number = |key: &str| {
            let number = uniform[key].as_f64().or_else(|| uniform[key].as_str()?.parse().ok());
            number.filter(|number: &f64| number.abs() <= f32::MAX.into())
        };
        let value = number("value").unwrap_or(0.0);
        let range = number("minRange").zip(number("maxRange")).filter(|(min, max)| min < max);
        let (min, max) = range.unwrap_or((0.0, 1.0));
        Some(Self { name: name.into(), value, min: min.min(value), max: max.max(value) })
    }
}

fn malformed(file: &SourceFile, error: &serde_json::Error) -> Diagnostic {
    let lines_before: usize = file.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = lines_before + error.column().saturating_sub(1);
    let message = error.to_string();
    file.error(at..at, format!("this is not JSON: {}", message.split(" at line ").next().unwrap_or_default()))
}
