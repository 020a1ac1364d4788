/// The indices of the keys, least key first. Ties keep their order.
///
/// Every sort by a number can share this one, where each closure would add a sort to the wasm.
pub fn ranked(keys: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.sort_unstable_by(|&a, &b| keys[a].total_cmp(&keys[b]).then(a.cmp(&b)));
    order
}
