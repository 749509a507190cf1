//! Shadertoy's JSON, as its API, its site and the browser plug-in write it.
//!
//! Each tab has a file's name, such as `NAME.Buffer A.glsl` beside `NAME.json`. Its code is the export's until there is
//! such a file, so it is edited like any other and the export stays as it was.

use std::path::{Path, PathBuf};

use naga::Span;
use serde_json::Value;

use super::{Tab, media};
use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::manifest::{Address, InputTexture};
use crate::shader::glsl::host::pass::{Channel, Filter, Source};
use crate::shader::glsl::host::project::Project;
use crate::shader::glsl::problem::{Outcome, Problem};
use crate::shader::glsl::types::Sampler;
use crate::sources::{self, Reader, SourceFile};

/// What the API and the site call the four buffers and the cube.
const IDS: [(Tab, &str, &str); 5] = [
    (Tab::Buffer('a'), "257", "4dXGR8"),
    (Tab::Buffer('b'), "258", "XsXGR8"),
    (Tab::Buffer('c'), "259", "4sXGR8"),
    (Tab::Buffer('d'), "260", "XdfGR8"),
    (Tab::Cube, "41", "4dX3Rr"),
];

/// JSON files in a folder that holds one shader.
const MAX_NEIGHBOURS: usize = 4;

pub struct Export {
    path: PathBuf,
    /// Not empty.
    shaders: Vec<Value>,
}

/// A string as it is, and a number or a truth as it is written.
fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| if value.is_null() { String::new() } else { value.to_string() }, str::to_owned)
}

/// The site and the API have different keys for the same thing.
fn either(value: &Value, keys: [&str; 2]) -> String {
    text(if value[keys[0]].is_null() { &value[keys[1]] } else { &value[keys[0]] })
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Whatever has passes, however it is wrapped.
fn collect(value: Value, shaders: &mut Vec<Value>) {
    match value {
        Value::Object(_) if value["renderpass"].is_array() => shaders.push(value),
        Value::Object(members) => members.into_iter().for_each(|(_, member)| collect(member, shaders)),
        Value::Array(items) => items.into_iter().for_each(|item| collect(item, shaders)),
        _ => {}
    }
}

/// Each of a shader's passes with its tab. A buffer goes by what it draws to, since a tab's name is free.
fn tabs(shader: &Value) -> Vec<(Tab, &Value)> {
    let mut tabs: Vec<(Tab, &Value)> = Vec::new();
    for pass in items(&shader["renderpass"]) {
        let named = Tab::in_name(&text(&pass["name"])).map(|(tab, _)| tab);
        let is_free = |tab: &Tab| tabs.iter().all(|(taken, _)| taken != tab);
        let tab = match text(&pass["type"]).to_lowercase().as_str() {
            "buffer" => {
                let known = tab_of(&text(&pass["outputs"][0]["id"])).into_iter().chain(named);
                known.chain(('a'..='d').map(Tab::Buffer)).find(|tab| matches!(tab, Tab::Buffer(_)) && is_free(tab))
            }
            "image" => Some(Tab::Image),
            "common" => Some(Tab::Common),
            "cubemap" => Some(Tab::Cube),
            "sound" => Some(Tab::Sound),
            _ => named.or(Some(Tab::Image)),
        };
        tabs.extend(tab.filter(is_free).map(|tab| (tab, pass)));
    }
    tabs
}

fn tab_of(id: &str) -> Option<Tab> {
    IDS.iter().find(|(_, number, code)| [*number, *code].contains(&id)).map(|(tab, ..)| *tab)
}

impl Export {
    pub fn parse(file: &SourceFile) -> Result<Self, Diagnostic> {
        let value: Value = serde_json::from_str(file.text.trim_start_matches('\u{feff}')).map_err(|error| {
            let line: usize = file.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let (at, message) = (line + error.column().saturating_sub(1), error.to_string());
            file.error(at..at, format!("this is not JSON: {}", message.split(" at line ").next().unwrap_or_default()))
        })?;
        let refusal = value["Error"].as_str().map(|why| format!("Shadertoy sent this in place of a shader: {why}"));
        let mut shaders = Vec::new();
        collect(value, &mut shaders);
        if shaders.is_empty() {
            let message = refusal.unwrap_or_else(|| "this JSON holds no shader from Shadertoy or compute.toys".into());
            return Err(Diagnostic::error(message).in_file(&file.path));
        }
        Ok(Self { path: file.path.to_path_buf(), shaders })
    }

    /// The export beside a file that is named as one of its tabs, with the index of that tab's shader.
    pub fn around(reader: &mut Reader, tab: &Path) -> Option<(Self, usize)> {
        let stem = Path::new(tab.file_stem().filter(|_| FileKind::Glsl.matches(tab))?);
        Tab::in_name(stem.extension()?.to_str()?)?;
        let owner = tab.with_file_name(stem.file_stem()?);
        [owner.with_added_extension("json"), owner.with_extension("json")].iter().find_map(|path| {
            let export = Self::parse(&reader.optional_text(path).ok()??).ok()?;
            let shader = (0..export.shaders.len()).find(|&shader| export.code(shader, tab).is_some())?;
            Some((export, shader))
        })
    }

    /// The one export among a folder's files. Many are a collection, and are not read.
    pub fn among(reader: &Reader, files: &[PathBuf]) -> Option<(Self, PathBuf)> {
        let paths: Vec<_> = files.iter().filter(|path| FileKind::Json.matches(path)).cloned().collect();
        // With a reader of its own, so that other JSON does not travel with the shader.
        let export = |path: &PathBuf| Some((Self::parse(&reader.afresh().text(path).ok()?).ok()?, path.clone()));
        let mut exports = paths.iter().filter(|_| paths.len() <= MAX_NEIGHBOURS).filter_map(export);
        exports.next().filter(|_| exports.next().is_none())
    }

    /// The export that these files were taken from, which knows their channels.
    pub fn of_tabs(reader: &mut Reader, files: &[(Tab, PathBuf)]) -> Option<Self> {
        let beside = reader.shaders_beside(&files.first()?.1);
        let (export, path) = Self::among(reader, &beside)?;
        let [only] = &export.shaders[..] else { return None };
        let own = tabs(only);
        let has_all = files.iter().all(|(tab, _)| own.iter().any(|(own, _)| own == tab));
        (has_all && reader.text(&path).is_ok()).then_some(export)
    }

    /// What the export holds for the tab of this path.
    pub fn code(&self, shader: usize, path: &Path) -> Option<String> {
        let folded = |path: &Path| sources::fold(&path.file_name().unwrap_or_default().to_string_lossy());
        let mut tabs = tabs(&self.shaders[shader]).into_iter();
        tabs.find(|(tab, _)| folded(&self.path_of(shader, *tab)) == folded(path)).map(|(_, pass)| text(&pass["code"]))
    }

    pub fn paths(&self, shader: usize) -> Vec<(Tab, PathBuf)> {
        tabs(&self.shaders[shader]).into_iter().map(|(tab, _)| (tab, self.path_of(shader, tab))).collect()
    }

    fn path_of(&self, shader: usize, tab: Tab) -> PathBuf {
        let which = if self.shaders.len() > 1 { format!("{}.", self.id(shader)) } else { String::new() };
        self.path.with_extension(format!("{which}{}.glsl", tab.title()))
    }

    /// Fit for a file's name.
    fn id(&self, shader: usize) -> String {
        let id = text(&self.shaders[shader]["info"]["id"]);
        let is_fit = (1..=16).contains(&id.len()) && id.chars().all(|c| c.is_ascii_alphanumeric());
        if is_fit { id } else { (shader + 1).to_string() }
    }

    /// A different name for each shader; none if there is only one.
    pub fn names(&self) -> Vec<String> {
        let mut seen = std::collections::HashSet::new();
        let name = |(shader, value): (usize, &Value)| match text(&value["info"]["name"]) {
            name if !name.is_empty() && seen.insert(name.clone()) => name,
            name => format!("{name} ({})", self.id(shader)).trim_start().into(),
        };
        self.shaders.iter().enumerate().filter(|_| self.shaders.len() > 1).map(name).collect()
    }

    /// `kept` are files that hold its tabs under other names than their own.
    pub fn add_to(&self, project: &mut Project, shader: usize, kept: &[(Tab, PathBuf)]) -> Outcome<()> {
        let all = tabs(&self.shaders[shader]);
        let mut files = Vec::new();
        for &(tab, pass) in &all {
            let path =
                kept.iter().find(|(own, _)| *own == tab).map_or_else(|| self.path_of(shader, tab), |own| own.1.clone());
            let own = project.reader.optional_text(&path)?;
            if own.is_some() {
                let name = path.file_name().unwrap_or_default().display();
                let (english, korean) = (
                    format!("read from `{name}`, in place of the export's"),
                    format!("내보낸 파일 대신 `{name}`에서 읽습니다"),
                );
                project.assumptions.push(Assumption::new(&tab.title(), english, korean));
            }
            files.push((tab, project.add_file(own.unwrap_or_else(|| SourceFile::new(path, text(&pass["code"]))))));
        }
        super::add_tabs(project, &files, &mut |project, pass, tab| {
            let inputs = all.iter().filter(|(own, _)| *own == tab).flat_map(|(_, pass)| items(&pass["inputs"]));
            for uniform in super::CHANNELS {
                let input =
                    inputs.clone().rfind(|input| uniform.strip_prefix("iChannel") == Some(&text(&input["channel"])));
                let at = pass.mention(uniform).or_else(|| input.and(pass.mention("iChannelResolution")));
                let Some(at) = at.map(|token| token.site) else { continue };
                let channel = input.and_then(|input| channel(project, &all, input, (uniform, at)));
                pass.channels.push(channel.unwrap_or_else(|| Channel::new(uniform, Source::image(super::NOTHING))));
            }
        })
    }
}

/// None if it shows nothing.
fn channel(
    project: &mut Project,
    tabs: &[(Tab, &Value)],
    input: &Value,
    (uniform, at): (&str, Span),
) -> Option<Channel> {
    let (ty, path, id) = (either(input, ["ctype", "type"]), either(input, ["src", "filepath"]), text(&input["id"]));
    let kind = match ty.as_str() {
        "cubemap" => Sampler::Cube,
        "volume" => Sampler::Volume,
        _ => Sampler::Flat,
    };
    let source = match ty.as_str() {
        "buffer" => {
            let drawn =
                tabs.iter().find(|(tab, own)| matches!(tab, Tab::Buffer(_)) && text(&own["outputs"][0]["id"]) == id);
            let by_picture = IDS.iter().zip(0..4).find(|(_, index)| path.contains(&format!("buffer0{index}")));
            let drawn = drawn.filter(|_| !id.is_empty()).map(|(tab, _)| *tab);
            let tab = drawn.or(tab_of(&id)).or(by_picture.map(|((tab, ..), _)| *tab));
            tab_or_nothing(project, tabs, tab.filter(|tab| *tab != Tab::Cube), at)?
        }
        "cubemap" if tab_of(&id) == Some(Tab::Cube) || path.contains("previz/cubemap") => {
            tab_or_nothing(project, tabs, Some(Tab::Cube), at).unwrap_or_else(|| Source::image(super::NOTHING))
        }
        "texture" | "cubemap" | "volume" => media::picture(project, &path, kind, at),
        "keyboard" => return Some(Channel::new(uniform, Source::Input(InputTexture::Keys))),
        "music" | "musicstream" => media::sound(project, &path, None, at),
        "mic" => media::beat(project, "the microphone opens only when asked", "choose it in the sound menu", at),
        "video" => media::film(project, &path, "Sward plays no video", at),
        "webcam" => media::film(project, "webcam", "Sward opens no webcam", at),
        _ => {
            project.warn(Problem::new(at, format!("Sward does not know the input `{ty}`, so `{uniform}` is black")));
            return None;
        }
    };
    let mut channel = Channel::new(uniform, source).of_kind(kind);
    let setting = |name: &str| text(&input["sampler"][name]);
    if let Source::Image { is_srgb, .. } = &mut channel.source {
        *is_srgb = setting("srgb") == "true";
        channel.is_upright = match setting("vflip").as_str() {
            "" => channel.is_upright,
            flips => flips == "true" && kind != Sampler::Volume,
        };
    }
    channel.filter = match setting("filter").as_str() {
        "" => channel.filter,
        "mipmap" => Filter::Mipmap,
        "linear" => Filter::Linear,
        _ => Filter::Nearest,
    };
    channel.address = match setting("wrap").as_str() {
        "" => channel.address,
        "clamp" => Address::Clamp,
        _ => Address::Repeat,
    };
    Some(channel)
}

fn tab_or_nothing(project: &mut Project, tabs: &[(Tab, &Value)], tab: Option<Tab>, at: Span) -> Option<Source> {
    if !tabs.iter().any(|(own, _)| Some(*own) == tab) {
        let title = tab.map_or("Buffer".into(), Tab::title);
        project.warn(Problem::new(at, format!("the export has no {title}, so this channel is black")));
        return None;
    }
    tab.map(|tab| Source::Target(tab.name()))
}
