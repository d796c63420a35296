//! The cases that are written out in `scalars.txt` and `programs.txt`.

use super::operands::{TRIPLES, noisy_bytes, triples};
use super::{Case, TILE_BYTES, expand};
use lab::run::parse_dim;

/// Each section of a file: what its heading says between `[` and `]`, and its text.
fn sections(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.split("\n[").skip(1).filter_map(|section| section.split_once("]\n"))
}

pub fn scalars() -> Vec<Case> {
    let mut cases = Vec::new();
    for (kind, text) in sections(include_str!("scalars.txt")) {
        let input = triples(kind);
        for line in text.lines().filter(|line| !line.is_empty()).flat_map(expand) {
            let body = format!(
                "mad.wide.u32 %at, %n, 24, %in;
                ld.global.b64 %a, [%at]; ld.global.b64 %b, [%at+8]; ld.global.b64 %c, [%at+16];
                cvt.u32.u64 %x, %a; cvt.u32.u64 %y, %b; cvt.u32.u64 %z, %c;
                cvt.u16.u64 %h, %a; cvt.u16.u64 %i, %b; cvt.u16.u64 %j, %c;
                mov.b64 %d, 0; mov.b32 %r, 0; mov.b16 %s, 0; setp.lt.s32 %p, %z, 0;
                mad.wide.u32 %at, %n, 16, %out;
                {line}
                st.global.b64 [%at], %d; st.global.b32 [%at+8], %r; st.global.b16 [%at+12], %s;"
            );
            let case = Case::new(line, &body, input.clone(), 16 * TRIPLES);
            cases.push(Case { grid: (TRIPLES as u32 / case.threads).into(), ..case });
        }
    }
    cases
}

pub fn programs() -> Vec<Case> {
    let program = |(heading, text): (&str, &str)| {
        let (name, launch) = heading.split_once(": ").unwrap_or((heading, "1 1"));
        let sizes: Vec<_> = launch.split(' ').flat_map(parse_dim).collect();
        let (functions, body) = text.rsplit_once("// kernel\n").unwrap_or(("", text));
        let output_bytes = sizes[0].count() as usize * TILE_BYTES;
        let case = Case::new(name.into(), body, noisy_bytes(2 * TILE_BYTES), output_bytes);
        let case = Case { ptx: case.ptx.replace("// functions", functions), ..case };
        if sizes[1].count() > 1 { case.in_clusters(sizes[0], sizes[1]) } else { case }
    };
    sections(include_str!("programs.txt")).map(program).collect()
}
