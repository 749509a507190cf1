//! The pass that writes a resource, so that a texel or a row leads to the invocation of the same number.

use crate::gpu::Look;
use crate::manifest::When;
use crate::scene::Scene;
use crate::scene::count::Scope;
use crate::scene::plan::{Dispatch, Pass, Work};
use crate::scene::selection::{Selection, Subresource};
use crate::trace::{Invocation, Target};
use crate::ui::Cx;
use crate::ui::turns::turns_of;

#[derive(Clone, Copy)]
pub struct Writer<'a> {
    scene: &'a Scene,
    pass: &'a Pass,
    turn: Option<u32>,
    /// It writes one layer, so its threads have no z for that.
    has_one_layer: bool,
}

impl<'a> Writer<'a> {
    /// Of the level and layer that are looked at: the last up to the pass and turn that it is viewed after. Otherwise
    /// the one that is being traced, or the last of all.
    pub fn of(cx: &Cx, scene: &'a Scene, part: (usize, Look), after: Option<(usize, Option<u32>)>) -> Option<Self> {
        let traced = cx.playground.traced().and_then(|target| target.pass.as_ref()).filter(|_| after.is_none());
        let (after, until) = after.unzip();
        let writer = |index: usize| {
            let until =
                until.flatten().filter(|_| after.is_some_and(|it| scene.plan.taking_turns_with(it).contains(&index)));
            Some((index, Self::if_it_writes(cx, scene, index, part, until)?))
        };
        let rank = |&(index, Self { pass, .. }): &(usize, Self)| {
            (Some(index) == after, Some(&pass.name) == traced, Some(index) < after, pass.when != When::Once)
        };
        let writers = (0..scene.plan.passes.len()).filter(|_| !cx.runtime.gpu().is_webgl()).filter_map(writer);
        writers.max_by_key(rank).map(|(_, writer)| writer)
    }

    fn if_it_writes(
        cx: &Cx,
        scene: &'a Scene,
        index: usize,
        (resource, look): (usize, Look),
        until: Option<u32>,
    ) -> Option<Self> {
        let pass = &scene.plan.passes[index];
        pass.writes().find(|&written| written == resource)?;
        let is_written = |it: &Selection| it.may_write && it.source.resource() == Some(resource) && !it.is_whole();
        let Some(selection) = pass.selections.iter().position(is_written) else {
            return (look.level == 0).then_some(Self { scene, pass, turn: until, has_one_layer: false });
        };
        let has_one_layer = pass.selections[selection].layer.is_some();
        let turn = turns_of(cx, index).into_iter().rfind(|turn| {
            let Subresource { level, layer } = turn.subresources[selection];
            let is_shown = u32::from(level) == look.level && (!has_one_layer || u32::from(layer) == look.slice);
            is_shown && until.is_none_or(|until| turn.number <= until)
        })?;
        Some(Self { scene, pass, turn: pass.repeat.map(|_| turn.number), has_one_layer })
    }

    pub fn name(self) -> &'a str {
        &self.pass.name
    }

    fn target(self, invocation: Invocation) -> Target {
        Target { invocation, pass: Some(self.pass.name.clone()), turn: self.turn }
    }

    pub fn of_texel(self, [x, y, z]: [u32; 3], size: [u32; 2]) -> Target {
        self.target(if self.pass.raster().is_some() {
            Invocation::pixel([x, y], size)
        } else {
            Invocation::Thread([x, y, if self.has_one_layer { 0 } else { z }])
        })
    }

    /// Where the traced invocation lies in a texture of this size, as 0..1.
    pub fn traced_place(self, cx: &Cx, size: [u32; 2], slice: u32) -> Option<[f64; 2]> {
        let is_own = |target: &&Target| {
            target.pass.as_ref() == Some(&self.pass.name) && (self.turn.is_none() || target.turn == self.turn)
        };
        match cx.playground.traced().filter(is_own)?.invocation {
            Invocation::Pixel(place) => Some(place),
            Invocation::Thread([x, y, z]) if z == slice || self.has_one_layer => {
                Some([0, 1].map(|axis| (f64::from([x, y][axis]) + 0.5) / f64::from(size[axis])))
            }
            _ => None,
        }
    }

    /// Rows are taken to run through the threads in reading order. None for a pass that draws.
    pub fn of_rows(self, cx: &Cx) -> Option<impl Fn(u64) -> Target + use<'a>> {
        let Work::Compute(dispatch) = &self.pass.work else { return None };
        let inputs = &cx.playground.inputs();
        let sizes = &self.scene.sizes(inputs, &cx.runtime.gpu().device.limits()).ok()?;
        let scope = Scope::new(&self.scene.fields, inputs, sizes);
        let group = self.scene.shader.module.entry_points[*self.pass.entry_points.first()?].workgroup_size;
        let threads = match dispatch {
            Dispatch::Threads(threads) => threads.size(&scope),
            Dispatch::Workgroups(groups) => {
                std::array::from_fn(|axis| groups.size(&scope)[axis].saturating_mul(group[axis]))
            }
            Dispatch::Indirect(_) => [1; 3],
        };
        let [width, height, depth] = threads.map(|side| u64::from(side.max(1)));
        Some(move |row: u64| {
            let id = if height * depth == 1 {
                [row, 0, 0]
            } else {
                [row % width, row / width % height, row / width / height]
            };
            self.target(Invocation::Thread(id.map(|along| along as u32)))
        })
    }
}
