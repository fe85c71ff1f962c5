//! Checks a custom game thoroughly, and says what kind of game it is.

use umatobi_game::{Audit, Game, GameSpec, Limits, Round, Seed, Size, Survey, Terms, seen_by};
use umatobi_results::report::board::{drawing, drawing_after};
use umatobi_results::report::check::{passed, title, warned};
use umatobi_results::report::solution::precise;
use umatobi_results::report::style::{BOLD, amount, decimals, indented, paint, percent, table, unpainted};
use umatobi_results::report::{Csv, game};
use umatobi_sdk::{Outcome, Random, Seat, testing};
use umatobi_solver::Census;
use umatobi_system::text::{argument, counted, excerpt, grouped};
use umatobi_system::{Result, Session};

/// Counts sequences up to `depth` plies. With `as_csv`, prints those counts and nothing else.
pub fn check_game(
    spec: &GameSpec,
    depth: usize,
    games: Option<u32>,
    seed: &Seed,
    as_csv: bool,
    session: &Session,
) -> Result<()> {
    let terms = Terms::new(seed, Limits::default(), if as_csv { Terms::NO_ROUNDS } else { 1..=1 });
    let audit = Audit::new(spec, terms, !as_csv, games, session)?;
    let (game, round) = (&audit.setup.game, audit.setup.rules.round(1)?);
    let console = session.console;
    let count = || {
        session.stage("Counting", 0, || audit.count_sequences(&round, depth, &|steps| console.advance(steps)))
    };
    if as_csv {
        let mut csv = Csv::new(["depth", "sequences"]);
        for (depth, count) in (1..).zip(count()?) {
            csv.row([depth, count].map(|number| number.to_string()));
        }
        return console.print(&csv.into_text());
    }

    console.print(&(title(&game.to_string()) + &random_play(&audit)))?;
    if let Some(warning) = audit.unreadable(&round)? {
        console.print(&warned(&warning))?;
    }
    console.print(&format!("\n{}\n{}", paint(BOLD, "A random game"), sample(game, &round)?))?;
    let rows = (1..).zip(count()?).map(|(depth, count)| vec![grouped(depth), grouped(count)]);
    console.print(&format!(
        "\n{}\n{}",
        paint(BOLD, "Sequences of moves"),
        indented(&table(&["plies", "sequences"], &[], rows), "  ")
    ))?;
    let survey = audit.survey(&round)?.map(|survey| describe_survey(game, &survey));
    let size = describe_size(game, audit.size(&round)) + &survey.unwrap_or_default();
    console.print(&format!(
        "\n{size}\nTo watch two bots: umatobi match {} random random\n",
        argument(&game.brief())
    ))
}

/// Says whether the game is solved, and what its solution shows.
fn describe_size(game: &Game, size: Size) -> String {
    let (positions, forecast, games) = match size {
        Size::Unknown(cause) => return format!("It is not solved, as {cause}."),
        Size::Solved { positions, forecast, games } => (positions, forecast, games),
        Size::Beyond(budget) => {
            return format!(
                "It passes the budget of {} positions, so it is too large to solve.",
                grouped(budget as u64)
            );
        }
    };
    let subject = if game.is_dealt() { "This deal" } else { "It" };
    let mut text = format!(
        "{subject} has {}, so it is small enough to solve. Perfect play ends in {}.",
        counted(positions as u64, "position"),
        game::prospect(forecast)
    );
    if let Some(games) = games {
        let all = counted(games.iter().sum(), "possible game");
        let [wins, losses, draws] = games.map(grouped);
        text += &format!("\nOf its {all}, the first player wins {wins}, loses {losses} and draws {draws}.");
    }
    text
}

fn describe_survey(game: &Game, Survey { nodes, positions, views, random_play }: &Survey) -> String {
    let Census { chance, decisions, finals } = nodes.unwrap_or(*positions);
    let [chance, decisions, finals] = [chance, decisions, finals].map(grouped);
    let subject = if game.is_dealt() { "This deal" } else { "It" };
    let what = if nodes.is_some() { "nodes in its tree" } else { "positions" };
    let mut text = format!("\n{subject} has {chance} chance, {decisions} decision and {finals} final {what}");
    text.extend(views.map(|views| format!(", and {} with a move to make", counted(views as u64, "view"))));
    if let Some(odds) = *random_play {
        let [wins, losses, draws] = [odds.win(Seat::First), odds.loss(Seat::First), odds.draw()].map(precise);
        text += &format!(
            ".\nIn random play, the first player wins exactly {wins}, loses {losses} and draws {draws}"
        );
        let payoffs = game.expected_payoffs(odds).map(|payoffs| payoffs.map(|payoff| decimals(payoff, 6)));
        text.extend(
            payoffs.map(|[first, second]| format!(".\nThe mean payoffs are then {first} and {second}")),
        );
    }
    text + "."
}

fn random_play(Audit { setup, playouts, lower_wins, .. }: &Audit) -> String {
    let count =
        |outcome: Option<Outcome>| playouts.iter().filter(|playout| playout.outcome == outcome).count();
    let share = |games: usize| percent(games as f64 / playouts.len() as f64);
    let [wins, losses] = Seat::BOTH.map(|seat| share(count(Some(Outcome::Win(seat)))));
    let draws = share(count(Some(Outcome::Draw)) + count(None));
    let mean =
        playouts.iter().map(|playout| playout.positions.len()).sum::<usize>() as f64 / playouts.len() as f64;
    let games = counted(playouts.len() as u64, "random game");
    let mut text = passed(&format!(
        "no fault in {games}, of {mean:.1} plies on average and {} at most",
        setup.game.longest()
    ));
    text +=
        &passed(&format!("in random play the first player wins {wins}, loses {losses} and draws {draws}"));
    if setup.game.payoff_range().is_some() {
        let paid = || playouts.iter().filter_map(|playout| playout.payoffs);
        let mean = |seat: usize| {
            amount(paid().map(|payoffs| payoffs[seat]).sum::<f64>() / paid().count().max(1) as f64)
        };
        text += &passed(&format!("in those games the mean payoffs are {} and {}", mean(0), mean(1)));
    }
    if setup.game.admit(umatobi_agents::Builtin::Greedy).is_err() {
        text += &warned("it has no `guess`, so of the built-in agents only random can play it");
    }
    if *lower_wins {
        text += &passed("the lower score wins, so the default estimate favours it");
    }
    if count(None) > 0 {
        text += &warned(&format!(
            "{} of the games reached max_plies={}, and count as draws",
            share(count(None)),
            setup.game.max_plies().unwrap_or_default()
        ));
    }
    text
}

/// Plays one random game, and draws its start, its middle and its end.
fn sample(game: &Game, round: &Round) -> Result<String> {
    let mut bits = testing::bits(round.deal.number.unwrap_or_default());
    let mut position = round.position.clone();
    let mut moves = Vec::new();
    while position.status().outcome.is_none() {
        moves.push(1 + Random::new(&mut bits).below(position.status().move_count));
        position = position.after(&moves[moves.len() - 1..])?;
    }
    let plies = round.follow(&moves)?;
    let mut text = drawing(&*round.start) + "\n";
    let mut shown = vec![0, plies.len() / 2, plies.len() - 1];
    shown.dedup();
    for ply in shown.into_iter().map(|index| &plies[index]) {
        text += &format!("{}{}\n", game::move_line(ply), drawing_after(ply));
    }
    let outcome = position.status().outcome.map(game::result).unwrap_or_default();
    text += &format!("It ends in {outcome}.\n");
    let decisions: Vec<_> = plies.iter().filter(|ply| ply.mover().is_some() && game.has_secrets()).collect();
    if let Some(ply) = decisions.get(decisions.len() / 2) {
        let heading = paint(BOLD, format!("What each player is told before move {}", ply.index + 1));
        let seats = [None, Some(Seat::First), Some(Seat::Second)];
        let drawings = seats.map(|seat| seen_by(&ply.before, seat).map(|view| unpainted(&drawing(&*view))));
        let drawings = drawings.into_iter().collect::<Result<_>>()?;
        let sent = Seat::BOTH.map(|seat| {
            seen_by(&ply.before, Some(seat))
                .map(|view| format!("  {} is sent {}\n", game::letter(seat), excerpt(view.json(), 600)))
        });
        let header = ["      the position", "      A's view", "      B's view"];
        text += &format!(
            "\n{heading}\n{}{}",
            table(&header, &[0, 1, 2], [drawings]),
            sent.into_iter().collect::<Result<String>>()?
        );
    }
    Ok(text)
}
