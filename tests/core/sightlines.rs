use levelscope::api::{Request, Response, SharesRequest, Watchers};
use levelscope::balance::{Sightlines, Verdict};
use levelscope::geometry::Point;
use levelscope::scene::{Barrier, Level, Rule, Scene};
use rand::RngExt;

use crate::arena::{answer, area, ask, scene, team};
use crate::levels::{assert_near, cases, p, rectangle, room, shape, wall};

fn shares(level: Level, source: Vec<Point>, points: &[Point]) -> Result<Vec<Option<f64>>, String> {
    let request = SharesRequest {
        from: Watchers::Area(vec![shape(None, source)]),
        points: points.iter().map(|&at| at.into()).collect(),
    };
    let Response::Shares { shares } =
        ask(&scene(level, Vec::new(), Vec::new()), |_| Request::Shares(request))?
    else {
        panic!()
    };
    Ok(shares)
}

fn no_sightline(mut scene: Scene) -> Verdict {
    scene.questions.rules = vec![Rule::NoSightline { from: "A".into(), to: "B".into() }];
    answer!(Check, &scene, |brief| Request::Check { brief }).rules.remove(0)
}

fn ranked(level: Level) -> Sightlines {
    answer!(Sightlines, &scene(level, Vec::new(), Vec::new()), |_| Request::Sightlines)
}

#[test]
fn shares_match_counting_clear_lines() {
    for mut case in cases(40) {
        let source = rectangle([2.2, 1.1, 6.7, 5.3]);
        let inside = (0..6000).map(|i| {
            p(
                2.2 + 4.5 * (f64::from(i) + 0.5) / 6000.0,
                1.1 + 4.2 * (f64::from(i) * 0.618_033_988_749_895).fract(),
            )
        });
        let inside: Vec<_> = inside.filter(|&point| case.is_free(point, 0.0)).collect();
        let eyes: Vec<_> = (0..4).map(|_| case.any_point()).collect();
        let moved = |points: &[Point]| points.iter().map(|&point| case.moved(point)).collect::<Vec<_>>();
        for (&eye, share) in eyes.iter().zip(shares(case.level(), moved(&source), &moved(&eyes)).unwrap()) {
            let seen = inside.iter().filter(|&&point| case.is_clear(eye, point, 1e-9)).count();
            assert_near(share.unwrap(), seen as f64 / inside.len() as f64, 0.012);
        }
    }
}

/// Two walls across the room, each with a slit a thousandth of the room wide.
fn slits(second: f64) -> Level {
    let halves =
        |x: f64, y: f64| [wall(Barrier::Solid, [x, 0.0, x, y]), wall(Barrier::Solid, [x, y + 0.01, x, 10.0])];
    Level { walls: [halves(4.0, 5.0), halves(6.0, second)].concat(), gap: Some(0.0), ..room(&[]) }
}

#[test]
fn a_slit_a_thousandth_of_the_level_wide_is_found() {
    let (west, east) = (rectangle([0.0, 4.0, 1.0, 7.0]), rectangle([9.0, 4.0, 10.0, 7.0]));
    // The far slit leaves a wedge that is 0.01 × 7.5 / 4 wide in the middle of the area.
    let found = shares(slits(5.0), west.clone(), &[p(8.0, 5.005), p(8.0, 5.1)]).unwrap();
    assert_near(found[0].unwrap(), 0.01 * 7.5 / 4.0 / 3.0, 1e-12);
    assert_eq!(found[1], Some(0.0));

    let rule = |second| {
        no_sightline(scene(slits(second), Vec::new(), vec![area("A", west.clone()), area("B", east.clone())]))
    };
    let failed = rule(5.3);
    let [a, b] = [0, 1].map(|end| failed.evidence.lines[0][end].point);
    assert!(!failed.passed && !failed.error && a.x <= 1.0 && b.x >= 9.0);
    for (x, y) in [(4.0, 5.005), (6.0, 5.305)] {
        assert_near(a.towards(b, (x - a.x) / (b.x - a.x)).y, y, 0.005 + 1e-9);
    }
    assert!(rule(6.5).passed);

    let narrow = ranked(slits(5.3)).narrow;
    narrow.iter().for_each(|line| assert_near(line.gap.unwrap(), 0.01, 2e-4));
    assert!(narrow.iter().any(|line| (line.length - 10.11).abs() < 0.02));
    assert_eq!(ranked(room(&[[4.0, 4.0, 6.0, 6.0]])).narrow.len(), 0);
}

#[test]
fn a_sightline_between_areas_is_real_and_sampling_finds_none_that_it_misses() {
    let mut outcomes = [0, 0];
    for mut case in cases(150) {
        let mut corner = || p(case.random.random_range(0.0..9.0), case.random.random_range(0.0..9.0));
        let corners = [corner(), corner()];
        let marks = ["A", "B"].into_iter().zip(corners).map(|(name, at)| {
            area(
                name,
                rectangle([at.x, at.y, at.x + 1.0, at.y + 1.0])
                    .into_iter()
                    .map(|point| case.moved(point))
                    .collect(),
            )
        });
        let verdict = no_sightline(scene(case.level(), Vec::new(), marks.collect()));
        let [a, b] = corners.map(|at| {
            let grid =
                (0..100).map(|i| at + p(f64::from(i % 10), f64::from(i / 10)) * 0.11 + p(0.005, 0.005));
            grid.filter(|&point| case.is_free(point, 1e-6)).collect::<Vec<_>>()
        });
        if let Some(line) = verdict.evidence.lines.first() {
            let ends = [0, 1].map(|i| case.as_drawn(line[i].point));
            assert!(case.is_clear(ends[0], ends[1], -1e-7));
            assert!(ends.iter().zip(corners).all(|(&end, at)| {
                [end.x - at.x, end.y - at.y].iter().all(|v| (-1e-6..=1.000001).contains(v))
            }));
        } else {
            assert!(!a.iter().any(|&from| b.iter().any(|&to| case.is_clear(from, to, 1e-7))));
        }
        outcomes[usize::from(verdict.passed)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 10), "{outcomes:?}");
}

#[test]
fn ranked_lines_are_clear_and_no_sampled_one_is_longer() {
    for mut case in cases(40) {
        let found = ranked(case.level());
        for line in found.longest.iter().chain(&found.narrow) {
            let [a, b] = line.ends.map(|end| case.as_drawn(end.point));
            assert!(case.is_clear(a, b, -1e-6) && case.is_free(a.towards(b, 0.5), -1e-6));
        }
        assert!(found.longest.is_sorted_by(|a, b| a.length >= b.length));
        let points: Vec<_> = (0..200).map(|_| case.free_point()).collect();
        let most = found.longest[0].length / case.scale + 1e-4;
        assert!(
            !points
                .iter()
                .any(|&a| points.iter().any(|&b| a.distance(b) > most && case.is_clear(a, b, 1e-8)))
        );
    }
    assert_near(ranked(room(&[])).longest[0].length, 200f64.sqrt(), 1e-4);
}

#[test]
fn a_sightline_crosses_water_but_ends_where_one_can_stand() {
    let mut level =
        Level { shapes: vec![shape(None, rectangle([0.0, 0.0, 100.0, 1.0]))], ..Level::default() };
    level.shapes.extend(
        [[20.0, 0.0, 30.0, 1.0], [80.0, 0.0, 100.0, 1.0]]
            .map(|pool| shape(Some(Barrier::StopsWalking), rectangle(pool))),
    );
    assert_near(ranked(level).longest[0].length, 80.0, 0.01);
}

#[test]
fn doorways_are_choke_points_and_gaps_beside_crates_are_not() {
    let level =
        room(&[[4.5, 0.0, 5.5, 2.0], [4.5, 3.0, 5.5, 7.0], [4.5, 7.6, 5.5, 10.0], [0.2, 5.0, 0.6, 5.4]]);
    let mut scene =
        scene(level, vec![team("West", &[p(2.0, 7.3)]), team("East", &[p(9.0, 7.3)])], Vec::new());
    for radius in [0.0, 0.05] {
        scene.settings.radius = radius;
        let found = answer!(Chokes, &scene, |brief| Request::Chokes { brief }).chokes;
        assert_eq!(
            found.iter().map(|choke| (100.0 * choke.width).round()).collect::<Vec<_>>(),
            [60.0, 100.0]
        );
        assert_near(found[0].arrivals.iter().flatten().sum(), 7.0, 1e-6);
    }
}

#[test]
fn an_area_off_the_floor_gets_a_message_and_no_number() {
    assert_eq!(
        shares(room(&[]), rectangle([20.0, 0.0, 30.0, 5.0]), &[p(1.0, 1.0)]).unwrap_err(),
        "the area holds no floor"
    );
}

#[test]
fn a_slit_on_one_floor_makes_no_line_narrow_on_another() {
    let mut level = slits(5.3);
    level
        .shapes
        .push(levelscope::scene::Shape { floor: 1, ..shape(None, rectangle([0.0, 0.0, 10.0, 10.01])) });
    assert!(ranked(level).narrow.iter().all(|line| line.floor == 0));
}
