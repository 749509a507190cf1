//! A thread for each job.

use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{io, thread};

use parking_lot::Mutex;

use crate::host::{Priority, Step, Wake, Work};

/// naga recurses over expressions and blocks; this holds the deepest shader that `shader::limits` lets through.
const COMPILER_STACK_BYTES: usize = 256 << 20;

pub fn spawn(delay: Duration, priority: Priority, work: Work<'static>) {
    thread::spawn(move || {
        thread::sleep(delay);
        match priority {
            Priority::Normal => work(),
            Priority::Idle => run_idly(work),
        }
    });
}

fn run_idly(work: Work) {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    // On Linux this lowers only this thread and those it starts, lavapipe's compiler among them.
    // SAFETY: `nice` touches no memory.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::nice(10);
    }
    work();
    // glibc would otherwise hold on to each compiler thread's freed memory.
    // SAFETY: `malloc_trim` touches only memory that is free.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}

pub fn repeat(mut step: Step) -> Wake {
    // Room for one, so that any number of wakes during a step bring a single further step.
    let (sender, woken) = mpsc::sync_channel(1);
    let wake: Wake = Arc::new(move || _ = sender.try_send(()));
    let own = wake.clone();
    thread::spawn(move || {
        while let Some(pause) = step(&own) {
            _ = woken.recv_timeout(pause);
        }
    });
    wake
}

pub fn run_together(works: Vec<Work<'_>>) -> io::Result<()> {
    let deep = || thread::Builder::new().name("compiler".into()).stack_size(COMPILER_STACK_BYTES);
    thread::scope(|scope| works.into_iter().try_for_each(|work| deep().spawn_scoped(scope, work).map(drop)))
}
