//! Small kernels in PTX, each with the digest of what it wrote on a GPU.

mod copies;
mod operands;
mod products;
mod written;

use anyhow::Result;
use gpu::{Arg, Code, Device, Dim3, LaunchConfig, Tiling};

/// The start of every kernel here, up to its body.
const PREAMBLE: &str = include_str!("preamble.ptx");
/// What `%tile` points to.
const TILE_BYTES: usize = 40 << 10;
const TILE_ALIGNMENT: usize = 1024;

pub struct Case {
    pub name: String,
    ptx: String,
    grid: Dim3,
    threads: u32,
    input: Vec<u8>,
    output_bytes: usize,
    /// What `%map` describes.
    map: Option<(Side, Tiling)>,
}

#[derive(Clone, Copy)]
enum Side {
    Input,
    Output,
}

/// A name, and what makes its cases.
pub type Family = (&'static str, fn() -> Vec<Case>);

pub const FAMILIES: [Family; 6] = [
    ("scalars", written::scalars),
    ("programs", written::programs),
    ("mma", products::mma),
    ("wmma", products::wmma),
    ("wgmma", products::wgmma),
    ("copies", copies::all),
];

/// What a GPU gave for the case of this name.
pub fn recorded_digest(name: &str) -> Option<&'static str> {
    let mut rows = include_str!("digests.tsv").lines().filter_map(|line| line.split_once('\t'));
    rows.find(|(_, recorded)| *recorded == name).map(|(digest, _)| digest)
}

pub fn digest(output: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(output))
}

impl Case {
    /// One block of 128 threads. `body` may say `FILL_TILE;`, to copy the start of the input to
    /// shared memory, and `SHOW_TILE;`, to copy that to the block's part of the output.
    fn new(name: String, body: &str, input: Vec<u8>, output_bytes: usize) -> Self {
        let each_chunk = |copy: &str| {
            format!(
                "{{ .reg .b32 at, there, w<4>; .reg .b64 far; .reg .pred more;
                shl.b32 at, %t, 4;
                next: add.u32 there, %tile, at; cvt.u64.u32 far, at; {copy}
                mov.u32 w0, %ntid.x; mad.lo.u32 at, w0, 16, at;
                setp.lt.u32 more, at, {TILE_BYTES}; @more bra next; }}"
            )
        };
        let fill = each_chunk(
            "add.u64 far, far, %in; ld.global.v4.b32 {w0, w1, w2, w3}, [far];
            st.shared.v4.b32 [there], {w0, w1, w2, w3};",
        );
        let show = each_chunk(&format!(
            "add.u64 far, far, %out; mad.wide.u32 far, %block, {TILE_BYTES}, far;
            ld.shared.v4.b32 {{w0, w1, w2, w3}}, [there]; st.global.v4.b32 [far], {{w0, w1, w2, w3}};"
        ));
        let body = body.replace("FILL_TILE;", &format!("{fill} fence.proxy.async; bar.sync 0;"));
        let ptx = format!("{PREAMBLE}{}\nret; }}\n", body.replace("SHOW_TILE;", &show));
        Self { name, ptx, grid: 1.into(), threads: 128, input, output_bytes, map: None }
    }

    fn in_clusters(self, grid: Dim3, Dim3 { x, y, z }: Dim3) -> Self {
        let directive = format!(".explicitcluster .reqnctapercluster {x}, {y}, {z}");
        Self { ptx: self.ptx.replace("// clusters", &directive), grid, ..self }
    }

    /// The output, which starts as zeros.
    pub fn run(&self, device: &Device) -> Result<Vec<u8>> {
        let stream = device.default_stream();
        let module = device.load_module(&Code::from_ptx(&self.ptx))?;
        let input = stream.clone_htod(&self.input)?;
        let output = stream.alloc_zeros::<u8>(self.output_bytes)?;
        let map = match &self.map {
            Some((Side::Input, tiling)) => stream.tensor_map_untyped(&input, tiling)?,
            Some((Side::Output, tiling)) => stream.tensor_map_untyped(&output, tiling)?,
            None => [0; 16],
        };
        let config = LaunchConfig::new(self.grid, self.threads);
        let config = config.with_shared_mem((TILE_BYTES + TILE_ALIGNMENT) as u32);
        let arguments = [Arg::pointer(&input), Arg::pointer(&output), Arg::value(map)];
        // SAFETY: every case has these parameters, and gives the sizes of its own buffers.
        unsafe { stream.launch(&module, "run", config, &arguments)? };
        Ok(stream.clone_dtoh(&output)?)
    }
}

/// Each text that `pattern` stands for, where `⟨a|b⟩` is a choice.
fn expand(pattern: &str) -> Vec<String> {
    let Some((before, rest)) = pattern.split_once('⟨') else { return vec![pattern.into()] };
    let (choices, after) = rest.split_once('⟩').expect("a choice ends");
    choices.split('|').flat_map(|choice| expand(&format!("{before}{choice}{after}"))).collect()
}
