//! The passes and resources that compute.toys gives a shader: each entry point runs, in the order of the text.

use naga::valid::{GlobalUse, ModuleInfo};
use naga::{AddressSpace, Module, ShaderStage, TypeInner};

use super::directives::{Directives, Dispatch};
use crate::manifest::{
    Address, ComputeEntry, Filter, Formula, InputTexture, Manifest, PassEntry, RepeatEntry, ResourceEntry,
    SamplerEntry, TextureEntry, When,
};
use crate::ron_file::{Entries, Located};

/// What the host gives each buffer, and so what a runtime-sized array may fill.
const BUFFER_BYTES: u32 = 128 << 20;
const PASS_LAYERS: u32 = 4;

/// A valid shader with what it has asked of its host.
pub struct Toy<'a> {
    pub module: &'a Module,
    pub info: &'a ModuleInfo,
    pub directives: &'a Directives,
    /// The names that the prelude declares.
    pub supplied: &'a [String],
    /// The size that `SCREEN_WIDTH` and `SCREEN_HEIGHT` gave, if the shader has them.
    pub screen: Option<[u32; 2]>,
    pub has_wide_passes: bool,
}

impl Toy<'_> {
    pub fn manifest(&self) -> Manifest {
        let resources = Entries(self.resources().into_iter().map(|(name, entry)| (named(name), entry)).collect());
        Manifest { passes: Some(self.passes()), resources, output: Some(named("screen")), ..Manifest::default() }
    }

    /// Whether some entry point uses a variable of the prelude.
    pub fn needs(&self, name: &str) -> bool {
        self.entries().any(|entry| self.uses(entry, name))
    }

    fn uses(&self, entry: usize, name: &str) -> bool {
        let is_it = |variable: &naga::GlobalVariable| variable.name.as_deref() == Some(name);
        let usage = self.info.get_entry_point(entry);
        self.supplied.iter().any(|supplied| supplied == name)
            && self.module.global_variables.iter().any(|(handle, own)| is_it(own) && !usage[handle].is_empty())
    }

    fn entries(&self) -> impl Iterator<Item = usize> {
        (0..self.module.entry_points.len())
            .filter(|&entry| self.module.entry_points[entry].stage == ShaderStage::Compute)
    }

    fn size(&self) -> Located<Formula> {
        self.screen
            .map_or(Formula::located("screen"), |sides| Formula(sides.map(|side| side.to_string()).into()).into())
    }

    /// Whether it writes something other than the screen, which a later frame may read.
    fn leaves_state(&self, entry: usize) -> bool {
        self.module.global_variables.iter().any(|(handle, variable)| {
            let writes = self.info.get_entry_point(entry)[handle].intersects(GlobalUse::WRITE | GlobalUse::ATOMIC);
            writes && variable.binding.is_some() && variable.name.as_deref() != Some("screen")
        })
    }

    fn dispatch(&self, entry: usize) -> Option<&Dispatch> {
        self.directives.dispatches.get(&self.module.entry_points[entry].name)
    }

    /// What leaves state runs in ticks, so that `time.frame` skips no number and any time can be replayed.
    fn passes(&self) -> Vec<PassEntry> {
        // naga lists an entry point after what it depends on, and so keeps the order of the text among them.
        let times = |entry| self.dispatch(entry).map_or(1, |dispatch| dispatch.times);
        let first_recurring = self.entries().find(|&entry| times(entry) > 0 && self.leaves_state(entry));
        let last_of_state = first_recurring.and(self.entries().filter(|&entry| self.leaves_state(entry)).last());
        let pass = |entry: usize| {
            let is_first_tick = times(entry) == 0 && first_recurring.is_some_and(|first| first < entry);
            let when = match times(entry) {
                0 if !is_first_tick => When::Once,
                _ if is_first_tick || Some(entry) <= last_of_state => When::Tick,
                _ => When::Frame,
            };
            let workgroups = self.dispatch(entry).and_then(|dispatch| dispatch.workgroups);
            // `pass_in` is what `pass_out` held as the dispatch began.
            let needs_copy = self.uses(entry, "pass_in") && self.uses(entry, "pass_out");
            let compute = PassEntry::Compute(ComputeEntry {
                entry: named(&self.module.entry_points[entry].name),
                when,
                enabled: is_first_tick.then(|| Formula::located("max(0, 1 - time.frame)")),
                threads: workgroups.is_none().then(|| self.size()),
                workgroups: workgroups.map(|counts| Formula(counts.map(|count| count.to_string()).into()).into()),
                bind: Entries(Vec::from_iter(needs_copy.then(|| (named("pass_in"), named("pass_previous"))))),
                ..ComputeEntry::default()
            });
            if times(entry) <= 1 && !needs_copy {
                return compute;
            }
            let times = Formula::located(times(entry).max(1));
            PassEntry::Repeat(RepeatEntry { times, passes: vec![compute], ..RepeatEntry::default() })
        };
        self.entries().map(pass).collect()
    }

    fn resources(&self) -> Vec<(&str, ResourceEntry)> {
        let mut resources = Vec::new();
        if self.needs("pass_in") || self.needs("pass_out") {
            let format = Some(named(if self.has_wide_passes { "rgba32float" } else { "rgba16float" }));
            let (size, layers) = (Some(self.size()), Some(Formula::located(PASS_LAYERS)));
            resources
                .push(("pass", ResourceEntry::Texture(TextureEntry { size, format, layers, ..Default::default() })));
        }
        for (handle, variable) in self.module.global_variables.iter() {
            let (name, ty) = (variable.name.as_deref().unwrap_or_default(), &self.module.types[variable.ty].inner);
            let is_used = self.entries().any(|entry| !self.info.get_entry_point(entry)[handle].is_empty());
            let entry = match (variable.space, ty) {
                (AddressSpace::Storage { .. }, _) if is_used => {
                    let (head, stride) = crate::shader::buffer_layout(self.module, ty);
                    let count = u64::from(BUFFER_BYTES).saturating_sub(head).checked_div(stride);
                    ResourceEntry::Buffer { count: count.map(Formula::located), clear: false }
                }
                (_, TypeInner::Sampler { .. }) if self.needs(name) => ResourceEntry::Sampler(SamplerEntry {
                    filter: if name.starts_with("nearest") { Filter::Nearest } else { Filter::Linear },
                    address: if name.ends_with("repeat") { Address::Repeat } else { Address::Clamp },
                    ..SamplerEntry::default()
                }),
                _ if name == "toy_keys" && is_used => ResourceEntry::Input(InputTexture::Keys),
                _ if name == "screen" && self.screen.is_some() => {
                    ResourceEntry::Texture(TextureEntry { size: Some(self.size()), ..Default::default() })
                }
                _ => continue,
            };
            resources.push((name, entry));
        }
        resources
    }
}

pub fn named(name: &str) -> Located<String> {
    name.to_owned().into()
}
