//! Budgets, turns, aborts and claims.

use std::sync::Arc;

use skirmish_eqs::{glam::Vec3, *};

use crate::scene::*;

fn by(actor: u32) -> Request<u32> {
    Request::new(Item::actor(actor, Vec3::ZERO))
}

/// Nine units: a generator, and two tests on four items.
pub fn nearest_free() -> Arc<Query> {
    let spots = along_x(&[2.0, 4.0, 6.0, 8.0]).test(Unclaimed::new(), Rules::require(true));
    let query = Query::builder("free").option(spots.test(Distance::new(), Rules::score(-1)));
    Arc::new(query.option(along_x(&[-1.0])).build().unwrap())
}

fn statuses(scheduler: &mut Scheduler) -> Vec<(Ticket, Status)> {
    scheduler
        .update(&Services::new())
        .map(|end| (end.ticket, end.outcome.status))
        .collect()
}

#[test]
fn runs_take_turns_or_finish_one_at_a_time() {
    let endings = |sharing| {
        let mut scheduler = Scheduler::new();
        scheduler.set_budget(3);
        scheduler.set_sharing(sharing);
        for actor in 0..2 {
            scheduler.submit(&nearest_free(), &by(actor)).unwrap();
        }
        [(); 6].map(|()| statuses(&mut scheduler).len())
    };
    assert_eq!(endings(Sharing::Turns), [0, 0, 0, 0, 1, 1]);
    assert_eq!(endings(Sharing::OneAtATime), [0, 0, 1, 0, 0, 1]);
}

#[test]
fn a_run_waits_until_the_budget_is_raised() {
    let mut scheduler = Scheduler::new();
    scheduler.set_budget(0);
    let ticket = scheduler.submit(&nearest_free(), &me()).unwrap();
    assert_eq!(statuses(&mut scheduler), []);
    scheduler.shrink_to_fit();
    assert!(scheduler.is_running(ticket));
    scheduler.set_budget(9);
    assert_eq!(statuses(&mut scheduler), [(ticket, Status::Success)]);
}

#[test]
fn an_aborted_run_ends_once() {
    let (mut scheduler, old, new) = (Scheduler::new(), nearest_free(), nearest_free());
    scheduler.set_budget(6);
    let asks = [(&new, 0), (&new, 1), (&old, 2), (&new, 3)];
    let tickets = asks.map(|(query, actor)| scheduler.submit(query, &by(actor)).unwrap());
    scheduler.claims_mut().claim(1, Vec3::ZERO, 1.0).unwrap();
    assert_eq!(statuses(&mut scheduler), []);

    assert_eq!(scheduler.abort_query(&old), 1);
    scheduler.remove_querier(1);
    assert!(scheduler.abort(tickets[0]));
    assert!(!scheduler.abort(tickets[0]));
    assert_eq!(scheduler.running().collect::<Vec<_>>(), [tickets[3]]);
    assert_eq!(scheduler.claims().iter().next(), None);
    assert_eq!(
        statuses(&mut scheduler),
        [0, 1, 2].map(|index| (tickets[index], Status::Aborted))
    );
    assert_eq!(statuses(&mut scheduler), [(tickets[3], Status::Success)]);
    assert_eq!(statuses(&mut scheduler), []);
}

#[test]
fn a_failed_run_spoils_no_other() {
    let mut scheduler = Scheduler::new();
    scheduler
        .submit(&Arc::new(query(QueryOption::new(Grid::new()))), &me())
        .unwrap();
    scheduler.submit(&nearest_free(), &me()).unwrap();
    let ends = statuses(&mut scheduler);
    assert!(
        matches!(ends[..], [(_, Status::Error(_)), (_, Status::Success)]),
        "{ends:?}"
    );
}

#[test]
fn an_actor_that_vanishes_in_mid_query_is_dropped_before_scoring() {
    let mut scene = Scene::default()
        .with_body(1, 1.0, "Orc", &[])
        .with_body(2, 4.0, "Orc", &[]);
    let farthest = QueryOption::new(ActorsOfKind::new()).test(Distance::new(), Rules::new());
    let mut scheduler = Scheduler::new();
    scheduler.set_budget(2);
    scheduler
        .submit(&Arc::new(query(farthest)), &me().explain())
        .unwrap();
    assert_eq!(scheduler.update(&scene.world()).count(), 0);
    scene.bodies.pop();
    let outcome = scheduler.update(&scene.world()).next().unwrap().outcome;
    assert_eq!(outcome.picked.unwrap().actor, Some(1));
    let rows = &outcome.report.unwrap().options[0].items;
    assert_eq!((rows[0].weighted[0], rows[1].fate), (1.0, Fate::Gone));
}

#[test]
fn a_squad_that_asks_in_one_update_spreads_out_in_request_order() {
    for sharing in [Sharing::Turns, Sharing::OneAtATime] {
        let mut scheduler = Scheduler::new();
        scheduler.set_sharing(sharing);
        for actor in [9, 3, 7, 1, 5] {
            scheduler
                .submit(&nearest_free(), &by(actor).claim(1.0))
                .unwrap();
        }
        let spot = |end: Finished<u32>| (end.querier.unwrap(), end.outcome.position().unwrap().x);
        let spots: Vec<_> = scheduler.update(&Services::new()).map(spot).collect();
        assert_eq!(spots, [(9, 2.0), (3, 4.0), (7, 6.0), (1, 8.0), (5, -1.0)]);
    }
}

#[test]
fn a_claim_holds_against_others_until_it_is_moved_or_released() {
    let (mut scheduler, query) = (Scheduler::new(), nearest_free());
    let spot = |scheduler: &mut Scheduler, request| {
        scheduler
            .run_now(&query, &Services::new(), &request)
            .position()
            .unwrap()
            .x
    };
    assert_eq!(spot(&mut scheduler, by(1).claim(2.5)), 2.0);
    assert_eq!(spot(&mut scheduler, by(1)), 2.0);
    assert_eq!(spot(&mut scheduler, by(2)), 6.0);
    scheduler.claims_mut().claim(1, at(2.0, 0.0), 0.5).unwrap();
    assert!(scheduler.claims_mut().claim(1, Vec3::NAN, 0.5).is_err());
    assert_eq!(spot(&mut scheduler, by(2)), 4.0);
    assert_eq!(scheduler.claims_mut().release(1).unwrap().radius, 0.5);
    assert_eq!(spot(&mut scheduler, by(2)), 2.0);
}

#[test]
fn a_reused_request_forgets_its_last_use() {
    let query = query(unprojected(CurrentLocation::new().of("Post")));
    let first = me()
        .context(0, [Vec3::X, Vec3::Y])
        .mode(RunMode::All)
        .explain();
    let outcome = query.run(
        &Services::new(),
        &first.reuse(Vec3::ZERO).context(0, [Vec3::Z]),
    );
    assert_eq!(
        (outcome.position(), outcome.all.len(), outcome.report),
        (Some(Vec3::Z), 0, None)
    );
}

#[test]
fn a_save_refuses_a_changed_query_unless_its_runs_are_dropped() {
    let mut scheduler = Scheduler::new();
    let ticket = scheduler.submit(&nearest_free(), &me()).unwrap();
    let mut state = scheduler.save();
    let name = "free".to_owned();
    let restore = |state, query: Option<Arc<Query>>| Scheduler::restore(state, |_| query.clone());
    assert_eq!(
        restore(state.clone(), None).unwrap_err(),
        RestoreError::UnknownQuery { name: name.clone() }
    );
    let other = Some(Arc::new(query(along_x(&[1.0]))));
    assert_eq!(
        restore(state.clone(), other).unwrap_err(),
        RestoreError::ChangedQuery { name }
    );
    assert_eq!(state.retain_queries(|_, _| false), [ticket]);
    assert_eq!(
        statuses(&mut restore(state, None).unwrap()),
        [(ticket, Status::Aborted)]
    );
}

#[cfg(feature = "rayon")]
#[test]
fn threads_change_no_result() {
    let option = QueryOption::new(Grid::new().half_size(7))
        .test(Unclaimed::new(), Rules::require(true))
        .test(
            PathfindingBatch::new().mode(PathMode::Length),
            Rules::score(-1),
        )
        .test(Random::new(), Rules::at_least(0.5));
    let (scene, query) = (Scene::default(), Arc::new(query(option)));
    let mut serial = Scheduler::new();
    serial.set_budget(5_000);
    for actor in 0..60 {
        let request = by(actor)
            .claim(1.0)
            .mode(RunMode::RandomTop25)
            .random_key(actor.into());
        serial.submit(&query, &request).unwrap();
    }
    let mut parallel = serial.clone();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(4)
        .build()
        .unwrap();
    while serial.running().len() > 0 {
        let ends: Vec<_> = pool.install(|| parallel.update_parallel(&scene.world()).collect());
        assert_eq!(ends, serial.update(&scene.world()).collect::<Vec<_>>());
        assert_eq!(parallel.save(), serial.save());
    }
    assert_eq!(serial.claims().iter().len(), 60);
}

#[test]
fn fewer_runs_hold_their_items_at_once_if_they_may_be_large() {
    let first_to_end = |max_items| {
        let option = along_x(&[1.0]).test(Distance::new(), Rules::new());
        let query = Query::builder("q").max_items(max_items).option(option);
        let (query, mut scheduler) = (Arc::new(query.build().unwrap()), Scheduler::new());
        scheduler.set_budget(4);
        for _ in 0..4 {
            scheduler.submit(&query, &me()).unwrap();
        }
        scheduler.update(&Scene::default().world()).count()
    };
    // Either all four generate, or two generate and test.
    assert_eq!([DEFAULT_MAX_ITEMS, MAX_ITEMS].map(first_to_end), [0, 2]);
}

#[test]
fn a_watched_run_reports_the_claims_that_it_really_met_and_saves_no_differently() {
    let [mut plain, mut watched] = [(); 2].map(|()| {
        let mut scheduler = Scheduler::new();
        scheduler.set_budget(4);
        for actor in 0..2 {
            scheduler
                .submit(&nearest_free(), &by(actor).claim(1.0))
                .unwrap();
        }
        scheduler
    });
    let mut outcomes = Vec::new();
    for _ in 0..6 {
        watched.watch(|actor| actor == 1);
        outcomes.extend(watched.update(&Services::new()).map(|end| end.outcome));
        statuses(&mut plain);
        assert_eq!(plain.save(), watched.save());
    }
    assert!(outcomes[0].report.is_none());
    let items = &outcomes[1].report.as_ref().unwrap().options[0].items;
    assert_eq!(
        [items[0].fate, items[1].fate],
        [Fate::Rejected(0), Fate::Scored(1.0)]
    );
}
