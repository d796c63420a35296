//! The address from which readers can clone the course.

use std::path::Path;
use std::process::Command;

/// The commands that fetch the course; or, where it has no public address, who to ask.
pub fn how_to_clone(root: &Path) -> String {
    let chosen = std::env::var("COURSE_REPOSITORY").ok().or_else(|| remote(root));
    match chosen.as_deref().and_then(public) {
        Some(address) => format!("```sh\ngit clone {address} gpu-course\ncd gpu-course\n```"),
        None => "> This copy of the book was built from a checkout with no public address. If you have no checkout\n\
                 > yet, ask whoever gave you the book for the address, and give it to `git clone`."
            .into(),
    }
}

fn remote(root: &Path) -> Option<String> {
    let output =
        Command::new("git").args(["remote", "get-url", "origin"]).current_dir(root).output();
    String::from_utf8(output.ok()?.stdout).ok()
}

/// An address that anyone can use: over HTTP, and with no name or password in it.
fn public(address: &str) -> Option<String> {
    let (scheme, rest) = match address.trim().split_once("://") {
        Some((scheme @ ("http" | "https"), rest)) => (scheme, rest.to_owned()),
        Some(("ssh", rest)) => ("https", rest.to_owned()),
        Some(_) => return None,
        None => {
            // SSH's short form, `name@host:path`. Anything else is a path on disk.
            let (authority, path) = address.trim().split_once(':')?;
            let is_ssh = authority.contains('@') && !authority.contains(['/', '\\']);
            ("https", is_ssh.then(|| format!("{authority}/{path}"))?)
        }
    };
    let (authority, path) = rest.split_once('/')?;
    let host = authority.rsplit('@').next()?;
    let host = if address.starts_with("ssh") { host.split(':').next()? } else { host };
    let address = format!("{scheme}://{host}/{path}");
    // It goes in a command, so it may hold nothing that a shell would act on.
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-._~:/%+".contains(letter);
    (address.chars().all(is_plain) && !host.is_empty()).then_some(address)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_an_address_that_anyone_can_use_is_published() {
        let wanted = Some("https://example.org/us/course.git");
        for (given, published) in [
            ("https://example.org/us/course.git\n", wanted),
            ("https://ci:secret@example.org/us/course.git", wanted),
            ("git@example.org:us/course.git", wanted),
            ("ssh://git@example.org:2222/us/course.git", wanted),
            ("https://example.org/a;rm -r b", None),
            ("file:///home/me/course", None),
            ("/home/me@work/course", None),
            ("", None),
        ] {
            assert_eq!(super::public(given).as_deref(), published, "{given}");
        }
    }
}
