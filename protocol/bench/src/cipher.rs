//! AES-128-CFB8, in the pieces that a socket gives.

use cfb8::cipher::{BlockDecryptMut, BlockEncryptMut, KeyIvInit, inout::InOutBuf};
use mobwire::modern::Cipher;

use crate::race::{Goal, Table};

const SECRET: [u8; 16] = *b"sixteen byte key";

pub fn run(table: &Table) {
    let mut random = fastrand::Rng::with_seed(8);
    let input = Vec::from_iter((0..56_000).map(|_| random.u8(..)));
    let each = |piece: usize, work: &mut dyn FnMut(&mut [u8])| {
        let mut bytes = input.clone();
        bytes.chunks_mut(piece).for_each(work);
        bytes.iter().map(|&byte| u64::from(byte)).sum()
    };
    for (piece, goal) in [(1400, Goal::Faster(6.0)), (20, Goal::None)] {
        let ours = &mut || {
            let mut cipher = Cipher::new(SECRET);
            each(piece, &mut |bytes| cipher.decrypt(bytes))
        };
        let theirs = &mut || {
            let mut cipher = cfb8::Decryptor::<aes::Aes128>::new(&SECRET.into(), &SECRET.into());
            each(piece, &mut |bytes| {
                cipher.decrypt_blocks_inout_mut(InOutBuf::from(bytes).into_chunks().0)
            })
        };
        let name = format!("Cipher, a byte decrypted: in reads of {piece}");
        table.race(&name, input.len(), goal, ours, ("cfb8", theirs));
    }
    let ours = &mut || {
        let mut cipher = Cipher::new(SECRET);
        each(1400, &mut |bytes| cipher.encrypt(bytes))
    };
    let theirs = &mut || {
        let mut cipher = cfb8::Encryptor::<aes::Aes128>::new(&SECRET.into(), &SECRET.into());
        each(1400, &mut |bytes| {
            cipher.encrypt_blocks_inout_mut(InOutBuf::from(bytes).into_chunks().0)
        })
    };
    table.race(
        "Cipher, a byte encrypted",
        input.len(),
        Goal::Within(1.0),
        ours,
        ("cfb8", theirs),
    );
}
