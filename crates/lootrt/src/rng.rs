//! The generator, its seeding and its saved form.

use rand_pcg::Pcg64Dxsm;
use rand_pcg::rand_core::Rng as _;

use crate::Error;
use crate::dice::Words;

/// A PCG (`Pcg64Dxsm`). It is not cryptographic: keep seeds and saved generators from players.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(Pcg64Dxsm);

/// One step of SplitMix64: a bijection in which every input bit reaches every output bit.
fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

fn join(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

impl Rng {
    /// The length of a saved generator.
    pub const SAVED_BYTES: usize = 32;

    /// The same as [`Rng::for_keys`] with no keys.
    pub fn new(seed: u64) -> Self {
        Self::for_keys(seed, &[])
    }

    /// A generator for one event, such as `[kill, player]`, unrelated to that of any other keys.
    /// Shards and replays that know the keys need no other coordination.
    pub fn for_keys(seed: u64, keys: &[u64]) -> Self {
        let mut low = mix(seed);
        let mut high = mix(low);
        for &key in keys {
            low = mix(low ^ key);
            high = mix(high.wrapping_add(low));
        }
        Self(Pcg64Dxsm::new(join(high, low), join(mix(high), mix(low))))
    }

    /// The generator's exact position, which every later version restores.
    pub fn save(&self) -> [u8; Self::SAVED_BYTES] {
        let mut saved = [0; Self::SAVED_BYTES];
        saved[..16].copy_from_slice(&self.0.state().to_le_bytes());
        saved[16..].copy_from_slice(&(self.0.stream() << 1 | 1).to_le_bytes());
        saved
    }

    /// Goes on from where [`Rng::save`] was called.
    pub fn restore(saved: &[u8]) -> Result<Self, Error> {
        let (&[state, increment], []) = saved.as_chunks::<16>() else {
            return Err(Error::NotAGenerator);
        };
        let increment = u128::from_le_bytes(increment);
        if increment % 2 == 0 {
            return Err(Error::NotAGenerator);
        }
        Ok(Self(Pcg64Dxsm::from_state(u128::from_le_bytes(state), increment >> 1)))
    }
}

impl Words for Rng {
    const BITS: u32 = 64;

    #[inline(always)]
    fn next_word(&mut self) -> u64 {
        self.0.next_u64()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mixing_matches_the_published_splitmix_vector() {
        assert_eq!(mix(0), 0xe220_a839_7b1d_cdaf);
    }

    #[test]
    fn a_restored_generator_goes_on_where_it_was() {
        let mut original = Rng::new(7);
        original.next_word();
        let mut restored = Rng::restore(&original.save()).unwrap();
        assert_eq!([(); 4].map(|()| restored.next_word()), [(); 4].map(|()| original.next_word()));
    }

    #[test]
    fn zeroed_and_short_saves_are_refused() {
        assert_eq!(Rng::restore(&[0; 32]), Err(Error::NotAGenerator));
        assert_eq!(Rng::restore(&[1; 31]), Err(Error::NotAGenerator));
        assert_eq!(Rng::restore(&[1; 33]), Err(Error::NotAGenerator));
    }

    #[test]
    fn the_number_and_order_of_keys_matter() {
        let lists: [&[u64]; 6] = [&[], &[0], &[0, 0], &[1, 2], &[2, 1], &[1, 2, 0]];
        let firsts = lists.map(|keys| Rng::for_keys(0, keys).next_word());
        assert!((0..6).all(|position| !firsts[..position].contains(&firsts[position])));
    }
}
