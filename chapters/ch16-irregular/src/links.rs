//! A real graph: which pages of the standard library's documentation link to which.

use anyhow::{Context, Result};
use course::{Table, grouped, section};
use mtx_file::Mtx;
use sparse::Csr;

/// The graph, and its pages' names. `data/README.md` has its credit.
pub struct Links {
    /// A row for each page, with an entry for each page that it links to.
    pub graph: Csr,
    names: Vec<&'static str>,
}

impl Links {
    /// The copy that is built into the program.
    pub fn embedded() -> Result<Self> {
        // ANCHOR: load
        let file = Mtx::parse(include_bytes!("../../../data/links/links.mtx.gz"))?;
        let graph = Csr::from_entries(file.rows, file.columns, file.entries)?;
        // ANCHOR_END: load
        Ok(Self { graph, names: include_str!("../../../data/links/pages.txt").lines().collect() })
    }

    /// Such as `struct std::vec::Vec`.
    pub fn name(&self, page: usize) -> String {
        self.names[page].into()
    }

    /// The page of that name.
    pub fn find(&self, name: &str) -> Result<usize> {
        self.names
            .iter()
            .position(|own| *own == name)
            .with_context(|| format!("there is no page `{name}`"))
    }

    /// Prints how unequal its rows are, when each holds the links *to* a page.
    pub fn describe(&self) -> Result<()> {
        section("A real graph");
        let incoming = sparse::rank::incoming(&self.graph)?;
        println!("A row for each page, and an entry for each link to it.");
        describe(&incoming);
        let longest = (0..incoming.rows()).max_by_key(|page| incoming.row(*page).len());
        println!("The longest row is that of `{}`.", self.name(longest.unwrap_or(0)));
        Ok(())
    }
}

/// Prints a matrix's size, and how many of its rows have each length.
pub fn describe(csr: &Csr) {
    let [rows, width, entries, longest] =
        [csr.rows(), csr.width(), csr.values().len(), csr.longest_row()]
            .map(|count| grouped(count as u64));
    println!(
        "{rows} rows, {width} columns and {entries} entries, with {longest} in the longest row"
    );
    let mut table = Table::new(&["entries in a row", "rows", "their entries"]);
    let mut lengths = 0..1;
    while lengths.start <= csr.longest_row() {
        let of_those = || csr.row_lengths().filter(|length| lengths.contains(length));
        let [first, last, rows, entries] =
            [lengths.start, lengths.end - 1, of_those().count(), of_those().sum()]
                .map(|count| grouped(count as u64));
        let label = if lengths.len() == 1 { first } else { format!("{first} to {last}") };
        table.row(&[&label, &rows, &entries]);
        lengths = lengths.end..10 * lengths.end;
    }
    println!("{table}");
}
