use anyhow::Result;
use ch04_sizing::picture::Picture;
use ch08_arrays::Array;
use ch09_dataframes::csv::{Csv, Options};
use ch09_dataframes::{Frame, Order, Test, cell};
use ch10_ml::{Classifier, Dataset, Knn};
use ch11_inference::{Model, Session, writer};
use ch13_scaling::{Cluster, Worker};
use gpu::Device;
use ops::Shape;

const TABLE: &[u8] = b"kind;size\r\nb;1,5\r\na;8\r\nb;2,5\r\na;10\r\nc;-1\r\n";

pub fn pictures() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("grey.png");
    Picture::grey(vec![0xff00_0000, 0xff80_8080], 2, 1).save(&path)?;
    assert_eq!(Picture::open(&path)?.pixels, [0xff00_0000, 0xff80_8080]);
    Ok(())
}

pub fn products(device: &Device) -> Result<()> {
    let stream = &device.default_stream();
    let problem = ch07_matmul::Problem::new(Shape::new(3, 5, 7), |x| x)?;
    let a = stream.clone_htod(&problem.a)?;
    let b = stream.clone_htod(&problem.b)?;
    problem.check(&stream.clone_dtoh(&ops::matmul(stream, &a, &b, problem.shape)?)?)?;

    let exact = ch02_placement::exact_gram_sum(ch02_placement::random_matrix(9)?.view());
    assert!(course::relative_error(exact, ch02_placement::Gram::new(stream, 9)?.sum()?) < 1e-6);
    Ok(())
}

pub fn arrays(device: &Device) -> Result<()> {
    let table = Array::arange(device, 6)?.reshape(&[2, 3])?;
    let shifted = (&table + &Array::ones(device, &[3])?)?;
    assert_eq!(shifted.sum_axis(1)?.sum()?, 21.0);

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("table.npy");
    shifted.t().save(&path)?;
    assert_eq!(Array::load(device, &path)?.to_vec()?, [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
    Ok(())
}

pub fn dataframes(device: &Device) -> Result<()> {
    let all = Frame::from_arrow(device, &Csv::parse(TABLE, Options::default())?.table)?;
    let positive = all.filter(&all.column("size")?.compare(Test::Greater, 0.0)?)?;
    let means = positive.group_mean("kind", "size")?.sort_by("kind", Order::Ascending)?;
    let means = means.to_arrow()?;
    assert_eq!([0, 1].map(|row| cell(means.column(2), row)), [9.0, 2.0]);
    Ok(())
}

pub fn learning(device: &Device) -> Result<()> {
    let data = Dataset::from_csv(device, &Csv::parse(TABLE, Options::default())?, "kind", &[])?;
    assert_eq!(Knn::fit(&data, 1)?.score(&data)?, 1.0);
    let scores = Array::zeros(device, &[1, 2])?;
    assert_eq!(ch10_ml::softmax(&scores.view())?.to_vec()?, [0.5, 0.5]);
    Ok(())
}

pub fn inference(device: &Device) -> Result<()> {
    let weights = Array::full(device, &[2, 2], 3.0)?;
    let model = Model::from_bytes(&writer::matmul(&weights)?.to_bytes())?;
    let outputs = Session::new(device, &model)?.run(vec![Array::ones(device, &[1, 2, 2])?])?;
    assert_eq!(outputs[0].to_vec()?, [6.0; 4]);
    Ok(())
}

pub fn scaling(device: &Device) -> Result<()> {
    let cluster = Cluster::new(vec![Worker::Device(device.clone()), Worker::Cpu]);
    let table = Csv::parse(TABLE, Options::default())?.table;
    let groups = ch13_scaling::group_by::group_mean(&cluster, &table)?;
    let means: Vec<(u64, f64)> = groups.means().map(|(_, count, mean)| (count, mean)).collect();
    assert_eq!(means, [(2, 9.0), (2, 2.0), (1, -1.0)]);
    Ok(())
}
