//! The product, PageRank and the search against the CPU, on matrices of awkward shapes.

use anyhow::{Context, Result, ensure};
use gpu::Device;
use sparse::rank::{page_rank, page_rank_on_cpu};
use sparse::search::{Graph, Sharing, UNREACHED, distances_on_cpu};
use sparse::{Csr, Matrix, made_up};
use testing::{Suite, expect_text};

fn main() -> std::process::ExitCode {
    let mut suite = Suite::default();
    suite.on_both("products_match_the_cpu", products);
    suite.on_both("searches_match_the_cpu", searches);
    suite.on_both("ranks_match_the_cpu", ranks);
    suite.test("sim::a_huge_row_is_rounded_little", || huge_row(&Device::simulator()));
    suite.on_gpu("a_huge_row_is_rounded_little", huge_row);
    suite.on_sim("a_small_graph_has_the_known_answers", small_graph);
    suite.on_sim("what_is_not_a_matrix_is_refused", refused);
    suite.run()
}

fn awkward() -> Result<Vec<(&'static str, Csr)>> {
    let one_huge =
        |at: usize| made_up::scattered(3001, move |row| if row == at { 3001 } else { row % 3 });
    Ok(vec![
        ("one entry", made_up::even(1)?),
        ("no entries", made_up::scattered(700, |_| 0)?),
        ("even rows", made_up::even(331)?),
        ("a power law", made_up::power_law(1009)?),
        ("a mesh", made_up::mesh(13)?),
        ("a huge first row", one_huge(0)?),
        ("a huge last row", one_huge(3000)?),
        (
            "long runs of empty rows",
            made_up::scattered(2003, |row| 40 * usize::from(row % 600 == 7))?,
        ),
        ("rows that end with a share", made_up::scattered(255, |_| 255)?),
        ("every length", made_up::scattered(97, |row| row)?),
    ])
}

fn products(device: &Device) -> Result<()> {
    let stream = &device.default_stream();
    let mut matrices = awkward()?;
    let spans_a_block = (0..140_000).map(|at| (1, at, 1.0)).collect();
    matrices.push(("a block of carries", Csr::from_entries(3, 140_000, spans_a_block)?));
    matrices.push(("no rows", Csr::from_entries(0, 5, vec![])?));
    matrices.push(("no columns", Csr::from_entries(5, 0, vec![])?));
    matrices.push((
        "wide",
        Csr::from_entries(2, 900, (0..900).map(|at| (at % 2, at, -2.0)).collect())?,
    ));
    for (name, csr) in matrices {
        let x: Vec<f32> =
            (0..csr.width()).map(|i| (9.0 * ops::uniform(5, i as u64)).floor()).collect();
        let mut matrix = Matrix::new(stream, &csr)?;
        let mut y = stream.alloc(csr.rows())?;
        // The second product must not be spoilt by the first one's carries.
        for _ in 0..2 {
            matrix.multiply_into(&stream.clone_htod(&x)?, &mut y)?;
            ensure!(stream.clone_dtoh(&y)? == csr.multiply_on_cpu(&x), "{name}");
        }
    }
    Ok(())
}

/// Equal carries all round the same way.
fn huge_row(device: &Device) -> Result<()> {
    const LEN: u32 = 2_000_000;
    let stream = &device.default_stream();
    let csr = Csr::from_entries(1, LEN as usize, (0..LEN).map(|at| (0, at, 0.1)).collect())?;
    let mut y = stream.alloc(1)?;
    Matrix::new(stream, &csr)?
        .multiply_into(&stream.clone_htod(&vec![1.0; LEN as usize])?, &mut y)?;
    let found = stream.clone_dtoh(&y)?[0];
    ensure!((found / 200_000.0 - 1.0).abs() < 1e-5, "it gives {found}");
    Ok(())
}

fn searches(device: &Device) -> Result<()> {
    let stream = &device.default_stream();
    for (name, csr) in awkward()? {
        let graph = Graph::new(stream, &csr)?;
        for source in [0, csr.rows() - 1] {
            for sharing in [Sharing::ByVertex, Sharing::ByEdge] {
                let found = stream.clone_dtoh(&graph.distances(source, sharing)?)?;
                ensure!(found == distances_on_cpu(&csr, source), "{name}, {sharing:?}");
            }
        }
    }
    Ok(())
}

fn ranks(device: &Device) -> Result<()> {
    for (name, csr) in awkward()?.into_iter().filter(|(_, csr)| csr.values().len() < 7000) {
        let found = page_rank(&device.default_stream(), &csr)?.ranks;
        let expected = page_rank_on_cpu(&csr)?;
        let gap: f32 = found.iter().zip(expected).map(|(a, b)| (a - b).abs()).sum();
        ensure!(gap < 1e-5, "{name}: the ranks are {gap} apart");
    }
    Ok(())
}

/// 0 leads to 1, which is a dead end, and nothing leads to 2.
fn small_graph(device: &Device) -> Result<()> {
    let stream = &device.default_stream();
    let csr = Csr::from_entries(3, 3, vec![(0, 1, 2.0), (0, 1, 3.0)])?;
    ensure!(csr.values() == [5.0] && csr.offsets() == [0, 1, 1, 1]);
    let distances = Graph::new(stream, &csr)?.distances(0, Sharing::choose(&csr))?;
    ensure!(stream.clone_dtoh(&distances)? == [0, 1, UNREACHED]);
    // Each has j from jumps, and vertex 1 has 0.85 j more.
    let expected = [1.0 / 3.85, 1.85 / 3.85, 1.0 / 3.85];
    let found = page_rank(stream, &csr)?.ranks;
    ensure!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6), "{found:?}");
    Ok(())
}

fn refused(device: &Device) -> Result<()> {
    let stream = &device.default_stream();
    let wide = Csr::from_entries(2, 3, vec![])?;
    let two = stream.alloc_zeros(2)?;
    let square = Graph::new(stream, &made_up::even(2)?)?;
    for (error, words) in [
        (Csr::new(vec![0, 2, 1], vec![0], vec![1.0], 1).err(), "must rise from 0 to 1"),
        (Csr::new(vec![], vec![], vec![], 1).err(), "must rise from 0 to 0"),
        (Csr::new(vec![0, 1], vec![], vec![1.0], 1).err(), "1 values, and 0 columns"),
        (Csr::from_entries(2, 3, vec![(0, 3, 1.0)]).err(), "has no column 3"),
        (Csr::from_entries(2, 3, vec![(2, 0, 1.0)]).err(), "has no row 2"),
        (Csr::from_entries(usize::MAX, 1, vec![]).err(), "past the limit"),
        (Matrix::new(stream, &wide)?.multiply_into(&two, &mut stream.alloc(2)?).err(), "x has 2"),
        (page_rank(stream, &wide).err(), "square, and this is 2×3"),
        (square.distances(2, Sharing::ByEdge).err(), "has no vertex 2"),
    ] {
        expect_text(&error.context(words)?.to_string(), &[words])?;
    }
    Ok(())
}
