//! `cuda_std::warp`, as rust-cuda now has it.

use cuda_std::warp::{self, WarpReductionOp};
use cuda_std::{f16, kernel};

const ALL: u32 = u32::MAX;

/// Lane `asker` writes what it got from each shuffle, in groups of 8, and whether that lane was there.
#[kernel]
pub unsafe fn shuffles(asker: u32, out: *mut [i64; 8]) {
    let lane = warp::lane_id();
    let wide = i64::from(lane) << 40 | 7;
    unsafe {
        let (idx, idx_is_there) = warp::warp_shuffle_idx(ALL, wide, 2, 8);
        let (up, up_is_there) = warp::warp_shuffle_up(ALL, -(lane as i8), 3, 8);
        let (down, down_is_there) = warp::warp_shuffle_down(ALL, f16::from_f32(lane as f32), 3, 8);
        let (xor, xor_is_there) = warp::warp_shuffle_xor(ALL, f64::from(lane), 5, 8);
        if lane == asker {
            *out = [
                idx >> 40,
                up.into(),
                down.to_f32() as i64,
                xor as i64,
                idx_is_there.into(),
                up_is_there.into(),
                down_is_there.into(),
                xor_is_there.into(),
            ];
        }
    }
}

/// Launch 8 threads.
#[kernel]
pub unsafe fn votes(out: *mut [u32; 9]) {
    let (lane, mask) = (warp::lane_id(), 0xff);
    let answers = unsafe {
        [
            warp::warp_vote_ballot(mask, lane > 4),
            warp::warp_vote_any(mask, lane == 7).into(),
            warp::warp_vote_any(mask, lane == 8).into(),
            warp::warp_vote_all(mask, lane < 8).into(),
            warp::warp_vote_all(mask, lane < 7).into(),
            warp::warp_match_any(mask, u64::from(lane % 3) << 32),
            warp::warp_match_all(mask, 1.5f32).unwrap_or(0),
            warp::warp_match_all(mask, lane).unwrap_or(0),
            warp::activemask() & 1,
        ]
    };
    if lane == 0 {
        unsafe { *out = answers };
    }
}

/// Only the odd lanes take part.
#[kernel]
pub unsafe fn reductions(x: &[i32], out: *mut [i32; 7]) {
    use WarpReductionOp::*;
    let lane = warp::lane_id() as usize;
    let mask = 0xaaaa_aaaa & (ALL >> (32 - x.len()));
    if lane % 2 == 1 {
        let signed = |operation| unsafe { warp::warp_reduce(mask, x[lane], operation) };
        let unsigned_max = unsafe { warp::warp_reduce(mask, x[lane] as u32, Max) } as i32;
        let [add, min, max, and, or, xor] = [Add, Min, Max, And, Or, Xor].map(signed);
        if lane == 1 {
            unsafe { *out = [add, min, max, and, or, xor, unsigned_max] };
        }
    }
}
