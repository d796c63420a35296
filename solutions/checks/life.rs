#[path = "common/drawing.rs"]
mod drawing;

use anyhow::{Context, Result, bail, ensure};
use drawing::{save, unchecked};
use gpu::{Buffer, Stream};
use judge::technique::stays_on_the_device;
use judge::{Seen, Trial, expect_values, random_bytes};

type Life = fn(&Stream, &Buffer<u8>, u32, u32, u32) -> gpu::Result<Buffer<u8>>;

pub fn check(trial: &Trial, answer: Life) -> Result<()> {
    let stream = &trial.default_stream();
    let small =
        [(5, 4, 1), (3, 3, 1), (7, 5, 0), (33, 31, 2), (37, 3, 5), (19, 23, 24), (96, 67, 3)];
    for (width, height, generations) in trial.sizes(small, (4096, 2048, 40)) {
        let start: Vec<u8> =
            random_bytes(1, width * height, 5).iter().map(|x| u8::from(*x < 2)).collect();
        let expected = (0..generations).fold(start.clone(), |board, _| next(&board, width));
        let board = stream.clone_htod(&start)?;
        let right = |last: Buffer<u8>, _: &Seen| {
            let actual = stream.clone_dtoh(&last)?;
            let cells = start.len();
            ensure!(
                actual.len() == cells,
                "there should be {cells} cells, but there are {}",
                actual.len()
            );
            if let Some(i) = (0..cells).find(|i| actual[*i] != expected[*i]) {
                let (row, column) = (i / width, i % width);
                bail!(
                    "the cell in row {row} and column {column} should be {}, but is {}",
                    expected[i],
                    actual[i]
                );
            }
            expect_values(&start, &stream.clone_dtoh(&board)?, 0.0).context("`board` was changed:")
        };
        trial.case(
            &format!("a board {width} wide and {height} high, for {generations} generation(s)"),
            || answer(stream, &board, width as u32, height as u32, generations),
            right,
            |seen| stays_on_the_device(seen, 3 * start.len() / 4 + 64),
        )?;
    }
    if trial.picture_path("life").is_some() {
        draw(trial, answer)?;
    }
    Ok(())
}

fn next(board: &[u8], width: usize) -> Vec<u8> {
    let rows: Vec<&[u8]> = board.chunks(width).collect();
    let mut cells = Vec::with_capacity(board.len());
    for (number, row) in rows.iter().enumerate() {
        let above = rows[(number + rows.len() - 1) % rows.len()];
        let below = rows[(number + 1) % rows.len()];
        let mut sums = vec![0; width + 2];
        for column in 0..width {
            sums[column + 1] = above[column] + row[column] + below[column];
        }
        sums[0] = sums[width];
        sums[width + 1] = sums[1];
        let lives = |(three, own): (&[u8], &u8)| {
            u8::from(matches!((three[0] + three[1] + three[2], own), (3, _) | (4, 1)))
        };
        cells.extend(sums.windows(3).zip(*row).map(lives));
    }
    cells
}

/// Five cells, which grow into a muddle and send out gliders.
fn draw(trial: &Trial, answer: Life) -> Result<()> {
    const WIDTH: u32 = 80;
    const HEIGHT: u32 = 48;
    const ZOOM: u32 = 6;
    let mut start = vec![0; (WIDTH * HEIGHT) as usize];
    for (column, row) in [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)] {
        start[((22 + row) * WIDTH + 42 + column) as usize] = 1;
    }
    let stream = &trial.default_stream();
    let play =
        || stream.clone_dtoh(&answer(stream, &stream.clone_htod(&start)?, WIDTH, HEIGHT, 200)?);
    let board = unchecked(trial, play)?;
    let pixel = |i: u32| {
        let (row, column) = (i / (ZOOM * WIDTH) / ZOOM, i % (ZOOM * WIDTH) / ZOOM);
        let is_alive = board[(row * WIDTH + column) as usize] == 1;
        u32::from_le_bytes(if is_alive { [255, 205, 80, 255] } else { [25, 35, 60, 255] })
    };
    let pixels = (0..ZOOM * ZOOM * WIDTH * HEIGHT).map(pixel).collect();
    save(trial, "life", pixels, ZOOM * WIDTH, ZOOM * HEIGHT)
}
