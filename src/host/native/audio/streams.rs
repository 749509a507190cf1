//! Speakers and microphones. Each has a thread, since opening one can take long.

use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{Device, Error, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};
use parking_lot::Mutex;

use crate::host::audio::{DeviceClient, MicrophoneClient, SpeakerClient, to_frame};

/// How soon a device is closed once its client has gone.
const LOOK: Duration = Duration::from_millis(30);
/// A stream that has moved samples this lately is working, whatever it reports. PulseAudio reports errors as it starts.
const STALL: Duration = Duration::from_secs(3);

pub fn open_speakers(client: Weak<dyn SpeakerClient>) {
    keep_open(client, |client| {
        let device = cpal::default_host().default_output_device().ok_or(ErrorKind::DeviceNotAvailable)?;
        let config = device.default_output_config()?;
        let open = match config.sample_format() {
            SampleFormat::I16 => output::<i16>,
            SampleFormat::I32 => output::<i32>,
            _ => output::<f32>,
        };
        open(&device, config.into(), client)
    });
}

pub fn open_microphone(name: Option<String>, client: Weak<dyn MicrophoneClient>) {
    keep_open(client, move |client| {
        let host = cpal::default_host();
        let name_of = |device: &Device| Some(device.description().ok()?.name().to_owned());
        let devices: Vec<_> = host.input_devices()?.collect();
        client.upgrade().inspect(|client| client.list(devices.iter().filter_map(name_of).collect()));
        let device = match name {
            Some(_) => devices.into_iter().find(|device| name_of(device) == name),
            None => host.default_input_device(),
        };
        let device = device.ok_or(ErrorKind::DeviceNotAvailable)?;
        let config = device.default_input_config()?;
        let open = match config.sample_format() {
            SampleFormat::I16 => input::<i16>,
            SampleFormat::I32 => input::<i32>,
            _ => input::<f32>,
        };
        open(&device, config.into(), client)
    });
}

fn keep_open<C: DeviceClient + ?Sized + 'static>(
    client: Weak<C>,
    open: impl FnOnce(Weak<C>) -> Result<Stream, Error> + Send + 'static,
) {
    thread::spawn(move || {
        super::silence_alsa();
        match open(client.clone()).and_then(|stream| stream.play().map(|()| stream)) {
            Ok(_stream) => {
                while client.strong_count() > 0 {
                    thread::sleep(LOOK);
                }
            }
            Err(error) => report(&client, error),
        }
    });
}

fn report(client: &Weak<impl DeviceClient + ?Sized>, error: Error) {
    let cause = match error.kind() {
        ErrorKind::DeviceNotAvailable | ErrorKind::HostUnavailable => "there is no such device".into(),
        ErrorKind::DeviceBusy => "another program is using the device".into(),
        ErrorKind::PermissionDenied => "it was not permitted".into(),
        _ => error.to_string(),
    };
    client.upgrade().inspect(|client| client.fail(cause));
}

/// What a stream calls whenever it moves samples, and what it calls with an error.
fn watch<C: DeviceClient + ?Sized>(client: &Weak<C>) -> (impl Fn() + use<C>, impl Fn(Error) + use<C>) {
    let (client, moved) = (client.clone(), Arc::new(Mutex::new(Instant::now())));
    let noted = moved.clone();
    let on_error = move |error: Error| {
        let is_gone = matches!(error.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated);
        if is_gone || moved.lock().elapsed() > STALL {
            report(&client, error);
        }
    };
    (move || *noted.lock() = Instant::now(), on_error)
}

fn output<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    client: Weak<dyn SpeakerClient>,
) -> Result<Stream, Error> {
    let (rate, channels, (on_move, on_error)) = (config.sample_rate, usize::from(config.channels), watch(&client));
    let mut frames = Vec::new();
    let fill = move |samples: &mut [T], info: &cpal::OutputCallbackInfo| {
        on_move();
        let delay = info.timestamp().playback.saturating_duration_since(info.timestamp().callback);
        frames.clear();
        frames.resize(samples.len() / channels, [0.0; 2]);
        client.upgrade().inspect(|client| client.fill(rate, delay.as_secs_f64(), &mut frames));
        samples.fill(T::EQUILIBRIUM);
        for (samples, &[left, right]) in samples.chunks_mut(channels).zip(&frames) {
            let sides = if channels == 1 { [(left + right) / 2.0; 2] } else { [left, right] };
            samples.iter_mut().zip(sides).for_each(|(sample, side)| *sample = T::from_sample(side));
        }
    };
    device.build_output_stream(config, fill, on_error, None)
}

fn input<T: SizedSample>(
    device: &Device,
    config: StreamConfig,
    client: Weak<dyn MicrophoneClient>,
) -> Result<Stream, Error>
where
    f32: FromSample<T>,
{
    let (rate, channels, (on_move, on_error)) = (config.sample_rate, usize::from(config.channels), watch(&client));
    let hear = move |samples: &[T], _: &cpal::InputCallbackInfo| {
        on_move();
        let samples: Vec<f32> = samples.iter().map(|sample| sample.to_sample()).collect();
        let frames: Vec<_> = samples.chunks(channels).map(to_frame).collect();
        client.upgrade().inspect(|client| client.hear(rate, &frames));
    };
    device.build_input_stream(config, hear, on_error, None)
}
