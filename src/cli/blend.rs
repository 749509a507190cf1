//! `--blend`: a clip that moves from one preset to another.

use super::args::{self, Loaded, SceneArgs};
use crate::animation::check_blend;
use crate::diagnostic::Diagnostic;
use crate::export::Timing;
use crate::preset::Settings;
use crate::sources::Reader;

#[derive(clap::Args)]
pub struct BlendArgs {
    /// Blend from --preset, or the defaults, into this preset; may be repeated, and each gets an equal share of the time
    #[arg(long, value_name = "NAME|FILE", conflicts_with = "contact_sheet")]
    blend: Vec<String>,
    /// When the blending starts and ends, on the clock [default: an animation's first and last frames]
    #[arg(long, value_name = "START,END", value_parser = interval, requires = "blend")]
    blend_during: Option<[f64; 2]>,
}

impl BlendArgs {
    /// What the command line sets holds for each of the presets.
    pub fn settings(&self, args: &SceneArgs, loaded: &Loaded, timing: Option<Timing>) -> Result<Settings, Diagnostic> {
        let Loaded { place, scene, time, .. } = loaded;
        let clip = timing.map(|timing| [*time, time + f64::from(timing.frames().max(2) - 1) / timing.fps.max(1.0)]);
        let mut settings = loaded.settings.clone();
        for (index, name) in self.blend.iter().enumerate() {
            let [start, end] = self.blend_during.or(clip).ok_or_else(|| {
                let problem = Diagnostic::error("a single picture has no time to blend in");
                problem.hint("add `--duration`, or `--blend-during 0,1 --time 0.5` for the halfway picture")
            })?;
            let seconds = (end - start) / self.blend.len() as f64;
            let blends = settings.into_blends(start + index as f64 * seconds, seconds);
            settings = args.over(place.presets.open(&mut Reader::default(), name)?.resolve_strictly(scene)?, scene)?;
            settings.animation.blends = blends;
        }
        settings.check().map_err(Diagnostic::error).map(|()| settings)
    }
}

fn interval(text: &str) -> Result<[f64; 2], String> {
    let (start, end) = text.split_once(',').ok_or("expected START,END in seconds")?;
    let (start, end) = (args::seconds(start)?, args::seconds(end)?);
    check_blend(end - start).map(|()| [start, end])
}
