//! One track as a function of time: a monotone cubic spline through its keyframes.

use super::space::{Point, Space};
use super::{Ease, Keyframe};

/// A time that is worked out from ticks or frames may miss a keyframe's by a rounding error.
const TIME_SLACK: f64 = 1e-6;

#[derive(Debug, PartialEq)]
pub struct Curve {
    space: Space,
    /// At least one. In a loop, the last is a round after the first.
    knots: Vec<Knot>,
    period: Option<f64>,
}

#[derive(Debug, PartialEq)]
struct Knot {
    time: f64,
    point: Point,
    ease: Ease,
}

impl Curve {
    /// `keyframes` are at least one, and their values all of one length.
    pub fn new(space: Space, mut keyframes: Vec<Keyframe>, period: Option<f64>) -> Self {
        let reached = keyframes.partition_point(|keyframe| period.is_none_or(|period| keyframe.time <= period));
        keyframes.truncate(reached.max(1));
        let mut curve = Self { space: space.suited_to(&keyframes), knots: Vec::new(), period };
        let (first, last_time) = (keyframes[0].clone(), keyframes[keyframes.len() - 1].time);
        let closing = period.map(|period| Keyframe { time: first.time + period, ..first });
        keyframes.into_iter().for_each(|keyframe| curve.push(keyframe, true));
        closing.into_iter().filter(|closing| closing.time > last_time).for_each(|closing| curve.push(closing, false));
        curve
    }

    /// The value a `share` of the way from one to another.
    pub fn mix(space: Space, from: Vec<f64>, to: Vec<f64>, share: f64) -> Vec<f64> {
        if space == Space::Steps {
            return if share < 0.5 { from } else { to };
        }
        let ends = [(0.0, from), (1.0, to)].map(|(time, value)| Keyframe { time, value, ease: Ease::Linear });
        let mut curve = Self { space: space.suited_to(&ends), knots: Vec::new(), period: None };
        ends.into_iter().for_each(|keyframe| curve.push(keyframe, false));
        curve.at(share)
    }

    fn push(&mut self, Keyframe { time, value, ease }: Keyframe, keeps_turns: bool) {
        let point = self.space.point(value, self.knots.last().map(|knot| &knot.point), keeps_turns);
        self.knots.push(Knot { time, point, ease: if self.space == Space::Steps { Ease::Step } else { ease } });
    }

    /// At a keyframe it is exactly that one's value.
    pub fn at(&self, time: f64) -> Vec<f64> {
        let start = self.knots[0].time - TIME_SLACK;
        // The end of the first round is still part of it, so that a keyframe there can be looked at.
        let period = self.period.filter(|period| !(start..=period + TIME_SLACK).contains(&time));
        let time = period.map_or(time, |period| start + (time - start).rem_euclid(period));
        let index = self.knots.partition_point(|knot| knot.time <= time + TIME_SLACK).saturating_sub(1);
        let from = &self.knots[index];
        let is_under_way = from.ease != Ease::Step && time > from.time + TIME_SLACK;
        let next = self.knots.get(index + 1).filter(|to| is_under_way && to.point != from.point);
        let Some(to) = next else { return from.point.value.clone() };

        let seconds = to.time - from.time;
        let share = (time - from.time) / seconds;
        let coordinate = |axis: usize| {
            let (start, rise) = (from.point.coordinates[axis], self.rise(index, axis));
            if from.ease == Ease::Linear {
                return start + rise * share;
            }
            let [leaving, arriving] = [index, index + 1].map(|knot| self.slope(knot, axis) * seconds);
            let bend = (leaving - rise) * (1.0 - share) - (arriving - rise) * share;
            start + share * (rise + (1.0 - share) * bend)
        };
        self.space.value((0..from.point.coordinates.len()).map(coordinate).collect(), &from.point, &to.point)
    }

    fn rise(&self, from: usize, axis: usize) -> f64 {
        self.knots[from + 1].point.coordinates[axis] - self.knots[from].point.coordinates[axis]
    }

    /// Fritsch and Butland's weighted harmonic mean of the slopes on either side. It is 0 at an end and at a turning
    /// point, and never so steep that the curve leaves the range of its two keyframes.
    fn slope(&self, knot: usize, axis: usize) -> f64 {
        let last = self.knots.len() - 1;
        let sides = match knot {
            _ if knot != 0 && knot != last => [knot - 1, knot],
            _ if self.period.is_some() => [last - 1, 0],
            _ => return 0.0,
        };
        let [(early, before), (late, after)] = sides.map(|from| {
            let seconds = self.knots[from + 1].time - self.knots[from].time;
            (seconds, if self.knots[from].ease == Ease::Step { 0.0 } else { self.rise(from, axis) / seconds })
        });
        if before * after <= 0.0 {
            return 0.0;
        }
        3.0 * (early + late) / ((early + 2.0 * late) / before + (2.0 * early + late) / after)
    }
}
