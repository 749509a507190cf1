//! One level or layer of a texture, as in `bloom.level(turn + 1)`.

use super::count::{Count, Scope};
use super::plan::{Pass, Place, Plan, ResourceKind, Source};
use super::planner::Planner;
use crate::diagnostic::Diagnostic;
use crate::manifest::{Formula, Name};

/// Of one pass, its targets included.
pub const MAX_SELECTIONS: usize = 16;

#[derive(Debug)]
pub struct Selection {
    pub source: Source,
    /// Without one, all levels are read, and the first is written.
    pub level: Option<Count>,
    pub layer: Option<Count>,
    pub may_write: bool,
    pub place: Place,
}

/// What a [`Selection`] comes to. Where it leaves one open, that is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Subresource {
    pub level: u16,
    pub layer: u16,
}

/// One for each of a pass's selections.
pub type Subresources = [Subresource; MAX_SELECTIONS];

/// A reference without its level and layer.
pub fn whole_name(reference: &str) -> &str {
    let end = [".level(", ".layer("].iter().filter_map(|word| reference.find(word)).min();
    end.map_or(reference, |end| &reference[..end])
}

pub fn how_to_select(name: &str) -> String {
    format!("write `{name}.level(COUNT)`, `{name}.layer(COUNT)`, or both in a row")
}

impl Planner<'_> {
    /// The level and layer that a reference to this resource asks for.
    pub fn selection(&self, reference: &Name, source: Source, may_write: bool) -> Result<Selection, Diagnostic> {
        let place = self.place(reference);
        let (mut level, mut layer) = (None, None);
        let name = whole_name(reference);
        let mut rest = &reference[name.len()..];
        while !rest.is_empty() {
            let unexpected = || place.error(format!("unexpected `{rest}`")).hint(how_to_select(name));
            let (slot, inside) = match rest.split_once('(') {
                Some((".level", inside)) if level.is_none() => (&mut level, inside),
                Some((".layer", inside)) if layer.is_none() => (&mut layer, inside),
                _ => return Err(unexpected()),
            };
            let mut depth = 1;
            let closes = |c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                depth == 0
            };
            let end = inside.find(closes).ok_or_else(unexpected)?;
            *slot = Some(self.single(&reference.map(|_| Formula(vec![inside[..end].to_owned()])))?);
            rest = &inside[end + 1..];
        }
        let refuse = |cause: &str, hint: &str| Err(place.error(format!("`{name}` {cause}")).hint(hint));
        match source.resource().map(|index| &self.resources[index].kind) {
            Some(kind) if layer.is_some() && !kind.is_layered() => {
                refuse("has no layers", "give a `Texture` `layers` or `cube: true`")
            }
            Some(kind) if level.is_some() && kind.view().is_none() => {
                refuse("has no levels", "only a `Texture` or an `Image` has")
            }
            Some(ResourceKind::Texture { makes_mipmaps: true, .. })
                if may_write && level.as_ref().is_some_and(|level| level.constant() != Some(0.0)) =>
            {
                refuse("has its levels made from the first", "to fill them yourself, write `levels` without `mipmaps`")
            }
            _ => Ok(Selection { source, level, layer, may_write, place }),
        }
    }
}

impl Selection {
    pub fn is_whole(&self) -> bool {
        self.level.is_none() && self.layer.is_none()
    }

    pub fn counts(&self) -> impl Iterator<Item = &Count> {
        self.level.iter().chain(&self.layer)
    }

    /// Whether the two have a texel in common.
    fn meets(&self, own: Subresource, other: &Self, others: Subresource) -> bool {
        let has_one_level = |selection: &Self| selection.level.is_some() || selection.may_write;
        let levels_differ = has_one_level(self) && has_one_level(other) && own.level != others.level;
        let layers_differ = self.layer.is_some() && other.layer.is_some() && own.layer != others.layer;
        self.source == other.source && !levels_differ && !layers_differ
    }
}

impl Pass {
    /// None if it is to write a level that the texture is too small to have, as in a tiny picture. Where it only reads
    /// such a level, the smallest takes its place.
    pub fn select(&self, plan: &Plan, scope: &Scope) -> Result<Option<Subresources>, Diagnostic> {
        let (mut chosen, mut is_short) = (Subresources::default(), false);
        for (selection, chosen) in self.selections.iter().zip(&mut chosen).filter(|(it, _)| !it.is_whole()) {
            let Some(index) = selection.source.resource() else { continue };
            let (resource, size) = (&plan.resources[index], scope.sizes[index]);
            let pick = |count: &Option<Count>, what: &str, all: u32| match count {
                Some(count) if count.value(scope) <= -1.0 || count.size(scope)[0] >= all => {
                    let (name, asked) = (&resource.name, count.value(scope).ceil());
                    let asked = if count.follows_turn() {
                        format!("{asked} in turn {}", scope.turn)
                    } else {
                        asked.to_string()
                    };
                    let message = format!("`{name}` has {what} 0 to {}, and this asks for {asked}", all - 1);
                    Err(selection.place.error(message))
                }
                count => Ok(count.as_ref().map_or(0, |count| count.size(scope)[0])),
            };
            let layer = pick(&selection.layer, "layers", resource.kind.layers(size))?;
            let level = pick(&selection.level, "levels", resource.kind.most_levels())?;
            let smallest = resource.kind.levels(size) - 1;
            if level > smallest && selection.may_write {
                return Ok(None);
            }
            is_short |= level > smallest;
            *chosen = Subresource { level: level.min(smallest) as u16, layer: layer as u16 };
        }
        let all = || self.selections.iter().zip(chosen).enumerate();
        for (index, (written, own)) in all().filter(|(_, (selection, _))| selection.may_write) {
            if all().any(|(at, (other, others))| at != index && written.meets(own, other, others)) {
                let name = written.source.resource().map_or("", |index| &plan.resources[index].name);
                let Subresource { level, layer } = own;
                let message = format!("`{}` both reads and writes level {level}, layer {layer} of `{name}`", self.name);
                return if is_short { Ok(None) } else { Err(written.place.error(message)) };
            }
        }
        let sizes = || self.attachments().zip(chosen).map(|(index, part)| level_size(scope.sizes[index], part.level));
        if sizes().any(|size| Some(size) != sizes().next()) {
            let sizes: Vec<_> = sizes().collect();
            return Err(self.place.error(format!("`{}` draws to targets of different sizes: {sizes:?}", self.name)));
        }
        Ok(Some(chosen))
    }
}

/// The size of a level of a 2D texture.
pub fn level_size([width, height, _]: [u32; 3], level: u16) -> [u32; 2] {
    [width, height].map(|side| (side >> level).max(1))
}
