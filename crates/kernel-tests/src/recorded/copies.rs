//! Bulk copies of a box: each number of dimensions, each swizzle, and each edge.

use super::operands::noisy_bytes;
use super::{Case, Side, TILE_BYTES};
use gpu::{Swizzle, Tiling};

/// An element's bytes, the array's shape, the box's, the swizzle, and the box's corner.
type Copy = (usize, &'static [usize], &'static [usize], Swizzle, &'static [i32]);

const COPIES: [Copy; 16] = [
    (2, &[200, 96], &[128, 64], Swizzle::Bytes128, &[0, 0]),
    (2, &[200, 96], &[128, 64], Swizzle::Bytes128, &[128, 64]),
    (2, &[200, 96], &[24, 64], Swizzle::Bytes128, &[-3, -8]),
    (2, &[200, 96], &[8, 64], Swizzle::Bytes128, &[200, 96]),
    (2, &[200, 96], &[19, 32], Swizzle::Bytes64, &[190, 72]),
    (2, &[200, 96], &[19, 16], Swizzle::Bytes32, &[5, 88]),
    (2, &[200, 96], &[19, 16], Swizzle::Bytes128, &[5, 8]),
    (2, &[200, 96], &[19, 24], Swizzle::Bytes64, &[5, 8]),
    (2, &[200, 96], &[19, 8], Swizzle::Bytes32, &[5, 8]),
    (2, &[3, 8], &[19, 40], Swizzle::None, &[1, 0]),
    (1, &[50, 208], &[7, 128], Swizzle::Bytes128, &[45, 96]),
    (4, &[1001], &[256], Swizzle::None, &[900]),
    (8, &[9, 10], &[4, 6], Swizzle::None, &[7, 6]),
    (4, &[5, 6, 40], &[2, 4, 32], Swizzle::Bytes128, &[4, 3, 16]),
    (2, &[3, 4, 5, 24], &[2, 3, 2, 16], Swizzle::Bytes32, &[2, -1, 4, 16]),
    (4, &[2, 3, 4, 5, 8], &[2, 2, 3, 2, 4], Swizzle::None, &[1, 0, 2, 1, 4]),
];

pub fn all() -> Vec<Case> {
    let mut cases = Vec::new();
    for (element_bytes, shape, box_shape, swizzle, corner) in COPIES {
        let tiling =
            Tiling { shape: shape.into(), box_shape: box_shape.into(), element_bytes, swizzle };
        let name = format!("{box_shape:?} at {corner:?} of {shape:?}, {element_bytes} {swizzle:?}");
        let coordinates: Vec<String> = corner.iter().rev().map(i32::to_string).collect();
        let source = format!("[%map, {{{}}}]", coordinates.join(", "));
        let copy = format!("cp.async.bulk.tensor.{}d", shape.len());
        let bytes = element_bytes * box_shape.iter().product::<usize>();
        let case = |what: &str, body: &str, side: Side, blocks: usize| {
            let input = noisy_bytes(TILE_BYTES);
            let case = Case::new(format!("{what} {name}"), body, input, blocks * TILE_BYTES);
            Case { map: Some((side, tiling.clone())), ..case }
        };
        // `start` is done by one thread. `%q` is whether this block is to wait for a box.
        let load = |start: &str| {
            format!(
                ".shared .align 8 .b64 gate;
                @%first mbarrier.init.shared.b64 [gate], 1;
                FILL_TILE; barrier.cluster.arrive; barrier.cluster.wait;
                mov.u32 %x, %cluster_ctarank; setp.ne.u32 %q, %x, 1; @!%q bra done;
                @%first mbarrier.arrive.expect_tx.shared.b64 _, [gate], {bytes};
                {start}
                wait: mbarrier.try_wait.parity.shared.b64 %p, [gate], 0; @!%p bra wait;
                done: barrier.cluster.arrive; barrier.cluster.wait;
                SHOW_TILE;"
            )
        };
        let inwards = format!("{copy}.shared::cluster.global.mbarrier::complete_tx::bytes");
        // A box need not start where the swizzle's pattern does.
        for offset in [1024, 384] {
            let body = load(&format!("@%first {inwards} [%tile+{offset}], {source}, [gate];"));
            cases.push(case(&format!("load to {offset}"), &body, Side::Input, 1));
        }
        let body = load(&format!(
            "setp.eq.and.u32 %p, %x, 2, %first; mov.b16 %h, 0b1101;
            @%p {inwards}.multicast::cluster [%tile], {source}, [gate], %h;"
        ));
        cases.push(case("multicast", &body, Side::Input, 4).in_clusters(4.into(), 4.into()));
        if corner.iter().all(|coordinate| *coordinate >= 0) {
            let body = format!(
                "FILL_TILE; @!%first ret; prefetch.tensormap [%map];
                {copy}.global.shared::cta.bulk_group {source}, [%tile+1024];
                cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;"
            );
            cases.push(case("store", &body, Side::Output, 1));
        }
    }
    cases
}
