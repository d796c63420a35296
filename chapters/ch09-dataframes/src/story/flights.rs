//! Questions about the flights. Each answer is checked against pandas'.

use super::pandas;
use anyhow::Result;
use arrow_array::{ArrayRef, RecordBatch, StringArray};
use course::{Table, grouped, section, traffic};
use csv_file::{Csv, Options};
use dataframes::{AIRLINES, FLIGHTS, Frame, Join, Order, Test};
use gpu::{Device, format_bytes};
use std::sync::Arc;

fn device(table: &Frame) -> Result<&Device> {
    Ok(table.column(table.names().next().unwrap_or_default())?.stream().device())
}

/// Works out an answer, and shows its first rows and what crossed to the device and back meanwhile.
fn answer(
    table: &Frame,
    (name, rows): (&str, usize),
    work: impl FnOnce() -> Result<Frame>,
) -> Result<Frame> {
    let (answer, log) = device(table)?.logged(work);
    let answer = answer?;
    println!("{}\n\n{}", answer.preview(rows)?, traffic(&log));
    pandas::check(name, &answer).map(|()| answer)
}

pub fn load(device: &Device) -> Result<Frame> {
    section("Loading");
    // ANCHOR: load
    let on_host = Csv::parse(FLIGHTS, Options::default())?.table;
    let flights = Frame::from_arrow(device, &on_host)?;
    println!("{}", flights.preview(4)?);
    // ANCHOR_END: load
    let (rows, bytes) = (grouped(flights.rows() as u64), format_bytes(flights.num_bytes() as u64));
    println!("all {rows} rows take {bytes} on {}", device.id());
    Ok(flights)
}

pub fn choosing_columns(flights: &Frame) -> Result<()> {
    section("Choosing columns");
    let (routes, log) = device(flights)?.logged(|| {
        // ANCHOR: columns
        let routes = flights.select(&["carrier", "origin", "dest", "distance"])?;
        routes.drop_columns(&["carrier"])?.rename("distance", "miles")
        // ANCHOR_END: columns
    });
    println!("{}\n\n{}", routes?.preview(2)?, traffic(&log));
    if let Err(error) = flights.column("delay") {
        println!("\nThis goes wrong on purpose:\nerror: {error}");
    }
    Ok(())
}

pub fn counting(flights: &Frame) -> Result<()> {
    section("Counting");
    let (mut table, mut counts) =
        (Table::new(&["column", "holds", "values", "nulls", "bytes"]), Vec::new());
    for name in flights.names() {
        // ANCHOR: count
        let column = flights.column(name)?;
        let count = column.count()?;
        // ANCHOR_END: count
        let [values, nulls, bytes] =
            [count, column.len() - count, column.num_bytes()].map(|n| grouped(n as u64));
        table.row(&[&name, &column.kind(), &values, &nulls, &bytes]);
        counts.push(count.into());
    }
    println!("{table}");
    pandas::check_rows("counts", &[counts])
}

pub fn filtering(flights: &Frame) -> Result<()> {
    section("Filtering");
    println!("Which flights left JFK more than ten hours late?");
    answer(flights, ("late", 5), || {
        // ANCHOR: filter
        let is_late = flights.column("dep_delay")?.compare(Test::Greater, 600)?;
        let is_jfk = flights.column("origin")?.compare(Test::Equal, "JFK")?;
        flights.filter(&is_late.and(&is_jfk)?)
        // ANCHOR_END: filter
    })
    .map(drop)
}

pub fn is_in(flights: &Frame) -> Result<()> {
    section("One of several");
    println!("How many minutes in the air is the west coast?");
    answer(flights, ("west", 3), || {
        // ANCHOR: is_in
        let is_west = flights.column("dest")?.is_in(["SFO", "LAX", "SEA"])?;
        let west = flights.filter(&is_west)?;
        west.group_mean("dest", "air_time")?.sort_by("dest", Order::Ascending)
        // ANCHOR_END: is_in
    })
    .map(drop)
}

pub fn grouping(flights: &Frame) -> Result<Frame> {
    section("Grouping and sorting");
    println!("Which carriers arrive latest, in minutes?");
    answer(flights, ("carriers", 5), || {
        // ANCHOR: group
        flights.group_mean("carrier", "arr_delay")?.sort_by("mean", Order::Descending)
        // ANCHOR_END: group
    })
}

pub fn joining(carriers: &Frame) -> Result<Frame> {
    section("Joining");
    let airlines =
        Frame::from_arrow(device(carriers)?, &Csv::parse(AIRLINES, Options::default())?.table)?;
    println!("The second table:\n{}\n\nJoined to the carriers' delays:", airlines.preview(2)?);
    answer(carriers, ("named", 3), || {
        // ANCHOR: join
        carriers.join(&airlines, "carrier", Join::Inner)
        // ANCHOR_END: join
    })
}

pub fn upper_case(named: &Frame) -> Result<()> {
    section("Upper case");
    answer(named, ("upper", 3), || {
        // ANCHOR: upper
        let capitals = named.column("name")?.to_uppercase()?;
        named.with_column("name", capitals)
        // ANCHOR_END: upper
    })?;
    let places: ArrayRef =
        Arc::new(StringArray::from(vec![Some("Zürich"), Some("Gießen"), None, Some("Αθήνα")]));
    let places =
        Frame::from_arrow(device(named)?, &RecordBatch::try_from_iter([("place", places)])?)?;
    println!(
        "\n{}",
        places.with_column("upper", places.column("place")?.to_uppercase()?)?.preview(4)?
    );
    Ok(())
}

pub fn a_function_of_your_own(flights: &Frame) -> Result<()> {
    section("A function of your own");
    println!("Which flights averaged over 600 miles an hour?");
    answer(flights, ("fastest", 4), || {
        // ANCHOR: udf
        let distance = flights.column("distance")?;
        let air_time = flights.column("air_time")?;
        // SAFETY: the kernel only calls `map_rows`.
        let mph = unsafe { distance.zip(air_time, kernels::formulas::speed)? };
        let is_fast = mph.compare(Test::Greater, 600)?;
        let with_mph = flights.with_column("mph", mph)?;
        with_mph.filter(&is_fast)?.sort_by("mph", Order::Descending)
        // ANCHOR_END: udf
    })
    .map(drop)
}

pub fn a_raw_kernel(flights: &Frame) -> Result<()> {
    section("A raw kernel");
    // ANCHOR: raw
    let delays = flights.column("dep_delay")?;
    let stream = delays.stream();
    let config = ops::each(delays.len());
    let mut waits = stream.alloc(delays.len())?;
    // SAFETY: `waits` is as long as the column.
    unsafe { kernels::formulas::at_least_zero(stream, config, &delays.ints()?, &mut waits)? };
    let flights = flights.with_column("wait", delays.with_ints(waits)?)?;
    // ANCHOR_END: raw
    println!(
        "{}\n\nThe mean wait at each airport:",
        flights.select(&["dep_delay", "wait"])?.preview(5)?
    );
    answer(&flights, ("waits", 3), || {
        flights.group_mean("origin", "wait")?.sort_by("origin", Order::Ascending)
    })
    .map(drop)
}

pub fn rolling(flights: &Frame) -> Result<()> {
    section("Rolling windows");
    println!("The mean departure delay in each month, and over the three up to it:");
    answer(flights, ("rolling", 12), || {
        // ANCHOR: rolling
        let unsorted = flights.group_mean("month", "dep_delay")?;
        let months = unsorted.sort_by("month", Order::Ascending)?;
        let smooth = months.column("mean")?.rolling_mean(3)?;
        months.with_column("smooth", smooth)
        // ANCHOR_END: rolling
    })
    .map(drop)
}
