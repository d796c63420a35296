//! Points every instruction at a line that the reader wrote.

use super::{between, edit_lines, unescape};
use std::collections::HashMap;
use std::path::Path;

/// Full line tables would put the module in NVIDIA's slow debug mode.
pub(super) fn directives_only(ir: &str) -> String {
    edit_lines(ir, |line| {
        let is_unit = line.starts_with('!') && line.contains("!DICompileUnit(");
        is_unit.then(|| line.replace("Kind: LineTablesOnly", "Kind: DebugDirectivesOnly"))
    })
}

/// Cargo compiles each package in its own folder, so many files are called `src/lib.rs`. This gives
/// the reader's files their names in `sources`, and all the others one that is not among them.
pub(crate) fn name_files(ir: &str, root: &Path, sources: &[String]) -> String {
    let real = |name: &String| Some((root.join(name).canonicalize().ok()?, name.clone()));
    let names: HashMap<_, _> = sources.iter().filter_map(real).collect();
    edit_lines(ir, |line| {
        let (id, node) = line.split_once(" = !DIFile(").filter(|(id, _)| id.starts_with('!'))?;
        let [file, folder] = ["filename: \"", "directory: \""]
            .map(|field| between(node, field, "\"").map(unescape).unwrap_or_default());
        let own =
            Path::new(&folder).join(file).canonicalize().ok().and_then(|path| names.get(&path));
        let name = own.map_or("a-library", String::as_str).replace('"', "\\22");
        Some(format!("{id} = !DIFile(filename: \"{name}\", directory: \"\")"))
    })
}

/// A module's metadata, by number.
pub(super) struct Nodes<'i>(HashMap<&'i str, &'i str>);

impl<'i> Nodes<'i> {
    pub fn of(ir: &'i str) -> Self {
        Self(
            ir.lines()
                .filter(|line| line.starts_with('!'))
                .filter_map(|line| line.split_once(" = "))
                .collect(),
        )
    }

    pub fn all(&self) -> impl Iterator<Item = &'i str> {
        self.0.values().copied()
    }

    pub fn get(&self, number: &str) -> Option<&'i str> {
        self.0.get(number).copied()
    }

    /// The node whose number comes after `field`.
    pub fn follow(&self, node: &str, field: &str) -> Option<&'i str> {
        let (_, rest) = node.split_once(field)?;
        self.get(rest.split([',', ')']).next()?)
    }

    /// The file of a location, if it is one of `sources`.
    fn own_file(&self, location: &str, sources: &[&str]) -> Option<String> {
        let file = self.follow(self.follow(location, "scope: ")?, "file: ")?;
        let name = unescape(between(file, "filename: \"", "\"")?).replace('\\', "/");
        sources.contains(&&*name).then_some(name)
    }
}

/// The reader's file and line for an instruction, once lines have been folded.
pub(super) fn place_of(instruction: &str, ir: &str, sources: &[&str]) -> Option<(String, usize)> {
    let nodes = Nodes::of(ir);
    let location = nodes.follow(instruction, "!dbg ")?;
    let line = between(location, "line: ", ",")?.parse().ok().filter(|line| *line > 0)?;
    Some((nodes.own_file(location, sources)?, line))
}

/// PTX keeps only the innermost frame of inlined code, which is often a line of `core`. This
/// replaces each such location with the nearest frame in `sources`.
pub(super) fn fold_lines(ir: &str, sources: &[&str]) -> String {
    let nodes = Nodes::of(ir);
    let is_own = |location: &str| nodes.own_file(location, sources).is_some();
    edit_lines(ir, |line| {
        let (id, node) = line
            .split_once(" = ")
            .filter(|(id, node)| id.starts_with('!') && node.contains("!DILocation("))?;
        let mut frames =
            std::iter::successors(Some(node), |frame| nodes.follow(frame, "inlinedAt: "));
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
