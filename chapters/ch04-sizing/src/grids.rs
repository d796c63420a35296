//! Grids of two and three dimensions.

use anyhow::Result;
use course::{check_against_cpu, section};
use gpu::{LaunchConfig, Stream};

// ANCHOR: covering
/// Enough blocks to give each pixel a thread: x runs along a row, and y down the rows.
pub fn covering(width: u32, height: u32, block: (u32, u32)) -> LaunchConfig {
    let (block_width, block_height) = block;
    let blocks_across = width.div_ceil(block_width);
    let blocks_down = height.div_ceil(block_height);
    LaunchConfig::new((blocks_across, blocks_down), block)
}
// ANCHOR_END: covering

fn print_rows<T: ToString>(cells: &[T], width: usize, cell_width: usize) {
    for row in cells.chunks(width) {
        let cells = row.iter().map(|cell| format!("{:>cell_width$}", cell.to_string()));
        println!("{}", cells.collect::<String>());
    }
}

/// Prints which block was given each cell of a table.
pub fn two_dimensions(stream: &Stream) -> Result<()> {
    section("Two dimensions");
    // ANCHOR: which_block
    let (width, height) = (10, 5);
    let config = covering(width, height, (4, 2));
    let mut cells = stream.alloc((width * height) as usize)?;
    // SAFETY: `cells` has room for the table.
    unsafe { kernels::images::which_block(stream, config, &mut cells, width, height)? };
    // ANCHOR_END: which_block
    let cells = stream.clone_dtoh(&cells)?;
    let grid = config.grid_dim;
    let block = config.block_dim;
    println!(
        "{width} columns and {height} rows, under a grid of {grid} blocks of {block} threads:"
    );
    print_rows(&cells, width as usize, 2);
    let expected: Vec<u32> =
        (0..width * height).map(|i| i / width / 2 * 3 + i % width / 4).collect();
    check_against_cpu(&expected, &cells)
}

/// Prints a film of four frames, in which a picture fades in.
pub fn three_dimensions(stream: &Stream) -> Result<()> {
    section("Three dimensions");
    // ANCHOR: fade
    let greys: [u8; 8] = [0, 40, 80, 120, 160, 200, 240, 252];
    let (width, height) = (4, 2);
    let frames = 4;
    let mut config = covering(width, height, (32, 8));
    config.grid_dim.z = frames;
    let picture = stream.clone_htod(&greys)?;
    let mut film = stream.alloc(greys.len() * frames as usize)?;
    // SAFETY: blocks are one thread deep, and `film` has room for every frame.
    unsafe { kernels::images::fade_in(stream, config, &picture, &mut film, width, height)? };
    // ANCHOR_END: fade
    let film = stream.clone_dtoh(&film)?;
    for (number, frame) in film.chunks(greys.len()).enumerate() {
        println!("frame {number}:");
        print_rows(frame, width as usize, 5);
    }
    let frame = |frame: u32| greys.map(|grey| (u32::from(grey) * frame / frames) as u8);
    check_against_cpu(&(1..=frames).flat_map(frame).collect::<Vec<_>>(), &film)
}
