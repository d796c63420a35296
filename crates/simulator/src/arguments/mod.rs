//! A launch as a reader types it, at the terminal or in the book: `f32[1,2,3]`, `5`, `16,16`.

mod fit;
mod map;
mod number;
mod structs;

pub use number::Number;
pub use structs::Style;

use crate::{Dim3, Finding, Interface, Kernel, Kind, Location, Parameter, RustParameter, Tiling};
use anyhow::{Context, Result, bail, ensure};
use kernel_abi::layout::{LOOSE_HELP, loose_warning};
use std::collections::BTreeMap;

/// The most that the buffers of one command may hold.
pub const MAX_BYTES: u64 = 1 << 30;

/// Reads the `.npy` file at a path, if it holds at most so many bytes.
pub type Loader = fn(&str, u64) -> Result<Array>;

pub fn parse_dim(text: &str) -> Result<Dim3> {
    let sizes: Result<Vec<u32>, _> = text.split(',').map(|size| size.trim().parse()).collect();
    match sizes.as_deref() {
        Ok(&[x]) => Ok(x.into()),
        Ok(&[x, y]) => Ok((x, y).into()),
        Ok(&[x, y, z]) => Ok((x, y, z).into()),
        _ => bail!(
            "write one to three whole numbers below 2³², with commas between them: 4 or 16,16"
        ),
    }
}

#[derive(Debug, Clone)]
pub struct Array {
    pub number: Number,
    pub shape: Vec<u64>,
    /// Empty until the run, for an array that is given as `_`.
    pub bytes: Vec<u8>,
    /// Whether each element has been written. Empty if all have.
    pub written: Vec<bool>,
}

impl Array {
    pub fn num_bytes(&self) -> usize {
        self.shape.iter().product::<u64>() as usize * self.number.bytes
    }

    /// Each element as text, or `None` where it was never written.
    pub fn elements(&self) -> impl ExactSizeIterator<Item = Option<String>> {
        let show =
            |(i, bytes)| (self.written.get(i) != Some(&false)).then(|| self.number.show(bytes));
        self.bytes.chunks_exact(self.number.bytes).enumerate().map(show)
    }
}

pub enum Value {
    Scalar(Vec<u8>),
    /// With its length, if the kernel takes it as a slice.
    Buffer(Array, Option<usize>),
}

/// Each parameter's name and value. PTX that has no Rust signature takes one for each `.param`.
pub fn bind(
    kernel: &Kernel,
    texts: &[String],
    is_bare: bool,
    load: Loader,
) -> Result<Vec<(String, Value)>> {
    let (values, maps) = bind_values(kernel, texts, is_bare, load, &mut Vec::new())?;
    ensure!(maps.is_empty(), "a tensor map can be given only to `cargo lab run`");
    Ok(values)
}

/// How each buffer that goes in a tensor map is tiled, by its parameter's name.
pub type Maps = BTreeMap<String, Tiling>;

/// All that a command gives a kernel.
pub struct Bound {
    /// As [`bind`] gives them.
    pub values: Vec<(String, Value)>,
    pub maps: Maps,
    /// The name and the bytes of each static that is to be filled.
    pub statics: Vec<(String, Vec<u8>)>,
    /// Of types that may not be laid out as the arguments are.
    pub warnings: Vec<Finding>,
}

/// As [`bind`], where a text may also be `NAME=VALUE`, for one of the module's statics.
pub fn bind_all(
    module: &Interface,
    kernel: &str,
    texts: &[String],
    is_bare: bool,
    load: Loader,
) -> Result<Bound> {
    let kernel = module.kernel(kernel)?;
    let (mut arguments, mut statics, mut doubts) = (Vec::new(), Vec::new(), Vec::new());
    for text in texts {
        let is_name =
            |name: &str| name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        let named = text.trim_start_matches('\'').split_once('=').filter(|(name, _)| is_name(name));
        match named.map(|(name, value)| (module.find_static(name), value)) {
            Some((Ok(found), value)) => {
                let what = || format!("the static `{}: {}`", found.name, found.element);
                if let Value::Scalar(bytes) =
                    for_rust(found, value, MAX_BYTES, load, &mut doubts).with_context(what)?
                {
                    statics.push((found.name.clone(), bytes));
                }
            }
            // A file's name may hold `=` too.
            Some((Err(error), _)) if !is_file(text) => return Err(error.into()),
            _ => arguments.push(text.clone()),
        }
    }
    let (values, maps) = bind_values(kernel, &arguments, is_bare, load, &mut doubts)?;
    let warning = |message: String, line: u32, help: &str| {
        Finding::new(Kind::Layout, message, Location { line, ..kernel.location.clone() })
            .warning()
            .help(help)
    };
    let loose =
        kernel.loose_types.iter().map(|(line, ty)| warning(loose_warning(ty), *line, LOOSE_HELP));
    let misfits =
        doubts.into_iter().map(|(message, help)| warning(message, kernel.location.line, &help));
    Ok(Bound { values, maps, statics, warnings: loose.chain(misfits).collect() })
}

/// A warning's message and its help, for each argument that may not fit.
type Doubts = Vec<(String, String)>;

fn bind_values(
    kernel: &Kernel,
    texts: &[String],
    is_bare: bool,
    load: Loader,
    doubts: &mut Doubts,
) -> Result<(Vec<(String, Value)>, Maps)> {
    let signature =
        kernel.signature.as_ref().filter(|signature| !is_bare || signature.len() == texts.len());
    let declared: Vec<(&String, String)> = match signature {
        Some(signature) => signature.iter().map(|p| (&p.name, p.rust_type())).collect(),
        None => kernel.parameters.iter().map(|p| (&p.name, format!(".{}", p.ty))).collect(),
    };
    if declared.len() != texts.len() {
        let list: Vec<_> = declared.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        bail!(
            "it takes {} argument(s), and was given {}: {}({})",
            declared.len(),
            texts.len(),
            kernel.name,
            list.join(", ")
        );
    }
    let (mut values, mut maps, mut room) = (Vec::new(), Maps::new(), MAX_BYTES);
    for (i, (text, (name, ty))) in texts.iter().zip(declared).enumerate() {
        let value = match signature {
            _ if let Some(inside) = map::inside(text) => {
                let bytes = match signature.map(|signature| &signature[i]) {
                    Some(in_rust) if in_rust.is_buffer => size_of::<u64>() as u64,
                    Some(in_rust) => in_rust.element_bytes,
                    None => kernel.parameters[i].bytes,
                };
                map::parse(inside, bytes, room, load).map(|(array, tiling)| {
                    maps.insert(name.clone(), tiling);
                    Value::Buffer(array, None)
                })
            }
            Some(signature) => for_rust(&signature[i], text, room, load, doubts),
            None => for_ptx(&kernel.parameters[i], text, room, load),
        };
        let value = value.with_context(|| format!("argument {}, for `{name}: {ty}`", i + 1))?;
        if let Value::Buffer(array, _) = &value {
            room -= array.num_bytes() as u64;
        }
        values.push((name.clone(), value));
    }
    Ok((values, maps))
}

/// Every path that an argument may be read as: all of it, a static's value, or a tensor map's buffer.
pub fn files_in(text: &str) -> Vec<&str> {
    let mut paths = vec![text];
    paths.extend(text.split_once('=').map(|(_, value)| value));
    paths.extend(map::buffer(text));
    paths.retain(|path| is_file(path));
    paths
}

fn is_file(text: &str) -> bool {
    // The loader refuses an `.npz`, and says what to do.
    let text = text.to_lowercase();
    text.ends_with(".npy") || text.ends_with(".npz")
}

fn is_array(text: &str) -> bool {
    text.contains(['[', ']']) || is_file(text)
}

fn for_rust(
    parameter: &RustParameter,
    text: &str,
    room: u64,
    load: Loader,
    doubts: &mut Doubts,
) -> Result<Value> {
    if let Some(number) = Number::named(&parameter.element).filter(|_| !parameter.is_buffer) {
        // A 16-bit float may also come as its bits, in a buffer.
        if !number.is_half() || !is_array(text) {
            ensure!(!is_array(text), "this parameter takes one number, not a buffer");
            return number.parse(text).map(Value::Scalar);
        }
    }
    match &parameter.layout {
        Some(layout) if !parameter.is_buffer && (structs::is_struct(text) || !is_array(text)) => {
            return structs::parse(layout, text).map(Value::Scalar);
        }
        Some(layout) if structs::is_struct(text) => {
            let array = structs::parse_list(layout, text, room)?;
            let len = parameter.is_slice.then_some(array.shape[0] as usize);
            return Ok(Value::Buffer(array, len));
        }
        _ => ensure!(is_array(text), "`{text}` is not a buffer; {}", fit::how_to_write(parameter)),
    }
    let array = parse_array(text, room, load)?;
    doubts
        .extend(fit::check(parameter, &array)?.map(|doubt| (doubt, fit::how_to_write(parameter))));
    let (bytes, size) = (array.num_bytes(), parameter.element_bytes as usize);
    if !parameter.is_buffer {
        ensure!(
            array.bytes.len() == size,
            "one `{}` has {size} bytes, and this gives {}",
            parameter.element,
            array.bytes.len()
        );
        return Ok(Value::Scalar(array.bytes));
    }
    let size = size.max(1);
    ensure!(
        bytes.is_multiple_of(size),
        "{bytes} bytes are not a whole number of `{}`, which has {size}",
        parameter.element
    );
    Ok(Value::Buffer(array, parameter.is_slice.then_some(bytes / size)))
}

fn for_ptx(parameter: &Parameter, text: &str, room: u64, load: Loader) -> Result<Value> {
    let bits = 8 * parameter.bytes;
    if is_array(text) {
        let array = parse_array(text, room, load)?;
        if parameter.ty == "b8" && array.bytes.len() as u64 == parameter.bytes {
            return Ok(Value::Scalar(array.bytes));
        }
        ensure!(
            bits == 64 && parameter.ty != "f64",
            "this parameter is not a pointer, so it takes no buffer"
        );
        return Ok(Value::Buffer(array, None));
    }
    // Compilers declare signed integers as `.u32` or `.b32`, and some declare floats as `.b32` too.
    let classes: &[&str] = match parameter.ty.chars().next() {
        Some('f') => &["f"],
        Some('b') => &["u", "i", "f"],
        _ => &["u", "i"],
    };
    let numbers = classes.iter().filter_map(|class| Number::named(&format!("{class}{bits}")));
    let parsed = numbers
        .map(|number| number.parse(text))
        .reduce(|first, next| first.or_else(|error| next.map_err(|_| error)));
    parsed
        .with_context(|| {
            format!("give its {} bytes as an array, like 'u8[0;{0}]'", parameter.bytes)
        })?
        .map(Value::Scalar)
}

fn parse_array(text: &str, room: u64, load: Loader) -> Result<Array> {
    if is_file(text) {
        return load(text, room);
    }
    // The Windows command prompt leaves single quotes in.
    let text = text.trim().trim_matches('\'');
    let (name, rest) = text.split_once('[').context("there is a `]` but no `[`")?;
    let inside = rest
        .strip_suffix(']')
        .with_context(|| format!("expected `]` after character {}", text.chars().count()))?;
    ensure!(
        !name.trim().is_empty(),
        "the numbers' type must come before the `[`, as in 'f32[1,2]' or 'u8[0;256]'"
    );
    let number = Number::named(name.trim())
        .with_context(|| format!("`{name}` is not a number type such as f32, u8 or i64"))?;
    let check = |len: u128| check_size(len, number, room);

    let (len, bytes) = if let Some((value, count)) = inside.split_once(';') {
        let count = count
            .trim()
            .replace('_', "")
            .parse()
            .ok()
            .with_context(|| format!("`{count}` is not a count"))?;
        let len = check(count)?;
        (len, if value.trim() == "_" { Vec::new() } else { number.parse(value)?.repeat(len) })
    } else if let Some((start, end)) = inside.split_once("..") {
        let (end, extra) = end.strip_prefix('=').map_or((end, 0), |end| (end, 1));
        let bound = |text: &str| {
            text.trim().replace('_', "").parse::<i128>().ok().with_context(|| {
                format!("`{text}` is not a whole number, as the ends of a range must be")
            })
        };
        let (start, end) = (bound(start)?, bound(end)?.saturating_add(extra));
        ensure!(start <= end, "the range {inside} runs backwards");
        let (len, mut bytes) = (check(end.abs_diff(start))?, Vec::new());
        for value in start..end {
            bytes.extend(number.integer(value < 0, value.unsigned_abs())?);
        }
        (len, bytes)
    } else {
        let items = inside.trim().split_terminator(',').enumerate();
        let items =
            items.map(|(i, item)| number.parse(item).with_context(|| format!("element {i}")));
        let items = items.collect::<Result<Vec<_>>>()?;
        (check(items.len() as u128)?, items.concat())
    };
    Ok(Array { number, shape: vec![len as u64], bytes, written: Vec::new() })
}

pub fn check_size(len: u128, number: Number, room: u64) -> Result<usize> {
    let bytes = len.saturating_mul(number.bytes as u128);
    ensure!(
        bytes <= room.into(),
        "{len} elements take {bytes} bytes, and the limit for all buffers together is {MAX_BYTES}"
    );
    Ok(len as usize)
}
