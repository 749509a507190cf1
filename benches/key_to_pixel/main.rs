//! Times a key, a drag and a scroll in the real window, over light and heavy pictures:
//! `cargo bench --bench key_to_pixel`. Needs Xvfb and xdotool.

#[path = "../black_box/mod.rs"]
#[allow(dead_code)]
mod black_box;
mod scenes;
mod window;

use anyhow::Result;
use clap::Parser;

use self::black_box::Subject;
use self::scenes::{Scaling, Scene, Scenes};
use self::window::Window;

#[derive(Parser)]
struct Args {
    #[command(flatten)]
    subject: Subject,
    /// What to set beside the light scene
    #[arg(long, value_delimiter = ',', default_value = "meadow,heavy")]
    scenes: Vec<Scene>,
    #[arg(long, value_delimiter = ',', default_value = "automatic,pinned")]
    scaling: Vec<Scaling>,
}

fn main() -> Result<()> {
    let Args { subject, scenes: compared, scaling } = Args::parse();
    let scenes = Scenes::write(&subject.sward)?;
    println!("From an input to its first pixel in ms: the median (and worst) of {}\n", subject.repeats);
    println!("{:11}{:8}{:>16}{:>16}{:>16}   ÷ light", "Scaling", "Scene", "Key", "Drag", "Scroll");
    for scaling in scaling {
        let mut light = None;
        for &scene in [Scene::Light].iter().chain(&compared) {
            let mut window = Window::open(&mut scenes.command(scene, scaling))?;
            let (drag, scroll) = (window.drags(subject.repeats)?, window.scrolls(subject.repeats)?);
            let key = window.keys(subject.repeats)?;
            let medians = [key.median, drag.median, scroll.median];
            let light = *light.get_or_insert(medians);
            let ratios = [0, 1, 2].map(|input| format!("{:.1}", medians[input] / light[input])).join(", ");
            let [scaling, scene] = [format!("{scaling:?}"), format!("{scene:?}")];
            println!("{scaling:11}{scene:8}{key:>16}{drag:>16}{scroll:>16}   {ratios}");
        }
    }
    Ok(())
}
