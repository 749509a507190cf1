//! The field tree as a flat list of rows.

use std::collections::BTreeSet;

use crate::course::lesson::Language;
use crate::params::{Field, Fields, Node};
use crate::shader::hints::{Hints, Widget};
use crate::sources::fold;

/// What the user and the lesson have asked to see.
#[derive(Clone, Default, PartialEq)]
pub struct Outline {
    pub search: String,
    pub language: Language,
    /// The paths that come first.
    pub front: Vec<String>,
    /// The keys of rows that are folded the other way from how they start.
    toggled: BTreeSet<String>,
}

pub struct Row {
    pub kind: Kind,
    /// Stays the same across reloads, and differs between two showings of one field.
    pub key: String,
    pub label: String,
    pub depth: u8,
    /// None if there is nothing under it.
    pub is_open: Option<bool>,
    pub is_front: bool,
}

/// Numbers are indices into [`Fields::nodes`], then of a component or of a matrix's row.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Heading(Heading),
    Branch(usize),
    Field(usize),
    Component(usize, usize),
    MatrixRow(usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    /// By the row's label.
    Named,
    Step,
    Uniforms,
    Overrides,
    Fed,
}

struct Lister<'a> {
    outline: &'a Outline,
    fields: &'a Fields,
    rows: Vec<Row>,
    is_front: bool,
}

impl Outline {
    pub fn toggle(&mut self, row: &Row) {
        if !self.toggled.remove(&row.key) {
            self.toggled.insert(row.key.clone());
        }
    }

    pub fn rows(&self, fields: &Fields) -> Vec<Row> {
        let mut lister = Lister { outline: self, fields, rows: Vec::new(), is_front: false };
        match fold(self.search.trim()) {
            search if search.is_empty() => {
                lister.front();
                lister.groups();
                lister.fed();
            }
            search => lister.matches(&search),
        }
        lister.rows
    }

    /// Only the controls of the paths that come first, with nothing to fold.
    pub fn front_controls(&self, fields: &Fields) -> Vec<Row> {
        let mut lister = Lister { outline: self, fields, rows: Vec::new(), is_front: false };
        lister.front();
        let mut parent = String::new();
        let flatten = |row: Row| {
            let label = match (row.kind, row.is_open) {
                (Kind::Field(_), Some(true)) => {
                    parent = row.label;
                    return None;
                }
                (Kind::Field(node), _) if row.depth > 0 => fields.nodes[node].path.clone(),
                (Kind::Field(_), _) => row.label,
                (Kind::Component(..), _) => format!("{parent} {}", row.label),
                _ => return None,
            };
            Some(Row { label, depth: 0, is_open: None, ..row })
        };
        lister.rows.into_iter().filter_map(flatten).collect()
    }
}

impl<'a> Lister<'a> {
    /// Returns whether what lies under the row is to be listed.
    fn push(&mut self, kind: Kind, key: &str, label: &str, depth: u8, starts_open: Option<bool>) -> bool {
        let key = format!("{}{key}", if self.is_front { "front " } else { "" });
        let is_open = starts_open.map(|starts_open| starts_open != self.outline.toggled.contains(&key));
        self.rows.push(Row { kind, key, label: label.to_owned(), depth, is_open, is_front: self.is_front });
        is_open == Some(true)
    }

    fn leaves(&self) -> impl Iterator<Item = (usize, &'a Field)> + use<'a> {
        let Fields { nodes, all, .. } = self.fields;
        let leaves = nodes.iter().enumerate().filter(|(_, node)| node.children.is_empty());
        leaves.filter_map(|(index, node)| Some((index, all.get(node.fields.clone())?.first()?)))
    }

    fn group_label(&self, node: &'a Node) -> Option<&'a str> {
        self.outline.language.prefer(node.hints.group_label.as_deref(), node.hints.group_label_ko.as_deref())
    }

    fn is_all_fed(&self, node: &Node) -> bool {
        self.fields.all[node.fields.clone()].iter().all(|field| field.feed.is_some())
    }

    fn front(&mut self) {
        let (fields, front) = (self.fields, &self.outline.front);
        let index_of = |node: &Node| fields.nodes.element_offset(node);
        let named: Vec<_> = front.iter().filter_map(|path| Some((index_of(fields.find(path).ok()?)?, path))).collect();
        self.is_front = true;
        if !named.is_empty() && self.push(Kind::Heading(Heading::Step), "#", "", 0, Some(true)) {
            named.into_iter().for_each(|(node, path)| self.node(node, path, 0));
        }
        self.is_front = false;
    }

    /// A uniform struct's members stand directly under its name, or under their `@group_label`s.
    fn groups(&mut self) {
        let nodes = &self.fields.nodes;
        // Under a lesson step's own fields, the rest start folded away.
        let starts_open = self.rows.is_empty();
        let (mut current, mut is_open) = (None, true);
        for root in &self.fields.roots {
            let node = &nodes[*root];
            let is_struct = !node.is_array && !node.children.is_empty();
            let is_override = self.fields.all.get(node.fields.start).is_some_and(Field::is_override);
            let mut heading = match current {
                _ if is_struct => (Heading::Named, self.group_label(node).unwrap_or(&node.name), true),
                // A label goes on over the bare uniforms that follow it.
                Some(labelled @ (Heading::Named, _, false)) if !is_override => labelled,
                _ if is_override => (Heading::Overrides, "", false),
                _ => (Heading::Uniforms, "", false),
            };
            for &member in if is_struct { &node.children[..] } else { std::slice::from_ref(root) } {
                if let Some(label) = self.group_label(&nodes[member]) {
                    heading = (Heading::Named, label, is_struct);
                }
                if self.is_all_fed(&nodes[member]) {
                    continue;
                }
                if current.replace(heading) != Some(heading) {
                    let key = format!("#{starts_open} {}", nodes[member].path);
                    is_open = self.push(Kind::Heading(heading.0), &key, heading.1, 0, Some(starts_open));
                }
                if is_open {
                    self.node(member, &nodes[member].name, 0);
                }
            }
        }
    }

    fn fed(&mut self) {
        let mut fed = self.leaves().filter(|(_, field)| field.feed.is_some()).peekable();
        let is_alone = self.rows.is_empty();
        if fed.peek().is_some() && self.push(Kind::Heading(Heading::Fed), "#fed", "", 0, Some(is_alone)) {
            fed.for_each(|(node, field)| self.node(node, short_path(self.fields, &field.path), 0));
        }
    }

    fn matches(&mut self, search: &str) {
        let matches = |field: &Field| {
            [&field.path, &field.hints.doc, &field.hints.doc_ko].iter().any(|text| fold(text).contains(search))
        };
        for (node, field) in self.leaves().filter(|(_, field)| matches(field)) {
            self.node(node, short_path(self.fields, &field.path), 0);
        }
    }

    fn node(&mut self, index: usize, label: &str, depth: u8) {
        let nodes = &self.fields.nodes;
        let node = &nodes[index];
        if node.children.is_empty() {
            return self.field(index, label, depth);
        }
        let starts_open = node.fields.len() <= 8 && (self.is_front || !(node.is_array || node.name.starts_with('[')));
        if self.push(Kind::Branch(index), &node.path, label, depth, Some(starts_open)) {
            for &child in &node.children {
                if let Some(label) = self.group_label(&nodes[child]).filter(|_| !node.is_array) {
                    let key = format!("#{}", nodes[child].path);
                    self.push(Kind::Heading(Heading::Named), &key, label, depth.saturating_add(1), None);
                }
                if self.is_front || !self.is_all_fed(&nodes[child]) {
                    self.node(child, &nodes[child].name, depth.saturating_add(1));
                }
            }
        }
    }

    fn field(&mut self, index: usize, label: &str, depth: u8) {
        let node = &self.fields.nodes[index];
        let Some(Field { shape, hints, .. }) = self.fields.all[node.fields.clone()].first() else { return };
        let starts_open = (shape.count() > 1).then_some(self.is_front && !hints.labels.is_empty());
        if self.push(Kind::Field(index), &node.path, label, depth, starts_open) {
            for part in 0..shape.rows {
                let (kind, label) = match shape.columns {
                    1 => (Kind::Component(index, part), component_name(hints, part, self.outline.language)),
                    _ => (Kind::MatrixRow(index, part), ""),
                };
                self.push(kind, &format!("{} {part}", node.path), label, depth.saturating_add(1), None);
            }
        }
    }
}

/// Without the variable's name, where that is still unambiguous.
pub fn short_path<'a>(fields: &Fields, path: &'a str) -> &'a str {
    let tail = path.split_once('.').filter(|(head, tail)| !head.contains('[') && fields.find(tail).is_ok());
    tail.map_or(path, |(_, tail)| tail)
}

pub fn component_name(hints: &Hints, component: usize, language: Language) -> &str {
    let is_colour = hints.widget == Widget::Color;
    let letters = if is_colour { ["r", "g", "b", "a"] } else { ["x", "y", "z", "w"] };
    names_in(language, &hints.labels, &hints.labels_ko).get(component).map_or(letters[component % 4], String::as_str)
}

/// The Korean names are optional.
pub fn names_in<'a>(language: Language, english: &'a [String], korean: &'a [String]) -> &'a [String] {
    if korean.is_empty() { english } else { language.pick(english, korean) }
}
