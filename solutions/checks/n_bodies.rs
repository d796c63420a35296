use anyhow::{Result, bail, ensure};
use gpu::{Buffer, Stream};
use judge::bytemuck::{Pod, cast_slice};
use judge::technique::{reads_at_most, stays_on_the_device, through_shared_memory};
use judge::{Seen, Trial, random};

const FIELDS: [&str; 7] = [
    "position[0]",
    "position[1]",
    "position[2]",
    "mass",
    "velocity[0]",
    "velocity[1]",
    "velocity[2]",
];
const DT: f32 = 0.1;

/// The struct is the answer's own.
type NBodies<Body> = fn(&Stream, &Buffer<Body>, f32, u32) -> gpu::Result<Buffer<Body>>;

pub fn check<Body: Pod>(trial: &Trial, answer: NBodies<Body>) -> Result<()> {
    ensure!(size_of::<Body>() == 28 && align_of::<Body>() == 4, "`Body` must stay as it was");
    let stream = &trial.default_stream();
    for (n, steps) in trial.sizes([(2, 1), (1, 2), (33, 3), (129, 2), (1021, 1)], (32_768, 1)) {
        let mut start = random(1, 7 * n, -1.0..1.0);
        for body in start.chunks_mut(7) {
            body[3] = (1.5 + body[3]) / n as f32;
        }
        let expected = (0..steps).fold(start.clone(), |bodies, _| step(&bodies));
        let bodies = stream.clone_htod::<Body>(cast_slice(&start))?;
        let right = |moved: Buffer<Body>, _: &Seen| {
            ensure!(moved.len() == n, "there should be {n} bodies, but there are {}", moved.len());
            let actual = stream.clone_dtoh(&moved)?;
            for (i, (expected, actual)) in
                expected.iter().zip(cast_slice::<Body, f32>(&actual)).enumerate()
            {
                let is_close = (expected - actual).abs() < 2e-5;
                if !is_close {
                    bail!(
                        "`{}` of body {} should be {expected}, but is {actual}",
                        FIELDS[i % 7],
                        i / 7
                    );
                }
            }
            ensure!(
                cast_slice::<Body, f32>(&stream.clone_dtoh(&bodies)?) == start,
                "`bodies` was changed"
            );
            Ok(())
        };
        let technique = |seen: &Seen| {
            stays_on_the_device(seen, 3 * 7 * n)?;
            let advice =
                "have each thread fetch one body into a tile, and then all go through the tile";
            reads_at_most(seen, steps as usize * 7 * (n * n / 32 + 4 * n), advice)?;
            through_shared_memory(seen, n * n)
        };
        let given = format!("{n} bodies and {steps} step(s)");
        trial.case(&given, || answer(stream, &bodies, DT, steps), right, technique)?;
    }
    Ok(())
}

/// Written out in full, since a judge is not optimised.
fn step(bodies: &[f32]) -> Vec<f32> {
    let bodies: &[[f32; 7]] = cast_slice(bodies);
    let mut moved = Vec::new();
    for &[x, y, z, mass, vx, vy, vz] in bodies {
        let [mut ax, mut ay, mut az] = [0.0f32; 3];
        for other in bodies {
            let [dx, dy, dz] = [other[0] - x, other[1] - y, other[2] - z];
            let square = dx * dx + dy * dy + dz * dz + 0.01;
            let strength = other[3] / (square * square.sqrt());
            [ax, ay, az] = [ax + dx * strength, ay + dy * strength, az + dz * strength];
        }
        let [vx, vy, vz] = [vx + ax * DT, vy + ay * DT, vz + az * DT];
        moved.extend([x + vx * DT, y + vy * DT, z + vz * DT, mass, vx, vy, vz]);
    }
    moved
}
