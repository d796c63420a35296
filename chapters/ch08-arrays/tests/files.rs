//! `--npy`, on files as NumPy writes them and as it does not.

use testing::{Suite, expect_text, run_program};

pub fn add(suite: &mut Suite) {
    let six = || (0..6).map(|x| x as f32);
    let little: Vec<u8> = six().flat_map(f32::to_le_bytes).collect();
    let big: Vec<u8> = six().flat_map(f32::to_be_bytes).collect();
    let doubles: Vec<u8> = six().flat_map(|x| f64::from(x).to_le_bytes()).collect();
    const BY_ROWS: &str = "[[0, 1, 2],\n [3, 4, 5]]";
    for (name, (ty, fortran, shape), data, flag, words) in [
        ("by_rows", ("<f4", "False", "(2, 3)"), &little[..], None, BY_ROWS),
        (
            "big_endian_by_columns",
            (">f4", "True", "(2, 3)"),
            &big,
            None,
            "[[0, 2, 4],\n [1, 3, 5]]",
        ),
        ("no_axes", ("<f4", "False", "()"), &little[4..8], None, "sum 1,"),
        ("empty", ("<f4", "False", "(0, 3)"), &[], None, "shape [0, 3]"),
        ("f64_is_refused", ("<f8", "False", "(2, 3)"), &doubles, None, "its elements are f64"),
        ("f64_on_request", ("<f8", "False", "(2, 3)"), &doubles, Some("--as-f32"), BY_ROWS),
        ("complex", ("<c8", "False", "(3,)"), &little, Some("--as-f32"), "its elements are <c8"),
        ("objects", ("|O", "False", "(3,)"), &little, Some("--as-f32"), "are Python objects"),
        ("cut_short", ("<f4", "False", "(7,)"), &little, None, "cut short"),
        ("five_axes", ("<f4", "False", "(1, 1, 1, 2, 3)"), &little, None, "the limit is 4"),
        ("past_the_device", ("<f4", "False", "(3000000000,)"), &[], None, "12.0 GB does not fit"),
    ] {
        let header =
            format!("{{'descr': '{ty}', 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
        let file =
            [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
                .concat();
        suite.test(&format!("npy::{name}"), move || expect_text(&run(&file, flag)?, &[words]));
    }
    suite.test("npy::npz", || expect_text(&run(b"PK\x03\x04-\0\0\0", None)?, &["as an .npz is"]));
}

fn run(file: &[u8], flag: Option<&str>) -> anyhow::Result<String> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("x.npy").to_string_lossy().into_owned();
    std::fs::write(&path, file)?;
    let arguments: Vec<&str> =
        ["--device", "sim", "--npy", &path].into_iter().chain(flag).collect();
    Ok(run_program(crate::PROGRAM, &arguments)?.1)
}
