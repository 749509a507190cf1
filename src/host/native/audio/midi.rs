//! Every MIDI input. midir says nothing when one comes or goes, so they are listed again and again.

use std::sync::Weak;
use std::thread;
use std::time::Duration;

use midir::{MidiInput, MidiInputConnection, MidiInputPort};

use crate::host::audio::MidiClient;

const NAME: &str = "Sward";
/// Less than it takes to plug a cable back in, which may bring the same port with a dead connection.
const LOOK: Duration = Duration::from_millis(300);

pub fn open_midi(client: Weak<dyn MidiClient>) {
    super::silence_alsa();
    // On the caller's thread: macOS tells of new devices only through the run loop of the first client.
    let Ok(lister) = MidiInput::new(NAME) else {
        client.upgrade().inspect(|client| client.fail("this system has no MIDI service".into()));
        return;
    };
    thread::spawn(move || {
        super::silence_alsa();
        let (mut connected, mut told) = (Vec::<(MidiInputPort, _)>::new(), None);
        while client.strong_count() > 0 {
            let ports = lister.ports();
            connected.retain(|(port, _)| ports.contains(port));
            for port in ports {
                // One that another program holds is tried again each time.
                if connected.iter().all(|(known, _)| *known != port) {
                    connected.extend(connect(&port, client.clone()).map(|connection| (port, connection)));
                }
            }
            let names: Vec<_> = connected.iter().filter_map(|(port, _)| lister.port_name(port).ok()).collect();
            if told.replace(names.clone()) != told {
                client.upgrade().inspect(|client| client.list(names));
            }
            thread::sleep(LOOK);
        }
    });
}

fn connect(port: &MidiInputPort, client: Weak<dyn MidiClient>) -> Option<MidiInputConnection<()>> {
    let receive = move |_, message: &[u8], _: &mut ()| _ = client.upgrade().inspect(|client| client.receive(message));
    MidiInput::new(NAME).ok()?.connect(port, NAME, receive, ()).ok()
}
