//! A sound file's first track, whole.

use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use symphonia::default::{get_codecs, get_probe};

use crate::host::audio::{Decoded, to_frame};

const UNKNOWN: &str = "this is not WAV, MP3, FLAC, Ogg Vorbis or AAC sound";

pub fn decode(file: Arc<[u8]>) -> Result<Decoded, String> {
    let source = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
    let mut format =
        get_probe().probe(&Default::default(), source, Default::default(), Default::default()).or(Err(UNKNOWN))?;
    let track = format.default_track(TrackType::Audio).ok_or(UNKNOWN)?.clone();
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or(UNKNOWN)?;
    let mut decoder = get_codecs().make_audio_decoder(codec, &Default::default()).or(Err(UNKNOWN))?;
    let mut decoded = Decoded::new(decoder.codec_params().sample_rate.ok_or(UNKNOWN)?)?;
    // A WAV that was written to a pipe claims the most bytes that its header can say.
    let is_claim = |frames: &u64| codec.bits_per_coded_sample.is_none() || *frames < u64::from(u32::MAX) / 64;
    decoded.check_length(track.num_frames.filter(is_claim).unwrap_or(0))?;

    let (mut samples, mut frames) = (Vec::<f32>::new(), Vec::new());
    loop {
        let packet = match format.next_packet() {
            Ok(Some(packet)) if packet.track_id == track.id => packet,
            Ok(Some(_)) => continue,
            Ok(None) | Err(Error::ResetRequired) => break,
            // A download that was cut short plays as far as it goes.
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
            Err(error) => return Err(format!("the sound is damaged: {error}")),
        };
        match decoder.decode(&packet) {
            Ok(buffer) => {
                buffer.copy_to_vec_interleaved(&mut samples);
                frames.clear();
                frames.extend(samples.chunks(buffer.spec().channels().count().max(1)).map(to_frame));
            }
            // As long a silence as the last packet, so that what follows stays in time.
            Err(Error::DecodeError(_) | Error::IoError(_)) => frames.fill([0; 2]),
            Err(error) => return Err(format!("the sound is damaged: {error}")),
        }
        decoded.extend(&frames)?;
    }
    if decoded.seconds.is_empty() { Err("there is no sound in this file".into()) } else { Ok(decoded) }
}
