//! One short window of sound, as levels, spectra and a waveform.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use realfft::{RealFftPlanner, RealToComplex};

use super::Samples;

/// Every sound is analysed at this rate, so that a texel stands for the same frequency in all.
const RATE: f64 = 44_100.0;
const WINDOW: usize = 2048;
pub const WINDOW_SECONDS: f64 = WINDOW as f64 / RATE;
pub const BINS: usize = WINDOW / 2;
pub const TEXTURE_WIDTH: usize = BINS / 2;
/// The whole, then low, middle and high, which meet at 250 and 4,000 Hz.
const BANDS: [Range<usize>; 4] = [1..BINS, 1..12, 12..186, 186..BINS];
/// The Blackman window is a sum of cosines, so it is applied to the spectrum, as these shares of a bin's neighbours.
const BLACKMAN: [f32; 3] = [0.42, -0.25, 0.04];
/// The mean of its square.
const BLACKMAN_POWER: f32 = 0.3046;

pub struct Analysis {
    pub levels: [f32; 4],
    pub waveform: Vec<f32>,
    /// Without a window.
    pub spectrum: Vec<f32>,
    /// As Web Audio's, before it is smoothed.
    pub windowed: Vec<f32>,
}

impl Analysis {
    pub fn of(samples: &Samples, start: f64) -> Self {
        static FFT: LazyLock<Arc<dyn RealToComplex<f32>>> =
            LazyLock::new(|| RealFftPlanner::new().plan_fft_forward(WINDOW));
        let mut frames = [[0.0; 2]; WINDOW];
        samples.resample(start, 1.0 / RATE, &mut frames);
        let mut mono = frames.map(|[left, right]| (left + right) / 2.0);
        let waveform = mono[WINDOW - BINS..].iter().map(|sample| sample.clamp(-1.0, 1.0)).collect();
        let mut bins = FFT.make_output_vec();
        FFT.process(&mut mono, &mut bins).expect("the lengths are the plan's");

        // A real signal's spectrum is mirrored at both ends.
        let below = |bin: usize, by: usize| if bin >= by { bins[bin - by] } else { bins[by - bin].conj() };
        let above =
            |bin: usize, by: usize| if bin + by <= BINS { bins[bin + by] } else { bins[WINDOW - bin - by].conj() };
        let windowed = |bin: usize| {
            let pair = |by: usize| (below(bin, by) + above(bin, by)) * BLACKMAN[by];
            (bins[bin] * BLACKMAN[0] + pair(1) + pair(2)).norm_sqr().sqrt() / WINDOW as f32
        };
        let windowed: Vec<_> = (0..BINS).map(windowed).collect();
        // The root of the amplitude that a sine of this power has. It follows loudness, and lifts faint treble.
        let level = |band: Range<usize>| {
            let power: f32 = windowed[band].iter().map(|magnitude| magnitude * magnitude).sum();
            (4.0 * power / BLACKMAN_POWER).sqrt().sqrt().min(1.0)
        };
        let spectrum = bins[..BINS].iter().map(|bin| 2.0 * bin.norm_sqr().sqrt() / BINS as f32).collect();
        Self { levels: BANDS.map(level), waveform, spectrum, windowed }
    }
}
