//! Pixels in, pieces of a live MP4 stream out.

use openh264::OpenH264API;
use openh264::encoder::{
    BitRate, Complexity, Encoder, EncoderConfig, FrameRate, FrameType, IntraFramePeriod, QpRange, RateControlMode,
    VuiConfig,
};
use openh264::formats::{RgbaSliceU8, YUVBuffer};

use super::mp4;
use crate::gpu::Texels;
use crate::protocol::Kind;

/// A browser can only forget what lies before a key frame.
const FRAMES_BETWEEN_KEYS: u32 = 480;

#[derive(Clone, Copy, PartialEq)]
pub struct Format {
    pub size: [u32; 2],
    pub bits_per_second: u32,
    pub frames_per_second: f64,
}

pub struct Stream {
    pub format: Format,
    encoder: Encoder,
    frames: u32,
    /// Of the stream so far, in milliseconds.
    length: u64,
}

impl Stream {
    pub fn new(format: Format) -> Result<Self, openh264::Error> {
        // openh264 converts with the BT.601 matrix; the colours themselves are sRGB.
        let colours = VuiConfig::srgb().full_range(false);
        let config = EncoderConfig::new()
            .bitrate(BitRate::from_bps(format.bits_per_second))
            .max_frame_rate(FrameRate::from_hz(format.frames_per_second as f32))
            .rate_control_mode(RateControlMode::Bitrate)
            .skip_frames(false)
            .qp(QpRange::new(16, 51))
            .complexity(Complexity::Low)
            .scene_change_detect(false)
            .adaptive_quantization(false)
            .background_detection(false)
            .intra_frame_period(IntraFramePeriod::from_num_frames(FRAMES_BETWEEN_KEYS))
            .num_threads(1)
            .vui(colours.matrix_coefficients(openh264::encoder::MatrixCoefficients::Smpte170M));
        let mut encoder = Encoder::with_api_config(OpenH264API::from_source(), config)?;
        // Or it warns on the terminal, before its own setting applies, that it may miss a rate without dropping frames.
        let (trace_level_option, mut quiet) = (25, 0_i32);
        // SAFETY: this option reads one `int`, and may be set before the encoder is initialised.
        unsafe { encoder.raw_api().set_option(trace_level_option, (&raw mut quiet).cast()) };
        Ok(Self { format, encoder, frames: 0, length: 0 })
    }

    pub fn make_next_a_key(&mut self) {
        self.encoder.force_intra_frame();
    }

    /// A key frame comes with the stream's header. None if the encoder dropped the frame.
    pub fn encode(&mut self, texels: &Texels, milliseconds: u32) -> Result<Option<(Kind, Vec<u8>)>, openh264::Error> {
        const SPS: u8 = 7;
        const PPS: u8 = 8;
        let rgba = RgbaSliceU8::new(&texels.bytes, (texels.width as usize, texels.height as usize));
        let time = openh264::Timestamp::from_millis(self.length);
        let encoded = self.encoder.encode_at(&YUVBuffer::from_rgba8_source(rgba), time)?;
        let layers: Vec<_> = (0..encoded.num_layers()).filter_map(|index| encoded.layer(index)).collect();
        let units = layers.iter().flat_map(|layer| (0..layer.nal_count()).filter_map(|index| layer.nal_unit(index)));
        // A start code is zeros and a one.
        let units = units.filter_map(|unit| unit.get(unit.iter().position(|&byte| byte == 1)? + 1..));
        let is = |unit: &[u8], kind| unit.first().is_some_and(|first| first & 0x1f == kind);
        let (parameters, slices): (Vec<_>, Vec<_>) = units.partition(|unit| is(unit, SPS) || is(unit, PPS));
        if slices.is_empty() {
            return Ok(None);
        }
        self.frames += 1;
        let is_key = encoded.frame_type() == FrameType::IDR;
        // A browser takes a gap for a loss, and would wait for a key frame.
        let fragment = mp4::fragment(self.frames, self.length, milliseconds, is_key, &slices);
        self.length += u64::from(milliseconds);
        Ok(Some(match parameters[..] {
            [sps, pps] if is_key => (Kind::Key, [mp4::header(self.format.size, sps, pps), fragment].concat()),
            _ => (Kind::Delta, fragment),
        }))
    }
}
