//! Which extensions are which kind of file.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Wgsl,
    /// A fragment shader.
    Glsl,
    Hlsl,
    /// A site's export of a shader, or any other JSON.
    Json,
    /// Shader code that does not open by itself.
    Include,
    /// A preset, `scene.ron` or `course.ron`.
    Ron,
    Lesson,
    Image,
    /// For a lesson. No shader can sample it.
    Svg,
    /// A lesson's formulas as they are set, beside its copy for a browser.
    Formulas,
    Mesh,
    Sound,
    /// An include under C's extension, which does not say that it is shader code.
    Header,
    /// The data of a `.gltf` mesh.
    Buffer,
}

impl FileKind {
    const ALL: [Self; 14] = [
        Self::Wgsl,
        Self::Glsl,
        Self::Hlsl,
        Self::Json,
        Self::Include,
        Self::Ron,
        Self::Lesson,
        Self::Image,
        Self::Svg,
        Self::Formulas,
        Self::Mesh,
        Self::Sound,
        Self::Header,
        Self::Buffer,
    ];
    /// Those that open as a scene.
    pub const SHADERS: [Self; 3] = [Self::Wgsl, Self::Glsl, Self::Hlsl];

    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Wgsl => &["wgsl"],
            Self::Glsl => &["frag", "glsl", "fs", "fsh"],
            Self::Json => &["json"],
            Self::Hlsl => &["hlsl"],
            Self::Include => &["wesl", "vert", "vs", "vsh", "comp", "inc", "glsli", "hlsli"],
            Self::Ron => &["ron"],
            Self::Lesson => &["md"],
            Self::Image => &["png", "jpg", "jpeg", "gif", "hdr", "exr"],
            Self::Svg => &["svg"],
            Self::Formulas => &["formulas"],
            Self::Mesh => &["obj", "glb", "gltf"],
            Self::Sound => &["wav", "mp3", "ogg", "oga", "flac", "m4a", "aac"],
            Self::Header => &["h"],
            Self::Buffer => &["bin", "glbin", "glbuf"],
        }
    }

    /// By its extension, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|kind| kind.extensions().iter().any(|known| extension.eq_ignore_ascii_case(known)))
    }

    pub fn matches(self, path: &Path) -> bool {
        Self::of(path) == Some(self)
    }

    /// Whether it opens as a scene.
    pub fn is_shader(self) -> bool {
        Self::SHADERS.contains(&self)
    }

    /// The same, or whether it may.
    pub fn opens(self) -> bool {
        self.is_shader() || self == Self::Json
    }

    pub fn is_shader_code(self) -> bool {
        self.is_shader() || self == Self::Include
    }
}
