use anyhow::{Result, ensure};
use image::{DynamicImage, GrayAlphaImage, GrayImage, ImageFormat, RgbImage, RgbaImage};
use std::io::Cursor;
use std::process::ExitCode;
use testing::{Suite, chapter_suite, expect_text, run_program};

const PROGRAM: &str = env!("CARGO_BIN_EXE_ch04-sizing");
const EXPECTED: &[&str] = &["33 of 64", " 6 6 6 6 7 7 7 7 8 8", "ok: all 135,300 values match"];

fn main() -> ExitCode {
    let mut suite = chapter_suite(PROGRAM, EXPECTED);
    suite.experiments(&ch04_sizing::EXPERIMENTS);
    pictures(&mut suite);
    refusals(&mut suite);
    suite.run()
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn stripes(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| [(x * 37) as u8, (y * 91) as u8, (x ^ y) as u8].into())
}

/// Blurs `file` once. Gives the picture that was saved, or what the program said.
fn blurred(file: &[u8], device: &str, output: &str) -> Result<Result<DynamicImage, String>> {
    let folder = tempfile::tempdir()?;
    let [input, output] = ["my photo.png", output].map(|name| folder.path().join(name));
    std::fs::write(&input, file)?;
    let [from, to] = [&input, &output].map(|path| path.to_string_lossy());
    let arguments = ["--image", &from, "--output", &to, "--passes", "1", "--device", device];
    let (status, text) = run_program(PROGRAM, &arguments)?;
    ensure!(std::fs::read(&input)? == file, "the input was changed");
    ensure!(matches!(status, Some(0 | 1)), "it ended with {status:?}:\n{text}");
    Ok(if status == Some(0) { Ok(image::open(&output)?) } else { Err(text) })
}

fn pictures(suite: &mut Suite) {
    suite.on_both("every_kind_of_picture_keeps_its_size_and_channels", |device| {
        for (width, height) in [(1, 1), (1, 70), (33, 9)] {
            let image = DynamicImage::from(stripes(width, height));
            for (image, format) in [
                (DynamicImage::from(image.to_luma8()), ImageFormat::Png),
                (image.to_luma_alpha8().into(), ImageFormat::Png),
                (image.to_rgba8().into(), ImageFormat::Png),
                (image.to_rgb16().into(), ImageFormat::Png),
                (image.to_luma8().into(), ImageFormat::Jpeg),
                (image.clone(), ImageFormat::Jpeg),
            ] {
                let (channels, file) = (image.color().channel_count(), encoded(image, format));
                let saved = blurred(&file, &device.id().to_string(), "out.png")?.unwrap();
                let found = (saved.width(), saved.height(), saved.color().channel_count());
                assert_eq!(found, (width, height, channels));
            }
        }
        Ok(())
    });
    suite.test("one_bright_pixel_becomes_the_bell", || {
        let dot = GrayImage::from_fn(7, 1, |x, _| [if x == 3 { 160 } else { 0 }].into());
        let saved = blurred(&encoded(dot, ImageFormat::Png), "sim", "out.png")?.unwrap();
        assert_eq!(saved.as_bytes(), [0, 10, 40, 60, 40, 10, 0]);
        Ok(())
    });
    suite.test("a_hidden_colour_does_not_bleed", || {
        let pair = GrayAlphaImage::from_raw(2, 1, vec![200, 255, 7, 0]).unwrap();
        let saved = blurred(&encoded(pair, ImageFormat::Png), "sim", "out.png")?.unwrap();
        assert_eq!(saved.as_bytes(), [200, 175, 200, 80]);
        Ok(())
    });
    suite.test("a_photo_taken_sideways_is_stood_up", || {
        let jpeg = encoded(stripes(16, 8), ImageFormat::Jpeg);
        let exif = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
        let file = [&jpeg[..2], exif, &jpeg[2..], b"a phone's extras"].concat();
        let saved = blurred(&file, "sim", "out.png")?.unwrap();
        assert_eq!((saved.width(), saved.height()), (8, 16));
        Ok(())
    });
}

fn refusals(suite: &mut Suite) {
    suite.test("refuses_to_overwrite_a_link_to_the_input", || {
        let folder = tempfile::tempdir()?;
        let [input, link] = ["in.png", "link.png"].map(|name| folder.path().join(name));
        stripes(4, 4).save(&input)?;
        std::fs::hard_link(&input, &link)?;
        let arguments = ["--image", &input.to_string_lossy(), "--output", &link.to_string_lossy()];
        expect_text(&run_program(PROGRAM, &arguments)?.1, &["would overwrite"])
    });
    let [png, jpeg] =
        [ImageFormat::Png, ImageFormat::Jpeg].map(|kind| encoded(stripes(64, 64), kind));
    let wide = encoded(RgbaImage::new(16_385, 1), ImageFormat::Png);
    for (name, file, output, words) in [
        ("text", &b"a,b\n1,2\n"[..], "out.png", "neither a PNG nor a JPEG"),
        ("an_empty_file", b"", "out.png", "it is empty"),
        ("a_gif", b"GIF89a\x01\0\x01\0", "out.png", "convert it to PNG or JPEG"),
        ("half_a_png", &png[..png.len() / 2], "out.png", "cut short"),
        ("half_a_jpeg", &jpeg[..jpeg.len() / 2], "out.png", "cut short"),
        ("a_picture_past_the_limit", &wide, "out.png", "16385×1, and the limits are 16,384"),
        ("to_overwrite_the_input", &png, "my photo.png", "would overwrite"),
        ("to_misname_the_output", &png, "out.jpg", "should end in .png"),
        ("an_output_in_no_folder", &png, "absent/out.png", "no such folder"),
    ] {
        let file = file.to_vec();
        suite.test(&format!("refuses_{name}"), move || {
            expect_text(&blurred(&file, "sim", output)?.err().unwrap_or_default(), &[words])
        });
    }
}
