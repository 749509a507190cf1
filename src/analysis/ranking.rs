//! Which completions match what has been typed, and how well.

use super::Completion;

/// A longer list is never read to its end.
const MAX_ITEMS: usize = 200;

/// Equal matches keep their order.
pub fn keep_matches(items: &mut Vec<Completion>, typed: &str) {
    let mut ranked: [Vec<Completion>; 5] = Default::default();
    for item in items.drain(..) {
        if let Some(rank) = rank(&item.label, typed) {
            ranked[rank].push(item);
        }
    }
    items.extend(ranked.into_iter().flatten().take(MAX_ITEMS));
}

/// The word itself, its start, that in another case, the start of a word in it, then its letters with gaps.
fn rank(label: &str, typed: &str) -> Option<usize> {
    let starts = |text: &str| text.get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed));
    let mut inner_words = label.char_indices().filter(|&(at, c)| c.is_uppercase() || label[..at].ends_with('_'));
    let (mut letters, mut wanted) = (label.chars(), typed.chars());
    let is_alike = |a: char, b: char| a.eq_ignore_ascii_case(&b);
    Some(match () {
        () if label == typed => 0,
        () if label.starts_with(typed) => 1,
        () if starts(label) => 2,
        () if typed.len() > 1 && inner_words.any(|(at, _)| starts(&label[at..])) => 3,
        () if is_alike(letters.next()?, wanted.next()?) && wanted.all(|c| letters.any(|own| is_alike(own, c))) => 4,
        () => return None,
    })
}
