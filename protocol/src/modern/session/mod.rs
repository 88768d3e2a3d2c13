//! As much of a connection as it takes to get into play, and to stay there.

mod configuration;
mod exchanges;
mod login;
mod players;
mod reply;
mod world;

pub use configuration::{
    AcceptCodeOfConduct, AcknowledgeConfiguration, ClientInformation, CodeOfConduct,
    FinishConfiguration, KnownPack, KnownPacks, RegistryData, RegistryEntry, ResourcePack,
    ResourcePackResponse, StartConfiguration,
};
pub use exchanges::{
    AcceptTeleport, ChunkBatchFinished, ChunkBatchReceived, KeepAlive, Ping, PingRequest,
    PingResponse, PlayerPosition, Pong,
};
pub use login::{
    CookieRequest, CookieResponse, Disconnect, EncryptionRequest, EncryptionResponse, Handshake,
    Intent, LoginAcknowledged, LoginAnswer, LoginQuery, LoginStart, LoginSuccess, Property,
    SetCompression, StatusRequest, StatusResponse,
};
pub use players::{ChatSession, PlayerEntry, PlayerInfo, PlayerParts, Profile, RemovePlayers};
pub use world::{BundleDelimiter, Dimension, GlobalPos, Join, Respawn};
