//! Which entry points can draw, and which go together.

use naga::valid::GlobalUse;
use naga::{EntryPoint, ImageClass, ImageDimension, ShaderStage, TypeInner};

use crate::diagnostic::Diagnostic;
use crate::names::Name;
use crate::scene::bindings::inferred_resource_name;
use crate::shader::{Shader, inputs, outputs};

/// What an entry point's name may have in it to say its stage.
const STAGE_WORDS: [&str; 8] = ["vertex", "fragment", "vert", "frag", "main", "shader", "vs", "fs"];

/// An entry point, with what it uses.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub shader: &'a Shader,
    pub index: usize,
    pub point: &'a EntryPoint,
}

impl<'a> Entry<'a> {
    fn all(shader: &'a Shader, stage: ShaderStage) -> impl Iterator<Item = Self> {
        shader.entry_points(stage).map(move |(index, point)| Self { shader, index, point })
    }

    /// The name, type and use of each buffer, texture and sampler that it binds.
    pub fn resources(self) -> impl Iterator<Item = (&'a str, &'a TypeInner, GlobalUse)> {
        let Shader { module, info, .. } = self.shader;
        module.global_variables.iter().filter_map(move |(handle, variable)| {
            let usage = info.get_entry_point(self.index)[handle];
            let is_bound = variable.binding.is_some() && variable.space != naga::AddressSpace::Uniform;
            let name = inferred_resource_name(self.shader, variable.name.as_ref()?).0;
            (is_bound && !usage.is_empty()).then_some((name, &module.types[variable.ty].inner, usage))
        })
    }

    pub fn sampled_textures(self) -> impl Iterator<Item = (&'a str, GlobalUse)> {
        self.resources().filter_map(|(name, ty, usage)| {
            matches!(ty, TypeInner::Image { class: ImageClass::Sampled { .. }, .. }).then_some((name, usage))
        })
    }

    fn written(self) -> impl Iterator<Item = (&'a str, &'a TypeInner)> {
        let writes = GlobalUse::WRITE | GlobalUse::ATOMIC;
        self.resources().filter(move |(_, _, usage)| usage.intersects(writes)).map(|(name, ty, _)| (name, ty))
    }

    /// naga puts entry points in an order of its own.
    fn place_in_text(self) -> usize {
        self.point.function.body.span_iter().find_map(|(_, span)| span.to_range()).map_or(0, |range| range.start)
    }
}

/// Those that could make the picture, the likeliest first.
pub fn choices(shader: &Shader) -> Vec<Entry<'_>> {
    let painters = Entry::all(shader, ShaderStage::Compute).filter(|entry| painted_texture(*entry).is_some());
    let painters: Vec<_> = painters.collect();
    let returns_colour =
        |entry: &Entry| outputs(&shader.module, entry.point).iter().any(|output| output.location() == Some(0));
    let fragments = Entry::all(shader, ShaderStage::Fragment).filter(returns_colour);
    // A fragment stage that reads a texture which nothing fills is there to copy a painter's to the screen.
    let only_copies =
        |entry| Entry::sampled_textures(entry).next().is_some() && suppliers(shader, entry).next().is_none();
    let has_painter = !painters.is_empty();
    let mut choices: Vec<_> = fragments.chain(painters).collect();
    choices.sort_by_cached_key(|&entry| match entry.point.stage {
        ShaderStage::Compute => (1, entry.place_in_text()),
        _ => (if has_painter && only_copies(entry) { 2 } else { 0 }, entry.place_in_text()),
    });
    choices
}

/// The 2D storage texture that a compute entry point writes.
pub fn painted_texture(entry: Entry<'_>) -> Option<&str> {
    let is_flat = |ty: &TypeInner| matches!(ty, TypeInner::Image { dim: ImageDimension::D2, arrayed: false, .. });
    let mut written = entry.written().filter(|_| entry.point.stage == ShaderStage::Compute);
    written.find(|(_, ty)| is_flat(ty)).map(|(name, _)| name)
}

/// The compute entry points that work pixel by pixel to fill something that a stage only reads.
pub fn suppliers<'a>(shader: &'a Shader, reader: Entry<'a>) -> impl Iterator<Item = Entry<'a>> {
    let only_reads = move |name| {
        reader.resources().any(|(read, ..)| read == name) && reader.written().all(|(written, _)| written != name)
    };
    Entry::all(shader, ShaderStage::Compute).filter(move |entry| {
        let is_per_pixel = entry.point.workgroup_size[1] > 1 || painted_texture(*entry).is_some();
        is_per_pixel && entry.written().any(|(name, _)| only_reads(name))
    })
}

/// The vertex stage that returns what a fragment stage takes, and is most plainly meant for it.
pub fn vertex_for<'a>(shader: &'a Shader, fragment: Entry) -> Option<Entry<'a>> {
    let module = &shader.module;
    let wanted = inputs(module, fragment.point);
    let fits = |vertex: &Entry| {
        let given = outputs(module, vertex.point);
        wanted.iter().filter(|input| input.location().is_some()).all(|input| {
            let ty = &module.types[input.ty].inner;
            given.iter().any(|output| output.location() == input.location() && module.types[output.ty].inner == *ty)
        })
    };
    let subject = |entry: &Entry| {
        let name = Name::new(&entry.point.name);
        let words: String = name.words().filter(|word| !STAGE_WORDS.contains(word)).collect();
        (words, entry.point.name.matches(char::is_numeric).collect::<String>())
    };
    let kinship = |vertex: &Entry| {
        let returned = vertex.point.function.result.as_ref().map(|result| result.ty);
        let shares_type = fragment.point.function.arguments.iter().any(|argument| Some(argument.ty) == returned);
        let (at, fragment_at) = (vertex.place_in_text(), fragment.place_in_text());
        let nearness = std::cmp::Reverse(at.abs_diff(fragment_at));
        (subject(vertex) == subject(&fragment), shares_type, at < fragment_at, nearness)
    };
    // A misfit between the only two stages is a mistake, which planning will point out.
    let is_only_pair = module.entry_points.len() == 2;
    Entry::all(shader, ShaderStage::Vertex).filter(|vertex| is_only_pair || fits(vertex)).max_by_key(kinship)
}

/// Names what is missing.
pub fn nothing_draws(shader: &Shader) -> Diagnostic {
    let first = |stage| Entry::all(shader, stage).next();
    let at = |entry: Entry, lack: String| {
        let name = &entry.point.name;
        shader.error_at_function(name, format!("nothing here draws a picture: `{name}` {lack}"))
    };
    if let Some(fragment) = first(ShaderStage::Fragment) {
        return at(fragment, "returns no colour at @location(0)".into());
    }
    match (first(ShaderStage::Vertex), first(ShaderStage::Compute)) {
        (Some(vertex), _) => at(vertex, "is a vertex stage, and there is no `@fragment` function".into())
            .hint("if the fragment stage is in another file, open that one, or `#include` it here"),
        (None, Some(compute)) => {
            let written: Vec<_> = compute.written().map(|(name, _)| format!("`{name}`")).collect();
            let written = if written.is_empty() { "nothing".into() } else { written.join(" and ") };
            at(compute, format!("writes {written}, and no `texture_storage_2d`"))
                .hint("write a 2D storage texture, or add a `@fragment` function and list the passes in scene.ron")
        }
        (None, None) => (shader.source.error(None, "nothing here draws a picture: there is no entry point"))
            .hint("add a `@fragment` function, or a `@compute` function that writes a 2D storage texture"),
    }
}
