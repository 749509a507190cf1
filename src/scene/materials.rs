//! Binds a glTF mesh's materials by name: a variable gets a resource for each material.

use std::sync::Arc;

use naga::{AddressSpace, GlobalVariable, Handle, ImageClass, ImageDimension, ScalarKind, TypeInner};

use super::count::Count;
use super::image::Image;
use super::mesh::materials::{Material, Materials, Picture, SLOTS, Slot};
use super::plan::{Asset, Place, Resource, ResourceKind};
use super::planner::Planner;
use super::resources::image_resource;
use super::sizes::MAX_BYTES;
use crate::diagnostic::Diagnostic;
use crate::names::plain_name;
use crate::params::Shape;

const MAX_MATERIALS: usize = 512;

/// What a variable takes from a material.
#[derive(Clone, Copy)]
enum Share {
    Factors,
    Texture(&'static Slot),
    /// That of this texture, or else of the first that the material has.
    Sampler(Option<&'static Slot>),
}

/// A name without case and underscores, in glTF's spelling.
fn plain(name: &str) -> String {
    plain_name(name).replace("colour", "color")
}

impl Planner<'_> {
    /// The resource for each of the mesh's materials; none if the variable has nothing to do with them.
    pub fn by_material(
        &mut self,
        handle: Handle<GlobalVariable>,
        entry_points: &[usize],
    ) -> Result<Vec<usize>, Diagnostic> {
        let Some(Resource { name, kind: ResourceKind::Mesh(Asset(mesh)), place, .. }) =
            self.current.mesh.map(|mesh| &self.resources[mesh])
        else {
            return Ok(Vec::new());
        };
        let (Some(materials), Some(share)) = (mesh.materials.clone(), self.share(handle, entry_points)) else {
            return Ok(Vec::new());
        };
        let (file, place) = (name.clone(), place.clone());
        if materials.used.len() > MAX_MATERIALS {
            return Err(place.error(format!("a mesh is limited to {MAX_MATERIALS} materials")));
        }
        let variable = &self.shader.module.global_variables[handle];
        let resource = |&index: &Option<usize>| -> Result<usize, Diagnostic> {
            let refuse = |cause: String| place.error(format!("cannot load `{file}`: {cause}"));
            let material = materials.get(index).map_err(refuse)?;
            let (kind, size) = match share {
                Share::Factors => (self.factors(handle, material)?, Count::number(1.0)),
                Share::Sampler(slot) => {
                    let slot = slot.or(SLOTS.iter().find(|slot| material.has(slot))).unwrap_or(&SLOTS[0]);
                    (ResourceKind::Sampler(material.sampling(slot)), Count::number(1.0))
                }
                Share::Texture(slot) => {
                    self.own_up_to_uv(&file, material, slot);
                    image_resource(match material.picture(slot).map_err(refuse)? {
                        Picture::Neutral => Asset(Image::of_one_texel(slot.neutral)),
                        Picture::File(path) => self.image(&path, slot.is_srgb, &place)?,
                        Picture::Embedded(image) => Asset(image),
                    })
                }
            };
            if let Some(known) = self.resources.iter().position(|resource| resource.kind == kind) {
                return Ok(known);
            }
            let number = index.map_or("default".into(), |index| index.to_string());
            let name = format!("{} ({file}, {number})", variable.name.as_deref().unwrap_or_default());
            let added = self.add_resource(&name, kind, size, place.clone());
            // A small file can name a large picture many times.
            match self.resources.iter().map(|resource| resource.kind.bytes([1; 3])).sum::<u64>() {
                ..=MAX_BYTES => Ok(added),
                _ => Err(refuse(format!("its textures take more than {} MiB", MAX_BYTES >> 20))),
            }
        };
        materials.used.iter().map(resource).collect()
    }

    /// In a pass without a material's texture, `normal_sampler` is a name like any other.
    fn share(&self, handle: Handle<GlobalVariable>, entry_points: &[usize]) -> Option<Share> {
        let is_used = |other: Handle<GlobalVariable>| {
            entry_points.iter().any(|&entry| !self.shader.info.get_entry_point(entry)[other].is_empty())
        };
        let mut used =
            self.shader.module.global_variables.iter().map(|(other, _)| other).filter(|&other| is_used(other));
        let mut has_texture = || used.any(|other| matches!(self.named_share(other), Some(Share::Texture(_))));
        self.named_share(handle).filter(|share| !matches!(share, Share::Sampler(_)) || has_texture())
    }

    fn named_share(&self, handle: Handle<GlobalVariable>) -> Option<Share> {
        let variable = &self.shader.module.global_variables[handle];
        let name = variable.name.as_deref()?;
        if self.current.bind.iter().any(|(bound, _)| *bound == handle) {
            return None;
        }
        if self.manifest.declares(name) {
            return self.manifest.is_material(name).then_some(Share::Factors);
        }
        let plain_name = plain(name);
        let slot = |suffix| SLOTS.iter().find(|slot| plain_name.strip_suffix(suffix) == Some(&plain(slot.name)));
        match self.shader.module.types[variable.ty].inner {
            TypeInner::Image {
                dim: ImageDimension::D2,
                arrayed: false,
                class: ImageClass::Sampled { kind: ScalarKind::Float, multi: false },
            } if self.types_of(name).count() == 1 => slot("texture").map(Share::Texture),
            TypeInner::Sampler { comparison: false } if plain_name == "materialsampler" => Some(Share::Sampler(None)),
            TypeInner::Sampler { comparison: false } => slot("sampler").map(|slot| Share::Sampler(Some(slot))),
            _ => None,
        }
    }

    fn own_up_to_uv(&mut self, file: &str, material: Material, slot: &Slot) {
        if material.needs_other_uv(slot) {
            let name = slot.name;
            self.assume(
                file,
                format!("`{name}_texture` is meant for a second set of uv, which is left out"),
                format!("`{name}_texture`는 두 번째 uv를 쓰도록 되어 있지만, 그 uv는 읽지 않습니다"),
            );
        }
        let mut members = self.shader.module.types.iter().flat_map(|(_, ty)| match &ty.inner {
            TypeInner::Struct { members, .. } => &members[..],
            _ => &[],
        });
        if material.moves_uv()
            && !members.any(|member| member.name.as_deref().map(plain) == Some(plain("uv_transform")))
        {
            self.assume(
                file,
                "its textures are misplaced until the shader applies the material's `uv_transform`",
                "셰이더가 재질의 `uv_transform`을 적용하지 않으면 텍스처의 위치가 어긋납니다",
            );
        }
    }

    /// What a pass without a glTF mesh gets for a `Material`: glTF's default one.
    pub fn default_material(&self, name: &str, place: &Place) -> Result<ResourceKind, Diagnostic> {
        let uniforms = self.shader.module.global_variables.iter().filter(|(_, own)| own.space == AddressSpace::Uniform);
        let names = uniforms.filter_map(|(handle, uniform)| Some((handle, uniform.name.as_deref()?)));
        let names: Vec<_> = names.collect();
        let (handle, _) = names.iter().find(|(_, own)| *own == name).ok_or_else(|| {
            let problem = place.error(format!("the shader has no uniform `{name}`"));
            problem.suggest(name, names.iter().map(|(_, name)| name))
        })?;
        self.factors(*handle, Materials::default().get(None).map_err(|cause| place.error(cause))?)
    }

    /// A material's numbers, as the struct of this uniform lays them out.
    fn factors(&self, handle: Handle<GlobalVariable>, material: Material) -> Result<ResourceKind, Diagnostic> {
        let module = &self.shader.module;
        let fail = |message: String| self.shader.error(module.global_variables.get_span(handle), message);
        let TypeInner::Struct { members, span } = &module.types[module.global_variables[handle].ty].inner else {
            return Err(fail("a `Material` fills a struct".into()));
        };
        let (factors, mut bytes) = (material.factors(), vec![0; span.next_multiple_of(16) as usize]);
        for member in members {
            let name = member.name.as_deref().unwrap_or_default();
            let is_named = |own: &str| [own, own.trim_end_matches("_factor")].map(plain).contains(&plain(name));
            let (_, numbers) = factors.iter().find(|(own, _)| is_named(own)).ok_or_else(|| {
                fail(format!("a material has no `{name}`")).suggest(name, factors.iter().map(|(own, _)| own))
            })?;
            let fitting = |shape: &Shape| match numbers.len() {
                4 => shape.columns == 1 && shape.rows >= 3,
                count => shape.count() == count,
            };
            let shape = Shape::of(&module.types[member.ty].inner).filter(|shape| shape.scalar.is_float());
            let shape = shape.filter(fitting).ok_or_else(|| {
                let wanted = match numbers.len() {
                    1 => "f32",
                    4 => "vec3f or vec4f",
                    _ => "mat3x3f",
                };
                fail(format!("a material's `{name}` is {wanted}"))
            })?;
            shape.write(numbers, &mut bytes[member.offset as usize..]);
        }
        Ok(ResourceKind::Constants(Arc::from(bytes)))
    }
}
