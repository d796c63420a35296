//! Choosing columns by name.

use anyhow::{Result, bail};

/// The columns to read. The others take no memory.
#[derive(Clone, Copy)]
pub struct Wanted<'n> {
    /// The column whose cells say which group or class a row is in.
    pub key: &'n str,
    /// The rest.
    pub others: Others<'n>,
}

/// The columns that are read beside the key.
#[derive(Clone, Copy)]
pub enum Others<'n> {
    /// Just this one.
    One(&'n str),
    /// All but these, and but the one in which R or pandas saved the rows' names.
    AllBut(&'n [String]),
}

/// The places of the wanted columns.
pub struct Chosen {
    /// The key's.
    pub key: usize,
    /// All of them, in the file's order.
    pub all: Vec<usize>,
    /// Whether the key is also the one other column.
    pub key_is_value: bool,
}

/// What a column of row names is called, after R.
pub const ROW_NAMES: &str = "row.names";
/// What pandas calls each level of an index that has no name, before its number.
const PANDAS_INDEX: &str = "__index_level_";

impl Wanted<'_> {
    /// Finds them among a file's `names`, and notes any that it leaves out unasked.
    pub fn among(&self, names: &[String], notes: &mut Vec<String>) -> Result<Chosen> {
        let find = |name: &str| find_column(names.iter().map(String::as_str), name);
        let key = find(self.key)?;
        let mut all = vec![key];
        match self.others {
            Others::One(name) => all.push(find(name)?),
            Others::AllBut(unused) => {
                let unused = unused.iter().map(|name| find(name)).collect::<Result<Vec<_>>>()?;
                for (at, name) in names.iter().enumerate() {
                    if at == key || unused.contains(&at) {
                        continue;
                    }
                    if name == ROW_NAMES || name.starts_with(PANDAS_INDEX) {
                        notes.push(format!("`{name}` only names the rows, and is left out"));
                    } else {
                        all.push(at);
                    }
                }
            }
        }
        let key_is_value = all[1..].contains(&key);
        all.sort_unstable();
        all.dedup();
        Ok(Chosen { key, all, key_is_value })
    }
}

/// The place of `wanted` among `names`. Case and spaces at the ends matter only if they must.
pub fn find_column<'n>(names: impl Iterator<Item = &'n str>, wanted: &str) -> Result<usize> {
    let (names, fold) = (names.collect::<Vec<_>>(), |name: &str| name.trim().to_lowercase());
    let alike: Vec<_> = (0..names.len()).filter(|at| fold(names[*at]) == fold(wanted)).collect();
    match (names.iter().position(|name| *name == wanted), &alike[..]) {
        (Some(at), _) | (None, &[at]) => Ok(at),
        _ => bail!("there is no column `{wanted}`; the columns are `{}`", names.join("`, `")),
    }
}
