//! A matrix that knows where it lives, and says aloud what each step does.

use anyhow::Result;
use gpu::{Buffer, Stream, format_bytes};
use ndarray::Array2;
use std::fmt;

// ANCHOR: place
pub enum Place {
    Cpu,
    Device(Stream),
}

enum Numbers {
    OnHost(Array2<f32>),
    OnDevice(Stream, Buffer<f32>),
}
// ANCHOR_END: place

pub struct Matrix {
    name: &'static str,
    shape: (usize, usize),
    numbers: Numbers,
}

impl Matrix {
    /// Numbers written in a program start on the host, so making them on a device is a copy.
    pub fn new(name: &'static str, numbers: Array2<f32>, place: &Place) -> Result<Self> {
        let mut matrix = Self { name, shape: numbers.dim(), numbers: Numbers::OnHost(numbers) };
        if let Place::Device(stream) = place {
            matrix = Self {
                shape: matrix.shape,
                name,
                numbers: Numbers::OnDevice(stream.clone(), matrix.into_device(stream)?),
            };
        }
        println!("make    {name} on {place}");
        Ok(matrix)
    }

    // ANCHOR: product
    /// An operation runs where its inputs are, so any that are elsewhere must move first.
    pub fn product(name: &'static str, a: Self, b: Self, place: &Place) -> Result<Self> {
        let (m, k) = a.shape;
        let (_, n) = b.shape;
        let numbers = match place {
            Place::Cpu => Numbers::OnHost(a.into_host()?.dot(&b.into_host()?)),
            Place::Device(stream) => {
                let a = a.into_device(stream)?;
                let b = b.into_device(stream)?;
                let c = ops::matmul(stream, &a, &b, ops::Shape::new(m, k, n))?;
                Numbers::OnDevice(stream.clone(), c)
            }
        };
        println!("matmul  {name} on {place}");
        Ok(Self { name, shape: (m, n), numbers })
    }
    // ANCHOR_END: product

    pub fn into_host(self) -> Result<Array2<f32>> {
        match self.numbers {
            Numbers::OnHost(array) => Ok(array),
            Numbers::OnDevice(stream, buffer) => {
                say_copy(self.name, &stream.device().id(), &Place::Cpu, &buffer);
                Ok(Array2::from_shape_vec(self.shape, stream.clone_dtoh(&buffer)?)?)
            }
        }
    }

    fn into_device(self, stream: &Stream) -> Result<Buffer<f32>> {
        let (name, id) = (self.name, stream.device().id());
        match self.numbers {
            Numbers::OnDevice(_, buffer) if buffer.device().id() == id => Ok(buffer),
            _ => {
                let buffer =
                    stream.clone_htod(&self.into_host()?.into_iter().collect::<Vec<_>>())?;
                say_copy(name, &Place::Cpu, &id, &buffer);
                Ok(buffer)
            }
        }
    }
}

fn say_copy(name: &str, from: &dyn fmt::Display, to: &dyn fmt::Display, buffer: &Buffer<f32>) {
    println!("copy    {name} from {from} to {to}, {}", format_bytes(buffer.num_bytes() as u64));
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cpu => f.write_str("cpu"),
            Self::Device(stream) => stream.device().id().fmt(f),
        }
    }
}
