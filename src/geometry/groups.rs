/// Disjoint sets of indices (union-find). Each set is led by its lowest index.
#[derive(Clone, Debug)]
pub struct Groups {
    parents: Vec<u32>,
}

impl Groups {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    pub fn leader(&mut self, mut index: usize) -> usize {
        while self.parents[index] as usize != index {
            self.parents[index] = self.parents[self.parents[index] as usize];
            index = self.parents[index] as usize;
        }
        index
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }

    /// Each index's set, numbered from 0 in order of first appearance, and the number of sets.
    pub fn numbered(mut self) -> (Vec<u32>, usize) {
        let mut numbers = Vec::with_capacity(self.parents.len());
        let mut count = 0;
        for index in 0..self.parents.len() {
            let leader = self.leader(index);
            numbers.push(if leader == index { count as u32 } else { numbers[leader] });
            count += usize::from(leader == index);
        }
        (numbers, count)
    }
}
