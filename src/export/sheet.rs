//! A contact sheet: pictures in a grid, each with its name under it.

use image::{DynamicImage, GenericImage, Rgb, RgbImage};

use super::label::Labeller;
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::preset::{Preset, Settings};
use crate::scene::Scene;
use crate::sources::Reader;

const MAX_PRESETS: usize = 400;
const PAPER: Rgb<u8> = Rgb([24, 26, 28]);

/// Each of a scene's presets, by name. One that does not fit the shader is an error.
pub fn presets_of(place: &SceneRef, scene: &Scene) -> Result<Vec<(String, Settings)>, Diagnostic> {
    let reader = &mut Reader::default();
    let listed = place.presets.list(reader);
    if !(1..=MAX_PRESETS).contains(&listed.len()) {
        let message = format!("a contact sheet takes 1 to {MAX_PRESETS} presets, and there are {}", listed.len());
        return Err(Diagnostic::error(message).in_file(&place.presets.0));
    }
    let mut open = |path| Preset::parse(reader.text(path)?)?.resolve_strictly(scene);
    listed.iter().map(|(name, path)| Ok((name.clone(), open(path)?))).collect()
}

pub struct Sheet {
    pub picture: DynamicImage,
    grid: Grid,
    labeller: Labeller,
    added: u32,
}

#[derive(Clone, Copy)]
struct Grid {
    cell: [u32; 2],
    columns: u32,
    rows: u32,
    gap: u32,
    label_height: u32,
}

impl Grid {
    fn new(count: usize, cell: [u32; 2]) -> Self {
        let columns = ((count as f64).sqrt().ceil() as u32).max(1);
        let label_height = (cell[0] / 14).max(22);
        Self { cell, columns, rows: (count as u32).div_ceil(columns), gap: label_height / 3, label_height }
    }

    /// The top left of a cell.
    fn corner(self, column: u32, row: u32) -> [u32; 2] {
        let along = |index: u32, side: u32, extra: u32| {
            index.saturating_mul(side.saturating_add(extra + self.gap)).saturating_add(self.gap)
        };
        [along(column, self.cell[0], 0), along(row, self.cell[1], self.label_height)]
    }
}

impl Sheet {
    pub fn size(count: usize, cell: [u32; 2]) -> [u32; 2] {
        let grid = Grid::new(count, cell);
        grid.corner(grid.columns, grid.rows)
    }

    pub fn new(count: usize, cell: [u32; 2], as_floats: bool) -> Self {
        let [width, height] = Self::size(count, cell);
        let paper = DynamicImage::from(RgbImage::from_pixel(width, height, PAPER));
        let picture = if as_floats { paper.into_rgb32f().into() } else { paper };
        Self { picture, grid: Grid::new(count, cell), labeller: Labeller::new(), added: 0 }
    }

    pub fn add(&mut self, name: &str, picture: &DynamicImage) -> Result<(), Diagnostic> {
        let Grid { cell: [width, height], columns, label_height, .. } = self.grid;
        let [x, y] = self.grid.corner(self.added % columns, self.added / columns);
        self.added += 1;
        let mut label = RgbImage::from_pixel(width, label_height, PAPER);
        self.labeller.write(name, &mut label);
        let mut paste = |part: &DynamicImage, y| match &mut self.picture {
            DynamicImage::ImageRgb32F(floats) => floats.copy_from(&part.to_rgb32f(), x, y),
            sheet => sheet.copy_from(part, x, y),
        };
        paste(picture, y).and(paste(&label.into(), y + height)).map_err(|error| Diagnostic::error(error.to_string()))
    }
}
