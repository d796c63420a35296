//! A small program on each library, with the answer that the release gave.

mod devices;
mod libraries;

use course::testing::Suite;

pub fn add(suite: &mut Suite) {
    suite.on_both("released::gpu_and_kernels", devices::gpu_and_kernels);
    suite.on_both("released::ops", devices::ops);
    suite.test("released::course", devices::course);
    suite.test("released::simulator", devices::simulator);
    suite.test("released::pictures", libraries::pictures);
    suite.on_both("released::products", libraries::products);
    suite.on_both("released::arrays", libraries::arrays);
    suite.on_both("released::dataframes", libraries::dataframes);
    suite.on_both("released::learning", libraries::learning);
    suite.on_both("released::inference", libraries::inference);
    suite.on_both("released::scaling", libraries::scaling);
}
