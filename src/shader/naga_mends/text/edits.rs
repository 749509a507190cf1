//! Changes to a text, and the way back from the changed text's bytes to the original's.

use std::ops::Range;

use naga::{Arena, Block, Module, Span};

use crate::shader::rewrite::walk;

/// These bytes become this text. Edits never overlap.
pub type Edit = (Range<usize>, String);

#[derive(Default)]
pub struct Edited {
    pub text: String,
    /// The bytes of each edit: here, and in the original.
    places: Vec<(Range<usize>, Range<usize>)>,
}

impl Edited {
    pub fn new(original: &str, mut edits: Vec<Edit>) -> Self {
        edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        let (mut edited, mut copied) = (Self::default(), 0);
        for (bytes, text) in edits {
            edited.text.push_str(&original[copied..bytes.start]);
            copied = bytes.end;
            edited.places.push((edited.text.len()..edited.text.len() + text.len(), bytes));
            edited.text.push_str(&text);
        }
        edited.text.push_str(&original[copied..]);
        edited
    }

    /// A span that starts or ends inside an edit takes in all that the edit replaced.
    pub fn original(&self, span: Span) -> Span {
        let Some(Range { start, end }) = span.to_range() else { return span };
        let last_before = |at: usize| self.places[..self.places.partition_point(|(new, _)| new.start < at)].last();
        let start = last_before(start + 1)
            .map_or(start, |(new, old)| if start < new.end { old.start } else { old.end + (start - new.end) });
        let end = last_before(end).map_or(end, |(new, old)| old.end + end.saturating_sub(new.end));
        Span::from(start..end.max(start))
    }

    /// Makes a module that was parsed from the edited text point into the original.
    pub fn restore_spans(&self, module: &mut Module) {
        let types = module.types.take();
        for (handle, ty) in types.iter() {
            module.types.insert(ty.clone(), self.original(types.get_span(handle)));
        }
        self.restore_arena(&mut module.constants);
        self.restore_arena(&mut module.overrides);
        self.restore_arena(&mut module.global_variables);
        self.restore_arena(&mut module.global_expressions);
        self.restore_arena(&mut module.functions);
        for function in walk::functions_mut(module) {
            self.restore_arena(&mut function.local_variables);
            self.restore_arena(&mut function.expressions);
            self.restore_block(&mut function.body);
        }
    }

    fn restore_arena<T>(&self, arena: &mut Arena<T>) {
        for (_, item, span) in arena.take().drain() {
            arena.append(item, self.original(span));
        }
    }

    fn restore_block(&self, block: &mut Block) {
        walk::rebuild(block, &mut |statement, span, block| block.push(statement, self.original(span)));
    }
}
