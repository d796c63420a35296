//! A type that a kernel and its host both use.

// ANCHOR: particle
/// One particle. `repr(C)` fixes the order of the fields, so that host and device agree on it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Particle {
    /// Where it is: x, y and z.
    pub position: [f32; 3],
    /// How fast it moves along each of those.
    pub velocity: [f32; 3],
    /// In kilograms.
    pub mass: f32,
    /// Its electric charge.
    pub charge: f32,
}
// ANCHOR_END: particle
