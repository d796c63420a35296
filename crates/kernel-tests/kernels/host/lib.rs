//! Every kernel file of the tests.

#![allow(clippy::missing_safety_doc, clippy::duplicate_mod)]

extern crate alloc;

#[path = "../corpus.rs"]
pub mod corpus;
#[path = "../correct.rs"]
pub mod correct;
#[path = "../halves.rs"]
pub mod halves;
#[path = "../mistakes.rs"]
pub mod mistakes;
#[path = "../not_finite.rs"]
pub mod not_finite;
#[path = "../patterns.rs"]
pub mod patterns;
#[path = "../printing.rs"]
pub mod printing;
#[path = "../protocols.rs"]
pub mod protocols;
#[path = "../safe.rs"]
pub mod safe;
#[path = "../sm_90a.rs"]
pub mod sm_90a;
#[path = "../special.rs"]
pub mod special;
#[path = "../tensor.rs"]
pub mod tensor;
#[path = "../traps.rs"]
pub mod traps;
#[path = "../types.rs"]
pub mod types;
#[path = "../warps.rs"]
pub mod warps;
