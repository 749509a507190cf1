//! Starting values for fields that their own host would have filled, going by their names and shapes.

use super::{Field, Fields, Values};
use crate::names::Name;

/// Apart from each other, so that `color0` and `color1` make a pattern.
const COLOURS: [[f64; 3]; 4] = [[0.95, 0.6, 0.25], [0.2, 0.45, 0.85], [0.4, 0.75, 0.35], [0.9, 0.9, 0.85]];
/// Words for which 0 is as good as anything.
const RESTING: &str = "pad padding unused offset mode flip index seed center centre angle rotate rotation";

impl Fields {
    /// A value for each of these fields that has no hints, is not fed and is all zero.
    pub fn guesses(&self, fields: impl IntoIterator<Item = usize>) -> Values {
        let is_blank = |field: &&Field| {
            field.feed.is_none() && field.hints.defaults.is_empty() && field.default.iter().all(|&number| number == 0.0)
        };
        let mut colours = COLOURS.iter().cycle();
        let guess = |field: &Field| {
            let (name, path) = (Name::new(field.path.rsplit('.').next()?), Name::new(&field.path));
            let says = |words: &str| {
                name.words().any(|own| words.split(' ').any(|word| own == word || own.strip_suffix('s') == Some(word)))
            };
            let (is_float, is_triple) = (field.shape.scalar.is_float(), field.shape.rows > 2);
            let is_light = path.has_any(&["light", "lights", "sun"]);
            let numbers = match () {
                _ if says(RESTING) || field.shape.columns > 1 || field.bounds(0).is_some() => return None,
                _ if is_triple && says("col color colour tint albedo") => [&colours.next()?[..], &[1.0]].concat(),
                _ if is_triple && (says("light sun dir direction eye") || is_light && says("pos position")) => {
                    vec![0.8, 1.2, 0.5, 0.0]
                }
                _ if says("pos position origin translate translation") => return None,
                _ if says("width height iter iteration steps") && !is_float => vec![64.0; 4],
                _ if says("shine shininess grid count num number freq frequency") || !is_float => vec![8.0; 4],
                _ if says("ambient thick thickness") => vec![0.1; 4],
                _ if says("radius rough roughness threshold mix blend progress") => vec![0.5; 4],
                _ => vec![1.0; 4],
            };
            Some((field.path.clone(), field.fit(&numbers)))
        };
        fields.into_iter().map(|index| &self.all[index]).filter(is_blank).filter_map(guess).collect()
    }
}
