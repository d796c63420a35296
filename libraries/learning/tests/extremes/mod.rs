//! Features that are close, tiny, huge or constant.

use anyhow::{Context, Result, ensure};
use arrays::Array;
use csv_file::{Csv, Options};
use gpu::{Device, SimOptions};
use learning::{Dataset, Scaler};
use testing::{Suite, expect_text};

pub fn add(suite: &mut Suite) {
    suite.on_both("no_column_is_lost_in_f32", no_column_is_lost);
    suite.on_both("ordinary_columns_keep_their_units", ordinary_columns);
    suite.on_both("what_no_unit_mends_is_named", what_no_unit_mends);
    suite.on_both("the_scaler_measures_any_f32", any_f32);
}

/// A table whose one feature, `x`, has these cells, which have spaces between them.
fn table(cells: &str) -> Result<Csv> {
    let mut text = String::from("x,kind\n");
    for (row, cell) in cells.split(' ').enumerate() {
        text += &format!("{cell},{}\n", row % 2);
    }
    Csv::parse(text.as_bytes(), Options::default())
}

fn load(device: &Device, cells: &str) -> Result<(Dataset, String)> {
    let (data, notes) = Dataset::from_csv_in_own_units(device, &table(cells)?, "kind", &[])?;
    Ok((data, notes.join("\n")))
}

fn no_column_is_lost(device: &Device) -> Result<()> {
    for (low, high, note) in [
        ("16777216", "16777217", "counted from 16777216"),
        ("-1700000001", "-1700000000", "counted from -1700000001"),
        ("1700000000.001", "1700000000.002", "counted from 1700000000.001"),
        ("1700000000000000001", "1700000000000000002", "counted from 1700000000000000001"),
        ("1700000000000000000", "1800000000000000000", "huge"),
        ("-9223372036854775808", "9223372036854775807", "huge"),
        ("1.00000001", "1.00000002", "counted from 1.00000001"),
        ("1e-26", "3e-26", "tiny"),
        ("1.00000001e-60", "1.00000002e-60", "tiny"),
        ("0", "5e-324", "tiny"),
        ("2e30", "6e30", "huge"),
        ("-1.5e308", "1.5e308", "huge"),
    ] {
        let (data, notes) = load(device, &format!("{high} {low} {low} {high}"))?;
        let scaled = Scaler::fit(&data.features)?.transform(&data)?.features.to_vec()?;
        for (found, expected) in scaled.iter().zip([1.0, -1.0, -1.0, 1.0]) {
            ensure!((found - expected).abs() < 1e-5, "{low} and {high} become {scaled:?}");
        }
        expect_text(&notes, &[note])?;
    }
    Ok(())
}

fn ordinary_columns(device: &Device) -> Result<()> {
    for (cells, expected) in
        [("0.1 -2.5 1e9", [0.1, -2.5, 1e9]), ("2020 2021 2022", [2020.0, 2021.0, 2022.0])]
    {
        let (data, notes) = load(device, cells)?;
        assert_eq!((data.features.to_vec()?, notes.as_str()), (expected.to_vec(), ""));
    }
    // `from_csv` moves nothing, so that two files' numbers can be compared.
    let plain = Dataset::from_csv(device, &table("1700000000 1700000256")?, "kind", &[])?;
    assert_eq!(plain.features.to_vec()?, [1_700_000_000.0, 1_700_000_256.0]);
    Ok(())
}

fn what_no_unit_mends(device: &Device) -> Result<()> {
    for cells in ["7 7", "0 0", "1e30 1e30", "0.3 0.30000000000000004"] {
        let (data, notes) = load(device, cells)?;
        assert_eq!(data.features.to_vec()?, [0.0, 0.0]);
        expect_text(&notes, &["the same in every row: `x`"])?;
    }
    let (_, notes) = load(device, "1700000001 1700000002 0 1700000003 1700000004")?;
    expect_text(&notes, &["`x` is 0 on line 4, so far from its usual values"])?;
    for (cells, words) in [
        ("1700000000000000001 1700000000000000002 NA", "`x` is missing on line 4"),
        ("1e-26 2e-26 inf", "on line 4, and a feature must lie within"),
        ("5 5 -inf", "on line 4, and a feature must lie within"),
        ("1.1e18 1.10000001e18 -1 1.10000002e18 1.10000003e18", "`x` is -1.0 on line 4, and"),
    ] {
        let error = load(device, cells).err().context("it was not refused")?;
        expect_text(&error.to_string(), &[words])?;
    }
    Ok(())
}

fn any_f32(device: &Device) -> Result<()> {
    // The checks would warn of each square that overflows.
    device.set_sim_options(SimOptions::default());
    // Each is a feature: two values, and the scale that they need.
    let features: [(f32, f32, f32); 8] = [
        (1.0, 5.0, 0.5),
        (1e-26, 3e-26, 1e26),
        (-1e-22, 1e-22, 1e22),
        (1e25, 3e25, 1e-25),
        (1_700_000_000.0, 1_700_000_128.0, 1.0 / 64.0),
        (16_777_214.0, 16_777_215.0, 2.0),
        (0.1, 0.1, 1.0),
        (0.0, 0.0, 1.0),
    ];
    let rows = [features.map(|(low, _, _)| low), features.map(|(_, high, _)| high)].concat();
    for shape in [&[2, 8][..], &[2, 2, 4]] {
        let scale = Scaler::fit(&Array::from_slice(device, shape, &rows)?)?.scale;
        assert_eq!(scale.shape(), &shape[1..]);
        for (found, (low, high, expected)) in scale.to_vec()?.into_iter().zip(features) {
            ensure!((found / expected - 1.0).abs() < 1e-5, "{low} and {high} are given {found}");
        }
    }
    for (values, words) in [
        ([0.0, 0.0, 1e-42], "feature 0 has a spread of 4.7e-43"),
        ([3e38, 3e38, -3e38], "feature 0 lies further from its mean"),
    ] {
        let fitted = Scaler::fit(&Array::from_slice(device, &[3, 1], &values)?);
        expect_text(&fitted.err().context("it was not refused")?.to_string(), &[words])?;
    }
    Ok(())
}
