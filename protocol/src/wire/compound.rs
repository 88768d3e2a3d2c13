//! Arrays, tuples and boxes, which add no bytes to those of their parts.

use alloc::boxed::Box;
use core::marker::PhantomData;

use super::{Layout, Parsed, Sink, Trace, Verdict, total_size};

/// The elements of an array one after another, each in the form `F`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Each<F>(pub F);

impl<'a, T: Layout<'a, F>, F: Copy, const N: usize> Layout<'a, Each<F>> for [T; N] {
    #[inline]
    fn parse(mut input: &'a [u8], Each(form): Each<F>, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let mut array = [const { None }; N];
        for (index, place) in array.iter_mut().enumerate() {
            let element;
            (input, element) = trace.element(index, input, |trace| T::parse(input, form, trace))?;
            *place = Some(element);
        }
        Ok((input, array.map(|element| element.expect("each was read"))))
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, Each(form): Each<F>) -> Verdict {
        let mut elements = self.iter().enumerate();
        elements.try_for_each(|(index, element)| out.element(index, |out| element.write(out, form)))
    }

    #[inline]
    fn fixed_size(Each(form): Each<F>) -> Option<usize> {
        T::fixed_size(form)?.checked_mul(N)
    }
}

forms!([T: Layout<'a>, const N: usize] [T; N], |_: ()| Each(()););

macro_rules! tuples {
    ($(($($index:tt $part:ident $form:ident),*))*) => {$(
        impl<'a, $($part: Layout<'a, $form>, $form: Copy),*> Layout<'a, ($($form,)*)> for ($($part,)*) {
            #[inline]
            fn parse(mut input: &'a [u8], forms: ($($form,)*), trace: &mut impl Trace) -> Parsed<'a, Self> {
                let parts = ($({
                    let part;
                    (input, part) = trace.element($index, input, |trace| $part::parse(input, forms.$index, trace))?;
                    part
                },)*);
                Ok((input, parts))
            }

            #[inline]
            fn write(&self, out: &mut impl Sink, forms: ($($form,)*)) -> Verdict {
                $(out.element($index, |out| self.$index.write(out, forms.$index))?;)*
                Ok(())
            }

            #[inline]
            fn fixed_size(forms: ($($form,)*)) -> Option<usize> {
                total_size([$($part::fixed_size(forms.$index)),*])
            }
        }

        forms!([$($part: Layout<'a>),*] ($($part,)*), |_: ()| ($(tuples!(@plain $part),)*););
    )*};
    (@plain $part:ident) => { () };
}

tuples! {
    (0 A FA)
    (0 A FA, 1 B FB)
    (0 A FA, 1 B FB, 2 C FC)
    (0 A FA, 1 B FB, 2 C FC, 3 D FD)
    (0 A FA, 1 B FB, 2 C FC, 3 D FD, 4 E FE)
    (0 A FA, 1 B FB, 2 C FC, 3 D FD, 4 E FE, 5 G FG)
}

macro_rules! nothing {
    ($($ty:ty $([$param:ident])?),*) => {$(
        impl<'a, $($param)?> Layout<'a> for $ty {
            fn parse(input: &'a [u8], (): (), _: &mut impl Trace) -> Parsed<'a, Self> {
                Ok((input, Self::default()))
            }

            fn write(&self, _: &mut impl Sink, (): ()) -> Verdict {
                Ok(())
            }

            fn fixed_size((): ()) -> Option<usize> {
                Some(0)
            }
        }
    )*};
}

nothing!((), PhantomData<T>[T]);

/// It claims no fixed size, which a type that holds itself could never work out.
impl<'a, T: Layout<'a, F>, F: Copy> Layout<'a, F> for Box<T> {
    const NAME: &'static str = T::NAME;

    fn parse(input: &'a [u8], form: F, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let (rest, value) = T::parse(input, form, &mut trace.level().descend()?)?;
        Ok((rest, Self::new(value)))
    }

    fn write(&self, out: &mut impl Sink, form: F) -> Verdict {
        T::write(self, &mut out.level().descend()?, form)
    }
}
