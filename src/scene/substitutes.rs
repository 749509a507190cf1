//! What a shader gets where its own host would have supplied a mesh, a texture or a buffer.

use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3};
use naga::{ImageClass, ImageDimension, ScalarKind, TypeInner};
use wgpu::{TextureFormat, TextureUsages, TextureViewDimension};

use super::count::Count;
use super::image::Image;
use super::input_textures;
use super::mesh::{self, Mesh};
use super::plan::{Asset, Place, ResourceKind};
use super::planner::Planner;
use crate::assumption::Assumption;
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::names::Name;
use crate::params::{Scalar, Shape};
use crate::shader::Varying;

/// Names for a pass's `mesh` that no file has.
pub const QUAD: &str = "<quad>";
pub const CUBE: &str = "<cube>";

pub const NORMAL_NAMES: &[&str] = &["normal", "normals", "norm", "nrm", "nor"];
/// How the name of a vertex input may end, for each of [`mesh::ATTRIBUTES`].
const ENDINGS: [&[&str]; mesh::ATTRIBUTES.len()] = [
    &["position", "positions", "pos"],
    NORMAL_NAMES,
    &["tangent", "tangents", "tan"],
    &[
        "uv",
        "uvs",
        "st",
        "tex",
        "texcoord",
        "texcoords",
        "texturecoord",
        "texturecoords",
        "texpos",
        "uvcoord",
        "uvcoords",
    ],
    &["color", "colors", "colour", "colours", "col"],
];

/// Up to this stride a buffer of unknown length gets an element for each pixel, and past it a fixed number.
const MAX_PIXEL_STRIDE: u64 = 16;
const ELEMENTS: f64 = 4096.0;

/// Both reach from -1 to 1, with 0..1 from each face's top left as uv.
pub fn mesh(name: &str) -> Option<Asset<Mesh>> {
    static MESHES: LazyLock<[Arc<Mesh>; 2]> = LazyLock::new(|| {
        let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
        let sides = [(x, y), (-x, y), (z, y), (-z, y), (x, z), (x, -z)];
        [faces(&sides[..1], 0.0), faces(&sides, 1.0)].map(Arc::new)
    });
    [QUAD, CUBE].iter().position(|known| *known == name).map(|index| Asset(MESHES[index].clone()))
}

/// Each is given by its right and its up.
fn faces(sides: &[(Vec3, Vec3)], distance: f32) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.has.fill(true);
    for &(right, up) in sides {
        let (normal, first) = (up.cross(right), mesh.vertices.len() as u32);
        mesh.indices.extend([0, 1, 2, 2, 3, 0].map(|index| first + index));
        for corner in [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(Vec2::from) {
            let position = normal * distance + right * corner.x + up * corner.y;
            let uv = (Vec2::new(0.5, -0.5) * corner + 0.5).extend(0.0);
            let colour = 0.5 + 0.5 * position;
            let attributes = [(position, 1.0), (normal, 0.0), (right, 1.0), (uv, 1.0), (colour, 1.0)];
            mesh.vertices.push(attributes.map(|(xyz, w)| xyz.extend(w).into()));
        }
    }
    mesh
}

impl Planner<'_> {
    /// Binds a vertex stage's inputs to the quad or the cube by their names; the position is else the first other vector.
    pub fn substitute_attributes(&mut self, vertex: &naga::EntryPoint) -> Vec<wgpu::VertexAttribute> {
        use wgpu::VertexFormat::*;
        let shader = self.shader;
        let mut inputs = crate::shader::inputs(&shader.module, vertex);
        inputs.retain(|input| input.location().is_some());
        inputs.sort_by_key(Varying::location);
        let shape_of = |input: &Varying| Shape::of(&shader.module.types[input.ty].inner);
        let named = |input: &Varying| ENDINGS.iter().rposition(|endings| Name::new(input.name).ends_with_any(endings));
        let is_position = |input: &&Varying| {
            named(input) == Some(mesh::POSITION) && !Name::new(input.name).has_any(&["instance", "inst"])
        };
        let position = (inputs.iter().filter(is_position).min_by_key(|input| input.name.len()))
            .or_else(|| {
                inputs
                    .iter()
                    .find(|input| named(input).is_none() && shape_of(input).is_some_and(Shape::is_float_vector))
            })
            .or(inputs.first());
        let bind = |input: &Varying| {
            let shape = shape_of(input)?;
            let attribute = match named(input) {
                _ if input.location() == position?.location() => Some(mesh::POSITION),
                attribute => attribute.filter(|&attribute| attribute != mesh::POSITION),
            };
            let (format, offset) = match (attribute, shape.scalar) {
                (Some(attribute), Scalar::F32 | Scalar::F16) => {
                    let name = mesh::ATTRIBUTES[attribute][0];
                    self.assume(
                        input.name,
                        format!("reads the mesh's `{name}`"),
                        format!("메시의 `{name}` 속성을 읽습니다"),
                    );
                    (Float32x4, attribute as u64 * Float32x4.size())
                }
                (_, scalar) => {
                    self.assume(input.name, "0, since it has nothing to read", "읽을 것이 없어 0입니다");
                    let message = format!("vertex input `{}` has nothing to read, so it is 0", input.name);
                    let problem = shader.error_at_function(&vertex.name, message).into_warning();
                    self.warnings.push(problem.hint("give the pass a `mesh` in scene.ron"));
                    // The four bytes of the normal's w.
                    let zero = (mesh::NORMAL as u64 + 1) * Float32x4.size() - Float32.size();
                    (
                        if scalar.is_float() {
                            Unorm8x4
                        } else if scalar == Scalar::I32 {
                            Sint8x4
                        } else {
                            Uint8x4
                        },
                        zero,
                    )
                }
            };
            Some(wgpu::VertexAttribute { format, offset, shader_location: input.location()? })
        };
        inputs.iter().filter_map(bind).collect()
    }

    /// The input that its name asks for; else the test image in its shape, or the user's image in place of that.
    pub fn substitute_texture(
        &mut self,
        name: &str,
        ty: &TypeInner,
        place: &Place,
    ) -> Result<(ResourceKind, Count), Diagnostic> {
        let &TypeInner::Image { dim, arrayed, class } = ty else { return Err(place.error("this is not a texture")) };
        if let Some(texture) = input_textures::named(name, ty) {
            let written = format!("`Input({texture:?})`");
            self.assume(name, format!("{written}, going by its name"), format!("이름을 보고 정했습니다: {written}"));
            return Ok(input_textures::resource(texture, Some(ty)));
        }
        let view = view_dimension(dim, arrayed);
        let format = match class {
            ImageClass::Depth { .. } => {
                let guess = Assumption::substitute(
                    name,
                    "all 0, since nothing is bound to it",
                    "연결된 것이 없어 모두 0입니다",
                );
                self.assumptions.push(guess);
                let (format, view) = (TextureFormat::Depth32Float, TextureViewDimension::D2);
                let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
                let (clear, makes_mipmaps, is_filtered) = Default::default();
                let kind = ResourceKind::Texture { format, view, usage, clear, levels: 1, makes_mipmaps, is_filtered };
                return Ok((kind, Count::screen()));
            }
            ImageClass::Sampled { kind: ScalarKind::Uint, .. } => TextureFormat::Rgba8Uint,
            ImageClass::Sampled { kind: ScalarKind::Sint, .. } => TextureFormat::Rgba8Sint,
            _ => TextureFormat::Rgba8Unorm,
        };
        let main = &self.shader.source.files[0].path;
        let mut beside = FileKind::Image.extensions().iter().map(|extension| super::test_image_path(main, extension));
        let image = match &self.options.image.clone().or_else(|| beside.find(|path| self.reader.bytes(path).is_ok())) {
            Some(path) if (view, format) == (TextureViewDimension::D2, TextureFormat::Rgba8Unorm) => {
                self.assume(
                    name,
                    "shows the image given in place of the test image",
                    "테스트 이미지 대신 주어진 이미지를 보여 줍니다",
                );
                self.image(path, false, place)?
            }
            _ => {
                let english = "shows a test image, since nothing is bound to it";
                self.assumptions.push(Assumption::substitute(
                    name,
                    english,
                    "연결된 것이 없어 테스트 이미지를 보여 줍니다",
                ));
                Asset(Image::test_pattern(view, format))
            }
        };
        Ok(super::resources::image_resource(image))
    }

    /// The length of a runtime-sized array in a shader that has no `scene.ron`.
    pub fn substitute_length(&mut self, name: &str, stride: u64, missing: Diagnostic) -> Result<Count, Diagnostic> {
        let is_per_pixel = stride <= MAX_PIXEL_STRIDE;
        let length = if is_per_pixel { "an element for each pixel".into() } else { format!("{ELEMENTS} elements") };
        let message = format!("{}, so it has {length}, all 0 at first", missing.message);
        self.warnings.push(Diagnostic { message, ..missing }.into_warning());
        let korean = if is_per_pixel { "픽셀마다 하나".into() } else { format!("{ELEMENTS}개") };
        self.assume(name, format!("has {length}"), format!("원소를 {korean} 둡니다"));
        match is_per_pixel {
            true => self.single(&crate::manifest::Formula::located("screen.x * screen.y")),
            false => Ok(Count::number(ELEMENTS)),
        }
    }
}

pub fn view_dimension(dim: ImageDimension, arrayed: bool) -> TextureViewDimension {
    match (dim, arrayed) {
        (ImageDimension::D1, _) => TextureViewDimension::D1,
        (ImageDimension::D2, false) => TextureViewDimension::D2,
        (ImageDimension::D2, true) => TextureViewDimension::D2Array,
        (ImageDimension::D3, _) => TextureViewDimension::D3,
        (ImageDimension::Cube, false) => TextureViewDimension::Cube,
        (ImageDimension::Cube, true) => TextureViewDimension::CubeArray,
    }
}
