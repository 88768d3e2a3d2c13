//! The channels whose data passes through unread.

use crate::wire::{Blob, Rest};
use crate::{Layout, model};

macro_rules! opaque {
    ($($(#[$doc:meta])* $name:ident, $path:literal, $($flow:ident),+;)*) => {$(
        $(#[$doc])*
        #[model]
        #[derive(Layout)]
        pub struct $name<'a> {
            /// The whole payload, unread.
            #[wire(form = Rest)]
            pub data: Blob<'a>,
        }

        channel!($name<'_>, $path, $($flow),+);
    )*};
}

opaque! {
    /// Registered, but nothing sends it, listens for it or announces it, so it has no layout.
    ChunkExt, "chunk_ext", ToClient;
    /// The server's command tree.
    Commands, "commands", ToClient;
    /// A client's request to complete a command, or the server's answer.
    Suggest, "suggest", ToClient, ToServer;
    /// A chat message: one string of JSON text.
    RichMessage, "message", ToClient;
}
