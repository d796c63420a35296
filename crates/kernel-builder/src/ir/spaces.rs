//! Moves tagged statics into shared or constant memory.

use super::{between, edit_lines, edit_symbols, exports, symbol_at, unescape};
use crate::builder::Flavour;
use crate::diagnostics::Refusal;
use kernel_abi::marks::Placement;
use std::collections::HashMap;

/// The name that `cuda_std::shared::dynamic_shared_mem` refers to.
const DYNAMIC: &str = "@_Zcuda_std_dyn_shared";
const SHARED: u32 = 3;
const CONSTANT: u32 = 4;

/// Redeclares each tagged static in its address space, and casts back wherever it is used, so
/// that the rest of the code stays valid. `opt` then removes the casts.
pub(super) fn place_statics(ir: &str, flavour: Flavour) -> Result<String, Refusal> {
    let mut moved = HashMap::new();
    for line in ir.lines().filter(|line| line.starts_with('@')) {
        if let Some(placed) = redeclare(line, flavour)? {
            moved.insert(symbol_at(line), placed);
        }
    }
    let cast = |symbol: &str| {
        moved
            .get(symbol)
            .map(|(space, _)| format!("addrspacecast (ptr addrspace({space}) {symbol} to ptr)"))
    };
    Ok(edit_lines(ir, |line| {
        let placed = line.starts_with('@').then(|| moved.get(symbol_at(line))).flatten();
        Some(
            placed.map_or_else(|| edit_symbols(line, cast), |(_, declaration)| declaration.clone()),
        )
    }))
}

fn redeclare(line: &str, flavour: Flavour) -> Result<Option<(u32, String)>, Refusal> {
    let symbol = symbol_at(line);
    if symbol == DYNAMIC {
        return Ok(Some((
            SHARED,
            format!("{DYNAMIC} = external addrspace(3) global [0 x i8], align 16"),
        )));
    }
    let section = between(line, ", section \"", "\"").map(unescape).unwrap_or_default();
    let Some(placement) = Placement::from_section(&section) else { return Ok(None) };
    let definition = &line[symbol.len()..line.rfind(", section ").unwrap_or(line.len())];
    let start = [" global ", " constant "]
        .iter()
        .filter_map(|word| Some(definition.find(word)? + word.len()))
        .min();
    let value = &definition[start.unwrap_or(0)..];
    let align =
        line.rsplit_once(", align ").map_or("1", |(_, rest)| rest.split(',').next().unwrap_or("1"));
    if placement.space == "constant" {
        // The host may change an exported one between launches, so its first value says nothing.
        let kind = match symbol.starts_with(exports::PREFIX) {
            true => "addrspace(4) externally_initialized global",
            false => "internal addrspace(4) constant",
        };
        return Ok(Some((CONSTANT, format!("{symbol} = {kind} {value}, align {align}"))));
    }
    if !value.ends_with(" undef") && !value.starts_with("<{}>") {
        return Err(initialised_shared(placement));
    }
    // This stops LLVM from concluding that memory which nobody wrote holds whatever suits it.
    let opaque = if flavour == Flavour::Checking { "externally_initialized " } else { "" };
    Ok(Some((
        SHARED,
        format!("{symbol} = internal addrspace(3) {opaque}global {value}, align {align}"),
    )))
}

fn initialised_shared(Placement { name, line, file, .. }: Placement) -> Refusal {
    Refusal {
        file: file.into(),
        line,
        word: name.into(),
        title: format!("the shared static `{name}` has an initial value, which a GPU would ignore"),
        note: "shared memory starts each block holding whatever was there before".into(),
        help: "declare it as `[MaybeUninit<T>; N] = [MaybeUninit::uninit(); N]`, \
               and have the threads fill it",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::expect;

    const TILE: &str =
        r#"@TILE = internal global [8 x i8] undef, section "kernel.shared:TILE:2:k.rs", align 4"#;

    fn place(flavour: Flavour) -> impl Fn(&str) -> String {
        move |ir| place_statics(ir, flavour).unwrap()
    }

    #[test]
    fn statics_move_and_their_uses_are_cast() {
        expect(
            place(Flavour::Optimised),
            &[
                TILE,
                r#"@ONE = constant [1 x i8] c"\01", section "kernel.constant:ONE:3:k.rs", align 1"#,
                "  call void @f(ptr @TILE, ptr @TILES)",
            ],
            &[
                "@TILE = internal addrspace(3) global [8 x i8] undef, align 4",
                r#"@ONE = internal addrspace(4) constant [1 x i8] c"\01", align 1"#,
                "  call void @f(ptr addrspacecast (ptr addrspace(3) @TILE to ptr), ptr @TILES)",
            ],
        );
    }

    #[test]
    fn the_checking_build_assumes_nothing_of_shared_memory() {
        expect(
            place(Flavour::Checking),
            &[TILE],
            &[
                "@TILE = internal addrspace(3) externally_initialized global [8 x i8] undef, align 4",
            ],
        );
    }

    #[test]
    fn an_initial_value_is_refused_at_its_line() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("k.rs"), "\nstatic mut TILE: u64 = 0;").unwrap();
        let ir = TILE.replace("undef", "zeroinitializer");
        let error = place_statics(&ir, Flavour::Optimised)
            .unwrap_err()
            .into_error(folder.path())
            .to_string();
        let quoted = "k.rs:2:12\n  |\n2 | static mut TILE: u64 = 0;\n  |            ^^^^\n";
        assert!(error.contains(quoted), "{error}");
    }
}
