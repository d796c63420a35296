//! Loads, stores and atomics that LLVM would make slow or wrong.

use super::{debug_place, edit_lines};

/// LLVM would copy an aligned 16-byte struct in pieces. As a vector it moves in one instruction.
pub(super) fn widen_copies(ir: &str) -> String {
    let mut number = 0;
    edit_lines(ir, |line| {
        let arguments = line.strip_prefix("  call void @llvm.memcpy.p0.p0.i64(ptr align 16 ")?;
        let (pointers, metadata) = arguments.split_once(", i64 16, i1 false)")?;
        let (to, from) = pointers.split_once(", ptr align 16 ")?;
        let place = debug_place(metadata);
        number += 1;
        Some(format!(
            "  %wide.{number} = load <4 x i32>, ptr {from}, align 16{place}\n  \
             store <4 x i32> %wide.{number}, ptr {to}, align 16{place}"
        ))
    })
}

/// LLVM 22 drops the ordering of an `atomicrmw`, so spell it out with fences.
pub(super) fn fence_atomics(ir: &str) -> String {
    edit_lines(ir, |line| {
        if !line.contains(" = atomicrmw ") {
            return None;
        }
        let (operation, rest) = line.split_once(", align ")?;
        let (operation, ordering) = operation.rsplit_once(' ')?;
        let (before, after) = match ordering {
            "acquire" => (None, Some("acquire")),
            "release" => (Some("release"), None),
            "acq_rel" => (Some("release"), Some("acquire")),
            "seq_cst" => (Some("seq_cst"), Some("acquire")),
            _ => return None,
        };
        let place = debug_place(rest);
        let before = before.map(|order| format!("  fence {order}{place}\n")).unwrap_or_default();
        let after = after.map(|order| format!("\n  fence {order}{place}")).unwrap_or_default();
        Some(format!("{before}{operation} monotonic, align {rest}{after}"))
    })
}

/// `llc` has no `compiler_fence`. An empty `asm!` that may touch memory does the same.
pub(super) fn compiler_fences(ir: &str) -> String {
    edit_lines(ir, |line| {
        let rest = line.strip_prefix("  fence syncscope(\"singlethread\")")?;
        Some(format!("  call void asm sideeffect \"\", \"~{{memory}}\"(){}", debug_place(rest)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::expect;

    #[test]
    fn only_an_aligned_copy_of_16_bytes_becomes_a_vector() {
        let copy = |align| {
            format!(
                "  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align {align} %from, i64 16, i1 false), !dbg !4"
            )
        };
        expect(
            widen_copies,
            &[&copy(16), &copy(4)],
            &[
                "  %wide.1 = load <4 x i32>, ptr %from, align 16, !dbg !4",
                "  store <4 x i32> %wide.1, ptr %to, align 16, !dbg !4",
                &copy(4),
            ],
        );
    }

    #[test]
    fn an_ordered_atomic_gets_its_fences() {
        expect(
            fence_atomics,
            &[
                "  %a = atomicrmw add ptr %p, i32 1 acq_rel, align 4, !dbg !4",
                "  %b = atomicrmw add ptr %p, i32 1 monotonic, align 4",
            ],
            &[
                "  fence release, !dbg !4",
                "  %a = atomicrmw add ptr %p, i32 1 monotonic, align 4, !dbg !4",
                "  fence acquire, !dbg !4",
                "  %b = atomicrmw add ptr %p, i32 1 monotonic, align 4",
            ],
        );
    }
}
