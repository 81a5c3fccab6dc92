//! The radii at which the robust pick changes.

/// Radii closer than this are one switch point.
pub const SAME_RADIUS: f64 = 1e-9;

/// The radii from which on each method is the pick.
#[derive(Default)]
pub struct Switches(pub Vec<(f64, usize)>);

impl Switches {
    /// Records a pick. One that held for no length of radius is replaced.
    pub fn push(&mut self, radius: f64, pick: usize) {
        let replaced = self.0.pop_if(|&mut (last, _)| radius - last < SAME_RADIUS);
        if self.0.last().is_none_or(|&(_, last)| last != pick) {
            self.0.push((replaced.map_or(radius, |(last, _)| last), pick));
        }
    }
}
