//! `#iChannel0 "FILE"` and `#iChannel0::SETTING "VALUE"`. A file that is a shader becomes an earlier pass.

use std::path::{Path, PathBuf};

use crate::file_kind::FileKind;
use crate::manifest::Address;
use crate::shader::glsl::host::pass::{Channel, Filter, Pass, Source, Target};
use crate::shader::glsl::host::project::{MAX_PASSES, Project};
use crate::shader::glsl::host::shadertoy::{self, media};
use crate::shader::glsl::lexer::Token;
use crate::shader::glsl::preprocess::Code;
use crate::shader::glsl::problem::Outcome;
use crate::shader::glsl::types::Sampler;
use crate::sources;

/// What may stand for `{}` in the path of a cube's faces.
const FACES: [&str; 4] =
    ["e w u d n s", "east west up down north south", "px nx py ny pz nz", "posx negx posy negy posz negz"];

struct Line {
    channel: Token,
    /// Empty in the line that names the file.
    setting: String,
    value: String,
    file: PathBuf,
}

/// The shaders that channels have led to.
#[derive(Default)]
pub struct Shaders {
    /// Each file's index, and the name of its pass and its picture. The opened one comes first.
    named: Vec<(usize, String)>,
    /// A Common tab, which goes before each.
    pub common: Option<usize>,
}

impl Shaders {
    /// The opened file's pass. Those that it reads are added to the project.
    pub fn last_pass(mut self, project: &mut Project) -> Outcome<Pass> {
        let mut pass = self.pass(project, 0, "main".into())?;
        let picture = Source::Target(pass.entry.clone());
        if project.passes.iter().chain([&pass]).flat_map(|pass| &pass.channels).any(|read| read.source == picture) {
            pass.target = Some(Target::of_floats(&pass.entry));
        }
        Ok(pass)
    }

    fn pass(&mut self, project: &mut Project, file: usize, name: String) -> Outcome<Pass> {
        self.named.push((file, name.clone()));
        let code = shadertoy::with_common(project, self.common, file)?;
        let lines = lines(project, &code)?;
        let mut pass = super::pass(project, &name, code)?;
        for line in lines.iter().filter(|line| line.setting.is_empty()) {
            let setting = |wanted: &str| {
                let own = lines.iter().rfind(|other| other.channel.is(&line.channel.text) && other.setting == wanted);
                own.map_or("", |own| &own.value)
            };
            let kind = if setting("Type") == "CubeMap" { Sampler::Cube } else { Sampler::Flat };
            let mut channel = Channel::new(&line.channel.text, self.source(project, &name, line, kind)?).of_kind(kind);
            channel.filter = match (setting("MagFilter"), setting("MinFilter")) {
                ("Nearest", _) | ("", "Nearest") => Filter::Nearest,
                (_, small) if small.contains("MipMap") => Filter::Mipmap,
                _ => Filter::Linear,
            };
            channel.address = match setting("WrapMode") {
                "Repeat" => Address::Repeat,
                "Clamp" => Address::Clamp,
                "Mirror" => Address::Mirror,
                _ => channel.address,
            };
            pass.channels.retain(|earlier| earlier.uniform != channel.uniform);
            pass.channels.push(channel);
        }
        if !lines.is_empty() {
            shadertoy::declare_channels(&mut pass);
        }
        Ok(pass)
    }

    fn source(&mut self, project: &mut Project, own: &str, line: &Line, kind: Sampler) -> Outcome<Source> {
        let written = line.value.strip_prefix("file://").unwrap_or(&line.value);
        let at = line.channel.written;
        if written == "self" {
            return Ok(Source::Target(own.into()));
        }
        let local = |written: &str| (!written.contains("://")).then(|| sources::relative_to(&line.file, written));
        if kind == Sampler::Cube {
            let each =
                FACES.map(|faces| faces.split(' ').filter_map(|face| local(&written.replace("{}", face))).collect());
            let found = each.into_iter().find_map(|faces: Vec<_>| media::images(project, &faces));
            return Ok(found.unwrap_or_else(|| media::picture(project, written, kind, at)));
        }
        let path = local(written);
        Ok(match (FileKind::of(Path::new(written)), path) {
            (Some(FileKind::Sound), path) => media::sound(project, written, path, at),
            (Some(FileKind::Glsl | FileKind::Include), Some(path)) => {
                Source::Target(self.buffer(project, line, &path)?)
            }
            (_, path) => {
                media::images(project, path.as_slice()).unwrap_or_else(|| media::picture(project, written, kind, at))
            }
        })
    }

    fn buffer(&mut self, project: &mut Project, line: &Line, path: &Path) -> Outcome<String> {
        let file = project.reader.text(path).map_err(|problem| match problem.span {
            Some(_) => problem.into(),
            None => line.channel.problem(format!("cannot read `{}`: {}", line.value, problem.message)),
        })?;
        let file = project.add_file(file);
        if let Some((_, name)) = self.named.iter().find(|(known, _)| *known == file) {
            return Ok(name.clone());
        }
        if self.named.len() > MAX_PASSES {
            return Err(line.channel.problem(format!("a shader is limited to {MAX_PASSES} buffers")));
        }
        let stem = sources::fold(&path.file_stem().unwrap_or_default().to_string_lossy());
        let mut name = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if !name.starts_with(char::is_alphabetic) || self.named.iter().any(|(_, known)| *known == name) {
            name = format!("pass{}_{name}", self.named.len());
        }
        let pass = self.pass(project, file, name.clone())?;
        project.passes.push(Pass { target: Some(Target::of_floats(&name)), ..pass });
        Ok(name)
    }
}

/// They are read as text, since a path may stand in single quotes and hold `//`.
fn lines(project: &Project, code: &Code) -> Outcome<Vec<Line>> {
    let channels = code.directives.iter().map(|line| &line[0]).filter(|name| name.text.starts_with("iChannel"));
    let line = |channel: &Token| {
        let (file, bytes) = project.source.origin(channel.written.to_range()?)?;
        let mut parts = file.text[bytes.end..].lines().next()?.split(['"', '\'']);
        let (setting, value) = (parts.next()?.trim_matches([':', ' ', '\t']).into(), parts.next()?.into());
        Some(Line { channel: channel.clone(), setting, value, file: file.path.to_path_buf() })
    };
    channels
        .map(|channel| line(channel).ok_or_else(|| channel.problem("expected a file in quotes after this")))
        .collect()
}
