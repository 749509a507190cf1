//! The short names of Direct3D samples, such as `uT` and `g_mWorldViewProj`, which say too little for other languages.

use super::{Feed, Fields};
use crate::assumption::Assumption;
use crate::names::Name;
use crate::shader::hints::Hints;

/// They say only that it is a global, a uniform, or of some type.
const PREFIXES: [&str; 7] = ["u", "g", "m", "f", "v", "cb", "mat"];
/// Any of them could be something else, so they are the camera's only where all three stand together.
const BASIS: [(&[&str], Feed); 3] = [
    (&["f", "fwd", "forward", "camfwd", "camforward"], Feed::CameraForward),
    (&["r", "right", "camright"], Feed::CameraRight),
    (&["u", "up", "camup"], Feed::CameraUp),
];
/// At 0 these leave a picture empty, and the program that set them is not here.
const NEVER_ZERO: [&str; 6] = ["steps", "maxsteps", "numsteps", "iterations", "freq", "frequency"];

impl Fields {
    pub(super) fn feed_by_terse_name(&mut self) {
        for block in 0..self.blocks.len() {
            let members = self.nodes[self.blocks[block].node].children.iter().map(|&member| &self.nodes[member]);
            let is_unhinted = |hints: &Hints| {
                let Hints { ranges, defaults, auto, manual, widget, log, .. } = hints;
                ranges.is_empty()
                    && defaults.is_empty()
                    && auto.is_none()
                    && *widget == Default::default()
                    && !manual
                    && !log
            };
            if self.nodes[self.blocks[block].node].hints.manual {
                continue;
            }
            let named: Vec<_> = members
                .filter(|node| node.children.is_empty() && is_unhinted(&node.hints))
                .map(|node| (node.fields.start, stem(&node.name)))
                .collect();
            let axis = |(names, feed): (&[&str], Feed)| {
                let fits = |(index, (stem, _)): &&(usize, (String, bool))| {
                    names.contains(&stem.as_str()) && feed.fits(self.all[*index].shape)
                };
                Some((named.iter().find(fits)?.0, feed))
            };
            let mut found = BASIS.into_iter().map(axis).collect::<Option<Vec<_>>>().unwrap_or_default();
            for (index, (stem, has_prefix)) in &named {
                found.extend(feed_of(stem, *has_prefix).map(|feed| (*index, feed)));
                if NEVER_ZERO.contains(&stem.as_str()) {
                    self.start_at_guess(block, *index);
                }
            }
            for (index, feed) in found {
                let (path, name) = (&self.all[index].path, feed.name());
                // What the usual rules have fed, or have refused to, stays so.
                if self.assumptions.iter().all(|earlier| earlier.subject != *path) {
                    self.feed_on(
                        Assumption::new(
                            path,
                            format!("fed `{name}`, going by its name"),
                            format!("이름을 보고 `{name}` 값을 넣습니다"),
                        ),
                        index,
                        feed,
                    );
                }
            }
        }
    }

    fn start_at_guess(&mut self, block: usize, index: usize) {
        let Some((path, numbers)) = self.guesses([index]).pop_first() else { return };
        let field = &mut self.all[index];
        field.shape.write(&numbers, &mut self.blocks[block].defaults[field.offset.unwrap_or(0) as usize..]);
        let value = numbers[0];
        field.default = numbers;
        self.assumptions.push(Assumption::new(
            &path,
            format!("starts at {value}, since 0 would draw nothing; `@default(…)` gives another value"),
            format!("0이면 그릴 것이 없어 {value}에서 시작합니다. 바꾸려면 `@default(…)`"),
        ));
    }
}

/// A name's words without its prefixes, run together, and whether it had any.
fn stem(name: &str) -> (String, bool) {
    let name = Name::new(name);
    let words: Vec<_> = name.words().collect();
    let prefixes = words.iter().take(words.len().saturating_sub(1)).take_while(|word| PREFIXES.contains(word)).count();
    (words[prefixes..].concat(), prefixes > 0)
}

fn feed_of(stem: &str, has_prefix: bool) -> Option<Feed> {
    match stem {
        "ro" | "campos" | "eyeposw" => Some(Feed::CameraEye),
        "asp" => Some(Feed::Aspect),
        "wvp" => Some(Feed::ViewProjection),
        "t" if has_prefix => Some(Feed::Time),
        _ if has_prefix => Feed::named(stem),
        _ => None,
    }
}
