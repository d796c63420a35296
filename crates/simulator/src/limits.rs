//! The stated limits. Input past one is refused with an error that names it.

/// The memory of one simulated device, unless it is given another size.
pub const MEMORY_BYTES: u64 = 2 << 30;
/// The size of one PTX module.
pub const PTX_BYTES: usize = 32 << 20;
/// Braces within braces in PTX, and loops within loops.
pub const NESTING: usize = 64;
/// Registers that one function names.
pub const REGISTERS: usize = 1 << 17;
/// Calls within calls.
pub const CALL_DEPTH: u32 = 256;
/// The stack of one thread, as on a GPU.
pub const LOCAL_BYTES: usize = 512 << 10;
/// Registers and stacks of all the threads that have started and not finished.
pub const RESIDENT_BYTES: usize = 2 << 30;
/// What the race check may remember of one launch: 3 bytes for each byte near one that is touched, or
/// 12 where accesses are narrower than 4 bytes.
pub const CHECK_BYTES: u64 = 2 << 30;
/// Threads in one launch.
pub const THREADS: u64 = 1 << 30;
/// Steps (one instruction of one warp) that may pass without any block finishing.
pub const DEFAULT_MAX_STEPS: u64 = 20_000_000;
/// The further steps that an atomic access counts as, for each thread.
pub const STEPS_PER_ATOMIC: u64 = 4;
/// The same for an access that releases, and for a fence when the checks are on.
pub const STEPS_PER_FENCE: u64 = 16;
/// What `malloc` can hand out at once, as on a GPU.
pub const HEAP_BYTES: u64 = 8 << 20;
/// What one launch may print; the rest is cut.
pub const OUTPUT_BYTES: usize = 8 << 20;
/// Shared memory for one block. Every GPU allows this much without being asked for more.
pub const SHARED_BYTES: u32 = 48 << 10;
/// What the simulator's multiprocessors are like. This also limits large shared memory.
pub const MULTIPROCESSOR: crate::Multiprocessor = crate::Multiprocessor::V100;
/// The same, for a kernel that is built for `sm_90` or later.
pub const HOPPER: crate::Multiprocessor = crate::Multiprocessor::H100;
/// Blocks in one cluster, as on a GPU.
pub const CLUSTER_BLOCKS: u64 = 8;
