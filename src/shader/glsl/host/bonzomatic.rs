//! Bonzomatic and its forks. A shader declares all that the host has, and uses a part of it.

use std::collections::HashMap;

use naga::Span;

use super::pass::{Channel, Filter, Pass, Size, Source, Target};
use super::project::Project;
use super::shadertoy::media;
use super::{Host, variables_mut};
use crate::assumption::Assumption;
use crate::manifest::{Address, Formula, InputTexture, ResourceEntry};
use crate::names::Name;
use crate::shader::glsl::lexer::{Doc, Token};
use crate::shader::glsl::problem::Outcome;
use crate::shader::glsl::syntax::tree::{Statement, Variables};
use crate::sources;

pub const HOST: Host = Host { declarations: &[], adapt: give_hints, has_directive: |_| false };

const FEEDS: [(&str, &str); 3] =
    [("fGlobalTime", "time"), ("v2Resolution", "resolution"), ("fFrameTime", "delta_time")];
const SPECTRA: [(&str, InputTexture); 3] = [
    ("texFFT", InputTexture::Spectrum),
    ("texFFTSmoothed", InputTexture::SmoothedSpectrum),
    ("texFFTIntegrated", InputTexture::IntegratedSpectrum),
];
const LAST_FRAME: &str = "texPreviousFrame";
/// The texture that is drawn to, and shown, where a shader reads that.
const PICTURE: &str = "picture";

/// Three images that each frame starts empty, the name of the last frame's, and the name under which a scene has those.
const IMAGES: &str = "computeTex";
const LAST_IMAGES: [&str; 2] = ["computeTexBack", "computeTex_previous"];

/// What is like each texture that comes with it. An event's own are nearly always logos.
const SUBSTITUTES: [(&str, &str); 6] = [
    ("texChecker", "<checker 256>"),
    ("texNoise", "<pattern 512 808080>"),
    ("texTex1", "<pattern 512 a07a62>"),
    ("texTex2", "<pattern 512 857a70>"),
    ("texTex3", "<pattern 512 77634e>"),
    ("texTex4", "<pattern 512 7f80de>"),
];
const LOGO: &str = "<emblem 512>";
const EXTENSIONS: [&str; 4] = ["png", "jpg", "jpeg", "hdr"];

/// Gives a pass what Bonzomatic would, if it was written for that.
pub fn wire(project: &mut Project, pass: &mut Pass) {
    let mut own_names = FEEDS.iter().map(|(name, _)| *name).chain(SPECTRA.map(|(name, _)| name)).chain([LAST_FRAME]);
    if own_names.all(|name| pass.mention(name).is_none()) {
        return;
    }
    let mut mentions = HashMap::<_, usize>::new();
    pass.code.tokens.iter().for_each(|token| *mentions.entry(token.text.clone()).or_default() += 1);
    // The first mention is its declaration.
    let is_used = |name: &str| mentions.get(name).is_some_and(|&count| count > 1);
    let mut textures = super::sampler_uniforms(&pass.code.tokens);
    // Another host's name may have one already.
    textures.retain(|name| is_used(&name.text) && pass.channels.iter().all(|channel| !name.is(&channel.uniform)));

    let mut read = |uniform: &str, source, is_upright| {
        let channel = Channel::new(uniform, source);
        // Not every device can filter floats as wide as the integral's.
        let is_wide = channel.source == Source::Input(InputTexture::IntegratedSpectrum);
        let filter = if is_wide { Filter::Nearest } else { Filter::Linear };
        pass.channels.push(Channel { filter, address: Address::Repeat, is_upright, ..channel });
    };
    for (name, texture) in SPECTRA.into_iter().filter(|(name, _)| is_used(name)) {
        read(name, Source::Input(texture), false);
        project.manifest.test_sound = true;
    }
    for name in textures {
        if name.is(LAST_FRAME) {
            let own = || Target { name: PICTURE.into(), format: "rgba8unorm", size: Size::Screen };
            read(LAST_FRAME, Source::Target(pass.target.get_or_insert_with(own).name.clone()), true);
        } else {
            // It loads a file's top row first, and decodes its colours.
            read(&name.text, Source::Image { files: vec![picture(project, name)], is_srgb: true }, false);
        }
    }
    if mentions.contains_key("uimage2D") && (is_used(IMAGES) || is_used(LAST_IMAGES[0])) {
        for token in pass.code.tokens.iter_mut().filter(|token| token.is(LAST_IMAGES[0])) {
            *token = token.becomes(LAST_IMAGES[1]);
        }
        let count = Some(Formula::located("3 * screen.x * screen.y"));
        project.manifest.resources.0.push((IMAGES.to_owned().into(), ResourceEntry::Buffer { count, clear: true }));
    }
}

/// A file, as `scene.ron` would name it, or else a substitute.
fn picture(project: &mut Project, uniform: &Token) -> String {
    let (name, shader) = (&*uniform.text, project.opened().path);
    let short = name.strip_prefix("tex").filter(|rest| !rest.is_empty()).unwrap_or(name);
    let stems = [name.to_owned(), format!("textures/{name}"), format!("textures/{short}")];
    let usual = stems.iter().flat_map(|stem| EXTENSIONS.map(|extension| format!("{stem}.{extension}")));
    for file in configured(project, name).into_iter().chain(usual) {
        let path = sources::relative_to(&shader, &file);
        if let Some(Source::Image { mut files, .. }) = media::images(project, &[path]) {
            return files.remove(0);
        }
    }
    let substitute = SUBSTITUTES.iter().find(|(own, _)| *own == name).map_or(LOGO, |(_, substitute)| substitute);
    let file = format!("{name}.png");
    let (missing, cure) = (format!("`{name}` is not here"), format!("put `{file}` beside the shader"));
    project.warn_of_substitute(uniform.written, &missing, &format!("`{substitute}`"), &cure);
    substitute.into()
}

/// The file that `config.json` gives a texture. That has comments and spare commas, so no JSON reader takes it.
fn configured(project: &mut Project, name: &str) -> Option<String> {
    let config = project.reader.optional_text(&project.opened().path.with_file_name("config.json")).ok()??;
    let key = format!("\"{name}\"");
    let mut lines = config.text.lines().map(|line| line.split("//").next().unwrap_or_default());
    lines.find_map(|line| {
        let value = line.split_once(&key)?.1.trim_start().strip_prefix(':')?.trim_start().strip_prefix('"')?;
        Some(value.split_once('"')?.0.replace("\\\\", "/"))
    })
}

fn give_hints(items: &mut [Statement], _: &mut Vec<Assumption>) -> Outcome<()> {
    let mut uniforms: Vec<_> =
        items.iter_mut().filter_map(variables_mut).filter(|it| it.qualifiers.has("uniform")).collect();
    let is_its = uniforms.iter().any(|uniform| feed(uniform).is_some());
    for uniform in &mut uniforms {
        let hint = match feed(uniform) {
            Some(feed) => Some(format!("/// @auto({feed})")),
            None => (is_its && is_midi(uniform)).then(|| "/// @range(0, 1)".into()),
        };
        if uniform.docs.iter().all(|doc| !doc.text.contains('@')) {
            uniform.docs.extend(hint.map(|text| Doc { text: text.into(), span: Span::UNDEFINED }));
        }
        if uniform.each.iter().all(|image| *image.name.text == *LAST_IMAGES[1]) {
            uniform.qualifiers.words.push("readonly".into());
        }
    }
    Ok(())
}

fn feed(uniform: &Variables) -> Option<&'static str> {
    let [only] = &uniform.each[..] else { return None };
    FEEDS.iter().find(|(name, _)| *only.name.text == **name).map(|(_, feed)| *feed)
}

/// Its user names the knobs, as a rule after what they are or with a number.
fn is_midi(uniform: &Variables) -> bool {
    let is_knob = |name: &str| {
        name.ends_with(|c: char| c.is_ascii_digit())
            || Name::new(name).has_any(&["midi", "knob", "slider", "fader", "cc"])
    };
    &*uniform.ty.name.text == "float"
        && uniform.each.iter().all(|it| it.initializer.is_none() && is_knob(&it.name.text))
}
