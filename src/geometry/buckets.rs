use std::ops::{Index, Range};

/// Items grouped by a small integer key, in one flat array.
#[derive(Clone, Debug)]
pub struct Buckets<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Buckets<T> {
    /// Groups `(key, item)` pairs, whose keys are below `count`. Items keep their order.
    pub fn new(count: usize, pairs: &[(u32, T)]) -> Self {
        let mut starts = vec![0; count + 2];
        for &(key, _) in pairs {
            starts[key as usize + 2] += 1;
        }
        for i in 2..starts.len() {
            starts[i] += starts[i - 1];
        }
        let mut items: Vec<T> = pairs.iter().map(|pair| pair.1).collect();
        for &(key, item) in pairs {
            let next = &mut starts[key as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        starts.pop();
        Self { starts, items }
    }

    /// Has no keys until buckets are pushed.
    pub fn empty() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }

    /// Adds the bucket of the next key.
    pub fn push(&mut self, items: &[T]) {
        self.items.extend_from_slice(items);
        self.starts.push(self.items.len() as u32);
    }

    /// Where a key's items lie in [`Self::items`].
    #[inline]
    pub fn range(&self, key: usize) -> Range<usize> {
        self.starts[key] as usize..self.starts[key + 1] as usize
    }

    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.items[..])
    }

    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T: Copy> Index<usize> for Buckets<T> {
    type Output = [T];
    #[inline]
    fn index(&self, key: usize) -> &[T] {
        &self.items[self.range(key)]
    }
}
