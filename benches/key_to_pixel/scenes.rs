//! The pictures behind the interface. All three move, and have no lesson, so that their panes lie alike.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::black_box::{SCREEN, cannot_run};

/// About how many pixels the panes leave to the picture.
const PICTURE: f64 = 970.0 * 640.0;
const HEAVY_FRAME_MS: f64 = 1000.0;
/// Enough for the fields pane to scroll.
const FIELDS: usize = 40;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Scene {
    #[value(skip)]
    Light,
    Meadow,
    /// A loop in each pixel, of as many turns as make a frame take a second
    Heavy,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Scaling {
    /// Sward may lower the render scale
    Automatic,
    /// A preset holds it at 1
    Pinned,
}

pub struct Scenes<'a> {
    sward: &'a Path,
    folder: TempDir,
}

impl<'a> Scenes<'a> {
    pub fn write(sward: &'a Path) -> Result<Self> {
        let scenes = Self { sward, folder: tempfile::tempdir()? };
        fs::write(scenes.pinning_preset(), "(render_scale: 1.0, values: {})")?;
        for name in ["lib", "meadow"] {
            let copy = scenes.folder.path().join(name);
            fs::create_dir(&copy)?;
            for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders").join(name))? {
                let file = file?;
                if file.path().extension().is_some_and(|extension| extension != "md") {
                    fs::copy(file.path(), copy.join(file.file_name()))?;
                }
            }
        }
        fs::write(scenes.path(Scene::Light), shader(1))?;
        let turns = scenes.heavy_turns()?;
        fs::write(scenes.path(Scene::Heavy), shader(turns))?;
        println!("The heavy shader takes {turns} turns in each pixel.");
        Ok(scenes)
    }

    pub fn command(&self, scene: Scene, scaling: Scaling) -> Command {
        let mut command = Command::new(self.sward);
        command.arg(self.path(scene)).arg(format!("--size={}x{}", SCREEN[0], SCREEN[1]));
        if scaling == Scaling::Pinned {
            command.arg("--preset").arg(self.pinning_preset());
        }
        command
    }

    /// Scales up from a small trial.
    fn heavy_turns(&self) -> Result<u32> {
        let (turns, side) = (500, 256);
        fs::write(self.path(Scene::Heavy), shader(turns))?;
        let mut bench = Command::new(self.sward);
        bench.arg("bench").arg(self.path(Scene::Heavy)).args([
            "--json",
            "--frames=5",
            &format!("--size={side}x{side}"),
        ]);
        let output = bench.output().with_context(|| cannot_run(self.sward))?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
        let frame_ms = report["wall_ms"].as_f64().context("no `wall_ms`")? * PICTURE / f64::from(side * side);
        Ok((f64::from(turns) * HEAVY_FRAME_MS / frame_ms) as u32)
    }

    fn path(&self, scene: Scene) -> PathBuf {
        self.folder.path().join(match scene {
            Scene::Light => "light.wgsl",
            Scene::Meadow => "meadow/main.wgsl",
            Scene::Heavy => "heavy.wgsl",
        })
    }

    fn pinning_preset(&self) -> PathBuf {
        self.folder.path().join("pinned.ron")
    }
}

fn shader(turns: u32) -> String {
    let fields: String = (0..FIELDS).map(|n| format!("/// @range(0, 1) @default(0.5)\nlevel_{n}: f32,\n")).collect();
    format!(
        "struct Levels {{\n{fields}}}
        @group(0) @binding(0) var<uniform> levels: Levels;
        @group(0) @binding(1) var<uniform> time: f32;

        @fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {{
            var wave = uv;
            for (var turn = 0; turn < {turns}; turn++) {{
                wave = 0.5 * sin(wave.yx + 6.0 * uv + time);
            }}
            return vec4f(0.5 + wave, 0.5 + 0.5 * levels.level_0, 1.0);
        }}"
    )
}
