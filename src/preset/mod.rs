//! Presets: RON in and out.

mod folder;
mod keyframes;

use std::collections::HashSet;
use std::fmt::Write;

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

pub use self::folder::PresetFolder;
use self::keyframes::{CameraKeyframe, FieldKeyframe};
use crate::animation::{Animation, Animator, Blend, CAMERA, Keyframes};
use crate::diagnostic::{Diagnostic, MAX_REPORTED};
use crate::params::{Camera, Inputs, PartialCamera, Scalar, Values};
use crate::ron_file::{self, Entries, Located};
use crate::scene::Scene;
pub use crate::scene::check_samples;
use crate::sources::SourceFile;
use crate::timeline::FrameRequest;

pub const VERSION: u32 = 1;
/// A download from a class holds the teacher's picture under this name, and a scene that has it starts from it.
pub const CLASS_PRESET: &str = "as-shown-in-class";
pub const RENDER_SCALES: std::ops::RangeInclusive<f32> = 0.1..=2.0;

/// What a preset sets. Whatever is absent takes the scene's default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub values: Values,
    pub camera: Option<Camera>,
    pub render_scale: Option<f32>,
    pub samples: Option<u32>,
    #[serde(skip_serializing_if = "Animation::is_empty")]
    pub animation: Animation,
}

impl Settings {
    /// For settings that did not come from a preset's file.
    pub fn check(&self) -> Result<(), String> {
        self.camera.map(Camera::checked).transpose()?;
        self.render_scale.into_iter().try_for_each(check_render_scale)?;
        self.samples.into_iter().try_for_each(check_samples)?;
        self.animation.check()
    }

    pub fn animator(&self, scene: &Scene) -> Animator {
        Animator::new(&self.animation, &self.values, self.camera, &scene.fields, scene.plan.camera)
    }

    /// A repeatable picture at a time: see [`Inputs::still`].
    pub fn still(&self, scene: &Scene, time: f64, size: [u32; 2]) -> FrameRequest {
        let inputs = Inputs::still(&self.values, self.camera.unwrap_or(scene.plan.camera), time, size);
        FrameRequest { animator: self.animator(scene), ..inputs.into() }.animated_at(time)
    }

    /// The blends for other settings that are to take over from these, as they are at `start`.
    pub fn into_blends(self, start: f64, seconds: f64) -> Vec<Blend> {
        let Self { values, camera, animation: Animation { keyframes, mut blends }, .. } = self;
        // What the first blend that has yet to start would start from is on show, and nothing after it ever will be.
        let shown = blends.drain(blends.partition_point(|blend| blend.start < start)..).next();
        let shown = shown.unwrap_or(Blend { start, seconds, values, camera, keyframes });
        blends.push(Blend { start, seconds, ..shown });
        blends
    }

    /// The size at which a picture for an area is drawn.
    pub fn scaled(&self, area: [u32; 2]) -> [u32; 2] {
        area.map(|side| ((side as f32 * self.render_scale.unwrap_or(1.0)).round() as u32).max(1))
    }
}

pub fn check_render_scale(scale: f32) -> Result<(), String> {
    if RENDER_SCALES.contains(&scale) { Ok(()) } else { Err(format!("the render scale must lie in {RENDER_SCALES:?}")) }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename = "Preset", deny_unknown_fields)]
struct Written {
    #[serde(rename = "version")]
    _version: Option<u32>,
    note: Option<String>,
    note_ko: Option<String>,
    in_class: Option<InClass>,
    camera: Option<Located<PartialCamera>>,
    render_scale: Option<Located<f32>>,
    samples: Option<Located<u32>>,
    values: Entries<Located<Box<RawValue>>>,
    #[serde(default)]
    keyframes: Entries<Vec<FieldKeyframe>>,
    #[serde(default)]
    camera_keyframes: Vec<CameraKeyframe>,
    loop_after: Option<Located<f64>>,
}

/// What else made the teacher's picture. It says how a scene opens, so it counts only in the [`CLASS_PRESET`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InClass {
    pub entry: Option<String>,
    pub paused_at: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Preset {
    pub file: SourceFile,
    written: Written,
}

impl Preset {
    pub fn parse(file: SourceFile) -> Result<Self, Diagnostic> {
        /// Read first, so that a newer format is named as such instead of tripping on a new key.
        #[derive(Deserialize)]
        #[serde(rename = "Preset")]
        struct Header {
            version: Option<Located<u32>>,
        }
        if let Some(version) = ron_file::parse::<Header>(&file)?.version.filter(|version| version.value != VERSION) {
            let message = format!("this preset has format version {}, and this Sward reads {VERSION}", version.value);
            return Err(version.error(&file, message));
        }
        let written: Written = ron_file::parse(&file)?;
        if let Some(camera) = &written.camera {
            camera.over(Camera::default()).checked().map_err(|cause| camera.error(&file, cause))?;
        }
        if let Some(scale) = &written.render_scale {
            check_render_scale(scale.value).map_err(|cause| scale.error(&file, cause))?;
        }
        if let Some(samples) = &written.samples {
            check_samples(samples.value).map_err(|cause| samples.error(&file, cause))?;
        }
        let preset = Self { file, written };
        preset.check_keyframes().map(|()| preset)
    }

    /// See [`ron_file::expected`].
    pub fn expected(opening: &str) -> ron_file::Expected {
        ron_file::expected::<Written>(opening)
    }

    /// The text of the [`CLASS_PRESET`].
    pub fn of_class(settings: &Settings, scene: &Scene, in_class: &InClass) -> String {
        let text = format!("(in_class: {}, values: {{}})", ron::to_string(in_class).unwrap_or_default());
        to_ron(settings, scene, Self::parse(SourceFile::new(CLASS_PRESET, text)).ok().as_ref())
    }

    pub fn note(&self) -> Option<&str> {
        self.written.note.as_deref()
    }

    pub fn korean_note(&self) -> Option<&str> {
        self.written.note_ko.as_deref()
    }

    pub fn in_class(&self) -> InClass {
        self.written.in_class.clone().unwrap_or_default()
    }

    /// The settings from every entry that fits the scene, and a problem for each that does not.
    pub fn resolve(&self, scene: &Scene) -> (Settings, Vec<Diagnostic>) {
        let (fields, mut settings) = (&scene.fields, self.picture_settings(scene.plan.camera));
        let (mut problems, mut named) = (Vec::new(), HashSet::new());
        for (key, value) in &self.written.values.0 {
            let at_key = |problem| self.locate(problem, key);
            let assigned = fields.find(key).map_err(at_key).and_then(|node| {
                if !named.insert(&node.path) {
                    return Err(at_key(Diagnostic::error(format!("`{}` is set twice", node.path))));
                }
                let assigned = numbers(value).and_then(|numbers| fields.assign(key, &numbers));
                assigned.map_err(|problem| self.locate(problem, value))
            });
            match assigned {
                Ok(values) => settings.values.extend(values),
                Err(problem) => problems.push(problem),
            }
            if problems.len() == MAX_REPORTED {
                break;
            }
        }
        let keyframes = &mut settings.animation.keyframes;
        self.resolve_tracks(fields, keyframes, &mut problems);
        keyframes.loop_after = self.written.loop_after.as_deref().copied().filter(|_| !keyframes.tracks.is_empty());
        settings.values.retain(|path, _| !keyframes.has(path));
        (settings, problems)
    }

    fn locate<T>(&self, problem: Diagnostic, at: &Located<T>) -> Diagnostic {
        let Diagnostic { file, span, .. } = at.error(&self.file, "");
        Diagnostic { file, span, ..problem }
    }

    /// Like [`Self::resolve`], where nothing less than the whole preset will do.
    pub fn resolve_strictly(&self, scene: &Scene) -> Result<Settings, Diagnostic> {
        let (settings, problems) = self.resolve(scene);
        problems.into_iter().next().map_or(Ok(settings), Err)
    }

    /// For a scene that does not build.
    pub fn settings_without_values(&self) -> Settings {
        self.picture_settings(Camera::default())
    }

    fn picture_settings(&self, scene_camera: Camera) -> Settings {
        let Written { camera, render_scale, samples, .. } = &self.written;
        let camera = camera.as_ref().map(|camera| camera.over(scene_camera));
        let keyframes = Keyframes { tracks: self.camera_track(camera.unwrap_or(scene_camera)), loop_after: None };
        Settings {
            values: Values::new(),
            camera: camera.filter(|_| !keyframes.has(CAMERA)),
            animation: Animation { keyframes, blends: Vec::new() },
            render_scale: render_scale.as_deref().copied(),
            samples: samples.as_deref().copied(),
        }
    }

    /// Whether rewriting the file would lose something of the author's, such as a comment.
    fn is_hand_written(&self, scene: &Scene) -> bool {
        to_ron(&self.resolve(scene).0, scene, Some(self)) != self.file.text.replace("\r\n", "\n")
    }
}

/// The numbers of a value in order, however it is nested.
fn numbers(raw: &RawValue) -> Result<Vec<f64>, Diagnostic> {
    fn flatten(value: ron::Value, numbers: &mut Vec<f64>) -> Option<()> {
        match value {
            ron::Value::Number(number) => numbers.push(number.into_f64()),
            ron::Value::Bool(on) => numbers.push(on.into()),
            ron::Value::Seq(items) => items.into_iter().try_for_each(|item| flatten(item, numbers))?,
            _ => return None,
        }
        Some(())
    }
    let mut numbers = Vec::new();
    let flattened = raw.into_rust().ok().and_then(|value| flatten(value, &mut numbers));
    flattened.map(|()| numbers).ok_or_else(|| Diagnostic::error("expected a number, true, false or a tuple of numbers"))
}

fn quoted(text: &str) -> String {
    ron::to_string(text).unwrap_or_default()
}

fn tuple(scalar: Scalar, numbers: &[f64]) -> String {
    match &numbers.iter().map(|&number| scalar.format(number)).collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        all => format!("({})", all.join(", ")),
    }
}

/// The field of view is left out where it would be read as it is, so that the first release can read the file too.
fn camera_text(Camera { yaw, pitch, distance, target, fov }: Camera, inherited: Camera) -> String {
    let fov = if fov == inherited.fov { String::new() } else { format!(", fov: {fov:?}") };
    let target = tuple(Scalar::F32, &target.map(f64::from));
    format!("(yaw: {yaw:?}, pitch: {pitch:?}, distance: {distance:?}, target: {target}{fov})")
}

fn is_tail(key: &str, path: &str) -> bool {
    path.strip_suffix(key).is_some_and(|head| head.ends_with('.'))
}

/// A preset's text: one value a line, in the shader's order. What holds a track still is not part of a preset.
///
/// Of the `previous` file it keeps the notes, how the scene opens, the spelling of keys, and the entries that fit no field just now.
pub fn to_ron(settings: &Settings, scene: &Scene, previous: Option<&Preset>) -> String {
    let fields = &scene.fields;
    let (keyframes, mut values) = (&settings.animation.keyframes, settings.values.clone());
    values.retain(|path, _| !keyframes.has(path));
    let mut text = format!("(\n    version: {VERSION},\n");
    let mut line = |depth: usize, key: &str, value: &str| _ = writeln!(text, "{}{key}: {value},", "    ".repeat(depth));
    if let Some(note) = previous.and_then(Preset::note) {
        line(1, "note", &quoted(note));
    }
    if let Some(note) = previous.and_then(Preset::korean_note) {
        line(1, "note_ko", &quoted(note));
    }
    if let Some(in_class) = previous.map(Preset::in_class).filter(|in_class| *in_class != InClass::default()) {
        line(1, "in_class", &ron::to_string(&in_class).unwrap_or_default());
    }
    if let Some(camera) = settings.camera.filter(|_| !keyframes.has(CAMERA)) {
        line(1, "camera", &camera_text(camera, scene.plan.camera));
    }
    if let Some(scale) = settings.render_scale {
        line(1, "render_scale", &format!("{scale:?}"));
    }
    if let Some(samples) = settings.samples {
        line(1, "samples", &samples.to_string());
    }

    let (mut spellings, mut strays) = (std::collections::HashMap::new(), indexmap::IndexMap::new());
    for (key, value) in previous.iter().flat_map(|preset| &preset.written.values.0) {
        if fields.knows(key) && numbers(value).and_then(|numbers| fields.assign(key, &numbers)).is_ok() {
            spellings.extend(fields.find(key).map(|node| (node.path.as_str(), key.as_str())));
        } else {
            strays.insert(key.as_str(), value.get_ron().to_owned());
        }
    }
    // A value set since then replaces an entry that did not fit the same field.
    strays.retain(|key, _| !(fields.knows(key) && fields.find(key).is_ok_and(|node| values.contains_key(&node.path))));
    for (path, numbers) in values.iter().filter(|(path, _)| fields.get(path).is_none()) {
        strays.retain(|key, _| !is_tail(key, path));
        strays.insert(path, tuple(Scalar::F32, numbers));
    }

    text.push_str("    values: {\n");
    let set = fields.all.iter().filter(|field| values.contains_key(&field.path)).map(|field| {
        let key = spellings.get(field.path.as_str()).copied().unwrap_or(&field.path);
        (key, tuple(field.shape.scalar, &field.value(&values)))
    });
    for (key, value) in set.chain(strays) {
        _ = writeln!(text, "        {}: {value},", quoted(key));
    }
    text + "    },\n" + &keyframes::to_ron(keyframes, scene, previous) + ")\n"
}
