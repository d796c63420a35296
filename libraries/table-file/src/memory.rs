//! Refusing a table that the host has no room for. To run out later would end the program with no message.

use anyhow::{Result, ensure};
use csv_file::Size;

/// A number's bytes, and a little for its share of the lists and bitmaps that hold it.
const CELL_BYTES: u64 = 9;
/// Each row has its line's number.
const ROW_BYTES: u64 = 8;

/// `later` is what is needed beside the finished table.
pub fn check_table(size: Size, later: u64) -> Result<()> {
    let cells = CELL_BYTES * size.rows * size.columns;
    let table = cells + ROW_BYTES * size.rows;
    // The cells are held twice while their pieces are joined.
    let needed = size.text + table + cells.max(later);
    ensure!(
        has_room(needed),
        "with up to {} rows in {} column(s), it may need {:.1} GB more of the host's memory, and there is not that much free; use fewer rows or columns",
        size.rows,
        size.columns,
        needed as f64 / 1e9
    );
    Ok(())
}

/// Linux's usual allocator would keep the memory of a table's pieces, and use none of it for anything large.
pub fn give_back() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only memory that has been freed.
    unsafe {
        libc::malloc_trim(0);
    }
}

fn has_room(bytes: u64) -> bool {
    // Nothing is written to it, so this takes no time.
    let mut trial = Vec::<u8>::new();
    let is_granted = usize::try_from(bytes).is_ok_and(|len| trial.try_reserve_exact(len).is_ok());
    std::hint::black_box(&trial);
    is_granted && bytes <= really_free()
}

/// Linux grants memory that it does not have, and kills the program that uses it.
#[cfg(target_os = "linux")]
fn really_free() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    if system.total_memory() == 0 {
        return u64::MAX;
    }
    let in_the_container =
        system.cgroup_limits().map_or(u64::MAX, |it| it.total_memory.saturating_sub(it.rss));
    system.available_memory().min(in_the_container) + system.free_swap()
}

#[cfg(not(target_os = "linux"))]
fn really_free() -> u64 {
    u64::MAX
}
