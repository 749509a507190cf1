//! What each channel of a tab shows, where only the code was kept: what a comment says, or else the likeliest.

use std::path::Path;

use naga::Span;

use super::{CHANNELS, Tab, media};
use crate::assumption::Assumption;
use crate::file_kind::FileKind;
use crate::manifest::{Address, InputTexture};
use crate::names::Name;
use crate::shader::glsl::host::pass::{Channel, Filter, Pass, Source};
use crate::shader::glsl::host::project::Project;
use crate::shader::glsl::lexer::Token;
use crate::shader::glsl::problem::Problem;
use crate::shader::glsl::types::Sampler;

const NOISE: &str = "<noise 256>";

/// `text` is the tab's own, and `tabs` are all of its shader's, in order.
pub fn wire(project: &mut Project, pass: &mut Pass, (tab, text): (Tab, &str), tabs: &[Tab]) {
    let (mut guessed, mut open) = (Vec::new(), Vec::new());
    for (index, uniform) in CHANNELS.into_iter().enumerate() {
        let Some(at) = pass.mention(uniform).map(|token| token.site) else { continue };
        let by_use = by_use(&pass.code.tokens, uniform, tabs);
        let kind = by_use.as_ref().map_or(Sampler::Flat, |channel| channel.kind);
        let remarks = text.lines().flat_map(|line| remarks(line, index));
        let said = remarks.into_iter().find_map(|remark| said(project, remark, (uniform, kind, at), tab, tabs));
        match (said, by_use) {
            (Some(channel), _) => pass.channels.push(channel),
            (None, Some(channel)) => guessed.push((channel, at)),
            (None, None) => open.push((uniform, at)),
        }
    }
    let mut likely = likely_buffers(tab, tabs, open.len()).into_iter();
    // Without buffers it is as a lone shader, whose channels show the test image or a dropped one.
    for (uniform, at) in open.into_iter().filter(|_| tabs.iter().any(|tab| matches!(tab, Tab::Buffer(_)))) {
        let source = likely.next().map_or_else(|| Source::image(NOISE), |buffer| Source::Target(buffer.name()));
        guessed.push((Channel::new(uniform, source), at));
    }
    own_up(project, tab, &guessed);
    pass.channels.extend(guessed.into_iter().map(|(channel, _)| channel));
}

/// Going by what published shaders do most: one channel shows the buffer before, and several count up to the tab's own.
fn likely_buffers(tab: Tab, tabs: &[Tab], count: usize) -> Vec<Tab> {
    let buffers: Vec<_> = tabs.iter().copied().filter(|tab| matches!(tab, Tab::Buffer(_))).collect();
    let end = buffers.iter().filter(|&&buffer| buffer < tab || (buffer == tab && count > 1)).count();
    buffers.into_iter().skip(end.saturating_sub(count)).collect()
}

fn own_up(project: &mut Project, tab: Tab, guessed: &[(Channel, Span)]) {
    let mut each = Vec::new();
    for (Channel { uniform, source, .. }, _) in guessed {
        let shown = match source {
            Source::Target(name) => Tab::in_name(name).map_or_else(|| name.clone(), |(tab, _)| tab.title()),
            Source::Image { files, .. } => format!("`{}`", files.concat()),
            Source::Input(_) => "Keyboard".into(),
        };
        let (english, korean) =
            (format!("shows {shown}, since no comment says"), format!("주석이 없어 {shown}(으)로 짐작합니다"));
        project.assumptions.push(Assumption::new(&format!("{uniform} ({})", tab.title()), english, korean));
        each.push(format!("`{uniform}` = {shown}"));
    }
    if let Some((_, at)) = guessed.first() {
        let message = format!("nothing says what {} reads, so Sward guesses: {}", tab.title(), each.join(", "));
        project
            .warn(Problem::new(*at, message).hint("say it in a comment in that tab, such as `// iChannel0: Buffer A`"));
    }
}

/// What a line says after it names a channel, and before. Code that only uses the channel says nothing.
fn remarks(line: &str, index: usize) -> Vec<&str> {
    let lower = line.to_ascii_lowercase();
    let found = [format!("channel{index}"), format!("channel {index}")]
        .iter()
        .find_map(|name| lower.find(name).map(|start| (start, start + name.len())));
    let Some((start, end)) = found else { return Vec::new() };
    let after = &line[end..lower[end..].find("channel").map_or(line.len(), |next| end + next)];
    let is_argument = line[..start].trim_end_matches('i').trim_end().ends_with('(');
    let before = &line[..start];
    let before = before.split_once("//").filter(|_| !lower[..start].contains("channel")).map(|(_, before)| before);
    match after.split_once("//") {
        Some((_, comment)) => vec![comment],
        None if is_argument && after.trim_start().starts_with(',') => Vec::new(),
        None if line.contains(';') && !lower[..start].contains("//") => Vec::new(),
        None => [after].into_iter().chain(before).collect(),
    }
}

fn said(
    project: &mut Project,
    remark: &str,
    (uniform, kind, at): (&str, Sampler, Span),
    tab: Tab,
    tabs: &[Tab],
) -> Option<Channel> {
    let name = Name::new(remark);
    let words: Vec<_> = remark.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let spelt = |at: usize| {
        let numbered = words[at].strip_prefix("buffer0").and_then(|digit| ('a'..='d').nth(digit.parse().ok()?));
        let pair = words.get(at..at + 2).and_then(|pair| Tab::spelt(&pair.concat().to_lowercase()));
        let alone = Some(words[at]).filter(|word| !word.eq_ignore_ascii_case("buffer"));
        numbered.map(Tab::Buffer).or(pair).or_else(|| Tab::spelt(&alone?.to_lowercase()))
    };
    let own = Some(tab).filter(|_| name.has_any(&["self", "itself"]));
    let mut named = (0..words.len()).filter_map(spelt).chain(own);
    let drawn = named.find(|named| matches!(named, Tab::Buffer(_) | Tab::Cube) && tabs.contains(named));
    let mut files = remark.split([' ', '\t', '"', '\'', ',', '(', ')', '=']);
    let file = files.find_map(|word| Some((word, FileKind::of(Path::new(word)).filter(|kind| !kind.is_shader())?)));
    let kind = if name.has_any(&["cube", "cubemap"]) { Sampler::Cube } else { kind };
    let (source, kind) = match (drawn, file) {
        (Some(Tab::Cube), _) => (Source::Target(Tab::Cube.name()), Sampler::Cube),
        (Some(buffer), _) => (Source::Target(buffer.name()), Sampler::Flat),
        _ if name.has_any(&["keyboard", "keys"]) => (Source::Input(InputTexture::Keys), Sampler::Flat),
        (_, Some((file, FileKind::Sound))) => (media::sound(project, file, None, at), Sampler::Flat),
        (_, Some((file, FileKind::Buffer))) => (media::picture(project, file, Sampler::Volume, at), Sampler::Volume),
        (_, Some((file, FileKind::Image))) => (media::picture(project, file, kind, at), kind),
        _ if name.has_any(&["music", "audio", "soundcloud", "microphone", "mic"]) => {
            (media::beat(project, "the music is not here", "give `--audio FILE`", at), Sampler::Flat)
        }
        _ => media::titled(project, remark, at)?,
    };
    let mut channel = Channel::new(uniform, source).of_kind(kind);
    let filters = [("nearest", Filter::Nearest), ("linear", Filter::Linear), ("mipmap", Filter::Mipmap)];
    channel.filter = filters.iter().rfind(|(word, _)| name.has_any(&[word])).map_or(channel.filter, |found| found.1);
    let addresses = [("clamp", Address::Clamp), ("repeat", Address::Repeat)];
    channel.address = addresses.iter().find(|(word, _)| name.has_any(&[word])).map_or(channel.address, |found| found.1);
    Some(channel)
}

/// What the way in which it is read gives away.
fn by_use(tokens: &[Token], uniform: &str, tabs: &[Tab]) -> Option<Channel> {
    let declared = |ty: &str, name: &Token| tokens.windows(2).any(|pair| pair[0].is(ty) && pair[1].is(&name.text));
    let mut lookups = tokens.windows(4).enumerate().filter_map(|(at, call)| {
        let is_lookup = call[0].text.starts_with("tex") && call[2].is(uniform) && call[3].is(",");
        let mut depth = 0;
        let is_inside = |token: &&Token| {
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            depth >= 0 && !(depth == 0 && token.is(","))
        };
        is_lookup.then(|| tokens[at + 4..].iter().take_while(is_inside).collect::<Vec<_>>())
    });
    let point = lookups.next()?;
    let is_key = |token: &&Token| Name::new(&token.text).has_any(&["key", "keycode", "ascii"]);
    let is_code = |token: &Token| token.text.parse().is_ok_and(|code: u8| matches!(code, 32 | 37..=40 | 48..=90));
    let is_key_code = matches!(point[..], [_, _, code, comma, row, _] if is_code(code) && comma.is(",") && row.is_any(&["0", "1", "2"]));
    let is_direction = match point[..] {
        [name] => declared("vec3", name) && !declared("vec2", name),
        [first, ..] => first.is_any(&["vec3", "reflect", "refract"]) && point.last().is_some_and(|last| last.is(")")),
        [] => false,
    };
    let is_in_256ths = point.windows(2).any(|pair| pair[0].is("/") && pair[1].is_any(&["256.", "256.0"]));
    let source = if is_direction {
        if tabs.contains(&Tab::Cube) { Source::Target(Tab::Cube.name()) } else { Source::image(media::SKY) }
    } else if is_key_code || point.iter().any(is_key) {
        Source::Input(InputTexture::Keys)
    } else {
        is_in_256ths.then(|| Source::image(NOISE))?
    };
    // Only a true cube needs the type; a flat texture is read as a panorama, and suits every other use too.
    let kind = if matches!(source, Source::Target(_)) { Sampler::Cube } else { Sampler::Flat };
    Some(Channel::new(uniform, source).of_kind(kind))
}
