//! Waiting for the reader: single keys at a terminal, and whole lines from anything else.

use anyhow::Result;
use course::output::stop_if_closed;
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use std::io::{BufRead, IsTerminal, Write, stdin, stdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// How often the exercise is looked at. Reading one small file works wherever notices of changes do
/// not, as on shared folders, and with editors that save by renaming.
const GLANCE: Duration = Duration::from_millis(100);
/// What a shell reports of a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

pub enum Input {
    Keys,
    Lines(Receiver<String>),
}

pub enum Heard {
    Said(String),
    Saved,
    Ended,
}

/// Keys arrive one by one only while this lives. So during a check, Ctrl-C is an ordinary signal,
/// and stops the compiler and the lab too.
struct RawMode;

impl Drop for RawMode {
    fn drop(&mut self) {
        let _ = disable_raw_mode();
    }
}

fn interrupted() -> ! {
    drop(RawMode);
    let _ = writeln!(stdout());
    std::process::exit(INTERRUPTED)
}

impl Input {
    pub fn open() -> Result<Self> {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        if stdin().is_terminal() && stdout().is_terminal() && !is_dumb {
            ctrlc::set_handler(|| interrupted())?;
            return Ok(Self::Keys);
        }
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            let mut lines = stdin().lock().split(b'\n').map_while(std::io::Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });
        Ok(Self::Lines(lines))
    }

    /// Waits until the reader says something, or `has_changed`.
    pub fn wait(&self, mut has_changed: impl FnMut() -> bool) -> Result<Heard> {
        let _raw =
            matches!(self, Self::Keys).then(|| enable_raw_mode().map(|()| RawMode)).transpose()?;
        while !has_changed() {
            match self {
                Self::Lines(lines) => match lines.recv_timeout(GLANCE) {
                    Ok(line) => return Ok(Heard::Said(line.trim().to_owned())),
                    Err(RecvTimeoutError::Disconnected) => return Ok(Heard::Ended),
                    Err(RecvTimeoutError::Timeout) => {}
                },
                Self::Keys if event::poll(GLANCE)? => match event::read()? {
                    Event::Key(key) if key.kind == KeyEventKind::Press => {
                        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
                            (KeyCode::Char('c'), true) => interrupted(),
                            (KeyCode::Char('d'), true) => return Ok(Heard::Ended),
                            (KeyCode::Char(letter), false) => {
                                return Ok(Heard::Said(letter.into()));
                            }
                            _ => {}
                        }
                    }
                    _ => {}
                },
                Self::Keys => {}
            }
        }
        // An editor may empty the file and then fill it.
        std::thread::sleep(GLANCE / 2);
        Ok(Heard::Saved)
    }

    /// Asks for a whole line.
    pub fn ask(&self, question: &str) -> Result<String> {
        anstream::print!("{question} ");
        stop_if_closed(stdout().flush())?;
        let line = match self {
            Self::Keys => stdin().lines().next().transpose()?,
            Self::Lines(lines) => lines.recv().ok(),
        };
        Ok(line.unwrap_or_default().trim().to_owned())
    }

    /// Starts a new screen at a terminal, and a new paragraph elsewhere.
    pub fn new_screen(&self) -> Result<()> {
        use crossterm::{cursor::MoveTo, terminal::Clear, terminal::ClearType};
        match self {
            Self::Keys => crossterm::execute!(stdout(), Clear(ClearType::All), MoveTo(0, 0))?,
            Self::Lines(_) => stop_if_closed(writeln!(stdout()))?,
        }
        Ok(())
    }
}
