//! Hex dumps, as Wireshark, xxd, tcpdump, `hexdump -C`, `od -Ax -tx1` and Netty print them.
//!
//! An offset is made of hex digits too. So a dump is read only if each offset follows from the line
//! before and any text beside the bytes spells them, and what merely looks like one is refused.

const REFUSAL: &str = "this looks like a dump with offsets, but not a whole and plain one; \
    give the bytes alone, as `xxd -p` prints them";

/// How many lines may stand above the first offset, as tcpdump's and Netty's headings do.
const HEADINGS: usize = 3;

/// `None` if `text` is no dump.
pub(super) fn read(text: &str) -> Option<Result<Vec<u8>, String>> {
    let text = text.trim_matches(['"', '\'', '`']);
    let lines = || {
        text.lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !is_netty_rule(line))
    };
    let is_suspect = lines()
        .take(1 + HEADINGS)
        .filter_map(Line::of)
        .any(|line| line.is_suspect());
    // `od` ends with the size, which its padded words can overshoot.
    let ends = [lines().next(), lines().next_back()].map(|line| Line::of(line?));
    let has_size = matches!(ends, [Some(first), Some(last)]
        if first.digits == "000000" && !first.rest.is_empty() && last.digits.len() == 6 && last.rest.is_empty());
    match join(lines()) {
        Some(_)
            if lines()
                .filter_map(Line::of)
                .any(|line| line.has_ods_words()) =>
        {
            Some(Err(REFUSAL.into()))
        }
        Some(bytes) => Some(Ok(bytes)),
        None => (is_suspect || has_size).then(|| Err(REFUSAL.into())),
    }
}

pub(super) fn is_hex(text: &str) -> bool {
    // With no early exit, many bytes are tested at once.
    text.bytes()
        .fold(true, |all, byte| all & byte.is_ascii_hexdigit())
}

fn is_netty_rule(line: &str) -> bool {
    line.starts_with("+--") || line.starts_with("|  0  1  2")
}

fn join<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Vec<u8>> {
    let (mut bytes, mut start, mut is_certain) = (Vec::new(), None, false);
    for line in lines {
        let line =
            Line::of(line).filter(|line| line.digits.len() >= 4 && !line.is_octal_or_swapped())?;
        let done = u64::try_from(bytes.len()).ok()?;
        if line.offset.checked_sub(done)? != *start.get_or_insert(line.offset) {
            return None;
        }
        let (own, has_text) = line.bytes()?;
        let is_wiresharks =
            line.is_set_apart() && line.digits.starts_with('0') && line.has_single_bytes(1);
        is_certain |= line.is_labelled()
            || has_text
            || is_wiresharks
            || done >= 8
            || done > 0 && own.is_empty();
        bytes.extend(own);
    }
    is_certain.then_some(bytes)
}

/// A line that starts with what may be an offset.
struct Line<'a> {
    digits: &'a str,
    offset: u64,
    /// What stands between the offset and the bytes.
    gap: &'a str,
    rest: &'a str,
}

impl<'a> Line<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let line = line.trim_start_matches('|');
        let line = line.strip_prefix("0x").unwrap_or(line);
        let length = line
            .bytes()
            .take(17)
            .take_while(u8::is_ascii_hexdigit)
            .count();
        let (digits, after) = line.split_at(length);
        let rest = after.strip_prefix([':', '|']).unwrap_or(after).trim_start();
        let gap = &after[..after.len() - rest.len()];
        let offset = u64::from_str_radix(digits, 16)
            .ok()
            .filter(|_| length <= 16)?;
        (after.is_empty() || gap.ends_with(char::is_whitespace)).then_some(Self {
            digits,
            offset,
            gap,
            rest,
        })
    }

    fn is_suspect(&self) -> bool {
        let is_wide = self.digits.len() >= 4 && !self.rest.is_empty();
        let starts_a_row = self.offset.is_multiple_of(16) && self.digits.starts_with("00");
        self.is_labelled()
            || is_wide
                && (self.is_set_apart()
                    || self.is_octal_or_swapped()
                    || starts_a_row && self.has_single_bytes(3))
    }

    /// `00: 0a: 7f` is only bytes.
    fn is_labelled(&self) -> bool {
        let next = self.rest.split_whitespace().next();
        self.gap.starts_with([':', '|']) && next.is_some_and(|group| !group.ends_with(':'))
    }

    fn is_set_apart(&self) -> bool {
        self.offset.is_multiple_of(16) && (self.gap.chars().count() > 1 || self.gap == "\t")
    }

    /// Without flags, `od` and `hexdump` have seven digits here, and swap the bytes of each word.
    fn is_octal_or_swapped(&self) -> bool {
        self.digits.len() == 7
    }

    /// xxd and tcpdump keep the order of a word's bytes, and put a colon after the offset.
    fn has_ods_words(&self) -> bool {
        let first = self.rest.split_whitespace().next();
        !self.is_labelled() && first.is_some_and(|group| group.trim_start_matches("0x").len() > 2)
    }

    fn has_single_bytes(&self, least: usize) -> bool {
        let groups = self.rest.split_whitespace().take(least.max(2));
        groups
            .map(|group| (group.len() == 2).then_some(1))
            .sum::<Option<usize>>()
            >= Some(least)
    }

    /// The line's bytes, and whether their text stands beside them.
    fn bytes(&self) -> Option<(Vec<u8>, bool)> {
        let (mut bytes, mut rest) = (Vec::new(), self.rest);
        while !rest.is_empty() {
            let (group, after) =
                rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
            bytes.extend(hex::decode(group.strip_prefix("0x").unwrap_or(group)).ok()?);
            rest = after.trim_start();
            let gap = after.len() - rest.len();
            if !rest.is_empty() && spells(rest, &bytes) {
                // After a single space, "ab" may as well be one more byte.
                return (gap > 1 || !is_hex(rest)).then_some((bytes, true));
            }
            // Only text stands this far off, even if it looks like hex.
            if !rest.is_empty() && gap > 2 {
                return None;
            }
        }
        Some((bytes, false))
    }
}

/// Whether `text` is the column that shows `bytes` as characters, perhaps between bars.
fn spells(text: &str, bytes: &[u8]) -> bool {
    let agrees = |text: &str| {
        let mut shown = text.chars().filter(|c| !c.is_whitespace());
        let mut visible = bytes.iter().filter(|&&byte| byte != b' ');
        visible.all(|&byte| match shown.next() {
            Some(c) if byte.is_ascii_graphic() => c == byte.into(),
            Some(c) => c == '.' || !c.is_ascii(),
            None => false,
        }) && shown.next().is_none()
    };
    // Only a row of a few dozen bytes has one, and trying at each byte of a longer would be slow.
    bytes.len() <= 256
        && (agrees(text)
            || text
                .strip_prefix('|')
                .and_then(|text| text.strip_suffix('|'))
                .is_some_and(agrees))
}
