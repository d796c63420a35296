//! Stopping quietly when nobody reads standard output any more, as after `| head -1`.
//!
//! Restoring the signal SIGPIPE would do that too, but not on Windows, and it would also kill a
//! program that wrote to a closed socket or to a child that had ended.

use same_file::Handle;
use std::io::{self, ErrorKind};
use std::sync::Once;

/// From now on, a `println!` that finds standard output closed ends the program, with status 0.
///
/// [`Chapter::start`](crate::Chapter::start) calls this. So must a program that prints without it.
pub fn stop_when_closed() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if panic.payload_as_str().is_some_and(says_closed) {
                stop();
            }
            report(panic);
        }));
    });
}

/// The same for one `write!` or `flush` of standard output, whose result this is given.
pub fn stop_if_closed(written: io::Result<()>) -> io::Result<()> {
    if written.as_ref().is_err_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        stop();
    }
    written
}

/// With any other status, Cargo on Windows would print an error of its own.
fn stop() -> ! {
    std::process::exit(0)
}

/// Whether a panic's message is that of `println!` on a closed pipe; or of `eprintln!`, after `2>&1`.
fn says_closed(message: &str) -> bool {
    if let Some(error) = message.strip_prefix("failed printing to stdout: ") {
        return is_broken_pipe(error);
    }
    let error = message.strip_prefix("failed printing to stderr: ");
    error.is_some_and(is_broken_pipe) && errors_go_to_stdout()
}

/// An error's words depend on the system and its language, so this goes by the number at their end.
fn is_broken_pipe(error: &str) -> bool {
    let Some((_, ending)) = error.rsplit_once("(os error ") else { return false };
    let code = ending.trim_end_matches(')').parse();
    code.is_ok_and(|code| io::Error::from_raw_os_error(code).kind() == ErrorKind::BrokenPipe)
}

fn errors_go_to_stdout() -> bool {
    matches!((Handle::stdout(), Handle::stderr()), (Ok(output), Ok(errors)) if output == errors)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    #[test]
    fn only_a_closed_standard_output_is_kept_quiet() -> io::Result<()> {
        let (reader, mut writer) = io::pipe()?;
        drop(reader);
        let closed = writer.write_all(b"x").unwrap_err();
        let other = std::fs::File::open("no such file").unwrap_err();
        assert!(says_closed(&format!("failed printing to stdout: {closed}")));
        assert!(!says_closed(&format!("failed printing to stdout: {other}")));
        assert!(!says_closed(&format!("cannot write to the socket: {closed}")));
        Ok(())
    }
}
