//! The sweep's checks pass on a small case of each operation and variant, and its shapes follow the seed.

use benches::sweep::operations;
use std::collections::HashSet;
use std::process::ExitCode;
use testing::Suite;

fn main() -> ExitCode {
    let mut suite = Suite::default();
    for operation in operations() {
        suite.on_sim(&operation.name.replace([' ', '-'], "_"), move |simulator| {
            let folder = tempfile::tempdir()?;
            let sides =
                |seed| operation.cases(seed).into_iter().map(|case| case.sides).collect::<Vec<_>>();
            assert!(sides(1).len() >= 24 && sides(1) == sides(1) && sides(1) != sides(2));
            assert!(
                include_str!("../sweep.py").contains(&format!("\n    \"{}\": ", operation.name))
            );

            let mut seen = HashSet::new();
            for mut case in
                operation.cases(1).into_iter().filter(|case| seen.insert(case.variant.clone()))
            {
                case.sides = [45, 22, 13][..case.sides.len()].to_vec();
                operation.measure(&simulator.default_stream(), &case, folder.path())?;
            }
            Ok(())
        });
    }
    suite.run()
}
