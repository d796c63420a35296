//! One matrix, saved in the ways that people have it; and the files that must be refused.

use flate2::{Compression, write::GzEncoder};
use mtx_file::Mtx;
use std::io::Write;

const CLEAN: &str = "%%MatrixMarket matrix coordinate real general\n3 3 5\n\
                     1 1 4\n2 1 -1\n1 2 -1\n3 2 2\n2 3 2\n";
const TABLE: [[f32; 3]; 3] = [[4.0, -1.0, 0.0], [-1.0, 0.0, 2.0], [0.0, 2.0, 0.0]];

fn table(bytes: impl AsRef<[u8]>) -> [[f32; 3]; 3] {
    let matrix = Mtx::parse(bytes.as_ref()).unwrap();
    assert_eq!((matrix.rows, matrix.columns), (3, 3));
    let mut table = [[0.0; 3]; 3];
    for (row, column, value) in matrix.entries {
        table[row as usize][column as usize] += value;
    }
    table
}

fn file(kind: &str, rest: &str) -> String {
    format!("%%MatrixMarket matrix {kind}\n{rest}\n")
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_way_of_saving_gives_the_same_matrix() {
    for text in [
        CLEAN.to_owned(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', " \n\n"),
        CLEAN.replace(' ', "\t "),
        CLEAN.replace('\n', "\n% a remark\n"),
        CLEAN.replace("1 1 4", "1 1 +0.4D+01 % the corner"),
        CLEAN.replace("%%", "%").to_uppercase(),
        CLEAN.replace("real", "integer"),
        CLEAN.replace("3 3 5\n1 1 4", "3 3 6\n1 1 1.5\n1 1 2.5"),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{CLEAN}"),
        file("coordinate real symmetric", "3 3 3\n1 1 4\n2 1 -1\n3 2 2"),
        file("coordinate real symmetric", "3 3 3\n1 1 4\n1 2 -1\n2 3 2"),
        file("array real general", "3 3\n4\n-1\n0\n-1\n0\n2\n0\n2\n0"),
        file("array real symmetric", "3 3\n4\n-1\n0\n0\n2\n0"),
    ] {
        assert_eq!(table(&text), TABLE, "{text}");
        assert_eq!(table(gzip(text.as_bytes())), TABLE, "{text}");
    }
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(table(utf16), TABLE);
    assert_eq!(table([CLEAN.as_bytes(), b"% \xe9t\xe9\n"].concat()), TABLE);
}

#[test]
fn patterns_are_ones_and_a_skew_mirror_changes_sign() {
    let pattern = file("coordinate pattern symmetric", "3 3 2\n2 1\n3 3");
    assert_eq!(table(pattern), [[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
    let skew = [[0.0, -5.0, 0.0], [5.0, 0.0, -7.0], [0.0, 7.0, 0.0]];
    assert_eq!(table(file("coordinate real skew-symmetric", "3 3 2\n2 1 5\n3 2 7")), skew);
    assert_eq!(table(file("array real skew-symmetric", "3 3\n5\n0\n7")), skew);
}

#[test]
fn an_array_goes_down_its_columns() {
    let matrix = Mtx::parse(file("array real general", "2 3\n1\n2\n0\n0\n0\n3").as_bytes());
    assert_eq!(matrix.unwrap().entries, [(0, 0, 1.0), (1, 0, 2.0), (1, 2, 3.0)]);
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let real = |rest| file("coordinate real general", rest).into_bytes();
    let mut tar = vec![0; 512];
    tar[257..262].copy_from_slice(b"ustar");
    for (bytes, words) in [
        (Vec::new(), "it is empty"),
        (b"1 2\n2 3\n".to_vec(), "line 1: a Matrix Market file starts with"),
        (file("coordinate complex general", "1 1 0").into(), "line 1: its numbers are complex"),
        (file("coordinate real symmetric", "2 3 0").into(), "line 2: a symmetric matrix must be"),
        (
            file("coordinate pattern general", "2 2 1\n1 1 5").into(),
            "line 3: an entry of a `pattern`",
        ),
        (file("coordinate real skew-symmetric", "2 2 1\n1 1 5").into(), "line 3: a skew-symmetric"),
        (real("% only this"), "no line gives its size"),
        (real("2 2"), "line 2: it should give the numbers of rows, columns and entries"),
        (real("2 2 2\n1 1 1"), "line 2 gives 2 entries, and there are 1"),
        (real("2 2 1\n1 1 1\n2 2 1"), "line 4: there are more entries than the 1"),
        (real("2 2 1\n\n0 1 1"), "line 4: there is no row `0`: they are whole numbers from 1 to 2"),
        (real("2 2 1\n1 3 1"), "line 3: there is no column `3`"),
        (real("2 2 1\n1 1"), "line 3: an entry is a row, a column and a value"),
        (real("2 2 1\n1 1 1,5"), "line 3: `1,5` is not a number"),
        (real("2 2 1\n1 1 1e39"), "line 3: `1e39` is not a finite number"),
        (real("2 2 1\n1 1 nan"), "line 3: `nan` is not a finite number"),
        (real("50000001 1 0"), "the limit is 50000000 a side"),
        (real("9 9 200000001"), "the limit is 200000000"),
        (gzip(CLEAN.as_bytes())[..40].to_vec(), "its gzip cannot be unpacked"),
        (gzip(&tar), "it is an archive; unpack it"),
    ] {
        let message = format!("{:#}", Mtx::parse(&bytes).unwrap_err());
        assert!(message.contains(words), "`{words}` is not in `{message}`");
    }
}
