//! The choice of instruction set.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::Level;
pub use fearless_simd::prelude::*;
pub use fearless_simd::{dispatch, f32x16, f64x8, i32x16, u8x16, u32x16};

/// Runs `$body` with `$simd` bound to the active instruction set.
///
/// Whatever `$body` calls must be `#[inline(always)]`, or it is compiled for the plain level only.
#[macro_export]
macro_rules! vectorize {
    ($simd:pat => $body:expr) => {
        $crate::simd::dispatch!($crate::simd::level(), $simd => $body)
    };
}

/// What this CPU can run, plainest first.
static LEVELS: LazyLock<Vec<(&str, Level)>> = LazyLock::new(|| {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let levels = [
        ("plain", Some(Level::baseline())),
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
        ("avx512", best.as_avx512().map(Level::Avx512)),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let levels = [(if cfg!(target_arch = "aarch64") { "neon" } else { "plain" }, Some(best))];
    levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
});

/// An index into `LEVELS`: the best, unless `REGRETLESS_SIMD` names another.
static ACTIVE: LazyLock<AtomicUsize> = LazyLock::new(|| {
    let named = std::env::var("REGRETLESS_SIMD").ok().and_then(|name| position(&name));
    AtomicUsize::new(named.unwrap_or(LEVELS.len() - 1))
});

fn position(name: &str) -> Option<usize> {
    LEVELS.iter().position(|level| level.0 == name)
}

/// The instruction set that kernels run on.
#[inline]
pub fn level() -> Level {
    LEVELS[ACTIVE.load(Ordering::Relaxed)].1
}

/// The name of [`level`], such as `avx2`.
pub fn level_name() -> &'static str {
    LEVELS[ACTIVE.load(Ordering::Relaxed)].0
}

/// Calls `run` under each instruction set that this CPU has, plainest first.
///
/// The switch holds for the whole process, so a test that uses it needs a binary of its own.
pub fn at_each_level<T>(mut run: impl FnMut() -> T) -> Vec<(&'static str, T)> {
    let before = ACTIVE.load(Ordering::Relaxed);
    let at_level = |(index, &(name, _))| {
        ACTIVE.store(index, Ordering::Relaxed);
        (name, run())
    };
    let results = LEVELS.iter().enumerate().map(at_level).collect();
    ACTIVE.store(before, Ordering::Relaxed);
    results
}
