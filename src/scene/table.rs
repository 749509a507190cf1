//! A buffer's bytes as rows and columns, by the type that the shader gives it.

use std::ops::Range;

use naga::{ArraySize, Handle, Module, Type, TypeInner};

use super::Scene;
use crate::params::{Scalar, Shape};
use crate::shader::buffer_layout;

/// An element with more parts than this shows only its first ones.
const MAX_COLUMNS: usize = 256;

/// One array of a buffer, or all that lies outside its arrays as a single row.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The way to it from the buffer, such as `.blades`; empty for the buffer itself.
    pub path: String,
    pub type_name: String,
    pub columns: Vec<Column>,
    /// Whether some columns are left out.
    pub is_cut: bool,
    pub is_array: bool,
    offset: u64,
    stride: u64,
    /// None if the buffer's size decides.
    length: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// The way to it from the row, such as `.root`; empty for the row itself.
    pub path: String,
    pub type_name: String,
    pub shape: Shape,
    offset: u64,
}

impl Scene {
    /// The tables of the buffer with this index in the plan.
    pub fn tables(&self, resource: usize) -> Vec<Table> {
        let module = &self.shader.module;
        let bindings = self.plan.passes.iter().flat_map(|pass| &pass.bindings);
        let types = bindings
            .filter(|binding| binding.resource() == Some(resource))
            .map(|binding| module.global_variables[binding.variable].ty);
        // Of several declarations, the one that decided its size.
        let largest = types.max_by_key(|&ty| {
            let (head, stride) = buffer_layout(module, &module.types[ty].inner);
            (stride, head)
        });
        let Some(ty) = largest else { return vec![Table::of_words()] };
        let mut tables = vec![Table::new(String::new(), self.shader.type_name(ty))];
        self.add_part(&mut tables, ty, String::new(), 0);
        tables.retain(|table| !table.columns.is_empty());
        tables
    }

    fn add_part(&self, tables: &mut Vec<Table>, ty: Handle<Type>, path: String, offset: u64) {
        match self.shader.module.types[ty].inner {
            TypeInner::Array { base, size, stride } if tables.len() < MAX_COLUMNS => {
                let length = if let ArraySize::Constant(length) = size { Some(length.get().into()) } else { None };
                let empty = Table::new(path, self.shader.type_name(ty));
                let mut table = Table { is_array: true, offset, stride: stride.into(), length, ..empty };
                self.add_columns(&mut table, base, String::new(), 0);
                tables.push(table);
            }
            TypeInner::Struct { .. } if !tables[0].is_cut => {
                for (ty, name, inside) in parts(&self.shader.module, ty) {
                    self.add_part(tables, ty, format!("{path}{name}"), offset + inside);
                }
            }
            _ => self.add_columns(&mut tables[0], ty, path, offset),
        }
    }

    fn add_columns(&self, table: &mut Table, ty: Handle<Type>, path: String, offset: u64) {
        table.is_cut |= table.columns.len() == MAX_COLUMNS;
        if table.is_cut {
            return;
        }
        for (ty, name, inside) in parts(&self.shader.module, ty) {
            self.add_columns(table, ty, format!("{path}{name}"), offset + inside);
        }
        if let Some(shape) = Shape::of(&self.shader.module.types[ty].inner) {
            table.columns.push(Column { path, type_name: self.shader.type_name(ty), shape, offset });
        }
    }
}

/// The members or elements of a type, each with its name and offset.
fn parts(module: &Module, ty: Handle<Type>) -> Vec<(Handle<Type>, String, u64)> {
    match module.types[ty].inner {
        TypeInner::Struct { ref members, .. } => (members.iter())
            .map(|member| (member.ty, format!(".{}", member.name.as_deref().unwrap_or_default()), member.offset.into()))
            .collect(),
        TypeInner::Array { base, size: ArraySize::Constant(length), stride } => (0..u64::from(length.get()))
            .take(MAX_COLUMNS + 1)
            .map(|index| (base, format!("[{index}]"), index * u64::from(stride)))
            .collect(),
        _ => Vec::new(),
    }
}

impl Table {
    fn new(path: String, type_name: String) -> Self {
        let columns = Vec::new();
        Self { path, type_name, columns, is_cut: false, is_array: false, offset: 0, stride: 0, length: Some(1) }
    }

    /// For a buffer that no pass binds.
    fn of_words() -> Self {
        let shape = Shape { scalar: Scalar::U32, rows: 1, columns: 1 };
        let columns = vec![Column { path: String::new(), type_name: "u32".into(), shape, offset: 0 }];
        Self { columns, is_array: true, stride: 4, length: None, ..Self::new(String::new(), "array<u32>".into()) }
    }

    pub fn rows(&self, buffer_size: u64) -> u64 {
        self.length.unwrap_or_else(|| buffer_size.saturating_sub(self.offset) / self.stride)
    }

    /// What to read back for these rows, of which there is at least one. Both ends are multiples of 4.
    pub fn bytes(&self, rows: &Range<u64>) -> Range<u64> {
        let end_of = |column: &Column| {
            column.offset + (column.shape.offset_of(column.shape.count() - 1) + column.shape.scalar.bytes()) as u64
        };
        let end = self.start_of(rows.end - 1) + self.columns.last().map_or(0, end_of);
        self.start_of(rows.start) / 4 * 4..end.next_multiple_of(4)
    }

    /// One cell, out of the bytes that were read back for `rows`.
    pub fn cell(&self, rows: &Range<u64>, bytes: &[u8], row: u64, column: &Column) -> Option<Vec<f64>> {
        let start = rows.contains(&row).then(|| self.start_of(row) + column.offset - self.bytes(rows).start)?;
        Some(column.shape.read(&bytes[start as usize..]))
    }

    fn start_of(&self, row: u64) -> u64 {
        self.offset + row * self.stride
    }
}
