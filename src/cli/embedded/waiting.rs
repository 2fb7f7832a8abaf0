//! Runs a job for a program that must stay able to interrupt it, and must outlive a panic in it.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bnet_api::{Budget, Error};
use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::reply::Refusal;

/// A job that takes longer than this is worth a thread.
const QUICK: Duration = Duration::from_millis(1);
const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// How long an interrupted job is waited for, so that it can finish a write or end Graphviz.
const GRACE: Duration = Duration::from_secs(1);
/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;
/// The exit status of a Rust program that panics.
const PANIC_STATUS: u8 = 101;

thread_local! {
    /// In a loop, the last job is the best guess for the next.
    static WAS_QUICK: Cell<bool> = const { Cell::new(true) };
}

/// The side of the program that waits.
pub trait Watcher {
    type Error: From<Refusal>;

    /// Called on the waiting thread now and then, with the job's latest report. An error cancels
    /// the job.
    fn watch(&mut self, report: &str) -> Result<(), Self::Error>;
}

/// Starting a thread takes as long as a small question does. So the job first gets a moment on this
/// thread, and if that is not enough, it is cancelled and starts again on another. The answer is
/// always that of one whole run.
pub fn run_quick_or_on_thread<T: Send + 'static, W: Watcher>(
    job: impl Fn(&Budget) -> Result<T, Refusal> + Send + Sync + 'static,
    watcher: &mut W,
) -> Result<T, W::Error> {
    if WAS_QUICK.get() {
        let budget = Budget::unlimited();
        let to_cancel = budget.clone();
        let budget = budget.if_slow(QUICK, move || to_cancel.cancel());
        let outcome = run_guarded(|| job(&budget));
        if !budget.is_cancelled() {
            return Ok(outcome?);
        }
    }
    let started = Instant::now();
    let outcome = run_on_thread(job, watcher);
    WAS_QUICK.set(started.elapsed() < QUICK);
    outcome
}

pub fn run_on_thread<T: Send + 'static, W: Watcher>(
    job: impl FnOnce(&Budget) -> Result<T, Refusal> + Send + 'static,
    watcher: &mut W,
) -> Result<T, W::Error> {
    let latest_report = Arc::new(Mutex::new(String::new()));
    let reports = latest_report.clone();
    let budget =
        Budget::unlimited().with_listener(move |report| report.clone_into(&mut reports.lock()));
    let job_budget = budget.clone();
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        // Sending fails only if the outcome is no longer wanted.
        .spawn(move || sender.send(run_guarded(|| job(&job_budget))).is_ok())
        .map_err(no_threads)?;
    loop {
        match receiver.recv_timeout(WATCH_INTERVAL) {
            Ok(outcome) => return Ok(outcome?),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(bug("the job ended early").into()),
        }
        let report = latest_report.lock().clone();
        if let Err(error) = watcher.watch(&report) {
            budget.cancel();
            drop(receiver.recv_timeout(GRACE));
            return Err(error);
        }
    }
}

fn run_guarded<T: Send>(job: impl FnOnce() -> Result<T, Refusal> + Send) -> Result<T, Refusal> {
    let pool = pool_after_fork()?;
    let outcome = catch_unwind(AssertUnwindSafe(|| match pool {
        Some(pool) => pool.install(job),
        None => job(),
    }));
    outcome.unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let reason = formatted.or(panic.downcast_ref::<&str>().copied());
        Err(bug(reason.unwrap_or("no reason is known")))
    })
}

/// A forked process inherits rayon's global pool but not its threads, and would wait for them for
/// ever. So it gets a pool of its own.
fn pool_after_fork() -> Result<Option<&'static ThreadPool>, Refusal> {
    static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();
    static POOL_OF_PROCESS: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let process = std::process::id();
    if *FIRST_PROCESS.get_or_init(|| process) == process {
        return Ok(None);
    }
    let mut known = POOL_OF_PROCESS.lock();
    if known.is_none_or(|(owner, _)| owner != process) {
        let builder = ThreadPoolBuilder::new().stack_size(STACK_BYTES);
        let pool = builder.build().map_err(no_threads)?;
        // Like the global pool, it lasts as long as the process.
        *known = Some((process, Box::leak(Box::new(pool))));
    }
    Ok(known.map(|(_, pool)| pool))
}

fn no_threads(error: impl std::error::Error) -> Refusal {
    Error::usage(format!("Cannot start a thread: {error}.")).into()
}

fn bug(reason: &str) -> Refusal {
    Refusal {
        status: PANIC_STATUS,
        message: format!("This is a bug in bnet: {reason}."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives up when it hears the report `stop`.
    struct Stopper;

    impl Watcher for Stopper {
        type Error = Refusal;

        fn watch(&mut self, report: &str) -> Result<(), Refusal> {
            if report == "stop" {
                return Err(Error::usage("stopped").into());
            }
            Ok(())
        }
    }

    #[test]
    fn a_panic_is_a_refusal_on_either_thread() {
        let job = |_: &Budget| -> Result<(), Refusal> { panic!("index {} is wrong", 7) };
        for outcome in [
            run_quick_or_on_thread(job, &mut Stopper),
            run_on_thread(job, &mut Stopper),
        ] {
            let message = outcome.unwrap_err().message;
            assert_eq!(message, "This is a bug in bnet: index 7 is wrong.");
        }
    }

    #[test]
    fn an_attempt_that_was_cut_short_never_gives_the_answer() {
        let job = |budget: &Budget| {
            std::thread::sleep(2 * QUICK);
            Ok(budget.check().is_ok())
        };
        assert!(run_quick_or_on_thread(job, &mut Stopper).unwrap());
    }

    #[test]
    fn the_watcher_hears_reports_and_cancels_the_job() {
        let (sender, ended) = mpsc::channel();
        let job = move |budget: &Budget| {
            budget.report(|| "stop".to_owned());
            while !budget.is_cancelled() {
                std::thread::sleep(QUICK);
            }
            sender.send(()).unwrap();
            Ok(())
        };
        let refusal = run_on_thread(job, &mut Stopper).unwrap_err();
        assert_eq!((&*refusal.message, ended.recv()), ("stopped", Ok(())));
    }
}
