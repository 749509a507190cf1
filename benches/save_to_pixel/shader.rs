//! The text of each save.

/// None is black or white, as a blank window is.
pub const COLOURS: [[bool; 3]; 4] =
    [[false, true, false], [false, false, true], [true, true, false], [true, false, false]];

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Shader {
    /// A ray marcher
    March,
    /// Next to nothing
    Flat,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Edit {
    /// Only literals change
    Numbers,
    /// So does a chain of calls
    Code,
}

impl Shader {
    /// It holds a fresh number, so no cache of compiled shaders has seen it.
    pub fn text(self, edit: Edit, colour: [bool; 3]) -> String {
        let calls = match edit {
            Edit::Numbers => 0,
            Edit::Code => 8,
        };
        let wrap = |inner, _| format!("{}({inner})", ["sin", "cos", "abs", "fract"][fastrand::usize(..4)]);
        let shade = (0..calls).fold(String::from("shade_at(pixel)"), wrap);
        let [red, green, blue] = colour.map(f32::from);
        let functions = match self {
            Self::March => include_str!("march.wgsl"),
            Self::Flat => "fn shade_at(pixel: vec2f) -> f32 { return fract(pixel.x * {FRESH}); }",
        };
        format!(
            "{}
            fn colour_at(pixel: vec2f) -> vec4f {{
                return vec4f(mix(vec3f({red:?}, {green:?}, {blue:?}), vec3f({shade}), 0.03), 1.0);
            }}",
            functions.replace("{FRESH}", &format!("{:.7}", fastrand::f32())),
        )
    }
}
