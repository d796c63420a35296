//! The shape of a convolutional layer, or of a pool. The host needs to know too.

#![allow(dead_code)]

// ANCHOR: axis
/// How a window slides along one axis of a picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Axis {
    /// The length of the input.
    pub input: u32,
    /// The length of the output.
    pub output: u32,
    /// How many places the window has.
    pub taps: u32,
    /// How far the window moves from one output to the next.
    pub stride: u32,
    /// How far apart its taps are.
    pub dilation: u32,
    /// The zeros before the input.
    pub pad_before: u32,
    /// The zeros after it.
    pub pad_after: u32,
}

impl Axis {
    /// Where in the input that `tap` of the window for output `place` falls. `None` is padding.
    #[inline(always)]
    pub fn source(&self, place: u32, tap: u32) -> Option<u32> {
        let in_padded = place * self.stride + tap * self.dilation;
        // A place before the start wraps round to a huge number, so one test does for both ends.
        let in_input = in_padded.wrapping_sub(self.pad_before);
        (in_input < self.input).then_some(in_input)
    }
}
// ANCHOR_END: axis

// ANCHOR: layer
/// Inputs and outputs are stored as `[image][channel][row][column]`, and the weights as
/// `[output channel][input channel][tap down][tap across]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Layer {
    /// How many images there are.
    pub batch: u32,
    /// The channels are cut into so many groups, which have nothing to do with each other. Usually 1.
    pub groups: u32,
    /// The input channels in a group.
    pub inputs: u32,
    /// The output channels in a group.
    pub outputs: u32,
    /// From row to row.
    pub down: Axis,
    /// From column to column.
    pub across: Axis,
}
// ANCHOR_END: layer

// ANCHOR: sizes
impl Layer {
    /// The numbers in one channel of one input image.
    #[inline(always)]
    pub fn input_pixels(&self) -> u32 {
        self.down.input * self.across.input
    }

    /// The numbers in one channel of one output image.
    #[inline(always)]
    pub fn output_pixels(&self) -> u32 {
        self.down.output * self.across.output
    }

    /// The numbers in a patch, which is all the input that one output draws on.
    #[inline(always)]
    pub fn patch_len(&self) -> u32 {
        self.inputs * self.down.taps * self.across.taps
    }

    /// The numbers in the whole output.
    #[inline(always)]
    pub fn output_len(&self) -> u32 {
        self.batch * self.groups * self.outputs * self.output_pixels()
    }

    /// Whether any window reaches into padding.
    #[inline(always)]
    pub fn is_padded(&self) -> bool {
        self.down.pad_before + self.down.pad_after + self.across.pad_before + self.across.pad_after
            > 0
    }

    /// The channel, tap down and tap across of a patch's number `depth`.
    #[inline(always)]
    pub fn tap_at(&self, depth: u32) -> (u32, u32, u32) {
        let taps = self.down.taps * self.across.taps;
        let tap = depth % taps;
        (depth / taps, tap / self.across.taps, tap % self.across.taps)
    }

    /// The row and column of an output's `pixel`.
    #[inline(always)]
    pub fn place_of(&self, pixel: u32) -> (u32, u32) {
        (pixel / self.across.output, pixel % self.across.output)
    }
}
// ANCHOR_END: sizes
