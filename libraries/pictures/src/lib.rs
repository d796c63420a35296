//! Reading and saving pictures.

#![warn(missing_docs)]

mod blur;

pub use blur::blur_on_cpu;

use anyhow::{Context, Result, anyhow, bail, ensure};
use course::grouped;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use std::fmt;
use std::fs::{self, File};
use std::io::{Cursor, Read};
use std::path::Path;

const LONGEST_SIDE: u32 = 16_384;
const MOST_PIXELS: u64 = 64_000_000;
const LARGEST_FILE: u64 = 512 << 20;

/// A picture on the host, with a word for each pixel.
pub struct Picture {
    /// Row after row. A pixel's bytes, lowest first, are red, green, blue and alpha.
    pub pixels: Vec<u32>,
    /// The pixels in a row.
    pub width: u32,
    /// The rows.
    pub height: u32,
    /// What the file held. The picture is saved with the same channels.
    pub colour: ColorType,
}

impl Picture {
    /// The course's own photo; `data/README.md` has its credit.
    pub fn the_cat() -> Result<Self> {
        Self::decode(include_bytes!("../../../data/photo.png"))
    }

    /// One that is to be saved with a single channel.
    pub fn grey(pixels: Vec<u32>, width: u32, height: u32) -> Self {
        Self { pixels, width, height, colour: ColorType::L8 }
    }

    /// One that is to be saved in colour, without its alpha.
    pub fn rgb(pixels: Vec<u32>, width: u32, height: u32) -> Self {
        Self { pixels, width, height, colour: ColorType::Rgb8 }
    }

    /// Reads a PNG or a JPEG, of up to 16,384 pixels a side and 64 million in all.
    pub fn open(path: &Path) -> Result<Self> {
        let read = || {
            let mut bytes = Vec::new();
            let file = File::open(path)?;
            let limit = format!("it is larger than the limit of {} MiB", LARGEST_FILE >> 20);
            ensure!(file.metadata()?.len() <= LARGEST_FILE, limit);
            file.take(LARGEST_FILE).read_to_end(&mut bytes)?;
            Self::decode(&bytes)
        };
        read().with_context(|| format!("cannot use {} as a picture", path.display()))
    }

    /// The file's own first bytes say what it is; its name may be wrong.
    fn decode(bytes: &[u8]) -> Result<Self> {
        let format = match image::guess_format(bytes) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => format,
            Ok(other) => bail!("it is a {other:?} file; convert it to PNG or JPEG"),
            Err(_) if bytes.is_empty() => bail!("it is empty"),
            Err(_) => bail!("it is neither a PNG nor a JPEG"),
        };
        let damaged = |error| anyhow!("it is damaged or cut short ({error})");
        // The JPEG decoder would fill in the missing part with grey, and say nothing.
        ensure!(format == ImageFormat::Png || jpeg_ends(bytes), "it is damaged or cut short");
        let reader = ImageReader::with_format(Cursor::new(bytes), format);
        let mut decoder = reader.into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        ensure!(
            width.max(height) <= LONGEST_SIDE
                && u64::from(width) * u64::from(height) <= MOST_PIXELS,
            "it is {width}×{height}, and the limits are {} pixels a side and {} in all",
            grouped(LONGEST_SIDE.into()),
            grouped(MOST_PIXELS)
        );
        let orientation = decoder.orientation().map_err(damaged)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
        image.apply_orientation(orientation);
        let (width, height, colour) = (image.width(), image.height(), image.color());
        let pixels = image.into_rgba8().pixels().map(|pixel| u32::from_le_bytes(pixel.0)).collect();
        Ok(Self { pixels, width, height, colour })
    }

    /// Writes a PNG.
    pub fn save(&self, path: &Path) -> Result<()> {
        let bytes = self.pixels.iter().flat_map(|pixel| pixel.to_le_bytes()).collect();
        let image =
            RgbaImage::from_raw(self.width, self.height, bytes).context("too few pixels")?;
        let image = DynamicImage::from(image);
        let image: DynamicImage = match (self.colour.has_color(), self.colour.has_alpha()) {
            (true, true) => image,
            (true, false) => image.into_rgb8().into(),
            (false, true) => image.into_luma_alpha8().into(),
            (false, false) => image.into_luma8().into(),
        };
        let mut png = Cursor::new(Vec::new());
        image.write_to(&mut png, ImageFormat::Png)?;
        fs::write(path, png.get_ref()).with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Whether a JPEG's own end marker is there. Segments are stepped over by their lengths, since one
/// may hold a whole thumbnail, and phones append further data after the end.
fn jpeg_ends(mut bytes: &[u8]) -> bool {
    loop {
        bytes = match bytes {
            [0xff, 0xd9, ..] => return true,
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                bytes.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, rest @ ..] => rest,
            [] => return false,
        }
    }
}

/// Refuses, before any work is done, an output that would be misnamed or would destroy the input.
pub fn check_output(output: &Path, input: Option<&Path>) -> Result<()> {
    let name = output.display();
    let is_png = output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
    ensure!(is_png, "the result is a PNG, so --output should end in .png, and {name} does not");
    let folder = output.parent().filter(|folder| !folder.as_os_str().is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "cannot write {name}: there is no such folder");
    let is_input =
        output.exists() && input.is_some_and(|input| course::is_same_file(input, output));
    ensure!(!is_input, "saving as {name} would overwrite the picture; give --output");
    Ok(())
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = if self.colour.has_color() { "colour" } else { "grey" };
        let alpha = if self.colour.has_alpha() { " with alpha" } else { "" };
        let is_deep = self.colour.bytes_per_pixel() > self.colour.channel_count();
        let depth = if is_deep { " (rounded to 8 bits a channel)" } else { "" };
        write!(f, "{}×{} pixels of {kind}{alpha}{depth}", self.width, self.height)
    }
}
