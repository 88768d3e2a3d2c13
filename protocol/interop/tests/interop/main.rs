//! mobwire against implementations that share no code with it.

mod nbt;
mod packets;
