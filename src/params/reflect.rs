//! Builds the field tree from naga's types and the hints.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use naga::{AddressSpace, ArraySize, Handle, Type, TypeInner};

use super::{Block, Feed, Field, Fields, Node, Scalar, Shape, key_names};
use crate::assumption::Assumption;
use crate::diagnostic::{Diagnostic, MAX_REPORTED};
use crate::shader::Shader;
use crate::shader::hints::{Hints, KEY_FEED, Widget};

/// Core WebGPU's limit on one uniform buffer.
const MAX_UNIFORM_BYTES: u32 = 64 << 10;
const MAX_NODES: usize = 200_000;

impl Fields {
    pub fn reflect(shader: &Shader, warnings: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        Self::reflect_except(shader, &|_| false, warnings)
    }

    /// Leaves out the uniforms that something else fills, by their names.
    pub fn reflect_except(
        shader: &Shader,
        is_filled: &dyn Fn(&str) -> bool,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut builder =
            Builder { shader, no_hints: Arc::default(), type_names: HashMap::new(), fields: Self::default(), warnings };
        // In binding order, so that a scene can put its own fields before those of its includes.
        let mut variables: Vec<_> = shader.module.global_variables.iter().collect();
        variables.sort_by_key(|(_, variable)| variable.binding);
        for (handle, variable) in variables {
            if variable.space == AddressSpace::Uniform && !variable.name.as_deref().is_some_and(is_filled) {
                let span = shader.module.global_variables.get_span(handle);
                builder.add_block(handle).map_err(|message| shader.error(span, message))?;
            }
        }
        builder.fields.feed_by_name();
        if shader.conventions.has_terse_names {
            builder.fields.feed_by_terse_name();
        }
        for (handle, _) in shader.module.overrides.iter() {
            let span = shader.module.overrides.get_span(handle);
            builder.add_override(handle).map_err(|message| shader.error(span, message))?;
        }
        Ok(builder.fields)
    }
}

struct Builder<'a> {
    shader: &'a Shader,
    no_hints: Arc<Hints>,
    type_names: HashMap<Handle<Type>, Arc<str>>,
    fields: Fields,
    warnings: &'a mut Vec<Diagnostic>,
}

/// A node that is yet to be added.
struct Item {
    name: String,
    path: String,
    ty: Handle<Type>,
    offset: Option<u32>,
    hints: Arc<Hints>,
}

impl<'a> Builder<'a> {
    fn hints_of(&self, structure: &'a str, name: &'a str) -> Arc<Hints> {
        self.shader.hints.get(&(structure.into(), name.into())).unwrap_or(&self.no_hints).clone()
    }

    fn add_root(&mut self, name: &'a Option<String>, ty: Handle<Type>, offset: Option<u32>) -> Result<usize, String> {
        let name = name.as_deref().unwrap_or("uniforms");
        let hints = self.hints_of("", name);
        let node = self.add(Item { name: name.into(), path: name.into(), ty, offset, hints })?;
        self.fields.roots.push(node);
        Ok(node)
    }

    fn add_block(&mut self, handle: Handle<naga::GlobalVariable>) -> Result<(), String> {
        let module = &self.shader.module;
        let variable = &module.global_variables[handle];
        let size = module.types[variable.ty].inner.size(module.to_ctx());
        if size > MAX_UNIFORM_BYTES {
            return Err(format!("this uniform takes {size} bytes, and the limit is {MAX_UNIFORM_BYTES}"));
        }
        let node = self.add_root(&variable.name, variable.ty, Some(0))?;
        let own = self.fields.nodes[node].fields.clone();
        let mut defaults = vec![0; size.next_multiple_of(16) as usize];
        for field in &self.fields.all[own.clone()] {
            field.shape.write(&field.default, &mut defaults[field.offset.unwrap_or(0) as usize..]);
        }
        let fed = own.filter(|&index| self.fields.all[index].feed.is_some()).collect();
        self.fields.blocks.push(Block { variable: handle, node, defaults, fed });
        Ok(())
    }

    fn add_override(&mut self, handle: Handle<naga::Override>) -> Result<(), String> {
        let module = &self.shader.module;
        let constant = &module.overrides[handle];
        let Some(name) = &constant.name else { return Ok(()) };
        // A workgroup of size 0 would not compile.
        let mut sizes = module.entry_points.iter().flat_map(|entry| entry.workgroup_size_overrides).flatten().flatten();
        let is_size = sizes.any(|size| module.global_expressions[size] == naga::Expression::Override(handle));
        let written = constant.init.map_or(is_size.then_some(8.0), |init| self.shader.constant_value(init));
        let hinted = !self.hints_of("", name).defaults.is_empty();
        // One that is computed from other overrides follows them, as a `const` would.
        if constant.init.is_some() && written.is_none() && !hinted {
            return Ok(());
        }
        self.add_root(&constant.name, constant.ty, None)?;
        if is_size && constant.init.is_none() && !hinted {
            let (english, korean) = ("8, since it sizes a workgroup", "워크그룹의 크기이므로 8로 둡니다");
            self.fields.assumptions.push(Assumption::new(name, english, korean));
        }
        if let (Some(field), Some(written), false) = (self.fields.all.last_mut(), written, hinted) {
            field.default = field.fit(&[written]);
        }
        Ok(())
    }

    fn add(&mut self, item: Item) -> Result<usize, String> {
        let shader = self.shader;
        let ty = &shader.module.types[item.ty];
        let first_field = self.fields.all.len();
        let mut children = Vec::new();
        match &ty.inner {
            TypeInner::Struct { members, .. } => {
                for member in members {
                    let name = member.name.as_deref().unwrap_or_default();
                    children.push(self.add(Item {
                        name: name.into(),
                        path: format!("{}.{name}", item.path),
                        ty: member.ty,
                        offset: item.offset.map(|offset| offset + member.offset),
                        hints: self.hints_of(ty.name.as_deref().unwrap_or_default(), name),
                    })?);
                }
            }
            &TypeInner::Array { base, size: ArraySize::Constant(length), stride } => {
                // Elements share the array's widget; its defaults are dealt out below.
                let hints = Arc::new(Hints {
                    defaults: Vec::new(),
                    group_label: None,
                    group_label_ko: None,
                    ..Hints::clone(&item.hints)
                });
                for index in 0..length.get() {
                    children.push(self.add(Item {
                        name: format!("[{index}]"),
                        path: format!("{}[{index}]", item.path),
                        ty: base,
                        offset: item.offset.map(|offset| offset + index * stride),
                        hints: hints.clone(),
                    })?);
                }
            }
            other => {
                let unsupported = || format!("`{}` is {}, which no field can be", item.path, shader.type_name(item.ty));
                self.add_field(&item, Shape::of(other).ok_or_else(unsupported)?);
            }
        }
        let start = item.offset.unwrap_or(0);
        let type_name = self.type_names.entry(item.ty).or_insert_with(|| shader.type_name(item.ty).into()).clone();
        self.add_node(Node {
            type_name,
            bytes: start..start + ty.inner.size(shader.module.to_ctx()),
            fields: first_field..self.fields.all.len(),
            is_array: matches!(ty.inner, TypeInner::Array { .. }),
            name: item.name,
            path: item.path,
            hints: item.hints,
            children,
        })
    }

    fn add_node(&mut self, node: Node) -> Result<usize, String> {
        let index = self.fields.nodes.len();
        if index == MAX_NODES {
            return Err(format!("the uniforms have more than {MAX_NODES} parts"));
        }
        self.apply_defaults(&node);
        for start in std::iter::once(0).chain(node.path.match_indices('.').map(|(dot, _)| dot + 1)) {
            self.fields.tails.entry(node.path[start..].to_owned()).or_default().push(index);
        }
        self.fields.nodes.push(node);
        Ok(index)
    }

    fn add_field(&mut self, item: &Item, shape: Shape) {
        let mut hints = item.hints.clone();
        let misfit = match hints.widget {
            Widget::Color if !shape.is_float_vector() || shape.rows < 3 => "a float vec3 or vec4",
            Widget::Direction if !shape.is_float_vector() => "a float vector",
            Widget::Choice if shape.count() > 1 => "a scalar",
            Widget::Angle if !shape.scalar.is_float() => "a float",
            _ => "",
        };
        if !misfit.is_empty() {
            self.warn(&hints.widget_at, |problem| problem(format!("this hint needs {misfit}")));
            Arc::make_mut(&mut hints).widget = Widget::Number;
        }
        if shape.scalar == Scalar::Bool {
            Arc::make_mut(&mut hints).widget = Widget::Toggle;
        }
        let mut default = shape.blank();
        if hints.widget == Widget::Direction {
            // All zero would be no direction.
            default[1] = 1.0;
        }
        let feed = self.feed(item, shape);
        self.fields.all.push(Field { path: item.path.clone(), shape, offset: item.offset, default, feed, hints });
    }

    /// What `@auto` asks for.
    fn feed(&mut self, item: &Item, shape: Shape) -> Option<Feed> {
        if item.hints.manual || item.offset.is_none() {
            return None;
        }
        let (name, at) = item.hints.auto.as_ref()?;
        match Feed::named(name) {
            Some(feed) if feed.fits(shape) => return Some(feed),
            Some(_) => self.warn(at, |problem| problem(format!("`{name}` does not fit this field's type"))),
            None if let Some(key) = name.strip_prefix(KEY_FEED) => {
                self.warn(at, |problem| problem(format!("there is no key `{key}`")).suggest(key, key_names()))
            }
            None => {
                self.warn(at, |problem| problem(format!("nothing called `{name}` is fed")).suggest(name, Feed::names()))
            }
        }
        None
    }

    fn apply_defaults(&mut self, node: &Node) {
        let parts: Vec<Range<usize>> = match node.is_array {
            true => node.children.iter().map(|&child| self.fields.nodes[child].fields.clone()).collect(),
            false => vec![node.fields.clone()],
        };
        let defaults = &node.hints.defaults;
        if let Some((_, at)) = defaults.get(parts.len()) {
            self.warn(at, |problem| problem("this `@default` is one too many".into()));
        }
        let repeats = if defaults.len() == 1 { parts.len() } else { defaults.len() };
        for (part, (numbers, at)) in parts.into_iter().zip(defaults.iter().cycle().take(repeats)) {
            let fields = &mut self.fields.all[part];
            let count: usize = fields.iter().map(|field| field.shape.count()).sum();
            if numbers.len() != count && numbers.len() != 1 {
                return self.warn(at, |problem| problem(format!("expected {count} numbers, found {}", numbers.len())));
            }
            let mut numbers = numbers.iter().copied().cycle();
            let mut misfit = None;
            for field in fields {
                let own: Vec<_> = numbers.by_ref().take(field.shape.count()).collect();
                misfit = misfit.or(own.iter().find_map(|&number| field.shape.scalar.check(number).err()));
                field.default = field.fit(&own);
            }
            if let Some(message) = misfit {
                return self.warn(at, |problem| problem(message));
            }
        }
    }

    /// Warns once for each place, however many array elements share it.
    fn warn(&mut self, at: &Range<usize>, describe: impl FnOnce(&dyn Fn(String) -> Diagnostic) -> Diagnostic) {
        if self.warnings.len() < MAX_REPORTED {
            let warning = describe(&|message| self.shader.source.error(Some(at.clone()), message).into_warning());
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }
}
