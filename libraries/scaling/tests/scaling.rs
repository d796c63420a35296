//! The jobs in one process, with workers that have little or nothing to do.

use anyhow::{Context, Result};
use arrays::Array;
use arrow_array::{ArrayRef, Float64Array, Int64Array, RecordBatch, StringArray};
use gpu::Device;
use scaling::group_by::{group_mean, in_chunks};
use scaling::mean::Chunked;
use scaling::{Cluster, Worker, kmeans};
use std::sync::Arc;
use testing::{Suite, checked_simulator, expect_text};

/// One worker, and then five of three kinds.
fn clusters(device: &Device) -> [Cluster; 2] {
    let (own, other) = (Worker::Device(device.clone()), || Worker::Device(checked_simulator()));
    [vec![own.clone()], vec![other(), Worker::Cpu, own, other(), Worker::Cpu]].map(Cluster::new)
}

fn table(keys: ArrayRef, values: Vec<Option<f64>>) -> Result<RecordBatch> {
    Ok(RecordBatch::try_from_iter([("k", keys), ("v", Arc::new(Float64Array::from(values)) as _)])?)
}

fn main() -> std::process::ExitCode {
    let mut suite = Suite::default();
    add(&mut suite);
    suite.run()
}

fn add(suite: &mut Suite) {
    suite.on_both("a_mean_weighs_a_short_last_chunk", |device| {
        let numbers = [(0, 100), (1, 100), (2, 7)]
            .into_iter()
            .flat_map(|(seed, len)| (0..len).map(move |i| f64::from(ops::uniform(seed, i))));
        let expected = numbers.sum::<f64>() / 207.0;
        for cluster in clusters(device) {
            assert!((Chunked { len: 207, chunk: 100 }.mean(&cluster)? - expected).abs() < 1e-12);
        }
        Ok(())
    });
    suite.on_both("groups_with_more_workers_than_rows", |device| {
        let keys = StringArray::from(vec![Some("é"), None, Some("é"), Some("null")]);
        let table = table(Arc::new(keys), vec![Some(1.0), Some(f64::INFINITY), Some(4.0), None])?;
        for cluster in clusters(device) {
            let found = format!("{:?}", group_mean(&cluster, &table)?.means().collect::<Vec<_>>());
            assert_eq!(found, r#"[("\"null\"", 0, NaN), ("\"é\"", 2, 2.5), ("null", 1, inf)]"#);
            assert_eq!(group_mean(&cluster, &table.slice(0, 0))?.means().count(), 0);
        }
        Ok(())
    });
    suite.on_both("k_means_is_chapter_10s", |device| {
        for (rows, k) in [(3, 2), (211, 4)] {
            let points = Array::random(device, &[rows, 3], 1)?;
            let expected =
                learning::KMeans::fit_from(&points, points.slice_axis(0, 0..k, 1)?.to_owned()?)?
                    .centres
                    .to_vec()?;
            for cluster in clusters(device) {
                let found = kmeans::fit(&cluster, &points.to_vec()?, 3, k)?.centres;
                assert!(course::first_mismatch(&expected, &found, 1e-6).is_none(), "{found:?}");
            }
        }
        Ok(())
    });
    suite.on_both("a_budget_holds_when_every_key_differs", |device| {
        device.set_sim_options(gpu::SimOptions::default());
        let (ints, texts) = (
            Int64Array::from_iter_values(0..9001),
            StringArray::from_iter_values((0..9001).map(|i| "x".repeat(i % 90) + &i.to_string())),
        );
        for keys in [Arc::new(ints) as ArrayRef, Arc::new(texts)] {
            let table = table(keys, (0..9001).map(|i| Some(2.0).filter(|_| i > 0)).collect())?;
            for budget in [20_000, 110_000, 500_000] {
                device.set_budget(Some(budget));
                let (groups, chunks) = in_chunks(device, &table)?;
                assert!(
                    chunks > 1
                        && groups.means().filter(|group| (group.1, group.2) == (1, 2.0)).count()
                            == 9000
                );
            }
            device.set_budget(Some(100));
            expect_text(
                &in_chunks(device, &table).err().context("it fitted")?.to_string(),
                &["one row needs", "100 B free"],
            )?;
        }
        Ok(())
    });
}
