//! What the teacher looks into: a variable drawn as the picture, and a wipe.

use serde::{Deserialize, Serialize};

use crate::playground::{Command, Comparison, Inspection, Playground, Shown};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub shown: Option<Shown>,
    /// The other side's scene and preset, by their names.
    pub compared: Option<(String, Option<String>)>,
}

impl View {
    pub fn of(inspection: &Inspection) -> Self {
        let compared = inspection.comparison.as_ref().map(|other| (other.scene.name.clone(), other.preset.clone()));
        Self { shown: inspection.shown.clone(), compared }
    }

    /// A scene that the playground does not list is not compared with.
    pub fn command(&self, playground: &Playground) -> Command {
        let comparison = self.compared.clone().and_then(|(name, preset)| {
            let mut scenes = playground.catalog().scenes.iter().chain([playground.place()]);
            Some(Comparison { scene: scenes.find(|scene| scene.name == name)?.clone(), preset })
        });
        let inspection = Inspection { shown: self.shown.clone(), comparison, ..playground.inspection().clone() };
        Command::Inspect(Box::new(inspection))
    }
}
