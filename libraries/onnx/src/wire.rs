//! Attributes and tensors as the file has them.
//!
//! Each has a field here that its public struct lacks, since a new field there would break a program that
//! names them all. What the field holds is kept in one of the others.

use crate::proto::{Attribute, Entry, INT64, Tensor, kind};
use prost::bytes::{Buf, BufMut};
use prost::encoding::{DecodeContext, WireType};
use prost::{DecodeError, Message};
use std::mem::take;

#[derive(Message)]
struct WireAttribute {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(float, optional, tag = "2")]
    f: Option<f32>,
    #[prost(int64, optional, tag = "3")]
    i: Option<i64>,
    #[prost(bytes = "vec", optional, tag = "4")]
    s: Option<Vec<u8>>,
    #[prost(message, optional, tag = "5")]
    t: Option<Tensor>,
    #[prost(float, repeated, tag = "7")]
    floats: Vec<f32>,
    #[prost(int64, repeated, tag = "8")]
    ints: Vec<i64>,
    #[prost(int32, tag = "20")]
    kind: i32,
}

impl WireAttribute {
    fn new(Attribute { name, f, i, mut t, floats, ints, kind }: Attribute) -> Self {
        let s = t.take_if(|_| kind == kind::TEXT).map(|text| text.raw_data);
        Self { name, f, i, s, t, floats, ints, kind }
    }

    fn public(self) -> Attribute {
        let Self { name, f, i, s, t, floats, ints, kind } = self;
        let text = s.map(|raw_data| Tensor { raw_data, ..Tensor::default() });
        Attribute { name, f, i, t: t.or(text), floats, ints, kind }
    }
}

#[derive(Message)]
struct WireTensor {
    #[prost(int64, repeated, tag = "1")]
    dims: Vec<i64>,
    #[prost(int32, tag = "2")]
    data_type: i32,
    #[prost(float, repeated, tag = "4")]
    float_data: Vec<f32>,
    /// They are written just as 64-bit numbers would be.
    #[prost(int64, repeated, tag = "5")]
    int32_data: Vec<i64>,
    #[prost(int64, repeated, tag = "7")]
    int64_data: Vec<i64>,
    #[prost(string, tag = "8")]
    name: String,
    #[prost(bytes = "vec", tag = "9")]
    raw_data: Vec<u8>,
    #[prost(message, repeated, tag = "13")]
    external_data: Vec<Entry>,
}

impl WireTensor {
    fn new(tensor: Tensor) -> Self {
        let Tensor { dims, data_type, float_data, mut int64_data, name, raw_data, external_data } =
            tensor;
        let int32_data = if data_type == INT64 { Vec::new() } else { take(&mut int64_data) };
        Self { dims, data_type, float_data, int32_data, int64_data, name, raw_data, external_data }
    }

    fn public(self) -> Tensor {
        let Self {
            dims,
            data_type,
            float_data,
            int32_data,
            int64_data,
            name,
            raw_data,
            external_data,
        } = self;
        let int64_data = if int64_data.is_empty() { int32_data } else { int64_data };
        Tensor { dims, data_type, float_data, int64_data, name, raw_data, external_data }
    }
}

macro_rules! by_way_of {
    ($($public:ty: $wire:ty),*) => {$(
        impl Message for $public {
            fn encode_raw(&self, bytes: &mut impl BufMut) {
                <$wire>::new(self.clone()).encode_raw(bytes);
            }

            fn encoded_len(&self) -> usize {
                <$wire>::new(self.clone()).encoded_len()
            }

            fn merge_field(
                &mut self,
                tag: u32,
                wire_type: WireType,
                bytes: &mut impl Buf,
                context: DecodeContext,
            ) -> Result<(), DecodeError> {
                let mut wire = <$wire>::new(take(self));
                let result = wire.merge_field(tag, wire_type, bytes, context);
                *self = wire.public();
                result
            }

            fn clear(&mut self) {
                *self = Self::default();
            }
        }
    )*};
}
by_way_of!(Attribute: WireAttribute, Tensor: WireTensor);
