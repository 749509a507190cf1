//! Draws each sight once, as a small JPEG that is named after its contents.

use std::collections::BTreeMap;

use image::DynamicImage;

use super::walk::{Sight, Subject};
use crate::course::media::{Artwork, Image, Media, RASTERS};
use crate::diagnostic::Diagnostic;
use crate::export::encode_jpeg;
use crate::export::shoot::nothing_drawn;
use crate::gpu::{BuildOptions, Crop, Gpu, Look, Object, Pace, Preview, Program, Readback, Survey};
use crate::player::Player;
use crate::scene::OwnSound;
use crate::sound::Sound;
use crate::sources;
use crate::state::stable_hash;
use crate::timeline::FrameRequest;

const SIZE: [u32; 2] = [640, 360];
const QUALITY: u8 = 78;

#[derive(Clone)]
pub struct Figure {
    pub file: String,
    pub size: [u32; 2],
    pub caption: String,
}

pub struct Pictures<'a> {
    gpu: &'a Gpu,
    preview: Preview,
    /// Without captions; none for what could not be drawn.
    drawn: Vec<(Sight, Option<Figure>)>,
    /// The last that was decoded.
    sound: (OwnSound, Sound),
    pub files: BTreeMap<String, Vec<u8>>,
    pub warnings: Vec<Diagnostic>,
}

pub fn is_name(name: &str) -> bool {
    let is_hash =
        |stem: &str| stem.len() == stable_hash(&[]).len() && stem.bytes().all(|byte| byte.is_ascii_hexdigit());
    name.split_once('.').is_some_and(|(stem, extension)| is_hash(stem) && RASTERS.contains(&extension))
}

/// Of a lesson's own image.
pub fn file_name(image: &Image) -> String {
    format!("{}.{}", stable_hash(&image.bytes), sources::extension(&image.path))
}

impl<'a> Pictures<'a> {
    pub fn new(gpu: &'a Gpu) -> Self {
        Self {
            gpu,
            preview: Preview::new(gpu),
            drawn: Vec::new(),
            sound: Default::default(),
            files: BTreeMap::new(),
            warnings: Vec::new(),
        }
    }

    pub fn warn(&mut self, problems: impl IntoIterator<Item = Diagnostic>) {
        for warning in problems.into_iter().map(Diagnostic::into_warning) {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    pub fn copy_images(&mut self, media: &Media) {
        let rasters = media.images.values().flatten().filter(|image| matches!(image.artwork, Artwork::Raster));
        self.files.extend(rasters.map(|image| (file_name(image), image.bytes.to_vec())));
    }

    pub fn of(&mut self, sights: Vec<(Sight, String)>) -> Vec<Figure> {
        sights.into_iter().filter_map(|(sight, caption)| Some(Figure { caption, ..self.figure(sight)? })).collect()
    }

    fn figure(&mut self, sight: Sight) -> Option<Figure> {
        if let Some((_, figure)) = self.drawn.iter().find(|(drawn, _)| *drawn == sight) {
            return figure.clone();
        }
        let figure = self.draw(&sight).and_then(|picture| {
            let bytes = encode_jpeg(&picture, QUALITY).map_err(|error| Diagnostic::error(error.to_string()))?;
            let file = format!("{}.jpg", stable_hash(&bytes));
            self.files.insert(file.clone(), bytes);
            Ok(Figure { file, size: [picture.width(), picture.height()], caption: String::new() })
        });
        let figure = figure.map_err(|problem| self.warn([problem])).ok();
        self.drawn.push((sight, figure.clone()));
        figure
    }

    fn draw(&mut self, Sight { scene, settings, time, subject }: &Sight) -> Result<DynamicImage, Diagnostic> {
        let (gpu, scene) = (self.gpu, &scene.0.for_screen(settings.scaled(SIZE))?);
        let request = settings.still(scene, *time, settings.scaled(SIZE));
        let (samples, overrides) = (settings.samples, scene.fields.overrides(&request.values));
        let mut options = BuildOptions { samples, overrides, ..BuildOptions::default() };
        if let Subject::Variable(name) = subject {
            options = BuildOptions { show: Some(name.clone()), ..options }.in_floats(scene);
        }
        let mut player = Player::new(gpu.clone(), Pace::Exact);
        player.use_only(Program::build(gpu, scene.clone(), options)?);
        if self.sound.0 != scene.sound {
            self.sound = (scene.sound.clone(), scene.sound.wait()?);
        }
        player.draw(FrameRequest { sound: self.sound.1.clone(), ..request })?;

        let source = match subject {
            Subject::Texture(name) => player.instance().resource(name).and_then(Object::texture),
            _ => player.picture(),
        };
        let source = source.ok_or_else(nothing_drawn)?;
        let picture = match subject {
            Subject::Picture => source,
            _ => self.colour(source, matches!(subject, Subject::Texture(_)))?,
        };
        let texels = gpu.catch(|| Readback::texture(gpu, picture.texture())).map_err(Diagnostic::error)?.wait()?;
        let picture = texels.into_image().ok_or_else(nothing_drawn)?;
        Ok(match subject {
            Subject::Texture(_) => picture,
            _ => picture.resize_exact(SIZE[0], SIZE[1], image::imageops::Triangle),
        })
    }

    /// As the inspector first shows such numbers.
    fn colour(&mut self, source: &wgpu::TextureView, is_texture: bool) -> Result<&wgpu::TextureView, Diagnostic> {
        let (texture, mut look) = (source.texture(), Look::default());
        let survey = Survey::read(&self.preview.survey(source, 0, 0).wait()?.bytes);
        look.widen(&survey, texture.format().components(), is_texture);
        let sides = [texture.width(), texture.height()].map(f64::from);
        let scale = (f64::from(SIZE[0]) / sides[0]).min(f64::from(SIZE[1]) / sides[1]);
        Ok(self.preview.draw(source, look, Crop::whole(texture), sides.map(|side| (side * scale).round() as u32)))
    }
}
