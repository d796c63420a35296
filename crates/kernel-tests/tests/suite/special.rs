//! The float functions that `libm` lacks, against values that mpmath worked out to 400 digits.

use crate::{built, map};
use anyhow::ensure;
use testing::Suite;

#[rustfmt::skip]
#[allow(clippy::approx_constant)]
const VALUES: &[(&str, &[(f32, f64)])] = &[
    ("sinpi", &[(0.1, 0.30901699882716427), (-2.75, -0.7071067811865476), (100000.25, 0.7071067811865476), (3.0, 0.0)]),
    ("cospi", &[(0.1, 0.9510565148485406), (-2.75, -0.7071067811865476), (100000.25, 0.7071067811865476), (0.5, 0.0)]),
    ("erfcx", &[(-3.0, 16205.988853999586), (0.25, 0.7703465477309968), (9.5, 0.05906467835256389), (30.0, 0.01879588886141675), (1000.0, 0.0005641893014533876)]),
    ("erfinv", &[(1e-20, 8.862268973288096e-21), (0.3, 0.2724627261055238), (-0.75, -0.8134198475976185), (0.99999, 3.123205771165071)]),
    ("erfcinv", &[(1e-30, 8.14861622297672), (0.01, 1.8213863731836466), (0.9, 0.08885601179103844), (1.9, -1.1630870719457722)]),
    ("normcdf", &[(-12.0, 1.776482112077679e-33), (-1.0, 0.15865525393145705), (0.0, 0.5), (3.0, 0.9986501019683699)]),
    ("normcdfinv", &[(1e-30, -11.464024688169063), (0.025, -1.9599639781660516), (0.5, 0.0), (0.9, 1.2815514296922788)]),
    ("rcbrt", &[(-8.0, -0.5), (0.1, 2.154434679330691), (1e30, 9.99999994984178e-11)]),
    ("logb", &[(0.3, -2.0), (-1025.0, 10.0), (1e-40, -133.0)]),
];

pub fn add(suite: &mut Suite) {
    for (name, values) in VALUES {
        suite.on_both(&format!("special::{name}"), move |device| {
            let input: Vec<f64> = values.iter().map(|(x, _)| f64::from(*x)).collect();
            let rows: Vec<[f64; 2]> = map(device, &built("special.rs")?.optimised, name, &input)?;
            for ((x, wanted), [double, single]) in values.iter().zip(rows) {
                ensure!(
                    (double - wanted).abs() <= 1e-13 * wanted.abs(),
                    "{name}({x}) is {wanted}, not {double}"
                );
                ensure!(single as f32 == *wanted as f32, "{name}f({x}) is {wanted}, not {single}");
            }
            Ok(())
        });
    }
}
