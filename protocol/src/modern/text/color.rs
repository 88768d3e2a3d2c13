//! The colours of text.

use core::fmt;

macro_rules! colors {
    ($($variant:ident $name:literal),*) => {
        /// One of the game's sixteen colours, or any other. It prints as a component spells it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Color {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
            /// Red, green and blue.
            Rgb(u8, u8, u8),
        }

        impl fmt::Display for Color {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$variant => f.write_str($name),)*
                    Self::Rgb(red, green, blue) => write!(f, "#{red:02X}{green:02X}{blue:02X}"),
                }
            }
        }
    };
}

colors! {
    Black "black", DarkBlue "dark_blue", DarkGreen "dark_green", DarkAqua "dark_aqua",
    DarkRed "dark_red", DarkPurple "dark_purple", Gold "gold", Gray "gray", DarkGray "dark_gray",
    Blue "blue", Green "green", Aqua "aqua", Red "red", LightPurple "light_purple",
    Yellow "yellow", White "white"
}
