//! Options that several commands share.

use std::path::PathBuf;
use std::sync::Arc;

use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::gpu::{BuildOptions, GpuOptions};
use crate::host::{Folder, host};
use crate::params::{Camera, PartialCamera};
use crate::playground::{Command, MAX_TIME, SoundSource, Tweaks};
use crate::preset::{CLASS_PRESET, Preset, Settings, check_samples};
use crate::scene::{LoadOptions, OwnSound, Scene};
use crate::shader::hints::parse_number;
use crate::sound::{Sound, SoundFile};
use crate::sources::{self, Reader};
use crate::state::Store;
use crate::timeline::FrameRequest;

#[derive(clap::Args, Clone, Debug)]
pub struct SceneArgs {
    /// A scene of the course, or the path of a shader, a scene's folder or a course
    #[arg(value_name = "SCENE")]
    pub scene: Option<PathBuf>,
    /// Start from this preset
    #[arg(long, value_name = "NAME|FILE")]
    pub preset: Option<String>,
    /// Set a field, after the preset; may be repeated
    #[arg(long, value_name = "PATH=V[,V…]", value_parser = assignment)]
    pub set: Vec<(String, Vec<f64>)>,
    /// Place the camera; angles are in radians
    #[arg(long, value_name = "YAW,PITCH,DISTANCE,X,Y,Z[,FOV]", value_parser = camera, allow_hyphen_values = true)]
    pub camera: Option<PartialCamera>,
    /// The time on the clock [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_hyphen_values = true)]
    time: Option<f64>,
    /// Samples a pixel: 1, or 4 for smooth edges
    #[arg(long, value_name = "1|4", value_parser = samples)]
    pub samples: Option<u32>,
    /// Which entry point draws a shader that has several and no scene.ron
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
    /// A sound file for the shader to hear: WAV, MP3, FLAC, Ogg Vorbis or AAC
    #[arg(long, value_name = "FILE")]
    pub audio: Option<PathBuf>,
    /// Start the fields of a shader that has no defaults at values guessed from their names, instead of at 0
    #[arg(long)]
    pub guess: bool,
}

#[derive(clap::Args, Clone, Debug)]
pub struct GpuArgs {
    /// Use the adapter whose name contains this
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Use this graphics API
    #[arg(long, value_parser = ["vulkan", "metal", "dx12", "gl"], ignore_case = true)]
    backend: Option<String>,
    /// Keep to what a browser with only WebGL2 can run, as a student's does over plain http
    #[arg(long)]
    webgl2: bool,
}

/// A scene with the defaults, plus only what the command line names.
pub struct Loaded {
    pub place: SceneRef,
    pub scene: Arc<Scene>,
    pub settings: Settings,
    pub time: f64,
    pub sound: Sound,
    /// Whether that is for the ear too, as a beat in place of missing sound is not.
    pub is_audible: bool,
}

impl Loaded {
    pub fn still(&self, size: [u32; 2]) -> FrameRequest {
        self.still_at(self.time, size)
    }

    pub fn still_at(&self, time: f64, size: [u32; 2]) -> FrameRequest {
        FrameRequest { sound: self.sound.clone(), ..self.settings.still(&self.scene, time, size) }
    }

    pub fn build_options(&self) -> BuildOptions {
        let overrides = self.scene.fields.overrides(&self.still([1, 1]).values);
        BuildOptions { samples: self.settings.samples, overrides, ..BuildOptions::default() }
    }
}

impl SceneArgs {
    /// The named scene, or the course's first.
    pub fn place(&self) -> Result<SceneRef, Diagnostic> {
        self.scene.as_deref().map_or_else(SceneRef::first, SceneRef::find)
    }

    /// Whether it asks for anything but a scene.
    pub fn has_settings(&self) -> bool {
        let Self { scene: _, preset, set, camera, time, samples, entry, audio: _, guess } = self;
        let given = [preset.is_some(), camera.is_some(), time.is_some(), samples.is_some(), entry.is_some()];
        given.contains(&true) || !set.is_empty() || *guess
    }

    pub fn load(&self) -> Result<Loaded, Diagnostic> {
        let loaded = self.load_silent()?;
        let Some(path) = &self.audio else {
            let missing = loaded.scene.missing_sound(&loaded.settings.values);
            missing.into_iter().for_each(|problem| log::warn!("{problem}"));
            let is_audible = matches!(loaded.scene.sound, OwnSound::File(_));
            return Ok(Loaded { sound: loaded.scene.sound.wait()?, is_audible, ..loaded });
        };
        Ok(Loaded { sound: SoundFile::read(path)?.wait()?, is_audible: true, ..loaded })
    }

    fn load_silent(&self) -> Result<Loaded, Diagnostic> {
        let place = self.place()?;
        let in_class = class_preset(&place).map(|preset| preset.in_class()).unwrap_or_default();
        let options = LoadOptions { entry: self.entry.clone().or(in_class.entry), ..LoadOptions::default() };
        let scene = Scene::load(&mut Reader::default(), &place.shader, &options, None)?;
        if let Some(entry) = self.entry.as_ref().filter(|entry| !scene.entry_choices.contains(entry)) {
            return Err(Diagnostic::error(format!("there is no entry point `{entry}` to choose"))
                .suggest(entry, &scene.entry_choices));
        }
        scene.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        for guess in scene.assumptions.iter().filter(|guess| guess.is_substitute) {
            log::warn!("warning: `{}`: {}", guess.subject, guess.english);
        }
        let time = self.time.or(in_class.paused_at.filter(|time| (0.0..=MAX_TIME).contains(time))).unwrap_or(0.0);
        if self.samples == Some(4) && !scene.can_be_smoothed() {
            log::warn!(
                "`--samples 4` changes nothing: no pass draws triangles to the screen or to a `Texture(samples: 4)`"
            );
        }
        Ok(Loaded {
            settings: self.settings(&place, &scene)?,
            scene: Arc::new(scene),
            place,
            time,
            sound: Sound::default(),
            is_audible: false,
        })
    }

    /// What a playground must be told after it opens. A scene that does not build is left for it to report.
    pub fn start_commands(&self) -> Result<Vec<Command>, Diagnostic> {
        let mut commands = Vec::from_iter(self.time.map(Command::Seek));
        commands.extend(self.entry.clone().map(Command::UseEntry));
        commands.extend(self.sound_command()?);
        let (place, mut store) = (self.place()?, Store::new(host().folder(Folder::State).as_deref()));
        let mut stored: Tweaks = store.load(&place);
        if stored == Tweaks::default() {
            stored.preset = class_preset(&place).map(|_| CLASS_PRESET.into());
        }
        let tweaks = self.over_tweaks(stored.clone())?;
        // Storing a preset now would erase the tweaks that it hides.
        if self.preset.is_none() || stored == Tweaks::of_preset(stored.preset.clone()) {
            store.save(&place, &tweaks);
        }
        commands.extend((tweaks != stored).then(|| Command::StartWith(Box::new(tweaks))));
        Ok(commands)
    }

    /// The file is decoded beside the window, so only a wrong name stops the command.
    pub fn sound_command(&self) -> Result<Option<Command>, Diagnostic> {
        match self.audio.as_deref().map(sources::locate) {
            Some(path) if !sources::is_file(&path) => Err(Diagnostic::error("there is no such file").in_file(&path)),
            path => Ok(path.map(|path| Command::UseSound(SoundSource::File(path)))),
        }
    }

    /// A preset shows in place of the tweaks, guesses go under them, and all else on top.
    fn over_tweaks(&self, mut tweaks: Tweaks) -> Result<Tweaks, Diagnostic> {
        if self.preset.is_some() || !self.set.is_empty() || self.guess {
            let (Loaded { place, scene, settings, .. }, reader) = (self.load_silent()?, &mut Reader::default());
            if let Some(name) = &self.preset {
                let is_listed = place.presets.list(reader).iter().any(|(known, _)| known == name);
                tweaks = if is_listed { Tweaks::of_preset(Some(name.clone())) } else { settings.into() };
            }
            let preset = tweaks.preset.as_ref().and_then(|name| place.presets.open(reader, name).ok());
            let shown = tweaks.over(&preset.map(|preset| preset.resolve(&scene).0).unwrap_or_default()).values;
            let wanted = self.over(Settings { values: shown.clone(), ..Settings::default() }, &scene)?.values;
            let changed = wanted.into_iter().filter(|(path, numbers)| shown.get(path) != Some(numbers));
            tweaks.values.extend(changed.map(|(path, numbers)| (path, Some(numbers))));
        }
        // The window opens on a scene that does not build, too.
        let camera = self
            .camera
            .map(|camera| self.load().map_or(camera.over(Camera::default()), |own| own.still([1, 1]).camera));
        Ok(Tweaks { camera: camera.or(tweaks.camera), samples: self.samples.or(tweaks.samples), ..tweaks })
    }

    fn settings(&self, place: &SceneRef, scene: &Scene) -> Result<Settings, Diagnostic> {
        let preset = match &self.preset {
            Some(name) => place.presets.open(&mut Reader::default(), name)?.resolve_strictly(scene)?,
            // Nobody asked for it, so a field that the student has renamed since must not stop the command.
            None => {
                let (settings, problems) = class_preset(place).map(|preset| preset.resolve(scene)).unwrap_or_default();
                problems.into_iter().for_each(|problem| log::warn!("{}", problem.into_warning()));
                settings
            }
        };
        self.over(preset, scene)
    }

    /// A preset's settings, and then the command line's.
    pub fn over(&self, mut settings: Settings, scene: &Scene) -> Result<Settings, Diagnostic> {
        if self.guess {
            settings.values = scene.guesses().into_iter().chain(settings.values).collect();
        }
        for (path, numbers) in &self.set {
            settings.values.extend(scene.fields.assign(path, numbers)?);
        }
        let camera = self.camera.map(|camera| camera.over(settings.camera.unwrap_or(scene.plan.camera)));
        Ok(Settings { camera: camera.or(settings.camera), samples: self.samples.or(settings.samples), ..settings })
    }
}

impl GpuArgs {
    pub fn options(&self) -> GpuOptions {
        GpuOptions {
            adapter: self.adapter.clone(),
            backends: self.backend.as_deref().map(wgpu::Backends::from_comma_list),
            webgl2: self.webgl2,
        }
    }
}

fn class_preset(place: &SceneRef) -> Option<Preset> {
    Reader::default().text(&place.presets.path_of(CLASS_PRESET).ok()?).and_then(Preset::parse).ok()
}

fn assignment(text: &str) -> Result<(String, Vec<f64>), String> {
    let (path, numbers) = text.split_once('=').ok_or("expected PATH=VALUE")?;
    Ok((path.trim().to_owned(), numbers.split(',').map(parse_number).collect::<Result<_, _>>()?))
}

fn camera(text: &str) -> Result<PartialCamera, String> {
    let numbers = text.split(',').map(|number| parse_number(number).map(|n| n as f32));
    PartialCamera::from_numbers(&numbers.collect::<Result<Vec<_>, _>>()?)
}

pub fn seconds(text: &str) -> Result<f64, String> {
    Some(parse_number(text)?)
        .filter(|time| (0.0..=MAX_TIME).contains(time))
        .ok_or(format!("expected 0 to {MAX_TIME} seconds"))
}

fn samples(text: &str) -> Result<u32, String> {
    let samples = text.parse().unwrap_or(0);
    check_samples(samples).map(|()| samples)
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("expected WIDTHxHEIGHT, such as 1280x720".into())
}
