use anyhow::{Context, Result, ensure};
use ch15_convolution::photo;
use gpu::Device;
use hub::Source;
use pictures::Picture;
use safetensors::tensor::{Dtype, TensorView};
use std::path::Path;
use testing::{expect_text, program, run_program};

const PROGRAM: &str = env!("CARGO_BIN_EXE_ch15-convolution");
const EXPECTED: &[&str] = &[
    "[-1.0, 0.0, 1.0] gives [0.0, 8.0, 8.0, 0.0, -8.0, -8.0, 0.0]",
    "    12    16    24    28",
    "saved filtered.png",
    "node by node",
    "== A batch ==",
];

fn main() -> std::process::ExitCode {
    let mut suite = testing::chapter_suite(PROGRAM, EXPECTED);
    suite.experiments(&ch15_convolution::EXPERIMENTS[..3]);
    // The simulator's checks would take minutes over a whole network.
    suite.test("sim::the_cat_gets_timms_top_five", || top_five(&Device::simulator()));
    suite.on_gpu("the_cat_gets_timms_top_five", top_five);
    suite.test("with_no_network_it_says_what_it_left_out", offline);
    suite.test("bad_weights_and_pictures_are_named", bad_files);
    suite.test("a_picture_of_any_shape_is_prepared", any_shape);
    suite.run()
}

fn top_five(device: &Device) -> Result<()> {
    let source = Source::Name(resnet::NAME.into());
    testing::needs_model(resnet::NAME, source.is_here(resnet::FILE))?;
    let found = photo::probabilities(device, &source, &Picture::the_cat()?)?;
    let reference = include_str!("../../../data/imagenet/top-five.txt");
    let mut classes = Vec::new();
    for line in reference.lines() {
        let (class, probability) = line.split_once(' ').context("a class and its probability")?;
        let class: usize = class.parse()?;
        // The two libraries round a scaled picture differently.
        let gap = found[class] / probability.parse::<f32>()? - 1.0;
        ensure!(
            gap.abs() < 0.05,
            "class {class} should have {probability}, and has {}",
            found[class]
        );
        classes.push(class);
    }
    ensure!(resnet::top_five(&found) == classes);
    Ok(())
}

fn offline() -> Result<()> {
    let folder = tempfile::tempdir()?;
    Picture::the_cat()?.save(&folder.path().join("cat.png"))?;
    for (arguments, status) in [(["--size", "9"], 0), (["--image", "cat.png"], 1)] {
        let mut command = program(PROGRAM);
        command.args(arguments).current_dir(&folder).env("HF_HOME", folder.path());
        let output = command.env("HF_HUB_OFFLINE", "1").output()?;
        let text = String::from_utf8([output.stdout, output.stderr].concat())?;
        ensure!(output.status.code() == Some(status), "{text}");
        expect_text(
            &text,
            &["has not been downloaded", "--model FOLDER", "https://huggingface.co/timm"],
        )?;
    }
    Ok(())
}

fn bad_files() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let cat = folder.path().join("cat.png");
    Picture::the_cat()?.save(&cat)?;
    let refusal = |image: &Path, model: &Path, words: &str| {
        let (status, text) = run_program(
            PROGRAM,
            &["--image", &image.to_string_lossy(), "--model", &model.to_string_lossy()],
        )?;
        ensure!(status == Some(1), "{text}");
        expect_text(&text, &[words])
    };
    refusal(&cat, folder.path(), "has no model.safetensors")?;
    refusal(&cat, &cat, "is a file; give the folder that holds it")?;
    refusal(&folder.path().join("dog.png"), folder.path(), "dog.png as a picture")?;

    let one_tensor = |name: &str, dtype, shape: &[usize], size: usize| {
        let zeros = vec![0; size * shape.iter().product::<usize>()];
        anyhow::Ok(safetensors::serialize(
            [(name, TensorView::new(dtype, shape.to_vec(), &zeros)?)],
            None,
        )?)
    };
    let first = one_tensor("conv1.weight", Dtype::F32, &[64, 3, 7, 7], 4)?;
    for (bytes, words) in [
        (first[..first.len() - 1].to_vec(), "it is cut short"),
        (b"version https://git-lfs.github.com/spec/v1\n".to_vec(), "git lfs pull"),
        (first, "it has no tensor `bn1.weight`"),
        (
            one_tensor("conv1.weight", Dtype::F32, &[2], 4)?,
            "has the shape [2], and not [64, 3, 7, 7]",
        ),
        (one_tensor("conv1.weight", Dtype::F16, &[64, 3, 7, 7], 2)?, "is of F16"),
    ] {
        std::fs::write(folder.path().join(resnet::FILE), bytes)?;
        refusal(&cat, folder.path(), words)?;
    }
    Ok(())
}

fn any_shape() -> Result<()> {
    let one_pixel = |pixel: u32| resnet::prepare(&Picture::rgb(vec![pixel], 1, 1));
    ensure!(one_pixel(0)? == one_pixel(u32::MAX)?, "transparent black should count as white");
    for (width, height) in [(1, 1), (1, 16_384), (700, 3)] {
        let red = vec![u32::from_le_bytes([255, 0, 0, 255]); width * height];
        let numbers = resnet::prepare(&Picture::rgb(red, width as u32, height as u32))?;
        let (reds, others) = numbers.split_at(resnet::SIDE * resnet::SIDE);
        ensure!(
            reds.iter().all(|red| (red - 2.249).abs() < 1e-3) && others.len() == 2 * reds.len()
        );
    }
    Ok(())
}
