//! What `opt` is told about each function.

use super::{between, edit_lines, split_metadata};
use std::collections::HashSet;

/// The module's architecture is given to `opt` and `llc`, and holds for the libraries too.
pub(super) fn drop_targets(ir: &str) -> String {
    edit_groups(ir, |_, words| {
        words.retain(|word| {
            !word.starts_with("\"target-cpu\"") && !word.starts_with("\"target-features\"")
        });
        // A group may not be empty, and nothing unwinds on a GPU.
        if words.is_empty() {
            words.push("nounwind");
        }
    })
}

/// A convergent call is never copied into the arms of a branch, which would split a barrier.
/// `opt` drops the mark again from functions that turn out to hold nothing of the kind.
pub(super) fn mark_convergent(ir: &str) -> String {
    let groups: HashSet<&str> = (ir.lines())
        .filter(|line| line.starts_with("define ") || is_inline_assembly(line))
        .filter_map(group_of)
        .collect();
    let marked = edit_groups(ir, |group, words| {
        if groups.contains(group) {
            words.insert(0, "convergent");
        }
    });
    edit_lines(&marked, |line| {
        let has_no_group = is_inline_assembly(line) && group_of(line).is_none();
        let (call, metadata) = has_no_group.then(|| split_metadata(line))?;
        Some(format!("{call} convergent{metadata}"))
    })
}

/// A real call on the way to a panic would cost every thread registers.
pub(super) fn inline_panics(ir: &str) -> String {
    edit_groups(ir, |_, words| {
        if words.contains(&"noreturn") {
            words.retain(|word| !matches!(*word, "noinline" | "optsize" | "minsize"));
            words.insert(0, "alwaysinline");
        }
    })
}

/// Lets `edit` change the words of each `attributes #N = { … }`, given its `N`.
pub(super) fn edit_groups(ir: &str, edit: impl Fn(&str, &mut Vec<&str>)) -> String {
    edit_lines(ir, |line| {
        let (group, rest) = line.strip_prefix("attributes #")?.split_once(' ')?;
        let mut words: Vec<&str> = between(rest, "{ ", " }")?.split(' ').collect();
        edit(group, &mut words);
        Some(format!("attributes #{group} = {{ {} }}", words.join(" ")))
    })
}

fn is_inline_assembly(line: &str) -> bool {
    line.starts_with("  ") && line.contains("call ") && line.contains(" asm ")
}

/// The `N` of the `#N` that follows a function's or a call's arguments.
fn group_of(line: &str) -> Option<&str> {
    let (_, rest) = line.rsplit_once(" #")?;
    rest.split([' ', ',']).next()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::expect;

    #[test]
    fn no_function_keeps_a_target_of_its_own() {
        expect(
            drop_targets,
            &[
                r#"attributes #0 = { cold "target-cpu"="sm_70" "target-features"="+ptx60" }"#,
                r#"attributes #1 = { "target-cpu"="sm_70" }"#,
            ],
            &["attributes #0 = { cold }", "attributes #1 = { nounwind }"],
        );
    }

    #[test]
    fn definitions_and_assembly_are_convergent() {
        expect(
            mark_convergent,
            &[
                "define void @f() #0 !dbg !3 {",
                r#"  call void asm "bar.sync 0;", ""(), !dbg !4"#,
                r#"  call void asm "bar.sync 0;", ""() #1, !dbg !5"#,
                "declare void @g() #2",
                "attributes #0 = { cold }",
                "attributes #1 = { cold }",
                "attributes #2 = { cold }",
            ],
            &[
                "define void @f() #0 !dbg !3 {",
                r#"  call void asm "bar.sync 0;", ""() convergent, !dbg !4"#,
                r#"  call void asm "bar.sync 0;", ""() #1, !dbg !5"#,
                "declare void @g() #2",
                "attributes #0 = { convergent cold }",
                "attributes #1 = { convergent cold }",
                "attributes #2 = { cold }",
            ],
        );
    }

    #[test]
    fn only_what_never_returns_is_inlined() {
        expect(
            inline_panics,
            &["attributes #0 = { noinline noreturn optsize }", "attributes #1 = { noinline }"],
            &["attributes #0 = { alwaysinline noreturn }", "attributes #1 = { noinline }"],
        );
    }
}
