//! A message's bytes, with each field's marked.

use std::ops::Range;

use crate::printer::Printer;
use crate::registry::Field;
use crate::terminal::{BAD, FAINT, STRONG};

const BYTES_PER_LINE: usize = 16;

/// The hex view of one message: a line for each field, with its offset, bytes and name.
#[derive(Clone, Copy, Debug)]
pub struct HexView<'a> {
    bytes: &'a [u8],
    fields: &'a [Field],
    base: u64,
    failure: Option<usize>,
    max_lines: usize,
}

impl<'a> HexView<'a> {
    /// A view of `bytes`. Where `fields` nest, a byte goes by the name of the innermost.
    pub fn new(bytes: &'a [u8], fields: &'a [Field]) -> Self {
        Self {
            bytes,
            fields,
            base: 0,
            failure: None,
            max_lines: 8,
        }
    }

    /// Counts offsets from `base`, the message's place in its stream.
    pub fn starting_at(self, base: u64) -> Self {
        Self { base, ..self }
    }

    /// Marks where in the message decoding failed.
    pub fn failing_at(self, offset: usize) -> Self {
        Self {
            failure: Some(offset.min(self.bytes.len())),
            ..self
        }
    }

    /// Shows long fields whole. Otherwise eight lines of each are shown.
    pub fn in_full(self) -> Self {
        Self {
            max_lines: usize::MAX,
            ..self
        }
    }

    pub fn write(&self, out: &mut Printer) {
        for (range, name) in self.runs() {
            self.write_run(out, range, name);
        }
        if self.failure == Some(self.bytes.len()) {
            self.start_line(out, self.bytes.len());
            out.styled(BAD, |out| out.text("<- the input ends here"))
                .end_line();
        }
    }

    /// Cuts the message wherever a field starts or ends, and names each piece.
    fn runs(&self) -> Vec<(Range<usize>, &'a str)> {
        let mut fields: Vec<&Field> = self.fields.iter().collect();
        fields.sort_by_key(|field| {
            (
                field.range.start,
                std::cmp::Reverse(field.range.end),
                field.path.len(),
            )
        });
        let edges = fields
            .iter()
            .flat_map(|field| [field.range.start, field.range.end]);
        let mut cuts: Vec<usize> = edges
            .chain(self.failure)
            .chain([0, self.bytes.len()])
            .collect();
        cuts.retain(|&cut| cut <= self.bytes.len());
        cuts.sort_unstable();
        cuts.dedup();

        let mut waiting = fields.into_iter().peekable();
        let mut open: Vec<&Field> = Vec::new();
        let runs = cuts.array_windows().map(|&[start, end]| {
            open.extend(std::iter::from_fn(|| {
                waiting.next_if(|field| field.range.start <= start)
            }));
            while open.pop_if(|field| field.range.end <= start).is_some() {}
            (
                start..end,
                open.last().map_or("", |field| field.path.as_str()),
            )
        });
        runs.collect()
    }

    fn start_line(&self, out: &mut Printer, start: usize) {
        out.styled(FAINT, |out| out.offset(self.base + start as u64))
            .text("  ");
    }

    fn write_run(&self, out: &mut Printer, run: Range<usize>, name: &str) {
        for (index, bytes) in self.bytes[run.clone()].chunks(BYTES_PER_LINE).enumerate() {
            let start = run.start + index * BYTES_PER_LINE;
            self.start_line(out, start);
            if index == self.max_lines {
                let more = run.end - start;
                return out
                    .styled(FAINT, |out| write!(out, "({more} more bytes)"))
                    .end_line();
            }
            let mut digits = [[b' '; 3]; BYTES_PER_LINE];
            for ([pair @ .., _], &byte) in digits.iter_mut().zip(bytes) {
                let mut hex = const_hex::Buffer::<1>::new();
                pair.copy_from_slice(hex.format(&[byte]).as_bytes());
            }
            out.buffer.extend(digits.as_flattened());
            out.text(" ").styled(FAINT, |out| {
                let shown = |&byte: &u8| if byte.is_ascii_graphic() { byte } else { b'.' };
                out.buffer.extend(bytes.iter().map(shown));
                out
            });
            let fails = self.failure == Some(start);
            if index == 0 && (fails || !name.is_empty()) {
                out.spaces(BYTES_PER_LINE - bytes.len() + 2)
                    .styled(STRONG, |out| out.untrusted(name));
            }
            if fails {
                out.spaces(usize::from(!name.is_empty()))
                    .styled(BAD, |out| out.text("<- fails here"));
            }
            out.end_line();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_has_its_name_and_a_failure_its_mark() {
        let fields = [Field {
            path: "id".into(),
            range: 0..2,
        }];
        let mut out = Printer::plain(std::io::sink());
        HexView::new(b"\x04\xd2hi", &fields)
            .failing_at(2)
            .write(&mut out);
        let text = String::from_utf8(out.buffer).unwrap();
        let lines: Vec<Vec<_>> = text
            .lines()
            .map(|line| line.split_whitespace().collect())
            .collect();
        assert_eq!(lines[0], ["0", "04", "d2", "..", "id"]);
        assert_eq!(lines[1], ["2", "68", "69", "hi", "<-", "fails", "here"]);
    }
}
