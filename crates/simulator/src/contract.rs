//! Whether a launch meets a safe kernel's contract. The check is the same for a GPU.

use crate::finding::{Finding, Kind};
use crate::interface::{Kernel, RustParameter};
use crate::shape::LaunchConfig;
use kernel_abi::contract::{Clause, LONGEST_SIDE, Mode, SIZES, Share};

/// What was wanted and what was given; and a way out.
type Breach = (String, &'static str);

const ROUND_UP: &str = "round the number of blocks up, with `div_ceil`";

/// One parameter, and the first two words that it was given: a buffer's address and length, or a number.
struct Given<'k> {
    parameter: &'k RustParameter,
    words: [u64; 2],
}

impl Given<'_> {
    fn addresses(&self) -> std::ops::Range<u64> {
        let [start, len] = self.words;
        start..start.saturating_add(len.saturating_mul(self.parameter.element_bytes))
    }
}

struct Launch<'k> {
    config: LaunchConfig,
    given: Vec<Given<'k>>,
}

impl Kernel {
    /// How this launch breaks the kernel's contract, if it has one. There is an argument for each `.param`.
    pub fn breach<'a>(
        &self,
        config: LaunchConfig,
        arguments: impl Iterator<Item = &'a [u8]>,
    ) -> Option<Finding> {
        let clauses = self.contract.as_ref()?;
        let mut words = arguments.map(|bytes| bytes.try_into().map_or(0, u64::from_le_bytes));
        let given = self.signature.iter().flatten().map(|parameter| {
            let first = words.next().unwrap_or(0);
            let second = if parameter.is_slice { words.next().unwrap_or(0) } else { 0 };
            Given { parameter, words: [first, second] }
        });
        let launch = Launch { config, given: given.collect() };

        // A wrong size would make the message about the launch's shape misleading.
        let is_about_shape = |clause: &&Clause| matches!(clause, Clause::Output { .. });
        let sizes = clauses.iter().filter(|clause| !is_about_shape(clause));
        let mut in_order = sizes.chain(clauses.iter().filter(is_about_shape));
        let breach = launch.overlap().or_else(|| in_order.find_map(|clause| launch.breach(clause)));
        breach.map(|(message, help)| self.not_launched(message, help))
    }

    /// The finding for a launch that is refused.
    pub fn not_launched(&self, message: String, help: &str) -> Finding {
        Finding::new(Kind::Launch, message, self.location.clone())
            .label("this kernel was not launched")
            .help(help)
    }

    /// Whether this is a safe kernel that never reads this parameter.
    pub fn only_writes(&self, parameter: &str) -> bool {
        self.contract.iter().flatten().any(|clause| {
            matches!(clause, Clause::Output { name, mode: Mode::WriteOnly, .. } if name == parameter)
        })
    }

    /// Each parameter's type as the source has it, and then a safe kernel's block.
    pub fn declared_types(&self) -> Vec<String> {
        let clauses = self.contract.as_deref().unwrap_or_default();
        let declared = |parameter: &RustParameter| {
            let element = &parameter.element;
            let of_clause = |clause: &Clause| match clause {
                Clause::Output { name, share, mode, tile } if *name == parameter.name => {
                    let sides = match (share, tile) {
                        (Share::PerTile, [rows, columns]) => format!(", {rows}, {columns}"),
                        _ => String::new(),
                    };
                    let mode = if *mode == Mode::Update { ", Update" } else { "" };
                    Some(format!("{}<{element}{sides}{mode}>", share.word()))
                }
                Clause::Matrix(name) if *name == parameter.name => {
                    Some(format!("Matrix<{element}>"))
                }
                _ => None,
            };
            clauses.iter().find_map(of_clause).unwrap_or_else(|| {
                match self.contract.is_some() && parameter.is_writable {
                    true => format!("&[Atomic{}]", element.to_uppercase().replace("SIZE", "size")),
                    false => parameter.rust_type(),
                }
            })
        };
        let block = clauses.iter().find_map(|clause| match clause {
            Clause::Block([x, 1]) => Some(format!("Block<{x}>")),
            Clause::Block([x, y]) => Some(format!("Block<{x}, {y}>")),
            _ => None,
        });
        let in_source = self.signature.iter().flatten().filter(|it| !it.name.contains('.'));
        in_source.map(declared).chain(block).collect()
    }
}

impl Launch<'_> {
    /// One of a buffer's [`SIZES`]. A matrix's rows and columns are the two parameters after it.
    fn size(&self, buffer: &str, which: &str) -> Option<u64> {
        let at = self.given.iter().position(|given| given.parameter.name == buffer)?;
        match SIZES.iter().position(|size| *size == which)? {
            0 => Some(self.given[at].words[1]),
            after => Some(self.given.get(at + after)?.words[0]),
        }
    }

    fn overlap(&self) -> Option<Breach> {
        let buffers = || self.given.iter().filter(|given| given.parameter.is_buffer);
        buffers().filter(|given| given.parameter.is_writable).find_map(|written| {
            let shares_memory = |other: &&Given| {
                let (ours, theirs) = (written.addresses(), other.addresses());
                !std::ptr::eq(*other, written)
                    && ours.start.max(theirs.start) < ours.end.min(theirs.end)
            };
            let (written, other) = (written.parameter, buffers().find(shares_memory)?.parameter);
            let message = format!(
                "`{}` wants memory of its own, and was given some of `{}`'s",
                written.name, other.name
            );
            Some((
                message,
                "use two buffers; or take the one as an output that the kernel may `Update`",
            ))
        })
    }

    fn breach(&self, clause: &Clause) -> Option<Breach> {
        self.try_clause(clause).unwrap_or_else(|| {
            let message = format!("the kernel wants `{clause}`, which cannot be checked");
            Some((message, "build the kernel again, from its source"))
        })
    }

    /// `None` for a clause that makes no sense.
    fn try_clause(&self, clause: &Clause) -> Option<Option<Breach>> {
        Some(match clause {
            Clause::Block([x, y]) => {
                let wanted = (u32::try_from(*x).ok()?, u32::try_from(*y).ok()?).into();
                let given = self.config.block_dim;
                (given != wanted).then(|| {
                    let message = format!(
                        "the kernel wants blocks of {wanted} threads, and was given {given}"
                    );
                    (message, "launch blocks of the shape that its `Block` names")
                })
            }
            Clause::Matrix(name) => {
                let [len, rows, columns] = SIZES.map(|which| self.size(name, which));
                let (len, rows, columns) = (len?, rows?, columns?);
                if rows.max(columns) > LONGEST_SIDE as u64 {
                    let message = format!(
                        "`{name}` wants sides of at most {LONGEST_SIDE}, and was given {rows}×{columns}"
                    );
                    return Some(Some((
                        message,
                        "take it as a list, or work on a part of it at a time",
                    )));
                }
                let wanted = rows * columns;
                (wanted != len).then(|| {
                    let message = format!(
                        "`{name}` is {rows}×{columns}, so it wants {wanted} elements, and was given {len}"
                    );
                    (message, "give a matrix's rows and then its columns, and a buffer of just that size")
                })
            }
            Clause::Equal([left, right]) => {
                let value = |term: &str| match term.split_once('.') {
                    Some((buffer, which)) => self.size(buffer, which),
                    None => term.parse().ok(),
                };
                let (given_left, given_right) = (value(left)?, value(right)?);
                (given_left != given_right).then(|| {
                    let [left, right] =
                        [left, right].map(|it| if it.contains('.') { format!("{it}()") } else { it.clone() });
                    let message = format!(
                        "the kernel wants `{left} == {right}`, and was given {given_left} and {given_right}"
                    );
                    (message, "check the buffers' sizes against the kernel's `requires`")
                })
            }
            Clause::Output { name, share, tile, .. } => {
                let shape = match share.is_matrix() {
                    true => [self.size(name, "rows")?, self.size(name, "columns")?],
                    false => [1, self.size(name, "len")?],
                };
                let tile = tile.map(|side| side.max(1));
                self.twins(name, *share).or_else(|| self.gap(name, *share, shape, tile))
            }
            Clause::Unknown(_) => return None,
        })
    }

    /// Whether two threads would get the same element, since they differ only along an axis that the
    /// output takes no notice of.
    fn twins(&self, name: &str, share: Share) -> Option<Breach> {
        let LaunchConfig { grid_dim: grid, block_dim: block, .. } = self.config;
        let (wanted, extra) = match share {
            Share::PerThread | Share::GridStride | Share::PerRow => {
                ("a launch along x only", [grid.y, grid.z, block.y, block.z])
            }
            Share::PerBlock => ("a grid along x only", [grid.y, grid.z, 1, 1]),
            Share::PerCell => ("a launch along x and y only", [grid.z, block.z, 1, 1]),
            Share::PerTile => ("a grid along x and y only", [grid.z, 1, 1, 1]),
        };
        (extra != [1; 4]).then(|| {
            let message = format!(
                "`{name}` wants {wanted}, and was given {grid} block(s) of {block} threads"
            );
            (message, "threads that differ only along another axis would all get the same element")
        })
    }

    /// Whether some element would get no thread.
    fn gap(&self, name: &str, share: Share, shape: [u64; 2], tile: [u64; 2]) -> Option<Breach> {
        let LaunchConfig { grid_dim: grid, block_dim: block, .. } = self.config;
        let [rows, columns] = shape;
        let (blocks_x, blocks_y) = (u64::from(grid.x), u64::from(grid.y));
        let (threads_x, threads_y) = (blocks_x * u64::from(block.x), blocks_y * u64::from(block.y));
        let (tiles_x, tiles_y) = (columns.div_ceil(tile[1]), rows.div_ceil(tile[0]));
        let (wanted, given) = match share {
            _ if rows == 0 || columns == 0 => return None,
            Share::PerThread if threads_x < columns => {
                (format!("a thread for each of its {columns} elements"), threads_x.to_string())
            }
            Share::PerBlock if blocks_x < columns => {
                (format!("a block for each of its {columns} elements"), blocks_x.to_string())
            }
            Share::PerRow if blocks_x < rows => {
                (format!("a block for each of its {rows} rows"), blocks_x.to_string())
            }
            Share::PerCell if threads_x < columns || threads_y < rows => (
                format!("a thread for each cell, {columns} along x and {rows} along y"),
                format!("{threads_x} and {threads_y}"),
            ),
            Share::PerTile if blocks_x < tiles_x || blocks_y < tiles_y => (
                format!("a block for each tile, {tiles_x} along x and {tiles_y} along y"),
                format!("{blocks_x} and {blocks_y}"),
            ),
            _ => return None,
        };
        Some((format!("`{name}` wants {wanted}, and was given {given}"), ROUND_UP))
    }
}
