//! Arbitrary bytes for everything that reads what a bot sends.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use umatobi_build::tidy_trace;
use umatobi_game::{Ending, Moves};
use umatobi_system::{BotError, Exit, frame};

use crate::process::protocol;
use crate::{reasons, wire};

/// Random bytes, mixed with pieces of real messages so that they get past the first check.
fn output() -> impl Strategy<Value = Vec<u8>> {
    let pieces = [
        "\n",
        "ready",
        "!crash ",
        "!refused ",
        "-",
        "7",
        "\x1b[2J",
        "Error",
        "stack backtrace:\n",
        " at ./a.c:1\n",
        "\u{202e}",
        "=",
    ];
    let header = (frame::ANSWER..=frame::GAME_FAILED, prop_oneof![0..40u32, any::<u32>()]);
    let piece = prop_oneof![
        vec(any::<u8>(), 0..20),
        prop::sample::select(pieces.to_vec()).prop_map(|piece| piece.as_bytes().to_vec()),
        header.prop_map(|(kind, length)| [&[kind][..], &length.to_le_bytes()].concat()),
    ];
    vec(piece, 0..8).prop_map(|pieces| pieces.concat())
}

fn assert_is_one_safe_line(error: BotError) {
    let (ending, detail) = reasons::forfeit(&error, Some("the legal moves are 1 to 3"), true);
    assert_ne!(ending, Ending::Played);
    assert!(detail.len() < 4000, "{detail:?}");
    assert!(!detail.contains(|c: char| c.is_control() || c == '\u{202e}'), "{detail:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_workers_reply_is_decided_within_bounded_bytes(bytes in output(), moves in 0..5usize) {
        match wire::read_reply(&bytes, moves) {
            Some(wire::Reply::Moves(answers)) => assert_eq!(answers.len(), moves),
            Some(wire::Reply::Ready { .. }) => assert_eq!(moves, 0),
            Some(wire::Reply::Dying(exit)) => assert_ne!(exit, Exit::Signal(umatobi_system::signals::SIGKILL)),
            Some(wire::Reply::Failed(fault)) => assert_is_one_safe_line(fault),
            None => assert!(wire::read_reply(&[bytes, vec![0; frame::HEADER + frame::LONGEST_MESSAGE]].concat(), moves).is_some()),
        }
    }

    #[test]
    fn a_programs_reply_is_decided_within_bounded_bytes(bytes in output(), by_runner: bool) {
        let bytes = if bytes.contains(&b'\n') { bytes } else { [bytes, vec![b'1'; 1 + (64 << 10)]].concat() };
        let line = &bytes[..protocol::reply_length(&bytes, 1).unwrap()];
        protocol::read_ready(line, by_runner).err().into_iter().for_each(assert_is_one_safe_line);
        protocol::read_ok(line, by_runner).err().into_iter().for_each(assert_is_one_safe_line);
        for names in [vec![Moves::up_to(3)], vec![Moves::Named { names: "a1".into(), are_numbers: false }], vec![Moves::up_to(3), Moves::up_to(1)]] {
            let mut answers = Vec::new();
            let read = protocol::read_moves(line, by_runner, names.iter(), &mut answers);
            read.map_or_else(assert_is_one_safe_line, |()| assert_eq!(answers.len(), names.len()));
        }
    }

    #[test]
    fn last_words_stay_one_safe_line(bytes in output(), code in 0..70, signalled: bool, is_program: bool) {
        let (printed, exit) = (String::from_utf8_lossy(&bytes), if signalled { Exit::Signal(code) } else { Exit::Status(code) });
        assert_is_one_safe_line(reasons::exited(exit, &printed, is_program, true));
        assert!(tidy_trace(&printed).len() <= 4 * printed.len());
    }
}
