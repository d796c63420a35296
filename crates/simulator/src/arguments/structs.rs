//! Structs as a reader types them and sees them: `{scale: 2.0, n: 3}`.

use super::{Array, Number, check_size, is_file};
use anyhow::{Context, Result, bail, ensure};
use kernel_abi::layout::{Field, Layout};

/// Whether `text` is a struct or a list of them, and not a buffer of numbers.
pub(super) fn is_struct(text: &str) -> bool {
    let text = unquoted(text);
    let (name, _) = text.split_once(['[', '{', '(']).unwrap_or((text, ""));
    name.len() < text.len() && Number::named(name.trim()).is_none() && !is_file(text)
}

/// The Windows command prompt leaves single quotes in.
fn unquoted(text: &str) -> &str {
    text.trim().trim_matches('\'').trim()
}

/// The bytes of one value. Its padding is zeros.
pub(super) fn parse(layout: &Layout, text: &str) -> Result<Vec<u8>> {
    let text = unquoted(text);
    match layout {
        Layout::Number(name) => Number::named(name).context("its type is not known")?.parse(text),
        Layout::Opaque(bytes) => {
            let number = Number::named(&format!("u{}", 8 * bytes));
            let number = number.context(
                "it is neither a number nor a struct of them, so give the whole as bytes: 'u8[…]'",
            )?;
            number.parse(text).context("give an enum or a `char` as its number")
        }
        Layout::Array(element, len) => {
            let array = parse_list(element, text, layout.bytes().max(1))
                .with_context(|| format!("it needs {len} elements"))?;
            ensure!(
                array.bytes.len() as u64 == layout.bytes(),
                "it needs {len} elements, and has {}",
                array.shape[0]
            );
            Ok(array.bytes)
        }
        Layout::Struct(size, fields) => {
            let mut bytes = vec![0; *size as usize];
            for (field, text) in fields.iter().zip(field_texts(fields, text)?) {
                let value = parse(&field.layout, text)
                    .with_context(|| format!("field `{}`", field.name))?;
                bytes[field.offset as usize..][..value.len()].copy_from_slice(&value);
            }
            Ok(bytes)
        }
    }
}

/// `[a, b]`, `[a; 4]` or `[_; 4]`; or one struct alone. The array's shape is its length and its element's size.
pub(super) fn parse_list(element: &Layout, text: &str, room: u64) -> Result<Array> {
    let text = unquoted(text);
    let inside = within(text, '[', ']').unwrap_or(text);
    let size = element.bytes();
    let fits = |len: u64| {
        check_size(u128::from(len) * u128::from(size.max(1)), Number::RAW, room).map(|_| len)
    };
    let (len, bytes) = match split(inside, ';')?[..] {
        [item, count] => {
            let len = fits(
                count
                    .replace('_', "")
                    .parse()
                    .ok()
                    .with_context(|| format!("`{count}` is not a count"))?,
            )?;
            (len, if item == "_" { Vec::new() } else { parse(element, item)?.repeat(len as usize) })
        }
        _ => {
            let items = split(inside, ',')?;
            let len = fits(items.len() as u64)?;
            let parsed = items
                .iter()
                .enumerate()
                .map(|(i, item)| parse(element, item).with_context(|| format!("element {i}")));
            (len, parsed.collect::<Result<Vec<_>>>()?.concat())
        }
    };
    Ok(Array { number: Number::RAW, shape: vec![len, size], bytes, written: Vec::new() })
}

/// The text for each field. They come by name in any order, or all with no names.
fn field_texts<'t>(fields: &[Field], text: &'t str) -> Result<Vec<&'t str>> {
    let names =
        || fields.iter().map(|field| format!("`{}`", field.name)).collect::<Vec<_>>().join(", ");
    let items = match within(text, '{', '}').or(within(text, '(', ')')) {
        Some(inside) => split(inside, ',')?,
        // A wrapper, such as an atomic, takes what it wraps.
        None if fields.len() == 1 => vec![text],
        None => bail!("`{text}` is not a struct: write {}, between `{{` and `}}`", names()),
    };
    let named = |item: &&'t str| {
        let (name, value) = item.split_once(':')?;
        let name = name.trim().trim_matches('"');
        name.chars()
            .all(|letter| letter.is_alphanumeric() || letter == '_')
            .then_some((name, value))
    };
    let given: Vec<_> = items.iter().filter_map(named).collect();
    if given.is_empty() && items.len() == fields.len() {
        return Ok(items);
    }
    ensure!(given.len() == items.len(), "write each field as `name: value`. They are {}", names());
    for (at, (name, _)) in given.iter().enumerate() {
        ensure!(
            fields.iter().any(|field| field.name == *name),
            "there is no field `{name}`. The fields are {}",
            names()
        );
        ensure!(
            given[..at].iter().all(|(earlier, _)| earlier != name),
            "the field `{name}` is given twice"
        );
    }
    let text_of = |field: &Field| {
        let found = given.iter().find(|(name, _)| *name == field.name);
        found
            .map(|(_, value)| *value)
            .with_context(|| format!("the field `{}` is missing", field.name))
    };
    fields.iter().map(text_of).collect()
}

/// What stands between the brackets, before which a type's name may stand.
fn within(text: &str, opening: char, closing: char) -> Option<&str> {
    let after_name =
        text.trim_start_matches(|letter: char| letter.is_alphanumeric() || "_: ".contains(letter));
    after_name.strip_prefix(opening)?.strip_suffix(closing)
}

/// Splits at each `mark` that is in no brackets. One at the very end is allowed.
fn split(text: &str, mark: char) -> Result<Vec<&str>> {
    let mut depth = 0;
    let is_between = |letter: char| {
        depth += i32::from("[{(".contains(letter)) - i32::from(")}]".contains(letter));
        letter == mark && depth == 0
    };
    let mut parts: Vec<_> = text.split(is_between).map(str::trim).collect();
    ensure!(depth == 0, "the brackets in `{text}` do not match");
    parts.pop_if(|last| last.is_empty());
    Ok(parts)
}

/// How a struct is shown.
#[derive(Debug, Clone, Copy)]
pub struct Style {
    /// What stands round a field's name.
    pub quote: &'static str,
    /// Shows a number, which is `None` if it was never written.
    pub number: fn(Option<String>) -> String,
}

impl Array {
    /// Each struct as text, in an array that was given as a list of them.
    pub fn structs<'a>(
        &'a self,
        layout: &'a Layout,
        style: Style,
    ) -> impl ExactSizeIterator<Item = String> + 'a {
        let size = layout.bytes() as usize;
        (0..self.shape[0] as usize).map(move |index| self.show(layout, index * size, style))
    }

    fn show(&self, layout: &Layout, start: usize, style: Style) -> String {
        let span = start..start + layout.bytes() as usize;
        let name = match layout {
            Layout::Number(name) => name.clone(),
            Layout::Opaque(bytes @ (1 | 2 | 4 | 8 | 16)) => format!("u{}", 8 * bytes),
            Layout::Opaque(bytes) => {
                return self.show(
                    &Layout::Array(Box::new(Layout::Opaque(1)), *bytes),
                    start,
                    style,
                );
            }
            Layout::Array(element, len) => {
                let starts = (0..*len).map(|index| start + (index * element.bytes()) as usize);
                let elements: Vec<_> =
                    starts.map(|start| self.show(element, start, style)).collect();
                return format!("[{}]", elements.join(", "));
            }
            Layout::Struct(_, fields) => {
                let show = |Field { name, offset, layout }: &Field| {
                    format!(
                        "{0}{name}{0}: {1}",
                        style.quote,
                        self.show(layout, start + *offset as usize, style)
                    )
                };
                return format!("{{{}}}", fields.iter().map(show).collect::<Vec<_>>().join(", "));
            }
        };
        let is_written =
            !self.written.get(span.clone()).is_some_and(|bytes| bytes.contains(&false));
        let number = Number::named(&name).filter(|_| is_written);
        (style.number)(number.zip(self.bytes.get(span)).map(|(number, bytes)| number.show(bytes)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: Style = Style { quote: "", number: |text| text.unwrap_or("_".into()) };

    fn read_and_show(text: &str) -> Result<String> {
        let layout =
            Layout::parse("{16|scale@4:f32,sides@8:[f16;2],inner@0:{1|on@0:bool}}").unwrap();
        let array = parse_list(&layout, text, 64)?;
        Ok(array.structs(&layout, PLAIN).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn a_struct_may_be_written_in_several_ways() {
        let shown = "{scale: -2.0, sides: [1.5, 1.5], inner: {on: true}}";
        for text in [
            shown,
            "'[ Shape { inner: {on: 1}, sides: [1.5; 2], scale: -2, } ]'",
            r#"{"scale":-2,"sides":[1.5,1.5],"inner":{"on":true}}"#,
            "Shape[(-2, [1.5, 1.5], true); 1]",
        ] {
            assert_eq!(read_and_show(text).unwrap(), shown, "{text}");
        }
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, words) in [
            ("{scale: 1, sides: [1, 2]}", "`inner` is missing"),
            ("{scales: 1}", "no field `scales`. The fields are `scale`, `sides`, `inner`"),
            ("{scale: 1, scale: 2}", "`scale` is given twice"),
            ("{scale: 1, 2}", "as `name: value`"),
            ("{1, [1], true}", "field `sides`: it needs 2 elements, and has 1"),
            ("{1, [1, 7e4], true}", "`7e4` is not a value of type f16"),
            ("[{1, [1, 2, true}]", "do not match"),
            ("[_; 5]", "the limit"),
        ] {
            let message = format!("{:#}", read_and_show(text).unwrap_err());
            assert!(message.contains(words), "{message}");
        }
    }
}
