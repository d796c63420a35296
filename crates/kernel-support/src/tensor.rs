//! Tensor cores, and the instructions that feed them.
//!
//! A tensor core multiplies small matrices for a whole warp. Each lane holds a few elements of each
//! matrix, called its *fragment*. With `group = lane / 4` and `pair = 2 * (lane % 4)`:
//!
//! | register | holds |
//! |---|---|
//! | `a[0]`, `a[1]` | A's columns `pair` and `pair + 1`, in rows `group` and `group + 8` |
//! | `b[0]` | B's rows `pair` and `pair + 1`, in column `group` |
//! | `a[2]`, `a[3]`, `b[1]` | the same, 8 further along k |
//! | `c[0]`, `c[1]`; `c[2]`, `c[3]` | C's columns `pair` and `pair + 1`, in row `group`; in row `group + 8` |
//!
//! Two 16-bit numbers share a register, with the first in its low half.

macro_rules! mma {
    ($(#[$doc:meta])* $name:ident, $shape:literal, $ty:literal,
     [$($a:literal),*] $a_text:literal, [$($b:literal),*] $b_text:literal) => {
        $(#[$doc])*
        ///
        /// # Safety
        /// All 32 lanes must make this call together.
        #[inline(always)]
        pub unsafe fn $name(
            a: [u32; [$($a),*].len()],
            b: [u32; [$($b),*].len()],
            mut c: [f32; 4],
        ) -> [f32; 4] {
            ptx!(
                concat!(
                    "mma.sync.aligned.", $shape, ".row.col.f32.", $ty, ".", $ty, ".f32 ",
                    "{{{0}, {1}, {2}, {3}}}, {{", $a_text, "}}, {{", $b_text, "}}, {{{0}, {1}, {2}, {3}}};"
                ),
                inout(reg32) c[0], inout(reg32) c[1], inout(reg32) c[2], inout(reg32) c[3],
                $(in(reg32) a[$a],)* $(in(reg32) b[$b],)*
                options(nomem),
            );
            c
        }
    };
}

mma! {
    /// A·B + C, where A is 16×8 and B is 8×8, in `f16`. It needs `sm_75`.
    mma_f16, "m16n8k8", "f16", [0, 1] "{4}, {5}", [0] "{6}"
}
mma! {
    /// As [`mma_f16`], in `bf16`. It needs `sm_80`.
    mma_bf16, "m16n8k8", "bf16", [0, 1] "{4}, {5}", [0] "{6}"
}
mma! {
    /// A·B + C, where A is 16×16 and B is 16×8, in `bf16`. It needs `sm_80`.
    mma_bf16_k16, "m16n8k16", "bf16", [0, 1, 2, 3] "{4}, {5}, {6}, {7}", [0, 1] "{8}, {9}"
}
mma! {
    /// A·B + C, where A is 16×8 and B is 8×8, in `tf32`: a register holds the bits of one `f32`, at
    /// k = `lane % 4` or 4 further on, and the lowest 13 are ignored. It needs `sm_80`.
    mma_tf32, "m16n8k8", "tf32", [0, 1, 2, 3] "{4}, {5}, {6}, {7}", [0, 1] "{8}, {9}"
}

/// A pointer into shared memory, as the 32-bit address that the instructions below take.
#[inline(always)]
pub fn shared_address<T>(pointer: *const T) -> u32 {
    let address: u64;
    ptx!("cvta.to.shared.u64 {}, {};", out(reg64) address, in(reg64) pointer.addr(), options(nomem, pure));
    address as u32
}

/// Reads four 8×8 matrices of 16-bit numbers from shared memory, straight into fragments. Lanes 0 to
/// 7 give the addresses of the first one's rows, lanes 8 to 15 the second's, and so on. Every lane
/// gets, from each matrix, columns `pair` and `pair + 1` of row `group`. It needs `sm_75`.
///
/// # Safety
/// All 32 lanes must make this call together, each with the address of 16 aligned bytes.
#[inline(always)]
pub unsafe fn load_matrices(row: u32) -> [u32; 4] {
    let (a, b, c, d);
    ptx!(
        "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {{{}, {}, {}, {}}}, [{}];",
        out(reg32) a, out(reg32) b, out(reg32) c, out(reg32) d, in(reg32) row,
    );
    [a, b, c, d]
}

/// As [`load_matrices`], but each matrix is transposed on the way: a lane gets rows `pair` and
/// `pair + 1` of column `group`.
///
/// # Safety
/// As for [`load_matrices`].
#[inline(always)]
pub unsafe fn load_matrices_transposed(row: u32) -> [u32; 4] {
    let (a, b, c, d);
    ptx!(
        "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {{{}, {}, {}, {}}}, [{}];",
        out(reg32) a, out(reg32) b, out(reg32) c, out(reg32) d, in(reg32) row,
    );
    [a, b, c, d]
}

/// Starts to copy 16 bytes from global to shared memory, without passing through registers. If
/// `exists` is false it reads nothing, and writes zeros. It needs `sm_80`.
///
/// # Safety
/// Both addresses must be multiples of 16. Nobody may touch the destination until this thread has
/// waited for the copy; other threads need a barrier after that.
#[inline(always)]
pub unsafe fn copy_async<T>(to: u32, from: *const T, exists: bool) {
    ptx!(
        "cp.async.cg.shared.global [{}], [{}], 16, {};",
        in(reg32) to, in(reg64) from.expose_provenance(), in(reg32) 16 * u32::from(exists),
    );
}

/// Makes a group of the copies that this thread has started since the last group.
#[inline(always)]
pub fn commit_copies() {
    ptx!("cp.async.commit_group;");
}

/// Waits until all but the latest `PENDING` of this thread's groups have arrived.
#[inline(always)]
pub fn wait_for_copies<const PENDING: usize>() {
    ptx!("cp.async.wait_group {};", const PENDING);
}
