//! Launches over a picture.

use gpu::Arg;
use judge::Case;

/// Blocks of more than one shape.
pub fn picture_case(shape: (usize, usize)) -> Case {
    Case::table(shape, if shape.0 == 33 { (16, 16) } else { (32, 8) })
}

pub fn width_and_height<'a>((rows, columns): (usize, usize)) -> [Arg<'a>; 2] {
    [columns, rows].map(|side| Arg::value(side as u32))
}
