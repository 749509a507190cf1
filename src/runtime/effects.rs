//! What each of the playground's effects does.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Message, Outbox, Runtime};
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::jobs::Turn;
use crate::playground::{Catalog, Effect, Event};
use crate::scene::Scene;
use crate::sources::{Overlay, Reader};
use crate::watch::Job;

impl Runtime {
    /// Until there are none left. Returns the first failure, or else any backup.
    pub(super) fn perform_effects(&mut self) -> Result<Option<PathBuf>, Diagnostic> {
        let mut outcome = Ok(None);
        while let Some(effect) = self.playground.take_effect() {
            let next = self.perform(effect);
            outcome = outcome.and_then(|backup| Ok(next?.or(backup)));
        }
        outcome
    }

    fn perform(&mut self, effect: Effect) -> Result<Option<PathBuf>, Diagnostic> {
        let (place, mut backup) = (self.playground.place(), None);
        let answer = match effect {
            Effect::Open => {
                self.player.close_scene();
                let (attempts, tweaks) = (self.attempts.refresh(place), self.store.load(place));
                self.handle(Event::Attempts(attempts));
                Some(Event::Opened(tweaks))
            }
            Effect::Build(request) => {
                self.request_build(request);
                None
            }
            Effect::ReadCatalog { at_once } => {
                self.catalog_turn = (self.catalog_turn.0.next(), !at_once);
                let (overlay, scene) = (self.overlay().clone(), self.scene().cloned());
                let request =
                    CatalogRequest { turn: self.catalog_turn.0.clone(), place: place.clone(), overlay, scene };
                let catalog = at_once.then(|| request.read(&mut Reader::with_overlay(request.overlay.clone())));
                self.catalog_reader.request(request);
                catalog.map(|catalog| Event::Catalog(catalog.into()))
            }
            Effect::DecodeSound(turn, request) => {
                self.decode_sound(turn, request);
                None
            }
            Effect::KeepTweaks(tweaks) => {
                self.store.save(place, &tweaks);
                None
            }
            Effect::KeepAttempts => {
                self.attempts.save(place, self.playground.attempts());
                None
            }
            Effect::AssumeTweaks(tweaks) => {
                self.store.assume(place, &tweaks);
                None
            }
            Effect::SavePreset { name, settings, scene, overwrite } => {
                backup = place.presets.save(&name, &settings, &scene, overwrite)?;
                Some(Event::PresetSaved(name))
            }
            Effect::RenamePreset { from, to } => {
                place.presets.rename(&from, &to)?;
                Some(Event::PresetRenamed { from, to })
            }
            Effect::DeletePreset(name) => {
                backup = Some(place.presets.delete(&name)?);
                Some(Event::PresetDeleted(name))
            }
            Effect::CopyCourse(course, folder) => {
                let copy = course.copy_to(&folder)?;
                let scene = copy.scene(if place.course.is_some() { &place.name } else { "starter" });
                self.attempts.save(&scene, self.playground.attempts());
                Some(Event::CourseCopied(course, copy, scene))
            }
            Effect::Abandon => {
                self.player.abandon();
                None
            }
        };
        answer.into_iter().for_each(|event| self.handle(event));
        Ok(backup)
    }
}

pub struct CatalogRequest {
    turn: Turn,
    place: SceneRef,
    overlay: Overlay,
    scene: Option<Arc<Scene>>,
}

impl CatalogRequest {
    fn read(&self, reader: &mut Reader) -> Catalog {
        Catalog::read(reader, &self.place, self.scene.as_deref())
    }
}

pub struct CatalogReader(pub(super) Outbox);

impl Job for CatalogReader {
    type Request = CatalogRequest;
    type Output = (Turn, Catalog);

    fn overlay(request: &CatalogRequest) -> Overlay {
        request.overlay.clone()
    }

    fn run(&mut self, request: &CatalogRequest, reader: &mut Reader) -> Self::Output {
        (request.turn.clone(), request.read(reader))
    }

    fn failed((_, catalog): &Self::Output) -> bool {
        catalog.has_unreadable_file()
    }

    fn deliver(&mut self, (turn, catalog): Self::Output, _: &Reader) {
        self.0.send(Message::Catalog(turn, catalog));
    }
}
