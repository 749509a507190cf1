//! Running compilers and decoders, which recurse deeply and may panic on what a user gives them.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::diagnostic::Diagnostic;
use crate::host::{Work, host};

thread_local! {
    /// While a panic would be caught: what Rust would have printed of it.
    static CAUGHT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `work`. If it panics, the report is returned instead of printed.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            CAUGHT.with_borrow_mut(|caught| match caught {
                Some(report) => *report = info.to_string(),
                None => usual(info),
            })
        }));
    });
    let outer = CAUGHT.replace(Some(String::new()));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    let report = CAUGHT.replace(outer);
    outcome.map_err(|_| report.unwrap_or_default())
}

/// A panic in `work` becomes an error, and Rust's own text about it goes only to the debug log.
pub fn catch<T>(work: impl FnOnce() -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    catch_panic(work).unwrap_or_else(|report| {
        log::debug!("{report}");
        let problem = Diagnostic::error("a compiler or decoder failed on this input");
        Err(problem.hint("`SWARD_LOG=sward=debug` prints the cause"))
    })
}

/// Runs `work` as [`catch`] does, on a stack that is deep enough for a compiler.
pub fn on_compiler_stack<T: Send>(work: impl FnOnce() -> Result<T, Diagnostic> + Send) -> Result<T, Diagnostic> {
    run_all([work]).map(|mut results| results.remove(0))
}

/// The same for each item, side by side. The results are in order, and an error is the first item's that has one.
pub fn parallel_map<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> Result<T, Diagnostic> + Sync,
) -> Result<Vec<T>, Diagnostic> {
    let work = &work;
    run_all(items.into_iter().map(|item| move || work(item)))
}

fn run_all<T: Send>(
    works: impl IntoIterator<Item = impl FnOnce() -> Result<T, Diagnostic> + Send>,
) -> Result<Vec<T>, Diagnostic> {
    let works: Vec<_> = works.into_iter().collect();
    let mut results: Vec<_> = works.iter().map(|_| None).collect();
    let filling = works.into_iter().zip(&mut results);
    let filling = filling.map(|(work, result)| Box::new(move || *result = Some(catch(work))) as Work);
    host().run_together(filling.collect()).map_err(|error| Diagnostic::error(error.to_string()))?;
    results.into_iter().flatten().collect()
}
