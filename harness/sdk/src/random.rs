//! From random bits to choices. Stored seeds give the same games only while these few lines
//! stay as they are, which is why they come from no library.

/// A bot's random stream. It follows from the tournament's seed, so a bot that takes all its
/// chances from here can be replayed.
///
/// ```
/// use umatobi_sdk::{Random, testing};
///
/// let mut bits = testing::bits(7);
/// let mut random = Random::new(&mut bits);
/// assert!(random.below(6) < 6);
/// assert!(random.chance(1.0));
/// assert!([2, 3].contains(random.pick(&[2, 3])));
/// ```
pub struct Random<'a> {
    bits: &'a mut dyn FnMut() -> u32,
}

impl<'a> Random<'a> {
    /// A stream that draws on this source of 32 random bits at a time.
    #[inline]
    pub fn new(bits: &'a mut dyn FnMut() -> u32) -> Self {
        Random { bits }
    }

    /// 32 random bits.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        (self.bits)()
    }

    /// 64 random bits, such as for seeding another generator.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        u64::from(self.next_u32()) | u64::from(self.next_u32()) << 32
    }

    /// A number from 0 to `bound - 1`, each exactly as likely.
    ///
    /// # Panics
    ///
    /// If `bound` is 0.
    #[inline]
    #[track_caller]
    pub fn below(&mut self, bound: u32) -> u32 {
        assert!(bound > 0, "there is nothing to choose from");
        // Lemire's method: scale by multiplying, and reject the few draws that would bias it.
        loop {
            let scaled = u64::from(self.next_u32()) * u64::from(bound);
            let fraction = scaled as u32;
            if fraction >= bound || fraction >= bound.wrapping_neg() % bound {
                return (scaled >> 32) as u32;
            }
        }
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// True with this probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }

    /// One of the items, each as likely.
    ///
    /// # Panics
    ///
    /// If there are none.
    #[track_caller]
    pub fn pick<'i, T>(&mut self, items: &'i [T]) -> &'i T {
        &items[self.below(items.len() as u32) as usize]
    }

    /// The same as [`pick`](Random::pick), under the name that it has in Python.
    #[track_caller]
    pub fn choice<'i, T>(&mut self, items: &'i [T]) -> &'i T {
        self.pick(items)
    }

    /// The index of one of the weights, each as likely as its share of their sum.
    ///
    /// # Panics
    ///
    /// If the sum is 0, or does not fit 32 bits.
    #[track_caller]
    pub fn weighted(&mut self, weights: &[u32]) -> usize {
        let sum = weights.iter().try_fold(0u32, |sum, &weight| sum.checked_add(weight));
        let mut left = self.below(sum.expect("the weights add up to less than 2³²"));
        let mut index = 0;
        while left >= weights[index] {
            left -= weights[index];
            index += 1;
        }
        index
    }

    /// Puts the items in a random order, each order as likely.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }
}
