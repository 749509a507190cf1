//! One open wall. Students are asked for thumbnails only while there is one.

use std::sync::Arc;

use tokio::sync::watch;

use super::{Roster, Wall};
use crate::protocol::wall::Tile;
use crate::sources::fold;
use crate::wall::View;

pub struct OpenWall {
    wall: Arc<Wall>,
    is_remote: bool,
    roster: watch::Receiver<Roster>,
    view: View,
}

impl OpenWall {
    pub(in crate::class) fn new(wall: Arc<Wall>, is_remote: bool) -> Self {
        wall.open_walls.send_modify(|open_walls| {
            open_walls.all += 1;
            open_walls.remote += usize::from(is_remote);
        });
        Self { roster: wall.roster.subscribe(), wall, is_remote, view: View::default() }
    }

    /// As it is now.
    pub fn view(&mut self) -> &View {
        let (wall, view) = (&self.wall, &mut self.view);
        let hand_ins = wall.hand_ins.list.borrow().clone();
        let has_new_list = !Arc::ptr_eq(&std::mem::replace(&mut view.hand_ins, hand_ins), &view.hand_ins);
        if has_new_list || self.roster.has_changed().unwrap_or(false) {
            let roster = self.roster.borrow_and_update();
            let tiles = roster.all().map(|(id, student)| {
                let (report, is_connected) = (student.report.clone(), student.connection().is_some());
                let has_handed_in = wall.hand_ins.has(student.hand_in());
                Tile { id, report, is_connected, has_handed_in }
            });
            view.overview.tiles = tiles.collect();
            view.overview.tiles.sort_by_cached_key(|tile| (tile.report.name.is_empty(), fold(&tile.report.name)));
        }
        view.overview.sends_solutions = wall.sends_solutions();
        view.thumbnails = wall.thumbnails.lock().iter().map(|(&tile, one)| (tile, one.image.clone())).collect();
        view.overview.shows_name = *wall.shows_name.borrow();
        let showing = wall.showing.borrow();
        (view.overview.awaited, view.overview.problem) =
            (showing.awaited.map(|(tile, _)| tile), showing.problem.clone());
        view
    }
}

impl Drop for OpenWall {
    fn drop(&mut self) {
        self.wall.open_walls.send_modify(|open_walls| {
            open_walls.all -= 1;
            open_walls.remote -= usize::from(self.is_remote);
        });
        if self.wall.open_walls.borrow().all == 0 {
            self.wall.thumbnails.lock().clear();
        }
    }
}
