//! Codecs and state machines for the entity and visual sync of Minecraft mods.
