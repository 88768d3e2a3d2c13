//! A message's bytes, with each field's marked.

use std::cmp::Reverse;
use std::iter;
use std::ops::Range;

use mobwire::wire::FieldRange;

use crate::printer::Printer;
use crate::terminal::{BAD, FAINT, STRONG};

const BYTES_PER_LINE: usize = 16;

/// A message is shown in at most this many parts, of at least this many bytes.
const WINDOWS: (usize, usize) = (16, 64 << 10);

/// Shows its argument each field of a message, as [`Codec::trace`](crate::registry::Codec::trace) does.
pub type Fields<'a> = dyn Fn(&mut dyn FnMut(FieldRange<'_>)) + 'a;

/// The hex view of one message: a line for each field, with its offset, bytes and name.
#[derive(Clone, Copy)]
pub struct HexView<'a> {
    bytes: &'a [u8],
    fields: &'a Fields<'a>,
    base: u64,
    failure: Option<usize>,
    max_lines: usize,
}

impl<'a> HexView<'a> {
    /// A view of `bytes`. Where `fields` nest, a byte goes by the name of the innermost.
    pub fn new(bytes: &'a [u8], fields: &'a Fields<'a>) -> Self {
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

    /// Prints the view.
    pub fn write(&self, out: &mut Printer) {
        // The names of all fields at once could take a hundred times the message's size.
        let window = (self.bytes.len() / WINDOWS.0).max(WINDOWS.1);
        let mut start = 0;
        while start < self.bytes.len() {
            start = self.write_window(out, start..self.bytes.len().min(start + window));
        }
        if self.failure == Some(self.bytes.len()) {
            self.start_line(out, self.bytes.len());
            out.styled(BAD, |out| out.text("<- the input ends here"))
                .end_line();
        }
    }

    /// Cuts the message wherever a field starts or ends, and prints the pieces that start in
    /// `window`. Gives the end of the last.
    fn write_window(&self, out: &mut Printer, window: Range<usize>) -> usize {
        let (mut cuts, mut last) = (vec![window.start], self.bytes.len());
        let mut cut = |at| match window.contains(&at) {
            true => cuts.push(at),
            false if at >= window.end => last = last.min(at),
            false => {}
        };
        self.failure.into_iter().for_each(&mut cut);
        // Each field's bytes, and the place of its name in `names`.
        let (mut fields, mut names) = (Vec::new(), String::new());
        (self.fields)(&mut |FieldRange { path, bytes }| {
            cut(bytes.start);
            cut(bytes.end);
            if bytes.start < window.end && bytes.end > window.start {
                fields.push((bytes, names.len()..names.len() + path.len()));
                names.push_str(path);
            }
        });
        fields.sort_unstable_by_key(|(bytes, name)| (bytes.start, Reverse(bytes.end), name.len()));
        cuts.push(last);
        cuts.sort_unstable();
        cuts.dedup();

        let mut waiting = fields.into_iter().peekable();
        let mut open = Vec::new();
        for &[start, end] in cuts.array_windows() {
            open.extend(iter::from_fn(|| {
                waiting.next_if(|(bytes, _)| bytes.start <= start)
            }));
            while open.pop_if(|(bytes, _)| bytes.end <= start).is_some() {}
            let name = open.last().map_or("", |(_, name)| &names[name.clone()]);
            self.write_run(out, start..end, name);
        }
        last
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
                hex::encode_to_slice([byte], pair).expect("a byte takes two digits");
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

    fn lines(view: HexView<'_>) -> Vec<String> {
        let mut text = Vec::new();
        let mut out = Printer::plain(&mut text);
        view.write(&mut out);
        out.finish().unwrap();
        let words = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
        str::from_utf8(&text).unwrap().lines().map(words).collect()
    }

    #[test]
    fn a_field_has_its_name_and_a_failure_its_mark() {
        let fields: &Fields = &|visit| {
            visit(FieldRange {
                path: "id",
                bytes: 0..2,
            })
        };
        assert_eq!(
            lines(HexView::new(b"\x04\xd2hi", fields).failing_at(2)),
            ["0 04 d2 .. id", "2 68 69 hi <- fails here"]
        );
    }

    #[test]
    fn a_window_cuts_no_field() {
        let bytes = vec![0; 1 + 3 * 50_000];
        let fields: &Fields = &|visit| {
            for at in (1..bytes.len() - 3).step_by(3) {
                visit(FieldRange {
                    path: "list.item",
                    bytes: at..at + 3,
                });
            }
            visit(FieldRange {
                path: "list",
                bytes: 0..bytes.len(),
            });
        };
        let items = (0..49_999).map(|index| format!("{} 00 00 00 ... list.item", 1 + 3 * index));
        let expected = iter::once("0 00 . list".into())
            .chain(items)
            .chain(["149998 00 00 00 ... list".into()]);
        assert!(lines(HexView::new(&bytes, fields)).into_iter().eq(expected));
    }
}
