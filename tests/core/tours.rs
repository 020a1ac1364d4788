use std::sync::Arc;

use levelscope::api::{Engine, Request, Response, Start, Status, TourRequest, TourResponse};
use levelscope::explore::{Explorer, Roadmap, RoadmapOptions, Strategy, fisk_stops};
use levelscope::geometry::Point;
use levelscope::mesh::Expansion;
use levelscope::scene::{Barrier, Level, Place, Settings};
use levelscope::sight::{Coverage, Lens};
use levelscope::walk::{Landmarks, Router};

use crate::asking::{answers, barrow, engine};
use crate::cameras::area_of;
use crate::levels::*;

fn request(start: Point, strategy: Strategy) -> Request {
    Request::Tour(TourRequest { playback: true, ..TourRequest::new(Start::At(start.into()), strategy) })
}

fn tour(level: &Level, radius: f64, start: Point, strategy: Strategy) -> TourResponse {
    match Engine::new(level, &Settings { radius, ..Settings::default() })
        .unwrap()
        .run(&request(start, strategy))
    {
        Ok(Response::Tour(tour)) => tour,
        other => panic!("{other:?}"),
    }
}

#[test]
fn each_strategy_picks_the_camera_that_scoring_all_of_them_would() {
    let (mut router, mut expansion, lens) = (Router::default(), Expansion::default(), Lens::default());
    for mut case in cases(60) {
        let surfaces = case.surfaces();
        let (mesh, start) = (&surfaces.walk, case.free_point());
        let roadmap = Arc::new(
            Roadmap::new(&surfaces, 1.0, &fisk_stops(&surfaces), RoadmapOptions::default()).unwrap(),
        );
        let graph = crate::routes::graph(&surfaces);
        let landmarks = Landmarks::new(&graph);
        for strategy in Strategy::THESIS {
            let mut cameras: Vec<_> = roadmap.cameras().iter().map(|camera| camera.foot).collect();
            let mut explorer =
                Explorer::new(roadmap.clone(), strategy, case.spot(mesh, start), Coverage::new(mesh).into());
            let (mut coverage, mut known) = (Coverage::new(mesh), 0);
            loop {
                for viewpoint in &explorer.walked()[known..] {
                    coverage.add(viewpoint.spot, &lens);
                    assert_near(viewpoint.share, coverage.share(), 1e-12);
                    cameras.retain(|&camera| mesh.vertex_at(camera) != mesh.vertex_at(viewpoint.spot));
                }
                known = explorer.walked().len();
                let here = explorer.walked()[known - 1];
                if !explorer.advance() {
                    break;
                }
                let mut score = |camera| {
                    let distance = router.find(&graph, &landmarks, here.spot, camera)?.length / case.scale;
                    let gain = coverage.gain(camera, &lens) / case.scale.powi(2);
                    Some(match strategy {
                        Strategy::Nearest => -distance,
                        Strategy::Farthest => distance,
                        Strategy::NearestNonVisible => {
                            -distance - 1e3 * f64::from(expansion.sees(mesh, here.spot, camera))
                        }
                        Strategy::MaxUnion => gain,
                        Strategy::MaxUnionDistance => gain / distance,
                        Strategy::Frontier | Strategy::Optimised => unreachable!(),
                    })
                };
                let best =
                    cameras.iter().filter_map(|&camera| score(camera)).fold(f64::NEG_INFINITY, f64::max);
                // The last walk may stop short of its camera.
                let (arrived, seen) = (
                    explorer.walked()[explorer.walked().len() - 1],
                    mesh.component_areas()[mesh.component(here.spot.triangle)],
                );
                if arrived.share < seen / mesh.area() - 1e-9 {
                    assert_near(score(arrived.spot).unwrap(), best, 1e-7);
                }
            }
            assert!(coverage.sees_all_of(mesh.component(explorer.walked()[0].spot.triangle)));
        }
    }
}

#[test]
fn tours_stay_on_the_floor_and_their_fog_covers_what_they_see() {
    for mut case in cases(60) {
        let start = case.any_point();
        let found = tour(&case.level(), 0.0, case.moved(start), Strategy::THESIS[case.seed as usize % 5]);
        let (mesh, playback) = (case.surfaces().walk, found.playback.unwrap());
        let path: Vec<Point> = found.path.0.iter().map(|&point| point.into()).collect();
        assert_near(
            path.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f64>() / case.scale,
            found.length / case.scale,
            1e-6,
        );
        assert!(found.curve.0.is_sorted_by(|a, b| a[0] < b[0] && a[1] <= b[1]));
        assert_near(found.coverage + found.unreachable, 1.0, 1e-9);
        for (leg, &side) in path.windows(2).zip(&playback.sides.0[1..]) {
            assert!(case.is_clear(case.as_drawn(leg[0]), case.as_drawn(leg[1]), -1e-7));
            let middle =
                mesh.locate(Place { side: Some(side.into()), ..leg[0].towards(leg[1], 0.3).into() }).unwrap();
            assert_eq!(mesh.component(middle.triangle), mesh.component(case.spot(&mesh, start).triangle));
        }
        assert_near(area_of(&playback.fog.0) / mesh.area(), found.coverage, 1e-7);
    }
}

#[test]
fn a_sealed_room_is_reported_and_never_counted_as_seen() {
    let found =
        tour(&room(&[[-1.0, 7.0, 11.0, 8.0], [3.0, 3.0, 5.0, 5.0]]), 0.0, p(1.0, 1.0), Strategy::Nearest);
    assert_near(found.coverage, 66.0 / 86.0, 1e-12);
    assert_near(found.unreachable, 20.0 / 86.0, 1e-12);
}

#[test]
fn floor_behind_glass_is_seen_but_not_reached() {
    let mut level = room(&[]);
    level.walls.push(wall(Barrier::StopsWalking, [7.0, 0.0, 7.0, 10.0]));
    let found = tour(&level, 0.0, p(1.0, 1.0), Strategy::Farthest);
    assert_eq!((found.coverage, found.length), (1.0, 0.0));
    assert_near(found.unreachable, 0.3, 1e-12);
}

#[test]
fn the_walker_enters_smoke_and_takes_links_to_see_everything() {
    let mut level = room(&[[-1.0, 7.0, 11.0, 8.0]]);
    level.shapes.push(shape(Some(Barrier::StopsSight), rectangle([3.0, 3.0, 5.0, 5.0])));
    level.links.push(link(p(9.0, 6.0), p(9.0, 9.0), 2.0, false));
    for strategy in Strategy::THESIS {
        let found = tour(&level, 0.0, p(1.0, 1.0), strategy);
        assert_eq!((found.coverage, found.unreachable), (1.0, 0.0));
        let hop = found.by_link[0];
        assert_near(found.curve.0[hop][0] - found.curve.0[hop - 1][0], 10.0, 1e-12);
    }
}

#[test]
fn a_wide_walker_does_not_fit_through_a_narrow_gap() {
    let level = room(&[[-1.0, 7.0, 1.0, 8.0], [1.5, 7.0, 11.0, 8.0]]);
    assert_eq!(tour(&level, 0.2, p(5.0, 1.0), Strategy::Nearest).unreachable, 0.0);
    let wide = tour(&level, 0.3, p(5.0, 1.0), Strategy::Nearest);
    assert!(wide.unreachable > 0.15 && wide.coverage < 0.9 && wide.path.0.iter().all(|point| point[1] < 7.0));
}

#[test]
fn a_job_reports_progress_and_gives_the_same_answer_however_it_is_sliced() {
    let (engine, request) = (engine(&barrow()), request(p(4.5, 25.0), Strategy::Farthest));
    assert!(matches!(engine.start(&request).unwrap().step(1), Ok(Status::Working(share)) if share > 0.0));
    assert_eq!(answers(&engine, &request).len(), 1);
}

#[test]
fn a_slim_body_changes_a_tour_only_a_little() {
    let level = barrow();
    for strategy in Strategy::THESIS {
        let [bare, slim] = [0.0, 0.01].map(|radius| tour(&level, radius, p(4.5, 25.0), strategy));
        assert!(
            slim.coverage == 1.0 && slim.length < 1.5 * bare.length,
            "{strategy:?}: {} against {}",
            slim.length,
            bare.length
        );
    }
}
