//! The names under which students' bots play.

use std::collections::{HashMap, HashSet};

use umatobi_agents::Builtin;
use umatobi_game::Seed;
use umatobi_system::text::{excerpt, folded};
use umatobi_system::{Digest, names};

use crate::intake::Submitter;
use crate::roster::Roster;

const QUALITIES: &str = "agile bold brave breezy bright brisk calm cheery clever cosmic daring eager \
    fearless fleet gentle gleaming jolly keen lively lofty lunar mellow mighty nimble plucky polar quick \
    quiet serene solar steady witty";
const ANIMALS: &str = "alpaca badger beaver bison cheetah dolphin egret ferret gazelle gecko gibbon \
    hedgehog ibex iguana koala lemur llama lynx marmot meerkat narwhal ocelot otter panda pelican penguin \
    puffin quokka tapir toucan walrus wombat";

/// Names each bot that has no name yet.
pub(crate) fn name_bots(roster: &mut Roster) {
    let own = roster.students.iter().map(|student| folded(&student.bot));
    let mut taken: HashSet<String> = own.chain(Builtin::EXACT.map(|agent| agent.name().to_owned())).collect();
    let mut namesakes: HashMap<String, usize> = HashMap::new();
    for student in &roster.students {
        *namesakes.entry(folded(&student.identity.name)).or_default() += 1;
    }

    for student in roster.students.iter_mut().filter(|student| student.bot.is_empty()) {
        let Submitter { id, name, .. } = &student.identity;
        let proposal = |attempt: usize| match (&roster.alias_seed, attempt) {
            (Some(seed), _) => alias(seed, id, attempt),
            (None, 0) if namesakes[&folded(name)] == 1 => names::from_text(&excerpt(name, 80)),
            (None, 0) => names::from_text(&excerpt(&student.full_name(), 80)),
            (None, _) => format!("{} {}", names::from_text(&excerpt(&student.full_name(), 80)), attempt + 1),
        };
        student.bot =
            (0..).map(proposal).find(|name| taken.insert(folded(name))).expect("the proposals never end");
    }
}

/// Draws an alias of two words, or of more after many collisions. It has no digits, so it never shows an
/// id.
fn alias(seed: &Seed, id: &str, attempt: usize) -> String {
    let bytes =
        Digest::new("umatobi alias").field(seed.as_str()).field(id).field(attempt.to_string()).finish();
    let lists = std::iter::repeat_n(QUALITIES, 1 + attempt / 8).chain([ANIMALS]);
    let word = |(list, byte): (&'static str, u8)| list.split(' ').cycle().nth(byte.into());
    lists.zip(bytes).filter_map(word).collect::<Vec<_>>().join("-")
}
