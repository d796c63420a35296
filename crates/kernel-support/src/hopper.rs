//! What only Hopper (`sm_90a`) has: clusters of blocks, bulk copies, and products by four warps at
//! once. Addresses are those of [`shared_address`](crate::tensor::shared_address).

// Released programs use these names.
#[doc(hidden)]
pub use {
    Mbarrier as Signal, bulk_copy_multicast as bulk_copy_to_all,
    matrix_descriptor as describe_matrix,
};

/// This block's place in its cluster.
#[inline(always)]
pub fn cluster_rank() -> u32 {
    let rank;
    ptx!("mov.u32 {}, %cluster_ctarank;", out(reg32) rank, options(nomem, pure));
    rank
}

/// A barrier for every thread of every block in the cluster. It also publishes new [`Mbarrier`]s.
#[inline(always)]
pub fn sync_cluster() {
    ptx!("fence.mbarrier_init.release.cluster; barrier.cluster.arrive; barrier.cluster.wait;");
}

/// A barrier for so many `threads` of the block, in whole warps. A block has 16 of these *named
/// barriers*, and `sync_threads` uses `number` 0.
#[inline(always)]
pub fn sync_named(number: u32, threads: u32) {
    ptx!("bar.sync {}, {};", in(reg32) number, in(reg32) threads);
}

/// Counts towards a [named barrier](sync_named), and does not wait there.
#[inline(always)]
pub fn arrive_named(number: u32, threads: u32) {
    ptx!("bar.arrive {}, {};", in(reg32) number, in(reg32) threads);
}

/// Leaves each thread of this warpgroup `COUNT` registers, and gives the rest to its block.
///
/// # Safety
/// All four warps must make this call together, in a kernel whose launch bounds say one block an SM.
/// `COUNT` must be a multiple of 8 from 24 up, and no more than they have.
#[inline(always)]
pub unsafe fn give_up_registers<const COUNT: usize>() {
    ptx!("setmaxnreg.dec.sync.aligned.u32 {};", const COUNT);
}

/// Waits until each thread of this warpgroup can have `COUNT` registers, of those given up.
///
/// # Safety
/// As for [`give_up_registers`], but `COUNT` must be no fewer than they have, and at most 256.
#[inline(always)]
pub unsafe fn claim_registers<const COUNT: usize>() {
    ptx!("setmaxnreg.inc.sync.aligned.u32 {};", const COUNT);
}

/// Lets products and bulk copies see what this thread has stored in shared memory. A barrier must follow.
#[inline(always)]
pub fn fence_async_proxy() {
    ptx!("fence.proxy.async;");
}

/// PTX's `mbarrier`: 8 bytes of shared memory. It counts arrivals and bytes, and when it has all
/// that it expects, one *phase* is over and the next begins.
#[derive(Clone, Copy)]
pub struct Mbarrier(pub u32);

impl Mbarrier {
    /// Says how many arrivals end each phase.
    ///
    /// # Safety
    /// Its address must be a multiple of 8. One thread makes this call, and a barrier must follow
    /// before any other use.
    #[inline(always)]
    pub unsafe fn init(self, arrivals: u32) {
        ptx!("mbarrier.init.shared::cta.b64 [{}], {};", in(reg32) self.0, in(reg32) arrivals);
    }

    /// Another name for [`init`](Self::init).
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn make(self, arrivals: u32) {
        unsafe { self.init(arrivals) }
    }

    /// Arrives, and does not wait.
    ///
    /// # Safety
    /// [`init`](Self::init) must have been called.
    #[inline(always)]
    pub unsafe fn arrive(self) {
        ptx!("mbarrier.arrive.shared::cta.b64 _, [{}];", in(reg32) self.0);
    }

    /// Arrives, and says that bulk copies will bring so many bytes in this phase.
    ///
    /// # Safety
    /// [`init`](Self::init) must have been called.
    #[inline(always)]
    pub unsafe fn arrive_expecting(self, bytes: u32) {
        ptx!("mbarrier.arrive.expect_tx.shared::cta.b64 _, [{}], {};", in(reg32) self.0, in(reg32) bytes);
    }

    /// Arrives at the mbarrier that has this address in block `rank` of the cluster.
    ///
    /// # Safety
    /// [`init`](Self::init) must have been called in that block, which must still be running.
    #[inline(always)]
    pub unsafe fn arrive_in(self, rank: u32) {
        ptx!(
            "{{ .reg .b32 there; mapa.shared::cluster.u32 there, {}, {};",
            "mbarrier.arrive.shared::cluster.b64 _, [there]; }}",
            in(reg32) self.0, in(reg32) rank,
        );
    }

    /// Waits for the end of a phase. Only the lowest bit of its number counts, and a new mbarrier
    /// behaves as if phase −1 had just ended.
    ///
    /// # Safety
    /// [`init`](Self::init) must have been called.
    #[inline(always)]
    #[allow(named_asm_labels)] // In PTX the braces keep the label to themselves.
    pub unsafe fn wait(self, phase: u32) {
        ptx!(
            "{{ .reg .pred over;",
            "again:",
            "mbarrier.try_wait.parity.shared::cta.b64 over, [{}], {};",
            "@!over bra again; }}",
            in(reg32) self.0, in(reg32) phase % 2,
        );
    }
}

/// Where a tensor map lies: the driver's descriptor of a matrix, and of the box that one bulk copy
/// takes from it. [`tensor_map!`](crate::tensor_map) gives one.
#[derive(Clone, Copy)]
pub struct MapAddress(pub u64);

/// The address of a kernel's own parameter, which must be a 128-byte tensor map passed by value:
/// `tensor_map!(my_kernel, 0)`. Taking a reference would give that of a copy, which will not do.
#[macro_export]
macro_rules! tensor_map {
    ($kernel:ident, $position:literal) => {{
        #[allow(unreachable_code, unused_variables)]
        #[inline(always)]
        fn address() -> u64 {
            const _: usize = $position;
            let address;
            $crate::__vouched_ptx!(
                concat!(
                    "mov.b64 {0}, ", stringify!($kernel), "_param_", $position, "; cvta.param.u64 {0}, {0};"
                ),
                out(reg64) address,
                options(nomem, pure),
            );
            address
        }
        $crate::hopper::MapAddress(address())
    }};
}

/// Starts to copy the box whose corner is at `(row, column)` to `to`. What lies outside the matrix
/// arrives as zeros. The bytes count towards `mbarrier`.
///
/// # Safety
/// `to` must be aligned as the map's swizzle asks, with room for the box.
#[inline(always)]
pub unsafe fn bulk_copy(to: u32, map: MapAddress, (row, column): (u32, u32), mbarrier: Mbarrier) {
    ptx!(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [{}], [{}, {{{}, {}}}], [{}];",
        in(reg32) to, in(reg64) map.0, in(reg32) column, in(reg32) row, in(reg32) mbarrier.0,
    );
}

/// As [`bulk_copy`], from one of a stack of matrices. Rows past that matrix's end arrive as zeros.
///
/// # Safety
/// As for [`bulk_copy`].
#[inline(always)]
pub unsafe fn bulk_copy_box(
    to: u32,
    map: MapAddress,
    [matrix, row, column]: [u32; 3],
    mbarrier: Mbarrier,
) {
    ptx!(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [{}], [{}, {{{}, {}, {}}}], [{}];",
        in(reg32) to, in(reg64) map.0, in(reg32) column, in(reg32) row, in(reg32) matrix, in(reg32) mbarrier.0,
    );
}

/// As [`bulk_copy`], but read once and delivered to every block that has a bit in `ranks`.
///
/// # Safety
/// As for [`bulk_copy`], in each of those blocks.
#[inline(always)]
pub unsafe fn bulk_copy_multicast(
    to: u32,
    map: MapAddress,
    (row, column): (u32, u32),
    mbarrier: Mbarrier,
    ranks: u16,
) {
    ptx!(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [{}], [{}, {{{}, {}}}], [{}], {};",
        in(reg32) to, in(reg64) map.0, in(reg32) column, in(reg32) row, in(reg32) mbarrier.0, in(reg16) ranks,
    );
}

/// Starts to copy so many `bytes` out of shared memory. What threads have stored there needs
/// [`fence_async_proxy`] first.
///
/// # Safety
/// Both addresses and `bytes` must be multiples of 16. Nothing may change those bytes, at either
/// end, until the copy's group has been waited for.
#[inline(always)]
pub unsafe fn bulk_store(to: *mut u8, from: u32, bytes: u32) {
    ptx!(
        "{{ .reg .b64 to; cvta.to.global.u64 to, {};",
        "cp.async.bulk.global.shared::cta.bulk_group [to], [{}], {}; }}",
        in(reg64) to, in(reg32) from, in(reg32) bytes,
    );
}

/// Starts to copy a box out of shared memory, to a stack of matrices. What would land outside its
/// matrix is left out.
///
/// # Safety
/// As for [`bulk_store`], with `from` aligned as the map's swizzle asks.
#[inline(always)]
pub unsafe fn bulk_store_box(map: MapAddress, [matrix, row, column]: [u32; 3], from: u32) {
    ptx!(
        "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [{}, {{{}, {}, {}}}], [{}];",
        in(reg64) map.0, in(reg32) column, in(reg32) row, in(reg32) matrix, in(reg32) from,
    );
}

/// Makes a group of this thread's [`bulk_store`]s since the last group.
#[inline(always)]
pub fn commit_bulk_stores() {
    ptx!("cp.async.bulk.commit_group;");
}

/// Waits until all but the latest `PENDING` groups of this thread's bulk stores are done.
#[inline(always)]
pub fn wait_for_bulk_stores<const PENDING: usize>() {
    ptx!("cp.async.bulk.wait_group {};", const PENDING);
}

/// As [`wait_for_bulk_stores`], but only until they have read shared memory, which may then change.
#[inline(always)]
pub fn wait_for_bulk_reads<const PENDING: usize>() {
    ptx!("cp.async.bulk.wait_group.read {};", const PENDING);
}

/// The descriptor, for [`wgmma_bf16`], of a matrix in shared memory whose rows are 128 bytes along k,
/// as a bulk copy with the 128-byte swizzle leaves it.
#[inline(always)]
pub fn matrix_descriptor(address: u32) -> u64 {
    const EIGHT_ROWS: u64 = 8 * 128;
    const SWIZZLE_128: u64 = 1 << 62;
    u64::from((address & 0x3_ffff) >> 4) | 1 << 16 | (EIGHT_ROWS >> 4) << 32 | SWIZZLE_128
}

/// As [`matrix_descriptor`], for a B that is stored as k×n. Each box has 64 of its columns, and the
/// next box lies `box_bytes` further on.
#[inline(always)]
pub fn descriptor_along_n(address: u32, box_bytes: u32) -> u64 {
    const BOX_DISTANCE: u64 = 0x3fff << 16;
    matrix_descriptor(address) & !BOX_DISTANCE | u64::from(box_bytes >> 4) << 16
}

/// Must come before a run of [`wgmma_bf16`].
#[inline(always)]
pub fn begin_products() {
    ptx!("wgmma.fence.sync.aligned;");
}

/// Makes a group of the products that have been started since the last group.
#[inline(always)]
pub fn commit_products() {
    ptx!("wgmma.commit_group.sync.aligned;");
}

/// Waits until all but the latest `PENDING` groups of products are done.
#[inline(always)]
pub fn wait_for_products<const PENDING: usize>() {
    ptx!("wgmma.wait_group.sync.aligned {};", const PENDING);
}

/// Keeps the compiler from moving arithmetic on `sums` across this point. It makes no instruction.
/// The compiler takes a product to be over once it has started, so put this after the wait.
#[inline(always)]
#[cfg_attr(not(target_os = "cuda"), allow(unused, clippy::never_loop))]
pub fn pin_sums<const ACROSS: usize>(sums: &mut [[f32; 4]; ACROSS]) {
    for [a, b, c, d] in sums {
        ptx!(
            "/* {} {} {} {} */",
            inout(reg32) * a,
            inout(reg32) * b,
            inout(reg32) * c,
            inout(reg32) * d
        );
    }
}

/// Starts A·B and adds it to `sums`, where A is 64×16 and lies in registers, each warp's 16 rows as
/// for [`mma_bf16_k16`](crate::tensor::mma_bf16_k16). `b` is from [`descriptor_along_n`], and `ACROSS` is 8 or 16.
///
/// # Safety
/// As for [`wgmma_bf16`].
#[inline(always)]
pub unsafe fn wgmma_bf16_from_registers<const ACROSS: usize>(
    a: [u32; 4],
    b: u64,
    sums: &mut [[f32; 4]; ACROSS],
) {
    const { assert!(matches!(ACROSS, 8 | 16)) };
    let sums = sums.as_flattened_mut();
    macro_rules! with_registers {
        ($shape:literal: $($i:literal)*) => {
            ptx!(
                concat!(
                    "{{ .reg .pred adds; setp.ne.b32 adds, 1, 0; ",
                    "wgmma.mma_async.sync.aligned.", $shape, ".f32.bf16.bf16 {{{0}", $(", {", $i, "}",)*
                    "}}, {{{a0}, {a1}, {a2}, {a3}}}, {b}, adds, 1, 1, 1; }}"
                ),
                inout(reg32) sums[0], $(inout(reg32) sums[$i],)*
                a0 = in(reg32) a[0], a1 = in(reg32) a[1], a2 = in(reg32) a[2], a3 = in(reg32) a[3],
                b = in(reg64) b,
            )
        };
    }
    match ACROSS {
        8 => with_registers!("m64n64k16":
            1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
        ),
        _ => with_registers!("m64n128k16":
            1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
            33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61
            62 63
        ),
    }
}

/// Starts A·Bᵀ, where A is 64×16 and B is 256×16, in `bf16`. It is added to `sums`, or replaces them
/// if `adds` is false. Each warp gets 16 rows, as 32 fragments side by side.
///
/// # Safety
/// Four warps, starting at a multiple of four, must make this call together. Until they have waited,
/// nothing but another such call may touch `sums`, and nothing may change the matrices.
#[inline(always)]
pub unsafe fn wgmma_bf16(a: u64, b: u64, sums: &mut [[f32; 4]; 32], adds: bool) {
    unsafe { wgmma_bf16_tile::<32, false>(a, b, sums, adds) }
}

/// As [`wgmma_bf16`], for a tile that is `ACROSS` fragments wide: 8, 16, 24 or 32. `B_ALONG_N` says
/// that `b` is from [`descriptor_along_n`].
///
/// # Safety
/// As for [`wgmma_bf16`].
#[inline(always)]
pub unsafe fn wgmma_bf16_tile<const ACROSS: usize, const B_ALONG_N: bool>(
    a: u64,
    b: u64,
    sums: &mut [[f32; 4]; ACROSS],
    adds: bool,
) {
    const { assert!(matches!(ACROSS, 8 | 16 | 24 | 32)) };
    let sums = sums.as_flattened_mut();
    macro_rules! with_registers {
        ($shape:literal: $($i:literal)*) => {
            ptx!(
                concat!(
                    "{{ .reg .pred adds; setp.ne.b32 adds, {adds}, 0; ",
                    "wgmma.mma_async.sync.aligned.", $shape, ".f32.bf16.bf16 {{{0}", $(", {", $i, "}",)*
                    "}}, {a}, {b}, adds, 1, 1, 0, {along_n}; }}"
                ),
                inout(reg32) sums[0], $(inout(reg32) sums[$i],)*
                a = in(reg64) a, b = in(reg64) b, adds = in(reg32) u32::from(adds),
                along_n = const B_ALONG_N as u32,
            )
        };
    }
    match ACROSS {
        8 => with_registers!("m64n64k16":
            1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
        ),
        16 => with_registers!("m64n128k16":
            1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
            33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61
            62 63
        ),
        24 => with_registers!("m64n192k16":
            1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
            33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61
            62 63 64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90
            91 92 93 94 95
        ),
        _ => with_registers!("m64n256k16":
            1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
            33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61
            62 63 64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90
            91 92 93 94 95 96 97 98 99 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114
            115 116 117 118 119 120 121 122 123 124 125 126 127
        ),
    }
}
