//! The geometry of a glTF file, in the pose that it has at rest.
//!
//! The `gltf` crate (1.4) reads no quantised attributes, and panics on damaged files, in its validator too.

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use indexmap::IndexSet;

use super::gltf_json::{Accessor, Document, Node, Primitive, QUANTISATION, item, uv_transform};
use super::gltf_storage::{Component, Storage};
use super::materials::Materials;
use super::{COLOR, MAX_INDICES, MAX_VERTICES, Mesh, NORMAL, POSITION, TANGENT, UV, transform_vertex};
use crate::names::Name;
use crate::sources::Reader;

const SEMANTICS: [(usize, &str); 5] =
    [(POSITION, "POSITION"), (NORMAL, "NORMAL"), (TANGENT, "TANGENT"), (UV, "TEXCOORD_0"), (COLOR, "COLOR_0")];
const READ_EXTENSIONS: [&str; 3] = [QUANTISATION, "EXT_mesh_gpu_instancing", "KHR_node_visibility"];
/// An extension with one of these words in its name leaves the geometry alone.
const OTHER_CONCERNS: [&str; 9] =
    ["materials", "material", "texture", "techniques", "lights", "animation", "audio", "physics", "xmp"];
/// Nodes share meshes, so a small file can ask for any amount of reading.
const MAX_ELEMENTS_READ: usize = MAX_INDICES + 16 * MAX_VERTICES;

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

pub fn read(reader: &mut Reader, path: &Path, bytes: &[u8]) -> Result<Mesh, String> {
    let (json, binary) = split_chunks(bytes)?;
    let json = crate::sources::decode(json).0;
    // Some tools pad the chunk with zeros.
    let mut document: Document = serde_json::from_str(json.trim_end_matches('\0'))
        .map_err(|error| format!("its JSON is not that of glTF 2: {error}"))?;
    let is_harmless = |name: &str| READ_EXTENSIONS.contains(&name) || Name::new(name).has_any(&OTHER_CONCERNS);
    if let Some(name) = document.extensions_required.iter().find(|name| !is_harmless(name)) {
        return Err(format!("it needs {name}, which Sward does not read; export it without that"));
    }
    document.normalise_fractions();
    let storage = Storage::load(reader, path, &mut document, binary)?;
    let file = File { document: &document, storage: &storage, allowance: Cell::new(MAX_ELEMENTS_READ) };
    let (mesh, used) = file.flatten()?;
    Ok(Mesh { materials: Some(Arc::new(Materials::new(document, storage, used.into_iter().collect()))), ..mesh })
}

/// The JSON and the binary part of a `.glb`. Anything else is all JSON.
fn split_chunks(bytes: &[u8]) -> Result<(&[u8], &[u8]), String> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, &[]));
    }
    let part = |start: usize, length: usize| {
        let part = bytes.get(start..).and_then(|rest| rest.get(..length));
        part.ok_or_else(|| format!("it is cut short: {length} bytes should follow byte {start}"))
    };
    let word = |at| part(at, 4).map(|word| u32::from_le_bytes(bytemuck::pod_read_unaligned(word)) as usize);
    match word(4)? {
        2 => {}
        version => return Err(format!("it has glTF version {version}, and Sward reads 2")),
    }
    let json = part(20, word(12)?)?;
    let next = 20 + json.len();
    Ok((json, if part(next + 4, 4).is_ok_and(|kind| kind == b"BIN\0") { part(next + 8, word(next)?)? } else { &[] }))
}

/// A mesh, and the file's materials that its parts count.
type Flattened = (Mesh, IndexSet<Option<usize>>);

struct File<'a> {
    document: &'a Document,
    storage: &'a Storage,
    /// How many more elements may be read.
    allowance: Cell<usize>,
}

impl File<'_> {
    fn flatten(&self) -> Result<Flattened, String> {
        let Document { nodes, scenes, scene, meshes, .. } = self.document;
        let mut is_child = vec![false; nodes.len()];
        for &child in nodes.iter().flat_map(|node| &node.children) {
            item("nodes", nodes, child)?;
            is_child[child] = true;
        }
        let roots: Vec<_> = (0..nodes.len()).filter(|&node| !is_child[node]).collect();
        // A skin's joints may lie outside the scene.
        let mut places = vec![Mat4::IDENTITY; nodes.len()];
        for (index, place) in self.descend(&roots, |_| true)? {
            places[index] = place;
        }

        let mut mesh = Flattened::default();
        let shown = if scenes.is_empty() { &roots } else { &item("scenes", scenes, *scene)?.nodes };
        for (index, place) in self.descend(shown, Node::is_visible)? {
            self.add_node(&mut mesh, &nodes[index], place, &places)?;
        }
        if nodes.is_empty() {
            let bare = |index| Node { mesh: Some(index), ..Node::default() };
            (0..meshes.len()).try_for_each(|index| self.add_node(&mut mesh, &bare(index), Mat4::IDENTITY, &[]))?;
        }
        Ok(mesh)
    }

    /// The nodes at and under `roots`, each with its place in the world.
    fn descend(&self, roots: &[usize], is_wanted: fn(&Node) -> bool) -> Result<Vec<(usize, Mat4)>, String> {
        let nodes = &self.document.nodes;
        let mut pending: Vec<_> = roots.iter().map(|&root| (root, Mat4::IDENTITY)).collect();
        let (mut found, mut visited) = (Vec::new(), vec![false; nodes.len()]);
        while let Some((index, parent)) = pending.pop() {
            let node = item("nodes", nodes, index)?;
            if std::mem::replace(&mut visited[index], true) {
                return Err(format!("nodes[{index}] has more than one parent"));
            }
            if is_wanted(node) {
                let place = parent * node.transform();
                pending.extend(node.children.iter().map(|&child| (child, place)));
                found.push((index, place));
            }
        }
        Ok(found)
    }

    fn add_node(&self, (whole, used): &mut Flattened, node: &Node, place: Mat4, places: &[Mat4]) -> Result<(), String> {
        let Some(index) = node.mesh else { return Ok(()) };
        let mesh = item("meshes", &self.document.meshes, index)?;
        let joints = node.skin.map(|skin| self.joints(skin, places)).transpose()?;
        // Joints alone place a skinned mesh.
        let place = if joints.is_some() { Mat4::IDENTITY } else { place };
        let instances = self.instances(node)?;
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            self.spend(instances.len().max(1))?;
            let mut add = || {
                let Some(mut part) = self.primitive(primitive)? else {
                    whole.lacks_lines = true;
                    return Ok(());
                };
                self.morph(&mut part, primitive, node.weights.as_deref().unwrap_or(&mesh.weights))?;
                joints.iter().try_for_each(|joints| self.skin(&mut part, primitive, joints))?;
                instances.iter().try_for_each(|instance| whole.append(&part, place * *instance))?;
                whole.end_part(used.insert_full(primitive.material).0);
                Ok(())
            };
            add().map_err(|cause: String| format!("meshes[{index}].primitives[{number}]: {cause}"))?;
        }
        Ok(())
    }

    /// None if it has no triangles.
    fn primitive(&self, primitive: &Primitive) -> Result<Option<Mesh>, String> {
        let mode = primitive.mode.unwrap_or(TRIANGLES);
        let Some(&positions) = primitive.attributes.get("POSITION").filter(|_| mode >= TRIANGLES) else {
            return Ok(None);
        };
        let mut part = Mesh::blank(item("accessors", &self.document.accessors, positions)?.count)?;
        for (attribute, semantic) in SEMANTICS {
            let Some(&accessor) = primitive.attributes.get(semantic) else { continue };
            for (index, value) in self.per_vertex(accessor, &part)?.enumerate() {
                value.into_iter().zip(&mut part.vertices[index][attribute]).for_each(|(from, to)| {
                    *to = from.unwrap_or(*to);
                });
            }
            part.has[attribute] = true;
        }
        self.restore_uv(&mut part, primitive);
        let corners: Vec<u32> = match primitive.indices {
            Some(accessor) => self.numbers(accessor, 1..=1, |index| index as u32)?.0,
            None => (0..part.vertices.len() as u32).collect(),
        };
        let triples = corners.windows(3);
        part.indices = match mode {
            TRIANGLES => corners.as_chunks::<3>().0.concat(),
            STRIP => {
                triples.enumerate().flat_map(|(n, three)| [three[0], three[1 + n % 2], three[2 - n % 2]]).collect()
            }
            FAN => triples.flat_map(|three| [three[1], three[2], corners[0]]).collect(),
            _ => return Err(format!("{mode} is not a mode")),
        };
        Ok(Some(part))
    }

    /// A tool that packs uv into integers leaves their scale and offset with the material's texture.
    fn restore_uv(&self, part: &mut Mesh, primitive: &Primitive) {
        let material = primitive.material.and_then(|index| self.document.materials.get(index));
        if let Some(transform) = material.filter(|_| self.document.packs_uv(primitive)).and_then(uv_transform) {
            for vertex in &mut part.vertices {
                transform.transform_point2(Vec2::from_slice(&vertex[UV])).write_to_slice(&mut vertex[UV]);
            }
        }
    }

    fn morph(&self, part: &mut Mesh, primitive: &Primitive, weights: &[f32]) -> Result<(), String> {
        for (target, weight) in primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            for (attribute, semantic) in SEMANTICS {
                let Some(&accessor) = target.get(semantic) else { continue };
                for (index, change) in self.per_vertex(accessor, part)?.enumerate() {
                    let value = &mut part.vertices[index][attribute];
                    *value = (Vec4::from(*value) + weight * or_zero(change)).into();
                }
            }
        }
        Ok(())
    }

    fn joints(&self, skin: usize, places: &[Mat4]) -> Result<Vec<Mat4>, String> {
        let skin = item("skins", &self.document.skins, skin)?;
        self.spend(skin.joints.len())?;
        let read = |accessor| self.numbers(accessor, 16..=16, |number| number as f32);
        let (inverses, _) = skin.inverse_bind_matrices.map(read).transpose()?.unwrap_or_default();
        let inverses = inverses.as_chunks().0.iter().map(Mat4::from_cols_array);
        let joints = skin.joints.iter().zip(inverses.chain(std::iter::repeat(Mat4::IDENTITY)));
        joints.map(|(&joint, inverse)| Ok(*item("nodes", places, joint)? * inverse)).collect()
    }

    fn skin(&self, part: &mut Mesh, primitive: &Primitive, joints: &[Mat4]) -> Result<(), String> {
        let attribute = |name: &str, set: usize| primitive.attributes.get(&format!("{name}_{set}")).copied();
        let mut blends = vec![Mat4::ZERO; part.vertices.len()];
        for (chosen, weights) in (0..).map_while(|set| attribute("JOINTS", set).zip(attribute("WEIGHTS", set))) {
            let pairs = self.per_vertex(chosen, part)?.zip(self.per_vertex(weights, part)?);
            for (blend, (chosen, weights)) in blends.iter_mut().zip(pairs) {
                let pulls = chosen.into_iter().flatten().zip(weights.into_iter().flatten());
                for (joint, weight) in pulls.filter(|(_, weight)| *weight > 0.0) {
                    *blend += *item("joints", joints, joint as usize)? * weight;
                }
            }
        }
        for (vertex, blend) in part.vertices.iter_mut().zip(blends).filter(|(_, blend)| blend.w_axis.w > 0.0) {
            // Rounded weights do not quite add up to 1.
            *vertex = transform_vertex(blend * blend.w_axis.w.recip())(vertex);
        }
        Ok(())
    }

    fn instances(&self, node: &Node) -> Result<Vec<Mat4>, String> {
        let Some(instancing) = &node.extensions.instancing else { return Ok(vec![Mat4::IDENTITY]) };
        let column = |name: &str| match instancing.attributes.get(name) {
            Some(&accessor) => self.vectors(accessor).map(|vectors| vectors.map(or_zero).collect()),
            None => Ok(Vec::new()),
        };
        let [scales, rotations, translations] = [column("SCALE")?, column("ROTATION")?, column("TRANSLATION")?];
        let instance = |index: usize| {
            Mat4::from_scale_rotation_translation(
                scales.get(index).map_or(Vec3::ONE, |scale| scale.truncate()),
                rotations.get(index).map_or(Quat::IDENTITY, |&rotation| Quat::from_vec4(rotation).normalize()),
                translations.get(index).map_or(Vec3::ZERO, |translation| translation.truncate()),
            )
        };
        let count = scales.len().max(rotations.len()).max(translations.len());
        super::check_size(count, 0).map(|()| (0..count).map(instance).collect())
    }

    fn per_vertex(&self, accessor: usize, part: &Mesh) -> Result<impl Iterator<Item = Vector> + use<>, String> {
        match (item("accessors", &self.document.accessors, accessor)?.count, part.vertices.len()) {
            (count, vertices) if count == vertices => self.vectors(accessor),
            (count, vertices) => Err(format!("accessors[{accessor}] has {count} elements for {vertices} vertices")),
        }
    }

    fn vectors(&self, accessor: usize) -> Result<impl Iterator<Item = Vector> + use<>, String> {
        let (numbers, width) = self.numbers(accessor, 2..=4, |number| number as f32)?;
        let vector = move |start: usize| std::array::from_fn(|at| (at < width).then(|| numbers[start + at]));
        let count = self.document.accessors[accessor].count;
        Ok((0..count * width).step_by(width).map(vector))
    }

    /// All the numbers of an accessor, and how many of them make an element.
    fn numbers<T: Clone>(
        &self,
        index: usize,
        widths: std::ops::RangeInclusive<usize>,
        convert: fn(f64) -> T,
    ) -> Result<(Vec<T>, usize), String> {
        let accessor = item("accessors", &self.document.accessors, index)?;
        let Accessor { count, component_type, normalized, .. } = *accessor;
        let read = || {
            let width = accessor.width().filter(|width| widths.contains(width));
            let width = width.ok_or_else(|| format!("{} is the wrong type here", accessor.kind))?;
            self.spend(count.saturating_mul(width.div_ceil(4)))?;
            let component = Component::new(component_type, normalized)?;
            let mut numbers = match accessor.buffer_view {
                Some(view) => {
                    self.storage.numbers(view, accessor.byte_offset, [count, width], component)?.map(convert).collect()
                }
                None => vec![convert(0.0); count * width],
            };
            if let Some(sparse) = &accessor.sparse {
                self.spend(sparse.count)?;
                let (indices, values) = (&sparse.indices, &sparse.values);
                let whole = Component::new(indices.component_type, false)?;
                let mut values =
                    self.storage.numbers(values.buffer_view, values.byte_offset, [sparse.count, width], component)?;
                for element in
                    self.storage.numbers(indices.buffer_view, indices.byte_offset, [sparse.count, 1], whole)?
                {
                    let replaced = numbers.chunks_mut(width).nth(element as usize);
                    let replaced = replaced.ok_or("a sparse index points past its end")?;
                    replaced.iter_mut().zip(&mut values).for_each(|(old, new)| *old = convert(new));
                }
            }
            Ok((numbers, width))
        };
        read().map_err(|cause: String| format!("accessors[{index}]: {cause}"))
    }

    fn spend(&self, elements: usize) -> Result<(), String> {
        let left = self.allowance.get().checked_sub(elements);
        self.allowance.set(left.ok_or_else(|| format!("a mesh is limited to {MAX_ELEMENTS_READ} elements in all"))?);
        Ok(())
    }
}

/// None for the components that its type lacks.
type Vector = [Option<f32>; 4];

fn or_zero(vector: Vector) -> Vec4 {
    vector.map(Option::unwrap_or_default).into()
}
