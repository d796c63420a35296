//! What reading and writing cost, in a model of seeded weights.

use anyhow::{Result, bail};
use attention::reference::{mismatch, widened};
use course::experiment::{Experiment, Trial, columns};
use course::recorded::Work;
use course::{grouped, section};
use gpu::Device;
use transformer::{Bits, Config, Kernels, Model, Part, Sampling, Seeded, Sequence, Way, reference};

/// That of SmolLM2-1.7B.
const FULL_WIDTH: usize = 2048;
/// The CPU is slow, so it checks the logits after only so many tokens.
const CHECKED: usize = 3;

/// Its size is the model's width, which sets all its other sizes.
pub const WRITING: Experiment = Experiment {
    name: "writing",
    sizes: (128, FULL_WIDTH),
    bytes: |width| (width * width + 100_000).saturating_mul(width / 2 + 200),
    columns: &[columns::GLOBAL, columns::INSTRUCTIONS],
    run: writing,
};

/// A prompt, a token at a time and all together.
pub const READING: Experiment =
    Experiment { name: "reading", columns: &[columns::GLOBAL], run: reading, ..WRITING };

/// Each of a layer's five launches, by itself.
pub const TIMELINE: Experiment =
    Experiment { name: "timeline", columns: &[], run: timeline, ..WRITING };

/// A model, a prompt, and the CPU's logits for the start of that.
struct Case {
    model: Model,
    prompt: Vec<u32>,
    expected: Vec<f64>,
}

impl Case {
    /// The prompt has the first of those `lengths` on the simulator, and the second at full width on a GPU.
    fn new(trial: &mut Trial, width: usize, bits: Bits, lengths: (usize, usize)) -> Result<Self> {
        let config = Config::of_width(width.next_multiple_of(64));
        let in_proportion = lengths.1 * config.width.min(FULL_WIDTH) / FULL_WIDTH;
        let len = if trial.is_timed() { in_proportion.max(lengths.0) } else { lengths.0 };
        let weights = grouped(config.layer_weights() + config.table_weights());
        trial
            .describe(format!("a model of {weights} seeded weights, and a prompt of {len} tokens"));
        let prompt: Vec<u32> = (0..len)
            .map(|i| (ops::uniform(1, i as u64) * config.vocabulary as f32) as u32)
            .collect();
        let model = Model::load(trial.stream.device(), &config, &Seeded, bits)?;
        let expected =
            widened(&reference::logits(&config, &Seeded, bits, &prompt[..CHECKED])?[CHECKED - 1]);
        Ok(Self { model, prompt, expected })
    }

    /// Has `read` take the start of the prompt, and compares the logits with the CPU's.
    fn check<'m>(&self, sequence: &mut Sequence<'m>, read: Read<'m>, tolerance: f64) -> Result<()> {
        sequence.rewind(0);
        read(sequence, &self.prompt[..CHECKED])?;
        match mismatch(&self.expected, &sequence.logits()?, tolerance) {
            Some(mismatch) => bail!("of the logits, {mismatch}"),
            None => Ok(()),
        }
    }

    /// A sequence that has been checked, and has then read the whole prompt.
    fn ready(&self, way: Way, tolerance: f64) -> Result<Sequence<'_>> {
        let mut sequence = Sequence::new(&self.model, way)?;
        self.check(&mut sequence, one_at_a_time, tolerance)?;
        sequence.read(&self.prompt[CHECKED..], |_| {})?;
        Ok(sequence)
    }
}

type Read<'m> = fn(&mut Sequence<'m>, &[u32]) -> Result<()>;

fn one_at_a_time(sequence: &mut Sequence, tokens: &[u32]) -> Result<()> {
    tokens.iter().try_for_each(|token| sequence.push(*token))
}

/// For sums in `f32`, and for vectors that are rounded to `bf16` on the way.
const EXACT: f64 = 1e-4;
const ROUNDED: f64 = 3e-2;

fn reading(trial: &mut Trial, width: usize) -> Result<()> {
    let case = Case::new(trial, width, Bits::Sixteen, (16, 512))?;
    let flops = 2.0 * case.model.config().layer_weights() as f64 * case.prompt.len() as f64;
    let ways: [(_, Read, _); 2] = [
        ("a-token-at-a-time", one_at_a_time, EXACT),
        ("together", Sequence::push_together, ROUNDED),
    ];
    for (name, read, tolerance) in ways {
        trial.contender(
            (name, Work::Flops(flops)),
            &mut Sequence::new(&case.model, Way::Graph)?,
            |sequence| {
                sequence.rewind(0);
                read(sequence, &case.prompt)?;
                Ok(case.model.stream().synchronize()?)
            },
            |sequence| case.check(sequence, read, tolerance),
        )?;
    }
    Ok(())
}

fn writing(trial: &mut Trial, width: usize) -> Result<()> {
    for bits in Bits::ALL {
        let case = Case::new(trial, width, bits, (4, 250))?;
        let ways = match bits {
            Bits::Sixteen => vec![
                ("plain", Way::Plain(Kernels::default())),
                ("fused", Way::Fused),
                ("graph", Way::Graph),
            ],
            Bits::Eight => vec![("graph,-8-bits", Way::Graph)],
            Bits::Four => vec![("graph,-4-bits", Way::Graph)],
        };
        for (name, way) in ways {
            // A run is all that a token takes: there and back, with the host waiting for it.
            let write = |sequence: &mut Sequence| {
                sequence.rewind(case.prompt.len());
                sequence.push(case.prompt[0])?;
                sequence.choose(Sampling::default()).map(drop)
            };
            let check = |sequence: &mut _| {
                case.check(sequence, one_at_a_time, EXACT)?;
                sequence.read(&case.prompt[CHECKED..], |_| {})
            };
            let work = Work::Bytes(case.model.config().bytes_a_token(bits) as usize);
            trial.contender((name, work), &mut case.ready(way, EXACT)?, write, check)?;
        }
    }
    let stream = trial.stream.clone();
    let numbers = ops::random_uniform(&stream, 1, 32 * width * width)?;
    trial.copy(&numbers)
}

fn timeline(trial: &mut Trial, width: usize) -> Result<()> {
    for bits in [Bits::Sixteen, Bits::Four] {
        let case = Case::new(trial, width, bits, (4, 250))?;
        let Config { width, inner, layers, .. } = *case.model.config();
        let mut sequence = case.ready(Way::Graph, EXACT)?;
        for part in Part::ALL {
            let matrices = |rows: usize| bits.bytes((layers * rows * width) as u64);
            let bytes = match part {
                Part::Heads => matrices(3 * width),
                Part::Attend => case.model.config().cache_bytes() * case.prompt.len() as u64,
                Part::Output => matrices(width),
                Part::Gated => matrices(2 * inner),
                Part::Down => matrices(inner),
            };
            let name = format!("{bits}-bits,-{part:?}").to_lowercase();
            // SAFETY: the sequence outlives the graph, and is not used meanwhile.
            let launch = |graph: &mut gpu::Graph| Ok(unsafe { graph.launch() }?);
            // A part has no result of its own. The whole was checked by `ready`.
            let finishes = |_: &mut _| Ok(case.model.stream().synchronize()?);
            trial.contender(
                (&name, Work::Bytes(bytes as usize)),
                &mut sequence.graph_of(&[part])?,
                launch,
                finishes,
            )?;
        }
    }
    Ok(())
}

/// Lists what the device is asked to do for one token, with one layer.
pub fn launches() -> Result<()> {
    section("One token's launches");
    let simulator = Device::simulator();
    let config = Config { layers: 1, ..Config::of_width(128) };
    let model = Model::load(&simulator, &config, &Seeded, Bits::Sixteen)?;
    for (name, way) in [("Plain", Way::Plain(Kernels::default())), ("Fused", Way::Fused)] {
        let mut sequence = Sequence::new(&model, way)?;
        sequence.push(1)?;
        sequence.logits()?;
        let (chosen, log) = simulator
            .logged(|| sequence.push(2).and_then(|()| sequence.choose(Sampling::default())));
        chosen?;
        let names: Vec<&str> = log.launches().into_iter().map(|(kernel, _)| kernel).collect();
        println!("{name}, with one layer: {}", course::traffic(&log));
        for line in names.chunks(6) {
            println!("  {}", line.join(", "));
        }
    }
    Ok(())
}
