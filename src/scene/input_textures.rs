//! Textures that the app fills: the keys, and sound.

use naga::{ImageClass, ImageDimension, ScalarKind, TypeInner};
use wgpu::TextureViewDimension;

use super::Plan;
use super::count::Count;
use super::plan::ResourceKind;
use crate::manifest::{InputTexture, When};

impl Plan {
    /// Those that passes of one kind read, each with its resource's index.
    pub fn inputs_read(&self, when: When) -> impl Iterator<Item = (usize, InputTexture)> {
        self.resources.iter().enumerate().filter_map(move |(index, resource)| {
            let ResourceKind::Input { texture, .. } = resource.kind else { return None };
            self.passes_run(when).any(|(_, pass)| pass.touches(index)).then_some((index, texture))
        })
    }
}

/// `ty` is how the shader declares it: one row may be a 1D texture.
pub fn resource(texture: InputTexture, ty: Option<&TypeInner>) -> (ResourceKind, Count) {
    let [width, height] = texture.size();
    let is_line = height == 1 && matches!(ty, Some(TypeInner::Image { dim: ImageDimension::D1, .. }));
    let view = if is_line { TextureViewDimension::D1 } else { TextureViewDimension::D2 };
    (ResourceKind::Input { texture, view }, Count::pixels(width, height))
}

/// What an unbound texture's name asks for, if its type can be that.
pub fn named(name: &str, ty: &TypeInner) -> Option<InputTexture> {
    let &TypeInner::Image { dim, arrayed: false, class } = ty else { return None };
    let texture = InputTexture::named(name)?;
    let fits = dim == ImageDimension::D2 || (dim == ImageDimension::D1 && texture.size()[1] == 1);
    (fits && class == ImageClass::Sampled { kind: ScalarKind::Float, multi: false }).then_some(texture)
}
