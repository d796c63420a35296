//! Has the `half` crate use the GPU's instructions, where it would work on the bits in software.
//!
//! Each edit makes a method return at once. Their signatures are the same from version 1.8 to 2.7.

/// What each edited file gains. `T` stands for `f16` or `bf16`.
const ADDED: &str = "
::kernel_runtime::__builtins! {
    fn T_to_f32(a: u16) -> f32;
    fn T_to_f64(a: u16) -> f64;
    fn T_from_f32(a: f32) -> u16;
    fn T_from_f64(a: f64) -> u16;
    fn T_add(a: u16, b: u16) -> u16;
    fn T_sub(a: u16, b: u16) -> u16;
    fn T_mul(a: u16, b: u16) -> u16;
    fn T_eq(a: u16, b: u16) -> bool;
    fn T_lt(a: u16, b: u16) -> bool;
    fn T_le(a: u16, b: u16) -> bool;
}
impl PartialEq for T {";

/// A method's signature, and what it is to return.
const METHODS: &[(&str, &str)] = &[
    ("fn to_f32(self) -> f32", "T_to_f32(self.0)"),
    ("fn to_f64(self) -> f64", "T_to_f64(self.0)"),
    ("fn from_f32(value: f32) -> T", "T(T_from_f32(value))"),
    ("fn from_f64(value: f64) -> T", "T(T_from_f64(value))"),
    ("fn add(self, rhs: Self) -> Self::Output", "T(T_add(self.0, rhs.0))"),
    ("fn sub(self, rhs: Self) -> Self::Output", "T(T_sub(self.0, rhs.0))"),
    ("fn mul(self, rhs: Self) -> Self::Output", "T(T_mul(self.0, rhs.0))"),
    ("fn div(self, rhs: Self) -> Self::Output", "T::from_f32(self.to_f32() / rhs.to_f32())"),
    ("fn eq(&self, other: &T) -> bool", "T_eq(self.0, other.0)"),
    ("fn lt(&self, other: &T) -> bool", "T_lt(self.0, other.0)"),
    ("fn le(&self, other: &T) -> bool", "T_le(self.0, other.0)"),
    ("fn gt(&self, other: &T) -> bool", "T_lt(other.0, self.0)"),
    ("fn ge(&self, other: &T) -> bool", "T_le(other.0, self.0)"),
];

/// The file, the old text and the new.
pub(super) fn edits() -> Vec<(&'static str, String, String)> {
    let mut edits = Vec::new();
    for (file, ty) in [("binary16.rs", "f16"), ("bfloat.rs", "bf16")] {
        let mut edit = |old: &str, new: &str| {
            edits.push((file, old.replace('T', ty), new.replace('T', ty)));
        };
        edit("\nimpl PartialEq for T {", ADDED);
        for (signature, result) in METHODS {
            edit(&format!("{signature} {{"), &format!("{signature} {{ return {result};"));
        }
    }
    edits
}
