//! Shadertoy: its names, and how its tabs become passes.

pub mod export;
pub mod files;
pub mod folder;
pub mod media;
mod tab;
mod wiring;

use std::path::PathBuf;

use naga::Span;

pub use self::tab::Tab;
use super::pass::{Pass, Size, Source, Target};
use super::project::Project;
use super::{Host, vs_code};
use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::shader::glsl::preprocess::Code;
use crate::shader::glsl::problem::{Outcome, Problem};
use crate::shader::glsl::types::{Sampler, Type};

pub const ENTRY: &str = "mainImage";
pub const CALL: &str = "mainImage(gl_FragColor, gl_FragCoord.xy), gl_FragColor";
pub const CUBE_ENTRY: &str = "mainCubemap";

const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];
/// What a channel reads that has no input.
const NOTHING: &str = "<black 1>";
const CUBE_SIDE: u32 = 1024;
/// The direction through a point of each face, where `s` and `t` run from -1 to 1.
const DIRECTIONS: [&str; 6] = ["1, -t, -s", "-1, -t, s", "s, 1, t", "s, -1, -t", "s, -t, 1", "-s, -t, -1"];

pub const HOST: Host = Host {
    declarations: &[
        ("iResolution", "uniform vec3 iResolution;"),
        ("iTime", "uniform float iTime;"),
        ("iGlobalTime", "uniform float iGlobalTime;"),
        ("iTimeDelta", "uniform float iTimeDelta;"),
        ("iFrame", "uniform int iFrame;"),
        ("iFrameRate", "uniform float iFrameRate;"),
        ("iMouse", "uniform vec4 iMouse;"),
        ("iDate", "uniform vec4 iDate;"),
        ("iSampleRate", "const float iSampleRate = 44100.0;"),
        ("iChannel0", "uniform sampler2D iChannel0;"),
        ("iChannel1", "uniform sampler2D iChannel1;"),
        ("iChannel2", "uniform sampler2D iChannel2;"),
        ("iChannel3", "uniform sampler2D iChannel3;"),
        ("iChannelTime", "uniform float iTime; const float iChannelTime[4] = {iTime, iTime, iTime, iTime};"),
        // The channels all show the same image.
        (
            "iChannelResolution",
            "uniform sampler2D iChannel0; const vec3 sward_size = vec3(textureSize(iChannel0, 0), 1.0);
            const vec3 iChannelResolution[4] = {sward_size, sward_size, sward_size, sward_size};",
        ),
    ],
    adapt: |_, _| Ok(()),
    has_directive: |_| false,
};

pub fn cube_call(face: usize) -> String {
    let along = |axis| format!("(2.0 * gl_FragCoord.{axis} / {CUBE_SIDE}.0 - 1.0)");
    let direction = DIRECTIONS[face].chars().map(|letter| match letter {
        's' => along('x'),
        't' => along('y'),
        other => other.into(),
    });
    let direction: String = direction.collect();
    format!("{CUBE_ENTRY}(gl_FragColor, gl_FragCoord.xy, vec3(0), normalize(vec3({direction}))), gl_FragColor")
}

/// Tabs that were kept as files.
pub fn add_folder(project: &mut Project, paths: &[(Tab, PathBuf)]) -> Outcome<()> {
    let files = paths.iter().map(|(tab, path)| Ok((*tab, project.read_file(path)?))).collect::<Outcome<Vec<_>>>()?;
    for (tab, path) in paths {
        let (name, title) = (path.file_name().unwrap_or_default().to_string_lossy(), tab.title());
        project.assumptions.push(Assumption::new(
            &name,
            format!("is the {title} tab"),
            format!("{title} 탭으로 봅니다"),
        ));
    }
    let tabs: Vec<_> = files.iter().map(|(tab, _)| *tab).collect();
    add_tabs(project, &files, &mut |project, pass, tab| {
        for &(_, file) in files.iter().filter(|(own, _)| *own == tab) {
            let text = project.source.files[file].text.clone();
            wiring::wire(project, pass, (tab, &text), &tabs);
        }
    })
}

/// `wire` gives a tab's pass its channels. The buffers run in the order given, then the cube, then the image.
fn add_tabs(
    project: &mut Project,
    files: &[(Tab, usize)],
    wire: &mut dyn FnMut(&mut Project, &mut Pass, Tab),
) -> Outcome<()> {
    let find = |wanted: Tab| files.iter().copied().find(|(tab, _)| *tab == wanted);
    let image = find(Tab::Image).ok_or_else(|| Problem::new(Span::UNDEFINED, "this shader has no Image tab"))?;
    if let Some((_, file)) = find(Tab::Sound) {
        let problem = Diagnostic::error("Sward does not play the Sound tab");
        project.warn(problem.in_file(&project.source.files[file].path).into());
    }
    let buffers = files.iter().copied().filter(|(tab, _)| matches!(tab, Tab::Buffer(_)));
    for (tab, file) in buffers.chain(find(Tab::Cube)).chain([image]) {
        let code = with_common(project, find(Tab::Common).map(|(_, common)| common), file)?;
        let mut pass = vs_code::pass(project, &tab.name(), code)?;
        wire(project, &mut pass, tab);
        declare_channels(&mut pass);
        match tab {
            Tab::Cube => {
                let resolution = format!("const vec3 iResolution = vec3({CUBE_SIDE}, {CUBE_SIDE}, 1);");
                pass.declarations.push(("iResolution".into(), resolution));
                pass.target =
                    Some(Target { name: tab.name(), format: "rgba16float", size: Size::Fixed([CUBE_SIDE; 2]) });
                let face = |face| Pass { entry: format!("{}_{face}", pass.entry), face: Some(face), ..pass.clone() };
                project.passes.extend((0..DIRECTIONS.len()).map(face));
            }
            Tab::Image => project.passes.push(pass),
            _ => project.passes.push(Pass { target: Some(Target::of_floats(&tab.name())), ..pass }),
        }
    }
    Ok(())
}

/// A file's code after the Common tab's, unless it includes that itself.
pub fn with_common(project: &mut Project, common: Option<usize>, file: usize) -> Outcome<Code> {
    let Some(common) = common else { return project.code(&[file], &[]) };
    let alone = project.source.files[file].text.contains("#include").then(|| project.code(&[file], &[]));
    match alone {
        Some(Ok(code)) if code.files.contains(&common) => Ok(code),
        _ => project.code(&[common, file], &[]),
    }
}

/// Gives each channel its type, and `iChannelResolution` their sizes.
pub fn declare_channels(pass: &mut Pass) {
    let (mut declared, mut sizes) = (String::new(), Vec::new());
    for uniform in (0..10).map(|index| format!("iChannel{index}")) {
        let channel = pass.channels.iter().find(|channel| channel.uniform == uniform);
        let kind = channel.map_or(Sampler::Flat, |channel| channel.kind);
        let declaration = format!("uniform {} {uniform};", Type::Sampler(kind));
        let is_empty =
            channel.map_or_else(|| pass.mention(&uniform).is_none(), |own| own.source == Source::image(NOTHING));
        let depth = if kind == Sampler::Volume { "" } else { ", 1" };
        sizes.push(if is_empty { "vec3(0)".into() } else { format!("vec3(textureSize({uniform}, 0){depth})") });
        declared += if is_empty { "" } else { &declaration };
        pass.declarations.push((uniform, declaration));
    }
    let count = sizes.iter().rposition(|size| size != "vec3(0)").map_or(0, |last| last + 1).max(CHANNELS.len());
    let sizes = format!("{declared} const vec3 iChannelResolution[{count}] = {{{}}};", sizes[..count].join(", "));
    pass.declarations.push(("iChannelResolution".into(), sizes));
}
