//! A place in a trace that can be found again in the next one, though the values or the code have changed.

use serde::{Deserialize, Serialize};

use super::{Site, Step, Trace};

/// The calls and turns that lead to a step, outermost first, and then that step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark(Vec<Spot>);

/// It names no line, since lines move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Spot {
    function: String,
    name: String,
    /// Among the sites with the same function and name.
    nth: usize,
    turn: Option<u32>,
}

impl Trace {
    pub fn bookmark(&self, at: usize) -> Bookmark {
        let spot = |index: usize| {
            let Step { site, .. } = &self.steps[index];
            let nth = self.namesakes(&site.function, &site.name).take_while(|other| other.index < site.index).count();
            let turn = self.steps[index].turn_number();
            Spot { function: site.function.to_string(), name: site.name.to_string(), nth, turn }
        };
        let mut spots: Vec<_> = std::iter::successors(Some(at), |&step| self.steps[step].parent()).map(spot).collect();
        spots.reverse();
        Bookmark(spots)
    }

    /// The marked step, or else the nearest before it. A loop that has become shorter gives its last turn.
    pub fn find(&self, Bookmark(spots): &Bookmark) -> Option<usize> {
        let mut found = None;
        for spot in spots.iter().take_while(|spot| self.sites.iter().any(|site| *site.function == *spot.function)) {
            let wanted = self.namesakes(&spot.function, &spot.name).nth(spot.nth).map(|site| site.index);
            let is_not_later =
                |step: &Step| wanted.is_none_or(|wanted| (step.site.index, step.turn_number()) <= (wanted, spot.turn));
            let within = found.map_or(0..self.steps.len(), |parent| self.inside(parent));
            let mut children = within.filter(|&index| self.steps[index].parent() == found);
            let Some(child) = children.rfind(|&index| is_not_later(&self.steps[index])) else { break };
            found = Some(child);
            if Some(self.steps[child].site.index) != wanted {
                break;
            }
        }
        found
    }

    fn namesakes(&self, function: &str, name: &str) -> impl Iterator<Item = &Site> {
        self.sites.iter().map(|site| &**site).filter(move |site| *site.function == *function && *site.name == *name)
    }
}
