//! The explorers' places in a page. Each holds a still figure, which a script replaces if it can.

use crate::charts::escape;
use crate::directives::read;
use crate::{documents, scenes};
use anyhow::{Context, Result, ensure};
use explorer::occupancy::Block;
use explorer::{Answer, Buffer, Cell, Code, Touch};
use kernel_builder::{Flavour, Package};
use std::path::Path;

/// Above so many cells, or so many in a row, they have no room for text. `cells.js` has the same rule.
const ROOMY: (usize, u64) = (128, 16);

fn place(
    kind: &str,
    settings: &impl serde::Serialize,
    still: &str,
    caption: &str,
) -> Result<String> {
    let settings = escape(&serde_json::to_string(settings)?);
    Ok(format!(
        "<div class=\"explorer\" data-{kind}=\"{settings}\"><figure class=\"still\">{still}<figcaption>{caption}</figcaption></figure></div>"
    ))
}

/// The still is the first variant, run from its committed PTX.
pub fn kernel(root: &Path, name: &str) -> Result<String> {
    let scene = scenes::all(root)?
        .remove(name)
        .with_context(|| format!("src/explorers.toml has no `{name}`"))?;
    let variant = scene.variants.first().context("it has no variants")?;
    let ptx = Package::of_the_book(root.into())?
        .ptx(&format!("kernels/device/{}.rs", variant.module), Flavour::Optimised)?;
    let code = Code { sources: ptx.sources()?, ptx: ptx.text, checking: None };
    let report = scene.launch.run(&code, variant, None)?;
    ensure!(report.answer == Answer::Right, "its first launch gives {:?}", report.answer);
    let mut buffers: Vec<&Buffer> = report.buffers.iter().collect();
    // Shared memory goes between the first argument and the rest, as the data does.
    buffers[1..].sort_by_key(|buffer| !buffer.is_shared);
    let pictures: String = buffers.iter().map(|buffer| picture(buffer, report.threads)).collect();
    let caption = format!(
        "A trace of <code>{}</code> with a grid of {} and blocks of {}. Each cell has the colour of the last warp to touch it, as \
         an outline if it read and filled if it wrote. Where there is room, it shows its value and that thread, as block:thread.",
        variant.kernel, scene.launch.grid, scene.launch.block
    );
    place("scene", &scene, &format!("<div class=\"buffers\">{pictures}</div>"), &caption)
}

/// Its still is the file that it starts with.
pub fn playground(root: &Path) -> Result<String> {
    let start = read(root, documents::PLAYGROUND)?;
    Ok(format!(
        "<div class=\"own-kernel\"><div class=\"still\">\n\n```rust\n{}\n```\n\n\
         To change this and run it, open the book in [the workbench](../welcome/workbench.md).\n\n</div></div>",
        start.trim_end()
    ))
}

/// `threads` are those of a block.
fn picture(buffer: &Buffer, threads: u64) -> String {
    let is_roomy = buffer.end.len() <= ROOMY.0 && buffer.columns.is_none_or(|it| it <= ROOMY.1);
    let cell = |Cell { value, by }: &Cell| {
        let touched = |&Touch { block, thread, writes }: &Touch| {
            let colour = (u64::from(block) * threads.div_ceil(32) + u64::from(thread) / 32) % 6;
            let verb = if writes { "written" } else { "read" };
            (format!(" class=\"w{colour} {verb}\""), format!("{block}:{thread}"))
        };
        let (class, who) = by.as_ref().map(touched).unwrap_or_default();
        if is_roomy {
            format!("<span{class}>{}<small>{who}</small></span>", escape(value))
        } else {
            format!("<span{class}></span>")
        }
    };
    let (kind, columns) =
        (if is_roomy { "roomy" } else { "tight" }, buffer.columns.or((!is_roomy).then_some(32)));
    format!(
        "<div class=\"buffer{}\"><p><code>{}</code>{}</p><div class=\"cells {kind}\" role=\"img\" aria-label=\"{} of its {} cells were touched\"{}>{}</div></div>",
        if !is_roomy && buffer.columns.is_some() { " square" } else { "" },
        escape(&buffer.name),
        if buffer.is_shared { ", shared memory of block 0" } else { "" },
        buffer.end.iter().filter(|cell| cell.by.is_some()).count(),
        buffer.len,
        columns.map(|columns| format!(" style=\"--columns: {columns}\"")).unwrap_or_default(),
        buffer.end.iter().map(cell).collect::<String>()
    )
}

/// `arguments` are the threads, the registers and the bytes of shared memory to start with.
pub fn occupancy(arguments: &str) -> Result<String> {
    let [threads, registers, shared] =
        <[String; 3]>::try_from(Vec::from_iter(arguments.split(' ').map(String::from)))
            .ok()
            .context("give threads, registers and bytes")?;
    let caption = format!(
        "Blocks of {threads} threads, with {registers} registers a thread and {shared} bytes of shared memory."
    );
    let block = Block { threads, registers, shared };
    let row = |card: &explorer::occupancy::Card| {
        let percent = card.percent.map_or("launch refused".into(), |share| format!("{share}%"));
        format!(
            "<tr><td>{}</td><td>{}</td><td>{percent}</td><td>{}</td></tr>",
            card.name, card.blocks, card.limit
        )
    };
    let rows: String = block.on_each_card()?.iter().map(row).collect();
    let table = format!(
        "<table><thead><tr><th>card</th><th>blocks</th><th>occupancy</th><th>limited by</th></tr></thead><tbody>{rows}</tbody></table>"
    );
    place("block", &block, &table, &caption)
}
