//! The fields of a shader, their values, and the bytes that the GPU gets.

mod by_name;
mod controls;
mod feed;
mod guess;
mod input_texture;
mod keys;
pub mod layout;
mod reflect;
mod shape;
mod spellings;
mod terse;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::controls::{Changes, Controls, Drag, Pointer};
pub use self::feed::{Feed, Inputs, TICKS_PER_SECOND, tick_at};
pub use self::keys::{KeySet, key_code, key_name, key_names};
pub use self::shape::{Scalar, Shape};
use crate::assumption::Assumption;
pub use crate::camera::{Camera, PartialCamera};
use crate::diagnostic::Diagnostic;
use crate::names::Name;
use crate::shader::hints::{Bounds, Hints, Widget};

/// The values that differ from the defaults, by full path.
///
/// They are kept as given and fitted to a field when read, so they outlive any edit of the shader.
pub type Values = BTreeMap<String, Vec<f64>>;

/// One scalar, vector or matrix: one row of the panel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub path: String,
    pub shape: Shape,
    /// Bytes from the start of its uniform buffer; none for an override.
    pub offset: Option<u32>,
    pub default: Vec<f64>,
    pub feed: Option<Feed>,
    pub hints: Arc<Hints>,
}

impl Field {
    /// The value that was set, fitted to the type, or else the default. Ignores feeding.
    pub fn value(&self, values: &Values) -> Vec<f64> {
        values.get(&self.path).map_or_else(|| self.default.clone(), |numbers| self.fit(numbers))
    }

    /// What the shader sees. Setting a fed field pins it.
    pub fn live_value(&self, inputs: &Inputs) -> Vec<f64> {
        match self.active_feed(inputs.values) {
            // Whole seconds and pixels count down, as a cast in the shader would.
            Some(feed) if !self.shape.scalar.is_float() => {
                self.fit(&feed.value(inputs).into_iter().map(f64::trunc).collect::<Vec<_>>())
            }
            Some(feed) if self.hints.transposes_feed => {
                let numbers = self.fit(&feed.value(inputs));
                (0..16).map(|index| numbers[index % 4 * 4 + index / 4]).collect()
            }
            Some(feed) => self.fit(&feed.value(inputs)),
            None => self.value(inputs.values),
        }
    }

    pub fn active_feed(&self, values: &Values) -> Option<Feed> {
        self.feed.filter(|_| !values.contains_key(&self.path))
    }

    /// Numbers of any count and size as this field holds them; the default supplies any that are missing.
    pub fn fit(&self, numbers: &[f64]) -> Vec<f64> {
        let fit = |(index, default)| self.shape.scalar.nearest(*numbers.get(index).unwrap_or(default));
        self.default.iter().enumerate().map(fit).collect()
    }

    /// A number or an array, as short as its type allows: 0.1 where the f32 is 0.10000000149.
    pub fn to_json(&self, numbers: &[f64]) -> serde_json::Value {
        let short = |number: &f64| self.shape.scalar.format(*number).parse().unwrap_or(serde_json::Value::Null);
        if let [only] = numbers { short(only) } else { numbers.iter().map(short).collect() }
    }

    /// The range of one component, as hinted or as its widget implies.
    pub fn bounds(&self, component: usize) -> Option<Bounds> {
        let upto = |max, step| Some(Bounds { min: 0.0, max, step });
        match (self.hints.widget, &self.hints.ranges[..]) {
            (Widget::Toggle, _) => upto(1.0, Some(1.0)),
            (Widget::Choice, _) => upto(self.hints.choices.len().saturating_sub(1) as f64, Some(1.0)),
            (Widget::Color, []) => upto(1.0, None),
            (Widget::Direction, []) => Some(Bounds { min: -1.0, max: 1.0, step: None }),
            (_, [only]) => Some(*only),
            (_, ranges) => ranges.get(component).copied(),
        }
    }

    /// By its hint, or by a name such as `sun_direction`.
    pub fn is_direction(&self) -> bool {
        let is_named = || Name::new(&self.path).ends_with_any(&["dir", "dirs", "direction", "directions"]);
        self.hints.widget == Widget::Direction
            || (self.hints.widget == Widget::Number && self.shape.is_float_vector() && is_named())
    }

    pub fn is_override(&self) -> bool {
        self.offset.is_none()
    }
}

/// A variable, member or element: a branch or a leaf of the field tree.
#[derive(Clone, Debug)]
pub struct Node {
    /// `wind`, or `[2]` for an element.
    pub name: String,
    pub path: String,
    pub type_name: Arc<str>,
    /// Its place in the uniform buffer.
    pub bytes: Range<u32>,
    pub hints: Arc<Hints>,
    /// The fields at or under it, as indices into [`Fields::all`].
    pub fields: Range<usize>,
    /// Indices into [`Fields::nodes`]; none for a field.
    pub children: Vec<usize>,
    pub is_array: bool,
}

/// One `var<uniform>`.
#[derive(Clone, Debug)]
pub struct Block {
    pub variable: naga::Handle<naga::GlobalVariable>,
    /// Index into [`Fields::nodes`].
    pub node: usize,
    defaults: Vec<u8>,
    fed: Vec<usize>,
}

impl Block {
    pub fn size(&self) -> u64 {
        self.defaults.len() as u64
    }
}

#[derive(Clone, Debug, Default)]
pub struct Fields {
    pub all: Vec<Field>,
    pub nodes: Vec<Node>,
    /// The uniform variables, then the overrides, as indices into `nodes`.
    pub roots: Vec<usize>,
    pub blocks: Vec<Block>,
    /// One for each field whose value, or lack of a feed, rests on a guess.
    pub assumptions: Vec<Assumption>,
    /// Every tail of every path, with the nodes that end in it.
    tails: HashMap<String, Vec<usize>>,
}

impl Fields {
    /// The node that a path, or an unambiguous tail of one, names.
    pub fn find(&self, tail: &str) -> Result<&Node, Diagnostic> {
        let found: Vec<_> = self.tails.get(tail).into_iter().flatten().map(|&node| &self.nodes[node]).collect();
        match (found.iter().find(|node| node.path == tail), &found[..]) {
            (Some(node), _) | (_, [node]) => Ok(node),
            (_, []) => {
                // Leave out the elements of long arrays, unless an element was asked for.
                let names = self.tails.keys().filter(|name| tail.contains('[') || !name.contains('['));
                let mut names: Vec<_> = names.filter(|name| tail.contains('.') || !name.contains('.')).collect();
                names.sort();
                Err(Diagnostic::error(format!("there is no field `{tail}`")).suggest(tail, names))
            }
            _ => {
                let paths: Vec<_> = found.iter().take(4).map(|node| format!("`{}`", node.path)).collect();
                Err(Diagnostic::error(format!("`{tail}` is ambiguous")).hint(format!("write {}", paths.join(" or "))))
            }
        }
    }

    /// Whether any path ends in `tail`. Cheaper than a failed [`Self::find`], which looks for near names.
    pub fn knows(&self, tail: &str) -> bool {
        self.tails.contains_key(tail)
    }

    /// The index of the field with exactly this path.
    pub fn index_of(&self, path: &str) -> Option<usize> {
        let mut nodes = self.tails.get(path)?.iter().map(|&node| &self.nodes[node]);
        nodes.find(|node| node.path == path && node.children.is_empty()).map(|node| node.fields.start)
    }

    pub fn get(&self, path: &str) -> Option<&Field> {
        self.index_of(path).map(|index| &self.all[index])
    }

    /// The fields that have changed only their names, each as it was and as it is.
    pub fn renamed_since<'a>(&'a self, before: &'a Self) -> Vec<(&'a Field, &'a Field)> {
        let is_renamed = |(old, new): &(&Field, &Field)| {
            old.path != new.path
                && (old.shape, old.offset, old.feed) == (new.shape, new.offset, new.feed)
                && (&old.default, &old.hints.ranges) == (&new.default, &new.hints.ranges)
                && self.get(&old.path).is_none()
                && before.get(&new.path).is_none()
        };
        before.all.iter().zip(&self.all).filter(is_renamed).collect()
    }

    /// Checks numbers against the field, struct or array that `tail` names, and deals them out to its fields.
    pub fn assign(&self, tail: &str, numbers: &[f64]) -> Result<Values, Diagnostic> {
        let node = self.find(tail)?;
        let fields = &self.all[node.fields.clone()];
        let count: usize = fields.iter().map(|field| field.shape.count()).sum();
        if numbers.len() != count {
            let (ty, given, plural) = (&node.type_name, numbers.len(), if count == 1 { "" } else { "s" });
            return Err(Diagnostic::error(format!("`{tail}` is {ty} and takes {count} number{plural}, not {given}")));
        }
        let mut rest = numbers;
        let deal = |field: &Field| {
            let own;
            (own, rest) = rest.split_at(field.shape.count());
            match own.iter().try_for_each(|&number| field.shape.scalar.check(number)) {
                Ok(()) => Ok((field.path.clone(), field.fit(own))),
                Err(cause) => Err(Diagnostic::error(format!("`{tail}`: {cause}"))),
            }
        };
        fields.iter().map(deal).collect()
    }

    /// Feeds a field on the strength of a guess, if its shape fits.
    pub fn feed_on(&mut self, assumption: Assumption, index: usize, feed: Feed) {
        let block = self.blocks.iter_mut().find(|block| self.nodes[block.node].fields.contains(&index));
        let Some(block) = block.filter(|_| feed.fits(self.all[index].shape)) else { return };
        match self.all[index].feed.replace(feed) {
            Some(_) => self.assumptions.retain(|earlier| earlier.subject != assumption.subject),
            None => block.fed.push(index),
        }
        self.assumptions.push(assumption);
    }

    /// The contents of one uniform buffer.
    pub fn pack(&self, block: &Block, inputs: &Inputs, bytes: &mut Vec<u8>) {
        bytes.clone_from(&block.defaults);
        let own = &self.nodes[block.node].fields;
        let set = inputs.values.keys().filter_map(|path| self.index_of(path)).filter(|index| own.contains(index));
        for field in set.chain(block.fed.iter().copied()).map(|index| &self.all[index]) {
            field.shape.write(&field.live_value(inputs), &mut bytes[field.offset.unwrap_or(0) as usize..]);
        }
    }

    /// The part of `values` that needs a new pipeline instead of a new buffer.
    pub fn overrides(&self, values: &Values) -> Values {
        let is_override = |path: &str| self.get(path).is_some_and(Field::is_override);
        values.iter().filter(|(path, _)| is_override(path)).map(|(path, value)| (path.clone(), value.clone())).collect()
    }
}
