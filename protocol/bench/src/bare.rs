//! The floors: slice parsers for Beta's ten entity packets and for six types of modern entity data.
//! They build no values, name no fields and cannot wait for more bytes.

use crate::race::sum;

pub const ENTITY_PACKETS: [u8; 10] = [0x1c, 0x1d, 0x1e, 0x1f, 0x20, 0x21, 0x22, 0x26, 0x27, 0x28];

/// The sum of every field of every packet.
#[inline(never)]
pub fn read_all(mut input: &[u8]) -> u64 {
    let mut total = 0;
    while let Some(fields) = packet(&mut input) {
        total = sum!(total, fields);
    }
    assert!(input.is_empty());
    total
}

#[inline(always)]
fn packet(input: &mut &[u8]) -> Option<u64> {
    Some(match byte(input)? as u8 {
        0x1c => {
            let body = &mut &take::<10>(input)?[..];
            sum!(int(body)?, short(body)?, short(body)?, short(body)?)
        }
        0x1d | 0x1e => sum!(int(input)?),
        0x1f => {
            let body = &mut &take::<7>(input)?[..];
            sum!(int(body)?, byte(body)?, byte(body)?, byte(body)?)
        }
        0x20 => {
            let body = &mut &take::<6>(input)?[..];
            sum!(int(body)?, byte(body)?, byte(body)?)
        }
        0x21 => {
            let body = &mut &take::<9>(input)?[..];
            sum!(
                int(body)?,
                byte(body)?,
                byte(body)?,
                byte(body)?,
                byte(body)?,
                byte(body)?
            )
        }
        0x22 => {
            let body = &mut &take::<18>(input)?[..];
            sum!(
                int(body)?,
                int(body)?,
                int(body)?,
                int(body)?,
                byte(body)?,
                byte(body)?
            )
        }
        0x26 => sum!(int(input)?, byte(input)?),
        0x27 => sum!(int(input)?, int(input)?),
        0x28 => sum!(int(input)?, tracker(input)?),
        _ => return None,
    })
}

#[inline(always)]
fn tracker(input: &mut &[u8]) -> Option<u64> {
    let mut total = 0;
    loop {
        let header = byte(input)? as u8;
        if header == 0x7f {
            return Some(total);
        }
        let value = match header >> 5 {
            0 => sum!(byte(input)?),
            1 => sum!(short(input)?),
            2 | 3 => sum!(int(input)?),
            4 => {
                let units = usize::try_from(short(input)?)
                    .ok()
                    .filter(|&units| units <= 64)?;
                let text = input.split_off(..units * 2)?;
                text.as_chunks()
                    .0
                    .iter()
                    .map(|&unit| u64::from(u16::from_be_bytes(unit)))
                    .sum()
            }
            5 => sum!(short(input)?, byte(input)?, short(input)?),
            6 => sum!(int(input)?, int(input)?, int(input)?),
            _ => return None,
        };
        total = sum!(total, header & 0x1f, value);
    }
}

/// The sum of every entity id, index and value, in protocol 775.
#[inline(never)]
pub fn read_entity_data(bodies: &[Vec<u8>]) -> u64 {
    let add = |total, body: &Vec<u8>| sum!(total, entity_data(&mut &body[..]).unwrap());
    bodies.iter().fold(0, add)
}

#[inline(always)]
fn entity_data(input: &mut &[u8]) -> Option<u64> {
    let mut total = sum!(var_int(input)?);
    loop {
        let index = byte(input)? as u8;
        if index == 0xff {
            return input.is_empty().then_some(total);
        }
        let value = match byte(input)? {
            0 => sum!(byte(input)?),
            1 | 20 => sum!(var_int(input)?),
            3 => sum!(int(input)? as u32),
            39 => sum!(int(input)? as u32, int(input)? as u32, int(input)? as u32),
            8 => sum!(byte(input)? != 0),
            _ => return None,
        };
        total = sum!(total, index, value);
    }
}

#[inline(always)]
fn var_int(input: &mut &[u8]) -> Option<i32> {
    let mut value = 0;
    for shift in [0, 7, 14, 21, 28] {
        let byte = byte(input)?;
        value |= i32::from(byte & 0x7f) << shift;
        if byte >= 0 {
            return Some(value);
        }
    }
    None
}

#[inline(always)]
fn take<'a, const N: usize>(input: &mut &'a [u8]) -> Option<&'a [u8; N]> {
    let bytes;
    (bytes, *input) = input.split_first_chunk()?;
    Some(bytes)
}

#[inline(always)]
fn byte(input: &mut &[u8]) -> Option<i8> {
    take(input).copied().map(i8::from_be_bytes)
}

#[inline(always)]
fn short(input: &mut &[u8]) -> Option<i16> {
    take(input).copied().map(i16::from_be_bytes)
}

#[inline(always)]
fn int(input: &mut &[u8]) -> Option<i32> {
    take(input).copied().map(i32::from_be_bytes)
}
