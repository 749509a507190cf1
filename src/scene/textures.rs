//! A `Texture` or an `Image`: its format, its shape and its levels.

use naga::{ImageClass, TypeInner};
use wgpu::{TextureFormat, TextureSampleType, TextureUsages, TextureViewDimension};

use super::bindings::{format_name, scalar_kind};
use super::count::Count;
use super::image::Image;
use super::plan::{Asset, Place, ResourceKind};
use super::planner::Planner;
use super::selection::whole_name;
use super::substitutes::view_dimension;
use crate::diagnostic::Diagnostic;
use crate::manifest::{ImageEntry, Name, PassEntry, TextureEntry};
use crate::sources;

#[rustfmt::skip]
const FORMATS: &[TextureFormat] = {
    use TextureFormat::*;
    &[
        R8Unorm, R8Snorm, R8Uint, R8Sint, Rg8Unorm, Rg8Snorm, Rg8Uint, Rg8Sint,
        Rgba8Unorm, Rgba8UnormSrgb, Rgba8Snorm, Rgba8Uint, Rgba8Sint, Bgra8Unorm,
        R16Float, R16Uint, R16Sint, Rg16Float, Rg16Uint, Rg16Sint, Rgba16Float, Rgba16Uint, Rgba16Sint,
        R32Float, R32Uint, R32Sint, Rg32Float, Rg32Uint, Rg32Sint, Rgba32Float, Rgba32Uint, Rgba32Sint,
        Rgb10a2Unorm, Depth16Unorm, Depth32Float,
    ]
};

/// As many as the largest texture has.
const ALL_LEVELS: u32 = 16;
const USUAL_CUBE_SIDE: f64 = 512.0;
/// Core WebGPU's limit on layers.
const MAX_FILES: usize = 256;

pub fn format_named(written: &str) -> Option<TextureFormat> {
    let name = written.to_lowercase().replace('-', "");
    FORMATS.iter().copied().find(|format| format_name(*format) == name)
}

pub fn texture_format_names() -> impl Iterator<Item = String> {
    FORMATS.iter().copied().map(format_name)
}

impl Planner<'_> {
    pub fn texture(
        &self,
        name: &str,
        entry: &TextureEntry,
        place: &Place,
    ) -> Result<(ResourceKind, Count), Diagnostic> {
        let passes = self.manifest.all_passes();
        let rasters = passes.iter().filter_map(|pass| match pass {
            PassEntry::Screen(raster) | PassEntry::Draw(raster) => Some(raster),
            _ => None,
        });
        let is_it = |target: &Name| whole_name(target) == name;
        let is_depth_target = rasters.clone().flat_map(|raster| &raster.depth_target).any(is_it);
        let is_target = is_depth_target || rasters.flat_map(|raster| &raster.targets).any(is_it);
        let storage = self.types_of(name).find_map(|ty| match ty {
            TypeInner::Image { class: ImageClass::Storage { format, .. }, .. } => {
                Some(wgpu_naga_bridge::map_storage_format_from_naga(*format))
            }
            _ => None,
        });
        let format = match &entry.format {
            Some(written) => self.format(written)?,
            None if is_depth_target => TextureFormat::Depth32Float,
            None => storage.unwrap_or(TextureFormat::Rgba16Float),
        };
        let view = self.view_of(name, entry.cube, entry.layers.is_some());
        let is_flat = view.compatible_texture_dimension() == wgpu::TextureDimension::D2;
        let (levels, makes_mipmaps) = (self.levels(entry)?, entry.mipmaps);
        let holds_floats = scalar_kind(format) == naga::ScalarKind::Float;
        let is_filtered =
            entry.filterable && format.sample_type(None, None) == Some(TextureSampleType::Float { filterable: false });

        let allowed = format.guaranteed_format_features(wgpu::Features::empty()).allowed_usages;
        let is_drawable = allowed.contains(TextureUsages::RENDER_ATTACHMENT);
        let format_name = format_name(format);
        let faults = [
            (is_target && !is_drawable, format!("{format_name} cannot be drawn to")),
            (entry.clear.is_some() && !is_target, "`clear` applies to a texture that a pass draws to".into()),
            (!is_flat && (entry.cube || entry.layers.is_some()), "only a 2D texture has layers or faces".into()),
            (!is_flat && makes_mipmaps, "mipmaps are made only for a 2D texture, an array or a cube".into()),
            (view == TextureViewDimension::D1 && levels > 1, "a 1D texture has only one level".into()),
            (is_cube(view) && !holds_floats, format!("a cube cannot be {format_name}")),
            (is_filtered && storage.is_some(), "a storage texture cannot be made `filterable`".into()),
            (
                makes_mipmaps && (!is_drawable || !holds_floats || format.has_depth_aspect()),
                format!("mipmaps cannot be made for {format_name}"),
            ),
        ];
        if let Some((_, message)) = faults.into_iter().find(|(is_so, _)| *is_so) {
            return Err(place.error(message));
        }
        let mut usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        usage.set(TextureUsages::STORAGE_BINDING, storage.is_some());
        usage.set(TextureUsages::RENDER_ATTACHMENT, is_target || makes_mipmaps);
        let clear = if format.has_depth_aspect() { Some([1.0; 4]) } else { entry.clear };
        let kind = ResourceKind::Texture { format, view, usage, clear, levels, makes_mipmaps, is_filtered };

        let usual = if is_cube(view) { Count::number(USUAL_CUBE_SIDE) } else { Count::screen() };
        let parts = view.compatible_texture_dimension() as usize + 1;
        let size = entry.size.as_ref().map_or(Ok(usual), |size| self.size(size))?.spread(parts);
        // The size of another array stands for that of its layers.
        let is_of_array = kind.is_layered() && entry.size.as_ref().is_some_and(|size| size.0.len() == 1);
        if (size.parts != parts && !is_of_array) || (is_target && !is_flat) {
            let role = if is_target { ", and a target is 2D" } else { "" };
            let message = format!("`{name}` is a {parts}D texture with a size of {} numbers{role}", size.parts);
            return Err(place.error(message));
        }
        let layers = entry.layers.as_ref().map_or(Ok(Count::number(1.0)), |layers| self.single(layers))?;
        let size = if kind.is_layered() { size.with_layers(layers, is_cube(view)) } else { size };
        Ok((kind, size))
    }

    fn format(&self, written: &Name) -> Result<TextureFormat, Diagnostic> {
        format_named(written).ok_or_else(|| {
            let problem = written.error(self.file, format!("`{}` is not a texture format", written.value));
            problem.suggest(written, texture_format_names())
        })
    }

    fn levels(&self, entry: &TextureEntry) -> Result<u32, Diagnostic> {
        let Some(written) = &entry.levels else { return Ok(if entry.mipmaps { ALL_LEVELS } else { 1 }) };
        let levels = self.single(written)?.constant().filter(|&levels| levels >= 1.0);
        let levels = levels.ok_or_else(|| written.error(self.file, "`levels` is a number or a `const`, at least 1"))?;
        Ok(ALL_LEVELS.min(levels.ceil() as u32))
    }

    /// By what `scene.ron` says, and by the variables that are bound to it.
    fn view_of(&self, name: &str, is_said_cube: bool, is_said_array: bool) -> TextureViewDimension {
        use TextureViewDimension::*;
        let declares = |wanted| {
            self.types_of(name).any(
                |ty| matches!(*ty, TypeInner::Image { dim, arrayed, .. } if view_dimension(dim, arrayed) == wanted),
            )
        };
        if let Some(declared) = [D1, D3, CubeArray].into_iter().find(|&view| declares(view)) {
            return declared;
        }
        match (is_said_cube || declares(Cube), is_said_array) {
            (true, true) => CubeArray,
            (true, false) => Cube,
            (false, _) if is_said_array || declares(D2Array) => D2Array,
            (false, _) => D2,
        }
    }

    pub fn declared_image(
        &mut self,
        name: &str,
        entry: &ImageEntry,
        place: &Place,
    ) -> Result<Asset<Image>, Diagnostic> {
        let files = match (&entry.file, &entry.files[..]) {
            (Some(file), []) => std::slice::from_ref(file),
            (None, files) if (1..=MAX_FILES).contains(&files.len()) => files,
            _ => return Err(place.error(format!("an `Image` takes `file`, or up to {MAX_FILES} `files`"))),
        };
        let (mut images, mut bytes) = (Vec::new(), 0);
        for file in files {
            let image = self.image(&sources::relative_to(&self.file.path, file), entry.srgb, &self.place(file))?;
            bytes += image.0.bytes();
            if bytes > super::sizes::MAX_BYTES / 2 {
                return Err(file.error(self.file, format!("`{name}` would take more than 1 GiB")));
            }
            images.push(image);
        }
        let view = match self.view_of(name, entry.cube, false) {
            TextureViewDimension::D2 if entry.file.is_none() => TextureViewDimension::D2Array,
            view => view,
        };
        let first = &images[0].0;
        if first.view == view || view.compatible_texture_dimension() != wgpu::TextureDimension::D2 {
            return Ok(images.remove(0));
        }
        if files.len() == 1 && is_cube(view) && !first.suits_a_cube() {
            let message =
                format!("`{}` is taken as a panorama, though it is {}x{}", files[0].value, first.width, first.height);
            let hint = "a panorama is twice as wide as high; six faces lie in a row, in a column, or in `files`";
            self.warnings.push(files[0].error(self.file, message).hint(hint).into_warning());
        }
        Image::layered(&images, view).map_err(|(index, cause)| files[index].error(self.file, cause))
    }
}

fn is_cube(view: TextureViewDimension) -> bool {
    matches!(view, TextureViewDimension::Cube | TextureViewDimension::CubeArray)
}

impl ResourceKind {
    /// How a variable sees the whole of a texture or an image.
    pub fn view(&self) -> Option<TextureViewDimension> {
        match self {
            Self::Texture { view, .. } | Self::Input { view, .. } => Some(*view),
            Self::Image(image) => Some(image.0.view),
            _ => None,
        }
    }

    pub fn is_cube(&self) -> bool {
        self.view().is_some_and(is_cube)
    }

    pub fn is_layered(&self) -> bool {
        self.is_cube() || self.view() == Some(TextureViewDimension::D2Array)
    }

    /// Each face counts as one.
    pub fn layers(&self, size: [u32; 3]) -> u32 {
        match self {
            _ if !self.is_layered() => 1,
            Self::Image(image) => image.0.layers,
            _ => size[2],
        }
    }

    /// As many as it has when it is large enough.
    pub fn most_levels(&self) -> u32 {
        match self {
            Self::Texture { levels, .. } => *levels,
            Self::Image(image) => image.0.levels,
            _ => 1,
        }
    }

    pub fn levels(&self, [width, height, depth]: [u32; 3]) -> u32 {
        let depth = if self.is_layered() { 1 } else { depth };
        self.most_levels().min(width.max(height).max(depth).max(1).ilog2() + 1)
    }

    /// The format that it is held in on a device.
    pub fn format_on(&self, device: wgpu::Features) -> Option<TextureFormat> {
        let is_halved = matches!(self, Self::Texture { is_filtered: true, .. })
            && !device.contains(wgpu::Features::FLOAT32_FILTERABLE);
        self.format().map(|format| match format.components() {
            _ if !is_halved => format,
            1 => TextureFormat::R16Float,
            2 => TextureFormat::Rg16Float,
            _ => TextureFormat::Rgba16Float,
        })
    }
}
