//! Sends one client the teacher's picture, and skips what it is too slow for.

use tokio::sync::broadcast::error::RecvError;
use tokio::sync::watch;

use super::connection::Outgoing;
use crate::protocol::{Kind, Medium};

/// A frame that has waited longer than this many seconds behind newer ones is not worth sending.
const STALE: f64 = 0.5;

pub async fn send_pictures(outgoing: &Outgoing, mut watched: watch::Receiver<Medium>) -> Option<()> {
    loop {
        let medium = *watched.borrow_and_update();
        tokio::select! {
            changed = watched.changed() => changed.ok()?,
            end = relay(outgoing, medium), if medium != Medium::Nothing => return end,
        }
    }
}

async fn relay(outgoing: &Outgoing, medium: Medium) -> Option<()> {
    let (hub, channel) = (&outgoing.hub, &outgoing.hub.channel);
    let _viewer = hub.count(|attendance| &mut attendance.viewers);
    let (mut frames, mut stills) = channel.subscribe(medium);
    let mut needs_key = true;
    channel.ask_for_key();
    loop {
        let frame = tokio::select! {
            // Frames from before a still must not arrive after it.
            biased;
            frame = frames.recv() => frame,
            changed = stills.changed() => {
                changed.ok()?;
                let Some(still) = stills.borrow_and_update().clone() else { continue };
                // Its turn may take seconds to come, and the picture may move again before then.
                tokio::select! {
                    () = hub.bandwidth.afford(still.len()) => outgoing.send(still.into()).await?,
                    _ = stills.changed() => stills.mark_changed(),
                }
                continue;
            }
        };
        let packet = match frame {
            Ok(packet) => packet,
            Err(RecvError::Closed) => return None,
            Err(RecvError::Lagged(_)) => {
                needs_key = true;
                continue;
            }
        };
        let (kind, date, _) = Kind::unpack(&packet)?;
        let is_stale = frames.len() > 1 && hub.now() - date > STALE;
        needs_key = is_stale || (needs_key && kind == Kind::Delta);
        if !needs_key {
            hub.bandwidth.afford(packet.len()).await;
            outgoing.send(packet.into()).await?;
        } else if frames.is_empty() {
            // Only once it has caught up, so that a stalled client costs the others no key frames.
            channel.ask_for_key();
        }
    }
}
