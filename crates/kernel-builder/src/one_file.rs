//! A file that holds host code too, with its kernels in one marked module.

/// The attribute on that module. The crate `project` gives it its meaning for the host.
pub const MARK: &str = "#[project::kernels]";

/// Keeps the item that follows, and drops the rest. It is one line, so that no other line moves.
/// `println!` needs `alloc` at the top of the crate, where a module cannot put it.
const KEEP_FIRST: &str =
    "extern crate alloc; macro_rules! keep { ($first:item $($rest:tt)*) => { $first } } keep! {";

/// What the device's compiler is given in place of `text`; `None` if that has no marked module.
pub fn device_half(text: &str) -> Option<String> {
    let lines: Vec<&str> = text.lines().collect();
    let mark = lines.iter().position(|line| line.trim_start().starts_with(MARK))?;
    let from_mark = lines[mark..].join("\n").replacen(MARK, KEEP_FIRST, 1);
    Some(format!("{}{from_mark}\n}}\n", "\n".repeat(mark)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_module_stays_on_its_lines() {
        let text = format!("//! See {MARK}.\nuse gpu::Stream;\n{MARK}\nmod device {{}}");
        assert_eq!(device_half(&text).unwrap(), format!("\n\n{KEEP_FIRST}\nmod device {{}}\n}}\n"));
        assert_eq!(device_half(&format!("// {MARK}\nmod device {{}}")), None);
    }
}
