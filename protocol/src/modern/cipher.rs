//! AES-128 in CFB8 mode, with the shared secret as both key and IV.

use core::fmt;

use aes::cipher::{
    BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, KeyInit,
    consts::U16,
};
use aes::{Aes128Enc, Block};

const REGISTER: usize = 16;

/// How many bytes are decrypted in one call to AES.
const BATCH: usize = 256;

/// The cipher of one direction of a connection, from its first encrypted byte on.
///
/// A [`Connection`](super::Connection) that is given the secret runs its own. This is for a
/// transport that works on the bytes first.
///
/// ```
/// use mobwire::modern::Cipher;
///
/// let (secret, mut bytes) = ([7; 16], *b"any length");
/// Cipher::new(secret).encrypt(&mut bytes);
/// let mut receiver = Cipher::new(secret);
/// bytes.chunks_mut(3).for_each(|piece| receiver.decrypt(piece));
/// assert_eq!(&bytes, b"any length");
/// ```
#[derive(Clone)]
pub struct Cipher {
    aes: Aes128Enc,
    /// The last 16 bytes of ciphertext.
    register: [u8; REGISTER],
}

impl Cipher {
    /// At the start of a direction.
    pub fn new(secret: [u8; 16]) -> Self {
        Self {
            aes: Aes128Enc::new(&secret.into()),
            register: secret,
        }
    }

    /// Encrypts the next bytes in place.
    pub fn encrypt(&mut self, bytes: &mut [u8]) {
        self.aes
            .encrypt_with_backend(Chain(&mut self.register, bytes));
    }

    /// Decrypts the next bytes in place.
    pub fn decrypt(&mut self, bytes: &mut [u8]) {
        // Each byte's register is the ciphertext before it, so AES can work on many at once.
        let mut ciphertext = [0; REGISTER + BATCH];
        let mut blocks = [Block::default(); BATCH];
        for batch in bytes.chunks_mut(BATCH) {
            ciphertext[..REGISTER].copy_from_slice(&self.register);
            ciphertext[REGISTER..][..batch.len()].copy_from_slice(batch);
            self.register
                .copy_from_slice(&ciphertext[batch.len()..][..REGISTER]);

            let blocks = &mut blocks[..batch.len()];
            for (block, register) in blocks
                .iter_mut()
                .zip(ciphertext.array_windows::<REGISTER>())
            {
                *block = (*register).into();
            }
            self.aes.encrypt_blocks(blocks);
            (batch.iter_mut().zip(blocks)).for_each(|(byte, block)| *byte ^= block[0]);
        }
    }
}

/// Encryption has to go a byte at a time. This does so with AES's implementation chosen once.
struct Chain<'c>(&'c mut [u8; REGISTER], &'c mut [u8]);

impl BlockSizeUser for Chain<'_> {
    type BlockSize = U16;
}

impl BlockCipherEncClosure for Chain<'_> {
    #[inline(always)]
    fn call<B: BlockCipherEncBackend<BlockSize = U16>>(self, aes: &B) {
        let mut register = u128::from_le_bytes(*self.0);
        for byte in self.1 {
            let mut block = register.to_le_bytes().into();
            aes.encrypt_block_inplace(&mut block);
            *byte ^= block[0];
            register = register >> 8 | u128::from(*byte) << 120;
        }
        *self.0 = register.to_le_bytes();
    }
}

/// It shows nothing of the secret.
impl fmt::Debug for Cipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cipher").finish_non_exhaustive()
    }
}
