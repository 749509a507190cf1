//! The render scale at which a moving picture keeps its frame rate.

/// Each has about half the pixels of the one before.
const SCALES: [f32; 5] = [1.0, 0.7, 0.5, 0.35, 0.25];
/// One slow frame may be an accident, unless it is this many budgets long.
const PLAINLY_SLOW: f64 = 3.0;
/// A sharper scale is taken up when this many frames in a row show that it would take this share of the budget.
const CALM_FRAMES: usize = 12;
const HEADROOM: f64 = 0.8;
/// Fewer pixels are worth their blur only if the frame then takes less than this share of what it did.
const WORTHWHILE: f64 = 0.8;

#[derive(Default)]
pub struct AutoScale {
    /// Into [`SCALES`].
    level: usize,
    /// Where fewer pixels were found not to help: what a frame took at the present scale.
    futile_at: Option<f64>,
    /// The level and the load before the last step down, until that has been judged.
    stepped_from: Option<(usize, f64)>,
    /// The loads of the latest frames at this level, as long as they all call for the same change.
    loads: Vec<f64>,
}

impl AutoScale {
    pub fn scale(&self) -> f32 {
        SCALES[self.level]
    }

    /// Takes in a frame at the present scale. Its `load` is its time over its budget.
    pub fn note(&mut self, load: f64) {
        let scale = self.scale();
        let share = |level: usize| f64::from(SCALES[level] / scale).powi(2);
        if self.loads.last().is_some_and(|&last| (last > 1.0) != (load > 1.0)) {
            self.loads.clear();
        }
        self.loads.push(load);
        let least = self.loads.iter().copied().fold(load, f64::min);
        let is_slow = load > 1.0 && (self.loads.len() >= 3 || (load > PLAINLY_SLOW && self.stepped_from.is_none()));
        let is_calm = load <= 1.0 && self.loads.len() >= CALM_FRAMES;
        if !is_slow && !is_calm {
            return;
        }
        let mean = self.loads.iter().sum::<f64>() / self.loads.len() as f64;
        self.loads.clear();
        self.futile_at.take_if(|futile| !(0.5..2.0).contains(&(least / *futile)));
        match self.stepped_from.take() {
            Some((level, before)) if is_slow && least > WORTHWHILE * before => {
                (self.level, self.futile_at) = (level, Some(before))
            }
            _ if is_slow && self.futile_at.is_none() && self.level + 1 < SCALES.len() => {
                let fitting = (self.level + 1..SCALES.len()).find(|&level| least * share(level) <= 1.0);
                self.stepped_from = Some((self.level, least));
                self.level = fitting.unwrap_or(SCALES.len() - 1);
            }
            _ if is_calm => {
                self.level = (0..self.level).find(|&level| mean * share(level) <= HEADROOM).unwrap_or(self.level)
            }
            _ => {}
        }
    }
}
