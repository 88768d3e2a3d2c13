//! Types that hold themselves.

use mobwire::wire::{
    Counted, Length, List, MAX_NESTING, Parsed, Sink, Trace, U8, U16, Until, Verdict,
};
use mobwire::{Decode, Encode, Error, ErrorKind, Layout};

#[derive(Clone, Debug, PartialEq, Layout)]
struct Tree<'a>(#[wire(form = U8)] List<'a, Tree<'a>>);

#[derive(Clone, Debug, PartialEq, Layout)]
struct Herd<'a> {
    #[wire(form = Until(0, ()))]
    members: List<'a, Member<'a>>,
}

#[derive(Clone, Debug, PartialEq, Layout)]
#[repr(u8)]
enum Member<'a> {
    Herd(Herd<'a>) = 1,
    Mob = 2,
}

/// Each child stands behind its size.
#[derive(Clone, Layout)]
struct Parcel<'a>(#[wire(form = Counted(U8, Sized))] List<'a, Parcel<'a>, Sized>);

#[derive(Clone, Copy, PartialEq)]
struct Sized;

impl<'a> Layout<'a, Sized> for Parcel<'a> {
    fn parse(input: &'a [u8], _: Sized, trace: &mut impl Trace) -> Parsed<'a, Self> {
        U16.parse_within(input, (), trace)
    }

    fn write(&self, out: &mut impl Sink, _: Sized) -> Verdict {
        U16.write_within(self, out, ())
    }
}

fn tree(depth: usize) -> Vec<u8> {
    [vec![1; depth - 1], vec![0]].concat()
}

fn herd(depth: usize) -> Vec<u8> {
    [vec![1; depth - 1], vec![2], vec![0; depth]].concat()
}

/// It is leaked, since dropping it would recurse too.
fn built<T: 'static>(depth: usize, wrap: impl Fn(&'static [T]) -> T) -> T {
    (1..depth).fold(wrap(&[]), |inner, _| wrap(vec![inner].leak()))
}

#[track_caller]
fn assert_too_deep<T>(outcome: Result<T, Error>) {
    let kind = outcome.err().expect("it is refused").kind();
    assert!(matches!(kind, ErrorKind::TooLarge { .. }));
    assert_eq!(kind.to_string(), "129 levels of nesting, limit 128");
}

#[test]
fn lists_nest_128_deep() {
    let (trees, herds) = (tree(MAX_NESTING), herd(MAX_NESTING));
    let deepest = built(MAX_NESTING, |inner| Tree(inner.into()));
    assert_eq!(Tree::decode(&trees).unwrap(), deepest);
    assert_eq!(deepest.to_vec().unwrap(), trees);
    assert_eq!(Herd::decode(&herds).unwrap().to_vec().unwrap(), herds);

    let parcel = built(MAX_NESTING, |inner| Parcel(inner.into()));
    assert!(Parcel::decode(&parcel.to_vec().unwrap()).is_ok());
}

#[test]
fn deeper_lists_are_refused_both_ways() {
    for depth in [MAX_NESTING + 1, 30_001] {
        assert_too_deep(Tree::decode(&tree(depth)));
        assert_too_deep(Herd::decode(&herd(depth)));

        let mut out = Vec::new();
        assert_too_deep(built(depth, |inner| Tree(inner.into())).encode(&mut out));
        assert_too_deep(built(depth, |inner| Parcel(inner.into())).encode(&mut out));
        let wrap = |inner: &'static [_]| {
            Member::Herd(Herd {
                members: inner.into(),
            })
        };
        assert_too_deep(built(depth, wrap).encoded_len());
        assert!(out.is_empty());
    }
    assert_eq!(Tree::decode(&tree(30_001)).unwrap_err().offset(), 128);
}

#[test]
fn a_decoded_list_counts_where_it_is_written() {
    let wrapped = |bytes: &[u8]| Tree(vec![Tree::decode(bytes)?].into()).to_vec();
    assert_eq!(wrapped(&tree(127)).unwrap(), tree(128));
    assert_too_deep(wrapped(&tree(128)));
}

#[derive(Debug, Layout)]
enum Chain {
    End,
    Link(Box<Chain>),
    Fan(Vec<Chain>),
    Index(std::collections::BTreeMap<(), Chain>),
}

#[test]
fn boxes_vectors_and_maps_count_too() {
    for level in [&[1][..], &[2, 1], &[3, 1]] {
        let chain = |depth| [level.repeat(depth), vec![0]].concat();
        let deepest = Chain::decode(&chain(MAX_NESTING)).unwrap();
        assert_eq!(deepest.to_vec().unwrap(), chain(MAX_NESTING));
        assert_too_deep(Chain::Link(deepest.into()).to_vec());
        for depth in [MAX_NESTING + 1, 30_000] {
            assert_too_deep(Chain::decode(&chain(depth)));
            assert_too_deep(Chain::decode_traced(&chain(depth), (), &mut |_| {}));
        }
    }
}
