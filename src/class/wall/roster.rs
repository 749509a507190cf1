//! The students who have reported. One who reconnects, or opens a second tab, is still one.

use indexmap::IndexMap;

use crate::class::limits::MAX_SOCKETS;
use crate::protocol::wall::Report;
use crate::task;

#[derive(Default)]
pub struct Roster(IndexMap<u64, Student>);

pub struct Student {
    /// The id in their submissions. Whoever knows it can replace those, so it never leaves the server.
    secret: String,
    /// The latest.
    pub report: Report,
    /// What each of their connections last said, the latest last.
    connections: Vec<(u64, Report)>,
}

impl Student {
    /// The id that their hand-in for the scene that they are in has, or would have.
    pub fn hand_in(&self) -> u64 {
        super::HandInFolder::id(&self.secret, &self.report.name, &self.report.scene)
    }

    /// The one that they last worked through.
    pub fn connection(&self) -> Option<u64> {
        self.connections.last().map(|(connection, _)| *connection)
    }
}

impl Roster {
    /// Returns their tile.
    pub fn take_report(&mut self, connection: u64, secret: &str, report: Report) -> u64 {
        let plain = task::Student::plain_name;
        let report = Report { name: plain(&report.name), scene: plain(&report.scene), ..report };
        let tile = super::id_of(&[secret]);
        if self.0.len() >= MAX_SOCKETS && !self.has(tile) {
            let gone = self.0.values().position(|student| student.connections.is_empty());
            gone.and_then(|index| self.0.shift_remove_index(index));
        }
        let new = || Student { secret: secret.to_owned(), report: report.clone(), connections: Vec::new() };
        let student = self.0.entry(tile).or_insert_with(new);
        student.connections.retain(|(other, _)| *other != connection);
        student.connections.push((connection, report.clone()));
        student.report = report;
        tile
    }

    /// One who has a name keeps their tile: phones lock their screens all the time.
    pub fn leave(&mut self, connection: u64, tile: u64) {
        let Some(student) = self.0.get_mut(&tile) else { return };
        student.connections.retain(|(other, _)| *other != connection);
        match student.connections.last() {
            Some((_, report)) => student.report = report.clone(),
            None if student.report.name.is_empty() => drop(self.0.shift_remove(&tile)),
            None => {}
        }
    }

    pub fn has(&self, tile: u64) -> bool {
        self.0.contains_key(&tile)
    }

    pub fn get(&self, tile: u64) -> Option<&Student> {
        self.0.get(&tile)
    }

    pub fn all(&self) -> impl Iterator<Item = (u64, &Student)> {
        self.0.iter().map(|(&tile, student)| (tile, student))
    }

    pub fn connected(&self) -> usize {
        self.0.values().filter(|student| student.connection().is_some()).count()
    }
}
