//! Reading a body's MessagePack, as each stored type asks for it.
//!
//! A general decoder compiles every kind of value into the reader of every type, which would be a
//! quarter of the library's code. Here a list is read only as a list, and an error carries no message. So a
//! stored type must say what it expects: it cannot be `untagged` or have a `flatten`ed field.

use rmp::Marker;
use rmp::decode::{self, read_array_len, read_map_len};
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

#[derive(Debug, thiserror::Error)]
#[error("undecodable")]
pub(super) struct Undecodable;

type Result<T> = std::result::Result<T, Undecodable>;

impl de::Error for Undecodable {
    fn custom<T>(_: T) -> Self {
        Self
    }
}

/// The bytes that are yet to be read.
pub(super) struct Decoder<'de>(pub &'de [u8]);

impl<'de> Decoder<'de> {
    fn peek(&self) -> Result<Marker> {
        self.0.first().map(|&byte| Marker::from_u8(byte)).ok_or(Undecodable)
    }

    fn read<T, E>(&mut self, read: fn(&mut &'de [u8]) -> std::result::Result<T, E>) -> Result<T> {
        read(&mut self.0).or(Err(Undecodable))
    }

    fn take(&mut self, length: u32) -> Result<&'de [u8]> {
        self.0.split_off(..length as usize).ok_or(Undecodable)
    }

    fn text(&mut self) -> Result<&'de str> {
        let length = self.read(decode::read_str_len)?;
        str::from_utf8(self.take(length)?).or(Err(Undecodable))
    }

    fn items(&mut self, is_map: bool) -> Result<Items<'_, 'de>> {
        let left = if is_map { self.read(read_map_len) } else { self.read(read_array_len) }?;
        (left as usize <= self.0.len()).then_some(Items { decoder: self, left }).ok_or(Undecodable)
    }
}

/// Defines some of a deserializer's methods as one other, whatever else they are told.
macro_rules! forward {
    ($($method:ident($($told:ty),*))* => $to:ident) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $told,)* visitor: V) -> Result<V::Value> {
            self.$to(visitor)
        }
    )*};
}

type Name = &'static str;

impl<'de> Deserializer<'de> for &mut Decoder<'de> {
    type Error = Undecodable;

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        ignored_any
    }
    forward!(deserialize_tuple(usize) deserialize_tuple_struct(Name, usize) => deserialize_seq);
    forward!(deserialize_struct(Name, &'static [Name]) => deserialize_map);

    /// Any value that holds no other.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        use Marker::*;
        match self.peek()? {
            Null => self.take(1).and_then(|_| visitor.visit_unit()),
            True | False => visitor.visit_bool(self.read(decode::read_bool)?),
            FixPos(_) | U8 | U16 | U32 | U64 => visitor.visit_u64(self.read(decode::read_int)?),
            FixNeg(_) | I8 | I16 | I32 | I64 => visitor.visit_i64(self.read(decode::read_int)?),
            F32 => visitor.visit_f32(self.read(decode::read_f32)?),
            F64 => visitor.visit_f64(self.read(decode::read_f64)?),
            Bin8 | Bin16 | Bin32 => {
                let length = self.read(decode::read_bin_len)?;
                visitor.visit_borrowed_bytes(self.take(length)?)
            }
            _ => visitor.visit_borrowed_str(self.text()?),
        }
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.text()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.peek()? {
            Marker::Null => self.take(1).and_then(|_| visitor.visit_none()),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: Name, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let mut items = self.items(false)?;
        let value = visitor.visit_seq(&mut items)?;
        if items.left == 0 { Ok(value) } else { Err(Undecodable) }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(&mut self.items(true)?)
    }

    /// A variant is its name, or a map from that to its value.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: Name,
        _: &[Name],
        visitor: V,
    ) -> Result<V::Value> {
        let left = u32::from(self.peek()? == Marker::FixMap(1));
        self.take(left)?;
        visitor.visit_enum(Items { decoder: self, left })
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// What is left of a list, a map or a variant.
struct Items<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    left: u32,
}

impl<'a, 'de> Items<'a, 'de> {
    fn value(self) -> Result<&'a mut Decoder<'de>> {
        (self.left == 1).then_some(self.decoder).ok_or(Undecodable)
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Undecodable;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        Ok(Some(seed.deserialize(&mut *self.decoder)?))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left as usize)
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Undecodable;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        seed.deserialize(&mut *self.decoder)
    }
}

impl<'de> de::EnumAccess<'de> for Items<'_, 'de> {
    type Error = Undecodable;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self)> {
        Ok((seed.deserialize(&mut *self.decoder)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Items<'_, 'de> {
    type Error = Undecodable;

    fn unit_variant(self) -> Result<()> {
        if self.left == 0 { Ok(()) } else { Err(Undecodable) }
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        seed.deserialize(self.value()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.value()?.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[Name], visitor: V) -> Result<V::Value> {
        self.value()?.deserialize_map(visitor)
    }
}
