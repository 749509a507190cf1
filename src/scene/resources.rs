//! Resources: what `scene.ron` says of them, completed by how the shader declares them.

use naga::{GlobalVariable, Handle, ImageClass, TypeInner};

use super::bindings::{self, SHOWN, resource_name};
use super::count::Count;
use super::image::Image;
use super::plan::{Asset, Pass, Place, Resource, ResourceKind};
use super::planner::Planner;
use super::sampler::Sampling;
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::manifest::{Formula, ResourceEntry};
use crate::ron_file::Located;
use crate::shader::buffer_layout;

impl<'a> Planner<'a> {
    pub fn declare_resources(&mut self) -> Result<(), Diagnostic> {
        for (name, entry) in &self.manifest.resources.0 {
            if self.resources.iter().any(|resource| resource.name == name.value) {
                return Err(name.error(self.file, format!("`{}` is declared twice", name.value)));
            }
            self.declare(name, entry, self.place(name))?;
        }
        Ok(())
    }

    /// The resource that a variable binds to, and whether it means last tick's copy. Declares it if need be.
    pub fn resource_of(&mut self, handle: Handle<GlobalVariable>) -> Result<(usize, bool), Diagnostic> {
        let variable = &self.shader.module.global_variables[handle];
        let (name, previous) = self.split_name(variable);
        // With a `scene.ron`, these suffixes are meant.
        if let Some(own) =
            variable.name.as_deref().filter(|own| self.is_inferred && *own != name && !own.ends_with(SHOWN))
        {
            let [english, korean] = if previous {
                ["the previous state of", "의 직전 상태"]
            } else {
                ["another name for", "의 다른 이름"]
            };
            self.assume(own, format!("{english} `{name}`"), format!("`{name}`{korean}입니다"));
        }
        if let Some(index) = self.resources.iter().position(|resource| resource.name == name) {
            return Ok((index, previous));
        }
        let place = self.place_in_shader(self.shader.module.global_variables.get_span(handle));
        let is_storage = |ty: &TypeInner| matches!(ty, TypeInner::Image { class: ImageClass::Storage { .. }, .. });
        let entry = match self.shader.module.types[variable.ty].inner {
            TypeInner::Sampler { .. } => ResourceEntry::Sampler(Default::default()),
            TypeInner::Image { .. } if self.types_of(name).any(is_storage) => {
                ResourceEntry::Texture(Default::default())
            }
            ref ty @ TypeInner::Image { .. } => {
                let (kind, size) = self.substitute_texture(name, ty, &place)?;
                return Ok((self.add_resource(name, kind, size, place), previous));
            }
            _ => ResourceEntry::Buffer { count: None, clear: false },
        };
        self.declare(name, &entry, place).map(|index| (index, previous))
    }

    /// A declared resource that nothing refers to is nearly always a mistyped name.
    pub fn check_resources_are_used(&self, passes: &[Pass]) -> Result<(), Diagnostic> {
        for (index, (name, _)) in self.manifest.resources.0.iter().enumerate() {
            let has_variable = self.types_of(name).next().is_some() || self.manifest.is_material(name);
            if !has_variable && !passes.iter().flat_map(Pass::uses).any(|used| used == index) {
                return Err(self.unbound(name, &self.place(name)));
            }
        }
        Ok(())
    }

    fn unbound(&self, name: &str, place: &Place) -> Diagnostic {
        let problem = place.error(format!("the shader has no variable for `{name}`"));
        problem.suggest(name, self.resource_variables().filter_map(|variable| variable.name.as_deref()))
    }

    /// A resource that is declared under a variable's whole name wins over reading a suffix into it.
    pub fn split_name(&self, variable: &'a GlobalVariable) -> (&'a str, bool) {
        let name = variable.name.as_deref().unwrap_or_default();
        match (self.manifest.declares(name), self.is_inferred) {
            (true, _) => (name, false),
            (false, true) => bindings::inferred_resource_name(self.shader, name),
            (false, false) => resource_name(name),
        }
    }

    pub fn resource_variables(&self) -> impl Iterator<Item = &'a GlobalVariable> + use<'a> {
        let variables = self.shader.module.global_variables.iter().map(|(_, variable)| variable);
        variables.filter(|variable| variable.binding.is_some() && variable.space != naga::AddressSpace::Uniform)
    }

    /// The types under which the shader declares a resource.
    pub fn types_of(&self, name: &str) -> impl Iterator<Item = &'a TypeInner> {
        let (types, bound) = (&self.shader.module.types, self.variables_bound_to(name));
        let is_bound = move |variable: &GlobalVariable| bound.contains(&variable.name.as_deref().unwrap_or_default());
        self.resource_variables()
            .filter(move |variable| self.split_name(variable).0 == name || is_bound(variable))
            .map(|variable| &types[variable.ty].inner)
    }

    pub fn add_resource(&mut self, name: &str, kind: ResourceKind, size: Count, place: Place) -> usize {
        let name = name.to_owned();
        self.resources.push(Resource { name, kind, size, keeps_previous: false, turn_copies: 0, place });
        self.resources.len() - 1
    }

    fn declare(&mut self, name: &str, entry: &ResourceEntry, place: Place) -> Result<usize, Diagnostic> {
        let (kind, size) = match entry {
            ResourceEntry::Buffer { count, clear } => self.buffer(name, count.as_ref(), *clear, &place)?,
            ResourceEntry::Texture(texture) => {
                self.declare_inputs_of_size(texture.size.as_ref())?;
                self.texture(name, texture, &place)?
            }
            ResourceEntry::Image(image) => image_resource(self.declared_image(name, image, &place)?),
            &ResourceEntry::Input(texture) => super::input_textures::resource(texture, self.types_of(name).next()),
            ResourceEntry::Material => (self.default_material(name, &place)?, Count::number(1.0)),
            ResourceEntry::Sampler(entry) => {
                let compares = self.types_of(name).any(|ty| matches!(ty, TypeInner::Sampler { comparison: true }));
                let sampling = Sampling::new(entry, compares).map_err(|cause| place.error(cause))?;
                (ResourceKind::Sampler(sampling), Count::number(1.0))
            }
        };
        Ok(self.add_resource(name, kind, size, place))
    }

    /// An inferred size may name a texture that no pass has bound yet.
    fn declare_inputs_of_size(&mut self, size: Option<&Located<Formula>>) -> Result<(), Diagnostic> {
        let named = size.filter(|_| self.is_inferred).and_then(|size| size.0.first()?.strip_suffix(".x"));
        let mut variables = self.shader.module.global_variables.iter();
        let input =
            variables.find(|(_, variable)| variable.binding.is_some() && Some(self.split_name(variable).0) == named);
        input.map_or(Ok(()), |(handle, _)| self.resource_of(handle).map(drop))
    }

    pub fn image(&mut self, path: &std::path::Path, is_srgb: bool, place: &Place) -> Result<Asset<Image>, Diagnostic> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(made) = Image::generated(&name, is_srgb) {
            return made.map_err(|cause| place.error(format!("cannot make `{name}`: {cause}")));
        }
        self.asset((path, is_srgb), place, |_, bytes| match FileKind::Buffer.matches(path) {
            true => Image::decode_volume(bytes),
            false => Image::decode(bytes, is_srgb).map_err(|error| error.to_string()),
        })
    }

    fn buffer(
        &mut self,
        name: &str,
        count: Option<&Located<Formula>>,
        clear: bool,
        place: &Place,
    ) -> Result<(ResourceKind, Count), Diagnostic> {
        let layouts = self.types_of(name).map(|ty| buffer_layout(&self.shader.module, ty));
        let (head, stride) =
            layouts.max_by_key(|&(head, stride)| (stride, head)).ok_or_else(|| self.unbound(name, place))?;
        let size = match (count, stride) {
            (None, 0) => Count::number(1.0),
            (Some(count), 1..) => self.single(count)?,
            (Some(count), 0) => return Err(count.error(self.file, format!("`{name}` has a fixed size in the shader"))),
            (None, 1..) => {
                let problem = place.error(format!("`{name}` is a runtime-sized array, and nothing gives its length"));
                let problem =
                    problem.hint(format!("in scene.ron, add `resources: {{ \"{name}\": Buffer(count: 1024) }}`"));
                if self.is_inferred { self.substitute_length(name, stride, problem)? } else { return Err(problem) }
            }
        };
        Ok((ResourceKind::Buffer { head, stride, clear }, size))
    }
}

pub fn image_resource(image: Asset<Image>) -> (ResourceKind, Count) {
    let size = Count::pixels(image.0.width, image.0.height);
    (ResourceKind::Image(image), size)
}
