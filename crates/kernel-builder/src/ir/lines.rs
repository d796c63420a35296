//! Points every instruction at a line that the reader wrote.

use super::{between, edit_lines, unescape};
use std::collections::HashMap;

/// Full line tables would put the module in NVIDIA's slow debug mode.
pub(super) fn directives_only(ir: &str) -> String {
    edit_lines(ir, |line| {
        let is_unit = line.starts_with('!') && line.contains("!DICompileUnit(");
        is_unit.then(|| line.replace("Kind: LineTablesOnly", "Kind: DebugDirectivesOnly"))
    })
}

/// PTX keeps only the innermost frame of inlined code, which is often a line of `core`. This
/// replaces each such location with the nearest frame in `sources`.
pub(crate) fn fold_lines(ir: &str, sources: &[&str]) -> String {
    let nodes: HashMap<&str, &str> = ir
        .lines()
        .filter(|line| line.starts_with('!'))
        .filter_map(|line| line.split_once(" = "))
        .collect();
    let follow = |node: &str, field: &str| {
        let (_, rest) = node.split_once(field)?;
        nodes.get(rest.split([',', ')']).next()?).copied()
    };
    let is_own = |location: &str| {
        let file = follow(location, "scope: ").and_then(|scope| follow(scope, "file: "));
        let name = file.and_then(|file| between(file, "filename: \"", "\""));
        name.is_some_and(|name| sources.contains(&&*unescape(name).replace('\\', "/")))
    };

    edit_lines(ir, |line| {
        let (id, node) = line
            .split_once(" = ")
            .filter(|(id, node)| id.starts_with('!') && node.contains("!DILocation("))?;
        let mut frames = std::iter::successors(Some(node), |frame| follow(frame, "inlinedAt: "));
        let own = frames.find(|frame| is_own(frame) && !frame.contains("(line: 0,"))?;
        Some(format!("{id} = {own}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::expect;

    #[test]
    fn a_unit_asks_for_directives_alone() {
        expect(
            directives_only,
            &["!0 = distinct !DICompileUnit(emissionKind: LineTablesOnly)"],
            &["!0 = distinct !DICompileUnit(emissionKind: DebugDirectivesOnly)"],
        );
    }

    #[test]
    fn a_line_of_core_becomes_the_line_that_called_it() {
        let before = [
            r#"!1 = !DIFile(filename: "k.rs")"#,
            r#"!2 = !DIFile(filename: "core/ptr.rs")"#,
            "!3 = !DISubprogram(file: !1)",
            "!4 = !DISubprogram(file: !2)",
            "!5 = !DILocation(line: 7, scope: !3)",
            "!6 = !DILocation(line: 900, scope: !4, inlinedAt: !5)",
        ];
        let mut after = before;
        after[5] = "!6 = !DILocation(line: 7, scope: !3)";
        expect(|ir| fold_lines(ir, &["k.rs"]), &before, &after);
    }
}
