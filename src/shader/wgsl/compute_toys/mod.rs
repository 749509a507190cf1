//! WGSL for compute.toys: its preprocessor, its prelude, its settings, and the passes that it runs.

mod arithmetic;
mod channels;
mod directives;
mod passes;
mod prelude;
mod preprocess;
mod settings;

use std::path::Path;

use naga::valid::{ModuleInfo, ValidationError};
use naga::{Module, TypeInner};

use self::channels::Channel;
use self::passes::{Toy, named};
use self::prelude::{Names, Prelude};
use self::preprocess::Preprocessor;
use self::settings::{MAX_SLIDERS, Settings, Slider};
use super::Wgsl;
use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::shader::frontend::{Conventions, Frontend, Parsed, Wanted};
use crate::shader::tokens::{Kind, tokens};
use crate::shader::{Composed, check, other_dialects};
use crate::sources::{Reader, SourceFile};

/// For `SCREEN_WIDTH` and `SCREEN_HEIGHT` until a picture has a size.
const USUAL_SCREEN: [u32; 2] = [800, 450];
/// No other host has these.
const OWN_DIRECTIVES: [&str; 4] = ["#storage", "#workgroup_count", "#dispatch_", "#calcdefine"];

#[derive(Debug)]
pub struct ComputeToys;

impl ComputeToys {
    /// By its settings, by one of its directives, or by a `screen` that is painted and never declared.
    pub fn recognises(reader: &mut Reader, path: &Path) -> bool {
        if FileKind::Json.matches(path) {
            return reader.text(path).and_then(Settings::parse).is_ok_and(|settings| settings.is_some());
        }
        let Ok(Composed { text, .. }) = Composed::read_loosely(reader, path) else { return false };
        // Every save comes by here, so the whole text is split into tokens only once it is likely.
        let paints = |(at, _)| {
            let call = tokens(&text[at..]).filter(|token| !token.is_comment()).take(3);
            call.map(|token| token.text).eq(["textureStore", "(", "screen"])
        };
        let has_directive = |name: &&str| {
            text.contains(name)
                && tokens(&text).any(|token| token.kind == Kind::Directive && token.text.starts_with(name))
        };
        let paints_undeclared = || {
            let Names { used, declared, .. } = Names::of(&text);
            used.contains("screen") && !declared.contains("screen")
        };
        OWN_DIRECTIVES.iter().any(has_directive)
            || (text.match_indices("textureStore").any(paints) && paints_undeclared())
    }

    /// What stands for a `.wgsl` file that is not there: the code in its settings.
    pub fn exported_code(reader: &mut Reader, path: &Path) -> Option<String> {
        Settings::beside(reader, path).ok()??.code.filter(|_| reader.optional_text(path) == Ok(None))
    }
}

impl Frontend for ComputeToys {
    fn parse(&self, reader: &mut Reader, path: &Path) -> Result<Parsed, Diagnostic> {
        self.parse_with(reader, path, Wanted::default())
    }

    fn parse_with(&self, reader: &mut Reader, path: &Path, wanted: Wanted) -> Result<Parsed, Diagnostic> {
        let screen = wanted.screen.unwrap_or(USUAL_SCREEN);
        let (main, mut settings) = open(reader, path)?;
        let mut read = Preprocessor::run(reader, main, screen)?;
        let source = read.composed();
        let (names, mut assumptions) = (Names::of(&source.text), Vec::new());
        let sliders = sliders(settings.as_mut(), &names, &source, &mut read.warnings);
        let has_wide_passes = match &settings {
            Some(settings) => settings.has_wide_passes,
            None => !names.used.iter().any(|name| name.starts_with("bilinear") || name.starts_with("trilinear")),
        };
        let prelude =
            Prelude { sliders: &sliders, data: &read.directives.data, has_wide_passes, has_unsigned_mouse: false };
        let (parsed, info, supplied) = compile(&source, &names, prelude).or_else(|problem| {
            let earlier = Prelude { has_unsigned_mouse: true, ..prelude };
            let compiled = names.used.contains("mouse").then(|| compile(&source, &names, earlier).ok()).flatten();
            let (english, korean) =
                ("a `vec2u`, as on the earlier compute.toys", "예전 compute.toys에서처럼 `vec2u`입니다");
            assumptions.push(Assumption::new("mouse.pos", english, korean));
            compiled.ok_or(problem)
        })?;

        let screen = read.uses_screen_size.then_some(screen);
        let module = &parsed.module;
        let toy =
            Toy { module, info: &info, directives: &read.directives, supplied: &supplied, screen, has_wide_passes };
        let (mut manifest, mut warnings) = (toy.manifest(), read.unknown_entry_points(module));
        if settings.is_none() && toy.needs("pass_out") {
            let bits = if has_wide_passes { 32 } else { 16 };
            assumptions.push(Assumption::new(
                "pass_out",
                format!("holds {bits}-bit floats, since no settings say which"),
                format!("설정이 없어 {bits}비트 실수를 담습니다"),
            ));
        }
        for (index, variable) in ["channel0", "channel1"].into_iter().enumerate().filter(|(_, name)| toy.needs(name)) {
            let address = settings.as_ref().and_then(|settings| settings.images.get(index)).map(String::as_str);
            let channel = Channel::find(read.reader, &source, variable, address);
            manifest.resources.0.extend(channel.image.map(|image| (named(variable), image)));
            assumptions.extend(channel.assumption);
            warnings.extend(channel.warning);
        }
        let conventions = Conventions { encodes_output: true, screen, ..Conventions::default() };
        let warnings = [read.warnings, warnings, parsed.warnings].concat();
        // Inference explains what is missing from a shader without entry points.
        let manifest = manifest.passes.as_ref().is_some_and(|passes| !passes.is_empty()).then_some(manifest);
        Ok(Parsed { manifest, conventions, warnings, assumptions, ..parsed })
    }

    fn parse_extended(&self, source: &Composed) -> Result<Module, Diagnostic> {
        Wgsl.parse_extended(source)
    }

    fn type_name(&self, ty: &TypeInner, module: &Module) -> String {
        Wgsl.type_name(ty, module)
    }

    fn cure(&self, error: &ValidationError, message: &str) -> Option<&'static str> {
        Wgsl.cure(error, message)
    }

    fn supplied(&self, reader: &mut Reader, path: &Path) -> String {
        let Ok((main, mut settings)) = open(reader, path) else { return Prelude::BARE.whole() };
        let Ok(read) = Preprocessor::run(reader, main, USUAL_SCREEN) else { return Prelude::BARE.whole() };
        let source = read.composed();
        let sliders = sliders(settings.as_mut(), &Names::of(&source.text), &source, &mut Vec::new());
        let mut text = Prelude { sliders: &sliders, data: &read.directives.data, ..Prelude::BARE }.whole();
        text.extend(read.directives.buffers.iter().map(|buffer| format!("{buffer}\n")));
        text.extend(read.directives.standard_includes.iter().map(|(_, text)| *text));
        // To the editor a macro is a constant. Statements in one would be taken for declarations.
        let value = |value: &String| if value.contains([';', '{', '}']) { String::new() } else { value.clone() };
        text.extend(read.macros.iter().map(|(name, own)| format!("const {name} = {};\n", value(own))));
        text
    }
}

/// The code and the settings, from the path of either.
fn open(reader: &mut Reader, path: &Path) -> Result<(SourceFile, Option<Settings>), Diagnostic> {
    if !FileKind::Json.matches(path) {
        return Ok((reader.text(path)?, Settings::beside(reader, path)?));
    }
    let refuse = |message: String| Diagnostic::error(message).in_file(path);
    let settings = Settings::parse(reader.text(path)?)?;
    if settings.as_ref().is_some_and(|settings| settings.is_slang) {
        return Err(other_dialects::SLANG.refuse(path));
    }
    // Both `x.json` and `x.wgsl.json` go with `x.wgsl`.
    let bare = path.with_extension("");
    let beside = if FileKind::Wgsl.matches(&bare) { bare } else { path.with_extension("wgsl") };
    // Saving the code from the editor makes that file, which holds the later text from then on.
    let main = match (reader.optional_text(&beside)?, settings.as_ref().and_then(|settings| settings.code.as_deref())) {
        (Some(file), _) => file,
        (None, Some(code)) => SourceFile::new(beside, code),
        (None, None) => {
            let name = beside.file_name().unwrap_or_default().display();
            return Err(refuse(format!(
                "these settings for compute.toys hold no code, and `{name}` is not beside them"
            )));
        }
    };
    Ok((main, settings))
}

/// Those of the settings, then any other member of `custom` that the code names.
fn sliders(
    settings: Option<&mut Settings>,
    names: &Names,
    source: &Composed,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<Slider> {
    let mut sliders = settings.map(|settings| std::mem::take(&mut settings.sliders)).unwrap_or_default();
    let mut unknown: Vec<_> = names.custom.iter().take(MAX_SLIDERS).collect();
    unknown.retain(|member| sliders.iter().all(|slider| slider.name != member.text));
    if let Some(first) = unknown.first() {
        let all: Vec<_> = unknown.iter().map(|member| member.text).collect();
        let message = format!("no settings give a value to `{}`, so each starts at 0.5", all.join("`, `"));
        let file = source.files[0].path.with_extension("json");
        let hint =
            format!("put the site's JSON beside the shader, as `{}`", file.file_name().unwrap_or_default().display());
        warnings.push(source.error(Some(first.range()), message).hint(hint).into_warning());
    }
    sliders.extend(unknown.iter().map(|member| Slider { name: member.text.into(), value: 0.5, min: 0.0, max: 1.0 }));
    sliders
}

/// A valid module, and the names that it has from the prelude.
fn compile(
    source: &Composed,
    names: &Names,
    prelude: Prelude,
) -> Result<(Parsed, ModuleInfo, Vec<String>), Diagnostic> {
    let (mut source, (declarations, supplied)) = (source.clone(), prelude.needed_by(names));
    source.push_generated(&declarations);
    let mut parsed = Wgsl::parse_composed(source)?;
    check(&Wgsl, &parsed.source, &mut parsed.module).map(|info| (parsed, info, supplied))
}
