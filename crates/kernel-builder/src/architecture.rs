//! The generations of GPU that a module can be built for.

/// An architecture's name, and the PTX version that is written for it.
pub(crate) type Architecture = (&'static str, u32);

/// Oldest first.
pub(crate) const ARCHITECTURES: [Architecture; 11] = [
    ("sm_70", 63),
    ("sm_72", 63),
    ("sm_75", 65),
    ("sm_80", 70),
    ("sm_86", 71),
    ("sm_87", 74),
    ("sm_89", 78),
    ("sm_90", 80),
    ("sm_90a", 80),
    ("sm_100", 86),
    ("sm_120", 87),
];

/// Its place in [`ARCHITECTURES`].
pub(crate) fn position(name: &str) -> Option<usize> {
    ARCHITECTURES.iter().position(|(known, _)| *known == name)
}

/// 90 for `sm_90a`, or for `Compute90a`.
pub(crate) fn number(name: &str) -> u32 {
    name.trim_matches(|letter: char| !letter.is_ascii_digit()).parse().unwrap_or(0)
}

/// An architecture, as rust-cuda's build scripts name it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[rustfmt::skip]
pub enum NvvmArch {
    Compute35, Compute37, Compute50, Compute52, Compute53, Compute60, Compute61, Compute62,
    Compute70, Compute72, Compute73,
    #[default]
    Compute75,
    Compute80, Compute86, Compute87, Compute88, Compute89, Compute90, Compute90a,
    Compute100, Compute100f, Compute100a, Compute101, Compute101f, Compute101a,
    Compute103, Compute103f, Compute103a, Compute110, Compute110f, Compute110a,
    Compute120, Compute120f, Compute120a, Compute121, Compute121f, Compute121a,
}

impl NvvmArch {
    /// Its place in [`ARCHITECTURES`], or why it has none.
    pub(crate) fn target(self) -> Result<usize, &'static str> {
        let name = format!("{self:?}").replace("Compute", "sm_");
        position(&name).ok_or(match number(&name) {
            ..70 => "kernels need `Compute70` or later",
            _ => "choose the nearest below it of 70, 72, 75, 80, 86, 87, 89, 90, 100 and 120",
        })
    }

    /// What `cfg(target_feature = …)` holds for: itself, and each older one.
    pub(crate) fn features(self) -> impl Iterator<Item = String> {
        const BEFORE_OURS: [&str; 6] = ["sm_50", "sm_52", "sm_53", "sm_60", "sm_61", "sm_62"];
        let last = self.target().unwrap_or(0);
        let older =
            ARCHITECTURES[..last].iter().map(|(name, _)| *name).filter(|name| !name.ends_with('a'));
        let names = BEFORE_OURS.into_iter().chain(older).chain([ARCHITECTURES[last].0]);
        names.map(|name| name.replace("sm_", "compute_"))
    }
}
