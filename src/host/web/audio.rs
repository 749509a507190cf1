//! Sound and MIDI through Web Audio, `getUserMedia` and Web MIDI.

use std::sync::{Arc, Weak};
use std::time::Duration;

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    AudioBuffer, AudioContext, AudioProcessingEvent, MediaStream, MediaStreamConstraints, MediaStreamTrack, MidiAccess,
    MidiInput, MidiMessageEvent, MidiPortDeviceState, OfflineAudioContext,
};

use super::{Web, listen, timers, window};
use crate::host::audio::{Audio, Decoded, DeviceClient, MicrophoneClient, MidiClient, SpeakerClient, to_frame};

/// What the browser resamples a file to.
const FILE_RATE: u32 = 44_100;
/// How often a device is looked after.
const LOOK: Duration = Duration::from_millis(40);
/// In seconds. Sound is queued this far ahead, so that a slow frame on the one thread leaves no gap.
const AHEAD: f64 = 0.3;
const BLOCK_FRAMES: u32 = 2048;

impl Audio for Web {
    fn decode(&self, file: Arc<[u8]>, done: Box<dyn FnOnce(Result<Decoded, String>) + Send>) {
        spawn_local(async move {
            let buffer = decode(&file).await.or(Err("this browser cannot decode this sound".into()));
            done(buffer.and_then(|buffer| read(&buffer)));
        });
    }

    fn open_speakers(&self, client: Weak<dyn SpeakerClient>) {
        spawn_local(async move { report(&client, play(&client).await) });
    }

    /// The browser asks which one.
    fn open_microphone(&self, _: Option<String>, client: Weak<dyn MicrophoneClient>) {
        spawn_local(async move { report(&client, record(&client).await) });
    }

    fn open_midi(&self, client: Weak<dyn MidiClient>) {
        spawn_local(async move { report(&client, follow_midi(&client).await) });
    }
}

fn report(client: &Weak<impl DeviceClient + ?Sized>, outcome: Result<(), JsValue>) {
    let (Some(client), Err(error)) = (client.upgrade(), outcome) else { return };
    let name = js_sys::Reflect::get(&error, &"name".into()).ok().and_then(|name| name.as_string());
    let cause = match name.as_deref() {
        _ if !window().is_secure_context() => "the browser allows this only over https",
        Some("NotAllowedError" | "SecurityError") => "it was not permitted",
        Some("NotReadableError") => "another program is using the device",
        Some("TypeError") => "this browser does not offer it",
        _ => "there is no such device",
    };
    client.fail(cause.into());
}

async fn pause() {
    let promise = Promise::new(&mut |resolve, _| timers::after(LOOK, move || _ = resolve.call0(&JsValue::NULL)));
    _ = JsFuture::from(promise).await;
}

async fn decode(file: &[u8]) -> Result<AudioBuffer, JsValue> {
    let context = OfflineAudioContext::new_with_number_of_channels_and_length_and_sample_rate(2, 1, FILE_RATE as f32)?;
    Ok(JsFuture::from(context.decode_audio_data(&Uint8Array::from(file).buffer())?).await?.unchecked_into())
}

/// A block at a time, since the app's memory never shrinks.
fn read(buffer: &AudioBuffer) -> Result<Decoded, String> {
    let mut decoded = Decoded::new(buffer.sample_rate() as u32)?;
    decoded.check_length(buffer.length().into())?;
    let channels = buffer.number_of_channels() as usize;
    for start in (0..buffer.length()).step_by(FILE_RATE as usize) {
        let mut channel = vec![0.0; FILE_RATE.min(buffer.length() - start) as usize];
        let mut samples = vec![0.0; channel.len() * channels];
        for index in 0..channels {
            _ = buffer.copy_from_channel_with_start_in_channel(&mut channel, index as i32, start);
            samples.chunks_mut(channels).zip(&channel).for_each(|(frame, sample)| frame[index] = *sample);
        }
        decoded.extend(&samples.chunks(channels).map(to_frame).collect::<Vec<_>>())?;
    }
    Ok(decoded)
}

async fn play(client: &Weak<dyn SpeakerClient>) -> Result<(), JsValue> {
    let context = AudioContext::new()?;
    let (rate, mut queued_until) = (context.sample_rate(), 0.0_f64);
    while client.strong_count() > 0 {
        // A browser keeps it suspended until the reader has clicked on the page.
        if context.state() != web_sys::AudioContextState::Running {
            _ = context.resume();
        } else if let Some(client) = client.upgrade() {
            let now = context.current_time();
            if queued_until < now {
                queued_until = now + f64::from(BLOCK_FRAMES) / f64::from(rate);
            }
            while queued_until < now + AHEAD {
                let mut frames = [[0.0; 2]; BLOCK_FRAMES as usize];
                client.fill(rate as u32, queued_until - now, &mut frames);
                queue(&context, &frames, queued_until)?;
                queued_until += f64::from(BLOCK_FRAMES) / f64::from(rate);
            }
        }
        pause().await;
    }
    context.close().map(drop)
}

fn queue(context: &AudioContext, frames: &[[f32; 2]], time: f64) -> Result<(), JsValue> {
    let buffer = context.create_buffer(2, frames.len() as u32, context.sample_rate())?;
    for side in 0..2 {
        buffer.copy_to_channel(&frames.iter().map(|frame| frame[side]).collect::<Vec<_>>(), side as i32)?;
    }
    let source = context.create_buffer_source()?;
    source.set_buffer(Some(&buffer));
    source.connect_with_audio_node(&context.destination())?;
    source.start_with_when(time)
}

async fn record(client: &Weak<dyn MicrophoneClient>) -> Result<(), JsValue> {
    // These filters are made for speech, and would take music for noise.
    let unfiltered = js_sys::JSON::parse(r#"{"echoCancellation":false,"noiseSuppression":false}"#)?;
    let wanted = MediaStreamConstraints::new();
    wanted.set_audio(&unfiltered);
    let asked = window().navigator().media_devices()?.get_user_media_with_constraints(&wanted)?;
    let stream: MediaStream = JsFuture::from(asked).await?.unchecked_into();
    let outcome = hear(&stream, client).await;
    stream.get_tracks().iter().for_each(|track| track.unchecked_into::<MediaStreamTrack>().stop());
    outcome
}

async fn hear(stream: &MediaStream, client: &Weak<dyn MicrophoneClient>) -> Result<(), JsValue> {
    let context = AudioContext::new()?;
    // Its successor, a worklet, would need a script file of its own.
    let processor = context.create_script_processor_with_buffer_size(BLOCK_FRAMES / 2)?;
    let own = client.clone();
    listen(&processor, "audioprocess", move |event| {
        let heard = event.unchecked_into::<AudioProcessingEvent>().input_buffer().ok();
        if let Some((client, heard)) = own.upgrade().zip(heard.and_then(|buffer| read(&buffer).ok())) {
            heard.seconds.iter().for_each(|frames| client.hear(heard.rate, frames));
        }
    });
    let source = context.create_media_stream_source(stream)?;
    source.connect_with_audio_node(&processor)?;
    // It runs only while connected, and gives out silence.
    processor.connect_with_audio_node(&context.destination())?;
    while client.strong_count() > 0 && stream.active() {
        pause().await;
    }
    _ = context.close();
    if stream.active() { Ok(()) } else { Err(JsValue::NULL) }
}

async fn follow_midi(client: &Weak<dyn MidiClient>) -> Result<(), JsValue> {
    let access: MidiAccess = JsFuture::from(window().navigator().request_midi_access()?).await?.unchecked_into();
    let own = client.clone();
    let receive = Closure::<dyn FnMut(MidiMessageEvent)>::new(move |event: MidiMessageEvent| {
        own.upgrade().inspect(|client| client.receive(&event.data().unwrap_or_default()));
    });
    let (receive, mut told) = (receive.into_js_value(), None);
    while client.strong_count() > 0 {
        let mut names = Vec::new();
        for input in access.inputs().values() {
            let input: MidiInput = input?.unchecked_into();
            input.set_onmidimessage(Some(receive.unchecked_ref()));
            names.extend(input.name().filter(|_| input.state() == MidiPortDeviceState::Connected));
        }
        if told.replace(names.clone()) != told {
            client.upgrade().inspect(|client| client.list(names));
        }
        pause().await;
    }
    Ok(())
}
