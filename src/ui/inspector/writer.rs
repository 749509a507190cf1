//! The pass that writes a resource, so that a texel or a row leads to the invocation of the same number.

use crate::manifest::When;
use crate::scene::Scene;
use crate::scene::count::Scope;
use crate::scene::plan::{Dispatch, Pass, Work};
use crate::trace::{Invocation, Target};
use crate::ui::Cx;

#[derive(Clone, Copy)]
pub struct Writer<'a> {
    scene: &'a Scene,
    pass: &'a Pass,
}

impl<'a> Writer<'a> {
    /// The last up to the pass that it is viewed after. Otherwise the one that is being traced, or the last of all.
    pub fn of(cx: &Cx, scene: &'a Scene, resource: usize, after: Option<usize>) -> Option<Self> {
        let traced = cx.playground.traced().and_then(|target| target.pass.as_ref()).filter(|_| after.is_none());
        let writers = scene.plan.passes.iter().enumerate().filter(|(_, pass)| pass.writes().any(|it| it == resource));
        let rank = |&(index, pass): &(usize, &Pass)| {
            (Some(index) == after, Some(&pass.name) == traced, Some(index) < after, pass.when != When::Once)
        };
        let (_, pass) = writers.max_by_key(rank).filter(|_| !cx.runtime.gpu().is_webgl())?;
        Some(Self { scene, pass })
    }

    pub fn name(self) -> &'a str {
        &self.pass.name
    }

    fn target(self, invocation: Invocation) -> Target {
        Target { invocation, pass: Some(self.pass.name.clone()) }
    }

    pub fn of_texel(self, [x, y, z]: [u32; 3], size: [u32; 2]) -> Target {
        self.target(if self.pass.raster().is_some() {
            Invocation::pixel([x, y], size)
        } else {
            Invocation::Thread([x, y, z])
        })
    }

    /// Where the traced invocation lies in a texture of this size, as 0..1.
    pub fn traced_place(self, cx: &Cx, size: [u32; 2], slice: u32) -> Option<[f64; 2]> {
        match cx.playground.traced().filter(|target| target.pass.as_ref() == Some(&self.pass.name))?.invocation {
            Invocation::Pixel(place) => Some(place),
            Invocation::Thread([x, y, z]) if z == slice => {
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
