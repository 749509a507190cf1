//! Where a simulation goes on from, to reach the time that is wanted.

use super::{Instance, Job};
use crate::gpu::Pace;
use crate::manifest::When;
use crate::params::{Feed, TICKS_PER_SECOND, tick_at};
use crate::timeline::{Position, Timeline};

/// A replay that is no more ticks than this behind a moving clock carries on, or it might never finish.
const NEARLY_THERE: u64 = 8;

impl Instance {
    /// Takes the simulation to a snapshot or to its start, where it cannot get to the wanted time by running on, or
    /// need not.
    pub(in crate::gpu) fn seek(&mut self, job: &Job, timeline: &Timeline, replays_values: bool, pace: Pace) {
        let (scene, inputs) = (&job.program.scene, &job.inputs);
        let (plan, frames) = (&scene.plan, timeline.feedback_until(inputs.time));
        let (has_ticks, has_feedback, end) = (plan.has_ticks(), scene.has_feedback(), inputs.tick().saturating_add(1));
        let seconds = plan.history.as_ref().map(|history| history.value(&job.scope(inputs)));
        let start =
            seconds.map_or(0, |seconds| inputs.tick().saturating_sub((seconds * TICKS_PER_SECOND).ceil() as u64));
        let all = || 0..plan.resources.len();
        let now = (timeline.revisions(), inputs.size);
        let (revisions, size) = self.last.replace(now).unwrap_or(now);

        let went_back = end < self.next_tick || (!frames.is_empty() && frames.end < self.next_frame);
        let is_all_new = || all().filter(|&index| plan.is_written(index, When::Tick)).all(|i| self.resources[i].fresh);
        let is_far_behind = self.next_tick.saturating_add(NEARLY_THERE) < start;
        let has_lost_state = all().any(|index| self.resources[index].fresh && scene.is_state(index));
        // What the user drew must come back at the new size. In a scene that counts its frames that may take minutes, so
        // it starts anew, as it would in its host.
        let lost_strokes = size != now.1
            && has_lost_state
            && !plan.counts_frames
            && scene.is_fed(inputs.values, Feed::follows_controls);
        let is_early = has_feedback && frames.is_empty() && timeline.is_past(inputs.time);
        let enters_recording = std::mem::replace(&mut self.was_early, is_early) && !frames.is_empty();
        let mut starts_over = went_back
            || enters_recording
            || revisions != now.0
            || lost_strokes
            || (has_ticks && seconds.is_some() && (is_far_behind || is_all_new()));

        let at = |tick, frame| Position { tick: tick * u64::from(has_ticks), frame: frame * u64::from(has_feedback) };
        let here = at(self.next_tick, self.next_frame);
        let is_recorded = if has_feedback { !frames.is_empty() } else { has_ticks && timeline.end().is_some() };
        let goal = is_recorded.then(|| at(inputs.tick(), frames.end.saturating_sub(1)));
        let was_behind = std::mem::replace(&mut self.goal, goal).is_some_and(|last| here.runs() <= last.runs());
        self.snapshots.follow(scene, timeline, Some(inputs.values).filter(|_| !replays_values));
        if has_lost_state || revisions != now.0 {
            self.snapshots.forget();
        } else if let Some(goal) = goal.filter(|_| pace == Pace::Live) {
            if !enters_recording {
                self.snapshots.offer(job, &self.resources, here, self.since, was_behind);
            }
            let fits = |position: Position, since| {
                let is_of_use = if went_back { position.runs() < here.runs() } else { position.runs() > here.runs() };
                // A once-pass that ran now would start over what it writes, in the middle of the replay.
                is_of_use && position.leads_to(goal) && (since..=position.tick).contains(&start) && !self.owes_once(job)
            };
            if let Some((position, since)) = self.snapshots.restore(job, &self.resources, fits) {
                self.frames_drawn = (self.frames_drawn + position.frame).saturating_sub(self.next_frame);
                (self.next_tick, self.next_frame, self.since) = (position.tick, position.frame, since);
                starts_over = false;
            }
        }
        if starts_over {
            all().filter(|&index| scene.is_state(index)).for_each(|index| self.empty(job, index));
            (self.next_tick, self.next_frame, self.frames_drawn, self.since) = (start, 0, 0, start);
            self.snapshots.start_over();
        }

        let is_forgotten = |&number: &u64| timeline.moment(number).is_some_and(|moment| tick_at(moment.time) < start);
        let pending = self.next_frame.max(frames.start)..frames.end;
        self.next_frame = pending.clone().find(|number| !is_forgotten(number)).unwrap_or(frames.end);
        if !has_ticks {
            self.next_tick = end;
        }
        if !frames.is_empty() && (self.next_frame == frames.end || timeline.is_past(inputs.time)) {
            for index in all().filter(|&index| scene.is_feedback(index)) {
                self.resources[index].make_repeatable(job.gpu, &plan.resources[index]);
            }
        }
    }
}
