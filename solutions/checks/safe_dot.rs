#[path = "common/dot_products.rs"]
mod dot_products;
#[path = "common/refusals.rs"]
mod refusals;

use anyhow::Result;
use gpu::{Arg, LaunchConfig};
use judge::{Answer, Case};

pub fn check(answer: &Answer) -> Result<()> {
    for blocks in answer.trial.sizes([3, 1, 43], 1024) {
        for len in answer.lengths() {
            let case = Case::new(format!("{len} element(s)"), LaunchConfig::new(blocks, 256));
            dot_products::check(answer, len, case)?;
        }
    }

    let unfit = [
        ([31, 33, 1], "`a` and `b` are equally long"),
        ([33, 33, 2], "`total` has just one element"),
    ];
    for ([a, b, total], wanted) in unfit {
        let given = format!("{a} numbers in `a`, {b} in `b` and {total} in `total`");
        let case = Case::new(given, LaunchConfig::new(1, 256));
        let zeros = |len| answer.stream.alloc_zeros::<f32>(len);
        let a = zeros(a)?;
        let b = zeros(b)?;
        let total = zeros(total)?;
        let arguments = [&a, &b, &total].map(Arg::slice);
        refusals::expect_refused(answer, &case, &arguments, &total, wanted)?;
    }
    Ok(())
}
