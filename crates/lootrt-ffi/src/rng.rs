//! The generator.

use core::ffi::c_void;

use lootrt::Rng;

use crate::pointer::{array, out};
use crate::status::{guard, lootrt_error, lootrt_status};

/// A generator. To save it, store `saved`, which means the same on every platform and in every
/// later version. It is not cryptographic: keep seeds and saved generators from players.
#[repr(C)]
pub(crate) struct lootrt_rng {
    pub saved: [u8; 32],
}

/// With keys, such as a kill and a player, the generator is unrelated to that of any other keys.
/// For none, give NULL and 0.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_rng_seed(
    rng: *mut lootrt_rng,
    seed: u64,
    keys: *const u64,
    key_count: usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `keys` holds `key_count` numbers, and `rng` is only written, after they are read.
    unsafe {
        guard(error, || {
            let saved = Rng::for_keys(seed, array(keys, key_count, "keys")?).save();
            out(rng, "rng")?.write(lootrt_rng { saved });
            Ok(())
        })
    }
}

/// Goes on from a stored `saved`, once it is checked.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_rng_restore(
    rng: *mut lootrt_rng,
    saved: *const c_void,
    length: usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `saved` holds `length` bytes, and `rng` is only written, after they are read.
    unsafe {
        guard(error, || {
            let saved = Rng::restore(array(saved.cast(), length, "saved")?)?.save();
            out(rng, "rng")?.write(lootrt_rng { saved });
            Ok(())
        })
    }
}
