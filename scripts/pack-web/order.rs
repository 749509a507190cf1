//! Gzip looks back only 32 KiB, so it packs a module better when similar functions lie side by side.

use std::collections::HashMap;
use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser, Payload, TypeRef,
};

/// Leaves out the names, and every other custom section.
pub fn like_beside_like(wasm: &[u8]) -> anyhow::Result<Vec<u8>> {
    let (mut imported, mut bodies, mut names) = (0, Vec::new(), HashMap::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            Payload::CustomSection(section) => {
                let KnownCustom::Name(section) = section.as_known() else { continue };
                for part in section {
                    let Name::Function(functions) = part? else { continue };
                    // Without its hash, a name is the same for each type that a generic function is made for.
                    names.extend(functions.into_iter().flatten().map(|it| (it.index, it.name.split("17h").next())));
                }
            }
            _ => {}
        }
    }
    let mut order = Vec::from_iter(0..bodies.len());
    order.sort_by_key(|&old| (names.get(&(imported + old as u32)), bodies[old]));
    let mut indices = Vec::from_iter(0..imported + bodies.len() as u32);
    order.iter().zip(imported..).for_each(|(old, new)| indices[imported as usize + old] = new);
    let mut module = Module::new();
    Reorder { order, indices }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

struct Reorder {
    /// The old places of the module's own functions, in their new order.
    order: Vec<usize>,
    /// The new index of every function, by its old one.
    indices: Vec<u32>,
}

impl Reencode for Reorder {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.indices[old as usize])
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader) -> Result<(), Error> {
        Ok(())
    }

    fn parse_function_section(&mut self, new: &mut FunctionSection, old: FunctionSectionReader) -> Result<(), Error> {
        let types: Vec<_> = old.into_iter().collect::<Result<_, _>>()?;
        self.order.iter().for_each(|&place| _ = new.function(types[place]));
        Ok(())
    }

    fn parse_code_section(&mut self, new: &mut CodeSection, old: CodeSectionReader) -> Result<(), Error> {
        let bodies: Vec<_> = old.into_iter().collect::<Result<_, _>>()?;
        self.order.clone().into_iter().try_for_each(|place| self.parse_function_body(new, bodies[place].clone()))
    }
}
