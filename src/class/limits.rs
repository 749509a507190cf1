//! What one class can take. `docs/class.md` states these.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

pub use crate::protocol::MAX_MESSAGE_BYTES;

pub const MAX_SOCKETS: usize = 1024;
/// A whole class may sit behind one router.
pub const MAX_SOCKETS_PER_ADDRESS: usize = 512;
/// For a request to arrive and be answered, and for a stalled client to take a message.
pub const PATIENCE: Duration = Duration::from_secs(20);
/// In one folder.
pub const MAX_HAND_INS: usize = 4000;

/// For each address.
pub const WRONG_CODES: Rate = Rate { per_second: 0.2, burst: 10.0 };
/// For each address.
pub const REQUESTS: Rate = Rate { per_second: 300.0, burst: 3000.0 };
/// For each connection. A faster client is read more slowly.
pub const MESSAGES: Rate = Rate { per_second: 100.0, burst: 200.0 };
/// For each connection.
pub const HAND_INS: Rate = Rate { per_second: 0.2, burst: 5.0 };
/// For each address: those that replace none, so that nobody fills the folder in one class.
pub const NEW_HAND_INS: Rate = Rate { per_second: 0.2, burst: 600.0 };

#[derive(Clone, Copy)]
pub struct Rate {
    pub per_second: f64,
    pub burst: f64,
}

/// A token bucket that can go into debt.
pub(super) struct Bucket {
    rate: Rate,
    balance: f64,
    counted: Instant,
}

impl Bucket {
    pub fn full(rate: Rate) -> Self {
        Self { rate, balance: rate.burst, counted: Instant::now() }
    }

    /// How long until it holds this much.
    pub fn wait_for(&mut self, amount: f64) -> Duration {
        let elapsed = std::mem::replace(&mut self.counted, Instant::now()).elapsed().as_secs_f64();
        self.balance = (self.balance + elapsed * self.rate.per_second).min(self.rate.burst);
        Duration::from_secs_f64((amount - self.balance).max(0.0) / self.rate.per_second)
    }

    pub fn has(&mut self, amount: f64) -> bool {
        self.wait_for(amount).is_zero()
    }

    /// Takes this much regardless, and returns how long the debt will last.
    pub fn spend(&mut self, amount: f64) -> Duration {
        let wait = self.wait_for(amount);
        self.balance -= amount;
        wait
    }

    /// Takes one, if there is one.
    pub fn take(&mut self) -> bool {
        self.has(1.0) && self.spend(1.0).is_zero()
    }
}

/// The bytes that the whole class may be sent.
pub(super) struct Bandwidth {
    pub bits_per_second: f64,
    bucket: Mutex<Bucket>,
    /// First come, first served.
    queue: tokio::sync::Mutex<()>,
}

impl Bandwidth {
    pub fn new(megabits_per_second: f64) -> Self {
        let bits_per_second = megabits_per_second * 1e6;
        // The burst is one key frame for everyone.
        let rate = Rate { per_second: bits_per_second / 8.0, burst: bits_per_second / 8.0 * 0.4 };
        Self { bits_per_second, bucket: Mutex::new(Bucket::full(rate)), queue: Default::default() }
    }

    /// How long to wait after sending the teacher a list of this size, so that lists take a hundredth of it.
    pub fn pause_after_list(&self, bytes: usize) -> Duration {
        Duration::from_secs_f64(bytes as f64 * 800.0 / self.bits_per_second).max(Duration::from_millis(100))
    }

    /// For what must not wait, at the expense of what can.
    pub fn charge(&self, bytes: usize) {
        self.bucket.lock().spend(bytes as f64);
    }

    /// Waits for its turn. Costs nothing if it is given up before that.
    pub async fn afford(&self, bytes: usize) {
        let _turn = self.queue.lock().await;
        let debt = self.bucket.lock().wait_for(0.0);
        if !debt.is_zero() {
            tokio::time::sleep(debt).await;
        }
        self.charge(bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bucket_gives_its_burst_and_then_goes_into_debt() {
        let mut bucket = Bucket::full(Rate { per_second: 0.001, burst: 3.0 });
        assert_eq!((0..10).filter(|_| bucket.take()).count(), 3);
        assert!(bucket.spend(2.0) > Duration::from_secs(1000));
    }
}
