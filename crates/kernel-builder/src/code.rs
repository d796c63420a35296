//! The part of a Rust file that can change the PTX. The build script uses this.

/// `text` without its tests, its blank lines and the lines that are comments.
///
/// This is both what is hashed and what is compiled for the device, so not even a line number in a
/// panic depends on a comment.
pub fn alone(text: &str) -> String {
    let before_tests = text.lines().take_while(|line| *line != "#[cfg(test)]");
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with("//");
    before_tests.filter(is_code).flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::alone;

    #[test]
    fn only_code_counts() {
        let code = "fn f() {\n    g();\n}\n";
        let dressed = "//! A file.\r\n\r\n/// F.\r\nfn f() {\r\n    // Why.\r\n    g();\r\n}\r\n#[cfg(test)]\r\nmod tests {}";
        assert_eq!([alone(code), alone(dressed)], [code; 2]);
    }
}
